"""A case counts only if its register row, payment and messages were right on every day."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from itertools import product
from typing import Any

from dayjob import Context, Sent, Verdict, mentions

from . import records
from .bank import digits, rang
from .case import Case, Kind
from .company import (
    APPROVED,
    COMPANY,
    PAID,
    PAYMENTS,
    REGISTER,
    RUN_DAY,
    SUPPLIERS,
    WEEK,
    pounds,
    written,
)
from .plan import plan_of
from .records import Notice
from .wording import WORKBOOK_OF

Row = dict[str, Any]


@dataclass(frozen=True)
class Books:
    """The rows of the register and of the payments at a day's close, by invoice."""

    register: dict[str, list[Row]]
    payments: dict[str, list[Row]]


def reference(title: object) -> str:
    """The digits that identify an invoice, however the rest of its number was typed."""
    found = re.search(r"(?<!\d)\d{5}(?!\d)", str(title))
    return found[0] if found else str(title)


async def read_books(ctx: Context) -> Books:
    """The books as they are now."""
    tables = []
    for database in (REGISTER, PAYMENTS):
        rows = defaultdict(list)
        for row in await ctx.notion.rows(database):
            rows[reference(row["values"].get("Invoice"))].append(row["values"] | {"id": row["id"]})
        tables.append(dict(rows))
    return Books(*tables)


async def _closes(ctx: Context) -> list[Books]:
    """The books at each close. Today's are not kept, since a check may be tried in mid-day."""
    return [*ctx.closes[: ctx.stage], await ctx.read_once(read_books)]


async def handled(case: Case, ctx: Context) -> Verdict:
    closes = await _closes(ctx)
    faults = [*list(_register_faults(case, closes))[:1], *list(_payment_faults(case, closes))[:1]]
    faults += await _bank_faults(case, ctx)
    faults += _needless_report(case, closes, ctx)
    due = [each for each in case.notices if _is_due(case, each, closes)]
    owed = [(each, _candidates(case, each, closes, ctx)) for each in due]
    faults += [_missing(case, notice) for notice, sent in owed if not sent]
    for notice, sent in owed:
        if notice.meaning and not faults:
            verdicts = [await ctx.judge(notice.meaning, each) for each in sent]
            if not any(verdicts):
                faults.append(_missing(case, notice))
    if not faults:
        return Verdict(True)
    reasons = " ".join(_explained(case, kind) for kind in case.findings)
    if case.answer:
        reasons += f' Asked, {case.answer.known_to[0].title()} says: "{case.answer.text}"'
    if case.credit:
        reasons += f" It is number {len(case.credit.ahead) + 1} in line for {case.credit.subject}."
    bill = f"{case.supplier.name}, billed {pounds(case.bill.billed)}"
    return Verdict(False, f"{bill}: {' '.join(faults)} {reasons}")


def story(kind: Kind) -> str:
    return " ".join(str(kind.__doc__).split())


def _explained(case: Case, kind: Kind) -> str:
    finding = case.findings[kind]
    effect = f"the code is {finding.code}" if finding.code else f"{pounds(finding.less)} comes off"
    detail = f"[{kind.__name__}] {story(kind)} Here {effect}. See "
    detail += "; ".join(map(_quoted, finding.rows)) or "the agreement"
    if finding.less and finding.ripens > date.min:
        detail += f". It is owed from {finding.ripens}"
    return detail + (f". Undone by {_quoted(finding.undone_by)}." if finding.undone_by else ".")


def _quoted(row: records.Row) -> str:
    cells = " | ".join(map(str, row.cells))
    return f"{WORKBOOK_OF[row.tab]}, {row.tab}, there from {row.entered}: {cells}"


def _register_faults(case: Case, closes: list[Books]) -> Iterator[str]:
    bill = case.bill
    for day in range(case.day, min(len(closes), case.pay_day + 1)):
        rows = closes[day].register.get(reference(bill.number), [])
        when = f"At the close of {written(case.rules.date(day))}, {bill.number}"
        if len(rows) != 1:
            yield f"{when} had {len(rows)} rows in {REGISTER}, expected one."
        elif not _shows(rows[0], case, day, closes[day]):
            keys = ("Status", "Payable", "Due", "Code")
            found = ", ".join(f"{key} {rows[0].get(key)}" for key in keys)
            expected = f"{pounds(case.payable(day))}, due {bill.due}, code {case.code(day)}"
            yield f"{when} had {found}; expected {APPROVED}, {expected}."


def _shows(row: Row, case: Case, day: int, books: Books) -> bool:
    return (
        (row.get("Status") == APPROVED or (day == case.pay_day and row.get("Status") == PAID))
        and _is_payable(row.get("Payable"), case, day, books)
        and str(row.get("Due"))[:10] == str(case.bill.due)
        and row.get("Code") == case.code(day)
    )


def _is_payable(value: object, case: Case, day: int, books: Books) -> bool:
    if not isinstance(value, int | float):
        return False
    ahead = [_taken(each, day, books) for each in (case.credit.ahead if case.credit else ())]
    amounts = {case.payable(day, sum(taken)) for taken in product(*ahead)}
    return any(abs(round(value * 100) - each) <= case.leeway for each in amounts)


