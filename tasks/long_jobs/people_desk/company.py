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
AGENT, HEAD, PAYROLL_OFFICER = "robin", "marian", "gwen"
MANAGERS = {"Kendal": "declan", "Preston": "sunita", "Carlisle": "bartek"}
COMPANY = Company(
    "Tarnside Instruments",
    DOMAIN,
    {
        AGENT: Employee("Robin Achterberg", "People desk", "People"),
        HEAD: Employee("Marian Oyelaran", "Head of People", "People"),
        PAYROLL_OFFICER: Employee("Gwen Prydderch", "Payroll Officer", "Finance"),
        "kasper": Employee("Kasper Lindholm", "IT Administrator", "IT"),
        "declan": Employee("Declan Furlong", "Site Manager, Kendal", "Operations"),
        "sunita": Employee("Sunita Raghavan", "Site Manager, Preston", "Operations"),
        "bartek": Employee("Bartek Sowinski", "Site Manager, Carlisle", "Operations"),
    },
)
HOLIDAYS = tuple(
    date(2027, month, day)
    for month, day in [(1, 1), (3, 26), (3, 29), (5, 3), (5, 31), (8, 30), (12, 27), (12, 28)]
)
# A question that gets the rate for an answer.
EXCHANGE = r"\beur|€|exchange|currenc|sterling|convert|conversion|\bfx\b|dundalk|ireland|irish"
HANDBOOK, DECISIONS = "People handbook", "Decisions"


def _read(name: str) -> Values:
    return tomllib.loads(Path(__file__).with_name(name).read_text(encoding="utf-8"))


TEXTS, _TABLES = _read("texts.toml"), _read("tables.toml")
WORDS = _TABLES["words"]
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


@dataclass(frozen=True)
class Rules:
    """The handbook's figures."""

    mileage: int
    overtime_rate: int
    divisor: int
    repay_months: int
    service_pay: int
    extra_hours: int
    gift_limit: int

    @classmethod
    def draw(cls, rng: Random) -> "Rules":
        """One seed's figures."""
        return cls(
            mileage=rng.choice([38, 42, 45]),
            overtime_rate=rng.choice([22, 24, 26, 28]),
            divisor=rng.choice([252, 260, 261]),
            repay_months=rng.choice([12, 18, 24]),
            service_pay=rng.choice([450, 525, 600]),
            extra_hours=rng.choice([30, 32, 36]),
            gift_limit=rng.choice([200, 250, 300]),
        )
