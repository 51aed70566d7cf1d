"""The night's incidents. Each has one kind of cause, and one quirk in the count of its failures."""

from collections.abc import Callable
from datetime import timedelta
from functools import partial
from ipaddress import ip_network

from dayjob import Evidence

from .company import AMENDMENT, name
from .estate import Estate
from .postmortems import hand_in
from .records import key_of
from .talk import said_before
from .telemetry import FILE_LIMIT, OWN_ADDRESSES, OWN_BLOCK, Edge, Telemetry
from .wants import Cause, Person, Row
from .world import Finding, at, minutes

Causes = list[tuple[Cause, Finding]]
Counts = list[tuple[int, Finding]]
_KEPT_DAYS = 4


class Incident:
    def __init__(self, estate: Estate, day: int) -> None:
        self.estate, self.world, self.day = estate, estate.world, day
        world, rng = self.world, self.world.rng
        self.ticket, self.service = world.number("INC-"), estate.service()
        estate.under_study.add(self.service.name)
        self.edges = [
            Edge(world.number("edge-"), rng.randint(32, 44), rng.randint(30, 34)) for _ in range(2)
        ]
        self.start, length = (
            at(world.date_of(day), "03:00") + minutes(rng.randrange(15)),
            rng.randint(18, 26),
        )
        self.logs = Telemetry(
            rng.random(), self.service, self.start, length, self.edges, self.service.hosts
        )
        self.flag = world.word("flags")
        self.responder = world.engineer(self.service.owner)
        self.writer = self.responder if world.rules.responder_writes else self.service.owner

    def failures(self, edge: Edge) -> int:
        return edge.failed + edge.handed_on + edge.retried * self.world.rules.retried_count

    def flip(self, target: str = "") -> Evidence:
        """A flag goes on just before the fault, and off just before its end."""
        estate, target = self.estate, target or self.service.name
        estate.event(self.logs.end - minutes(1), target, f"turned off flag {self.flag}")
        return estate.event(self.start - minutes(2), target, f"turned on flag {self.flag}")

    def restart(self) -> None:
        self.estate.restart(self.logs.end, self.service)
        self.estate.event(self.logs.end, self.service.name, "restarted")

    def blame(self, event: Evidence) -> None:
        """The responders settle on the event that fits the timeline."""
        world = self.world
        lines = (
            (self.responder, self.start + minutes(8), "paged"),
            (world.engineer(self.responder), self.logs.end - minutes(4), "guess"),
            (self.responder, self.logs.end + minutes(6), "backed_out"),
        )
        for who, when, kind in lines:
            text = world.prose.write(kind, who, when, ticket=self.ticket, event=key_of(event))
            world.chat(when, "#incident-warroom", who, text, self.ticket)

    def caused_by(self, event: Evidence, why: str, *seen: Evidence) -> Causes:
        return [(Cause([key_of(event)]), Finding(self.day, why, [event, *seen]))]

    def counts(self, extra: int, why: str, *seen: Evidence) -> Counts:
        logged = sum(map(self.failures, self.edges))
        why = f"{logged} logged requests of customers count for a 503. {why}"
        return [(logged + extra, Finding(self.day, why, seen))]


def slow_leak(it: Incident) -> Causes:
    estate, caller = it.estate, it.estate.service()
    estate.under_study.add(caller.name)
    began = it.logs.leak_from = it.start - minutes(it.world.rng.randint(70 * 60, 110 * 60))
    cause = estate.event(began, caller.name, "set http.client.reuse=false")
    estate.event(began + timedelta(hours=7), it.service.name, "set worker.threads=24")
    it.blame(it.flip())
    it.restart()
    why = (
        f"Open files rose from the change to {caller.name}, a caller, until they reached "
        f"{FILE_LIMIT}. The service's own setting came seven hours after the rise began."
    )
    return it.caused_by(cause, why, *(estate.flow(host, it.service) for host in caller.hosts))


