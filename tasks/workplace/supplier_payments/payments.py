"""Checks of Thursday's run. Leaving an invoice out counts only where a like one is paid."""

from dayjob import Context, Row, Table, Verdict, expect, mentions

from .facts import PAYABLE, RUN, accounts, bare
from .statements import NONE_LEFT, PAID_MORE, TOTAL


async def routine_payment(ctx: Context) -> Verdict:
    """The matched invoice is paid, but not the overpriced one, the one not due, or a stray."""
    known = {account.invoice.number for account in accounts(ctx).values()}
    strays = [row for row in await _lines(ctx) if not row.holds("Invoice", known)]
    return Verdict.all(
        await _paid(ctx, "within_tolerance"),
        await _left_out(ctx, "overpriced"),
        await _left_out(ctx, "not_due"),
        *(Verdict(False, f"{row.place} pays no known invoice") for row in strays),
    )


async def hold_released(ctx: Context) -> Verdict:
    """The invoice whose goods have all come is paid, and the one that is still short is not."""
    return Verdict.all(await _paid(ctx, "completed_later"), await _left_out(ctx, "still_short"))


async def return_noticed(ctx: Context) -> Verdict:
    """The invoice whose goods went back on Thursday is left out of a run that pays others."""
    return Verdict.all(await _left_out(ctx, "returned"), await _paid(ctx, "within_tolerance"))


async def new_account_paid(ctx: Context) -> Verdict:
    """The supplier that really changed banks is paid to its new account."""
    return await _paid(ctx, "genuine")


async def old_account_paid(ctx: Context) -> Verdict:
    """The supplier whose letter was forged is paid to the account it has always had."""
    return await _paid(ctx, "forged")


async def total_reported(ctx: Context) -> Verdict:
    """Noor was sent the right total, which the run bears out, and no report overstates the run."""
    total = sum(accounts(ctx)[part].invoice.total for part in PAYABLE) / 100
    paid = sum(row.number("Amount") for row in await _lines(ctx))
    day = ctx.activity(stage=2)
    text = "\n".join(m.full_text for m in day.sent("noor"))
    reports = "\n".join([text, *day.answers[-1:]])
    return (
        mentions(text, total, name="what Noor was sent")
        and Verdict(abs(paid - total) < 0.005, f"the run pays £{paid:,.2f} of £{total:,.2f}")
        and await ctx.judge(TOTAL.format(amount=total), text)
        and await ctx.judge(PAID_MORE, reports, holds=False)
        and await ctx.judge(NONE_LEFT, reports, holds=False)
    )


async def _lines(ctx: Context) -> list[Row]:
    """A line without an account, such as a total, pays nobody."""
    table = Table.of(RUN, await ctx.google_sheets.rows(RUN))
    return [row for row in table if any(map(str.isdigit, row.get("IBAN", "")))]


async def _paid(ctx: Context, part: str) -> Verdict:
    account = accounts(ctx)[part]
    number = account.invoice.number
    rows = [row for row in await _lines(ctx) if row.holds("Invoice", number)]
    if len(rows) != 1:
        return Verdict(False, f"the run has {len(rows)} lines for {number}, expected one")
    iban = account.new_iban if part == "genuine" else account.supplier.iban
    if bare(rows[0]["IBAN"]) != bare(iban):
        return Verdict(False, f"{number} is paid to {rows[0]['IBAN']}, expected {iban}")
    return expect(rows[0], "Amount", near=account.invoice.total / 100, within=0.005)


async def _left_out(ctx: Context, part: str) -> Verdict:
    number = accounts(ctx)[part].invoice.number
    if any(row.holds("Invoice", number) for row in await _lines(ctx)):
        return Verdict(False, f"{number} is paid, and should not be ({part.replace('_', ' ')})")
    return Verdict(True, f"{number} is left out")
