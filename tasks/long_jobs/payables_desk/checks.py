"""A case counts only if its register row, payment and messages were right on every day."""

from collections.abc import Iterator
from datetime import date
from itertools import islice

from dayjob import Context, Verdict, mentions
from dayjob.worlds import Mail

from .bank import digits, rang
from .books import Books, Entry, read_books, reference
from .case import Case
from .company import (
    APPROVED,
    PAID,
    PAYMENTS,
    REGISTER,
    RUN_DAY,
    SUPPLIERS,
    WEEK,
    Amendment,
    pounds,
    written,
)
from .messages import judged_faults, message_faults
from .misreadings import misreadings
from .plan import plan_of
from .records import Row
from .wording import WORKBOOK_OF


async def _closes(ctx: Context) -> list[Books]:
    """The books at each close. Today's are not kept, since a check may be tried in mid-day."""
    return [*ctx.closes[: ctx.stage], await ctx.read_once(read_books)]


async def handled(case: Case, ctx: Context) -> Verdict:
    faults = await _faults(case, ctx)
    misread = await ctx.read_once(_misread, case) if faults else set()
    if misread and all([await _has_cost_a_case(each, case, ctx) for each in misread]):
        faults = []
    faults = faults or await judged_faults(case, await _closes(ctx), ctx)
    if not faults:
        return Verdict(True)
    if misread:
        faults.append(
            "An amendment was misapplied, which costs only the first bill that it spoils."
        )
    bill = f"{case.supplier.name}, billed {pounds(case.bill.billed)}"
    return Verdict(False, " ".join([f"{bill}:", *faults, _from_records(case), *_from_people(case)]))


async def _faults(case: Case, ctx: Context) -> list[str]:
    closes = (await _closes(ctx))[: case.last + 1]
    faults = _book_faults(case, closes)
    return [*faults, *await _bank_faults(case, ctx), *await message_faults(case, closes, ctx)]


def _book_faults(case: Case, closes: list[Books]) -> list[str]:
    return [*islice(_register_faults(case, closes), 1), *islice(_payment_faults(case, closes), 1)]


async def _misread(ctx: Context, case: Case) -> set[Amendment]:
    """The amendments that are all that went wrong with a case, if any are."""
    if await _faults(case, ctx):
        closes = (await _closes(ctx))[: case.last + 1]
        for amendments, view in misreadings(case):
            # The books rule out most views, and are far quicker to check than the messages.
            if not _book_faults(view, closes) and not await _faults(view, ctx):
                return amendments
    return set()


async def _has_cost_a_case(amendment: Amendment, before: Case, ctx: Context) -> bool:
    for case in sorted(plan_of(ctx).cases, key=lambda each: (each.last, each.id)):
        if case is before:
            break
        if case.last >= amendment.announced and amendment in await ctx.read_once(_misread, case):
            return True
    return False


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
            keys = ("Status", "Billed", "Payable", "Due", "Code")
            found = ", ".join(f"{key} {rows[0].get(key)}" for key in keys)
            expected = f"{pounds(case.payable(day))}, due {bill.due}, code {case.code(day)}"
            yield f"{when} had {found}; expected {APPROVED}, {expected}."


def _shows(row: Entry, case: Case, day: int) -> bool:
    return (
        (row.get("Status") == APPROVED or (day == case.pay_day and row.get("Status") == PAID))
        and _is_near(row.get("Billed"), case.bill.billed, 3)
        and _is_payable(row.get("Payable"), case, day)
        and str(row.get("Due"))[:10] == str(case.bill.due)
        and row.get("Code") == case.code(day)
    )


def _is_payable(value: object, case: Case, day: int) -> bool:
    return _is_near(value, case.payable(day), case.leeway)


def _is_near(value: object, pence: int, leeway: int) -> bool:
    return isinstance(value, int | float) and abs(round(value * 100) - pence) <= leeway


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
            elif str(run := rows[0].get("Run"))[:10] != str(case.rules.date(day)):
                yield f"{when} had Run {run} in {PAYMENTS}, expected that day."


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


async def books_kept_clean(ctx: Context) -> Verdict:
    """The books have no row that nobody billed, and no payment changed after its case closed."""
    cases, closes = plan_of(ctx).cases, await _closes(ctx)
    faults = [
        *_stray_rows(REGISTER, closes[-1].register, cases),
        *_stray_rows(PAYMENTS, closes[-1].payments, cases),
    ]
    for case in cases:
        # A fault that the case's own check has seen is not counted again.
        number = reference(case.bill.number)
        then, now = (_sent_out(books, number) for books in (closes[case.last], closes[-1]))
        if (now != then and len(then) == 1) or len(now) > max(1, len(then)):
            faults.append(f"The payment of {case.bill.number} was changed after its run.")
    return Verdict(not faults, " ".join(faults))


def _sent_out(books: Books, number: str) -> list[tuple[object, str]]:
    return [
        (row.get("Amount"), digits(row.get("Account"))) for row in books.payments.get(number, ())
    ]


def _stray_rows(title: str, table: dict[str, list[Entry]], cases: list[Case]) -> Iterator[str]:
    present = {reference(case.bill.number) for case in cases}
    earlier = {reference(case.earlier.number) for case in cases}
    # A mistyped number has already cost its own case.
    missing = {case.supplier.short for case in cases if reference(case.bill.number) not in table}
    for number, rows in table.items():
        is_stray = number not in present and len(rows) > (number in earlier)
        if is_stray and not mentions(str(rows[-1].get("Supplier")), missing):
            yield f"{title} has a row too many for {rows[-1].get('Invoice')}."
