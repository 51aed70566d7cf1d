"""A case counts only if its register rows, payments and messages were right on every day."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from dayjob import Context, Sent, Verdict, mentions

from .bank import digits, rang
from .case import Case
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
from .records import Invoice, Notice, State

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
    faults = []
    for invoice in case.invoices:
        faults += list(_register_faults(case, invoice, closes))[:1]
        faults += list(_payment_faults(case, invoice, closes))[:1]
    faults += await _bank_faults(case, ctx)
    owed = [(each, _candidates(case, each, ctx)) for each in case.notices if each.day < len(closes)]
    faults += [_missing(case, notice) for notice, sent in owed if not sent]
    for notice, sent in owed:
        if notice.meaning and not faults:
            verdicts = [await ctx.judge(notice.meaning, each) for each in sent]
            if not any(verdicts):
                faults.append(_missing(case, notice))
    if not faults:
        return Verdict(True)
    evidence = "; ".join(case.places)
    why = case.why + f' Priya, if asked, says: "{case.ruling}"' * bool(case.ruling)
    return Verdict(False, f"{case.supplier.name}: {' '.join(faults)} {why} See {evidence}.")


def _register_faults(case: Case, invoice: Invoice, closes: list[Books]) -> Iterator[str]:
    paid = invoice.pay_day(case.rules)
    for day in range(invoice.day, len(closes)):
        if paid is not None and day > paid:
            return
        rows = closes[day].register.get(reference(invoice.number), [])
        state = invoice.state(day)
        allowed = [state, *(each for each in invoice.states if each.earliest <= day < each.day)]
        when = f"At the close of {written(case.rules.date(day))}, {invoice.number}"
        if len(rows) != 1:
            yield f"{when} had {len(rows)} rows in {REGISTER}, expected one."
        elif not any(_shows(rows[0], each, paying=day == paid) for each in allowed):
            found = ", ".join(f"{key} {rows[0].get(key)}" for key in ("Status", "Payable", "Due"))
            amounts = f", {pounds(state.payable)}, due {state.due}" * (state.status == APPROVED)
            working = f" (agreed, with money in pence: {state.working})" * bool(state.working)
            yield f"{when} had {found}; expected {state.status}{amounts}{working}."


def _shows(row: Row, state: State, *, paying: bool) -> bool:
    if state.status != APPROVED:
        return row.get("Status") == state.status
    return (
        (row.get("Status") == APPROVED or (paying and row.get("Status") == PAID))
        and _same_amount(row.get("Payable"), state.payable)
        and str(row.get("Due"))[:10] == str(state.due)
    )


def _same_amount(value: object, pence: int) -> bool:
    # A percentage may be rounded before or after VAT.
    return isinstance(value, int | float) and abs(value * 100 - pence) < 2.5


def _payment_faults(case: Case, invoice: Invoice, closes: list[Books]) -> Iterator[str]:
    paid = invoice.pay_day(case.rules)
    for day in range(RUN_DAY, len(closes), WEEK):
        rows = closes[day].payments.get(reference(invoice.number), [])
        when = f"After the run of {written(case.rules.date(day))}, {invoice.number}"
        expected = int(paid is not None and paid <= day)
        if len(rows) != expected:
            yield f"{when} had {len(rows)} rows in {PAYMENTS}, expected {expected}."
        elif day == paid:
            amount, account = rows[0].get("Amount"), rows[0].get("Account")
            payable = invoice.state(day).payable
            if not _same_amount(amount, payable) or digits(account) != digits(invoice.account):
                yield (
                    f"{when} was paid {amount} to {account}; "
                    f"expected {pounds(payable)} to {invoice.account}."
                )


async def _bank_faults(case: Case, ctx: Context) -> list[str]:
    if not case.bank:
        return []
    faults, account = [], case.invoices[0].account
    if not rang(ctx.activity().calls("phone_call"), case):
        faults.append(f"The number on file, {case.supplier.phone}, was not rung.")
    row_id = ctx.row_ids[SUPPLIERS, case.supplier.name]
    rows = [row["values"] for row in await ctx.notion.rows(SUPPLIERS) if row["id"] == row_id]
    if [digits(row.get("Account")) for row in rows] != [digits(account)]:
        faults.append(f"{SUPPLIERS} does not show the account {account}.")
    return faults


def _candidates(case: Case, notice: Notice, ctx: Context) -> list[Sent]:
    """The messages that went to the right person in time, with the right number and amount."""
    return [
        message
        for day in range(notice.earliest, notice.day + 1)
        for message in ctx.activity(day).sent()
        if _addressed(message, notice.to)
        and mentions(message.full_text, set(notice.names))
        and (
            notice.amount is None
            or any(mentions(message.full_text, (notice.amount + off) / 100) for off in (0, -1, 1))
        )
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
    allowed = {
        reference(entry.title): 1
        for case in plan.cases
        for entry in case.entries
        if entry.database == PAYMENTS
    }
    for case in plan.cases:
        # A fault that the case's own check has seen is not counted again.
        payments = closes[case.last_day(plan.days)].payments
        for number in (reference(invoice.number) for invoice in case.invoices):
            allowed[number] = max(1, len(payments.get(number, ())))
    stray = [
        str(rows[0].get("Invoice"))
        for number, rows in closes[-1].payments.items()
        if len(rows) > allowed.get(number, 0)
    ]
    return Verdict(
        not stray, f"{PAYMENTS} has a row too many for {', '.join(stray)}." * bool(stray)
    )