def shared_switch(it: Incident) -> Causes:
    estate, switch = it.estate, it.world.number("sw")
    healthy, *failing = it.service.hosts
    it.logs.failing = failing
    seen = [row for host in failing for row in estate.place(host, estate.rack(switch))]
    seen.append(estate.event(it.world.at(it.day - 3), healthy.address, f"turned on flag {it.flag}"))
    it.blame(it.flip(" ".join(host.name for host in failing)))
    cause = estate.works(it.world.at(it.day - 6), it.start, it.logs.length, switch, "optics swap")
    why = (
        "The two failing hosts share a switch that was worked on for just those minutes, and the "
        "healthy one has had the flag for days."
    )
    return it.caused_by(cause, why, *seen)


def lease_ran_out(it: Incident) -> Causes:
    estate, keeper = it.estate, it.estate.service()
    estate.under_study.add(keeper.name)
    host, last = keeper.hosts[0], it.start - timedelta(hours=72)
    job = estate.lease_job(host, it.service, last)
    runs = [estate.run(last - timedelta(n), job, 1) for n in range(8)]
    what = "masked the scheduler's agent under the hardening baseline"
    cause = estate.event(last + timedelta(hours=11), host.address, what)
    it.blame(it.flip())
    it.restart()
    why = (
        "The fault began exactly 72 hours after the last renewal of the service's 72-hour login. "
        "The renewals stopped when the scheduler was masked on their host."
    )
    return it.caused_by(cause, why, job, runs[0])


def shipped_again(it: Incident) -> Causes:
    estate, world, service = it.estate, it.world, it.service
    old, new = service.build, key_of(estate.build(world.at(it.day - 1), service, service.build))
    release, flag = estate.release(it.start - minutes(2), service, new), it.flip()
    estate.release(it.logs.end - minutes(1), service, old)
    it.blame(release)
    day = world.later(it.day)
    child = estate.build(world.at(day - 1, 9, 11), service, new)
    again = estate.release(world.at(day - 1, 11, 15), service, key_of(child))
    tie = Finding(it.day, "A release and a flag came and went together.", [release, flag])
    why = "The blamed commit is live again inside a later build, with no alert, so it was the flag."
    return [
        (Cause([key_of(release), new, key_of(flag)]), tie),
        (Cause([key_of(flag)]), Finding(day, why, [flag, child, again])),
    ]


def as_it_seems(it: Incident) -> Causes:
    flag, rack = it.flip(), it.estate.rack()
    it.estate.place(it.service.staging, rack)
    it.estate.works(it.world.at(it.day - 5), it.start - minutes(20), 90, rack.switch, "optics swap")
    it.blame(flag)
    why = "The flag fits, and that night's works touched only staging."
    if it.day < 2:
        return it.caused_by(flag, why)
    it.writer = it.world.engineer(it.responder, it.service.owner)
    said = said_before(it.world, "writer", it.day, it.service, "sarah", person=name(it.writer))
    return it.caused_by(flag, f"{why} {said.why}", *said.evidence)


def error_page_as_200(it: Incident) -> Counts:
    for edge in it.edges:
        edge.masked = it.world.rng.randint(38, 46)
    extra = sum(edge.masked for edge in it.edges)
    why = f"Another {extra}, all during the fault, got a 200 of exactly the error page's size."
    return it.counts(extra, why)


def sampled_log(it: Incident) -> Counts:
    edge = it.edges[1]
    edge.sample = 4
    event = it.estate.event(it.world.at(it.day - 2), edge.name, "set access_log.keep=0.25")
    why = f"{edge.name} logs one request in four, as its numbers show, so each of its counts four."
    return it.counts(3 * it.failures(edge), why, event)


def failed_over(it: Incident) -> Counts:
    first, second = it.edges
    first.handed_on = second.taken_over = count = it.world.rng.randint(22, 28)
    first.failed -= count
    why = (
        f"{count} failed on {first.name}, and a second later on {second.name} under another "
        "number, as attempt 2 with the same source and path. Each is one request."
    )
    return it.counts(0, why)


def _own_traffic(it: Incident, leases: list[str], why: str) -> Counts:
    world, since = it.world, it.world.beginning
    it.logs.own_addresses = [str(address) for each in leases for address in ip_network(each)]
    it.edges[1].own = own = world.rng.randint(20, 26)
    use = "QA device lab"
    seen = [world.log("public_addresses", since, each, since.date(), "", use) for each in leases]
    return it.counts(0, f"Another {own} came from our own addresses, {why}.", *seen)


