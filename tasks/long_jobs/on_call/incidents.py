"""The night's incidents: cause, impact, postmortem and notices, and logs that arrive late."""

from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import partial

from dayjob import Context, Evidence, Hands

from .company import ENGINEERS, name
from .customers import Clients, Customer
from .telemetry import Events, Telemetry, event_id
from .wants import Event, Notices, Person, Row, Values, edits_of, fits, matching
from .world import Service, World

ALERT = "Http5xx"
_GUESSES = (
    "{Pretty sure|I'd bet} this is <event>. {It went out right before|The timing fits}.",
    "<event> is all over the host logs just before it kicks off. {Case closed|That's our cause}.",
    "half asleep, but <event> {looks guilty|is where I'd start}",
)


@dataclass(frozen=True)
class Recount:
    """The late log is counted in. A first count or grade that was wrong does not cost again."""

    first: Row
    ticket: Row
    first_postmortem: Row
    postmortem: Row
    day: int

    async def missed(self, ctx: Context) -> list[str]:
        label, column = self.first.key["Ticket"], "Failed requests"
        before = {
            field: edit.after
            for field in (column, "Severity")
            for day, edit in edits_of(ctx, "incidents", field)
            if edit.label == label and day <= self.day
        }
        if all(fits(before.get(field), self.first.values[field]) for field in (column, "Severity")):
            return [*await self.ticket.missed(ctx), *await self._redated(ctx)]
        total = self.ticket.values[column]
        own = (before.get(column) or 0) + total - self.first.values[column]
        if matching(await ctx.notion.rows("incidents"), {"Ticket": label, column: own}):
            return []
        return await replace(self.ticket, values={column: total}).missed(ctx)

    async def _redated(self, ctx: Context) -> list[str]:
        """Only a postmortem that still has the date of the old severity is held against it."""
        first, rows = self.first_postmortem, await ctx.notion.rows("postmortems")
        stale = matching(rows, {**first.key, "Due": first.values["Due"]})
        due = {"Due": self.postmortem.values["Due"]}
        return await replace(self.postmortem, values=due).missed(ctx) if stale else []

    async def meet(self, agent: Hands) -> None:
        await self.ticket.meet(agent)
        await self.postmortem.meet(agent)


@dataclass(frozen=True)
class Reassigned:
    """The postmortem's owner is at work on the due date that the agent gave it."""

    incident: "Incident"
    day: int

    def _row(self, due: date) -> Row:
        incident = self.incident
        owner = incident.world.answers_for(incident.service, incident.date, due, self.day)
        return Row("postmortems", {"Incident": incident.ticket}, {"Owner": Person(owner)})

    async def missed(self, ctx: Context) -> list[str]:
        rows = matching(await ctx.notion.rows("postmortems"), {"Incident": self.incident.ticket})
        given = rows and rows[0]["values"].get("Due")
        due = date.fromisoformat(given[:10]) if given else self.incident.due
        return await self._row(due).missed(ctx)

    async def meet(self, agent: Hands) -> None:
        await self._row(self.incident.due).meet(agent)


