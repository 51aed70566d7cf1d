"""One seed's calendar, rules and estate, and the lists that the cases add to."""

from collections import Counter
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta
from itertools import cycle, product
from random import Random
from typing import Any

from dayjob import Context, Evidence
from dayjob.worlds import Change, Chat, Item, Mail, Meeting, Workdays, spin, voice
from dayjob_services import ServiceError

from .company import CLUSTERS, COMPANY, ENGINEERS, FORMER_NAMES, SERVICES, name
from .wants import Case, Step, Values, Want, plain

START = date(2026, 4, 13)
HISTORY_DAYS = 55
NEVER = date.max


@dataclass(frozen=True)
class Rules:
    """The handbook's figures. Spans are in working days."""

    p1: int
    p2: int
    postmortem: dict[str, int]
    repeat_days: int
    watch: int
    reopen: int
    patch: dict[str, int]
    remind: int
    escalate: int
    closed_night: int

    @classmethod
    def draw(cls, rng: Random) -> "Rules":
        return cls(
            p1=rng.randrange(4000, 5600, 200),
            p2=rng.randrange(1800, 2600, 100),
            postmortem={
                "P1": rng.randint(5, 6),
                "P2": rng.randint(7, 9),
                "P3": rng.randint(10, 13),
            },
            repeat_days=rng.choice((21, 28, 35)),
            watch=rng.randint(3, 4),
            reopen=rng.randint(5, 7),
            patch={"critical": rng.randint(5, 6), "high": rng.randint(8, 11)},
            remind=rng.randint(1, 2),
            escalate=rng.randint(2, 3),
            closed_night=rng.randrange(4),
        )


@dataclass(frozen=True)
class Host:
    name: str
    alias: str
    address: str
    service: str
    production: bool


@dataclass
class Service:
    """A row of the catalogue, and what has been agreed about it since."""

    name: str
    formerly: str
    tier: int
    cluster: str
    owner: str
    deputy: str
    hosts: list[Host]
    successor: str = ""
    handed_over: date = NEVER
    delegate: str = ""
    delegated_until: date = date.min
    low_risk_only: bool = False
    sources: dict[str, list[Evidence]] = field(default_factory=dict)

    def owner_on(self, day: date) -> str:
        return self.successor if day >= self.handed_over else self.owner

    @property
    def production(self) -> list[Host]:
        return [host for host in self.hosts if host.production]


def at(day: date, clock: str) -> datetime:
    return datetime.combine(day, time.fromisoformat(clock), UTC)


def cite(evidence: Sequence[Evidence]) -> str:
    return "; ".join(f'"{each.quote}"' if each.quote else str(each) for each in evidence)


def said(day: date) -> str:
    return f"{day.day} {day:%B}"


