"""One seed's calendar and rules, and the lists that the cases add to."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta
from random import Random

from dayjob import Context, Evidence
from dayjob.worlds import Change, Chat, Item, Meeting, Workdays, spin
from dayjob_services import ServiceError

from .company import ENGINEERS, WORDS, name
from .records import Records
from .wants import Case, Step, Values, Want, plain

START = date(2026, 4, 13)
HISTORY_DAYS = 12
KEPT_DAYS = 4


@dataclass(frozen=True)
class Rules:
    """The handbook's figures. Spans are in working days."""

    major_from: int
    major_days: int
    minor_days: int
    watch: int
    amended_on: int
    days_cut: int


def at(day: date, clock: str) -> datetime:
    return datetime.combine(day, time.fromisoformat(clock), UTC)


def minutes(count: float) -> timedelta:
    return timedelta(minutes=count)


class World:
    """Working days are numbered from 0, and history has negative numbers."""

    def __init__(self, rng: Random, days: int) -> None:
        self.rng, self.days = rng, days
        first = START + timedelta(rng.choice((7, 8, 11)))
        self.holidays = [first + timedelta(weeks=4 * n) for n in range(4)]
        self.workdays = Workdays(START, self.holidays)
        self.date_of = self.workdays.day
        self.beginning = at(self.date_of(-60), "08:00")
        self.rules = Rules(
            rng.randrange(110, 135, 5),
            rng.randint(5, 7),
            rng.randint(9, 12),
            rng.randint(3, 4),
            rng.randint(2, max(2, days // 3)),
            rng.randint(1, 2),
        )
        self.items: list[Item] = []
        self.cases: list[Case] = []
        self.records = Records()
        self.log = self.records.add
        self.on_leave: set[tuple[str, date]] = set()
        # What a colleague can say if asked, and from which day.
        self.answers: dict[str, list[tuple[int, str]]] = defaultdict(list)
        self._engaged: set[tuple[str, date]] = set()
        self._numbers: dict[str, set[int]] = defaultdict(set)
        self._kinds = Counter[str]()

    def at(self, day: int, first_hour: int = 9, last_hour: int = 17) -> datetime:
        """Some minute of the day, from the first hour up to the last."""
        minute = self.rng.randrange(first_hour * 60, last_hour * 60)
        return at(self.date_of(day), "00:00") + minutes(minute)

    def number(self, prefix: str, digits: int = 4) -> str:
        """A reference that nothing else has."""
        used = self._numbers[prefix]
        while (drawn := self.rng.randrange(10 ** (digits - 1), 10**digits)) in used:
            pass
        used.add(drawn)
        return f"{prefix}{drawn}"

    def word(self, kind: str) -> str:
        return str(self.rng.choice(WORDS[kind]))

    def later(self, day: int) -> int:
        """The day on which a record first unsettles the work of `day`."""
        return min(day + self.rng.randint(2, 3), self.days - 1)

    def halves(self, day: int, later: int) -> tuple[datetime, datetime]:
        """When two things happen that are harmless apart. The export of `later` has both."""
        return self.at(max(day, later - 2), 9, 11), self.at(later - 1, 12, 16)

    def engage(self, dates: Sequence[date]) -> str | None:
        """An engineer whose movements on these dates are the caller's alone to decide."""
        free = [key for key in ENGINEERS if all((key, d) not in self._engaged for d in dates)]
        if not free:
            return None
        person = self.rng.choice(free)
        self._engaged |= {(person, day) for day in dates}
        return person

    def book_leave(self, when: datetime, person: str, day: date) -> Evidence:
        self.on_leave.add((person, day))
        title = f"{name(person)}: leave"
        self.items.append(Meeting(when, title, day, day + timedelta(1), calendar="team_leave"))
        return Evidence(title, "team_leave")

    def chat(
        self, when: datetime, channel: str, sender: str, text: str, thread: str | None = None
    ) -> None:
        self.items.append(Chat(when, f"#{channel}", sender, spin(self.rng, text), thread=thread))

    def file(self, when: datetime, path: str, content: Callable[[], str]) -> Evidence:
        async def write(ctx: Context) -> None:
            # The agent may have put a folder in its way.
            with suppress(ServiceError):
                await ctx.fs.write_file(path, content())

        self.items.append(Change(when, write))
        return Evidence(path, "workspace")

    def row(self, when: datetime, database: str, values: Values) -> Evidence:
        """Add a Notion row whose title is its first value."""

        async def add(ctx: Context) -> None:
            # The agent may have archived the database.
            with suppress(ServiceError):
                await ctx.notion.add_row(database, {k: plain(v) for k, v in values.items()})

        self.items.append(Change(when, add))
        return Evidence(next(iter(values.values())), database)

    def case(self, kind: str, steps: Sequence[Step], skill: str, bites: bool = True) -> None:
        """Add a case. Its latest step is demanded again on each day that the desk keeps it."""
        daily = []
        for day in range(steps[0].day, min(steps[0].day + KEPT_DAYS + 1, self.days)):
            daily.append(replace([step for step in steps if step.day <= day][-1], day=day))
        kind += "" if bites else "_twin"
        self._kinds[kind] += 1
        evidence = {e: replace(e, by=s.day) for s in reversed(steps) for e in s.evidence}
        skill = skill if bites else "look-alike"
        self.cases.append(Case(f"{kind}_{self._kinds[kind]}", skill, daily, [*evidence.values()]))


@dataclass(frozen=True)
class Finding:
    """What the records show from `day` on, and where."""

    day: int
    why: str
    evidence: Sequence[Evidence]
    skill: str = "inference"

    def demands(self, *wants: Want) -> Step:
        return Step(self.day, wants, self.why, self.evidence)
