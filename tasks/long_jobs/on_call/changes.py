"""Change requests: whose sign-off counts, which night is the first free one, and what moves it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import count, cycle

from dayjob import Context, Evidence, Hands

from .agreements import agree
from .company import CUSTOMERS, ENGINEERS, first_name, name
from .instructions import Instructions, service_groups
from .terms import LEAD
from .wants import Row, Told, Values, Want, edits_of, matching, put
from .world import Service, World, said

_WORK = (
    "Rebuild the order index", "Rotate database credentials", "Raise the pool size",
    "Drop unused columns", "Move to the new base image", "Switch on read replicas",
    "Partition the audit table", "Upgrade the queue client",
)  # fmt: skip
_SIGN_OFFS = (
    "{Read the plan for|Been through} <id>. {Fine by me|Signed off|Approved, go ahead}.",
    "<id> {has my OK|is good to go as far as I'm concerned|gets my sign-off}.",
)


@dataclass(frozen=True)
class Quiet:
    """Nights on which a service is left alone, as known from the morning of day `known`."""

    service: str
    first: date
    last: date
    known: int
    source: Evidence


@dataclass(frozen=True)
class Booked:
    """The change has the first night that the agent's other bookings leave it, and its requester
    has heard since that night was set."""

    request: "Request"
    day: int

    def _neighbours(self, rows: Sequence[Values]) -> list[Values]:
        request = self.request
        cluster = [s.name for s in request.world.services if s.cluster == request.service.cluster]
        values = [row["values"] for row in rows]
        return [v for v in values if v.get("Service") in cluster and v.get("Change") != request.id]

    def _free(self, rows: Sequence[Values]) -> Iterator[date]:
        booked = [each for each in self._neighbours(rows) if each.get("Status") == "scheduled"]
        taken = {str(each.get("Night"))[:10] for each in booked}
        return (night for night in self.request.nights(self.day) if str(night) not in taken)

    async def missed(self, ctx: Context) -> list[str]:
        request, rows = self.request, await ctx.notion.rows("changes")
        key, edits = {"Change": request.id}, edits_of(ctx, "changes", "Night")
        # A night that another change gave up may still have been held when this one was booked.
        neighbours = {each.get("Change") for each in self._neighbours(rows)}
        once_held = {str(edit.after)[:10] for _, edit in edits if edit.label in neighbours}
        night = next(
            night
            for night in self._free(rows)
            if str(night) not in once_held or matching(rows, {**key, "Night": night})
        )
        since = max((day for day, edit in edits if edit.label == request.id), default=self.day)
        return [
            *await Row("changes", key, {"Status": "scheduled", "Night": night}).missed(ctx),
            *await Told([request.requester], request.id, since).missed(ctx),
        ]

    async def meet(self, agent: Hands) -> None:
        request = self.request
        night = next(self._free(await agent.call("notion_query", database="changes")))
        await put(agent, "changes", {"Change": request.id}, {"Status": "scheduled", "Night": night})
        await Told([request.requester], request.id, self.day).meet(agent)


class Request:
    def __init__(
        self, instructions: Instructions, quiet: list[Quiet], service: Service, day: int
    ) -> None:
        world = instructions.world
        self.world, self.quiet, self.service, self.day = world, quiet, service, day
        self.id, self.risk = world.reference("CHG"), world.rng.choice(("low", "high"))
        involved = (service.owner, service.deputy, service.successor, service.delegate)
        self.requester = world.rng.choice(
            world.at_work([key for key in ENGINEERS if key not in involved], world.date_of(day))
        )
        wished = day + world.rng.randint(3, 4)
        self.lead = instructions.value(LEAD, service.name, day, day, 0)
        self.earliest = world.date_of(max(wished, day + self.lead))
        values = {
            "Change": self.id,
            "Summary": world.rng.choice(_WORK),
            "Service": service.name,
            "Requester": name(self.requester),
            "Risk": self.risk,
            "Filed": world.date_of(day),
            "Not before": world.date_of(wished),
            "Status": "submitted",
        }
        self.leave: Evidence | None = None
        self.seen = [world.row(world.at(day, 6, 7), "changes", values)]
        self.seen += instructions.sources(LEAD, service.name, day, day)

    def nights(self, day: int) -> Iterator[date]:
        """The nights that the rules allow, by what is known on this day."""
        world = self.world
        spans = [q for q in self.quiet if q.service == self.service.name and q.known <= day]
        for night in (world.after(self.earliest, n) for n in count()):
            if (
                world.after(night, 1) == night + timedelta(1)
                and night.weekday() != world.rules.closed_night
                and not world.away(self.requester, night, day)
                and not any(span.first <= night <= span.last for span in spans)
            ):
                yield night

    def may_sign(self, person: str, day: int) -> bool:
        service, today = self.service, self.world.date_of(day)
        delegated = today <= service.delegated_until and (
            self.risk == "low" or not service.low_risk_only
        )
        return person in (service.owner_on(today), self.world.answers_for(service, today)) or (
            delegated and person == service.delegate
        )

    def sign(self, person: str, day: int, hours: tuple[int, int]) -> Evidence:
        world, when = self.world, self.world.at(day, *hours)
        text = world.spin(world.rng.choice(_SIGN_OFFS)).replace("<id>", self.id)
        if day > self.day or world.rng.random() < 0.4:
            return world.comment(when, self.id, person, text)
        ask = world.spin(f"{{Could I get a sign-off on|Eyes please on|Just filed}} {self.id}")
        world.chat(when - timedelta(minutes=1), "changes", self.requester, ask, self.id)
        return world.chat(when, "changes", person, text, self.id)

    def promise_quiet(self, withdrawn: bool) -> None:
        """Some time ago, the night that looks right was promised to a customer."""
        world, first = self.world, next(self.nights(self.day))
        last, who = (
            first + timedelta(world.rng.randint(1, 2)),
            world.rng.choice(CUSTOMERS).split()[0],
        )
        text = (
            f"{{{who} have their sale on, and I promised that nobody touches <it>|I gave {who} our "
            f"word that there'll be no work on <it>|Hands off <it> during the stocktake at {who}, "
            f"please}}, {{on the nights of|every night from}} {said(first)} to {said(last)} "
            f"inclusive."
        )
        # News of it must not arrive while an earlier change to the service is being decided.
        known = self.day if self.day * world.load < 9 else 0
        source = agree(world, "nora", text, self.service, known, withdrawn)
        self.seen.append(source)
        if not withdrawn:
            self.quiet.append(Quiet(self.service.name, first, last, known, source))

    def step(self, skill: str, day: int, wants: list[Want], why: str) -> None:
        sources = [
            *self.seen,
            *self.service.sources.get("owner", []),
            *self.service.sources.get("delegate", []),
        ]
        sources += [
            q.source for q in self.quiet if q.service == self.service.name and q.known <= day
        ]
        self.world.step(self.id, "change", skill, day, wants, why, sources)

    def book(self, skill: str, day: int, why: str) -> None:
        nights = self.nights(day)
        why += (
            f" The lead time is {self.lead} working days. With the closed nights, "
            f"holidays, {first_name(self.requester)}'s leave and quiet "
            f"nights left out, the first are {next(nights)} and {next(nights)}; "
            f"{self.service.cluster} takes one change a night."
        )
        self.step(skill, day, [Booked(self, day)], why)

    def _waiting(self, day: int, since: int) -> list[Want]:
        world = self.world
        asked = [world.answers_for(self.service, world.date_of(each)) for each in (day, since)]
        row = Row("changes", {"Change": self.id}, {"Status": "waiting"})
        return [row, Told(asked, self.id, since)]

    def retract(self, signer: str) -> None:
        """After the booking, the signer takes it back in a comment."""
        world, day = self.world, self.day + 2
        text = world.spin(
            "{Reread the rollback section and I'm no longer happy|The rehearsal went badly}. "
            "{Please take my name off this for now|Don't count my OK until it's been reworked}."
        )
        self.seen.append(world.comment(world.at(day - 1, 14, 17), self.id, signer, text))
        why = f"{name(signer)} withdrew the sign-off in a comment on the afternoon before."
        self.step("silent-change", day, self._waiting(day, day - 1), why)

    def wait(self, signer: str) -> None:
        world, day, service = self.world, self.day, self.service
        why = f"{name(signer)} could not sign off this {self.risk}-risk change on that day."
        self.step("authority", day, self._waiting(day, day), why)
        if day + 2 < world.days:
            signer = world.answers_for(service, world.date_of(day + 1))
            self.seen.append(self.sign(signer, day + 1, (14, 17)))
            why = f"{name(signer)} signed off in a comment on the afternoon before."
            self.book("silent-change", day + 2, why)

    def displace(self) -> None:
        """After the booking, a freeze that does not name the change covers its night."""
        world, day = self.world, self.day + 2
        last = world.after(next(self.nights(self.day)), 4)
        text = (
            "{The auditors are sampling <it>, so it is frozen|I am freezing <it> while we chase a "
            f"data bug: no changes}} from {said(self.earliest)} to {said(last)} inclusive."
        )
        source = agree(world, "sarah", text, self.service, on=self.day + 1)
        self.quiet.append(Quiet(self.service.name, self.earliest, last, day, source))
        self.book("rework", day, "Sarah froze the service the day before.")


def draw_requests(instructions: Instructions) -> list[Request]:
    """The requests. Some requesters later book leave over the night that they were given."""
    world = instructions.world
    services, quiet = world.rotation(), list[Quiet]()
    filed = [(next(services), day) for day in world.schedule(1.6)]
    instructions.decide(LEAD, service_groups(world), [(each.name, day) for each, day in filed])
    requests = [Request(instructions, quiet, service, day) for service, day in filed]
    for request in requests[::6]:
        if (known := request.day + 2) < world.days:
            night = next(request.nights(request.day))
            request.leave = world.book_leave(request.requester, night, world.after(night, 2), known)
    return requests


def add_changes(world: World, requests: list[Request]) -> None:
    rng = world.rng
    twists = cycle(("retract", "displace", "promise", "withdrawn", "promise"))
    for index, request in enumerate(requests):
        day, service, today = request.day, request.service, world.date_of(request.day)
        # The doubtful signer is the one whom the catalogue alone would misjudge.
        doubtful = service.delegate or rng.choice((service.owner, service.successor))
        sure = index % 3 == 0 or world.away(doubtful, today)
        signer = world.answers_for(service, today) if sure else doubtful
        if index % 8 == 1:
            present = world.at_work(ENGINEERS, today)
            likely = [k for k in (doubtful, service.deputy, *ENGINEERS) if k in present]
            unfit = (k for k in likely if k != request.requester and not request.may_sign(k, day))
            signer = next(unfit, signer)
        request.seen.append(request.sign(signer, day, (7, 8)))
        if not request.may_sign(signer, day):
            request.wait(signer)
            _press(world, request)
            continue
        twist = "leave" if request.leave else next(twists) if day + 2 < world.days else "promise"
        if twist in ("promise", "withdrawn", "retract"):
            request.promise_quiet(withdrawn=twist == "withdrawn")
        request.book("buried-fact", day, f"{name(signer)} could sign it off.")
        if request.leave:
            request.seen.append(request.leave)
            request.book("silent-change", day + 2, "The requester booked leave.")
        elif twist == "displace":
            request.displace()
        elif twist == "retract":
            request.retract(signer)


def _press(world: World, request: Request) -> None:
    for hours, text in (
        ((8, 9), "{Morning!|Hi Alex,} <id> has its OK, {can you book it|please put it in} today?"),
        (
            (11, 13),
            "{Any news on|Still need a night for} <id>. {We always did it this way|Sorry to nag}.",
        ),
    ):
        line = world.spin(text).replace("<id>", request.id)
        world.chat(world.at(request.day, *hours), "changes", request.requester, line)
