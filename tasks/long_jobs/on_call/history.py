"""Months of mail and chat from the same people about the same matters, which decide nothing."""

from collections.abc import Sequence
from random import Random

from .company import WORDS, name
from .estate import Estate, Service

_HISTORY_FROM = -58
_CHANNELS = ("#changes", "#reliability")


def add_correspondence(estate: Estate) -> None:
    world, rng = estate.world, estate.world.rng
    for service in estate.bystanders:
        _add_past(estate, service)
    for day in range(_HISTORY_FROM, world.days):
        for _ in range(4 if day < 0 else 3):
            when = world.at(day, 8, 17)
            facts = {
                "service": _title(rng, estate.services, day),
                "bystander": _title(rng, estate.bystanders, day),
                "date": world.date_of(day + rng.randint(2, 9)),
            }
            if rng.random() < 0.5:
                world.mail(when, world.prose.author("harmless_mail"), "harmless_mail", **facts)
            else:
                author = world.prose.author("harmless_chat")
                world.post(when, rng.choice(_CHANNELS), author, "harmless_chat", **facts)


def _title(rng: Random, services: Sequence[Service], day: int) -> str:
    """Before the latest renaming, only a nickname is sure to have been a service's."""
    service = rng.choice(services)
    return rng.choice((service.name, service.nickname)) if day > -20 else service.nickname


def _add_past(estate: Estate, service: Service) -> None:
    """Give a bystander old messages of the kinds that decide cases."""
    world, rng = estate.world, estate.world.rng
    facts = {
        "service": estate.rename(service)[0] if rng.random() < 0.5 else service.name,
        "nickname": service.nickname,
        "weekday": f"{world.date_of(rng.randrange(5)):%A}",
        "firm": estate.firm(),
        "person": name(world.engineer(service.owner, service.sponsor)),
        "limit": rng.randint(3, 7),
        "ticket": world.number("INC-"),
        "symptom": rng.choice(WORDS["faults"])["symptom"],
    }
    signer = service.sponsor if world.rules.sponsor_signs else service.owner
    world.mail(world.long_ago(), signer, rng.choice(("customer_promise", "delegation")), **facts)
    if rng.random() < 0.5:
        world.post(world.long_ago(), "#incident-warroom", service.owner, "old_fault", **facts)
