"""Tarnside Instruments: its office staff, its registers, and the rules that a seed draws."""

import tomllib
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from random import Random
from typing import Any

from dayjob.worlds import Company, Employee

Values = dict[str, Any]

DOMAIN = "tarnside.example"
ZONE = "Europe/London"
AGENT, HEAD, PAYROLL_OFFICER, IT = "robin", "marian", "gwen", "kasper"
BUREAU = "payments@lunebureau.example"
MANAGERS = {"Kendal": "declan", "Preston": "sunita", "Carlisle": "bartek"}
COMPANY = Company(
    "Tarnside Instruments",
    DOMAIN,
    {
        AGENT: Employee("Robin Achterberg", "People desk", "People"),
        HEAD: Employee("Marian Oyelaran", "Head of People", "People"),
        PAYROLL_OFFICER: Employee("Gwen Prydderch", "Payroll Officer", "Finance"),
        IT: Employee("Kasper Lindholm", "IT and Buildings", "IT"),
        "declan": Employee("Declan Furlong", "Site Manager, Kendal", "Operations"),
        "sunita": Employee("Sunita Raghavan", "Site Manager, Preston", "Operations"),
        "bartek": Employee("Bartek Sowinski", "Site Manager, Carlisle", "Operations"),
    },
)
_DAYS_OFF = [(1, 1), (3, 26), (3, 29), (5, 3), (5, 31), (8, 30), (12, 27), (12, 28)]
HOLIDAYS = (date(2026, 12, 25), date(2026, 12, 28), *(date(2027, *day) for day in _DAYS_OFF))
HANDBOOK, DECISIONS = "People handbook", "Decisions"


def _read(name: str) -> Values:
    return tomllib.loads((Path(__file__).parent / name).read_text(encoding="utf-8"))


TALK, _TABLES = _read("texts/talk.toml"), _read("tables.toml")
TEXTS = _read("texts/requests.toml") | _read("texts/messages.toml") | TALK
# An entry with several voices gives a kind for each, such as "rise declan".
DRAFTS = {
    f"{key} {by}".strip(): drafts
    for key, entry in TEXTS.items()
    for by, drafts in (entry if isinstance(entry, dict) else {"": entry}).items()
}
WORDS, CLAUSES = _TABLES["words"], _TABLES["clauses"]
# A column is its name, with its type after a colon unless it is text. The first is the title.
REGISTERS = {
    register: {
        column.partition(":")[0]: column.partition(":")[2] or ("text" if n else "title")
        for n, column in enumerate(columns.split(", "))
    }
    for register, columns in _TABLES["registers"].items()
}


def name_of(key: str) -> str:
    """The full name of one of the office staff."""
    return COMPANY.people[key].name


def address_of(key: str) -> str:
    """The mail address of one of the office staff."""
    return COMPANY.people[key].email


@dataclass(frozen=True)
class Rules:
    """The handbook's figures, and the rules that hold on some seeds only, as in CLAUSES."""

    mileage: int
    overtime_rate: int
    divisor: int
    service_pay: int
    extra_hours: int
    hotel_cap: int
    charged_by_crew: bool
    nets_commute: bool
    head_approves: bool
    pays_long_service: bool
    limit_in_working_days: bool
    reaches_open_claims: bool

    @classmethod
    def draw(cls, rng: Random) -> "Rules":
        """One seed's rules."""
        return cls(
            mileage=rng.choice([38, 42, 45]),
            overtime_rate=rng.choice([22, 24, 26, 28]),
            divisor=rng.choice([252, 260, 261]),
            service_pay=rng.choice([450, 525, 600]),
            extra_hours=rng.choice([30, 32, 36]),
            hotel_cap=rng.choice([160, 170, 175]),
            **{name: rng.random() < 0.5 for name in CLAUSES},
        )
