"""Tickets whose watch ends with no alert. Each kind is a reason not simply to resolve it."""

from collections.abc import Callable
from datetime import date, timedelta

from dayjob import Evidence

from .company import WORDS
from .estate import Estate
from .notices import REOPENING, Paged, Told
from .records import key_of, local
from .series import Amounts, nightly, steady
from .talk import said_before
from .wants import NotResolvedBefore, Row, Want
from .world import Finding, at, minutes


class Watch:
    """With `bites` false, the kind's records are a near miss and the ticket is resolved."""

    def __init__(self, estate: Estate, day: int, bites: bool) -> None:
        self.estate, self.world, self.day, self.bites = estate, estate.world, day, bites
        world, self.service = self.world, estate.service()
        self.fault, self.host = world.rng.choice(WORDS["faults"]), self.service.hosts[0]
        self.mitigated, self.later = day - world.rules.watch, world.later(day)
        self.fixed = world.at(self.mitigated, 11, 14)
        self.alerts = [
            (world.at(self.mitigated - n), host) for n, host in enumerate(self.service.hosts, 1)
        ]
        self.ticket, self.ends, self.reopens = world.number("INC-"), day, bites
        self.besides: list[Want] = []
        # The day from which the records show the fault, if that is before the ticket falls due.
        self.shown: int | None = None
        self.base = self.service.build
        self.fix = estate.build(
            self.fixed - minutes(40), self.service, self.base, self.fault["fix"]
        )
        self.release = estate.release(self.fixed, self.service, key_of(self.fix))


def fix_left_out(it: Watch) -> Finding:
    estate, world = it.estate, it.world
    parent = it.base if it.bites else key_of(it.fix)
    branch = estate.build(world.at(it.mitigated + 1), it.service, parent)
    tip = estate.build(world.at(it.later - 1, 9, 12), it.service, key_of(branch))
    release = estate.release(world.at(it.later - 1, 12, 17), it.service, key_of(tip))
    why = f"The build now live descends from {parent}, and the fix is {key_of(it.fix)}."
    return Finding(it.later, why, [release, tip, branch, it.fix], "silent-change")


def _probe(it: Watch, runs: Amounts) -> Evidence:
    """The nightly job that raised the ticket's alerts."""
    it.alerts = [(at(when.date(), "02:17"), host) for when, host in it.alerts]
    it.shown = it.mitigated + 1
    purpose = f"Probes {it.service.path} and raises {it.fault['alert']}"
    return nightly(it.estate, it.estate.service().hosts[0], purpose, runs, "02:15")[0]


def probe_stopped(it: Watch) -> Finding:
    job = _probe(it, steady(it.world, it.fixed.date() + timedelta(1) if it.bites else date.max))
    why = f"The probe that raises the alert has {'not ' * it.bites}run since the fix."
    return Finding(it.day, why, [job], "absence")


def predecessor_had_it(it: Watch) -> Finding:
    world, service, earlier = it.world, it.service, it.world.number("INC-")
    service.predecessor, it.reopens = it.estate.names.pop(), False
    fault = (
        it.fault if it.bites else world.rng.choice([x for x in WORDS["faults"] if x != it.fault])
    )
    facts = {"service": service.predecessor, "ticket": earlier, "symptom": fault["symptom"]}
    author = world.prose.author("old_fault")
    old = world.post(world.long_ago(), "#incident-warroom", author, "old_fault", **facts)
    if it.bites:
        it.besides.append(Paged(it.ticket, world.beginning, earlier))
    why = (
        f"{service.name} took over from {service.predecessor}, whose {earlier} was "
        f"{'the same' if it.bites else 'another'} fault."
    )
    return Finding(it.day, why, [service.page, old], "history")


def lengthened(it: Watch) -> Finding:
    world, service, it.reopens = it.world, it.service, False
    ends = min(it.day + world.rng.randint(1, 2), world.days - 1)
    it.ends = ends if it.bites else it.day
    speaker = world.rng.choice(("sarah", service.owner, service.sponsor))
    said = said_before(
        world, "longer_watch", it.day, service, speaker, it.bites, it.mitigated + 1,
        date=world.date_of(ends),
    )  # fmt: skip
    return Finding(it.ends, said.why, said.evidence, said.skill)


