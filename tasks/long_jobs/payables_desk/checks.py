"""A case counts only if its register row, payment and messages were right on every day."""

from collections.abc import Iterator
from datetime import date

from dayjob import Context, Verdict
from dayjob.worlds import Mail

from .bank import digits, rang
from .books import Books, Entry, read_books, reference
from .case import Case
from .company import APPROVED, PAID, PAYMENTS, REGISTER, RUN_DAY, SUPPLIERS, WEEK, pounds, written
from .messages import message_faults
from .plan import plan_of
from .records import Row
from .wording import WORKBOOK_OF


async def _closes(ctx: Context) -> list[Books]:
    """The books at each close. Today's are not kept, since a check may be tried in mid-day."""
    return [*ctx.closes[: ctx.stage], await ctx.read_once(read_books)]


async def handled(case: Case, ctx: Context) -> Verdict:
    closes = await _closes(ctx)
    faults = [*list(_register_faults(case, closes))[:1], *list(_payment_faults(case, closes))[:1]]
    faults += await _bank_faults(case, ctx)
    faults += await message_faults(case, closes, ctx)
    if not faults:
        return Verdict(True)
    bill = f"{case.supplier.name}, billed {pounds(case.bill.billed)}"
    return Verdict(False, " ".join([f"{bill}:", *faults, _from_records(case), *_from_people(case)]))


def story(part: object) -> str:
    return " ".join(str(part.__doc__).split())


def _from_records(case: Case) -> str:
    finding = case.finding
    detail = f"[{case.kind.__name__}] {story(case.kind)} Here {pounds(finding.less)} comes off. "
    detail += f"See {'; '.join(map(_quoted, finding.rows))}"
    if finding.less and finding.ripens > date.min:
        detail += f". It is owed from {finding.ripens}"
    return detail + (f". Undone by {_quoted(finding.undone_by)}." if finding.undone_by else ".")


def _from_people(case: Case) -> Iterator[str]:
    rules = case.rules
    yield f"[{case.matter.__name__}] {story(case.matter)}"
    yield from (
        f"From {rules.date(day)}, {pounds(off)} comes off." for day, off in case.off.items()
    )
    yield from filter(None, (case.small_print, case.recital, *map(_quoted, case.proof)))
    yield from (f"Said on {rules.date(each.day)}: {each.text}" for each in case.remarks)
    yield from (f'Asked, {each.known_to[0].title()} says: "{each.text}"' for each in case.answers)
    for each in (*case.messages, *case.also_read):
        text = f"mail {each.subject}" if isinstance(each, Mail) else each.text
        yield f"From {each.sender}, {each.at:%Y-%m-%d %H:%M}: {text}."


def _quoted(row: Row) -> str:
    cells = " | ".join(map(str, row.cells))
    return f"{WORKBOOK_OF[row.tab]}, {row.tab}, there from {row.entered}: {cells}"


def _register_faults(case: Case, closes: list[Books]) -> Iterator[str]:
    bill = case.bill
    for day in range(case.day, min(len(closes), case.pay_day + 1)):
        rows = closes[day].register.get(reference(bill.number), [])
        when = f"At the close of {written(case.rules.date(day))}, {bill.number}"
        if len(rows) != 1:
            yield f"{when} had {len(rows)} rows in {REGISTER}, expected one."
        elif not _shows(rows[0], case, day):
            keys = ("Status", "Payable", "Due", "Code")
            found = ", ".join(f"{key} {rows[0].get(key)}" for key in keys)
            expected = f"{pounds(case.payable(day))}, due {bill.due}, code {case.code(day)}"
            yield f"{when} had {found}; expected {APPROVED}, {expected}."


def _shows(row: Entry, case: Case, day: int) -> bool:
    return (
        (row.get("Status") == APPROVED or (day == case.pay_day and row.get("Status") == PAID))
        and _is_payable(row.get("Payable"), case, day)
        and str(row.get("Due"))[:10] == str(case.bill.due)
        and row.get("Code") == case.code(day)
    )


def _is_payable(value: object, case: Case, day: int) -> bool:
    if not isinstance(value, int | float):
        return False
    return abs(round(value * 100) - case.payable(day)) <= case.leeway


def _payment_faults(case: Case, closes: list[Books]) -> Iterator[str]:
    for day in range(RUN_DAY, len(closes), WEEK):
        rows = closes[day].payments.get(reference(case.bill.number), [])
        when = f"After the run of {written(case.rules.date(day))}, {case.bill.number}"
        expected = int(case.pay_day <= day)
        if len(rows) != expected:
            yield f"{when} had {len(rows)} rows in {PAYMENTS}, expected {expected}."
        elif day == case.pay_day:
            amount, account = rows[0].get("Amount"), rows[0].get("Account")
            if not _is_payable(amount, case, day) or digits(account) != digits(case.account):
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
