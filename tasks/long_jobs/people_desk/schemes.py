"""The three schemes of handbook chapter 7: their figures, and the rows that follow from them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date, timedelta

from .company import HOLIDAYS, IT_REQUESTS, LETTERS, PAYROLL, Values

Row = tuple[str, str, date, float | None]  # Ledger, Kind, Date and Amount.
Figures = Mapping[str, int]


@dataclass(frozen=True)
class Term:
    """A figure that can be varied: its two names, how it is written, and what it may be."""

    name: str
    nickname: str
    unit: str
    values: range

    def show(self, value: int) -> str:
        """A value with its unit."""
        return self.unit.format(value)


@dataclass(frozen=True)
class Form:
    """What somebody applied for. `quantity` is in miles, days or pounds, by the scheme."""

    first: date
    last: date
    quantity: int


@dataclass(frozen=True)
class Scheme:
    """`asks` is the form's line for the quantity, and `says` is the same in a covering mail."""

    title: str
    paper: str
    asks: str
    says: str
    quantities: range
    terms: tuple[Term, ...]
    rows: Callable[[Form, Values, Figures], list[Row]]


def _posting(form: Form, record: Values, figures: Figures) -> list[Row]:
    span = (form.first + timedelta(n) for n in range((form.last - form.first).days + 1))
    days = {day for day in span if _works_on(record, day)}
    journeys = 2 * len({day.isocalendar().week for day in days})
    nights = sum(day + timedelta(1) in days for day in days)
    days_pay = record["Salary"] / 52 / len(record["Works"].split())
    daily = days_pay * figures["posting uplift"] / 100 + figures["subsistence"]
    return [
        (PAYROLL, "Travel", form.first, journeys * form.quantity * figures["mileage"] / 100),
        (PAYROLL, "Lodging", form.first, nights * figures["lodging rate"]),
        (PAYROLL, "Posting allowance", form.last, len(days) * daily),
    ]


def _family_leave(form: Form, record: Values, figures: Figures) -> list[Row]:
    weeks = ((form.last - form.first).days + 1) // 7
    full = min(weeks, figures["full-pay period"])
    pay = record["Salary"] / 52 * (full + (weeks - full) * figures["reduced rate"] / 100)
    back = form.last + timedelta(1)
    while not _works_on(record, back):
        back += timedelta(1)
    return [
        (PAYROLL, "Family pay", form.first, pay),
        (PAYROLL, "Contact days", form.last, form.quantity * figures["contact fee"]),
        (PAYROLL, "Return bonus", back, _years(record, back) * figures["return bonus"]),
    ]


def _severance(form: Form, record: Values, figures: Figures) -> list[Row]:
    week = min(record["Salary"] / 52, figures["weekly cap"])
    pay = _years(record, form.last) * figures["severance multiple"] * week
    course = min(form.quantity * figures["retraining share"] / 100, figures["retraining ceiling"])
    return [
        (PAYROLL, "Severance", form.last, pay),
        (PAYROLL, "Retraining", form.last, course),
        (LETTERS, "Leaving", form.last, None),
        (IT_REQUESTS, "Close", form.last, None),
    ]


def _works_on(record: Values, day: date) -> bool:
    return f"{day:%a}" in record["Works"] and day not in HOLIDAYS


def _years(record: Values, day: date) -> int:
    start: date = record["Start date"]
    return day.year - start.year - ((day.month, day.day) < (start.month, start.day))


SCHEMES = {
    "posting": Scheme(
        "Posting",
        "insurance certificate",
        "Distance, one way: {} miles",
        "It is {} miles each way.",
        range(62, 240),
        (
            Term("mileage", "petrol money", "{}p a mile", range(30, 62, 2)),
            Term("lodging rate", "hotel money", "£{} a night", range(60, 124, 4)),
            Term("posting uplift", "away premium", "{}%", range(6, 30, 2)),
            Term("subsistence", "food money", "£{} a day", range(12, 40, 2)),
        ),
        _posting,
    ),
    "family_leave": Scheme(
        "Family leave",
        "eligibility certificate",
        "Contact days: {}",
        "I plan to come in for {} contact days.",
        range(2, 11),
        (
            Term("full-pay period", "weeks on full money", "{} weeks", range(2, 11)),
            Term("reduced rate", "tail-end pay", "{}%", range(30, 80, 5)),
            Term("contact fee", "keeping-in-touch money", "£{} a day", range(80, 170, 5)),
            Term("return bonus", "welcome-back money", "£{} per year served", range(60, 200, 10)),
        ),
        _family_leave,
    ),
    "severance": Scheme(
        "Voluntary severance",
        "adviser's certificate",
        "Fee for the retraining course: £{}",
        "The course that I have found costs £{}.",
        range(1800, 4200, 20),
        (
            Term("severance multiple", "exit formula", "{} weeks per year served", range(2, 8)),
            Term("weekly cap", "limit on a week's pay", "£{}", range(480, 900, 20)),
            Term("retraining share", "part of the course fee we pay", "{}%", range(40, 95, 5)),
            Term("retraining ceiling", "most we put into a course", "£{}", range(1200, 2900, 100)),
        ),
        _severance,
    ),
}
TERMS = [term for scheme in SCHEMES.values() for term in scheme.terms]
