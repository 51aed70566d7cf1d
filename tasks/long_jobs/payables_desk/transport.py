"""Bills for vehicles: van hire, the garage and haulage."""

from dataclasses import replace
from datetime import date, timedelta
from typing import NamedTuple

from .case import Case, Trade
from .company import PERIOD, brief, clock
from .logs import daily, from_offset
from .records import Answer, Finding, Row

_JOBS = ("Clutch renewed", "Alternator renewed", "Water pump renewed", "Starter motor renewed")
_CUSTOMER = "{Stores|Wholesale|Caterers|Farm Shops}"


class Van(NamedTuple):
    row: Row
    registration: str
    chassis: str


def _van(case: Case, held: str, listed: date | None = None, chassis: str = "") -> Van:
    registration, chassis = case.names.registration(), chassis or case.names.serial()
    row = case.record("Fleet", listed or case.long_ago(), registration, chassis, held)
    return Van(row, registration, chassis)


def _driver(case: Case, van: Van) -> tuple[str, Row]:
    name, since = case.names.person(), case.on(-case.rng.randint(40, 300))
    return name, case.record("Van allocations", since, name, van.row.ref)


def _hired_van(case: Case, off: range = range(0)) -> tuple[Van, str, list[Row]]:
    van = _van(case, "Hired")
    case.charge_both(f"{van.registration}, panel van, days", PERIOD)
    return van, _driver(case, van)[0], daily(case, "Van trips", van.row.ref, off)


def van_went_quiet(case: Case, live: bool) -> Finding:
    """A hired van's daily trips stop, and Transport says why if asked. Hire ends on the day that
    it went back, and runs on if only its tracker has failed."""
    last = case.rng.randint(7, 21)
    van, driver, trips = _hired_van(case, from_offset(last + 1))
    what = "went back to the hirer" if live else "is still with us, but its tracker died"
    text = f"{van.registration} ({van.row.ref}) {what} on {brief(case.on(last))}."
    names = {van.registration, van.registration.replace(" ", ""), van.row.ref, driver}
    case.answers.append(Answer(("tomasz",), frozenset(names), text, range(case.day, case.last + 1)))
    return case.not_owed(case.days_after(case.on(last)) * case.rate * live, van.row, trips[-1])


def relief_van(case: Case, live: bool) -> Finding:
    """A van that stands in for one in the hirer's workshop is free. One that is taken on other
    days, for another driver, is an extra hire."""
    first, days = case.weekday(14, 18), case.rng.randint(4, 8)
    last, off = first + timedelta(days - 1), first - timedelta(0 if live else 14)
    offset = (off - case.on(0)).days
    van, driver, _ = _hired_van(case, range(offset, offset + days))
    report = case.say(
        "{Gearbox whining|Loses power uphill|Side door jammed}, into the hirer's workshop"
    )
    defect = case.record("Defects", off, van.row.ref, report, str(off + timedelta(days)))
    extra = _van(case, "Hired", first)
    start = (first - case.on(0)).days
    daily(case, "Van trips", extra.row.ref, range(start), start + days - 1)
    who = driver if live else case.names.person()
    allocation = case.record("Van allocations", first, who, extra.row.ref)
    if live:
        case.record("Van allocations", last + timedelta(1), driver, van.row.ref)
    line = case.charge(f"{extra.registration}, panel van, {brief(first)} to {brief(last)}", days)
    return case.not_owed(line.net * live, defect, allocation)


def _job(case: Case, van: Van, on: date, work: str = "", hours: int = 0) -> int:
    text = f"{brief(on)}, {van.registration}: {work or case.rng.choice(_JOBS)}, hours"
    return case.charge(text, hours or case.rng.randint(3, 7), earlier=on < case.on(0)).net


def _own_van(case: Case) -> tuple[Van, Row]:
    van = _van(case, "Owned")
    bought = date.fromisoformat(str(van.row.cells[1]))
    return van, case.record("Assets", bought, "Panel van", van.chassis, "Transport", 12)


def _jobs(case: Case) -> None:
    for on in (case.weekday(-28, -1), case.weekday()):
        van, _ = _own_van(case)
        _driver(case, van)
        _job(case, van, on)


def new_plates(case: Case, live: bool) -> Finding:
    """The last bill charged for the same job. It is under guarantee if the van is the same one
    with new plates, which the chassis number shows."""
    (old, _), work = _own_van(case), case.rng.choice(_JOBS)
    new = _van(case, "Owned", case.weekday(0, 4), old.chassis if live else "")
    _driver(case, new)
    _job(case, old, case.weekday(-28, -8), work)
    return case.not_owed(_job(case, new, case.weekday(9, 25), work) * live, old.row, new.row)


