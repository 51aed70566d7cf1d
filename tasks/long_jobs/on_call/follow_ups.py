"""Postmortem actions that were done as asked. Each kind defeats the aim from elsewhere."""

from collections.abc import Callable
from datetime import timedelta

from dayjob import Evidence

from .estate import Estate, key_of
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

    def note(self, register: str, *cells: object) -> Evidence:
        """A row that was there all along."""
        return self.world.log(register, self.world.beginning, *cells)


def one_feed_again(it: FollowUp) -> Finding:
    estate, (moved, *others) = it.estate, it.service.hosts
    it.aim = "One broken piece of data centre equipment cannot take out all production hosts."
    it.done = f"{moved.name} is now in a rack of its own."
    old, new = estate.rack(), estate.rack()
    it.proof = [*estate.place(moved, new), *(row for h in others for row in estate.place(h, old))]
    feed = estate.rack().feed
    second = feed if it.bites else estate.rack().feed
    seen = [estate.refeed(it.first, new, feed), estate.refeed(it.second, old, second)]
    why = f"The rack of {moved.name} is now fed by {feed}, and that of the others by {second}."
    return Finding(it.later, why, seen)


def pager_line_ceased(it: FollowUp) -> Finding:
    world, line = it.world, it.world.number("7700 900", 3)
    it.aim = "A person is woken when the service goes down at night."
    it.done = "Paging is set up, and the test call was answered."
    tested = world.at(it.day - 1)
    cells = it.service.name, f"+44{line.replace(' ', '')}", f"{tested:%F} answered"
    it.proof = [world.log("paging", tested, *cells)]
    it.note("phone_lines", f"0{line}", "Engineering", "Voice 500", "active")
    other = f"0{world.number('7700 900', 3)}"
    it.note("phone_lines", other, "Engineering", "Voice 500", "active")
    tariff, state = ("Voice 500", "ceased") if it.bites else ("Voice 200", "active")
    seen = [
        world.log(
            "phone_lines", it.first, f"0{line}", "Engineering", "Voice 500", f"diverts to {other}"
        ),
        world.log("phone_lines", it.second, other, "Engineering", tariff, state),
    ]
    return Finding(
        it.later, f"The line that monitoring rings diverts to one that is {state}.", seen
    )


def backups_expire(it: FollowUp) -> Finding:
    world = it.world
    it.aim = "We can restore the data as it was on any of the last 30 days."
    it.done = "The backups have been kept for 35 days since February, and a restore worked."
    old, bucket = (world.number(f"{world.word('colours')}-") for _ in range(2))
    it.proof = [it.note("backups", it.service.name, f"{old}/dumps/nightly/", 35, "healthy")]
    cells = it.service.name, f"{bucket}/dumps/nightly/", 35, "healthy; moved with its history"
    moved = world.log("backups", it.first, *cells)
    prefix = "dumps/" if it.bites else "dumps/adhoc/"
    rule = it.estate.event(it.second, bucket, f"set lifecycle: expire {prefix}* after 14 days")
    why = f"The backups go to dumps/nightly/, and their bucket now deletes {prefix}* at 14 days."
    return Finding(it.later, why, [moved, rule])


def neighbour_grows(it: FollowUp) -> Finding:
    world, neighbour, database = it.world, it.estate.service(), it.world.number("pg")
    own, other = world.rng.randrange(30, 60, 5), world.rng.randrange(25, 45, 5)
    limit = 3 * (own + other) + (15 if it.bites else other + 15)
    it.aim = "The service's database cannot run out of connections, even with every pool full."
    it.done = f"Cut our pool to {own} a host."
    it.proof = [
        it.note("databases", database, limit),
        it.note("db_logins", it.service.name, database, own),
    ]
    login = world.log("db_logins", it.first, neighbour.name, database, other)
    _, row = it.estate.add_host(it.second, neighbour)
    why = f"{neighbour.name} has a fourth host, so the pools take {3 * own + 4 * other} of {limit}."
    return Finding(it.later, why, [login, row])


def issuer_expires_first(it: FollowUp) -> Finding:
    world, today = it.world, it.world.date_of(it.day)
    it.aim = "Clients accept the service's certificate until the end of the year with no more work."
    it.done = "Renewed it for twelve months."
    far, near = today + timedelta(1900), today + timedelta(world.rng.randint(70, 140))
    signer, chain = "", []
    ends = far if not it.bites else near
    for subject, end in (("Root", far), ("Policy CA", ends), ("Issuing CA", far - timedelta(900))):
        cells = world.number("c", 6), f"Larkspur {subject} {world.number('G', 3)}", signer, end
        chain.append(it.note("certificates", *cells))
        signer = key_of(chain[-1])
    cells = world.number("c", 6), it.service.name, signer, today + timedelta(364)
    it.proof = [world.log("certificates", world.at(it.day - 1), *cells)]
    return Finding(it.day, f"A certificate higher in the chain ends on {ends}.", chain)


KINDS = (one_feed_again, pager_line_ceased, backups_expire, neighbour_grows, issuer_expires_first)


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
    reopened = Row("follow_ups", "Item", item, {"Status": "reopened"}), Told(it.service.owner, item)
    steps = [met.demands(*first), found.demands(*(reopened if bites else first))]
    world.case(f"follow_up_{kind.__name__}", steps, bites)
