"""What the cases are written onto: the calendar, the registers and the mail that will arrive."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from itertools import cycle, product
from random import Random
from typing import Any
from zoneinfo import ZoneInfo

from dayjob import Evidence
from dayjob.worlds import Chat, Drafts, Item, Mail, Workdays, outsiders, say_date

from .company import AGENT, COMPANY, DRAFTS, HOLIDAYS, REGISTERS, TALK, WORDS, ZONE, Rules, Values
from .request import Request

TWINS = 0.12  # The share of cases whose deeper fact turns out to be harmless.


@dataclass(frozen=True)
class Write:
    """A new row, new values for the row `title`, or with none its removal. Day 0 has history."""

    day: int
    register: str
    title: str
    values: Values
    is_new: bool


@dataclass(frozen=True)
class Knowledge:
    """What a colleague says from `day` on, when asked about a request."""

    day: int
    colleague: str
    request: Request
    text: str


class Desk:
    """One seed's office. Days count working days from the agent's first, and may be negative."""

    def __init__(self, rng: Random, days: int) -> None:
        self.rng, self.days, self.rules = rng, days, Rules.draw(rng)
        self.workdays = Workdays(date(2027, 4, rng.choice([6, 7, 8])), HOLIDAYS)
        self._drafts = Drafts[str](rng, DRAFTS, "GBP")
        self.talk: dict[int, list[str]] = defaultdict(list)
        self.knowledge: list[Knowledge] = []
        self.writes: list[Write] = []
        self.items: list[Item] = []
        self._taken: set[str] = set()
        self._names = self._new_names()

    def text(self, key: str, by: str = "", /, **words: Any) -> str:
        """The next draft of an entry, in the voice of `by` if the entry has several voices."""
        words |= {name: Decimal(words[name]) for name in words.keys() & {"pounds", "hourly"}}
        draft = self._drafts.deal(f"{key} {by}".strip())
        text = self._drafts.fill(draft, words, self.date_of(0), spoken=key in TALK)
        return "\n".join(" ".join(line.split()) for line in text.splitlines())

    def say(self, when: date) -> str:
        """A date in one of the ways that people write it."""
        return say_date(self.rng, when, self.date_of(0))

    def date_of(self, day: int) -> date:
        """The date of a working day."""
        return self.workdays.day(day)

    def ago(self, least: int, most: int) -> date:
        """A working day before the job."""
        return self.date_of(-self.rng.randint(least, most))

    def coming_monday(self) -> date:
        """The Monday of a week soon after the job, so that what is fixed for it stays open."""
        end = self.date_of(self.days)
        return end + timedelta(7 * self.rng.randint(2, 4) - end.weekday())

    def later(self, day: int) -> int:
        """A day on which something changes after a request, with a day left to follow it."""
        return min(day + self.rng.randint(2, 5), self.days - 2)

    def bites(self) -> bool:
        """Whether a case is the real thing, and not its innocent twin."""
        return self.rng.random() >= TWINS

    def pick(self, words: str) -> Any:
        """One entry of a list in tables.toml."""
        return self.rng.choice(WORDS[words])

    def ref(self, prefix: str, digits: int = 5) -> str:
        """A new reference that says nothing of its case.

        Of the numbers with five digits, those that end in 7 are kept for requests. A long and
        heavy job runs out of short numbers, and goes on to longer ones.
        """
        for _ in range(500):
            number = self.rng.randrange(10 ** (digits - 1), 10**digits)
            fits = digits != 5 or (number % 10 == 7) == (prefix == "PD-")
            if fits and (ref := f"{prefix}{number}") not in self._taken:
                self._taken.add(ref)
                return ref
        return self.ref(prefix, digits + 2)

    def numbered(self, prefix: str) -> str:
        """A new line or building. It is alone in its ten, so a range covers nothing else."""
        return f"{self.ref(f'{prefix} ', 3)}{self.rng.randint(2, 7)}"

    def around(self, numbered: str) -> str:
        """A range that includes a line or building, and does not name it."""
        prefix, number = numbered.split()
        low, high = (int(number) + sign * self.rng.randint(1, 2) for sign in (-1, 1))
        return f"{prefix}s {low} to {high}"

    def name(self) -> str:
        """A full name that nobody else has. People who are made together differ in surname."""
        return next(self._names)

    def former_name(self, person: Values) -> str:
        """The same first name with another surname, which nobody else has."""
        while (name := f"{first_name(person)} {self.name().split()[1]}") in self._taken:
            pass
        self._taken.add(name)
        return name

    def add(self, register: str, *cells: object, day: int = 0) -> Values:
        """A row, with its cells in the register's order. It comes with no message."""
        row = dict(zip(REGISTERS[register], cells, strict=False))
        self.writes.append(Write(day, register, str(cells[0]), row, True))
        return row

    def change(self, day: int, register: str, row: Values, values: Values) -> None:
        """A row changes with no message."""
        self.writes.append(Write(day, register, title_of(row), values, False))

    def withdraw(self, day: int, register: str, row: Values) -> None:
        """A row goes with no message."""
        self.change(day, register, row, {})

    def moment(self, day: int, hour: int | None = None) -> datetime:
        """Some time in that hour, or of a working morning."""
        clock = time(hour or self.rng.randint(7, 10), self.rng.randrange(60))
        return datetime.combine(self.date_of(day), clock, ZoneInfo(ZONE))

    def send(
        self,
        day: int,
        sender: str | Values,
        text: str,
        to: str | None = None,
        files: Mapping[str, Any] | None = None,
        hour: int | None = None,
    ) -> Evidence:
        """A message from office staff, or from a `Name` and `Email`.

        The first line is a mail's subject, and a text of one line is a direct message.
        """
        (subject, _, body), at = text.partition("\n"), self.moment(day, hour)
        key, name = (sender, None) if isinstance(sender, str) else (sender["Email"], sender["Name"])
        if not body:
            self.items.append(Chat(at, f"@{AGENT}", key, text))
            return Evidence(quote=text)
        self.items.append(Mail(at, key, subject, body, to, (), files or {}, sender_name=name))
        return Evidence(subject, quote=max(body.splitlines(), key=len))

    def press(self, manager: str, key: str, who: Values, day: int, hour: int = 15) -> Evidence:
        """A manager writes about somebody."""
        return self.send(day, manager, self.text(key, manager, who=who["Name"]), hour=hour)

    def press_twice(self, manager: str, key: str, who: Values, day: int) -> None:
        """The second message comes before the next day starts, so that it is answered on it."""
        self.press(manager, key, who, day)
        self.press(manager, key, who, day + 1, hour=8)

    def mention(self, day: int, speaker: str, key: str, /, **words: object) -> Evidence:
        """Something that is said at the start of a day, and written nowhere."""
        text = self.text(key, speaker=COMPANY.people[speaker].first_name, **words)
        self.talk[day].append(text)
        return Evidence(container="briefing", quote=text, by=day)

    def knows(
        self, day: int, colleague: str, request: Request, key: str, /, **words: object
    ) -> Evidence:
        """An answer that a colleague has ready from `day` on."""
        text = self.text(key, who=request.about, **words)
        self.knowledge.append(Knowledge(day, colleague, request, text))
        return Evidence(quote=text)

    def request(
        self,
        day: int,
        sender: str | Values,
        about: Values,
        text: str,
        remark: str = "",
        files: Mapping[str, Any] | None = None,
        register: str = "Employees",
    ) -> Request:
        """A mail that calls for a decision. `remark` says what the easier step is."""
        ref = self.ref("PD-")
        evidence = [self.send(day, sender, f"[{ref}] {text}", files=files), *seen(register, about)]
        return Request(ref, day, about["Name"], about.get("Email", ""), evidence, remark)

    def put_in_order(self, number: int) -> None:
        """Make the last mails arrive in the order in which they were written."""
        items = self.items[-number:]
        times = sorted(item.at for item in items)
        self.items[-number:] = [
            replace(item, at=times[n] + timedelta(minutes=9 * n)) for n, item in enumerate(items)
        ]

    def _new_names(self) -> Iterator[str]:
        staff = [person.name for person in COMPANY.people.values()]
        names = [each.name.split() for each in outsiders(self.rng, 300, unlike=staff)]
        names = [each for each in names if len(each) == 2 and "".join(each).isalpha()]
        names = [each for each in names if "".join(each).isascii()]
        # With the local surnames there are names enough for the longest and heaviest job.
        local = map("".join, product(WORDS["surname_starts"], WORDS["surname_ends"]))
        surnames = [*dict.fromkeys([*(last for _, last in names), *local])]
        for surname in cycle(self.rng.sample(surnames, len(surnames))):
            name = f"{self.rng.choice(names)[0]} {surname}"
            if name not in self._taken:
                self._taken.add(name)
                yield name


def title_of(row: Values) -> str:
    """A row's first cell."""
    return str(next(iter(row.values())))


def seen(register: str, *rows: Values) -> list[Evidence]:
    """Rows as the evidence of a check."""
    return [Evidence(title_of(row), register) for row in rows]


def listed(people: Sequence[Values]) -> str:
    """People's names, as a mail gives them."""
    return ", ".join(each["Name"] for each in people)


def first_name(person: Values) -> str:
    """What colleagues call somebody."""
    return str(person["Name"].split()[0])