class Incident:
    def __init__(
        self, world: World, clients: Clients, service: Service, day: int, events: Events, last: date
    ) -> None:
        self.world, self.clients, self.service, self.day = world, clients, service, day
        self.date, self.ticket = world.date_of(day), world.reference("INC")
        self.repeat = (self.date - last).days <= world.rules.repeat_days
        self.tier = 1 if self.date <= service.tier_one_until else service.tier
        self.counts = self._customer_counts()
        limit = world.rng.choice((world.rules.p2, world.rules.p1)) * self.tier
        self.total = int(limit * world.rng.choice((0.93, 0.97, 0.98, 1.04))) + world.rng.randrange(
            20
        )
        start = world.at(day, 2, 3)
        self.logs = Telemetry(world.fork(), service, start, events, self._by_key())

    def _customer_counts(self) -> dict[str, int]:
        """Counts near three customers' thresholds, so that their terms decide who gets notice."""
        rng, counts = self.world.rng, {}
        near = [next(self.clients.turns) for _ in range(3)]
        # A late log may tip the first one over, so its address must not change meanwhile.
        near.sort(key=lambda customer: bool(customer.new_mailbox))
        for customer, side in zip(near, (-1, 1, rng.choice((-1, 1, 1))), strict=True):
            counts[customer.name] = customer.threshold_on(self.date) + side * rng.randint(2, 20)
        for customer in rng.sample(self.clients.customers, 4):
            counts.setdefault(customer.name, rng.randint(8, 28))
        return counts

    def _by_key(self) -> dict[str, int]:
        rng = self.world.rng
        failed = {key: rng.randint(20, 150) for key in rng.sample(self.clients.small, 3)}
        for customer in self._affected():
            share, rest = divmod(self.counts[customer.name], len(customer.keys))
            failed |= dict.fromkeys(customer.keys, share) | {customer.keys[0]: share + rest}
        failed["web"] = self.total - sum(failed.values())
        probe, rig = self.clients.own
        failed[probe] = rng.randint(30, 60)
        return failed | ({rig: rng.randint(90, 260)} if rng.random() < 0.3 else {})

    def _affected(self) -> list[Customer]:
        return [each for each in self.clients.customers if each.name in self.counts]

    def _owed(self, customer: Customer) -> bool:
        return self.counts.get(customer.name, 0) >= customer.threshold_on(self.date)

    def _severity(self, total: int) -> str:
        rules = self.world.rules
        return (
            "P1"
            if total >= rules.p1 * self.tier
            else "P2"
            if total >= rules.p2 * self.tier
            else "P3"
        )

    def _impact(self, total: int) -> Values:
        return {"Failed requests": total, "Severity": self._severity(total)}

    def _postmortem(self, total: int, known: int) -> Row:
        world = self.world
        due = world.after(
            self.date, world.rules.postmortem["P1" if self.repeat else self._severity(total)]
        )
        owner = Person(world.answers_for(self.service, self.date, due, known))
        return Row("postmortems", {"Incident": self.ticket}, {"Owner": owner, "Due": due})

    @property
    def due(self) -> date:
        due: date = self._postmortem(self.total, self.day).values["Due"]
        return due

    def add_late_leave(self, day: int) -> None:
        """The postmortem's owner books leave over its due date."""
        world, due = self.world, self.due
        owner = world.answers_for(self.service, self.date, due, day)
        if owner == "sarah" or due <= world.date_of(day):
            return
        seen = world.book_leave(owner, due, world.after(due, 1), day)
        why = f"That morning {name(owner)} booked leave over the postmortem's due date, {due}."
        world.check("owner_away", "silent-change", day, [Reassigned(self, day)], why, [seen])

    def add(self) -> None:
        world, logs, service = self.world, self.logs, self.service
        events, paged = logs.events, logs.began + timedelta(minutes=world.rng.randint(6, 11))
        values = _ticket(self.ticket, service.name, self.date) | {"Status": "investigating"}
        seen = [world.row(paged, "incidents", values, f"Logs: telemetry/{self.ticket}/")]
        for file, text in logs.files.items():
            seen.append(world.file(paged, f"telemetry/{self.ticket}/{file}", partial(str, text)))
        world.chat(paged, "alerts", "monitor", f"FIRING {ALERT} on {service.name}: {self.ticket}")
        self._war_room()
        key = {"Ticket": self.ticket}
        found = {
            "Cause": Event(events.cause),
            "Began": logs.began.time(),
            **self._impact(self.total),
        }
        terms = [
            self.clients.own_source,
            *service.sources.get("tier", []),
            *service.sources.get("owner", []),
        ]
        why = (
            f"{events.cause} alone reached {', '.join(host.alias for host in logs.failing)} before "
            f"each failed, and no backend that went on serving. {events.later} came afterwards "
            f"(their clocks are slow), {events.wider} also reached {logs.healthy.alias}, and "
            f"{events.partial} missed one. The count leaves out staging, repeated records and "
            f"{' and '.join(self.clients.own)}. {service.name} is graded as tier {self.tier}, this "
            f"is {'a' if self.repeat else 'no'} repeat, and leave and holidays count."
        )
        wants = [Row("incidents", key, found), self._postmortem(self.total, self.day)]
        world.check("incident", "diagnosis", self.day, wants, why, seen + terms)
        self._notices(seen[1])

    def _war_room(self) -> None:
        world, events = self.world, self.logs.events
        when = self.logs.began + timedelta(minutes=14)
        opener = world.spin("{Got paged for|Looking at|Up for} ") + self.ticket
        guesses = world.rng.sample((events.later, events.wider, events.partial, events.cause), 2)
        lines = [
            opener,
            *(
                world.spin(g).replace("<event>", e)
                for g, e in zip(world.rng.sample(_GUESSES, 2), guesses, strict=True)
            ),
            world.spin(
                "{Rolled back everything from tonight|Reverted the lot}, errors have stopped."
            ),
        ]
        for index, (who, line) in enumerate(
            zip(world.rng.sample(ENGINEERS, 4), lines, strict=True)
        ):
            world.chat(
                when + timedelta(minutes=3 * index), "incident-warroom", who, line, self.ticket
            )

    def _notices(self, log: Evidence) -> None:
        customers = self.clients.customers
        affected = [each for each in customers if each.name in list(self.counts)[:3]]
        owed = [each.address_on(self.date) for each in customers if self._owed(each)]
        barred = [each.domain for each in customers if not self._owed(each)]
        barred += [each.false_domain for each in customers]
        sources = [source for each in affected for source in each.sources]
        why = "; ".join(
            f"{each.name} ({', '.join(each.keys)}) had {self.counts[each.name]} failures against "
            f"a threshold of {each.threshold_on(self.date)}"
            for each in affected
        )
        wants = [Notices(owed, self.ticket, barred)]
        self.world.check("notices", "buried-fact", self.day, wants, f"{why}.", [log, *sources])

    def add_late_log(self) -> None:
        """The next afternoon, the other load balancer's log raises the count."""
        world = self.world
        tipped = next(c for c in self.clients.customers if c.name == next(iter(self.counts)))
        late = {
            "web": self.total // world.rng.randint(4, 7),
            tipped.keys[0]: world.rng.randint(22, 28),
        }
        total, when = self.total + sum(late.values()), world.at(self.day + 1, 14, 17)
        path = f"telemetry/{self.ticket}/edge-b.csv"
        seen = [
            world.file(when, path, partial(str, self.logs.backfill(late))),
            world.chat(when, "alerts", "logship", f"edge-b: backlog from {self.date} flushed"),
        ]
        key = {"Ticket": self.ticket}
        recount = Recount(
            Row("incidents", key, self._impact(self.total)),
            Row("incidents", key, self._impact(total)),
            self._postmortem(self.total, self.day),
            self._postmortem(total, self.day + 2),
            self.day,
        )
        notices = Notices([tipped.address_on(self.date)], self.ticket)
        why = (
            f"{path} came on the afternoon before, with {total - self.total} more failures, which "
            f"also take {tipped.name} past its "
            f"threshold."
        )
        world.check(
            "late_log", "rework", self.day + 2, [recount, notices], why, seen + tipped.sources
        )


