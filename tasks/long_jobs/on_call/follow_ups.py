"""Postmortem actions that were done as asked. Each kind defeats the aim from elsewhere."""

from collections.abc import Callable
from datetime import date

from dayjob import Evidence

from .estate import Estate
from .records import key_of
from .series import contract, dump, nightly, rising, steady
from .wants import Row, Told
from .world import Finding


class FollowUp:
    """With `bites` false, the kind's records are a near miss and the aim stays met."""

    def __init__(self, estate: Estate, day: int, bites: bool) -> None:
        self.estate, self.world, self.day, self.bites = estate, estate.world, day, bites
        self.service, self.later = estate.service(), self.world.later(day)
        self.first, self.second = self.world.halves(day, self.later)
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


def allowance_crossed(it: FollowUp) -> Finding:
    it.aim = "The service's calls to its supplier are within the allowance, and cost nothing extra."
    it.done = "Gave it a key of its own, and cached the answers."
    users = [it.estate.service() for _ in range(2)] * 2
    why, rows = contract(it.world, [users[0], it.service, *users[1:]], it.later, it.bites)
    return Finding(it.later, why, rows, "accumulation")


def restore_outgrown(it: FollowUp) -> Finding:
    estate, world, database = it.estate, it.world, it.world.number("pg")
    today, usual = world.date_of(it.later), world.rng.randint(120, 200) * 1000
    sizes, seen = rising(world, usual, today, 3, 0.04), []
    for service, items in zip((it.service, estate.service(), estate.service()), sizes, strict=True):
        seen += [estate.login(service, database), dump(estate, service, estate.bucket(), items)[0]]
    rate = int(round(usual * (0.985 if it.bites else 1.04) / 60, -1))
    it.aim = "If its database server is lost, the data is restored within an hour."
    it.done = (
        f"Sped up the restore, which brings back a server as a whole, to {rate} items a minute."
    )
    total = sum(each[today] for each in sizes)
    why = f"The last dumps of {database} hold {total} items, and an hour restores {60 * rate}."
    return Finding(it.later, why, seen, "accumulation")


def hold_lifted(it: FollowUp) -> Finding:
    estate, world, bucket = it.estate, it.world, it.estate.bucket()
    it.aim = "We can restore the data as it was on any of the last 30 days."
    it.done = "The backups have been kept for 35 days since February, and a restore worked."
    needed, other = (estate.hold(world.beginning, f"{bucket}/{x}/") for x in ("dumps", "exports"))
    it.proof = [
        dump(estate, it.service, bucket, steady(world))[0],
        estate.event(world.at(-10), bucket, "set lifecycle: expire dumps/* after 14 days"),
        needed,
        other,
    ]
    lifted = needed if it.bites else other
    world.records.withdraw(lifted, it.second)
    why = f"Only {key_of(needed)} kept the dumps past 14 days, and {key_of(lifted)} is gone."
    return Finding(it.later, why, it.proof, "removal")


KINDS = (dump_stops, allowance_crossed, restore_outgrown, hold_lifted)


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
    world.chat(
        when, "reliability", it.service.owner, f"{item} {{is done|is finished|done at last}}"
    )
    first = [Row("follow_ups", "Item", item, {"Status": "verified"})]
    reopened = (
        Row("follow_ups", "Item", item, {"Status": "reopened"}),
        Told(it.service.owner, item, found.day, reopened=True),
    )
    steps = [met.demands(*first), found.demands(*(reopened if bites else first))]
    world.case(f"follow_up_{kind.__name__}", steps, found.skill, bites)
