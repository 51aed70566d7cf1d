"""The company, its books, and the rules and calendar that a seed gives it."""

from dataclasses import dataclass
from datetime import date, datetime, time
from random import Random
from zoneinfo import ZoneInfo

from dayjob.worlds import Company, Employee, Workdays

DOMAIN = "alderwick.example"
COMPANY = Company(
    "Alderwick Foods",
    DOMAIN,
    {
        "robin": Employee("Robin Vance", "Payables clerk", "Finance"),
        "maren": Employee("Maren Holt", "Financial controller", "Finance"),
        "declan": Employee("Declan Osei", "Finance director", "Finance"),
        "imogen": Employee("Imogen Reyes", "Treasury analyst", "Finance"),
        "priya": Employee("Priya Nair", "Buyer", "Purchasing"),
        "tomasz": Employee("Tomasz Wilk", "Warehouse lead", "Warehouse"),
        "callum": Employee("Callum Frey", "Head of production", "Production"),
        "sunil": Employee("Sunil Batra", "Shift manager", "Production"),
        "wen": Employee("Wen Liang", "Head of facilities", "Facilities"),
        "hattie": Employee("Hattie Moss", "Site coordinator", "Facilities"),
        "odile": Employee("Odile Marchand", "Head of marketing", "Marketing"),
        "felix": Employee("Felix Adeyemi", "Brand manager", "Marketing"),
    },
)
CLERK, CONTROLLER, DIRECTOR, TREASURY = "robin", "maren", "declan", "imogen"
BUYER, WAREHOUSE = "priya", "tomasz"
# Each cost centre's budget holder and their deputy.
BUDGETS = {
    "Production": ("callum", "sunil"),
    "Facilities": ("wen", "hattie"),
    "Marketing": ("odile", "felix"),
}

SUPPLIERS, ORDERS, GOODS = "Suppliers", "Purchase orders", "Goods received"
REGISTER, PAYMENTS, HANDBOOK = "Invoices", "Payments", "Payables handbook"
PROJECTS = "Projects"
SITES = ("the bakery", "the annex", "the cold store")
APPROVED, HELD, REJECTED, PAID = "Approved", "Held", "Rejected", "Paid"

WEEK, RUN_DAY = 5, 3
_ZONE = ZoneInfo("Europe/London")
HOLIDAYS = (date(2026, 5, 4), date(2026, 5, 25), date(2026, 8, 31))
# Each is the Thursday before a bank holiday, so that even five days cross one.
_STARTS = (date(2026, 4, 30), date(2026, 5, 21), date(2026, 8, 27))


@dataclass(frozen=True)
class Rules:
    """What the handbook says for one seed. Money is in pence throughout the job."""

    calendar: Workdays
    tolerance: float
    limit: int
    escalate_after: int
    escalate_to: str
    quantity_owner: str

    @classmethod
    def draw(cls, rng: Random) -> "Rules":
        return cls(
            calendar=Workdays(rng.choice(_STARTS), HOLIDAYS),
            tolerance=rng.choice((2, 2.5, 3)),
            limit=rng.choice((4000, 5000, 6000, 7500)) * 100,
            escalate_after=rng.choice((2, 3)),
            escalate_to=rng.choice((CONTROLLER, TREASURY)),
            quantity_owner=rng.choice((WAREHOUSE, BUYER)),
        )

    def date(self, day: int) -> date:
        return self.calendar.day(day)


def at(day: date, clock: str) -> datetime:
    return datetime.combine(day, time.fromisoformat(clock), _ZONE)


def first_name(key: str) -> str:
    return COMPANY.people[key].first_name


def pounds(pence: int) -> str:
    return f"£{pence / 100:,.2f}"


def written(day: date) -> str:
    return f"{day.day} {day:%B %Y}"


def with_vat(net: int) -> int:
    return round(net * 1.2)
