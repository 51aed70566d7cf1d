"""Bills for what the factory takes in: flour and packaging."""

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
    tonnes: float


def _ticket(case: Case, on: date, minute: int, vehicle: str, scale: str, tonnes: float) -> Row:
    tare = Random(vehicle).randrange(13800, 15200, 20)
    gross = tare + round(tonnes * 1000)
    ticket = case.record("Weighbridge", on, clock(minute), vehicle, scale, gross, tare)
    text = f"{brief(on)}, bread flour, your ticket {ticket.ref}, tonnes"
    case.charge(text, tonnes, earlier=on < case.on(0))
    return ticket


def _tanker(case: Case, on: date, scale: str = "", came: int = 0) -> Tanker:
    rng, vehicle = case.rng, case.names.registration()
    came, tonnes = came or rng.randint(330, 600), rng.choice((20, 22, 24, 25))
    at_the_gate(case, on, vehicle, came)
    ticket = _ticket(case, on, came + 6, vehicle, scale or rng.choice(_BRIDGES), tonnes)
    protein = round(case.figures["protein"] + rng.uniform(0.1, 0.7), 1)
    case.record("Laboratory", on, vehicle, protein, rng.randint(132, 143) / 10)
    return Tanker(ticket, tonnes)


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


def weighed_twice(case: Case) -> Finding:
    """One tanker, on one call at the gate, was weighed full on both bridges either side of
    midnight. The last bill paid for its load under the first ticket."""
    first = _tanker(case, case.on(-1), _BRIDGES[0], came=23 * 60 + 45)
    vehicle = str(first.ticket.cells[3])
    second = _ticket(case, case.on(0), 4, vehicle, _BRIDGES[1], first.tonnes)
    text = f"Tickets {first.ticket.ref} and {second.ref} are one load, weighed twice."
    case.confirm("callum", text, first.ticket.ref, second.ref, vehicle)
    return case.not_owed(first.tonnes * case.rate, first.ticket, second)


def last_bill_paid_twice(case: Case) -> Finding:
    """The bank statement has the last bill going out in two runs, though the desk's books list it
    once. The second payment comes off this bill."""
    bill = case.earlier
    again = case.pay(case.on(10), bill.number, bill.billed)
    return Finding(bill.billed, (case.pay_last_bill(), again))


def _delivery(case: Case, on: date, drops: int = 1) -> Row:
    """Receive and bill an order, or the first of its equal `drops`."""
    item, count = case.say(_ITEMS), case.rng.randrange(80, 200, 10)
    order = case.record(
        "Purchase orders", on - timedelta(8), f"{item}, cases", count * drops, "DAP factory"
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


def _return(case: Case) -> Finding:
    receipt, count = _delivery(case, case.weekday(-21, -1)), case.rng.randint(12, 45)
    on, lot = case.weekday(16, 18), receipt.cells[-1]
    returned = case.record("Stock adjustments", on, lot, -count, _sent_back(case))
    return case.not_owed(count * case.rate, receipt, returned)


def uncredited_return(case: Case, live: bool) -> Finding:
    """Goods on the last bill went back as faulty after it was paid in full. Their credit comes off
    this bill, unless the supplier has refunded it to the bank."""
    finding = _return(case)
    refund = case.transfer("REFUND"), "", finding.less / 100
    if not live:
        return Finding(0, (*finding.rows, case.record("Bank statement", case.on(24), *refund)))
    return case.perhaps_undone(finding, "Bank statement", case.lately, *refund)


def credit_paid_out(case: Case) -> Finding:
    """The bank statement has the credit for returned goods, but as money paid out: the credit note
    was paid as if it were a bill. Both the credit and that payment come off."""
    credit = _return(case)
    paid = case.pay(case.on(24), case.names.reference("CN-"), credit.less)
    return Finding(2 * credit.less, (*credit.rows, paid))


def receipt_corrected(case: Case) -> Finding:
    """The receipt agrees with the bill, but a later row takes some of it back, and names it by its
    reference and not by its order. Only what was received is owed."""
    receipt, short = _delivery(case, case.weekday(0, 18)), case.rng.randrange(10, 40, 10)
    cells = f"Miscount on {receipt.ref}", "", -short, ""
    return case.not_owed(
        short * case.rate, receipt, case.record("Goods in", case.weekday(21, 25), *cells)
    )


def receipt_keyed_twice(case: Case) -> Finding:
    """Two receipts add up to the order, but have the same lot and lorry, and the gate log has one
    call. Half of the order never came."""
    first = _delivery(case, case.weekday(7, 9), drops=2)
    order, vehicle, count, _ = first.cells[2:]
    second = case.record("Goods in", on := case.weekday(10, 11), *first.cells[2:])
    case.charge(f"{brief(on)}, balance of your order {order}", int(count))
    text = f"Only {count} cases came on {order}. {second.ref} is {first.ref} keyed again."
    case.confirm("callum", text, order, vehicle, first.ref, second.ref)
    return case.not_owed(int(count) * case.rate, first, second)


TRADES = (
    Trade("flour", _tankers, (scale_reads_heavy,), (weighed_twice, last_bill_paid_twice)),
    Trade(
        "packaging",
        _deliveries,
        (uncredited_return, rebate_reached),
        (credit_paid_out, receipt_corrected, receipt_keyed_twice),
    ),
)
