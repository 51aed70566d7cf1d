"""Advisories. The scan shows one service exposed and one patched, and each kind adds a host."""

from collections.abc import Callable, Sequence

from dayjob import Evidence
from dayjob.worlds import Mail

from .company import VENDOR
from .estate import Estate, Host, key_of
from .wants import Hosts, Row
from .world import Finding, minutes

Exposure = tuple[Sequence[Host], Finding]
_TEXT = """{reference}, edition {edition}

A crafted request can make {library} read past a buffer, and so disclose the memory of the
application that has loaded it.

Affected: {library} from {since}, before {fixed}
Fixed in: {fixed}
Workaround: none

Tidewater Security"""


class Advisory:
    """With `bites` false, the kind's records are a near miss and its hosts are safe."""

    def __init__(self, estate: Estate, day: int, bites: bool) -> None:
        self.estate, self.world, self.day, self.bites = estate, estate.world, day, bites
        world, self.library = self.world, estate.packages.pop()
        self.reference, self.major = world.number("TW-"), world.rng.randint(2, 6)
        self.old, self.fixed = f"{self.major}.9.{world.rng.randrange(8)}", f"{self.major}.10.2"
        self.exposed, self.patched = estate.service(), estate.service()
        self.later = world.later(day)
        self.first, self.second = world.halves(day, self.later)
        self.papers = [self.scan(host, self.old) for host in self.exposed.hosts]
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


def never_restarted(it: Advisory) -> Exposure:
    host = it.world.rng.choice(it.patched.hosts)
    started = it.upgraded + minutes(-170 if it.bites else 170)
    row = it.world.log("processes", it.world.beginning, host.name, started)
    why = (
        f"The application on {host.name} runs the library that was on its disk at {started:%F %R}."
    )
    return [host], Finding(it.day, why, [row, it.upgrade])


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


def disk_restored(it: Advisory) -> Exposure:
    host = it.world.rng.choice(it.patched.hosts)
    before, after = (it.estate.snapshot(it.world.at(day), host) for day in (-11, -4))
    snapshot = before if it.bites else after
    seen = [it.estate.restore(it.second, host, key_of(snapshot)), snapshot, it.upgrade]
    return [host], Finding(it.later, f"{host.name} now runs what its snapshot held.", seen)


def host_cloned(it: Advisory) -> Exposure:
    source = it.patched.staging if it.bites else it.patched.hosts[0]
    snapshot = it.estate.snapshot(it.first, source)
    host, row = it.estate.add_host(it.second, it.patched, key_of(snapshot))
    why = f"The new {host.name} is a copy of {source.name}, and only production was upgraded."
    return [host], Finding(it.later, why, [row, snapshot, it.upgrade])


def staging_goes_live(it: Advisory) -> Exposure:
    estate, host, pool = it.estate, it.patched.staging, it.world.number("lb")
    route = estate.route(it.second, pool if it.bites else it.patched.pool)
    seen = [estate.balance(it.first, host, pool), route, it.scan(host, it.old)]
    why = f"{host.name} was never upgraded and is in {pool}. The new route is {route.quote}."
    return [host], Finding(it.later, why, [*seen, estate.list_host(host)])


KINDS = (never_restarted, bundled_twice, disk_restored, host_cloned, staging_goes_live)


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
    first = Finding(day, f"The scan shows {it.old} on {it.exposed.name}.", [*papers, *it.papers])
    exposures: list[Exposure] = [(it.exposed.hosts, first), (hosts if bites else [], found)]
    if found.day == day:
        older, version = estate.service().hosts, f"{it.major}.2.1"
        seen = [it.mail(it.later, 2, f"{it.major}.0.0"), *(it.scan(h, version) for h in older)]
        why = f"The second edition reaches back to {version}. {found.why}"
        exposures.append((older, Finding(it.later, why, seen)))
    steps, listed = [], frozenset[str]()
    for added, finding in exposures:
        listed |= {host.name for host in added}
        row = Row("advisories", "Advisory", it.reference, {"Exposed": Hosts(listed)})
        steps.append(finding.demands(row))
    world.case(f"advisory_{kind.__name__}", steps, bites)
