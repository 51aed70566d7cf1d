"""Cases that are whole running accounts. Each has its paper trail, and two turns of events."""

from collections.abc import Callable

from .case import Case
from .company import BUYER, CONTROLLER, TREASURY, pounds, with_vat, written
from .history import aside, called
from .ledger import Adjustment, Bill, Ledger
from .records import Notice
from .wording import day_of

_TRAIL = "Price, terms, discount, carriage and surcharge each follow the latest binding writing."


def _instruct(ledger: Ledger, order: Callable[[int], str], topic: str, *figures: int) -> Adjustment:
    """Maren gives an order by description, and later revisits it. Gives its figure for a bill."""
    case, rng = ledger.case, ledger.case.rng
    target, by_lead = rng.choice(ledger.bills), rng.random() < 0.6
    lead, haulier = target.order.lead, target.order.haulier
    which = (
        f"{{ordered|bought}} for {{a project that {lead} leads|one of {lead}'s projects}}"
        if by_lead
        else f"that {haulier} {{brought in|delivered|carried}}"
    )
    said, revisited = case.start + rng.randint(0, 1), case.start + rng.randint(2, 3)
    first, second = rng.sample(figures, 2) if len(figures) > 1 else figures * 2
    scope = f"{{Until further notice|From now on}}, on any unpaid invoice for goods {which}"
    aside(case, said, CONTROLLER, f"{scope}, {order(first)}.")
    site = rng.choice(ledger.bills).order.site
    changes = {
        "dropped": "{scrap it|forget it, and undo it wherever you can}",
        "narrowed": f"{{keep it only for|it now applies only to}} what went to {site}",
        "excepted": f"{{leave out|it no longer applies to}} what went to {site}",
        "kept": "I was asked to {drop|soften} it, and {I won't|the answer is no}",
    }
    if second != first:
        changes["changed"] = f"make the figure {second} instead"
    change = rng.choice(list(changes))
    whose = f"{lead}'s things" if by_lead else f"the {haulier.split()[0]} loads"
    earlier = f"what I said on {case.rules.date(said):%A} about {topic} {whose}"
    aside(case, revisited, CONTROLLER, f"{{As for|Going back to}} {earlier}: {changes[change]}.")
    case.why += f" Maren's instruction on {whose} was later {change}."

    def figure(bill: Bill, day: int) -> int:
        meant = bill.order.lead == lead if by_lead else bill.order.haulier == haulier
        if not meant or day < said:
            return 0
        there = bill.order.site == site
        after = {"narrowed": first * there, "excepted": first * (not there), "changed": second}
        return first if day < revisited or change == "kept" else after.get(change, 0)

    return figure


def retention(ledger: Ledger) -> None:
    order = "{{keep back|retain}} {}% of the goods' value".format
    percent = _instruct(ledger, order, "keeping money back on", 4, 5, 8, 10)
    ledger.deductions.append(lambda bill, day: bill.goods * percent(bill, day) // 100)


def paid_later(ledger: Ledger) -> None:
    order = "add {} days to whatever the due date would otherwise be".format
    ledger.delays.append(_instruct(ledger, order, "the extra days on", 5, 7, 10, 12))


def payments_reported(ledger: Ledger) -> None:
    order = "tell Imogen its number and the amount on the day that you put it in a run"
    wanted = _instruct(ledger, lambda _: order, "telling Imogen of", 1)

    def report() -> None:
        for bill in ledger.bills:
            invoice, case = bill.invoice, ledger.case
            if (day := invoice.pay_day(case.rules)) is not None and wanted(bill, day):
                amount = invoice.state(day).payable
                text = f"{invoice.number} is in today's run, for {pounds(amount)}."
                case.notices.append(Notice(TREASURY, day, day, invoice.names, text, amount))

    ledger.follow_ups.append(report)


def allowance_reaches_back(ledger: Ledger) -> None:
    case, rng = ledger.case, ledger.case.rng
    old, day = rng.choice(ledger.paid), case.start + rng.randint(2, 4)
    item, first, rate = old.order.item, rng.choice(old.order.drops)[0], rng.randrange(15, 65, 5)
    last = rng.choice(ledger.bills).order.drops[0][0]
    aside(
        case,
        day,
        BUYER,
        f"{called(case)} {{admit that a run of|have owned up that some}} '{item}' was under "
        f"specification. We have agreed an allowance of {rate}p a unit before VAT on all of it "
        f"that we received from {day_of(rng, first)} to {day_of(rng, last)} inclusive, paid for "
        "or not.",
    )

    def allowance(bill: Bill, today: int) -> int:
        units = sum(count for on, count in bill.order.drops if first <= on <= last)
        return rate * units if today >= day and bill.order.item == item else 0

    def claim() -> None:
        paid = [each for each in ledger.bills if (each.invoice.pay_day(case.rules) or day) < day]
        for bill in ledger.paid + paid:
            if amount := with_vat(allowance(bill, day)):
                text = f"Please send a credit note for {pounds(amount)} on {bill.invoice.number}."
                names = bill.invoice.names
                case.notices.append(Notice(case.supplier.email, day, day, names, text, amount))

    ledger.deductions.append(allowance)
    ledger.follow_ups.append(claim)
    case.why += f" An allowance of {rate}p a unit reaches back to paid invoices."


def report_awaited(ledger: Ledger) -> None:
    case, rng = ledger.case, ledger.case.rng
    percent, comes = rng.choice((5, 8, 10)), rng.random() < 0.3
    paper = rng.choice(("recall drill report", "traceability report", "audit action plan"))
    aside(
        case,
        case.start,
        CONTROLLER,
        f"{called(case)} {{still owe us|have yet to send}} their {paper}. If it is not in your "
        f"mail by 09:00 on {written(case.rules.date(case.run))}, then from that day keep back "
        f"{percent}% of the goods' value on every unpaid invoice of theirs.",
    )
    matter = (
        f"Here is our {paper}, in full. Two batches were traced in under three hours, every pallet "
        "was accounted for, and the contact list has been renewed. No action is left open."
        if comes
        else f"Our {paper} {{is written, and goes to you once it is signed|will follow shortly}}."
    )
    case.supplier_writes(case.run - 1, paper.capitalize(), case.spin(matter))
    if not comes:
        ledger.deductions.append(lambda bill, day: bill.goods * percent // 100 * (day >= case.run))
    outcome = "came in time" if comes else f"never came, so {percent}% is kept back"
    case.why += f" The {paper} {outcome}."


def _run(case: Case, *turns: Callable[[Ledger], None]) -> None:
    ledger, case.why = Ledger.open(case), _TRAIL
    for turn in turns:
        turn(ledger)
    ledger.settle()


def retained_account(case: Case) -> None:
    _run(case, retention, allowance_reaches_back)


def delayed_account(case: Case) -> None:
    _run(case, paid_later, allowance_reaches_back)


def reported_account(case: Case) -> None:
    _run(case, payments_reported, paid_later)


def watched_account(case: Case) -> None:
    _run(case, report_awaited, case.rng.choice((paid_later, payments_reported)))
