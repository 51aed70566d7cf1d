"""Cases about when an invoice falls due, and what comes off it."""

from . import papers
from .case import Case
from .company import CONTROLLER, REGISTER, TREASURY, pounds, with_vat, written
from .history import (
    INTERNAL,
    aside,
    called,
    in_old_thread,
    old_mail,
    on_record,
)
from .records import Notice


def _terms(days: int) -> str:
    return (
        f"{{From now on we settle|It is agreed that we pay|Going forward Alderwick pays}} {days} "
        "days {from|after} the date of the invoice{, in return for the longer contract|}."
    )


def terms_out_of_date(case: Case) -> None:
    """Open the account with terms that an agreement has since replaced."""
    case.open_account(terms=case.rng.choice((28, 30)))
    on_record(case, _terms(case.supplier.terms))
    case.places[-1] += f", which sets terms of {case.supplier.terms} days"


def credit_left_over(case: Case) -> None:
    invoice, _ = case.goods_invoice(case.day(0, 3))
    used, left = case.rng.randrange(300, 800) * 100, case.rng.randrange(60, 200) * 100
    on, number = case.ago(55, 65), f"CN-9{case.names.number()}"
    why = "Annual volume allowance. To be set against our next invoices."
    files = papers.credit_note(case.supplier, number, on, used + left, why)
    subject = case.spin("{Year-end allowance|Document for your accounts team|As promised}")
    old_mail(case, on, subject, "The paperwork we spoke about is attached.", files=files)
    case.cite(0, f"{number}, attached to '{subject}' of {written(on)}", subject, None, number)
    note = f"Sundries. Covered in full by part of {number}"
    earlier = case.paid_before(case.ago(40, 48), used, note=note, less=with_vat(used))
    case.cite(0, f"{earlier} in {REGISTER}", earlier, REGISTER, number)
    case.approve(invoice, less=with_vat(left))
    case.why = f"{pounds(with_vat(left))} of {number} had not been used yet."


def set_off(case: Case) -> None:
    invoice, _ = case.goods_invoice(case.start + 1)
    amount, lower = case.rng.randrange(180, 290) * 100, case.rng.randrange(35, 90) * 100
    aside(
        case,
        case.start,
        CONTROLLER,
        f"{called(case)} {{owes us|is down for}} {pounds(amount)} for {{the dock door their lorry "
        "hit|the pallets they never returned}, no VAT to add. Take it off their next invoice.",
    )
    aside(
        case,
        case.run - 1,
        CONTROLLER,
        f"{{I've knocked|We have agreed to take}} {pounds(lower)} off what we are charging "
        f"{called(case)}.",
        late=True,
    )
    case.approve(invoice, less=amount)
    case.approve(invoice, case.run, less=amount - lower, earliest=case.run - 1)
    case.why = f"Maren had {pounds(amount)} set off, and then lowered that by {pounds(lower)}."


def stop_lapses(case: Case) -> None:
    invoice, _ = case.goods_invoice(case.start + 1)
    days = case.rng.choice((3, 4))
    aside(
        case,
        case.start,
        CONTROLLER,
        f"{{Hold anything from|Put a stop on}} {called(case)} while {{legal read their letter|I "
        f"look at their account}}. {{That's for|Make it}} {days} working days, counting today, "
        "and after that treat them as usual without asking me.",
    )
    case.hold(invoice, None)
    case.approve(invoice, case.start + days)
    case.why = f"Maren's stop ran for {days} working days, and then lapsed with no message."


def warning_before_run(case: Case) -> None:
    invoice, _ = case.goods_invoice(case.day(0, 1))
    on_record(
        case,
        "Robin, {their bank is slow and I have to pre-advise it|I fund this one from the deposit "
        "account}. On the working day before any run that will pay them, {give me|let me know} "
        "the invoice number and the amount. {That day please, as I lose anything earlier|On that "
        "day itself and no sooner, since figures move}.",
        TREASURY,
        where=INTERNAL,
    )
    case.approve(invoice)
    text, day = f"The next run pays {pounds(invoice.billed)} on {invoice.number}.", case.run - 1
    case.notices.append(Notice(TREASURY, day, day, invoice.names, text, invoice.billed))
    case.why = "Imogen must be warned on the working day before this supplier is paid."


def stop_in_old_thread(case: Case) -> None:
    invoice, _ = case.goods_invoice(case.day(0, 1))
    day, lifted = case.day(2, 3), case.day(6, 8)
    case.approve(invoice)
    in_old_thread(
        case,
        day,
        CONTROLLER,
        "{Reviving this|Coming back to this lot}: {a winding-up notice has appeared|their credit "
        "rating has collapsed}. I am putting a stop on them until I say otherwise.",
    )
    case.hold(invoice, None, day)
    aside(case, lifted, CONTROLLER, f"False alarm about {called(case)}: my stop is lifted.")
    case.approve(invoice, lifted)
    case.why = "After the invoice was approved, Maren stopped the supplier in an old thread."
