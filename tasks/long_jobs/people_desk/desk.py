"""What the cases are written onto: the roster, the records and everything that will arrive."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import date, datetime, time, timedelta
from itertools import count
from random import Random
from zoneinfo import ZoneInfo

from dayjob import Context, Evidence
from dayjob.worlds import Change, Chat, Item, Mail, Workdays, outsiders, spin, voice

from .company import (
    AGENT,
    COMPANY,
    DOMAIN,
    EMPLOYEES,
    HEAD,
    HOLIDAYS,
    JOB_TITLES,
    MANAGERS,
    PAYROLL_OFFICER,
    SITES,
    ZONE,
    Rules,
    Values,
    Worker,
    name_of,
)

Files = dict[str, bytes | str | Callable[[], bytes]]


class Desk:
    """One seed's office. Days count working days from the agent's first, and may be negative."""

    def __init__(self, rng: Random, days: int) -> None:
        self.rng, self.days, self.rules = rng, days, Rules.draw(rng)
        self.workdays = Workdays(date(2027, 4, rng.choice([27, 28, 29])), HOLIDAYS)
        self.workers: list[Worker] = []
        self.rows: dict[str, list[Values]] = defaultdict(list)
        self.items: list[Item] = []
        self.minutes: dict[int, list[str]] = defaultdict(list)
        self.private_salaries: list[int] = []
        self.patients: list[Worker] = []
        self.aliases: dict[str, str] = {}
        self.answers: dict[str, tuple[Worker, str]] = {}  # What a manager says if asked.
        self.case_day = 0  # When the case that is being written begins.
        self.free_titles = {team: titles.split(", ")[1:] for team, titles in JOB_TITLES.items()}
        self._correspondents: dict[str, str] = {}
        self._taken: set[str] = set()
        self._names = self._new_names()
        self._numbers = iter(rng.sample(range(10000, 100000), 12000))
        self._salaries = iter(rng.sample([n for n in range(24010, 68000, 10) if n % 100], 3000))
        self._weeks = self._free_weeks()

    def date_of(self, day: int) -> date:
        """The date of a working day."""
        return self.workdays.day(day)

    def moment(self, day: int, first_hour: int = 7, last_hour: int = 15) -> datetime:
        """Some time of a working day."""
        clock = time(self.rng.randint(first_hour, last_hour), self.rng.randrange(60))
        return datetime.combine(self.date_of(day), clock, ZoneInfo(ZONE))

    def say(self, when: date) -> str:
        """A date in one of the ways that people write it."""
        form = self.rng.choice(["{d.day} {d:%B}", "{d:%a} {d.day} {d:%b}", "{d:%B} {d.day}"])
        return form.format(d=when) + ("" if when.year == 2027 else f" {when.year}")

    def spin(self, text: str, /, **words: object) -> str:
        """One wording of a text with `{a|b}` choices, in which `$word` is then filled in."""
        text = spin(self.rng, text)
        for word in sorted(words, key=len, reverse=True):
            value = words[word]
            text = text.replace(f"${word}", self.say(value) if type(value) is date else str(value))
        return re.sub(r"(^|[.?!] )our ", r"\1Our ", text)

    def ref(self, prefix: str) -> str:
        """A new reference that says nothing of its case."""
        return f"{prefix}-{next(self._numbers)}"

    def new_name(self, first_name: str = "") -> str:
        """A full name that nobody else has or had."""
        names = (f"{first_name or n.split()[0]} {n.split()[1]}" for n in self._names)
        name = next(name for name in names if name not in self._taken)
        self._taken.add(name)
        return name

    def week(self) -> tuple[str, date]:
        """A team, and the Monday of a later week in which no other case has its people away."""
        return next(self._weeks)

    def spare_team(self, monday: date) -> str:
        """The team that has no case in this week, and so can lend people."""
        return [*MANAGERS][monday.toordinal() % len(MANAGERS)]

    def hire(self, team: str = "", record: Values | None = None) -> Worker:
        """Put a new person on the roster. Each case has people of its own, so none collide."""
        rng, name, salary = self.rng, self.new_name(), next(self._salaries)
        team = team or rng.choice([*MANAGERS])
        email = ".".join(name.lower().replace("'", "").split()) + f"@{DOMAIN}"
        values: Values = {
            "ID": self.ref("E"),
            "Name": name,
            "Email": email,
            "Job title": JOB_TITLES[team].split(", ")[0],
            "Team": team,
            "Manager": name_of(MANAGERS[team]),
            "Site": rng.choice(SITES),
            "Status": "Active",
            "Works": "Mon Tue Wed Thu Fri",
            "Joined via": rng.choice(["Advert", "Advert", "Agency", "Apprenticeship"]),
            "Right to work": "Cleared",
            "Grade": (salary - 15000) // 9000,
            "Salary": salary,
            "Leave left": rng.randint(8, 22),
            "Start date": self.date_of(0) - timedelta(rng.randint(600, 3600)),
        } | (record or {})
        self.workers.append(Worker(values["ID"], name, email, team, values))
        return self.workers[-1]

    def mail(
        self,
        at: datetime,
        sender: str | Worker,
        subject: str,
        text: str,
        *,
        to: str | None = None,
        thread: str | None = None,
        files: Files | None = None,
        name: str | None = None,
    ) -> Evidence:
        """A mail from a worker, one of the office staff or an address, in its sender's voice."""
        if isinstance(sender, Worker):
            name, sender = sender.name, sender.email
        if sender in COMPANY.people and to is None:
            body = voice(self.rng, text, sender=COMPANY.people[sender], to=COMPANY.people[AGENT])
        else:
            greeting = "" if to else self.spin("{Hi Robin,|Hello,|Dear People desk,|Robin,}\n\n")
            close = self.spin("{Thanks|Regards|Many thanks|Best wishes}")
            body = f"{greeting}{text}\n\n{close},\n{name or name_of(sender)}"
        self.items.append(
            Mail(
                at,
                sender,
                subject,
                body,
                to=to,
                thread=thread,
                attachments=files or {},
                sender_name=name,
            )
        )
        return Evidence(subject, quote=text)

    def copied(self, at: datetime, sender: str, subject: str, text: str, thread: str) -> Evidence:
        """A mail between office staff, with the desk in copy."""
        to = [self._correspondents.setdefault(thread, sender), HEAD]
        to = [each for each in to if each != sender] or [PAYROLL_OFFICER]
        body = f"{text}\n\n{COMPANY.people[sender].signature}"
        self.items.append(Mail(at, sender, subject, body, to=to, cc=AGENT, thread=thread))
        return Evidence(subject, quote=text)

    def chat(
        self, at: datetime, channel: str, sender: str, text: str, thread: str | None = None
    ) -> Evidence:
        """A Slack message."""
        self.items.append(Chat(at, channel, sender, text, thread=thread))
        return Evidence(container=channel, quote=text)

    def add(self, database: str, values: Values, at: datetime | None = None) -> Evidence:
        """A row that is there from the start, or appears with no message."""

        async def appear(ctx: Context) -> None:
            await ctx.notion.add_row(database, plain(values))

        if at:
            self.items.append(Change(at, appear))
        else:
            self.rows[database].append(values)
        return Evidence(next(iter(values.values())), database)

    def change(self, at: datetime, database: str, title: str, values: Values) -> Evidence:
        """A row changes with no message."""

        async def edit(ctx: Context) -> None:
            for row in await ctx.notion.rows(database):
                if row["values"].get("ID" if database == EMPLOYEES else "Ref") == title:
                    await ctx.notion.update_row(row["id"], plain(values))

        self.items.append(Change(at, edit))
        return Evidence(title, database)

    def _new_names(self) -> Iterator[str]:
        staff = [person.name for person in COMPANY.people.values()]
        while True:
            for name in (each.name for each in outsiders(self.rng, 100, unlike=staff)):
                if name.isascii() and len(name.split()) == 2:
                    yield name

    def _free_weeks(self) -> Iterator[tuple[str, date]]:
        last = self.date_of(self.days)
        first = last + timedelta(14 - last.weekday())
        for block in count(step=4):
            mondays = [first + timedelta(weeks=block + n) for n in range(4)]
            weeks = [(t, day) for day in mondays for t in MANAGERS if t != self.spare_team(day)]
            yield from self.rng.sample(weeks, len(weeks))


def plain(values: Values) -> Values:
    """Values as Notion takes them."""
    return {k: v.isoformat() if isinstance(v, date) else v for k, v in values.items()}


def record_of(worker: Worker) -> Evidence:
    """A person's row in Employees."""
    return Evidence(worker.id, EMPLOYEES)
