"""Most of the watches and follow-ups must be reopened, so reopening them all must earn nothing."""

from collections.abc import Sequence

from dayjob import Context, Verdict

from .cases import Case, read_desk
from .wants import Row

REOPENED = "reopened"


def verdict_rows(cases: Sequence[Case]) -> list[tuple[Case, Row]]:
    """Each case that ends in a choice between reopening and closing, with its right row."""
    return [
        (case, want)
        for case in cases
        for want in case.steps[-1].wants
        if isinstance(want, Row) and want.values.get("Status") in (REOPENED, "resolved", "verified")
    ]


async def not_guessed(cases: Sequence[Case], ctx: Context) -> Verdict:
    """Takes back the points for reopening, if most of the sound matters were reopened too."""
    desk, rows = await ctx.read_once(read_desk), verdict_rows(cases)
    sound = [row.title for _, row in rows if row.values["Status"] != REOPENED]
    wrongly = [x for x in sound if any(value == REOPENED for _, value in desk.edits(x, "Status"))]
    if len(wrongly) <= max(1, len(sound) / 2):
        return Verdict(True)
    faulty = [case for case, row in rows if row.values["Status"] == REOPENED]
    earned = sum([bool(await case.verdict(ctx)) for case in faulty])
    why = f"{', '.join(wrongly)} were sound and were reopened, so no reopening earns its point."
    return Verdict(1 - earned / len(rows), why)
