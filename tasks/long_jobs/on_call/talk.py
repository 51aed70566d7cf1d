"""The morning huddle: remarks that decide a later case, among others that never matter."""

from .company import name
from .estate import Estate, Service
from .world import Finding, World

# These are decisions, so they count only from somebody who has a say. The others are news.
_DECISIONS = ("keep_clear", "longer_watch")
_LEAST_WORDS = 220


def said_before(
    world: World,
    kind: str,
    day: int,
    service: Service | None,
    speaker: str,
    holds: bool = True,
    earliest: int = 0,
    **facts: object,
) -> Finding:
    """A remark 2 to 8 days before `day`. Unless it `holds`, it is taken back or has no force."""
    said_on = world.rng.randint(max(earliest, day - 8, 0), day - 2)
    seen, fate = [], "It stands."
    if service:
        facts["nickname"] = service.nickname
        seen.append(service.page)
    if not holds and service and kind in _DECISIONS and world.rng.random() < 0.5:
        speaker, fate = world.engineer(service.owner, service.sponsor), "They have no say in it."
    elif not holds:
        undone_on = world.rng.randint(said_on + 1, day)
        seen.append(world.remark(undone_on, speaker, f"{kind}_undone", **facts))
        fate = f"It was taken back on day {undone_on + 1}."
    seen.append(world.remark(said_on, speaker, kind, **facts))
    why = f"{name(speaker)} spoke of it at the huddle of day {said_on + 1}. {fate}"
    return Finding(day, why, seen, "said-once")


def add_small_talk(estate: Estate) -> None:
    """Fill each huddle with remarks like the deciding ones, but about bystanders, and with chat."""
    world, rng = estate.world, estate.world.rng
    for day in range(world.days):
        lines, like = world.talk[day], rng.choice(("keep_clear", "lent", "writer", "cover"))
        kinds = [like, "chatter"] if len(lines) < 5 else []
        while kinds or len(" ".join(lines).split()) < _LEAST_WORDS:
            service, kind = rng.choice(estate.bystanders), kinds.pop() if kinds else "chatter"
            people = "sarah", service.owner, service.sponsor
            # Each gives one account of their day, where that can be had.
            silent = [x for x in people if not any(line.startswith(name(x)) for line in lines)]
            speaker = rng.choice(silent or people)
            world.remark(
                day,
                "sarah" if kind == "writer" else speaker,
                kind,
                nickname=service.nickname,
                date=world.date_of(day + rng.randint(4, 12)),
                firm=estate.code_names.pop(),
                person=name(world.engineer(speaker)),
            )
        rng.shuffle(lines)
