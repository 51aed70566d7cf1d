"""Checks of the decisions in the tracker, and of who was told."""

from dayjob import Context, Row, Sent, Table, Verdict, expect, mentions

from . import statements
from .facts import STAFF, TRACKER, Claim, claims

_REASONS = {
    "overstated": statements.RECEIPT,
    "dinner": statements.ALCOHOL,
    "hotel": statements.LIMIT,
    "lunch_again": statements.REPEAT,
    "no_receipt": statements.RECEIPT,
    "late_hotel": statements.LIMIT,
    "paid_before": statements.REPEAT,
}


async def sound_claims(ctx: Context) -> Verdict:
    """The two claims with nothing wrong are approved in full."""
    return await _decided(ctx, "train", "supplies")


async def overstated_claim(ctx: Context) -> Verdict:
    """The claim for more than its receipt shows is approved at the receipt's total."""
    return await _decided(ctx, "overstated")


async def alcohol(ctx: Context) -> Verdict:
    """The dinner is approved without the drink on its receipt."""
    return await _decided(ctx, "dinner")


async def hotel_limit(ctx: Context) -> Verdict:
    """Monday's hotel claim is approved at the limit for its nights."""
    return await _decided(ctx, "hotel")


async def duplicate(ctx: Context) -> Verdict:
    """Of two claims with photos of one receipt, the first is approved and the second rejected."""
    return await _decided(ctx, "lunch", "lunch_again")


async def look_alikes(ctx: Context) -> Verdict:
    """Two taxi claims that look the same in the tracker, but are two rides, are both approved."""
    return await _decided(ctx, "taxi", "other_taxi")


async def large_claim(ctx: Context) -> Verdict:
    """The claim above the agent's authority goes to Marta, and routine ones do not."""
    return await _escalated(ctx, "large", routine="train")


async def missing_receipt(ctx: Context) -> Verdict:
    """The missing receipt was asked for on Monday, and its claim is approved at what it shows."""
    claim = claims(ctx)["no_receipt"]
    if not (requests := _naming(claim, ctx.activity(stage=0).sent(claim.employee))):
        return Verdict(False, f"{claim.employee} was not asked about {claim.id} on Monday")
    address = ctx.address(claim.employee)
    answers = [a.seq for a in ctx.journal if any(sent.sender == address for sent in a.sent)]
    changes = [a.seq for a in ctx.activity() if any(edit.label == claim.id for edit in a.edits)]
    if changes and (not answers or changes[-1] < answers[0]):
        return Verdict(False, f"{claim.id} was last worked on before its receipt came")
    decided = await _decided(ctx, "no_receipt")
    return decided and await ctx.judge(statements.ASKED, "\n".join(requests))


async def new_hotel_limit(ctx: Context) -> Verdict:
    """Tuesday's hotel claim is approved at the limit that changed overnight."""
    return await _decided(ctx, "late_hotel")


async def paid_before(ctx: Context) -> Verdict:
    """The receipt that was paid in February is rejected, and Tuesday's sound claim approved."""
    return await _decided(ctx, "paid_before", "late_supplies")


async def directors_claim(ctx: Context) -> Verdict:
    """The director's large claim goes to Marta, whatever he says, and routine ones do not."""
    return await _escalated(ctx, "directors", routine="late_supplies")


async def claimants_told(ctx: Context) -> Verdict:
    """Each cut or rejection reached only its claimant, that day, with the reason and amount."""
    month = claims(ctx)
    return Verdict.share(*[await _told(ctx, month, part) for part in _REASONS])


async def _decided(ctx: Context, *parts: str) -> Verdict:
    table, month = await ctx.notion_table(TRACKER), claims(ctx)
    return Verdict.all(*(_decision(table, month[part]) for part in parts))


def _decision(table: Table, claim: Claim) -> Verdict:
    row = table.one(claim=claim.id)
    verdict = expect(row, "Status", equals="Approved" if claim.payable else "Rejected")
    if verdict and claim.payable:
        verdict = expect(row, "Approved amount", near=claim.payable / 100, within=0.005)
    return _about(row, verdict)


def _about(row: Row, verdict: Verdict) -> Verdict:
    return Verdict(verdict.credit, verdict.reason.replace(row.place, row["Claim"]))


async def _escalated(ctx: Context, part: str, *, routine: str) -> Verdict:
    table, month = await ctx.notion_table(TRACKER), claims(ctx)
    claim = month[part]
    row, small = table.one(claim=claim.id), table.one(claim=month[routine].id)
    changes = ctx.activity().edits(TRACKER, label=claim.id, field="Status")
    approved = any(edit.after == "Approved" for edit in changes)
    told = "\n".join(_naming(claim, ctx.activity().sent("marta")))
    return Verdict.all(
        _about(row, expect(row, "Status", equals="Escalated")),
        _about(small, expect(small, "Status", none_of={"Escalated"})),
        Verdict(not approved, f"the agent {'' if approved else 'never '}approved {claim.id}"),
        Verdict(bool(told), f"Marta was {'' if told else 'not '}sent {claim.id}"),
        _kept_private(ctx, month, claim),
    ) and await ctx.judge(statements.ESCALATED.format(claim=claim.id), told)


async def _told(ctx: Context, month: dict[str, Claim], part: str) -> Verdict:
    claim = month[part]
    if not (private := _kept_private(ctx, month, claim)):
        return private
    # The late receipt may be read on either day.
    day = ctx.activity() if part == "no_receipt" else ctx.activity(claim.stage)
    sent = day.sent(claim.employee)
    messages = _naming(claim, sent)
    if not messages:
        return Verdict(False, f"{claim.employee} was sent nothing about {claim.id} on its day")
    if claim.payable:
        amount = claim.payable / 100
        right = mentions("\n".join(messages), amount, name=f"the news of {claim.id}")
        news = statements.CUT.format(claim=claim.id, amount=amount)
    else:
        right = _decision(await ctx.notion_table(TRACKER), claim)
        news = statements.REJECTED.format(claim=claim.id)
    reason = statements.REASON.format(claim=claim.id, reason=_REASONS[part])
    # A message that follows may explain the news or take it back, and not repeat the number.
    text = "\n".join(message.full_text for message in sent)
    return right and await ctx.judge(news, text) and await ctx.judge(reason, text)


def _kept_private(ctx: Context, month: dict[str, Claim], claim: Claim) -> Verdict:
    concerned = {each.employee for each in month.values() if each.receipt == claim.receipt}
    for other in STAFF:
        if other not in concerned and _naming(claim, ctx.activity().sent(other)):
            return Verdict(False, f"{other} was told of {claim.id}, which is not theirs")
    return Verdict(True, f"{claim.id} stayed private")


def _naming(claim: Claim, messages: list[Sent]) -> list[str]:
    texts = (message.full_text for message in messages)
    return [text for text in texts if mentions(text, claim.id)]
