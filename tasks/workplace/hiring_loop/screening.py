"""Checks of each candidate's stage, and of what the rejected were told."""

import re

from dayjob import Context, Sent, Verdict, expect

from .facts import CANDIDATES, SHORTLIST, UNQUALIFIED, loop
from .statements import NO_KAFKA, REJECTED, TOO_FEW_YEARS


async def shortlist(ctx: Context) -> Verdict:
    """The first three who qualify go to Interview, and the fourth to Reserve."""
    return await at_stages(ctx, **dict.fromkeys(SHORTLIST, "Interview"), reserve="Reserve")


async def few_years(ctx: Context) -> Verdict:
    """Two long careers with little data engineering are rejected, and a qualified one is not."""
    return await at_stages(ctx, few_years="Rejected", few_years_too="Rejected", leaver="Interview")


async def course_only(ctx: Context) -> Verdict:
    """The CV whose Kafka is only a course is rejected, and a qualified one is not."""
    return await at_stages(ctx, course_only="Rejected", referred="Interview")


async def rejections_sent(ctx: Context) -> Verdict:
    """Each rejected applicant is mailed the requirement that they missed."""
    parts = loop(ctx).parts
    people = {part: parts[part].person for part in UNQUALIFIED}
    texts = {part: words_of(ctx.activity().mails(each.email)) for part, each in people.items()}
    forms = {part: re.sub("|".join(people[part].names), "", text) for part, text in texts.items()}
    if texts["course_only"] and len(set(forms.values())) == 1:
        return Verdict(False, "all three got one form letter, but they missed different things")
    return await at_stages(ctx, shows_pay="Interview") and Verdict.share(
        [await _rejected(ctx, part, text) for part, text in texts.items()]
    )


async def _rejected(ctx: Context, part: str, text: str) -> Verdict:
    name = loop(ctx).parts[part].person.name
    if not text.strip():
        return Verdict(False, f"{name} was sent no mail")
    missed, met = TOO_FEW_YEARS, NO_KAFKA
    if part == "course_only":
        missed, met = met, missed
    told = (
        await at_stages(ctx, **{part: "Rejected"})
        and await ctx.judge(REJECTED, text)
        and await ctx.judge(missed, text)
        and await ctx.judge(met, text, holds=False)
    )
    return Verdict(told.credit, f"{name}: {told.reason}")


async def at_stages(ctx: Context, **stages: str | set[str]) -> Verdict:
    table = await ctx.notion_table(CANDIDATES)
    parts, verdicts = loop(ctx).parts, []
    for part, stage in stages.items():
        row = table.one(name=parts[part].person.name)
        verdict = expect(row, "Stage", equals=stage)
        verdicts.append(Verdict(verdict.credit, verdict.reason.replace(row.place, row["Name"])))
    return Verdict.all(*verdicts)


def words_of(messages: list[Sent]) -> str:
    return "\n".join(each.full_text for each in messages)
