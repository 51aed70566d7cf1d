"""Bills that go by the person: agency workers and software seats."""

from datetime import timedelta
from typing import NamedTuple

from .case import Case, Trade
from .company import brief, clock
from .records import Finding, Row

_SHIFT_HOURS, _SHIFTS = 8, 5
# An add-on, as the bill and as its buyer call it.
_MODULES = (
    ("Workforce Scheduling", "rota planner"),
    ("Demand Forecasting", "bake-plan predictor"),
    ("Insight Dashboards", "sales charts"),
)


class Worker(NamedTuple):
    name: str
    insurance_number: str
    badge: Row


def _worker(case: Case, week: int, job: str = "operative", price: int | None = None) -> Worker:
    """Somebody from the agency who works five shifts in one week of the period."""
    name, number, monday = case.names.person(), case.names.insurance_number(), case.on(7 * week)
    badge = case.record("Temporary badges", monday, name, number)
    start = case.rng.choice((6, 14)) * 60
    for shift in range(_SHIFTS):
        times = clock(start), clock(start + _SHIFT_HOURS * 60 + 30)
        case.record("Clockings", monday + timedelta(shift), badge.ref, *times)
    text = f"{name}, {job}, week of {brief(monday)}, hours"
    case.charge(text, _SHIFTS * _SHIFT_HOURS, price, earlier=week < 0)
    return Worker(name, number, badge)


def _workers(case: Case) -> None:
    _worker(case, case.rng.randint(-4, -1))
    _worker(case, case.rng.randint(0, 3))


def certificate_lapsed(case: Case, live: bool) -> Finding:
    """The driver's rate is owed only while the lift truck certificate is current. After it has
    run out, and unless it was renewed, the hours are owed at the ordinary rate."""
    worker = _worker(case, case.rng.randint(0, 3), "lift truck driver", case.prices["driver"])
    passed, months = case.on(-case.rng.randint(760, 1000)), 24 if live else 36
    course = case.record("Training", passed, worker.insurance_number, "Counterbalance B1", months)
    case.record("Training", case.on(-60), worker.insurance_number, "Manual handling", 36)
    premium = (case.prices["driver"] - case.rate) * _SHIFTS * _SHIFT_HOURS
    finding = case.not_owed(premium * live, worker.badge, course)
    renewal = worker.insurance_number, "Counterbalance B1 refresher", 36
    return case.perhaps_undone(finding, "Training", case.weekday(-20, -3), *renewal)


def inducted_before(case: Case, live: bool) -> Finding:
    """The agency sent the same person before under another surname, as the NI number shows.
    Induction is not owed again within twelve months."""
    worker = _worker(case, case.rng.randint(0, 3))
    line = case.charge(f"{worker.name}, vetting and induction", 1, case.prices["induction"])
    former = case.names.person(worker.name.split()[0])
    on = case.weekday(-28, -8) if live else case.weekday(-600, -420)
    badge = case.record("Temporary badges", on, former, worker.insurance_number)
    if live:
        case.charge(f"{former}, vetting and induction", 1, line.price, earlier=True)
    return case.not_owed(line.net * live, worker.badge, badge)


def induction_earned_back(case: Case, live: bool) -> Finding:
    """A worker has come back with another badge, as the NI number shows. The shifts on both add
    up to the number at which the agency repays the induction."""
    worker, fee = _worker(case, case.rng.randint(0, 3)), case.prices["induction"]
    case.charge(f"{worker.name}, vetting and induction", 1, fee)
    days = [case.rules.date(day) for day in range(max(-3, case.late - 8), case.late)]
    first, surname = worker.name.split()
    badge = case.record(
        "Temporary badges", days[0], f"{surname}, {first[0]}", worker.insurance_number
    )
    shifts = [case.record("Clockings", day, badge.ref, "06:00", "14:30") for day in days]
    case.figures["shifts"] = _SHIFTS + len(shifts) + (not live)
    return case.not_owed(fee * live, worker.badge, badge, *shifts)


def _seat(case: Case, name: str = "") -> Row:
    name = name or case.names.person()
    case.charge_both(f"Seat, {name.lower().replace(' ', '.')}")
    job = case.say("{Planner|Area manager|Analyst|Trainer|Technologist}")
    return case.employee(name, job, "Head office")


def _seats(case: Case) -> None:
    for _ in range(3):
        person = _seat(case)
        change = case.say("{Hours changed|New home address|Grade raised|Parental leave begins}")
        case.record("Staff changes", case.weekday(-20, 25), person.ref, change)


def prepaid_module(case: Case, live: bool) -> Finding:
    """The add-on was bought for a year by card in the supplier's online shop. It is not owed again
    until that year has run out."""
    (module, plainly), holder = case.rng.choice(_MODULES), case.names.person()
    _seat(case, holder)
    line = case.charge(f"Add-on, {module}", 1, case.prices["module"])
    bought = case.weekday(-26, -3) if live else case.weekday(-392, -369)
    merchant = f"PADDLE.NET* {case.supplier.short[:7].upper()}"
    amount, memo = case.bill.with_vat(line.net * 11) / 100, f"A year of the {plainly}"
    card = case.record("Company cards", bought, holder, merchant, amount, memo, late=live)
    return case.not_owed(line.net * live, card)


TRADES = (
    Trade("agency", _workers, (certificate_lapsed, inducted_before, induction_earned_back)),
    Trade("software", _seats, (prepaid_module,)),
)