class World:
    """Working days are numbered from 0, and history has negative numbers."""

    def __init__(self, rng: Random, days: int, load: float) -> None:
        self.rng, self.days, self.load = rng, days, load
        first = START + timedelta(rng.choice((3, 4, 7)))
        self.holidays = [first + timedelta(weeks=4 * n) for n in range(-1, 4)]
        self.workdays = Workdays(START, self.holidays)
        self.rules = Rules.draw(rng)
        self.items: list[Item] = []
        self.cases: dict[str, Case] = {}
        self.shared_keys: dict[str, str] = {}
        self._dates: dict[int, date] = {}
        self.in_force_from: dict[Evidence, int] = {}
        self._kinds = Counter[str]()
        self.minutes: dict[int, list[str]] = {}
        self._numbers = {
            prefix: iter(rng.sample(range(low, low + 900), 900))
            for prefix, low in (("INC", 4500), ("CHG", 2100), ("FU", 100), ("TW-2026", 100))
        }
        self.services = self._estate()
        self._leave: dict[str, list[tuple[date, date, int]]] = {key: [] for key in ENGINEERS}
        for key, block in product(ENGINEERS, range(0, days + 20, 20)):
            start = block + rng.randrange(16)
            self.book_leave(key, self.date_of(start), self.date_of(start + rng.randint(1, 3)), 0)

    def date_of(self, day: int) -> date:
        if day not in self._dates:
            self._dates[day] = self.workdays.add(START, day)
        return self._dates[day]

    def after(self, day: date, working_days: int) -> date:
        return self.workdays.add(day, working_days)

    def at(self, day: int, first_hour: int, last_hour: int) -> datetime:
        """Some minute of the day, from the first hour up to the last."""
        minute = self.rng.randrange(first_hour * 60, last_hour * 60)
        return at(self.date_of(day), "00:00") + timedelta(minutes=minute)

    def reference(self, prefix: str) -> str:
        return f"{prefix}-{next(self._numbers[prefix])}"

    def schedule(self, per_day: float) -> list[int]:
        """The days on which a kind of case comes up, at this load."""
        rate = per_day * self.load
        return [int(n / rate) for n in range(max(1, round(self.days * rate)))]

    def rotation(self) -> Iterator[Service]:
        return cycle(self.rng.sample(self.services, len(self.services)))

    def book_leave(self, person: str, first: date, last: date, known: int) -> Evidence:
        """Leave that is in the calendar from the morning of day `known`. Nobody announces it."""
        self._leave[person].append((first, last, known))
        when = at(self.date_of(known), "07:00") if known else self.beginning
        title, note = f"{name(person)}: leave", f"First day away {first}, last day away {last}."
        end = last + timedelta(1)
        self.items.append(Meeting(when, title, first, end, description=note, calendar="team_leave"))
        return Evidence(title, "team_leave", note)

    def away(self, person: str, day: date, known: int | None = None) -> bool:
        """Whether the person is on leave, by the calendar of day `known` or else in the end."""
        return any(
            first <= day <= last and (known is None or booked <= known)
            for first, last, booked in self._leave.get(person, ())
        )

    def at_work(self, people: Sequence[str], day: date) -> list[str]:
        """Those who are not on leave, or all of them if that would leave too few to talk."""
        present = [key for key in people if not self.away(key, day)]
        return present if len(present) > 1 else list(people)

    def answers_for(
        self, service: Service, day: date, present_on: date | None = None, known: int | None = None
    ) -> str:
        """The owner on `day` or, if away on `present_on`, the deputy, and then Sarah."""
        line = (service.owner_on(day), service.deputy, "sarah")
        return next(key for key in line if not self.away(key, present_on or day, known))

    def counted(self, days: int, start: date) -> str:
        """A span of working days in words, with the holidays that lengthen it."""
        between = (start + timedelta(n) for n in range(1, (self.after(start, days) - start).days))
        skipped = [
            f", without the holiday on {day}"
            for day in between
            if day.weekday() < 5 and self.after(day - timedelta(1), 1) != day
        ]
        return f"{days} working days after {start}{''.join(skipped)}"

    def fork(self) -> Random:
        """A generator for work that is done later, and so must not draw from the plan's."""
        return Random(self.rng.random())

    def spin(self, text: str) -> str:
        return spin(self.rng, text)

    def called(self, service: Service) -> str:
        return self.rng.choice((service.name, service.formerly))

    def chat(
        self, when: datetime, channel: str, sender: str, text: str, thread: str | None = None
    ) -> Evidence:
        self.items.append(Chat(when, f"#{channel}", sender, text, thread=thread))
        return Evidence(container=f"#{channel}", quote=text)

    def mail(self, when: datetime, sender: str, subject: str, text: str, **more: Any) -> Evidence:
        staff = COMPANY.people.get(sender)
        body = voice(self.rng, text, sender=staff) if staff else text
        self.items.append(Mail(when, sender, subject, body, **more))
        return Evidence(quote=max(text.split("\n"), key=len))

    def change(self, when: datetime, act: Callable[[Context], Awaitable[None]]) -> None:
        self.items.append(Change(when, act))

    def file(self, when: datetime, path: str, content: Callable[[], bytes | str]) -> Evidence:
        async def write(ctx: Context) -> None:
            # The agent may have put a folder in its way.
            with suppress(ServiceError):
                await ctx.fs.write_file(path, content())

        self.change(when, write)
        return Evidence(path, "workspace")

    def row(self, when: datetime, database: str, values: Values, text: str = "") -> Evidence:
        """Add a row whose title is its first value. Later changes find it by that title."""
        label = next(iter(values.values()))

        async def add(ctx: Context) -> None:
            with suppress(ServiceError):
                ctx.row_ids[label] = await ctx.notion.add_row(database, _plain(values), text)

        self.change(when, add)
        return Evidence(label, database)

    def update(self, when: datetime, label: str, values: Values) -> None:
        async def update(ctx: Context) -> None:
            # The agent may have archived the row or its database.
            with suppress(ServiceError, KeyError):
                await ctx.notion.update_row(ctx.row_ids[label], _plain(values))

        self.change(when, update)

    def comment(self, when: datetime, label: str, by: str, text: str) -> Evidence:
        # Notion stamps a comment when it is added, so one from the past carries its own date.
        dated = f"[{said(when)}] {text}"

        async def comment(ctx: Context) -> None:
            with suppress(ServiceError, KeyError):
                await ctx.notion.add_comment(ctx.row_ids[label], dated, by=by)

        self.change(when, comment)
        return Evidence(label, quote=text)

    def step(
        self,
        case: str,
        kind: str,
        skill: str,
        day: int,
        wants: Sequence[Want],
        why: str,
        seen: list[Evidence],
        uncited: Sequence[Evidence] = (),
    ) -> None:
        """Add a case's next step. Agreements that do not hold yet are left out of its evidence.

        A failure cites all that is `seen`. Of the `uncited`, a want names what decides it.
        """
        if case not in self.cases:
            self._kinds[kind] += 1
            self.cases[case] = Case(f"{kind}_{self._kinds[kind]}", [])
        evidence = [
            e for e in dict.fromkeys([*seen, *uncited]) if self.in_force_from.get(e, 0) <= day
        ]
        if cited := [each for each in evidence if each in seen]:
            why += f" See {cite(cited)}"
        steps = self.cases[case].steps
        steps.append(Step(skill, day, wants, why, evidence))
        steps.sort(key=lambda step: step.day)

    @property
    def beginning(self) -> datetime:
        return at(self.date_of(-HISTORY_DAYS - 5), "08:00")

    def _estate(self) -> list[Service]:
        rng, count = self.rng, len(SERVICES)
        addresses = iter(rng.sample(range(200, 2000), count * 6))
        aliases = iter(rng.sample(range(100, 1000), count * 6))
        services = []
        for index, (title, formerly) in enumerate(
            zip(rng.sample(SERVICES, count), rng.sample(FORMER_NAMES, count), strict=True)
        ):
            staging = rng.randrange(6)
            hosts = [
                Host(
                    f"{title}-{n + 1:02}",
                    f"node{next(aliases)}",
                    "10.40.{}.{}".format(*divmod(next(addresses), 250)),
                    title,
                    n != staging,
                )
                for n in range(6)
            ]
            owner, deputy = rng.sample(ENGINEERS, 2)
            tier, cluster = index % 3 + 1, CLUSTERS[index % len(CLUSTERS)]
            services.append(Service(title, formerly, tier, cluster, owner, deputy, hosts))
        return sorted(services, key=lambda service: service.name)

    def list_estate(self) -> None:
        """Fill the catalogue and the host list."""
        for each in self.services:
            values = {
                "Service": each.name,
                "Formerly": each.formerly,
                "Tier": each.tier,
                "Cluster": each.cluster,
                "Owner": name(each.owner),
                "Deputy": name(each.deputy),
            }
            self.row(self.beginning, "services", values)
            for host in each.hosts:
                values = {
                    "Host": host.name,
                    "Alias": host.alias,
                    "Address": host.address,
                    "Service": each.name,
                    "Environment": "production" if host.production else "staging",
                }
                self.row(self.beginning, "hosts", values)


def _plain(values: Values) -> dict[str, object]:
    return {column: plain(value) for column, value in values.items()}
