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


def _van(case: Case, held: str, listed: date | None = None) -> Van:
    registration, chassis = case.names.registration(), case.names.serial()
    row = case.record("Fleet", listed or case.long_ago(), registration, chassis, held)
    return Van(row, registration, chassis)


def _driver(case: Case, van: Van) -> tuple[str, Row]:
    name, since = case.names.person(), case.on(-case.rng.randint(40, 300))
    return name, case.record("Van allocations", since, name, van.row.ref)


def _hired_van(
    case: Case, off: range = range(0), idle: range = range(0)
) -> tuple[Van, str, list[Row]]:
    van = _van(case, "Hired")
    case.charge_both(f"{van.registration}, panel van, days", PERIOD)
    return van, _driver(case, van)[0], daily(case, "Van trips", van.row.ref, off, idle=idle)


def van_stood_still(case: Case) -> Finding:
    """A hired van has a trip for every day, but from one day on they are all of no miles.
    Transport says why if asked. Hire ends on the day that it went back."""
    last = case.rng.randint(7, 21)
    van, driver, trips = _hired_van(case, idle=from_offset(last + 1))
    what = f"went back to the hirer on {brief(case.on(last))}. Our tracker is in my drawer"
    text = f"{van.registration} ({van.row.ref}) {what}."
    names = {van.registration, van.registration.replace(" ", ""), van.row.ref, driver}
    case.answers.append(Answer(("tomasz",), frozenset(names), text, range(case.day, case.last + 1)))
    days = case.days_after(case.on(last))
    return case.not_owed(days * case.rate, van.row, *trips[last : last + 3])


def van_bought(case: Case) -> Finding:
    """The asset register has the hired van's chassis, so we bought it. Hire ends on that day,
    though the fleet list was not revised and the trips go on."""
    (van, _, _), on = _hired_van(case), case.weekday(4, 18)
    asset = case.record("Assets", on, "Panel van", van.chassis, "Transport", 0)
    text = f"We bought {van.registration} from the hirer on {brief(on)}."
    case.confirm("tomasz", text, van.registration, van.row.ref, van.chassis, asset.ref)
    return case.not_owed(case.days_after(on) * case.rate, van.row, asset)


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


def van_sold(case: Case) -> Finding:
    """The van is still on the fleet list, but the asset with its chassis had been sold before the
    job. The garage is owed only for our own vehicles."""
    (van, asset), on = _own_van(case), case.weekday(-40, -10)
    sale = case.record("Asset moves", on, asset.ref, "Transport", "Sold")
    text = f"We sold {van.registration} to its driver on {brief(on)}."
    case.confirm("tomasz", text, van.registration, van.row.ref, asset.ref)
    return case.not_owed(_job(case, van, case.weekday()), van.row, asset, sale)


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


def _load_out(case: Case, on: date, vehicle: str = "", *, came: bool = True) -> Row:
    vehicle, order = vehicle or case.names.registration(), case.names.reference("SO")
    town = case.names.place()
    if came:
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


def own_lorry(case: Case) -> Finding:
    """The billed load did leave, but on a vehicle that is on our own fleet list. The haulier did
    not carry it."""
    lorry = _van(case, "Owned")
    load = _load_out(case, case.weekday(), lorry.registration)
    text = f"Load {load.ref} went on our own lorry, {lorry.registration}, with our driver."
    case.confirm("tomasz", text, load.ref, lorry.registration, str(load.cells[3]).split()[0])
    return case.not_owed(case.rate, load, lorry.row)


def load_never_left(case: Case) -> Finding:
    """Despatch lists the billed load, but its lorry is not in the gate log, as every other is.
    The booking was cancelled, which is free."""
    load = _load_out(case, case.weekday(), came=False)
    text = f"Load {load.ref} was cancelled, and no lorry came for it."
    case.confirm("tomasz", text, load.ref, load.cells[4], str(load.cells[3]).split()[0])
    return case.not_owed(case.rate, load)


TRADES = (
    Trade("van_hire", _hired_van, (relief_van,), (van_stood_still, van_bought)),
    Trade("garage", _jobs, (rework_overdue,), (van_sold,)),
    Trade("haulage", _loads, (carriage_paid, loads_add_up), (own_lorry, load_never_left)),
)
