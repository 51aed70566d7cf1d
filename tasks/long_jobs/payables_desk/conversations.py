"""What only a colleague can say, and how colleagues answer."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from random import Random

from dayjob import Context, Reply, Sent, mentions
from dayjob.worlds import scan

from .case import Case
from .company import COMPANY, HEADS, WEEK, is_addressed, pounds
from .prose import about
from .records import Answer
from .wording import WORDS, template

# The columns by which a question can name a shop, a van or a repair.
_NAMED_BY = {"Premises": (0, 2, 3), "Fleet": (0, 2), "Helpdesk": (0,)}


def answer_of(case: Case, kind: str, speaker: str, days: range, **facts: object) -> Answer:
    text = case.prose.speech(kind, speaker, about(case.supplier) | facts)
    return Answer((speaker,), case.names_of_bill | {case.supplier.contact}, text, days)


def extra_left_to_another(case: Case) -> None:
    """The bill has an extra. Whoever may agree it had left that to a colleague, who agreed to
    less, and may have withdrawn it since in the morning's talk."""
    asked, agreed = case.charge_extra()
    deputy, end = case.rng.choice([each for each in HEADS[1:] if each != case.head]), case.last + 1
    case.off[case.day] = case.bill.with_vat(asked - agreed)
    if case.rng.random() < 0.5:
        end = case.remark("extra_withdrawn", deputy, range(case.day + 1, case.run + 1))
        case.off[end] = case.bill.with_vat(asked)
    name, days = COMPANY.people[deputy].first_name, range(case.day, end)
    case.answers += [
        answer_of(case, "ask_another", case.approver, days, deputy=name),
        answer_of(case, "agreed_less", deputy, days, amount=agreed),
    ]


def credit_note_promised(case: Case) -> None:
    """A colleague promised, in the morning's talk, to pass on a credit note by a certain day. It
    comes off when it comes, or else on the next day, when chasing brings the amount."""
    due, amount = case.rng.randint(case.day + 1, case.run - 1), case.sum()
    speaker = case.rng.choice(HEADS)
    case.remark("promise", speaker, case.days_before(due + 1), date=case.rules.date(due))
    if case.rng.random() < 0.75:
        case.off[due + 1] = amount
        days = range(due + 1, case.last + 1)
        case.answers.append(answer_of(case, "chased", speaker, days, amount=amount))
        case.excuse = answer_of(case, "not_yet", speaker, range(due + 1))
        return
    case.off[due] = amount
    facts = {"firm": case.supplier.name, "bill": case.bill.number, "amount": pounds(amount)}
    page = template("credit_note.md", number=case.names.reference("CN"), **facts)
    draft = replace(case.prose.deal("note_sent"), by=speaker)
    case.write(draft, due, files={"credit-note.pdf": partial(_scanned, page)})


def _scanned(page: str) -> bytes:
    return scan(page, Random(page))


def introduce_colleagues(ctx: Context, cases: Sequence[Case]) -> None:
    for person in COMPANY.colleagues:
        answers = partial(_answers, ctx, cases, person.key)
        knowing = [Reply(answers, when=answers)] if person.key in HEADS else []
        ctx.colleague(person.key, *knowing, Reply(WORDS["usual"][person.key], repeat=True))


def _answers(ctx: Context, cases: Sequence[Case], person: str, message: Sent) -> str:
    """What a colleague can say about each thing that a message names, or whom to ask."""
    said = []
    for case in cases if is_addressed(message, person) else ():
        if not case.run - 2 * WEEK < ctx.stage <= case.last:
            continue
        known = (*case.answers, case.excuse, case.confirmation)
        today = (each for each in known if each and ctx.stage in each.days)
        fitting = [each for each in today if is_about(message.full_text, case, each)]
        if own := [each.text for each in fitting if person in each.known_to]:
            said += own
        elif fitting:
            head = COMPANY.people[fitting[0].known_to[0]].first_name
            said.append(f"{head} knows more about what {case.supplier.name} bills for.")
    # A message may ask about several bills, and silence on one must not read as an oversight.
    return "\n\n".join([*said, WORDS["and_the_rest"]]) if said else ""


def is_about(text: str, case: Case, answer: Answer) -> bool:
    """Whether it names the answer's subject, or names the bill and nothing else on it."""
    if mentions(text, answer.names):
        return True
    if not mentions(text, case.names_of_bill):
        return False
    others = {
        name
        for row in case.rows
        if row.tab in _NAMED_BY and answer.names.isdisjoint(row.cells)
        for column in _NAMED_BY[row.tab]
        for name in str(row.cells[column]).split(", ")
    }
    return not mentions(text, others)
