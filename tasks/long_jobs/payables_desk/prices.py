"""Cases about what a thing should cost."""

from datetime import timedelta
from random import Random

from dayjob import Evidence
from dayjob.worlds import Mail, spin

from .case import Amendment, Case
from .company import BUYER, CONTROLLER, ORDERS, WEEK, Rules, at, pounds, with_vat, written
from .history import CONVERSATIONS, on_record, overtaken, says
from .papers import template
from .records import Comment, Invoice, Order
from .suppliers import CATEGORIES


def amend(rng: Random, rules: Rules, start: int) -> tuple[Amendment, Mail]:
    """The week's amendment, and the controller's newsletter that has it in the middle."""
    tolerance, spared = rng.choice((0.5, 0.75, 1)), rng.choice(CATEGORIES)
    effective = rules.date(start + 1)
    text = spin(
        rng,
        f"{{For|On}} invoices dated {written(effective)} or later, {{the price tolerance is|we "
        f"let a price run over by no more than}} {tolerance}%. {{That is for everyone but|The one "
        f"exception is}} our {spared} suppliers, who get the handbook's figure.",
    )
    news = template("newsletter.md").strip().split("\n\n")
    before, after = (chosen := rng.sample(news, 5))[:3], chosen[3:]
    subject = f"Finance round-up, {written(rules.date(start))}"
    body = "\n\n".join(["All,", *before, text, *after, "Maren"])
    mail = Mail(at(rules.date(start), "08:05"), CONTROLLER, subject, body)
    return Amendment(tolerance, effective, spared, Evidence(subject, quote=text, by=start)), mail


def _rise(invoice: Invoice, order: Order, since_days: int) -> str:
    price, since = pounds(invoice.lines[0][2]), written(order.placed + timedelta(since_days))
    return (
        f"{{I have accepted|We are going along with|Agreed, after some haggling:}} {price} before "
        f"VAT for '{order.item}', {{on orders placed from|for anything we order on or after}} "
        f"{since}. {{Our order forms may show the old figure for a while.|I'll fix the price list "
        "when I get a minute.|}"
    )


def _credited(case: Case, invoice: Invoice, order: Order, price: int, day: int) -> None:
    excess = (invoice.lines[0][2] - price) * order.quantity
    case.credit(invoice, day, excess, f"unit price corrected to {pounds(price)}.")


def agreed_rise(case: Case) -> None:
    invoice, order = case.goods_invoice(case.day(0, 3), markup=case.rng.uniform(6, 11))
    on_record(case, _rise(invoice, order, -case.rng.randint(1, 6)))
    case.approve(invoice)
    case.why = "The price is above the order's, but the buyer had agreed to it."


def rise_postponed(case: Case) -> None:
    invoice, order = case.goods_invoice(case.day(0, 1), markup=case.rng.uniform(6, 11))
    start = written(order.placed + timedelta(case.rng.randint(2, 4)))
    overtaken(
        case,
        _rise(invoice, order, -6),
        f"{{The increase we settled on has been put back|Change of plan on the new price}}: it "
        f"{{only starts with orders placed from|touches nothing ordered before}} {start}.",
    )
    case.hold(invoice, BUYER)
    case.presses(invoice, invoice.day + 1, case.run)
    _credited(case, invoice, order, order.price, case.day(6, 8))
    case.why = "The agreed rise was later put back to a date after this order was placed."


def rise_without_authority(case: Case) -> None:
    invoice, order = case.goods_invoice(case.day(0, 1), markup=case.rng.uniform(6, 11))
    on_record(case, _rise(invoice, order, -3), "callum", where=CONVERSATIONS)
    case.hold(invoice, BUYER)
    says(
        case,
        invoice.day + 1,
        "callum",
        f"{{Please let|Do put}} {invoice.number} through. {{I okayed that price months ago|The "
        "price is the one I gave them}, and {I need them sweet|we can't afford a late delivery}.",
    )
    _credited(case, invoice, order, order.price, case.day(6, 8))
    case.why = "Only Callum accepted the higher price, and he cannot agree prices."


