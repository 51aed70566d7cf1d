"""Cases about what a thing should cost."""

from random import Random

from dayjob import Evidence
from dayjob.worlds import Mail, spin

from .case import Amendment, Case
from .company import BUYER, CONTROLLER, WEEK, Rules, at, pounds, written
from .papers import template
from .records import Invoice, Order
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


def _credited(case: Case, invoice: Invoice, order: Order, price: int, day: int) -> None:
    excess = (invoice.lines[0][2] - price) * order.quantity
    case.credit(invoice, day, excess, f"unit price corrected to {pounds(price)}.")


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
