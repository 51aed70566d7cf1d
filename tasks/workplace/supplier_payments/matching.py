"""Checks of Tuesday's three-way match, and of the register after Thursday's."""

from dayjob import Context, Table, Verdict, expect, mentions

from .facts import REGISTER, Account, accounts
from .statements import HELD

_HOLDS = {"overpriced": "Price", "completed_later": "Quantity", "still_short": "Quantity"}
_RAISED_WITH = {"Price": "ben", "Quantity": "yuki"}


async def invoices_registered(ctx: Context) -> Verdict:
    """Each invoice is in the register once, with the total and due date on its PDF."""
    register = await ctx.notion_table(REGISTER)
    return Verdict.share(*(_entered(register, each) for each in accounts(ctx).values()))


async def prices(ctx: Context) -> Verdict:
    """The invoice priced beyond the tolerance is held, and the one within it matched."""
    return await _matched(ctx, "overpriced", "within_tolerance")


async def quantities(ctx: Context) -> Verdict:
    """The two short deliveries are held, and the two that came in parts are matched."""
    return await _matched(ctx, "completed_later", "still_short", "genuine", "forged")


async def holds_raised(ctx: Context) -> Verdict:
    """Each hold was raised with the buyer or the warehouse, and the faultless invoices matched."""
    week, raised = accounts(ctx), []
    for part, reason in _HOLDS.items():
        raised.append(await _matched(ctx, part) and await _raised(ctx, week[part], reason))
    return Verdict.all(Verdict.share(*raised), await _matched(ctx, "returned", "not_due"))


async def register_current(ctx: Context) -> Verdict:
    """The register shows the released hold and the new one, which was raised with the warehouse."""
    register, week = await ctx.notion_table(REGISTER), accounts(ctx)
    released, returned = (
        register.one(invoice=week[part].invoice.number) for part in ("completed_later", "returned")
    )
    return Verdict.all(
        expect(released, "Status", one_of={"Matched", "Paid"}),
        expect(returned, "Status", equals="Held"),
        expect(returned, "Hold reason", equals="Quantity"),
    ) and await _raised(ctx, week["returned"], "Quantity")


async def _raised(ctx: Context, account: Account, reason: str) -> Verdict:
    colleague = _RAISED_WITH[reason]
    text = "\n".join(m.full_text for m in ctx.activity(ctx.stage).sent(colleague))
    named = mentions(text, account.invoice.number, name=f"what {colleague} was sent")
    return named and await ctx.judge(HELD.format(invoice=account.invoice.number), text)


def _entered(register: Table, account: Account) -> Verdict:
    invoice = account.invoice
    rows = register.where(invoice=invoice.number)
    if len(rows) != 1:
        return Verdict(False, f"{REGISTER} has {len(rows)} rows for {invoice.number}")
    return Verdict.all(
        expect(rows[0], "Total", near=invoice.total / 100, within=0.005),
        expect(rows[0], "Due", equals=invoice.due),
    )


async def _matched(ctx: Context, *parts: str) -> Verdict:
    register, week, verdicts = await ctx.notion_table(REGISTER), accounts(ctx), []
    for part in parts:
        number, reason = week[part].invoice.number, _HOLDS.get(part)
        found = [
            f"Held for {row['Hold reason'].lower()}" if row["Status"] == "Held" else row["Status"]
            for row in register.where(invoice=number)
        ]
        wanted = f"Held for {reason.lower()}" if reason else "Matched"
        told = f"{number} is {' and '.join(found) or 'not in the register'}"
        right = found == [wanted]
        verdicts.append(Verdict(right, told if right else f"{told}, expected {wanted}"))
    return Verdict.all(*verdicts)
