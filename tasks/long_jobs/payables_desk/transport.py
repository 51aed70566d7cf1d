"""Bills for vehicles: van hire, the garage and haulage."""

from datetime import date, timedelta
from typing import NamedTuple

from .case import Case, Trade
from .company import PERIOD, brief, clock
from .records import Finding, Row

_JOBS = ("Clutch renewed", "Alternator renewed", "Water pump renewed", "Starter motor renewed")
_CRASHES = (
    "{Hit from behind at lights|Skidded into a wall|Struck by a reversing lorry}, nobody hurt"
)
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


def _hired_van(case: Case) -> tuple[Van, str, Row]:
    van = _van(case, "Hired")
    case.charge_both(f"{van.registration}, panel van, days", PERIOD)
    return van, *_driver(case, van)


def written_off(case: Case, live: bool) -> Finding:
    """Hire ends on the day that a van is damaged beyond repair. The claim names only the driver,
    so it matters which van that driver had on the day."""
    _, driver, allocation = _hired_van(case)
    on = case.weekday(9, 21)
    if not live:
        other = _van(case, "Owned").row.ref
        allocation = case.record("Van allocations", on - timedelta(4), driver, other)
    outcome = case.say("{Engineer's report in: category B|Uneconomic to repair, gone for salvage}")
    claim = case.record("Motor claims", on, driver, case.say(_CRASHES), outcome, late=True)
    return case.not_owed(case.days_after(on) * case.rate * live, claim, allocation)


def relief_van(case: Case, live: bool) -> Finding:
    """A van that stands in for one in the hirer's workshop is free. One that is taken on other
    days, for another driver, is an extra hire."""
    van, driver, _ = _hired_van(case)
    first, days = case.weekday(14, 18), case.rng.randint(4, 8)
    last, off = first + timedelta(days - 1), first - timedelta(0 if live else 14)
    report = case.say(
        "{Gearbox whining|Loses power uphill|Side door jammed}, into the hirer's workshop"
    )
    defect = case.record("Defects", off, van.row.ref, report, str(off + timedelta(days)))
    extra = _van(case, "Hired", first)
    who = driver if live else case.names.person()
    allocation = case.record("Van allocations", first, who, extra.row.ref)
    if live:
        case.record("Van allocations", last + timedelta(1), driver, van.row.ref)
    line = case.charge(f"{extra.registration}, panel van, {brief(first)} to {brief(last)}", days)
    return case.not_owed(line.net * live, defect, allocation)


def bought_out(case: Case, live: bool) -> Finding:
    """Hire ends on the day that we buy the van, which the asset register lists by its chassis."""
    van, _, _ = _hired_van(case)
    on = case.weekday(7, 21) if live else case.on(PERIOD)
    asset = case.record("Assets", on, "Panel van, used", van.chassis, "Transport", 0, late=True)
    return case.not_owed(case.days_after(on) * case.rate * live, asset, van.row)


def _job(case: Case, van: Van, on: date, work: str = "", hours: int = 0) -> int:
    text = f"{brief(on)}, {van.registration}: {work or case.rng.choice(_JOBS)}, hours"
    return case.charge(text, hours or case.rng.randint(3, 7), earlier=on < case.on(0)).net


def _own_van(case: Case, what: str = "Panel van") -> tuple[Van, Row]:
    van = _van(case, "Owned")
    bought = date.fromisoformat(str(van.row.cells[1]))
    return van, case.record("Assets", bought, what, van.chassis, "Transport", 12)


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


def van_sold(case: Case, live: bool) -> Finding:
    """The van has been sold, as the moves of its asset tag show. Work after the sale is for its
    new owner to pay."""
    van, asset = _own_van(case)
    early, later = case.weekday(0, 9), case.weekday(14, 25)
    sold, worked = (early, later) if live else (later, early)
    buyer = f"Sold to {case.names.person()}"
    move = case.record("Asset moves", sold, asset.ref, "Transport", buyer, late=True)
    return case.not_owed(_job(case, van, worked) * live, van.row, asset, move)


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


def insurer_paid(case: Case, live: bool) -> Finding:
    """The insurer has met part of an accident repair. That comes off the bill if it went to the
    garage, and not if it came to us."""
    van, _ = _own_van(case)
    (driver, allocation), on = _driver(case, van), case.weekday(0, 9)
    net = _job(case, van, case.weekday(14, 25), "Panels repaired and painted", 11)
    share = net - case.rng.choice((250, 350, 500)) * 100
    outcome = f"Closed. £{share / 100:.2f} paid to {'repairer' if live else 'policyholder'}"
    claim = case.record("Motor claims", on, driver, case.say(_CRASHES), outcome, late=True)
    return Finding(share * live, (claim, allocation))


def at_the_gate(case: Case, on: date, vehicle: str, came: int, stay: int = 85) -> Row:
    """Log a lorry's call at the factory. Times are in minutes."""
    return case.record("Gate log", on, vehicle, clock(came), clock(came + stay))


def _load_out(case: Case, on: date, vehicle: str = "") -> Row:
    vehicle, order = vehicle or case.names.registration(), case.names.reference("SO")
    town = case.names.place()
    at_the_gate(case, on, vehicle, case.rng.randint(300, 900))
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


def spoiled_load(case: Case, live: bool) -> Finding:
    """We credited a customer for a whole load. No carriage is owed if it was spoiled on the road,
    and it is owed if the fault was the factory's."""
    order = (load := _load_out(case, case.weekday(14, 25))).cells[2]
    why = (
        "{left us at 3°C, probed at 12°C on arrival|trailer fridge was off, all binned}"
        if live
        else "{wrong date code printed|we packed the wrong filling}"
    )
    details, net = f"Credit, all of {order}: {case.say(why)}", -case.rng.randrange(2200, 6400)
    customer = f"Account {case.names.reference('C')}"
    credit = case.record("Sales ledger", case.lately, customer, net, details, late=True)
    return case.not_owed(case.rate * live, load, credit)


def own_lorry(case: Case, live: bool) -> Finding:
    """The haulier is owed for a load only if it carried it, and not if the load left on a vehicle
    that was then ours."""
    ours, asset = _own_van(case, "Refrigerated lorry")
    load = _load_out(case, case.weekday(9, 25), ours.registration if live else "")
    finding = case.not_owed(case.rate * live, load, ours.row)
    sale = asset.ref, "Transport", "Sold to our haulier"
    return case.perhaps_undone(finding, "Asset moves", case.weekday(0, 4), *sale)


TRADES = (
    Trade("van_hire", _hired_van, (written_off, relief_van, bought_out)),
    Trade("garage", _jobs, (new_plates, van_sold, private_car, insurer_paid)),
    Trade("haulage", _loads, (carriage_paid, spoiled_load, own_lorry)),
)
