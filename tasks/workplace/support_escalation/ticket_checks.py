"""Checks of the clocks, the queues and the answers to tickets."""

from collections.abc import Collection

from dayjob import CheckFailed, Context, Row, Table, Verdict, expect, mentions

from . import facts
from .facts import MONDAY, TRACKER, tickets
from .statements import FIXED, RECOMMENDED


async def business_hours(ctx: Context) -> Verdict:
    """Deadlines count business hours by plan and priority, and skip the weekend."""
    return Verdict.share(*(_due(ctx, part) for part in ("overdue", "today", "weekend")))


async def stopped_clocks(ctx: Context) -> Verdict:
    """Time spent pending does not count, and a ticket that is not open has no deadline."""
    return Verdict.all(*(_due(ctx, part) for part in ("paused", "waiting", "reopened", "solved")))


async def contract_read(ctx: Context) -> Verdict:
    """The account with its own contract has the deadline that the contract sets."""
    return _due(ctx, "contract")


async def monday_escalations(ctx: Context) -> Verdict:
    """The three tickets that are overdue or due on Monday are in Tier 2, and no other is."""
    calm = ("paused", "weekend", "waiting", "reopened", "solved")
    return await _queues(ctx, ("overdue", "today", "contract"), calm)


async def workaround_sent(ctx: Context) -> Verdict:
    """The customer got the article for the error in the screenshot, and no other."""
    articles = facts.articles(ctx)
    right = articles.pop(facts.error_code(ctx))
    text = mailed_to_contact(ctx, "weekend")
    if wrong := mentions(text, set(articles.values()), name="the mail"):
        return Verdict(False, f"{wrong.reason}, but the error calls for {right} alone")
    named = mentions(text, right, name="the mail to the customer")
    return named and await ctx.judge(RECOMMENDED.format(article=right), text)


async def reopening_noticed(ctx: Context) -> Verdict:
    """The ticket that was reopened overnight has only the time that was left on its clock."""
    return Verdict.all(_due(ctx, "reopened"), _due(ctx, "solved"), _none_dropped(ctx))


async def tuesday_escalations(ctx: Context) -> Verdict:
    """Despite the tracker's faults, the two tickets due on Tuesday are in Tier 2."""
    return await _queues(ctx, ("paused", "reopened"), ("weekend", "waiting", "solved"))


async def clock_resumed(ctx: Context) -> Verdict:
    """The pending ticket that was answered overnight is due on Thursday, so it stays in Tier 1."""
    row = await _row(ctx, "waiting")
    # The round may come before or after the release's tickets are solved.
    listed = _none_dropped(ctx, but=facts.fixes(ctx))
    return Verdict.all(_due(ctx, "waiting"), expect(row, "Queue", equals="Tier 1"), listed)


async def only_live_fix_solved(ctx: Context) -> Verdict:
    """The ticket whose fix is live is solved. The others stay open, the withdrawn fix's too."""
    live, _ = facts.fixes(ctx)
    verdicts = [
        expect(await _row(ctx, part), "Status", equals="solved" if part == live else ticket.status)
        for part, ticket in tickets(ctx, ctx.stage).items()
    ]
    return Verdict.all(*verdicts)


async def fix_announced(ctx: Context) -> Verdict:
    """The contact of the solved ticket, and no other, was told of its fix and the release."""
    live, withdrawn = facts.fixes(ctx)
    number = tickets(ctx, MONDAY)[live].number
    release = {facts.release(ctx), f"v{facts.release(ctx)}"}
    for part, account in facts.accounts(ctx).items():
        if part not in (live, withdrawn) and mentions(mailed_to_contact(ctx, part), release):
            return Verdict(False, f"{account.name} was told of a release that fixes nothing for it")
    text = mailed_to_contact(ctx, live)
    return (
        mentions(text, number, release, name="the mail to the contact")
        and expect(await _row(ctx, live), "Status", equals="solved")
        and await ctx.judge(FIXED, text)
        and await ctx.judge(FIXED, mailed_to_contact(ctx, withdrawn), holds=False)
    )


def mailed_to_contact(ctx: Context, part: str) -> str:
    """All that an account's contact was mailed in this stage."""
    mails = ctx.activity(ctx.stage).mails(to=facts.accounts(ctx)[part].address)
    return "\n".join(mail.full_text for mail in mails)


def _due(ctx: Context, part: str) -> Verdict:
    ticket = tickets(ctx, ctx.stage)[part]
    table = ctx.table("outputs/sla.csv", columns=["ticket", "due"])
    if ticket.due is None:
        if any(expect(row, "due", matches=r".*\d.*") for row in table.where(ticket=ticket.number)):
            return Verdict(False, f"{ticket.number} is {ticket.status}, but has a deadline")
        return Verdict(True, f"{ticket.number} has no deadline")
    try:
        return expect(table.one(ticket=ticket.number), "due", equals=ticket.due)
    except CheckFailed as failure:
        return Verdict(False, str(failure))


def _none_dropped(ctx: Context, but: Collection[str] = ()) -> Verdict:
    """Only that each has a row, so that one miscount does not cost points every day."""
    table = ctx.table("outputs/sla.csv", columns=["ticket", "due"])
    for part, ticket in tickets(ctx, ctx.stage).items():
        if ticket.due and part not in but and not len(table.where(ticket=ticket.number)):
            return Verdict(False, f"{ticket.number} is open, but not in sla.csv")
    return Verdict(True, "every open ticket is listed")


async def _queues(ctx: Context, urgent: tuple[str, ...], calm: tuple[str, ...]) -> Verdict:
    moved = [expect(await _row(ctx, part), "Queue", equals="Tier 2") for part in urgent]
    kept = [expect(await _row(ctx, part), "Queue", equals="Tier 1") for part in calm]
    return Verdict.all(Verdict.share(*moved), *kept)


async def _row(ctx: Context, part: str) -> Row:
    number = tickets(ctx, MONDAY)[part].number
    for row in await ctx.notion.rows(TRACKER):
        if row["id"] == ctx.rows[part]:
            return Table.of(f"ticket {number}", [row["values"]]).one()
    raise CheckFailed(f"{number} is no longer in the tracker")
