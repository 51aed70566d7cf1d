"""Tarnside Instruments: its office staff, its records, and the rules that a seed draws."""

from dataclasses import dataclass, field
from datetime import date
from random import Random
from typing import Any

from dayjob.worlds import Company, Employee

DOMAIN = "tarnside.example"
ZONE = "Europe/London"
AGENT, HEAD, DIRECTOR, DEPUTY = "robin", "marian", "tobias", "yasmin"
PAYROLL_OFFICER, IT_OFFICER, RECRUITER = "gwen", "kasper", "imogen"
MANAGERS = {
    "Assembly": "declan",
    "Calibration": "sunita",
    "Warehouse": "bartek",
    "Field service": "morag",
    "Sales": "lucian",
    "Support": "adaeze",
    "Quality": "hamid",
    "Engineering": "freya",
}
COMPANY = Company(
    "Tarnside Instruments",
    DOMAIN,
    {
        AGENT: Employee("Robin Achterberg", "People desk", "People"),
        HEAD: Employee("Marian Oyelaran", "Head of People", "People"),
        RECRUITER: Employee("Imogen Castellane", "Recruiter", "People"),
        DIRECTOR: Employee("Tobias Wrenfield", "Finance Director", "Finance"),
        DEPUTY: Employee("Yasmin Daneshvar", "Financial Controller", "Finance"),
        PAYROLL_OFFICER: Employee("Gwen Prydderch", "Payroll Officer", "Finance"),
        IT_OFFICER: Employee("Kasper Lindholm", "IT Administrator", "IT"),
        "declan": Employee("Declan Furlong", "Assembly Manager", "Assembly"),
        "sunita": Employee("Sunita Raghavan", "Calibration Manager", "Calibration"),
        "bartek": Employee("Bartek Sowinski", "Warehouse Manager", "Warehouse"),
        "morag": Employee("Morag Dalgleish", "Field Service Manager", "Field service"),
        "lucian": Employee("Lucian Petrescu", "Sales Manager", "Sales"),
        "adaeze": Employee("Adaeze Nwosu", "Support Manager", "Support"),
        "hamid": Employee("Hamid Tavakoli", "Quality Manager", "Quality"),
        "freya": Employee("Freya Ostergaard", "Engineering Manager", "Engineering"),
    },
)
# Most of a team have its first job title. Each of the others is held by one person at most.
JOB_TITLES = {
    "Assembly": "Assembler, Toolmaker, Paint sprayer, Line planner, Rework specialist, Engraver",
    "Calibration": "Technician, Standards keeper, Lab scheduler, Glassblower, Certificate clerk",
    "Warehouse": "Picker, Night storekeeper, Goods-in clerk, Van driver, Customs clerk",
    "Field service": "Service engineer, Dispatcher, Fleet coordinator, Offshore fitter, Surveyor",
    "Sales": "Account executive, Bid writer, Export agent, Demonstrator, Pricing analyst",
    "Support": "Adviser, Warranty clerk, Translator, Switchboard operator, Customer trainer",
    "Quality": "Inspector, Document controller, Supplier auditor, Statistician, Chemist",
    "Engineering": "Design engineer, Technical author, Model maker, Patent searcher, Illustrator",
}
SITES = ("Kendal", "Preston", "Carlisle")
HOLIDAYS = tuple(
    date(2027, month, day)
    for month, day in [(1, 1), (3, 26), (3, 29), (5, 3), (5, 31), (8, 30), (12, 27), (12, 28)]
)
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday")
CONDITIONS = ("shingles", "pleurisy", "labyrinthitis", "cellulitis", "diverticulitis", "sciatica")
COURSES = ("Counterbalance forklift", "IPC soldering", "NEBOSH certificate", "Lead auditor")

TEAM_CHANNEL, MANAGERS_CHANNEL = "#people-team", "#managers"
EMPLOYEES, LEAVE, ABSENCES, TRAINING = "Employees", "Leave", "Absences", "Training"
PAYROLL, IT_REQUESTS, LETTERS = "Payroll", "IT requests", "Letters"
LEDGERS = (PAYROLL, IT_REQUESTS, LETTERS)
Values = dict[str, Any]


def _columns(title: str, **types: str) -> Values:
    """A schema from its title and, for each type, the columns that have it."""
    return {title: "title"} | {c: kind for kind, names in types.items() for c in names.split(", ")}


def _ledger(kinds: str, **types: str) -> Values:
    return _columns("Employee", date="Date", **types, text="Note") | {"Kind": kinds.split(", ")}


SCHEMAS = {
    EMPLOYEES: _columns(
        "ID",
        text="Name, Previous name, Email, Job title, Team, Manager, Site, Status, Works, "
        "Joined via, Referred by, Right to work",
        number="Grade, Salary, Leave left",
        date="Start date, Probation ends",
    ),
    LEAVE: _columns("Ref", text="Employee, Name", date="From, To", number="Days charged")
    | {"Status": {"status": ["Submitted", "Approved", "Waitlisted", "Declined", "Withdrawn"]}},
    ABSENCES: _columns("Ref", text="Employee", date="First day", number="Days"),
    TRAINING: _columns("Ref", text="Employee, Course, Result", date="Result date"),
    PAYROLL: _ledger(
        "Pay rise, Overtime, Referral bonus, Unpaid days, Bank change, Starter, Holiday pay, "
        "Recovery, Travel, Lodging, Posting allowance, Family pay, Contact days, Return bonus, "
        "Severance, Retraining",
        number="Amount",
    ),
    IT_REQUESTS: _ledger("Open, Close"),
    LETTERS: _ledger("Probation passed, Leaving, Proof of employment, Confirmation"),
}


def name_of(key: str) -> str:
    """The full name of one of the office staff."""
    return COMPANY.people[key].name


@dataclass
class Worker:
    """A member of the site staff. `record` is their row in Employees on the first morning."""

    id: str
    name: str
    email: str
    team: str
    record: Values
    notes: list[tuple[date, str]] = field(default_factory=list)

    @property
    def first_name(self) -> str:
        return self.name.split()[0]

    @property
    def manager(self) -> str:
        return MANAGERS[self.team]

    def __str__(self) -> str:
        return f"{self.name} ({self.id})"


@dataclass(frozen=True)
class Rules:
    """The handbook's figures."""

    team_limit: int
    rise_limit: int
    chase_days: int
    overtime_rate: int
    referral_bonus: int
    referral_days: int
    sick_days: int
    it_days: int
    short_notice: int
    long_notice: int
    divisor: int

    @classmethod
    def draw(cls, rng: Random) -> "Rules":
        """One seed's figures."""
        return cls(
            team_limit=rng.choice([2, 3]),
            rise_limit=rng.choice([2000, 2500, 3000]),
            chase_days=rng.choice([2, 3]),
            overtime_rate=rng.choice([22, 24, 26]),
            referral_bonus=rng.choice([500, 600, 750]),
            referral_days=rng.choice([90, 100, 120]),
            sick_days=rng.choice([10, 12, 14]),
            it_days=rng.choice([2, 3, 4]),
            short_notice=rng.choice([4, 5]),
            long_notice=rng.choice([8, 9]),
            divisor=rng.choice([252, 260, 261]),
        )