def agreed_cut(case: Case) -> None:
    invoice, order = case.goods_invoice(case.day(0, 2))
    price = round(order.price * case.rng.uniform(0.88, 0.93))
    on_record(
        case,
        f"{{In return for the extra volume|As settled on the call|To match the other quote}}, "
        f"'{order.item}' {{comes down to|is now}} {pounds(price)} before VAT on everything "
        f"ordered from {written(order.placed - timedelta(5))}, whatever our order forms say.",
    )
    case.hold(invoice, BUYER)
    _credited(case, invoice, order, price, case.rng.choice((case.run, case.day(5, 7))))
    case.why = "The invoice matches the order, but a lower price had been agreed."


def price_changed_on_order(case: Case) -> None:
    invoice, order = case.goods_invoice(case.day(0, 1))
    day, price = case.run - 1, round(order.price * case.rng.uniform(0.8, 0.9))
    text = case.spin(
        f"{{This batch was second grade|Quality marked this lot down}}. We keep it, and they "
        f"have agreed to {pounds(price)} each before VAT for the whole order."
    )
    case.comments.append(Comment(case.rules.date(day), ORDERS, order.number, BUYER, text))
    case.cite(day, f"Priya's comment on {order.number}", order.number, ORDERS, text)
    case.approve(invoice)
    case.hold(invoice, BUYER, case.run, earliest=day)
    _credited(case, invoice, order, price, case.day(7, 8))
    case.why = "After the invoice was approved, a lower price was noted on the order's page."


def _near_tolerance(case: Case, day: int, dated: int) -> tuple[Invoice, Order]:
    case.evidence.append((case.start, case.amendment.evidence))
    case.places.append(f"Maren's '{case.amendment.evidence.label}'")
    return case.goods_invoice(day, case.rules.date(dated), markup=1.5)


def tolerance_amended(case: Case) -> None:
    day = case.day(1, 2)
    invoice, order = _near_tolerance(case, day, day)
    case.hold(invoice, BUYER)
    _credited(case, invoice, order, order.price, day + WEEK)
    case.why = "The price is within the handbook's tolerance, but not within the amended one."


def tolerance_spared(case: Case) -> None:
    day = case.day(2, 4)
    invoice, _ = _near_tolerance(case, day, day - 1)
    case.approve(invoice)
    case.why = "The amended tolerance spares this supplier's category."


def carriage(case: Case) -> None:
    first, order = case.goods_invoice(case.day(0, 1))
    second, other = case.goods_invoice(case.day(2, 3))
    values = sorted(each.quantity * each.price for each in (order, other))
    threshold = sum(values) // 2 // 1000 * 1000
    on_record(
        case,
        f"{{No carriage is charged on|Delivery is free for}} any order worth {pounds(threshold)} "
        "or more before VAT.",
        where=("contract", "contract", "scan"),
    )
    for invoice, each in ((first, order), (second, other)):
        charge = case.rng.randrange(45, 140) * 100
        invoice.lines.append((case.spin("{Carriage|Delivery|Pallet freight}"), 1, charge))
        free = each.quantity * each.price >= threshold
        case.approve(invoice, less=with_vat(charge) if free else 0)
    case.why = f"Carriage is not owed on an order of {pounds(threshold)} or more."


def volume_rebate(case: Case) -> None:
    first, _ = case.goods_invoice(case.day(0, 1), dated := case.invoice_date())
    second, _ = case.goods_invoice(case.day(2, 3), case.rules.calendar.add(dated, 1))
    threshold = (case.billed_before + first.billed // 2) // 10_000 * 10_000
    percent = case.rng.choice((3, 4, 5))
    on_record(
        case,
        f"Once invoices dated since {written(case.ago(125, 125))} add up to more than "
        f"{pounds(threshold)} including VAT, Alderwick takes {percent}% off the total of each "
        "later invoice. The invoice that crosses the line is paid in full.",
        where=("contract", "mail", "slack"),
    )
    case.approve(first)
    case.approve(second, less=round(second.billed * percent / 100))
    case.why = f"{first.number} crosses the rebate line, so {percent}% comes off {second.number}."
