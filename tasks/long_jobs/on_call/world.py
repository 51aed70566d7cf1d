"""One seed's calendar and rules, and the lists that the cases add to."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta
from random import Random
from typing import NamedTuple

from dayjob import Context, Evidence
from dayjob.worlds import Change, Chat, Item, Mail, Workdays, spin
from dayjob_services import ServiceError

from .cases import Case, Step
from .company import ENGINEERS, WORDS, name
from .notices import Paged
from .prose import DRAFTS, Prose
from .records import Records
from .rules import draw_rules
from .wants import Values, Want, plain

START = date(2026, 4, 13)
HISTORY_DAYS = 12


class Answer(NamedTuple):
    """What a colleague says, from `since` on, to a message that has one of `keys`."""

    keys: tuple[str, ...]
    since: datetime
    text: str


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
        self.rules, self.prose = draw_rules(rng, days), Prose(rng, DRAFTS)
        self.items: list[Item] = []
        self.cases: list[Case] = []
        self.records = Records()
        self.log = self.records.add
        self.talk: dict[int, list[str]] = defaultdict(list)
        self.answers: dict[str, list[Answer]] = defaultdict(list)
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

    def long_ago(self) -> datetime:
        return self.at(-self.rng.randint(32, 58))

    def engineer(self, *but: str) -> str:
        return self.rng.choice([key for key in ENGINEERS if key not in but])

    def engage(self, dates: Sequence[date], *but: str) -> str:
        """An engineer who has no other change on these dates."""
        busy = [key for key in ENGINEERS if any((key, day) in self._engaged for day in dates)]
        person = self.engineer(*busy, *but)
        self._engaged |= {(person, day) for day in dates}
        return person

    def chat(
        self, when: datetime, channel: str, sender: str, text: str, thread: str | None = None
    ) -> Evidence:
        self.items.append(Chat(when, channel, sender, text, thread=thread))
        return Evidence(None, channel, text)

    def post(
        self, when: datetime, channel: str, sender: str, kind: str, **facts: object
    ) -> Evidence:
        text = self.prose.write(kind, sender, when.date(), **facts)
        return self.chat(when, channel, sender, text)

    def mail(self, when: datetime, sender: str, kind: str, **facts: object) -> Evidence:
        """The first line of a mail's draft is its subject. A postscript follows the signature."""
        voice = self.prose.voice(kind, sender)
        subject, _, text = self.prose.write(kind, sender, when.date(), **facts).partition("\n")
        body, mark, postscript = text.partition("\n\nP.S.")
        if voice:
            frame = spin(self.rng, WORDS["frames"][voice])
            body = frame.format(body=body, name=name(sender), first=sender.title())
        self.items.append(Mail(when, sender, subject, body + mark + postscript))
        return Evidence(subject, quote=postscript.strip() or text)

    def remark(self, day: int, speaker: str, kind: str, **facts: object) -> Evidence:
        """Something that is said at the morning's huddle, and written nowhere."""
        text = self.prose.write(kind, speaker, None, **facts)
        self.talk[day].append(f'{name(speaker)}: "{text}"')
        return Evidence(None, "briefing", text)

    def answer(
        self, since: datetime, who: str, keys: tuple[str, ...], *kinds: str, **facts: object
    ) -> Evidence:
        """What a colleague says if asked. It replaces what they said of the matter before."""
        text = " ".join(self.prose.write(kind, who, since.date(), **facts) for kind in kinds)
        self.answers[who].append(Answer(keys, since, text))
        return Evidence(quote=text)

    def file(self, when: datetime, path: str, content: Callable[[], str]) -> Evidence:
        async def write(ctx: Context) -> None:
            # The agent may have put a folder in its way.
            with suppress(ServiceError):
                await ctx.fs.write_file(path, content())

        self.items.append(Change(when, write))
        return Evidence(path, "workspace")

    def row(self, when: datetime, database: str, values: Values, text: str = "") -> Evidence:
        """Add a Notion row whose title is its first value."""

        async def add(ctx: Context) -> None:
            # The agent may have archived the database.
            with suppress(ServiceError):
                await ctx.notion.add_row(database, {k: plain(v) for k, v in values.items()}, text)

        self.items.append(Change(when, add))
        return Evidence(next(iter(values.values())), database)

    def case(
        self, kind: str, reference: str, steps: Sequence[Step], skill: str, bites: bool = True
    ) -> None:
        """Add a case. It closes with its last step, but not on its first day or that of a page."""
        paged = [step.day for step in steps if any(isinstance(x, Paged) for x in step.wants)]
        closes = max(steps[0].day + 1, steps[-1].day, *(day + 1 for day in paged))
        daily = []
        for day in range(steps[0].day, min(closes + 1, self.days)):
            step = [step for step in steps if step.day <= day][-1]
            quiet = [] if step.day in paged else [Paged(reference)]
            daily.append(replace(step, day=day, wants=[*quiet, *step.wants]))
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

    def demands(self, *wants: Want, afternoon: bool = False) -> Step:
        return Step(self.day, wants, self.why, self.evidence, afternoon)
