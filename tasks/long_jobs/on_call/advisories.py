"""Advisories. The scan shows one service exposed and one patched, and each kind moves a host."""

from collections.abc import Callable, Sequence

from dayjob import Evidence
from dayjob.worlds import Mail

from .company import VENDOR
from .estate import Estate, Host
from .pilots import CALENDARS, CUSTOMERS, add_pilot, working_days, works_on
from .records import key_of
from .wants import Hosts, Row, Told
from .world import KEPT_DAYS, Finding, minutes

Exposure = tuple[Sequence[Host], Finding]
_TEXT = """{reference}, edition {edition}

A crafted request can make {library} read past a buffer, and so disclose the memory of the
application that has loaded it.

Affected: {library} from {since}, before {fixed}
Fixed in: {fixed}
Workaround: none

Tidewater Security"""


class Advisory:
    """With `bites` false, the kind's records are a near miss and nothing changes."""

    def __init__(self, estate: Estate, day: int, bites: bool) -> None:
        self.estate, self.world, self.day, self.bites = estate, estate.world, day, bites
        world, self.library = self.world, estate.packages.pop()
        self.reference, self.major = world.number("TW-"), world.rng.randint(2, 6)
        self.old, self.fixed = f"{self.major}.9.{world.rng.randrange(8)}", f"{self.major}.10.2"
        self.exposed, self.patched = estate.service(), estate.service()
        self.later = world.later(day)
        self.first, self.second = world.halves(day, self.later)
        self.papers = [self.scan(host, self.old) for host in self.exposed.hosts]
        # What exposes the kind's hosts from the start, in a kind that later makes them safe.
        self.exposing: list[Evidence] = []
        self.upgraded = world.at(-world.rng.randint(6, 9))
        what = f"upgraded {self.library} from {self.old} to {self.fixed} on production hosts"
        self.upgrade = estate.event(self.upgraded, self.patched.name, what)
        for host in self.patched.hosts:
            self.scan(host, self.fixed)
            started = self.upgraded + minutes(world.rng.randint(5, 300))
            world.log("processes", world.beginning, host.name, started)

    def scan(self, host: Host, version: str) -> Evidence:
        return self.estate.scan(host, f"{self.library}={version}")

    def mail(self, day: int, edition: int, since: str) -> Evidence:
        subject = f"{self.reference}, edition {edition}: {self.library}"
        body = _TEXT.format(**vars(self), edition=edition, since=since)
        self.world.items.append(Mail(self.world.at(day, 5, 7), VENDOR, subject, body))
        return Evidence(subject)

    def staging_pool(self) -> tuple[str, Evidence]:
        """Put a host that was never upgraded in a pool of its own."""
        pool = self.world.number("lb")
        return pool, self.estate.balance(self.world.at(-12), self.patched.staging, pool)


def bundled_twice(it: Advisory) -> Exposure:
    estate, world, service = it.estate, it.world, it.estate.service()
    product, middle = estate.packages.pop(), estate.packages.pop()
    outer, inner = estate.version(), estate.version()
    core = f"{it.library} {it.old if it.bites else it.fixed}"
    seen = [
        world.log("licences", world.beginning, world.number("L"), *cells, "MIT")
        for cells in ((product, outer, f"{middle} {inner}"), (middle, inner, core))
    ]
    seen += [estate.scan(host, f"{product}={outer}") for host in service.hosts]
    why = f"{service.name} runs {product}, which includes {middle}, which includes {core}."
    return service.hosts, Finding(it.day, why, seen)


def snapshot_redated(it: Advisory) -> Exposure:
    world, host = it.world, it.world.rng.choice(it.patched.hosts)
    snapshot, taken = (
        key_of(it.estate.snapshot(world.at(-4), host)),
        world.at(-11 if it.bites else -5),
    )
    restored = it.estate.restore(world.at(it.day - 2), host, snapshot)
    seen = [world.log("snapshots", it.second, snapshot, host.name, taken), restored, it.upgrade]
    why = f"{host.name} runs what its snapshot held, whose date is corrected to {taken:%F}."
    return [host], Finding(it.later, why, seen, "removal")


