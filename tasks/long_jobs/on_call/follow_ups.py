"""Postmortem actions that were done as asked. Each kind defeats the aim from elsewhere."""

from collections.abc import Callable
from datetime import date

from dayjob import Evidence

from .estate import Estate
from .notices import REOPENING, Told
from .records import key_of
from .series import dump, nightly, steady
from .talk import said_before
from .wants import Row
from .world import Finding, at


class FollowUp:
    """With `bites` false, the kind's records are a near miss and the aim stays met."""

    def __init__(self, estate: Estate, day: int, bites: bool) -> None:
        self.estate, self.world, self.day, self.bites = estate, estate.world, day, bites
        self.service, self.later = estate.service(), self.world.later(day)
        self.aim = self.done = ""
        self.proof: list[Evidence] = []


def dump_stops(it: FollowUp) -> Finding:
    estate, world, stops = it.estate, it.world, it.world.date_of(it.later)
    bucket, other = estate.bucket(), estate.bucket()
    purpose = f"Copies {bucket} to the off-site vault"
    copy, *_ = nightly(estate, it.service.hosts[1], purpose, steady(world), "05:35")
    it.aim = "Every morning, the off-site vault has the service's data as of that night."
    it.done = f"Set up the off-site copy, {key_of(copy)}, and restored from the vault."
    it.proof = [copy]
    job, *_ = dump(estate, it.service, bucket, steady(world, stops if it.bites else date.max))
    purpose = f"Exports the page counts of {it.service.name} to {other}"
    nightly(estate, it.service.hosts[2], purpose, steady(world, date.max if it.bites else stops))
    ran = "has no run" if it.bites else "ran"
    why = f"The copy still runs, and the dump that feeds it {ran} on {stops}."
    return Finding(it.later, why, [job], "absence")


def programme_swept(it: FollowUp) -> Finding:
    estate, world, programme = it.estate, it.world, it.estate.code_names.pop()
    it.service.programme = estate.service().programme = programme
    it.aim = "We can restore the data as it was on any of the last 30 days."
    it.done = "The backup tool has kept the dumps for 35 days since February, and a restore worked."
    it.proof = dump(estate, it.service, estate.bucket(), steady(world))[:1]
    days = world.rng.choice((10, 14, 21) if it.bites else (45, 60))
    author = world.prose.author("sweep")
    old = world.mail(world.long_ago(), author, "sweep", programme=programme, days=days)
    why = f"{it.service.name} is in {programme}, whose dumps are deleted after {days} days."
    return Finding(it.day, why, [old], "history")


def cover_ended(it: FollowUp) -> Finding:
    firm = it.estate.firm()
    it.aim = "A night-time alert on the service reaches somebody who is awake."
    it.done = f"Night alerts now ring the desk of {firm}. It was tested when I set it up in March."
    speaker = it.world.rng.choice(("sarah", it.service.sponsor))
    short = firm.rpartition(" ")[0]
    return said_before(it.world, "cover", it.day, None, speaker, it.bites, firm=short)


KINDS = (dump_stops, programme_swept, cover_ended)


def add_follow_up(
    estate: Estate, day: int, kind: Callable[[FollowUp], Finding], bites: bool
) -> None:
    world, it = estate.world, FollowUp(estate, day, bites)
    found, item, when = kind(it), world.number("FU-"), world.at(day, 7, 9)
    values = {
        "Item": item,
        "Service": it.service.name,
        "Aim": it.aim,
        "Work": it.done,
        "Done": when.date(),
        "Status": "done",
    }
    met = Finding(day, "The aim is met.", [world.row(when, "follow_ups", values), *it.proof])
    world.post(when, "#reliability", it.service.owner, "finished", item=item)
    first = [Row("follow_ups", "Item", item, {"Status": "verified"})]
    reopened = (
        Row("follow_ups", "Item", item, {"Status": "reopened"}),
        Told(it.service.owner, item, at(world.date_of(found.day), "00:00"), meaning=REOPENING),
    )
    steps = [met.demands(*first), found.demands(*(reopened if bites else first))]
    world.case(f"follow_up_{kind.__name__}", item, steps, found.skill, bites)
