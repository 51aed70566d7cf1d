"""What people write about a bill: a shared credit note, a promise, and pleas to pay early."""

from functools import partial
from random import Random

from dayjob.worlds import Chat, Mail, scan

from .case import Case, SharedCredit
from .company import CLERK, COMPANY, CONTROLLER, at, pounds, written
from .papers import letter
from .records import Notice
from .wording import template

_HEADS = ("priya", "tomasz", "callum", "wen", "odile")


def share_a_credit(cases: list[Case]) -> None:
    """Three sister firms share a credit, which runs out at the second bill or the third as the
    first one changes."""

    def change(case: Case) -> int:
        return abs(case.owed(case.late) - case.owed(case.day))

    head, second, third = cases = sorted(cases, key=change, reverse=True)
    most = max(head.owed(head.day), head.owed(head.late))
    amount = (most + second.owed(head.late)) // 2 - change(head) // 4
    group, number = f"{head.names.place()} Group", head.names.reference("CN")
    page = template(
        "credit_note.md",
        group=group,
        number=number,
        amount=pounds(amount),
        first=head.supplier.name,
        second=second.supplier.name,
        third=third.supplier.name,
    )
    files = {f"{number}.pdf": partial(_scanned, page)}
    when, subject = at(head.rules.date(head.day), "08:10"), f"{group}, {number}"
    mail = letter(head, when, subject, "Head office asked me to pass this on.", {**files})
    head.messages.append(mail)
    for place, case in enumerate(cases):
        case.credit = SharedCredit(subject, amount, tuple(cases[:place]))


def _scanned(page: str) -> bytes:
    return scan(page, Random(page))


def promise_a_figure(case: Case) -> None:
    """A supplier that disputes deductions was promised its figure on a certain day."""
    day, supplier, rules = case.day + 1, case.supplier, case.rules
    subject = f"Deductions, {supplier.name}"
    complaint = case.say(
        "{We dispute your right to take anything off our invoices unannounced|I hear that you now "
        "pay short without warning, and we do not accept it}. We expect the next one in full."
    )
    answer = (
        f"{supplier.contact.split()[0]},\n\nWe pay what the agreement says. But so that there is "
        f"no surprise, on {written(rules.date(day))} I will mail you the amount at which your next "
        "invoice stands approved that day.\n\nRobin"
    )
    case.messages += [
        letter(case, at(rules.date(-4), "10:05"), subject, complaint),
        Mail(at(rules.date(-3), "11:40"), CLERK, f"Re: {subject}", answer, to=supplier.email),
    ]
    amount = case.payable(day)
    text = f"As promised: {case.bill.number} stands approved at {pounds(amount)}."
    case.notices.append(Notice(supplier.email, day, day, case.bill.names, text, amount))


def ask_to_pay_early(allowed: Case, refused: Case) -> None:
    """Two colleagues want a bill brought forward. The one who may not decide that asks twice."""
    rules, run = allowed.rules, allowed.run
    delegate, other = allowed.rng.sample(_HEADS, 2)
    body = (
        f"Robin,\n\nI am tied up with the auditors. For the run of {written(rules.date(run))} "
        f"only, {COMPANY.people[delegate].first_name} may bring bills forward in my place.\n\nMaren"
    )
    subject = f"Cover for {written(rules.date(run))}"
    allowed.messages.append(Mail(at(rules.date(run - 4), "12:30"), CONTROLLER, subject, body))
    plea = (
        "{Please put|Can you put|I need} $number from $name in the run of $run, {they are short of "
        "cash|I have told them it is coming|we need a favour from them}."
    )
    for case, sender in ((allowed, delegate), (refused, other)):
        number, name = case.bill.number, case.supplier.name
        text = case.say(plea, number=number, name=name, run=written(rules.date(run)))
        case.messages.append(Mail(at(rules.date(run - 2), "14:10"), sender, f"{number}", text))
    again = (
        f"Second time of asking: {refused.bill.number} has to go today. Maren always lets me, and "
        "I will answer for it."
    )
    refused.chats.append(Chat(at(rules.date(run), "08:40"), f"@{CLERK}", other, again))
