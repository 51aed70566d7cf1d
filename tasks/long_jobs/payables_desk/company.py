"""The company, its books, and the rules and calendar that a seed gives it."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from random import Random
from zoneinfo import ZoneInfo

from dayjob.worlds import Company, Employee, Workdays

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

SUPPLIERS, REGISTER, PAYMENTS, HANDBOOK = "Suppliers", "Invoices", "Payments", "Payables handbook"
APPROVED, REJECTED, PAID = "Approved", "Rejected", "Paid"

WEEK, RUN_DAY = 5, 4
# Suppliers bill for periods of this many days, from a Monday.
PERIOD = 28
_ZONE = ZoneInfo("Europe/London")
HOLIDAYS = tuple(date(2026, *each) for each in ((4, 3), (4, 6), (5, 4), (5, 25), (8, 31)))
# Each is the Thursday before a bank holiday, so that even five days cross one.
_STARTS = (date(2026, 4, 30), date(2026, 5, 21), date(2026, 8, 27))


@dataclass(frozen=True)
class Rules:
    """What the handbook says for one seed. Money is in pence throughout the job."""

    calendar: Workdays
    limit: int
    reviewer: str

    @classmethod
    def draw(cls, rng: Random) -> "Rules":
        calendar = Workdays(rng.choice(_STARTS), HOLIDAYS)
        return cls(calendar, rng.choice((200, 250, 300)) * 100, rng.choice((DIRECTOR, TREASURY)))

    @property
    def period(self) -> date:
        """The first day of the period that is being billed, which ended before the job."""
        return self.date(0) - timedelta(self.date(0).weekday() + PERIOD)

    def date(self, day: int) -> date:
        return self.calendar.day(day)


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
