"""Bills for what the factory takes in: flour and packaging."""

from dataclasses import replace
from datetime import date, timedelta
from random import Random
from typing import NamedTuple

from .case import Case, Trade
from .company import brief, clock
from .records import Finding, Row
from .transport import at_the_gate

_BRIDGES = ("North bridge", "South bridge")
_ITEMS = "{Baguette sleeves|Cake boxes|Bloomer bags|Sandwich wedges|Pasty bags}"


class Tanker(NamedTuple):
    ticket: Row
    sample: Row
    tonnes: float


def _ticket(case: Case, on: date, minute: int, vehicle: str, scale: str, tonnes: float) -> Row:
    tare = Random(vehicle).randrange(13800, 15200, 20)
    gross = tare + round(tonnes * 1000)
    ticket = case.record("Weighbridge", on, clock(minute), vehicle, scale, gross, tare)
    text = f"{brief(on)}, bread flour, your ticket {ticket.ref}, tonnes"
    case.charge(text, tonnes, earlier=on < case.on(0))
    return ticket


def _tanker(case: Case, on: date, scale: str = "") -> Tanker:
    rng, vehicle = case.rng, case.names.registration()
    came, tonnes = rng.randint(330, 600), rng.choice((20, 22, 24, 25))
    at_the_gate(case, on, vehicle, came)
    ticket = _ticket(case, on, came + 6, vehicle, scale or rng.choice(_BRIDGES), tonnes)
    protein = round(case.figures["protein"] + rng.uniform(0.1, 0.7), 1)
    sample = case.record("Laboratory", on, vehicle, protein, rng.randint(132, 143) / 10)
    return Tanker(ticket, sample, tonnes)


def _tankers(case: Case) -> None:
    for on in (case.weekday(-28, -1), case.weekday(), case.weekday()):
        _tanker(case, on)


def scale_reads_heavy(case: Case, live: bool) -> Finding:
    """The scale that weighed a load was later found to be out. An error in proportion to the
    weight overstates the net. A fixed error is in gross and tare alike, and cancels."""
    scale, percent = case.names.reference("Hired pads W"), case.rng.choice((2, 2.5, 4))
    tanker = _tanker(case, case.weekday(14, 25), scale)
    since = f"Out since the load cell was changed on {brief(case.weekday(7, 11))}. Reset"
    checks = [
        case.record("Instrument checks", case.lately, scale, load, shown, since, late=True)
        for load in (10_000, 40_000)
        for shown in [round(load * (1 + percent / 100) if live else load + percent * 100)]
    ]
    excess = tanker.tonnes * percent / (100 + percent)
    # The true weight may be rounded to the scale's 20 kg, or the error taken off what it showed.
    leeway = round((tanker.tonnes * percent / 100 - excess + 0.02) * case.rate) * live
    return Finding(round(excess * case.rate) * live, (tanker.ticket, *checks), leeway=leeway)


def retest_reassigned(case: Case, live: bool) -> Finding:
    """A repeat test put a load under the agreed protein, which earns the allowance. That is lost
    again if the laboratory's row is corrected in place to be of another load's sample."""
    on, least = case.weekday(14, 22), case.figures["protein"]
    tanker, low = _tanker(case, on), round(least - case.rng.uniform(0.2, 0.5), 1)
    other = case.record("Laboratory", on, case.names.registration(), least, 13.8)
    repeat = case.record("Laboratory", case.on(25), f"Repeat of {tanker.sample.ref}", low, 13.8)
    finding = case.not_owed(tanker.tonnes * case.prices["allowance"], tanker.sample, repeat)
    if live:
        return replace(finding, undone_by=case.correct(repeat, 2, f"Repeat of {other.ref}"))
    case.correct(repeat, 4, 13.6)
    return finding


def _delivery(case: Case, on: date) -> Row:
    item, count = case.say(_ITEMS), case.rng.randrange(80, 200, 10)
    order = case.record(
        "Purchase orders", on - timedelta(8), f"{item}, cases", count, "DAP factory"
    )
    vehicle = case.names.registration()
    at_the_gate(case, on, vehicle, case.rng.randint(420, 900), 40)
    case.charge(f"{brief(on)}, {item}, your order {order.ref}", count, earlier=on < case.on(0))
    return case.record("Goods in", on, order.ref, vehicle, count, case.names.reference("L"))


def _deliveries(case: Case) -> None:
    for on in (case.weekday(-28, -1), case.weekday()):
        _delivery(case, on)


def _sent_back(case: Case) -> str:
    return case.say(
        "{Seams splitting|Ink rubs off|Glue not holding}, {went back|sent back to maker}"
    )


def rebate_reached(case: Case, live: bool) -> Finding:
    """Ordinary receipts under an order and its repeats, each of which names only the one before,
    add up to the quantity that earns the rebate."""
    rng, rows = case.rng, [_delivery(case, case.weekday())]
    orders = [rows[0].cells[2]]
    for offset in (25, 26, 27):
        terms = f"As {orders[-1]}, repeat", 600, "DAP factory"
        orders.append(case.record("Purchase orders", case.on(offset), *terms).ref)
    for order, on in zip(
        orders[1:] * 3, [*(case.recently() for _ in range(8)), case.lately], strict=True
    ):
        vehicle, count = case.names.registration(), rng.randrange(110, 200, 10)
        at_the_gate(case, on, vehicle, rng.randint(420, 900), 40)
        rows.append(case.record("Goods in", on, order, vehicle, count, case.names.reference("L")))
    total = sum(int(row.cells[4]) for row in rows)
    case.figures["cases"] = (total - 1) // 100 * 100 if live else total // 100 * 100 + 100
    return case.not_owed(case.prices["rebate"] * live, *rows)


def uncredited_return(case: Case, live: bool) -> Finding:
    """Goods on the last bill went back as faulty after it was paid in full. Their credit comes off
    this bill, unless the supplier has refunded it to the bank."""
    receipt, count = _delivery(case, case.weekday(-21, -1)), case.rng.randint(12, 45)
    on, lot = case.weekday(16, 18), receipt.cells[-1]
    returned = case.record("Stock adjustments", on, lot, -count, _sent_back(case))
    finding = case.not_owed(count * case.rate, receipt, returned)
    refund = case.transfer("REFUND"), "", finding.less / 100
    if not live:
        return Finding(0, (*finding.rows, case.record("Bank statement", case.on(24), *refund)))
    return case.perhaps_undone(finding, "Bank statement", case.lately, *refund)


TRADES = (
    Trade("flour", _tankers, (scale_reads_heavy, retest_reassigned)),
    Trade("packaging", _deliveries, (uncredited_return, rebate_reached)),
)