def probe_checks_nothing(it: Watch) -> Finding:
    job = _probe(it, {day: n * (day <= it.fixed.date()) for day, n in steady(it.world).items()})
    why = "Since the fix, every run of the probe that raises the alert has been ok with 0 items."
    return Finding(it.day, why, [job], "second-look")


def _fires_again(it: Watch, on: str, why: str, *seen: Evidence) -> Finding:
    it.shown = it.mitigated + 1
    text = f"FIRING {it.fault['alert']} on {on}, cleared after {it.world.rng.randint(4, 25)} min"
    alert = it.world.chat(it.world.at(it.shown), "#alerts", "monitor", text)
    why = f"The alert fired after the fix on {on}, {why}."
    return Finding(it.day, why, [alert, *seen], "second-look")


def alert_by_address(it: Watch) -> Finding:
    return _fires_again(
        it, it.host.address, f"which is {it.host.name}", it.estate.list_host(it.host)
    )


def alert_on_moved_host(it: Watch) -> Finding:
    host, service = it.estate.service().hosts.pop(), it.service
    what, host.service = f"moved from {host.service} to {service.name}", service.name
    seen = it.estate.put_in(it.world.at(-12), host, service, what)
    it.world.log("processes", it.fixed, host.name, it.fixed)
    return _fires_again(it, host.name, f"which despite its name runs {service.name}", *seen)


def release_missed_a_host(it: Watch) -> Finding:
    it.shown, started = it.mitigated, it.fixed - minutes(it.world.rng.randint(70, 110))
    row = it.world.log("processes", it.fixed, it.host.name, local(started, 2))
    why = f"{it.host.name} last started at {started:%R} UTC, before the fix was even built."
    return Finding(it.day, why, [row, it.fix], "second-look")


KINDS = (fix_left_out, probe_stopped, predecessor_had_it, lengthened)
IN_THE_ROWS = (probe_checks_nothing, alert_by_address, alert_on_moved_host, release_missed_a_host)


def add_watch(estate: Estate, day: int, kind: Callable[[Watch], Finding], bites: bool) -> None:
    world, it = estate.world, Watch(estate, day, bites)
    found, ticket, alert = kind(it), it.ticket, it.fault["alert"]
    for when, host in it.alerts:
        text = f"FIRING {alert} on {host.name}, cleared after {world.rng.randint(4, 25)} min"
        world.chat(when, "#alerts", "monitor", text)
    values = {
        "Ticket": ticket,
        "Service": it.service.name,
        "Summary": f"{alert}: {it.fault['summary']}. Fixed in {key_of(it.fix)}.",
        "Status": "monitoring",
        "Opened": min(when for when, _ in it.alerts).date(),
        "Mitigated": it.fixed.date(),
    }
    papers = [world.row(it.fixed + minutes(30), "incidents", values), it.release]
    papers += [Evidence(None, "#alerts", f"{alert} on {host.name}") for _, host in it.alerts]
    quiet = Finding(it.ends, f"The fix is live, with no alert. {found.why}", papers)
    watched, resolved, reopened = (
        Row("incidents", "Ticket", ticket, {"Status": status})
        for status in ("monitoring", "resolved", "reopened")
    )
    waited = NotResolvedBefore(ticket, world.date_of(it.ends))
    first: list[Want] = [resolved, waited, *it.besides]
    since = at(world.date_of(found.day if it.shown is None else it.shown), "00:00")
    told: list[Want] = [reopened, Told(it.service.owner, ticket, since, meaning=REOPENING), waited]
    steps = [quiet.demands(*first), found.demands(*(told if it.reopens else first))]
    if it.ends > day:
        steps.insert(0, Finding(day, found.why, found.evidence).demands(watched))
    world.case(f"watch_{kind.__name__}", ticket, steps, found.skill, bites)