def private_car(case: Case, live: bool) -> Finding:
    """The vehicle is not on the fleet list. It is ours all the same if the asset register has it,
    and it is not if an employee claims mileage for it."""
    registration, on = case.names.registration(), case.weekday(0, 9)
    line = case.charge(f"{brief(case.weekday(14, 25))}, {registration}: {_JOBS[0]}, hours", 5)
    plate = registration.replace(" ", "")
    if live:
        owner = case.employee(case.names.person(), "Area manager", "Head office").ref
        row = case.record("Expenses paid", on, owner, 58.5, f"130 miles in my own car, {plate}")
    else:
        row = case.record("Assets", on, f"Used van {plate}", case.names.serial(), "Transport", 0)
    return case.not_owed(line.net * live, row)


def rework_overdue(case: Case, live: bool) -> Finding:
    """A van went back under guarantee, and the garage's days count from when it fetched the van,
    not from the report. A credit is owed when they have run out with the van still off the road."""
    (van, _), work = _own_van(case), case.rng.choice(_JOBS)
    _driver(case, van)
    _job(case, van, case.weekday(0, 18), work)
    fetched = case.rules.date(max(-3, case.late - case.rng.randint(4, 8)))
    report = f"{work.removesuffix(' renewed')} playing up again, told the garage that fitted it"
    told = case.record("Defects", fetched - timedelta(3), van.row.ref, report, "")
    taken = case.record("Defects", fetched, van.row.ref, f"Garage fetched it for {told.ref}", "")
    case.figures["rework"] = case.days_to_ripen(fetched)
    if not live:
        back = [case.correct(row, 4, str(case.lately)) for row in (told, taken)]
        return Finding(0, tuple(back))
    finding = case.not_owed(case.prices["credit"], told, taken)
    return replace(finding, ripens=case.rules.date(case.late))


def at_the_gate(case: Case, on: date, vehicle: str, came: int, stay: int = 85) -> Row:
    """Log a lorry's call at the factory. Times are in minutes."""
    return case.record("Gate log", on, vehicle, clock(came), clock(came + stay))


def _load_out(case: Case, on: date, vehicle: str = "") -> Row:
    vehicle, order = vehicle or case.names.registration(), case.names.reference("SO")
    town = case.names.place()
    at_the_gate(case, on, vehicle, case.rng.randint(300, 900))
    if on < case.on(PERIOD):
        case.charge(f"{brief(on)}, factory to {town}, chilled", earlier=on < case.on(0))
    return case.record("Despatch", on, order, f"{town} {case.say(_CUSTOMER)}", vehicle)


def _loads(case: Case) -> None:
    for on in (case.weekday(-28, -1), case.weekday(), case.weekday()):
        _load_out(case, on)


def carriage_paid(case: Case, live: bool) -> Finding:
    """The lorry brought goods that we had ordered. On delivered terms (DAP, DDP, CPT) the seller
    bears the carriage, and on EXW or FCA we do. The order's latest terms count."""
    on, vehicle = case.weekday(), case.names.registration()
    terms = case.say("{DAP|DDP|CPT} factory" if live else "{EXW|FCA} seller's works")
    item, count = case.say("{Butter|Sultanas|Cheddar}, pallets"), case.rng.randint(18, 24)
    order = case.record("Purchase orders", on - timedelta(9), item, count, terms)
    at_the_gate(case, on, vehicle, case.rng.randint(300, 900))
    receipt = case.record("Goods in", on, order.ref, vehicle, count, case.names.reference("L"))
    case.charge(f"{brief(on)}, {case.names.place()} to factory, {vehicle}")
    finding = case.not_owed(case.rate * live, receipt, order)
    amended = f"Variation to {order.ref}, price cut", count, "EXW seller's works"
    return case.perhaps_undone(finding, "Purchase orders", on - timedelta(3), *amended)


def loads_add_up(case: Case, live: bool) -> Finding:
    """The lorries that took the billed loads go on taking others, which are not billed yet.
    Together they reach the number that earns a free load."""
    loads = [
        row for row in case.rows if row.tab == "Despatch" and str(row.cells[1]) >= str(case.on(0))
    ]
    lorries = [row.cells[4] for row in loads]
    turns = sorted(
        {(case.recently(), case.rng.choice(lorries)) for _ in range(12)}
        | {(case.lately, lorries[0])}
    )
    loads += [_load_out(case, on, str(lorry)) for on, lorry in turns]
    case.figures["loads"] = len(loads) + (not live)
    return case.not_owed(case.rate * live, *loads)


TRADES = (
    Trade("van_hire", _hired_van, (relief_van, van_went_quiet)),
    Trade("garage", _jobs, (new_plates, private_car, rework_overdue)),
    Trade("haulage", _loads, (carriage_paid, loads_add_up)),
)
