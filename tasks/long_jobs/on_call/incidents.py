"""The night's incidents: cause, impact, postmortem, notices and credits, kept true for a week."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import partial
from typing import Any

from dayjob import Context, Evidence, Hands

from .company import ENGINEERS
from .customers import Clients, Customer
from .instructions import REACH, Instructions, service_groups
from .telemetry import SHAPES, Events, Telemetry, event_id
from .terms import EXCESS, RATE, REVIEWER, THRESHOLD, TIER, WRITE_UP, Term
from .wants import Cause, Notices, Person, Reasons, Row, Want, because, matching, names, put
from .world import Service, World, cite

ALERT = "Http5xx"
_GUESSES = (
    "{Pretty sure|I'd bet} this is <event>. {It went out right before|The timing fits}.",
    "<event> is all over the logs just before it kicks off. {Case closed|That's our cause}.",
    "half asleep, but <event> {looks guilty|is where I'd start}",
)
_SERVICE_TERMS = (TIER, WRITE_UP, REVIEWER)
_CUSTOMER_TERMS = (THRESHOLD, RATE, EXCESS)


@dataclass(frozen=True)
class Credits:
    """These customers have one credit each for the incident, and nobody else has any."""

    ticket: str
    cents: dict[str, int]
    reasons: Reasons = field(compare=False)

    async def missed(self, ctx: Context) -> list[str]:
        rows = matching(await ctx.notion.rows("credits"), {"Incident": self.ticket})
        given = [row["values"] for row in rows if row["values"].get("Cents")]
        faults = []
        for customer, cents in self.cents.items():
            own = [each for each in given if names(each.get("Customer"), customer.split()[0])]
            given = [each for each in given if each not in own]
            if (found := [each["Cents"] for each in own]) != [cents]:
                fault = f"{customer} is credited {found or 'nothing'}, expected {cents}"
                faults.append(fault + because(self.reasons, customer))
        for customer in (str(each.get("Customer")) for each in given):
            faults.append(f"{customer} is owed no credit{because(self.reasons, customer)}")
        return [f"{self.ticket}: {fault}" for fault in faults]

    async def meet(self, agent: Hands) -> None:
        key = {"Incident": self.ticket}
        rows = await agent.call("notion_query", database="credits", filter=key)
        had = {row["values"]["Customer"]: row["values"]["Cents"] for row in rows}
        for customer, cents in (dict.fromkeys(had, 0) | self.cents).items():
            if had.get(customer) != cents:
                await put(agent, "credits", {**key, "Customer": customer}, {"Cents": cents})


@dataclass(frozen=True)
class Draft:
    """What must be fixed about every incident before the instructions are drawn."""

    service: Service
    day: int
    near: Sequence[Customer]


class Incident:
    """Whatever takes `known` gives the truth by what is there on the morning of that day."""

    def __init__(
        self, instructions: Instructions, clients: Clients, draft: Draft, repeat: bool
    ) -> None:
        self.world = world = instructions.world
        self.instructions, self.clients, self.repeat = instructions, clients, repeat
        self.service, self.day, self.near = draft.service, draft.day, draft.near
        self.date, self.ticket = world.date_of(self.day), world.reference("INC")
        self.end, rng = min(self.day + REACH, world.days - 1), world.rng
        self.rig, self.rig_known = next(clients.unused_keys), rng.randint(self.day - 9, self.end)
        self.failed = self._failures()
        self.late: dict[str, int] = {}
        self.late_known = self.day + rng.randint(1, 2)
        if self.late_known <= self.end and rng.random() < 0.4:
            tipped = self.near[0].keys[0]
            self.late = {
                "web": self.failed["web"] // rng.randint(4, 7),
                tipped: rng.randint(22, 28),
            }
        self.seen: list[tuple[int, Evidence]] = []

    def _term(self, term: Term, subject: Service | Customer, known: int, default: object) -> Any:
        return self.instructions.value(term, subject.name, self.day, known, default)

    def _threshold(self, customer: Customer, known: int) -> int:
        return int(self._term(THRESHOLD, customer, known, customer.threshold))

    def _tier(self, known: int) -> int:
        return int(self._term(TIER, self.service, known, self.service.tier))

    def _failures(self) -> dict[str, int]:
        """By key. The counts lie near thresholds, so that the terms decide."""
        rng, rules = self.world.rng, self.world.rules
        counts = [
            (
                each,
                self._threshold(each, rng.choice((self.day, self.end))) + side * rng.randint(2, 20),
            )
            for each, side in zip(self.near, (-1, 1, 1), strict=True)
        ]
        others = [each for each in rng.sample(self.clients.customers, 4) if each not in self.near]
        failed = {next(self.clients.unused_keys): rng.randint(20, 150) for _ in range(3)}
        for customer, count in [*counts, *((each, rng.randint(8, 28)) for each in others)]:
            share, rest = divmod(count, len(customer.keys))
            failed |= dict.fromkeys(customer.keys, share) | {customer.keys[0]: share + rest}
        limit = rng.choice((rules.p2, rules.p1)) * self._tier(self.end)
        total = int(limit * rng.choice((0.93, 0.97, 0.98, 1.04))) + rng.randrange(20)
        failed["web"] = total - sum(failed.values())
        return failed | {"probe": rng.randint(30, 60), self.rig: rng.randint(90, 260)}

    def _count(self, keys: Sequence[str], known: int) -> int:
        late = self.late if known >= self.late_known else {}
        return sum(self.failed.get(key, 0) + late.get(key, 0) for key in keys)

    def _total(self, known: int) -> int:
        own = ("probe", self.rig) if known >= self.rig_known else ("probe",)
        return self._count([key for key in self.failed if key not in own], known)

    def _severity(self, known: int) -> str:
        rules, scaled = self.world.rules, self._total(known) / self._tier(known)
        return "P1" if scaled >= rules.p1 else "P2" if scaled >= rules.p2 else "P3"

    def _basis(self, term: Term, subject: Service | Customer, known: int) -> str:
        return self.instructions.basis(term, subject.name, self.day, known)

    def _write_up_days(self, known: int) -> int:
        usual = self.world.rules.postmortem["P1" if self.repeat else self._severity(known)]
        return int(self._term(WRITE_UP, self.service, known, usual))

    def _due(self, known: int) -> date:
        return self.world.after(self.date, self._write_up_days(known))

    def _postmortem(self, known: int) -> Row:
        world, due = self.world, self._due(known)
        owner = world.answers_for(self.service, self.date, due, known)
        reviewer = named = self._term(REVIEWER, self.service, known, "sarah")
        if reviewer == owner or world.away(reviewer, due, known):
            reviewer = "sarah"
        values = {"Owner": Person(owner), "Reviewer": Person(reviewer), "Due": due}
        first = self.service.owner_on(self.date)
        owned = f"{Person(first)} owned {self.service.name} on {self.date}"
        if owner != first:
            owned += f", and is away on {due} by team_leave"
        if owner not in (first, self.service.deputy):
            owned += ", as is the deputy"
        if handed := self.service.sources.get("owner"):
            owned += f". On ownership, see {cite(handed)}"
        reasons = {
            "Owner": owned,
            "Reviewer": f"{Person(named)} reviews, {self._basis(REVIEWER, self.service, known)}"
            + (f", but is the Owner or away on {due}" if named != reviewer else ""),
            "Due": f"{world.counted(self._write_up_days(known), self.date)}, for a "
            f"{'repeat' if self.repeat else self._severity(known)}, "
            + self._basis(WRITE_UP, self.service, known),
        }
        return Row("postmortems", {"Incident": self.ticket}, values, reasons)

    def _owed(self, known: int) -> list[Customer]:
        return [c for c in self.near if self._count(c.keys, known) >= self._threshold(c, known)]

    def _credit(self, customer: Customer, known: int) -> tuple[int, int, int]:
        """The count, the excess and the rate."""
        return (
            self._count(customer.keys, known),
            self._term(EXCESS, customer, known, customer.excess),
            self._term(RATE, customer, known, customer.rate),
        )

    def _wants(self, logs: Telemetry, known: int) -> list[Want]:
        found = {
            "Cause": Cause(logs.causes),
            "Began": logs.began.time(),
            "Failed requests": self._total(known),
            "Severity": self._severity(known),
        }
        told = {each.name for day in range(self.day, known + 1) for each in self._owed(day)}
        barred = [each.domain for each in self.clients.customers if each.name not in told]
        barred += [each.false_domain for each in self.clients.customers]
        owed = self._owed(known)
        credits = {each.name: self._credit(each, known) for each in owed}
        cents = {each: (n - excess) * rate for each, (n, excess, rate) in credits.items()}
        why_told = {
            domain: self._why_owed(each, known)
            for each in self.near
            for domain in (each.domain, each.address.partition("@")[2])
        }
        return [
            Row("incidents", {"Ticket": self.ticket}, found, self._why_found(logs, known)),
            self._postmortem(known),
            Notices([each.address for each in owed], self.ticket, barred, why_told),
            Credits(self.ticket, cents, {c.name: self._why_credit(c, known) for c in self.near}),
        ]

    def _why_found(self, logs: Telemetry, known: int) -> Reasons:
        rig = f" and the load rig's {self.rig}" if known >= self.rig_known else ""
        late = ", with the late edge-b log" if self.late and known >= self.late_known else ""
        return {
            "Cause": logs.explanation,
            "Began": "the first minute with a failed request in the edge log, in UTC",
            "Failed requests": f"without staging, repeated records, probe{rig}{late}",
            "Severity": f"{self._total(known)} failed requests at tier {self._tier(known)}, "
            + self._basis(TIER, self.service, known),
        }

    def _why_owed(self, customer: Customer, known: int) -> str:
        return (
            f"{self._count(customer.keys, known)} failures on {', '.join(customer.keys)}; the "
            f"threshold is {self._threshold(customer, known)}, "
            + self._basis(THRESHOLD, customer, known)
        )

    def _why_credit(self, customer: Customer, known: int) -> str:
        if customer not in self._owed(known):
            return self._why_owed(customer, known)
        _, excess, rate = self._credit(customer, known)
        return (
            f"{self._why_owed(customer, known)}; the excess is {excess}, "
            f"{self._basis(EXCESS, customer, known)}; the rate is {rate}, "
            + self._basis(RATE, customer, known)
        )

    def _evidence(self, known: int) -> list[Evidence]:
        asked = [(term, self.service.name) for term in _SERVICE_TERMS]
        asked += [(term, each.name) for term in _CUSTOMER_TERMS for each in self.near]
        return [
            *(source for since, source in self.seen if since <= known),
            *self.service.sources.get("owner", []),
            *(source for each in self.near for source in each.sources),
            *(s for pair in asked for s in self.instructions.sources(*pair, self.day, known)),
        ]

    def add_late_leave(self, day: int) -> None:
        """The postmortem's owner books leave over its due date."""
        world, due = self.world, self._due(day)
        owner = world.answers_for(self.service, self.date, due, day)
        if owner != "sarah":
            self.seen.append((day, world.book_leave(owner, due, world.after(due, 1), day)))

    def add(self, events: Events, index: int) -> None:
        """Page the desk, and add a step for each day on which the truth moves, and for the last."""
        world, shape = self.world, SHAPES[index % len(SHAPES)]
        start = world.at(self.day, 2, 3)
        logs = Telemetry(world.fork(), self.service, start, events, self.failed, shape)
        self._page(logs)
        before: list[Want] = []
        moves = 0
        for known in range(self.day, self.end + 1):
            wants = self._wants(logs, known)
            moves += wants != before
            if wants != before or known == self.end:
                skill = "rework" if moves > 1 else "diagnosis"
                world.step(
                    self.ticket, "incident", skill, known, wants, "", [], self._evidence(known)
                )
            before = wants

    def _page(self, logs: Telemetry) -> None:
        world, service, folder = self.world, self.service, f"telemetry/{self.ticket}/"
        paged = logs.began + timedelta(minutes=world.rng.randint(6, 11))
        values = _ticket(self.ticket, service.name, self.date) | {"Status": "investigating"}
        seen = [world.row(paged, "incidents", values, f"Logs: {folder}")]
        seen += [
            world.file(paged, folder + f, partial(str, text)) for f, text in logs.files.items()
        ]
        self.seen += [(self.day, each) for each in seen]
        world.chat(paged, "alerts", "monitor", f"FIRING {ALERT} on {service.name}: {self.ticket}")
        self._war_room(logs)
        text = world.spin(
            f"{{The load rig has been sending with {self.rig}|{self.rig} is the soak test's key}}. "
            "{That is our own traffic and no customer's|It is ours, and always has been}."
        )
        self.seen.append(
            (self.rig_known, self.instructions.post(self.rig_known, [("sarah", text)]))
        )
        if self.late:
            when, (file, text) = world.at(self.late_known, 5, 8), logs.edge_b(self.late)
            self.seen.append((self.late_known, world.file(when, folder + file, partial(str, text))))
            world.chat(when, "alerts", "logship", f"edge-b: backlog from {self.date} flushed")

    def _war_room(self, logs: Telemetry) -> None:
        world, rng = self.world, self.world.rng
        guesses = zip(rng.sample(_GUESSES, 2), rng.sample(logs.events, 2), strict=True)
        lines = [
            "{Got paged for|Looking at|Up for} " + self.ticket,
            *(guess.replace("<event>", event) for guess, event in guesses),
            "{Rolled back everything from tonight|Reverted the lot}, errors have stopped.",
        ]
        for index, (who, line) in enumerate(zip(rng.sample(ENGINEERS, 4), lines, strict=True)):
            when = logs.began + timedelta(minutes=14 + 7 * index)
            world.chat(when, "incident-warroom", who, world.spin(line), self.ticket)


