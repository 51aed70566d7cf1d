"""The company, its books, and the rules and calendar that a seed gives it."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import cached_property
from random import Random
from zoneinfo import ZoneInfo

from dayjob import Sent, mentions
from dayjob.worlds import Company, Employee, Workdays

from .wording import CLAUSES, TRADES

COMPANY = Company(
    "Alderwick Foods",
    "alderwick.example",
    {
        "robin": Employee("Robin Vance", "Payables clerk", "Finance"),
        "maren": Employee("Maren Holt", "Financial controller", "Finance"),
        "declan": Employee("Declan Osei", "Finance director", "Finance"),
        "imogen": Employee("Imogen Reyes", "Treasury analyst", "Finance"),
        "priya": Employee("Priya Nair", "Buyer", "Purchasing"),
        "tomasz": Employee("Tomasz Wilk", "Transport manager", "Transport"),
        "callum": Employee("Callum Frey", "Factory manager", "Factory"),
        "wen": Employee("Wen Liang", "Head of estates", "Estates"),
        "hattie": Employee("Hattie Moss", "People adviser", "People"),
        "odile": Employee("Odile Marchand", "Head of retail", "Retail"),
    },
)
CLERK, CONTROLLER, DIRECTOR, TREASURY = "robin", "maren", "declan", "imogen"
BUYER = "priya"
HEADS = (BUYER, "tomasz", "callum", "wen", "hattie", "odile")
CHANNEL = "#purchasing"

SUPPLIERS, REGISTER, PAYMENTS, HANDBOOK = "Suppliers", "Invoices", "Payments", "Payables handbook"
APPROVED, REJECTED, PAID = "Approved", "Rejected", "Paid"

WEEK, RUN_DAY = 5, 4
# Suppliers bill for periods of this many days, from a Monday.
PERIOD = 28
_ZONE = ZoneInfo("Europe/London")
HOLIDAYS = tuple(date(2026, *each) for each in ((4, 3), (4, 6), (5, 4), (5, 25), (8, 31)))
# Each is the Thursday before a bank holiday, so that even five days cross one.
_STARTS = (date(2026, 4, 30), date(2026, 5, 21), date(2026, 8, 27))
# The levels of shortfall above which a payment is reported, in pence and in per cent.
_SUMS, _SHARES = (25_000, 12_000, 40_000), (12, 5, 20)
_WEEKS = 8


@dataclass(frozen=True)
class Amendment:
    """From the day `start` there is a new `limit` (a level), `reviewer` or `code` (for a trade)."""

    announced: int
    start: int
    subject: str
    value: int | str


@dataclass(frozen=True)
class Rules:
    """What the handbook says for one seed. Money is in pence throughout the job.

    texts/clauses.yaml has the two wordings of each rule that is true or false.
    """

    calendar: Workdays
    reviewer: str
    amendments: tuple[Amendment, ...]
    by_share: bool
    buyer_agrees: bool
    managers_sign: bool
    power_needed_at_run: bool
    due_moves_back: bool
    recodes_open_bills: bool

    @classmethod
    def draw(cls, rng: Random) -> "Rules":
        """Each week amends the reporting of short payments, and the code of one trade."""
        reviewers, turn = rng.sample((DIRECTOR, TREASURY), 2), rng.randrange(2)
        amendments = []
        for week, trade in enumerate(rng.sample(list(TRADES), _WEEKS)):
            first, step = week * WEEK, week // 2 + 1
            run, day = first + RUN_DAY + rng.choice((0, 0, WEEK)), first + rng.randint(1, 3)
            if (week + turn) % 2:
                amendments.append(Amendment(first + 1, run, "reviewer", reviewers[step % 2]))
            else:
                amendments.append(Amendment(first + 1, run, "limit", step % len(_SUMS)))
            amendments.append(Amendment(rng.randint(first, day), day, "code", trade))
        kinds = {rule: rng.random() < 0.5 for rule in ("by_share", *CLAUSES)}
        calendar = Workdays(rng.choice(_STARTS), HOLIDAYS)
        return cls(calendar, reviewers[0], tuple(amendments), **kinds)

    def amended(self, subject: str, day: int) -> list[int | str]:
        """The values that have come into force by a day, the latest last."""
        return [x.value for x in self.amendments if x.subject == subject and x.start <= day]

    def limit(self, level: int) -> int:
        return (_SHARES if self.by_share else _SUMS)[level]

    def reported_above(self, billed: int, day: int) -> int:
        figure = self.limit(int([0, *self.amended("limit", day)][-1]))
        return billed * figure // 100 if self.by_share else figure

    def reviewer_on(self, day: int) -> str:
        return str([self.reviewer, *self.amended("reviewer", day)][-1])

    def due(self, dated: date, terms: int) -> date:
        due = dated + timedelta(terms)
        return self.calendar.add(due + timedelta(1), -1) if self.due_moves_back else due

    @cached_property
    def period(self) -> date:
        """The first day of the period that is being billed, which ended before the job."""
        return self.date(0) - timedelta(self.date(0).weekday() + PERIOD)

    def date(self, day: int) -> date:
        return self.calendar.day(day)


def is_addressed(message: Sent, to: str) -> bool:
    """Whether it went to an outside firm, or to a colleague directly or by name."""
    if to not in COMPANY.people:
        return any(each.endswith(to[to.index("@") :]) for each in message.recipients)
    person = COMPANY.people[to]
    if person.email not in message.recipients:
        return False
    return message.channel is None or bool(mentions(message.text, person.first_name))


def at(day: date, clock: str) -> datetime:
    return datetime.combine(day, time.fromisoformat(clock), _ZONE)


def clock(minutes: int) -> str:
    return f"{minutes // 60 % 24:02}:{minutes % 60:02}"


def pounds(pence: int) -> str:
    return f"£{pence / 100:,.2f}"


def written(day: date) -> str:
    return f"{day.day} {day:%B %Y}"


def brief(day: date) -> str:
    return f"{day.day} {day:%b}"
