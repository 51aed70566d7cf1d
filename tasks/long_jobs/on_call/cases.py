"""A case is a step for each of its days, and is graded on the day that it closes."""

from collections.abc import Sequence
from dataclasses import dataclass

from dayjob import Context, Evidence, Verdict

from .notices import Told
from .wants import Desk, Want


async def read_desk(ctx: Context) -> Desk:
    return Desk(ctx)


@dataclass(frozen=True)
class Step:
    """What must hold at the end of `day`, and why. An `afternoon` step waits for news."""

    day: int
    wants: Sequence[Want]
    why: str
    evidence: Sequence[Evidence]
    afternoon: bool = False

    async def missed(self, desk: Desk) -> str:
        faults: list[str] = []
        for want in self.wants:
            faults = faults or await want.missed(desk)
        if not faults:
            return ""
        cited = "; ".join(
            f"{e.label or e.container or 'the answer'} {e.quote or ''}".strip()
            for e in self.evidence
        )
        return f"Day {self.day + 1}: {'; '.join(faults)}. Why: {self.why} See {cited}"


@dataclass(frozen=True)
class Case:
    """A whole matter, which counts only if it was right at the end of each of its days."""

    id: str
    skill: str
    steps: Sequence[Step]
    evidence: Sequence[Evidence]

    def new_on(self, day: int, afternoon: bool) -> list[Want]:
        """What is demanded in this half of the day, and was not on the day before."""
        before = [want for step in self.steps if step.day == day - 1 for want in step.wants]
        steps = [step for step in self.steps if (step.day, step.afternoon) == (day, afternoon)]
        return [want for step in steps for want in step.wants if want not in before]

    async def review(self, desk: Desk, day: int) -> None:
        """Keep the first fault of an open case, before the next day changes the records."""
        for step in self.steps[:-1]:
            if step.day == day and not desk.ctx.first_faults.get(self.id):
                desk.ctx.first_faults[self.id] = await step.missed(desk)

    async def verdict(self, ctx: Context) -> Verdict:
        desk = await ctx.read_once(read_desk)
        fault = ctx.first_faults.get(self.id) or await self.steps[-1].missed(desk)
        for want in self.steps[-1].wants:
            if not fault and isinstance(want, Told) and want.meaning:
                fault = await want.misworded(desk)
        return Verdict(not fault, fault or self.steps[-1].why)