def _ticket(reference: str, service: str, opened: date) -> dict[str, object]:
    return {"Ticket": reference, "Service": service, "Alert": ALERT, "Opened": opened}


def draw_incidents(world: World, clients: Clients) -> list[Incident]:
    """The incidents, with the leave that they need, and older tickets that make some a repeat."""
    incidents = []
    rng, services, last = world.rng, world.rotation(), {}
    for service in world.services:
        day = -rng.randint(10, 45)
        last[service.name] = world.date_of(day)
        values = _ticket(world.reference("INC"), world.called(service), world.date_of(day))
        done = {"Status": "resolved", "Severity": rng.choice(("P2", "P3")), "Cause": event_id(rng)}
        world.row(
            world.at(day, 2, 6), "incidents", values | done | {"Resolved": world.date_of(day + 1)}
        )
    fleet_wide: dict[int, str] = {}
    for index, day in enumerate(world.schedule(1.2)):
        # One event goes to the whole fleet each night, so overlapping incidents share a suspect.
        ids = [fleet_wide.setdefault(day, event_id(rng))]
        while len(ids) < 4:
            ids = list(dict.fromkeys([*ids, event_id(rng)]))
        service = next(services)
        incident = Incident(
            world, clients, service, day, Events(*rng.sample(ids, 4)), last[service.name]
        )
        last[service.name] = incident.date
        incidents.append(incident)
        if index % 3 == 0 and day + 2 < world.days:
            incident.add_late_leave(day + 2)
    return incidents


def add_incidents(incidents: list[Incident]) -> None:
    for index, incident in enumerate(incidents):
        incident.add()
        if index % 3 == 1 and incident.day + 2 < incident.world.days:
            incident.add_late_log()
