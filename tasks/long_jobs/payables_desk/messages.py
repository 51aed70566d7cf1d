"""Checks that a case's messages went out with their facts, and that none was one too many."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from dayjob import Context, Sent, mentions

from .books import Books, reference
from .case import Case
from .company import DIRECTOR, TREASURY, is_addressed, pounds, written
from .conversations import is_about
from .plan import plan_of
from .records import Notice


async def message_faults(case: Case, closes: Sequence[Books], ctx: Context) -> list[str]:
    sent = await _sent_by_day(case, closes, ctx)
    faults = [*_too_many(case, closes, sent, plan_of(ctx).cases), *_not_asked(case, sent)]
    due = (each for each in case.owed if _is_due(case, each, closes, case.leeway))
    return faults + [_missing(case, x) for x in due if not _fitting(case, x, closes, sent)]


async def judged_faults(case: Case, closes: Sequence[Books], ctx: Context) -> list[str]:
    """The notices whose facts went out, but in no message that means what it should."""
    sent, faults = await _sent_by_day(case, closes, ctx), []
    for notice in case.notices:
        if notice.meaning and notice.day < len(closes):
            fitting = _fitting(case, notice, closes, sent)
            if not [each for each in fitting if await ctx.judge(notice.meaning, each)]:
                faults.append(_missing(case, notice))
    return faults


def _missing(case: Case, notice: Notice) -> str:
    when = written(case.rules.date(notice.day))
    when = f"on {when}" if notice.earliest == notice.day else f"by {when}"
    return f'No message went to {notice.to} {when} with: "{case.wording(notice)}"'


async def _sent_by_day(case: Case, closes: Sequence[Books], ctx: Context) -> dict[int, list[Sent]]:
    days = range(max(0, case.day - 8), len(closes))
    return {day: await ctx.read_once(_sent, day) for day in days}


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


def _too_many(
    case: Case, closes: Sequence[Books], sent: dict[int, list[Sent]], cases: Sequence[Case]
) -> Iterator[str]:
    """Naming a bill to its supplier, the director or Treasury has a cost, in any wording."""
    for to in (case.supplier.email, DIRECTOR, TREASURY):
        due = (each for each in case.owed if _is_due(case, each, closes, -case.leeway))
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
                first = next((n for n, each in enumerate(theirs) if each in right), len(theirs))
                again = theirs[first + 1 :]
                if not all(_corrects(each, called_for[day], closes, sent, cases) for each in again):
                    yield f"It was raised again with {when}, after the right figure had gone."


def _corrects(
    message: Sent,
    report: Notice,
    closes: Sequence[Books],
    sent: dict[int, list[Sent]],
    cases: Sequence[Case],
) -> bool:
    """A list may be sent again whole, if it is the first to get some bill on it right."""
    return any(
        _fitting(case, replace(report, names=case.bill.names), closes, sent)[:1] == [message]
        for case in cases
        if case.pay_day == report.day
    )