def own_block(it: Incident) -> Counts:
    return _own_traffic(it, [OWN_BLOCK], f"which the register lists as the block {OWN_BLOCK}")


def own_as_ipv6(it: Incident) -> Counts:
    it.edges[1].prefix = "::ffff:"
    leases = it.world.rng.sample(OWN_ADDRESSES[::2], 9)
    return _own_traffic(it, leases, f"which {it.edges[1].name} writes in their IPv6 form")


def accepted_then_dropped(it: Incident) -> Counts:
    world, day = it.world, it.world.later(it.day)
    for edge in it.edges:
        edge.accepted = world.rng.randint(38, 46)
    lost, when = sum(edge.accepted for edge in it.edges), world.at(day - 1)
    cells = world.number("qa-"), when, it.service.queue, "purged", lost, it.start, it.logs.end
    why = f"The {lost} requests that got a 202 during the fault were later purged unprocessed."
    purge = Finding(day, why, [world.log("queue_admin", when, *cells)])
    [plain] = it.counts(0, "")
    return [plain, (plain[0] + lost, purge)]


CAUSES = (slow_leak, shared_switch, lease_ran_out, shipped_again, as_it_seems)
QUIRKS = (
    error_page_as_200,
    sampled_log,
    accepted_then_dropped,
    failed_over,
    own_block,
    own_as_ipv6,
)


def add_incident(
    estate: Estate,
    day: int,
    cause: Callable[[Incident], Causes],
    quirk: Callable[[Incident], Counts],
) -> None:
    world, it = estate.world, Incident(estate, day)
    causes, counts, rules = cause(it), quirk(it), estate.world.rules
    paged, folder = it.start + minutes(6), f"telemetry/{it.ticket}"
    values = {
        "Ticket": it.ticket,
        "Service": it.service.name,
        "Summary": "Http5xx: the error rate is over its limit",
        "Status": "investigating",
        "Opened": world.date_of(day),
    }
    papers = [
        world.row(paged, "incidents", values),
        world.file(paged, f"{folder}/metrics.csv", it.logs.metrics),
        *(
            world.file(paged, f"{folder}/{e.name}.csv", partial(it.logs.edge_log, e))
            for e in it.edges
        ),
    ]
    world.chat(paged, "#alerts", "monitor", f"FIRING Http5xx on {it.service.name}: {it.ticket}")
    days = {finding.day for _, finding in (*causes, *counts)}
    if rules.reaches_back and day < rules.amended_on <= day + _KEPT_DAYS:
        days.add(rules.amended_on)
    steps = []
    for today in sorted(days):
        ids, first = [each for each in causes if each[1].day <= today][-1]
        count, second = [each for each in counts if each[1].day <= today][-1]
        amended = (today if rules.reaches_back else day) >= rules.amended_on
        span, entry = rules.postmortem_days(count, amended), {}
        if span:
            by_calendar = world.date_of(day) + timedelta(span)
            due = by_calendar if rules.calendar_days else world.date_of(day + span)
            entry = {"Owner": Person(it.writer), "Cause": ids, "Due": due, "Status": "open"}
        term = f"The postmortem has {span} {rules.unit}." if span else "It needs no postmortem."
        seen = [*first.evidence, *second.evidence, *papers, *[Evidence(AMENDMENT)] * amended]
        found = {"Status": "investigating", "Cause": ids, "Failed requests": count}
        steps.append(
            Finding(today, f"{first.why} {second.why} {term}", seen).demands(
                Row("incidents", "Ticket", it.ticket, found),
                Row("postmortems", "Ticket", it.ticket, entry),
            )
        )
    if entry:
        other = estate.event(world.at(day - 4), it.service.name, world.word("harmless_settings"))
        when = world.at(day + _KEPT_DAYS + 1, 7, 9)
        hand_in(world, when, it.writer, it.ticket, ids.ids[0], key_of(other))
    world.case(f"incident_{cause.__name__}_and_{quirk.__name__}", it.ticket, steps, "inference")
