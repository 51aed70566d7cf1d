"""Postmortem actions that were done as asked. Each kind defeats the aim from elsewhere."""

from collections.abc import Callable
from datetime import date, timedelta

from dayjob import Evidence

from .estate import Estate
from .notices import REOPENING, Told
from .records import key_of
from .series import Amounts, dump, nightly, steady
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


def _off_site(it: FollowUp, dumped: Amounts, copied: Amounts, length: int = 0) -> Evidence:
    """A nightly dump, whose job is returned, and the copy that takes it to the vault."""
    bucket = it.estate.bucket()
    purpose = f"Copies {bucket} to the off-site vault"
    copy, *_ = nightly(it.estate, it.service.hosts[1], purpose, copied, "05:35")
    it.aim = "Every morning, the off-site vault has the service's data as of that night."
    it.done = f"Set up the off-site copy, {key_of(copy)}, and restored from the vault."
    it.proof = [copy]
    return dump(it.estate, it.service, bucket, dumped, length)[0]


def dump_stops(it: FollowUp) -> Finding:
    estate, world, stops = it.estate, it.world, it.world.date_of(it.later)
    items, other = steady(world), estate.bucket()
    dumped = {day: n for day, n in items.items() if day < stops or not it.bites}
    job = _off_site(it, dumped, {day: dumped.get(day, dumped[max(dumped)]) for day in items})
    purpose = f"Exports the page counts of {it.service.name} to {other}"
    nightly(estate, it.service.hosts[2], purpose, steady(world, date.max if it.bites else stops))
    ran = "has no run" if it.bites else "ran"
    why = f"The copy still runs, and the dump that feeds it {ran} on {stops}."
    return Finding(it.later, why, [job], "absence")


def cover_ended(it: FollowUp) -> Finding:
    firm = it.estate.firm()
    it.aim = "A night-time alert on the service reaches somebody who is awake."
    it.done = f"Night alerts now ring the desk of {firm}. It was tested when I set it up in March."
    speaker = it.world.rng.choice(("sarah", it.service.sponsor))
    short = firm.rpartition(" ")[0]
    return said_before(it.world, "cover", it.day, None, speaker, it.bites, firm=short)


def dump_overruns(it: FollowUp) -> Finding:
    dumped = steady(it.world)
    job = _off_site(it, dumped, {d + timedelta(1): n for d, n in dumped.items()}, length=175)
    why = "The dump ends after the copy does, so each copy has the items of the night before."
    return Finding(it.day, why, [job], "second-look")


def copy_capped(it: FollowUp) -> Finding:
    full, rng = it.world.date_of(it.day - 4), it.world.rng
    dumped = {d: 20000 + (d - full).days * 90 + rng.randint(1, 60) for d in steady(it.world)}
    job = _off_site(it, dumped, {d: min(n, 20000) for d, n in dumped.items()})
    why = f"The copy matched the dump item for item until {full}, and has since stopped at 20000."
    return Finding(it.day, why, [job], "second-look")


def night_missed(it: FollowUp) -> Finding:
    gap = it.world.date_of(it.day) - timedelta(it.world.rng.randint(10, 14))
    dumped = {day: n for day, n in steady(it.world).items() if day != gap}
    it.aim = "We can restore the data as it was on any of the last 30 days."
    it.done = "The backup tool has kept the dumps for 35 days since February, and a restore worked."
    job, *_ = dump(it.estate, it.service, it.estate.bucket(), dumped)
    again = gap - timedelta(3)
    extra = it.estate.run(at(again, "10:20"), job, dumped[again])
    why = f"The dump has no run on {gap}, though a second run on {again} makes up the number."
    return Finding(it.day, why, [job, extra], "second-look")


def callee_on_one_feed(it: FollowUp) -> Finding:
    estate, callee, feed = it.estate, it.estate.service(), it.world.number("PF")
    it.aim = "The service keeps working through the loss of any one power feed."
    it.done = "Its three production hosts now stand in three racks, each on a feed of its own."
    seen = [estate.flow(host, callee) for host in it.service.hosts]
    seen += [row for host in callee.hosts for row in estate.place(host, estate.rack(feed=feed))]
    why = f"Each of its hosts calls {callee.name}, whose three racks all hang on {feed}."
    return Finding(it.day, why, seen, "second-look")


KINDS = (dump_stops, cover_ended)
IN_THE_ROWS = (dump_overruns, copy_capped, night_missed, callee_on_one_feed)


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