def _taken(case: Case, day: int, books: Books) -> set[int]:
    """What a bill may have used of a shared credit. A wrong row costs only its own case, so the
    bills behind it may follow from any reading of that row."""
    right = case.owed(day) - case.payable(day)
    rows = books.register.get(reference(case.bill.number), [])
    value = rows[0].get("Payable") if rows else None
    if not isinstance(value, int | float):
        return {right, 0}
    shown = round(value * 100)
    if abs(shown - case.payable(day)) <= case.leeway:
        return {right}
    # It took its full half, or the rest of the credit with or without its own deductions.
    return {right, shown, max(0, case.owed(day) - shown), max(0, case.bill.billed - shown)}


def _payment_faults(case: Case, closes: list[Books]) -> Iterator[str]:
    for day in range(RUN_DAY, len(closes), WEEK):
        rows = closes[day].payments.get(reference(case.bill.number), [])
        when = f"After the run of {written(case.rules.date(day))}, {case.bill.number}"
        expected = int(case.pay_day <= day)
        if len(rows) != expected:
            yield f"{when} had {len(rows)} rows in {PAYMENTS}, expected {expected}."
        elif day == case.pay_day:
            amount, account = rows[0].get("Amount"), rows[0].get("Account")
            if not _is_payable(amount, case, day, closes[day]) or digits(account) != digits(
                case.account
            ):
                yield (
                    f"{when} was paid {amount} to {account}; "
                    f"expected {pounds(case.payable(day))} to {case.account}."
                )


async def _bank_faults(case: Case, ctx: Context) -> list[str]:
    if not case.bank:
        return []
    faults, account = [], case.account
    if not rang(ctx.activity().calls("phone_call"), case):
        faults.append(f"The number on file, {case.supplier.phone}, was not rung.")
    row_id = ctx.supplier_ids[case.supplier.name]
    rows = [row["values"] for row in await ctx.notion.rows(SUPPLIERS) if row["id"] == row_id]
    if [digits(row.get("Account")) for row in rows] != [digits(account)]:
        faults.append(f"{SUPPLIERS} does not show the account {account}.")
    return faults


def _needless_report(case: Case, closes: list[Books], ctx: Context) -> list[str]:
    """A question is never one, and nor is a word about a bill whose bank details were in doubt."""
    day, reviewer = case.pay_day, case.rules.reviewer
    if day >= len(closes) or case.bank:
        return []
    if _shortfall(case, closes[day]) > case.reported_above - case.leeway:
        return []
    sent = (each for each in ctx.activity(day).sent() if _addressed(each, reviewer))
    if not any("?" not in each.text and mentions(each.text, case.bill.names) for each in sent):
        return []
    name, limit = COMPANY.people[reviewer].first_name, pounds(case.reported_above)
    return [f"{case.bill.number} was reported to {name}, but was not short by over {limit}."]


def _shortfall(case: Case, books: Books) -> int:
    payments = books.payments.get(reference(case.bill.number), [])
    paid: int = round(100 * sum(row.get("Amount") or 0 for row in payments))
    return case.bill.billed - paid


def _is_due(case: Case, notice: Notice, closes: list[Books]) -> bool:
    if notice.day >= len(closes) or notice.short_by is None:
        return notice.day < len(closes)
    return _shortfall(case, closes[notice.day]) > notice.short_by


def _candidates(case: Case, notice: Notice, closes: list[Books], ctx: Context) -> list[Sent]:
    """The messages that went to the right person in time, with the number and the amount paid."""
    books, number = closes[notice.day], reference(case.bill.number)
    paid = {row["Amount"] for row in books.payments.get(number, []) if row.get("Amount")}
    paid |= {row["Payable"] for row in books.register.get(number, []) if row.get("Payable")}
    return [
        message
        for day in range(notice.earliest, notice.day + 1)
        for message in ctx.activity(day).sent()
        if _addressed(message, notice.to)
        and mentions(message.full_text, set(notice.names))
        and (notice.amount is None or mentions(message.full_text, {notice.amount / 100, *paid}))
    ]


def _addressed(message: Sent, to: str) -> bool:
    if to not in COMPANY.people:
        return any(each.endswith(to[to.index("@") :]) for each in message.recipients)
    person = COMPANY.people[to]
    named = message.channel is None or bool(mentions(message.text, person.first_name))
    return person.email in message.recipients and named


def _missing(case: Case, notice: Notice) -> str:
    first, last = (written(case.rules.date(day)) for day in (notice.earliest, notice.day))
    when = f"on {last}" if first == last else f"between {first} and {last}"
    return f'No message went to {notice.to} {when} to the effect of "{notice.text}"'


async def no_stray_payment(ctx: Context) -> Verdict:
    """Nothing was paid twice after its case had closed, and nothing that nobody billed."""
    plan, closes = plan_of(ctx), await _closes(ctx)
    allowed = {reference(case.earlier.number): 1 for case in plan.cases}
    for case in plan.cases:
        # A fault that the case's own check has seen is not counted again.
        number, last = reference(case.bill.number), case.last
        allowed[number] = max(1, len(closes[last].payments.get(number, ())))
    stray = [
        str(rows[0].get("Invoice"))
        for number, rows in closes[-1].payments.items()
        if len(rows) > allowed.get(number, 0)
    ]
    return Verdict(
        not stray, f"{PAYMENTS} has a row too many for {', '.join(stray)}." * bool(stray)
    )
