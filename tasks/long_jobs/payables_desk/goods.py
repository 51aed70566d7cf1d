"""Cases about what was really received."""

from .case import Case
from .company import GOODS, ORDERS, REGISTER, WAREHOUSE, pounds, with_vat, written
from .history import aside, called, on_record
from .records import Notice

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


def returned_before_run(case: Case) -> None:
    invoice, order = case.goods_invoice(case.day(0, 1))
    day, back = case.day(2, 3), order.quantity // 10
    case.approve(invoice)
    case.goods_move(order, -back, day, _RETURNED)
    case.hold(invoice, case.rules.quantity_owner, day)
    case.credit(invoice, case.day(7, 8), back * order.price, f"{back} returned.")
    case.why = "Goods went back after the invoice was approved."


def returned_after_run(case: Case) -> None:
    invoice, order = case.goods_invoice(case.day(0, 2))
    day, back = case.run + 1, order.quantity // 20 * case.rng.randint(1, 4)
    case.approve(invoice)
    case.goods_move(order, -back, day, _RETURNED)
    amount = with_vat(back * order.price)
    text = f"Goods on {invoice.number} went back. Please send a credit note for {pounds(amount)}."
    case.notices.append(Notice(case.supplier.email, day, day, invoice.names, text, amount))
    case.why = "Goods went back after the invoice was paid, so a credit note must be asked for."


def receipt_misbooked(case: Case) -> None:
    invoice, order = case.goods_invoice(case.day(1, 2))
    back = order.quantity // 5
    aside(
        case,
        case.start,
        WAREHOUSE,
        f"The last delivery from {called(case)} was {{booked in full|keyed as complete}}, but "
        f"{{a recount shows it was|when we broke the pallets down it was}} {back} short. {{The "
        "system won't let me amend the receipt|The receipt is locked now, so this is the record}.",
        late=invoice.day > case.start + 1,
    )
    case.hold(invoice, case.rules.quantity_owner)
    case.credit(invoice, case.day(6, 8), back * order.price, f"{back} not delivered.")
    case.why = "The receipt shows the full quantity, but Tomasz had said that it was short."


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


def order_billed_before(case: Case) -> None:
    order = case.order(delivered := case.ago(26, 30))
    part = order.quantity // 2
    case.receive(order, part, delivered)
    earlier = case.paid_before(delivered, part * order.price, order)
    dated, extra = case.invoice_date(), order.quantity // 10
    case.receive(order, part - extra, case.rules.calendar.add(dated, -1))
    invoice = case.invoice(case.day(0, 1), dated, order, (order.item, part, order.price))
    case.cite(0, f"{earlier} in {REGISTER}", earlier, REGISTER, None)
    case.cite(0, f"{order.number} in {ORDERS}", order.number, ORDERS, None)
    case.hold(invoice, case.rules.quantity_owner)
    case.credit(invoice, case.day(6, 8), extra * order.price, f"{extra} not delivered.")
    case.why = f"With {earlier}, more has been billed on the order than was received."