def route_withdrawn(it: Advisory) -> Exposure:
    (pool, member), host, known = it.staging_pool(), it.patched.staging, it.world.at(it.day - 7)
    own, other = it.estate.route(known, pool), it.estate.route(known, it.patched.pool)
    it.exposing, gone = [own, other, member], own if it.bites else other
    it.world.records.withdraw(gone, it.second)
    why = f"Customers reached {host.name} only by {key_of(own)}, and {key_of(gone)} is gone."
    return [host], Finding(it.later, why, it.exposing, "removal")


def _pilot(it: Advisory, closes: bool) -> Exposure:
    world, (pool, member), today = it.world, it.staging_pool(), it.world.date_of(it.later)
    customer = world.rng.choice([each for each in CUSTOMERS if works_on(world, each, today)])
    signed = world.date_of(it.day - 9)
    count = working_days(world, customer, signed, today) + (0 if it.bites else 7)
    versions = (world.at(it.day - 5), world.date_of(it.day - 6)), (it.first, signed)
    days = (1, count) if closes else (count, count + 20)
    entered, corrected = add_pilot(world, pool, customer, days, *versions)
    it.exposing = [entered, member] if closes else []
    why = (
        f"The pilot on {it.patched.staging.name} {'closes' if closes else 'opens'} {count} of "
        f"{customer}'s working days after {signed}, so {'on' if it.bites else 'after'} {today}."
    )
    seen = [corrected, member, Evidence(CALENDARS, "workspace")]
    return [it.patched.staging], Finding(it.later, why, seen, "time-alone")


def pilot_opens(it: Advisory) -> Exposure:
    return _pilot(it, closes=False)


def pilot_closes(it: Advisory) -> Exposure:
    return _pilot(it, closes=True)


KINDS = (bundled_twice, snapshot_redated, route_withdrawn, pilot_opens, pilot_closes)


def add_advisory(
    estate: Estate, day: int, kind: Callable[[Advisory], Exposure], bites: bool
) -> None:
    world, it = estate.world, Advisory(estate, day, bites)
    for service in (it.exposed, it.patched):
        it.scan(service.staging, it.old)
    hosts, found = kind(it)
    values = {"Advisory": it.reference, "Package": it.library, "Opened": world.date_of(day)}
    papers = [
        world.row(world.at(day, 7, 9), "advisories", values),
        it.mail(day, 1, f"{it.major}.4.0"),
    ]
    why = f"The scan shows {it.old} on {it.exposed.name}."
    first = Finding(day, why, [*papers, *it.papers, *it.exposing])
    exposed = [*it.exposed.hosts, *(hosts if it.exposing else [])]
    # Each entry's hosts join the list, or leave it if they are on it.
    moves: list[Exposure] = [(exposed, first), (hosts if bites else [], found)]
    if found.day == day:
        older, version = estate.service().hosts, f"{it.major}.2.1"
        seen = [it.mail(it.later, 2, f"{it.major}.0.0"), *(it.scan(h, version) for h in older)]
        why = f"The second edition reaches back to {version}. {found.why}"
        moves.append((older, Finding(it.later, why, seen)))
    steps, listed = [], frozenset[str]()
    for moved, finding in moves:
        listed ^= {host.name for host in moved}
        row = Row("advisories", "Advisory", it.reference, {"Exposed": Hosts(listed)})
        steps.append(finding.demands(row))
    if kind is bundled_twice:
        steps.append(_promise(it).demands(row, Told("imani", it.reference, _last_day(it))))
    world.case(f"advisory_{kind.__name__}", steps, found.skill, bites)


def _last_day(it: Advisory) -> int:
    return min(it.day + KEPT_DAYS, it.world.days - 1)


def _promise(it: Advisory) -> Finding:
    world, asked, due = it.world, it.world.at(it.day, 8, 9), it.world.date_of(_last_day(it))
    ask = f"The auditors {{are in|see me}} on {due:%A %-d %B} and will ask about {it.reference}."
    promise = f"I'll message you on the day with where {it.reference} stands."
    world.chat(asked - minutes(9), "reliability", "imani", ask, it.reference)
    world.chat(asked, "reliability", "alex", promise, it.reference)
    why = f"Alex promised Imani a message on {due}."
    return Finding(_last_day(it), why, [Evidence(None, "#reliability", promise)])
