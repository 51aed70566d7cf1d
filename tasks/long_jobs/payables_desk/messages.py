"""Checks that a case's messages went out with their facts, and that none was one too many."""

from collections.abc import Iterator, Sequence

from dayjob import Context, Sent, mentions

from .books import Books, reference
from .case import Case
from .company import DIRECTOR, TREASURY, is_addressed, pounds, written
from .conversations import is_about
from .records import Notice


async def message_faults(case: Case, closes: Sequence[Books], ctx: Context) -> list[str]:
    first = max(0, case.day - 8)
    sent = {day: await ctx.read_once(_sent, day) for day in range(first, len(closes))}
    faults = [*_too_many(case, closes, sent), *_not_asked(case, sent)]
    for notice in (each for each in case.notices if _is_due(case, each, closes, case.leeway)):
        fitting = _fitting(case, notice, closes, sent)
        if notice.meaning and not faults:
            fitting = [each for each in fitting if await ctx.judge(notice.meaning, each)]
        if not fitting:
            when = written(case.rules.date(notice.day))
            when = f"on {when}" if notice.earliest == notice.day else f"by {when}"
            faults.append(f'No message went to {notice.to} {when} with: "{case.wording(notice)}"')
    return faults


async def _sent(ctx: Context, day: int) -> list[Sent]:
    return list(ctx.activity(day).sent())


def _not_asked(case: Case, sent: dict[int, list[Sent]]) -> Iterator[str]:
    """Where only a colleague knows, a right figure without asking is a guess."""
    for answer in case.answers:
        asked = (each for day in answer.days for each in sent.get(day, ()))
        theirs = (each for each in asked if any(is_addressed(each, x) for x in answer.known_to))
        if not any(is_about(each.full_text, case, answer) for each in theirs):
            yield f"{answer.known_to[0].title()} was not asked, as sections 2 and 3 require."


def _is_due(case: Case, notice: Notice, closes: Sequence[Books], margin: int) -> bool:
    """A notice of a short payment follows what was really paid, give or take the margin."""
    if notice.day >= len(closes) or notice.short_by is None:
        return notice.day < len(closes)
    payments = closes[notice.day].payments.get(reference(case.bill.number), [])
    paid: int = round(100 * sum(row.get("Amount") or 0 for row in payments))
    return case.bill.billed - paid > max(0, notice.short_by + margin)


def _fitting(
    case: Case, notice: Notice, closes: Sequence[Books], sent: dict[int, list[Sent]]
) -> list[Sent]:
    """The messages that went to the right person in time, and name the bill and the fact."""
    books, number = closes[notice.day], reference(case.bill.number)
    amounts = {row.get("Amount") for row in books.payments.get(number, [])}
    amounts |= {row.get("Payable") for row in books.register.get(number, [])}
    fact = notice.fact or {case.payable(notice.day) / 100, *filter(None, amounts)}
    return [
        message
        for day in range(notice.earliest, notice.day + 1)
        for message in sent[day]
        if is_addressed(message, notice.to) and mentions(message.full_text, notice.names, fact)
    ]


def _too_many(case: Case, closes: Sequence[Books], sent: dict[int, list[Sent]]) -> Iterator[str]:
    """Naming a bill to its supplier, the director or Treasury has a cost, in any wording."""
    for to in (case.supplier.email, DIRECTOR, TREASURY):
        due = (each for each in case.notices if _is_due(case, each, closes, -case.leeway))
        called_for = {each.day: each for each in due if each.to == to}
        for day, messages in sent.items():
            theirs = [
                each
                for each in messages
                if is_addressed(each, to)
                and ("@" in to or mentions(each.full_text, case.names_of_bill))
            ]
            if not theirs:
                continue
            when = f"{to} on {written(case.rules.date(day))}"
            if day not in called_for:
                limit = pounds(case.rules.reported_above(case.bill.billed, case.pay_day))
                yield f"It was raised with {when}, which nothing called for (report over {limit})."
            # A wrong figure may be corrected, and any message may quote what was billed.
            elif case.payable(day) != case.bill.billed:
                right = _fitting(case, called_for[day], closes, sent)
                if any(each in right for each in theirs[:-1]):
                    yield f"It was raised again with {when}, after the right figure had gone."
