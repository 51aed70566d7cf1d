"""Cases about when an invoice falls due, and what comes off it."""

from datetime import timedelta

from . import papers
from .case import Case
from .company import BUYER, CONTROLLER, REGISTER, SUPPLIERS, TREASURY, pounds, with_vat, written
from .history import (
    ANYWHERE,
    CONVERSATIONS,
    INTERNAL,
    aside,
    called,
    in_old_thread,
    old_mail,
    on_record,
    overtaken,
)
from .records import Comment, Entry, Notice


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


def dormant_account(case: Case) -> None:
    """A supplier that sends no invoice, but has an agreement just like those that do."""
    figure = case.rng.choice((2, 3, 5))
    wordings = (
        _terms(case.rng.choice((10, 28, 45, 60))),
        f"Alderwick may take {figure}% off any invoice that it pays within {figure + 7} days.",
        f"{{No carriage is charged on|Delivery is free for}} orders of {pounds(figure * 70_000)} "
        "or more before VAT.",
        f"Prices {{go up|come down}} by {figure}% on orders from {written(case.ago(10, 30))}.",
        f"A rebate of {figure}% applies once the year's invoices pass {pounds(figure * 900_000)}.",
    )
    case.open_account()
    on_record(case, case.rng.choice(wordings), where=CONVERSATIONS)


def terms_shortened(case: Case) -> None:
    dated = case.rules.date(case.start - 1)
    invoice, _ = case.goods_invoice(case.day(1, 3), dated)
    days = case.rng.choice((7, 10))
    overtaken(case, _terms(45), f"{{Scrap the 45 days|The longer terms are off}}. {_terms(days)}")
    invoice.due = dated + timedelta(days)
    case.approve(invoice)
    case.why = f"The latest agreement gives {days} days, whatever the supplier's row says."


def terms_lengthened(case: Case) -> None:
    invoice, _ = case.goods_invoice(case.day(0, 1))
    days = case.supplier.terms + case.rng.choice((11, 14))
    on_record(case, _terms(days))
    invoice.due = invoice.dated + timedelta(days)
    case.approve(invoice)
    case.presses(invoice, invoice.day + 1, case.run)
    case.why = f"Terms of {days} days were agreed, so the invoice waits however the supplier asks."


def settlement_discount(case: Case) -> None:
    run, percent = case.rules.date(case.run), case.rng.choice((1.5, 2, 2.5))
    missed, _ = case.goods_invoice(case.day(0, 1), case.rules.date(case.start - 6))
    taken, _ = case.goods_invoice(case.day(1, 3), case.rules.date(case.start - 1))
    days = (run - taken.dated).days + case.rng.randint(1, 3)
    on_record(
        case,
        f"Alderwick may {{take|keep}} {percent}% {{off|of}} the total of any invoice that it pays "
        f"within {days} days of the invoice's date.",
        where=(*ANYWHERE, "contract", "contract"),
    )
    case.approve(missed)
    taken.due = taken.dated + timedelta(days)
    case.approve(taken, less=round(taken.billed * percent / 100))
    case.why = f"The run is in time for {percent}% off {taken.number}, but not {missed.number}."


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


def retention(case: Case) -> None:
    invoice, _ = case.goods_invoice(case.day(0, 3))
    first, second = case.rng.sample((5, 8, 10), 2)
    until = written(case.rules.date(case.start + 60))
    overtaken(
        case,
        f"Until the recall claim is settled, {{we keep back|Alderwick retains}} {first}% of the "
        "total of every invoice.",
        f"{{On the money we keep back for the recall|About the recall retention}}: {{make that|it "
        f"is now}} {second}%, on everything invoiced up to {until}.",
        CONTROLLER,
    )
    case.approve(invoice, less=round(invoice.billed * second / 100))
    case.why = f"Maren set a retention of {first}%, and later made it {second}%."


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


def old_stop(case: Case) -> None:
    invoice, _ = case.goods_invoice(case.day(0, 2))
    on_record(
        case,
        "{No further invoice on this account is to be paid|Payments on this account are stopped} "
        "until I {lift this myself|say otherwise}. {It is about the warranty claim.|}",
        CONTROLLER,
        where=CONVERSATIONS,
    )
    on_record(
        case,
        "{As far as I'm concerned the warranty business is over|I hear the claim is nearly "
        "settled}, so payments can {presumably|surely} start again.",
        where=INTERNAL,
        later=True,
    )
    case.hold(invoice, None)
    day = case.day(5, 7)
    aside(
        case, day, CONTROLLER, f"My stop on {called(case)} {{is lifted|can come off}}.", late=True
    )
    case.approve(invoice, day + 1, earliest=day)
    case.why = "Maren stopped this account months ago, and only she can lift that."


def standing_request(case: Case) -> None:
    invoice, _ = case.goods_invoice(case.day(0, 2))
    asker = case.rng.choice((TREASURY, BUYER))
    on_record(
        case,
        "Robin, {whenever|each time} an invoice on this account goes into a run, {send me|let me "
        "have} its number and the amount that same day. {The credit insurer wants a log|I keep a "
        "tally for the rebate talks}, so this stands for the rest of the year.",
        asker,
        where=INTERNAL,
    )
    case.approve(invoice)
    text = f"{invoice.number} is in today's run, for {pounds(invoice.billed)}."
    case.notices.append(Notice(asker, case.run, case.run, invoice.names, text, invoice.billed))
    case.why = "A colleague has a standing request to hear of each payment to this supplier."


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


def terms_edited(case: Case) -> None:
    invoice, _ = case.goods_invoice(case.day(0, 1))
    day, name, days = case.run - 1, case.supplier.name, case.supplier.terms + 14
    case.approve(invoice)
    case.entries.append(Entry(case.rules.date(day), SUPPLIERS, name, {"Terms (days)": days}))
    text = f"Terms are now {days} days, {{open invoices included|also for what is still unpaid}}."
    case.comments.append(Comment(case.rules.date(day), SUPPLIERS, name, BUYER, case.spin(text)))
    case.cite(day, f"the row and its comment in {SUPPLIERS}", name, SUPPLIERS, f"now {days} days")
    invoice.due = invoice.dated + timedelta(days)
    case.approve(invoice, case.run, earliest=day)
    case.why = f"After the invoice was approved, Priya changed the terms on file to {days} days."
