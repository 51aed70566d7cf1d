"""Cases about what was really received."""

from .case import Case
from .company import (
    CONTROLLER,
    GOODS,
    WAREHOUSE,
    pounds,
    with_vat,
    written,
)
from .history import aside, on_record
from .records import Entry, Notice

_RETURNED = "{Returned, water damage|Sent back, failed inspection|Collected by supplier, faulty}"


def delivery_completed(case: Case) -> None:
    invoice, order = case.goods_invoice(case.day(0, 0), received=0.6)
    case.hold(invoice, case.rules.quantity_owner)
    missing = order.quantity * 2 // 5
    case.goods_move(order, missing // 2, case.start + 1, "{Balance|Back order|Rest of order}")
    day = case.rng.choice((case.run, case.run + 1))
    case.goods_move(order, missing // 2, day, "{Second drop|Late pallet|}")
    case.approve(invoice, day)
    case.why = "The missing goods came in two drops, and only the second completes the order."


def returned_after_run(case: Case) -> None:
    invoice, order = case.goods_invoice(case.day(0, 2))
    day, back = case.run + 1, order.quantity // 20 * case.rng.randint(1, 4)
    case.approve(invoice)
    case.goods_move(order, -back, day, _RETURNED)
    amount = with_vat(back * order.price)
    text = f"Goods on {invoice.number} went back. Please send a credit note for {pounds(amount)}."
    case.notices.append(Notice(case.supplier.email, day, day, invoice.names, text, amount))
    case.why = "Goods went back after the invoice was paid, so a credit note must be asked for."


def smaller_packs(case: Case) -> None:
    invoice, order = case.goods_invoice(case.day(0, 1), received=0)
    booked = case.rules.calendar.add(invoice.dated, -1)
    receipt = case.receive(order, order.quantity // 20, booked, "Counted in outers, not units")
    on_record(
        case,
        "An outer from them holds 20 units, {whatever the item|on every line}.",
        WAREHOUSE,
        where=("comment",),
    )
    on_record(
        case,
        f"{{The packing changes|New packing}}: from {written(case.ago(30, 33))} an "
        "outer {holds|will have} 15 units{, on every line| across the range}.",
        WAREHOUSE,
        where=("mail", "slack"),
        later=True,
    )
    case.cite(invoice.day, f"{receipt} in {GOODS}", receipt, GOODS, None)
    case.hold(invoice, case.rules.quantity_owner)
    day = case.day(5, 7)
    case.goods_move(order, order.quantity // 4, day, "Loose units")
    case.approve(invoice, day)
    case.why = "The receipt is in outers, which now hold 15 units and no longer 20."


def receipt_corrected(case: Case) -> None:
    invoice, order = case.goods_invoice(case.day(0, 1), received=0)
    receipt = case.receive(order, order.quantity, case.rules.calendar.add(invoice.dated, -1))
    day, short = case.day(2, 3), order.quantity // 20
    values = {"Quantity": order.quantity - short}
    case.entries.append(Entry(case.rules.date(day), GOODS, receipt, values))
    case.cite(day, f"{receipt} in {GOODS}", receipt, GOODS, None)
    case.approve(invoice)
    case.hold(invoice, case.rules.quantity_owner, day)
    case.credit(invoice, case.day(6, 8), short * order.price, f"{short} not delivered.")
    case.why = "The quantity on the receipt was lowered after the invoice was approved."


def awaits_certificate(case: Case) -> None:
    item = case.names.rarity()
    invoice, order = case.goods_invoice(case.day(0, 1), item=(f"{item}, tub", 2400))
    aside(
        case,
        -case.rng.randint(30, 60),
        CONTROLLER,
        f"{{After the allergen scare|At the auditors' request}}, any invoice for {item.lower()} is "
        "under my stop, whoever it is from, until a clear lab result for that order is noted in "
        "Goods received.",
    )
    case.hold(invoice, None)
    case.goods_move(order, 0, case.start + 2, "{Sample sent to lab|Lab have the sample}")
    day = case.run + case.rng.randint(0, 1)
    case.goods_move(order, 0, day, "{Lab result clear|Back from lab, all clear}")
    case.approve(invoice, day)
    case.why = f"Maren stopped every invoice for {item.lower()} until the lab has cleared it."
