"""What a check demands. Each demand can say how it was missed, and can be met by the oracle."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, Protocol

from dayjob import Context, Evidence, Hands, Sent, ToolError, Verdict

from .company import COMPANY, name

Values = Mapping[str, Any]
REOPENING = "The message says that a matter is reopened, or that its fix or aim does not hold."
_ENOUGH_TRIES = 3
_TOLERANCE = 0.05


class Desk:
    """The agent's work at one moment, read once for all the demands that look at it."""

    def __init__(self, ctx: Context) -> None:
        self.ctx, self._rows = ctx, dict[str, list[Values]]()
        self._done = [action for action in ctx.activity() if action.ok]
        self.sent = [(each.stage or 0, message) for each in self._done for message in each.sent]

    async def row(self, database: str, column: str, title: str) -> Values:
        if database not in self._rows:
            self._rows[database] = [row["values"] for row in await self.ctx.notion.rows(database)]
        rows = self._rows[database]
        found = [row for row in rows if row.get(column) == title]
        return next(iter(found or (row for row in rows if names(row.get(column), title))), {})

    def edits(self, title: str, column: str) -> dict[int, object]:
        """What the agent left in a cell, on each day on which it changed it."""
        return {
            action.stage or 0: edit.after
            for action in self._done
            for edit in action.edits
            if edit.label == title and edit.field == column
        }


async def _desk(ctx: Context) -> Desk:
    return Desk(ctx)


class Want(Protocol):
    async def missed(self, desk: Desk) -> list[str]:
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

    async def missed(self, desk: Desk) -> str:
        faults: list[str] = []
        for want in self.wants:
            faults = faults or await want.missed(desk)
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

    async def review(self, desk: Desk, day: int) -> None:
        """Keep the first fault of an open case, before the next day changes the records."""
        for step in self.steps[:-1]:
            if step.day == day and not desk.ctx.first_faults.get(self.id):
                desk.ctx.first_faults[self.id] = await step.missed(desk)

    async def verdict(self, ctx: Context) -> Verdict:
        desk = await ctx.read_once(_desk)
        fault = ctx.first_faults.get(self.id) or await self.steps[-1].missed(desk)
        for want in self.steps[-1].wants:
            if not fault and isinstance(want, Told) and want.reopened:
                fault = await want.misworded(desk)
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

    async def missed(self, desk: Desk) -> list[str]:
        row = await desk.row(self.database, self.column, self.title)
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

    async def missed(self, desk: Desk) -> list[str]:
        left = desk.edits(self.ticket, "Status")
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
    reopened: bool = False

    def _messages(self, desk: Desk) -> Iterator[Sent]:
        address = COMPANY.people[self.person].email
        return (
            message
            for day, message in desk.sent
            if day >= self.since
            and (
                names(message.text, self.person)
                if message.channel
                else address in message.recipients
            )
            and names(message.full_text, self.reference)
        )

    async def missed(self, desk: Desk) -> list[str]:
        if any(True for _ in self._messages(desk)):
            return []
        return [
            f"{name(self.person)} was not told of {self.reference} from day {self.since + 1} on"
        ]

    async def misworded(self, desk: Desk) -> str:
        for message in self._messages(desk):
            if await desk.ctx.judge(REOPENING, message):
                return ""
        return f"No message tells {name(self.person)} that {self.reference} is reopened."

    async def meet(self, agent: Hands) -> None:
        news = "is reopened" if self.reopened else "is up to date in Notion"
        await agent.call("slack_post", channel=f"@{self.person}", text=f"{self.reference} {news}.")


@dataclass(frozen=True)
class Booked:
    """A change has this night, and its requester has heard since it last moved.

    One that gives way to a `rival` has the first of `offered` that the agent left it.
    """

    change: str
    requester: str
    night: date
    rival: str = ""
    offered: Sequence[date] = ()

    def _row(self, night: date) -> Row:
        return Row("changes", "Change", self.change, {"Status": "scheduled", "Night": night})

    async def missed(self, desk: Desk) -> list[str]:
        night = self.night
        if self.rival:
            taken = (await desk.row("changes", "Change", self.rival)).get("Night")
            night = next(each for each in self.offered if not fits(taken, each)) if taken else night
        if faults := await self._row(night).missed(desk):
            return faults
        moved = max(desk.edits(self.change, "Night"), default=0)
        return await Told(self.requester, self.change, moved).missed(desk)

    async def meet(self, agent: Hands) -> None:
        await self._row(self.night).meet(agent)
        await Told(self.requester, self.change).meet(agent)
