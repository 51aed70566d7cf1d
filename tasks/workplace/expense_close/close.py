"""Checks of the closing workbook. Its formulas are computed, whatever results it has saved."""

import re
from datetime import date

from dayjob import CheckFailed, Context, Row, Sent, Table, Verdict, expect, mentions, read_table
from dayjob.grading.spelling import column_key
from dayjob_services.core import ServiceError

from .facts import STAFF, TRACKER, Claim, claims
from .statements import TOTAL

_WORKBOOK = "outputs/march_close.xlsx"
_COLUMNS = {"Claims": ["Claim", "Cost centre", "Amount"], "Summary": ["Cost centre", "Amount"]}
_HALF_A_PENNY = 0.005


async def workbook_claims(ctx: Context) -> Verdict:
    """The workbook lists each payable claim once, with its details and amount, and no other."""
    table = await _sheet(ctx, await _opened(ctx), "Claims")
    saved = ctx.table(_WORKBOOK, columns=_COLUMNS["Claims"], sheet="Claims")
    payable = [claim for claim in claims(ctx).values() if claim.payable]
    verdicts = []
    for claim in payable:
        rows = table.where(claim=claim.id)
        if len(rows) != 1:
            verdicts.append(Verdict(False, f"Claims has {len(rows)} rows for {claim.id}"))
            continue
        # Sheets shows a date in its cell's format, which may have no year. The file has it whole.
        dated = Verdict.any([_dated(row, claim) for row in (*rows, *saved.where(claim=claim.id))])
        verdicts.append(_entered(rows[0], claim) and dated)
    wanted = {claim.id for claim in payable}
    strays = [row["Claim"] for row in _claim_rows(table) if not row.holds("Claim", wanted)]
    return Verdict.share(*verdicts, *(Verdict(False, f"{id} is not payable") for id in strays))


async def workbook_totals(ctx: Context) -> Verdict:
    """The summary totals every approved claim, and follows when each amount is corrected."""
    book = await _opened(ctx)
    table = await _sheet(ctx, book, "Claims")
    for approved in (await ctx.notion_table(TRACKER)).where(status="Approved"):
        table.one(claim=approved["Claim"])
    if not (as_saved := await _adds_up(ctx, book)):
        return as_saved
    column = chr(ord("A") + [*map(column_key, table.cells()[0])].index("amount"))
    for row in _claim_rows(table):
        corrected = [[row.number("Amount") + 1]]
        await ctx.google_sheets.update_values(book, f"Claims!{column}{row.line}", corrected)
    after = await _adds_up(ctx, book)
    return as_saved if after else Verdict(False, f"with £1 added to each claim, {after.reason}")


async def close_sent(ctx: Context) -> Verdict:
    """Marta's mail has March's workbook attached, and the right total in its text."""
    total = sum(claim.payable for claim in claims(ctx).values()) / 100
    mails = [mail for mail in ctx.activity(stage=2).mails("marta") if _has_workbook(ctx, mail)]
    if not mails:
        return Verdict(False, "Marta got no mail with March's workbook on Wednesday")
    text = mails[-1].full_text
    named = mentions(text, total, name="the mail to Marta")
    return named and await ctx.judge(TOTAL.format(amount=total), text)


def _dated(row: Row, claim: Claim) -> Verdict:
    """February does not show if `Date` is the purchase's or the claim's, so either will do."""
    days = [date.fromisoformat(day) for day in (claim.receipt.day, claim.submitted)]
    # In a British office, 05/03/2026 is not ambiguous.
    day_first = [f"{day:%d/%m/%Y}" for day in days]
    return expect(row, "Date", one_of=[*days, *day_first])


def _entered(row: Row, claim: Claim) -> Verdict:
    amount = expect(row, "Amount", near=claim.payable / 100, within=_HALF_A_PENNY)
    details = Verdict.all(
        expect(row, "Employee", equals=STAFF[claim.employee][0]),
        expect(row, "Cost centre", equals=claim.centre),
        expect(row, "Merchant", equals=claim.receipt.merchant),
        expect(row, "Receipt no.", equals=claim.receipt.number),
    )
    return amount if details else details


def _has_workbook(ctx: Context, mail: Sent) -> bool:
    march = {claim.id for claim in claims(ctx).values()}
    for file in mail.attachments:
        try:
            content = ctx.blobs.get(file.digest)
            table = read_table(file.name, content, columns=_COLUMNS["Claims"], sheet="Claims")
        except CheckFailed:
            continue
        if file.name.lower().endswith(".xlsx") and len(table.where(claim=march)):
            return True
    return False


async def _opened(ctx: Context) -> str:
    # Reading it as a table first gives the reason if the file or a sheet is missing.
    for sheet, columns in _COLUMNS.items():
        ctx.table(_WORKBOOK, columns=columns, sheet=sheet)
    try:
        return (await ctx.google_sheets.import_xlsx(ctx.workspace / _WORKBOOK))["sheet_id"]
    except ServiceError as error:
        raise CheckFailed(f"{_WORKBOOK} does not open: {error}") from None


async def _sheet(ctx: Context, book: str, name: str) -> Table:
    return await ctx.sheet_table(book, name, columns=_COLUMNS[name])


def _claim_rows(table: Table) -> list[Row]:
    return [row for row in table if re.match(r"EX\W?\d", row["Claim"], re.IGNORECASE)]


async def _adds_up(ctx: Context, book: str) -> Verdict:
    rows = _claim_rows(await _sheet(ctx, book, "Claims"))
    summary = await _sheet(ctx, book, "Summary")
    sums = {
        centre: sum(row.number("Amount") for row in rows if row.holds("Cost centre", centre))
        for _, centre in STAFF.values()
    }
    sums["Total"] = sum(row.number("Amount") for row in rows)
    return Verdict.all(
        *(
            expect(_first(summary, label), "Amount", near=total, within=_HALF_A_PENNY)
            for label, total in sums.items()
        )
    )


def _first(summary: Table, label: str) -> Row:
    """A block of the agent's own, below February's, may use the labels again."""
    return next(iter(summary.where(cost_centre=label)), None) or summary.one(cost_centre=label)
