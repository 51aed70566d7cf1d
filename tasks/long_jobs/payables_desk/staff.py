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


def _worker(
    case: Case, week: int, job: str = "operative", price: int | None = None, day_off: int = _SHIFTS
) -> Worker:
    """Somebody from the agency who works five shifts in one week of the period."""
    name, number, monday = case.names.person(), case.names.insurance_number(), case.on(7 * week)
    badge = case.record("Temporary badges", monday, name, number)
    start = case.rng.choice((6, 14)) * 60
    for shift in (each for each in range(_SHIFTS + 1) if each != day_off):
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


def badge_passed_on(case: Case) -> Finding:
    """The worker's badge was clocked for five shifts, but the key book has it going to one of our
    own staff after three. The last two were not the agency's."""
    week, packer = case.rng.randint(0, 3), case.names.person()
    worker = _worker(case, week, day_off=3)
    shifts = [row for row in case.rows if row.cells[2] == worker.badge.ref]
    case.employee(packer, "Packer", "Factory")
    handed = case.record("Key book", case.on(7 * week + 3), worker.badge.ref, packer)
    text = f"{worker.name} did three shifts, and then our own {packer} had the badge."
    case.confirm("hattie", text, worker.name, worker.badge.ref, packer)
    return case.not_owed(2 * _SHIFT_HOURS * case.rate, worker.badge, handed, *shifts[-2:])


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


def _login(name: str) -> str:
    return name.lower().replace(" ", ".")


def _seat(case: Case, name: str = "") -> Row:
    name = name or case.names.person()
    case.charge_both(f"Seat, {_login(name)}")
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


def _under_new_surname(case: Case, person: Row) -> Row:
    name, *rest = person.cells[2:]
    name = case.names.person(str(name).split()[0])
    return case.record("Staff", case.weekday(-700, -200), name, *rest)


def left_under_new_number(case: Case) -> Finding:
    """The seat's holder has a later row on the staff list, with another surname and the same NI
    number. Under that payroll number they left before the period began."""
    later = _under_new_surname(case, person := _seat(case))
    left = case.record("Staff changes", case.weekday(-26, -3), later.ref, "Left the company")
    return case.not_owed(case.rate, person, later, left)


def two_seats_one_person(case: Case) -> Finding:
    """Two logins belong to one person under two surnames, as the NI number shows. The price is for
    each person."""
    later = _under_new_surname(case, person := _seat(case))
    case.charge(f"Seat, {_login(str(later.cells[2]))}")
    return case.not_owed(case.rate, person, later)


TRADES = (
    Trade("agency", _workers, (certificate_lapsed, induction_earned_back), (badge_passed_on,)),
    Trade("software", _seats, (prepaid_module,), (left_under_new_number, two_seats_one_person)),
)
