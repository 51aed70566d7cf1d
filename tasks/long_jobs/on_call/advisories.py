"""Advisories. The scan shows one service exposed and one patched, and each kind moves a host."""

from collections.abc import Callable, Sequence

from dayjob import Evidence

from .company import VENDOR
from .estate import RESTORED, Estate, Host
from .notices import Told
from .records import key_of
from .talk import said_before
from .wants import Hosts, Row
from .world import Finding, at, minutes

Exposure = tuple[Sequence[Host], Finding]


class Advisory:
    """With `bites` false, the kind's records are a near miss and nothing changes."""

    def __init__(self, estate: Estate, day: int, bites: bool) -> None:
        self.estate, self.world, self.day, self.bites = estate, estate.world, day, bites
        world, self.library = self.world, estate.packages.pop()
        self.reference, self.major = world.number("TW-"), world.rng.randint(2, 6)
        self.old, self.fixed = f"{self.major}.9.{world.rng.randrange(8)}", f"{self.major}.10.2"
        self.exposed, self.patched = estate.service(), estate.service()
        self.later = world.later(day)
        self.former = estate.packages.pop()
        self.papers = [self.scan(host, self.old) for host in self.exposed.hosts]
        # What exposes the kind's hosts from the start, in a kind that later makes them safe.
        self.exposing: list[Evidence] = []
        upgraded = world.at(-world.rng.randint(6, 9))
        what = f"upgraded {self.library} from {self.old} to {self.fixed} on production hosts"
        self.upgrade = estate.event(upgraded, self.patched.name, what)
        for host in self.patched.hosts:
            self.scan(host, self.fixed)
        self.unpatched = self.scan(self.patched.staging, self.old)
        estate.restart(upgraded + minutes(30), self.patched)

    def scan(self, host: Host, version: str) -> Evidence:
        return self.estate.scan(host, f"{self.library}={version}")

    def mail(self, day: int, kind: str, since: str) -> Evidence:
        facts = {key: vars(self)[key] for key in ("reference", "library", "former", "fixed")}
        when, was = self.world.at(day, 5, 7), f"{self.major}.4.0"
        return self.world.mail(when, VENDOR, kind, **facts, since=since, was=was)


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


def narrowed(it: Advisory) -> Exposure:
    service, version = it.estate.service(), f"{it.major}.6.3"
    it.exposing = [it.scan(host, version) for host in service.hosts]
    since = f"{it.major}.{7 if it.bites else 6}.0"
    why = f"The correction starts the range at {since}, and {service.name} runs {version}."
    return service.hosts, Finding(it.later, why, [it.mail(it.later, "corrected", since)], "prose")


def staging_lent(it: Advisory) -> Exposure:
    service, firm = it.patched, it.estate.firm()
    said = said_before(it.world, "lent", it.day, service, service.owner, it.bites, firm=firm)
    return [service.staging], said


def packaged_as_lib(it: Advisory) -> Exposure:
    service, package = it.estate.service(), f"lib{it.library}{it.major}={it.old}"
    seen = [it.estate.scan(host, package) for host in service.hosts]
    why = f"The scan lists the library on {service.name} as {package}."
    return service.hosts, Finding(it.day, why, seen, "second-look")


def added_since_scan(it: Advisory) -> Exposure:
    estate, world, service = it.estate, it.world, it.estate.service()
    subject = f"Handle incoming requests with {it.library} {it.old}"
    added = estate.build(world.at(-2, 9, 12), service, service.build, subject)
    tip = estate.build(world.at(-2, 12, 15), service, key_of(added))
    live = estate.release(world.at(-2, 15, 17), service, key_of(tip))
    why = f"{service.name} took up {it.old} after the scan, in the parent of its live build."
    return service.hosts, Finding(it.day, why, [added, tip, live], "second-look")


def cloned_since_scan(it: Advisory) -> Exposure:
    host, seen = it.estate.clone(it.exposed)
    why = f"{host.name} has no scan, as it was built afterwards from an exposed host's disk."
    return [host], Finding(it.day, why, seen, "second-look")


def restored_since_scan(it: Advisory) -> Exposure:
    host, what = it.patched.hosts[1], RESTORED
    seen = it.estate.put_in(it.world.at(-1), host, it.patched, what)
    why = f"After the scan, {host.name} went back to a snapshot from before its upgrade."
    return [host], Finding(it.day, why, [*seen, it.upgrade], "second-look")


def swapped_since_scan(it: Advisory) -> Exposure:
    host, staging, when = it.patched.hosts[2], it.patched.staging, it.world.at(-2)
    seen = it.estate.put_in(when, host, it.patched, f"renamed from {staging.name} to {host.name}")
    it.estate.event(when, staging.address, f"renamed from {host.name} to {staging.name}")
    it.estate.balance(when, staging, "preview")
    why = f"The machine that was scanned as {staging.name}, with {it.old}, is now {host.name}."
    return [host], Finding(it.day, why, [*seen, it.unpatched], "second-look")


KINDS = (bundled_twice, narrowed, staging_lent)
IN_THE_ROWS = (
    packaged_as_lib, added_since_scan, cloned_since_scan, restored_since_scan, swapped_since_scan
)  # fmt: skip


def add_advisory(
    estate: Estate, day: int, kind: Callable[[Advisory], Exposure], bites: bool
) -> None:
    world, it = estate.world, Advisory(estate, day, bites)
    it.scan(it.exposed.staging, it.old)
    hosts, found = kind(it)
    values = {"Advisory": it.reference, "Package": it.library, "Opened": world.date_of(day)}
    papers = [
        world.row(world.at(day, 7, 9), "advisories", values),
        it.mail(day, "advisory", f"{it.major}.4.0"),
    ]
    why = f"The scan shows {it.old} on {it.exposed.name}."
    first = Finding(day, why, [*papers, *it.papers, *it.exposing])
    exposed = [*it.exposed.hosts, *(hosts if it.exposing else [])]
    # Each entry's hosts join the list, or leave it if they are on it.
    moves: list[Exposure] = [(exposed, first), (hosts if bites else [], found)]
    if found.day == day:
        older, version = estate.service().hosts, f"{it.major}.2.1"
        seen = [
            it.mail(it.later, "corrected", f"{it.major}.0.0"),
            *(it.scan(h, version) for h in older),
        ]
        why = f"The correction reaches back to {version}. {found.why}"
        moves.append((older, Finding(it.later, why, seen)))
    steps, listed = [], frozenset[str]()
    for moved, finding in moves:
        listed ^= {host.name for host in moved}
        row = Row("advisories", "Advisory", it.reference, {"Exposed": Hosts(listed)})
        steps.append(finding.demands(row))
    if kind is bundled_twice:
        due = min(day + 4, world.days - 1)
        told = Told("imani", it.reference, at(world.date_of(due), "00:00"), sorted(listed))
        steps.append(_promise(it, due).demands(row, told))
    world.case(f"advisory_{kind.__name__}", it.reference, steps, found.skill, bites)


def _promise(it: Advisory, day: int) -> Finding:
    world, asked, due = it.world, it.world.at(it.day, 8, 9), it.world.date_of(day)
    ask = world.prose.write("auditors", "imani", asked.date(), reference=it.reference, date=due)
    promise = world.prose.write("desk_promise", "alex", asked.date(), reference=it.reference)
    world.chat(asked - minutes(9), "#reliability", "imani", ask, it.reference)
    seen = world.chat(asked, "#reliability", "alex", promise, it.reference)
    return Finding(day, f"Alex promised Imani the hosts' names on {due}.", [seen])
