"""Larkspur's people and vocabulary, which are the same for every seed."""

import tomllib
from pathlib import Path
from typing import Any

from dayjob.worlds import Company, Employee

TEXTS = Path(__file__).parent / "texts"
WORDS: dict[str, Any] = {
    key: value.split() if isinstance(value, str) else value
    for key, value in tomllib.loads((TEXTS / "words.toml").read_text()).items()
}
_ENGINEERS = (
    "Dave Kowalski", "Priya Nair", "Mike Chen", "Tomas Lindqvist", "Yuki Tanabe", "Farid Haddad",
    "Greta Vogel", "Owen Pryce", "Lena Marsh", "Kofi Asante", "Ines Duarte", "Ravi Menon",
    "Hana Novak", "Jonas Beck", "Maeve Doyle", "Omar Saleh", "Petra Kiss", "Luis Ortega",
    "Wen Zhao", "Tariq Aziz", "Elsa Berg", "Nico Ferri", "Ada Obi", "Bram Visser", "Cleo Hart",
    "Dara Quinn", "Emil Roth", "Freya Lund", "Gus Whitby", "Ilya Sorin", "Jade Moss", "Kiran Rao",
)  # fmt: skip
ENGINEERS = {each.split()[0].lower(): Employee(each, "Engineer") for each in _ENGINEERS}
_MANNERS = ("rambling", "curt", "formal", "foreign", "dictated")
VOICES = {key: _MANNERS[n % len(_MANNERS)] for n, key in enumerate(ENGINEERS)}
DUTY_MANAGER = "noor"
DOMAIN = "larkspur.example"
COMPANY = Company(
    "Larkspur",
    DOMAIN,
    {
        "alex": Employee("Alex Moreno", "Site Reliability Engineer", "Reliability"),
        "sarah": Employee("Sarah Chen", "Senior SRE Lead", "Reliability"),
        "imani": Employee("Imani Brooks", "Security Lead", "Security"),
        DUTY_MANAGER: Employee("Noor Rahman", "Duty Manager", "Operations"),
        **ENGINEERS,
    },
)
VENDOR = "advisories@tidewater.example"
AMENDMENT = "Signed minute from the operations review"
CHANNELS = {
    "alerts": "Monitoring and pages",
    "incident-warroom": "Responders talk here",
    "changes": "Change requests",
    "reliability": "The desk and follow-ups",
}


def name(key: str) -> str:
    return COMPANY.people[key].name
