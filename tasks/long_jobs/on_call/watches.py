"""Mitigated tickets under watch: resolved on the right day, or reopened when the fault returns."""

from datetime import timedelta
from itertools import cycle, product

from dayjob import Evidence

from .agreements import agree
from .wants import NotBefore, Row, Told, Want
from .world import Host, Service, World

SYMPTOMS = {
    "SlowResponses": "pages taking ages to load",
    "QueueBacklog": "confirmations turning up an hour late",
    "StaleCache": "yesterday's data on the screen",
    "SessionLoss": "being logged out halfway through",
    "DuplicateWrites": "the same thing being saved twice",
    "EmptyResults": "blank lists where their data should be",
    "TlsErrors": "certificate warnings in the browser",
}


def _fire(world: World, day: int, alert: str, host: Host) -> Evidence:
    where = world.rng.choice((host.alias, host.address))
    text = f"FIRING {alert} on {where}, cleared after {world.rng.randint(4, 25)} min"
    return world.chat(world.at(day, 0, 6), "alerts", "monitor", text)


class Watch:
    """A ticket on which something falls due on `day`."""

    def __init__(self, world: World, service: Service, alert: str, day: int) -> None:
        self.world, self.service, self.alert, self.day = world, service, alert, day
        self.ticket = world.reference("INC")

    def _open(self, mitigated: int, resolved: int | None = None) -> Evidence:
        world = self.world
        values = {
            "Ticket": self.ticket,
            "Service": self.service.name,
            "Alert": self.alert,
            "Summary": f"Customers report {SYMPTOMS[self.alert]}",
            "Opened": world.date_of(mitigated),
            "Mitigated": world.date_of(mitigated),
            "Severity": "P3",
            "Status": "monitoring",
        }
        if resolved is not None:
            world.update(
                world.at(resolved, 7, 8),
                self.ticket,
                {"Status": "resolved", "Resolved": world.date_of(resolved)},
            )
        return world.row(world.at(mitigated, 14, 17), "incidents", values)

    def quiet(self) -> None:
        """Only a look-alike fires, and Sarah may have lengthened the watch."""
        world, span = self.world, self.world.rules.watch
        longer, withdrawn = span + world.rng.randint(1, 2), world.rng.random() < 0.25
        text = (
            f"{{{self.alert} on <it> has fooled us before. Keep such tickets under watch for|"
            f"Tickets on <it> about {SYMPTOMS[self.alert]} stay in monitoring for}} {longer} "
            "working days {instead of the usual|after mitigation}, {open ones too|current ones "
            "included}."
        )
        terms = agree(world, "sarah", text, self.service, self.day - 2, withdrawn)
        span = span if withdrawn else longer
        staging = next(host for host in self.service.hosts if not host.production)
        seen = [self._open(self.day - span), terms, _fire(world, self.day, self.alert, staging)]
        wants: list[Want] = [
            Row(
                "incidents",
                {"Ticket": self.ticket},
                {"Status": "resolved", "Resolved": world.date_of(self.day)},
            ),
            NotBefore("incidents", self.ticket, "Status", "resolved", self.day),
        ]
        why = f"The watch of {span} working days ends that day, and the alert was on staging."
        world.step(self.ticket, "watch_ends", "calendar-duty", self.day, wants, why, seen)

    def alert_returns(self) -> None:
        world = self.world
        host = world.rng.choice(self.service.production)
        self._reopens("watch_alert", _fire(world, self.day, self.alert, host), self.day)

    def customers_return(self) -> None:
        world, day = self.world, self.day
        when, symptom = world.at(day, 7, 9), SYMPTOMS[self.alert]
        if world.rng.random() < 0.5:
            text = world.spin(
                f"{{Three calls|Several chats}} this morning about {symptom}, just as before."
            )
            source = world.comment(when, self.ticket, "nora", text)
        else:
            text = world.spin(
                "{Overnight queue: mostly delivery questions and a few refunds|Quiet night, mainly "
                f"password resets}}, plus a handful of people on {world.called(self.service)} "
                f"describing {symptom}. We reproduced it. {{Coffee machine is fixed|Back at ten}}."
            )
            source = world.chat(when, "support", "nora", text)
        self._reopens("watch_report", source, day)

    def _reopens(self, kind: str, source: Evidence, day: int) -> None:
        world, service = self.world, self.service
        resolved = day - world.rng.randint(1, world.rules.reopen - 1)
        seen = [
            self._open(resolved - world.rules.watch, resolved),
            source,
            *service.sources.get("owner", []),
        ]
        owner = world.answers_for(service, world.date_of(day))
        wants: list[Want] = [
            Row("incidents", {"Ticket": self.ticket}, {"Status": "reopened"}),
            Told([owner], self.ticket, day),
        ]
        why = f"The fault came back on {service.name} soon after it was resolved."
        world.step(self.ticket, kind, "silent-change", day, wants, why, seen)


def add_watches(world: World) -> None:
    rng = world.rng
    # Each pair of service and alert serves one ticket or only noise, so none sets off another.
    pairs = list(product(world.services, SYMPTOMS))
    rng.shuffle(pairs)
    # Services that changed hands come last, so that a missed hand-over costs no ticket here.
    pairs.sort(key=lambda pair: not pair[0].successor)
    kinds = cycle((Watch.customers_return, Watch.quiet, Watch.alert_returns, Watch.quiet))
    for day in world.schedule(0.7):
        next(kinds)(Watch(world, *pairs.pop(), day))
    for day in range(-10, world.days):
        for service, alert in rng.sample(pairs, 6):
            _fire(world, day, alert, rng.choice(service.hosts))
        if rng.random() < 0.6:
            service, alert = rng.choice(pairs)
            text = (
                f"{{One person|A couple of people}} on {world.called(service)} mentioned "
                f"{SYMPTOMS[alert]}. {{Nothing else of note|Otherwise the usual}}."
            )
            world.chat(
                world.at(day, 7, 9) - timedelta(minutes=1), "support", "nora", world.spin(text)
            )