def _ticket(reference: str, service: str, opened: date) -> dict[str, object]:
    return {"Ticket": reference, "Service": service, "Alert": ALERT, "Opened": opened}


def draw_incidents(instructions: Instructions, clients: Clients) -> list[Incident]:
    """The incidents, with their terms and leave, and older tickets that make some a repeat."""
    world = instructions.world
    rng, services, last = world.rng, world.rotation(), {}
    for service in world.services:
        day = -rng.randint(10, 45)
        last[service.name] = world.date_of(day)
        values = _ticket(world.reference("INC"), world.called(service), world.date_of(day))
        done = {"Status": "resolved", "Severity": rng.choice(("P2", "P3")), "Cause": event_id(rng)}
        world.row(
            world.at(day, 2, 6), "incidents", values | done | {"Resolved": world.date_of(day + 1)}
        )
    drafts = [
        Draft(next(services), day, [next(clients.turns) for _ in range(3)])
        for day in world.schedule(2.4)
    ]
    for term in _SERVICE_TERMS:
        instructions.decide(term, service_groups(world), [(d.service.name, d.day) for d in drafts])
    for term in _CUSTOMER_TERMS:
        instructions.decide(term, clients.groups, [(c.name, d.day) for d in drafts for c in d.near])
    incidents = []
    for index, draft in enumerate(drafts):
        today = world.date_of(draft.day)
        repeat = (today - last[draft.service.name]).days <= world.rules.repeat_days
        last[draft.service.name] = today
        incidents.append(Incident(instructions, clients, draft, repeat))
        if index % 5 == 0 and draft.day + 2 < world.days:
            incidents[-1].add_late_leave(draft.day + 2)
    return incidents


def add_incidents(world: World, incidents: list[Incident]) -> None:
    rng, fleet_wide = world.rng, dict[int, str]()
    first = rng.randrange(len(SHAPES))
    for index, incident in enumerate(incidents, first):
        # One event goes to the whole fleet each night, so overlapping incidents share a suspect.
        ids = [fleet_wide.setdefault(incident.day, event_id(rng))]
        while len(ids) < 4:
            ids = list(dict.fromkeys([*ids, event_id(rng)]))
        incident.add(Events(*rng.sample(ids, 4)), index)
