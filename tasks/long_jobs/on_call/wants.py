"""What a check demands. Each demand can say how it was missed, and can be met by the oracle."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, Protocol

from dayjob import Context, Evidence, Hands, ToolError, Verdict

from .company import COMPANY, name

Values = Mapping[str, Any]
_ENOUGH_TRIES = 3
_TOLERANCE = 0.05


class Want(Protocol):
    async def missed(self, ctx: Context) -> list[str]:
        """What is wrong, in words. Empty if nothing is."""

    async def meet(self, agent: Hands) -> None:
        """Do it through the agent's tools."""


@dataclass(frozen=True)
class Step:
    """What must hold at the end of `day`, and why."""

    day: int
    wants: Sequence[Want]
    why: str
    evidence: Sequence[Evidence]

    async def missed(self, ctx: Context) -> str:
        faults = [fault for want in self.wants for fault in await want.missed(ctx)]
        if not faults:
            return ""
        cited = "; ".join(
            f"{e.label or e.container} {e.quote or ''}".strip() for e in self.evidence
        )
        return f"Day {self.day + 1}: {'; '.join(faults)}. Why: {self.why} See {cited}"


@dataclass(frozen=True)
class Case:
    """A whole matter, which counts only if it was right at the end of each of its days."""

    id: str
    skill: str
    steps: Sequence[Step]
    evidence: Sequence[Evidence]

    def new_on(self, day: int) -> list[Want]:
        """What is demanded on this day and was not on the day before."""
        wants = {step.day: step.wants for step in self.steps}
        return [want for want in wants.get(day, ()) if want not in wants.get(day - 1, ())]

    async def review(self, ctx: Context, day: int) -> None:
        """Keep the first fault of an open case, before the next day changes the records."""
        for step in self.steps[:-1]:
            if step.day == day and not ctx.first_faults.get(self.id):
                ctx.first_faults[self.id] = await step.missed(ctx)

    async def verdict(self, ctx: Context) -> Verdict:
        fault = ctx.first_faults.get(self.id) or await self.steps[-1].missed(ctx)
        return Verdict(not fault, fault or self.steps[-1].why)


@dataclass(frozen=True)
class Cause:
    """A cell that names one of these ids before any other."""

    ids: Sequence[str]

    def __str__(self) -> str:
        return self.ids[0]


@dataclass(frozen=True)
class Hosts:
    """A cell that names just these hosts, in any order."""

    names: frozenset[str]

    def __str__(self) -> str:
        return ", ".join(sorted(self.names))


def names(text: object, reference: str) -> bool:
    """Whether the text has this reference, in any letter case and with any kind of hyphen."""
    pattern = r"[\W_]?".join(map(re.escape, reference.split("-")))
    return bool(re.search(rf"(?<![a-z0-9]){pattern}(?![a-z0-9])", str(text or ""), re.IGNORECASE))


def fits(cell: Any, wanted: object) -> bool:
    text = str(cell or "").lower()
    if isinstance(wanted, Cause):
        first = re.search(r"(evt|wrk)\W?\d+", text)
        return any(names(first and first[0], each) for each in wanted.ids)
    if isinstance(wanted, Hosts):
        return set(re.findall(r"[a-z]+-[a-z]+-\d+", text)) == wanted.names
    if isinstance(wanted, date):
        return text[:10] == wanted.isoformat()
    if isinstance(wanted, int):
        return isinstance(cell, int | float) and abs(cell - wanted) <= wanted * _TOLERANCE
    return names(text, str(wanted))


def plain(value: object) -> object:
    return value if isinstance(value, int) else str(value)


@dataclass(frozen=True)
class Row:
    """The row that the office opened under this title holds these values."""

    database: str
    column: str
    title: str
    values: Values

    async def missed(self, ctx: Context) -> list[str]:
        rows = [row["values"] for row in await ctx.notion.rows(self.database)]
        row: Values = next((each for each in rows if names(each.get(self.column), self.title)), {})
        return [
            f"{self.title}: {column} is {row.get(column) or 'empty'}, expected {value}"
            for column, value in self.values.items()
            if not fits(row.get(column), value)
        ]

    async def meet(self, agent: Hands) -> None:
        key, given = {self.column: self.title}, {k: plain(v) for k, v in self.values.items()}
        [row] = await agent.call("notion_query", database=self.database, filter=key)
        for tries_left in reversed(range(_ENOUGH_TRIES)):
            try:
                await agent.call("notion_update_row", row_id=row["id"], values=given)
                return
            except ToolError:
                if not tries_left:
                    raise


@dataclass(frozen=True)
class NotResolvedBefore:
    """No day before `day` ended with the ticket resolved by the agent."""

    ticket: str
    day: int

    async def missed(self, ctx: Context) -> list[str]:
        left = {
            action.stage or 0: edit.after
            for action in ctx.activity()
            if action.ok
            for edit in action.edits
            if (edit.label, edit.field) == (self.ticket, "Status")
        }
        early = [day for day, value in left.items() if day < self.day and fits(value, "resolved")]
        return [f"{self.ticket} was resolved too early, on day {day + 1}" for day in early[:1]]

    async def meet(self, agent: Hands) -> None:
        """Waiting takes no call."""


@dataclass(frozen=True)
class Told:
    """This colleague got a message with the reference, on day `since` or later."""

    person: str
    reference: str
    since: int = 0

    async def missed(self, ctx: Context) -> list[str]:
        address = COMPANY.people[self.person].email
        told = any(
            names(message.text, self.person) if message.channel else address in message.recipients
            for action in ctx.activity()
            if action.ok and (action.stage or 0) >= self.since
            for message in action.sent
            if names(message.full_text, self.reference)
        )
        return [] if told else [f"{name(self.person)} was not told of {self.reference}"]

    async def meet(self, agent: Hands) -> None:
        text = f"{self.reference} needs your attention. I have updated its row."
        await agent.call("slack_post", channel=f"@{self.person}", text=text)
