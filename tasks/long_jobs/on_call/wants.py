"""What a check demands of rows. Each can say how it was missed, and be met by the oracle."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any, Protocol

from dayjob import Context, Hands, ToolError

from .company import ENGINEERS, name

Values = Mapping[str, Any]
_ENOUGH_TRIES = 3
_TOLERANCE = 0.05


class Desk:
    """The agent's work at one moment, read once for all the demands that look at it."""

    def __init__(self, ctx: Context) -> None:
        self.ctx, self._rows = ctx, dict[str, list[Values]]()
        self._done = [action for action in ctx.activity() if action.ok]
        self.sent = [(action.time, message) for action in self._done for message in action.sent]

    async def rows(self, database: str, column: str, title: str) -> list[Values]:
        if database not in self._rows:
            self._rows[database] = [row["values"] for row in await self.ctx.notion.rows(database)]
        return [row for row in self._rows[database] if names(row.get(column), title)]

    def edits(self, title: str, column: str) -> list[tuple[datetime, object]]:
        """Each value that the agent put in a cell, and when."""
        return [
            (action.time, edit.after)
            for action in self._done
            for edit in action.edits
            if edit.label == title and edit.field == column
        ]


class Want(Protocol):
    async def missed(self, desk: Desk) -> list[str]:
        """What is wrong, in words. Empty if nothing is."""

    async def meet(self, agent: Hands) -> None:
        """Do it through the agent's tools."""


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


@dataclass(frozen=True)
class Person:
    """A cell that names this engineer and no other."""

    key: str

    def __str__(self) -> str:
        return name(self.key)


def names(text: object, reference: str) -> bool:
    """Whether the text has this reference, in any letter case and with any kind of hyphen."""
    pattern = r"[\W_]?".join(map(re.escape, reference.split("-")))
    return bool(re.search(rf"(?<![a-z0-9]){pattern}(?![a-z0-9])", str(text or ""), re.IGNORECASE))


def fits(cell: Any, wanted: object) -> bool:
    text = re.sub("[\u2010-\u2013]", "-", str(cell or "").lower())
    if isinstance(wanted, Cause):
        first = re.search(r"(evt|wrk)\W?\d+|\bb\d{6}", text)
        return any(names(first and first[0], each) for each in wanted.ids)
    if isinstance(wanted, Hosts):
        return set(re.findall(r"[a-z]+-[a-z]+-\d+", text)) == wanted.names
    if isinstance(wanted, Person):
        return [key for key in ENGINEERS if names(text, key)] == [wanted.key]
    if isinstance(wanted, date):
        return text[:10] == wanted.isoformat()
    if isinstance(wanted, int):
        return isinstance(cell, int | float) and abs(cell - wanted) <= wanted * _TOLERANCE
    return names(text, str(wanted))


def plain(value: object) -> object:
    return value if isinstance(value, int) else str(value)


@dataclass(frozen=True)
class Row:
    """Just one row has this title, and it holds these values. With no values, no row has it."""

    database: str
    column: str
    title: str
    values: Values

    async def missed(self, desk: Desk) -> list[str]:
        rows = await desk.rows(self.database, self.column, self.title)
        if len(rows) != (needed := int(bool(self.values))):
            return [f"{self.title}: {self.database} has {len(rows)} rows, expected {needed}"]
        return [
            f"{self.title}: {column} is {rows[0].get(column) or 'empty'}, expected {value}"
            for column, value in self.values.items()
            if not fits(rows[0].get(column), value)
        ]

    async def meet(self, agent: Hands) -> None:
        key, given = {self.column: self.title}, {k: plain(v) for k, v in self.values.items()}
        for tries_left in reversed(range(_ENOUGH_TRIES if given else 0)):
            # A write that timed out may have made the row, so each try looks again.
            rows = await agent.call("notion_query", database=self.database, filter=key)
            write = {"id": rows[0]["id"], "values": given} if rows else {"values": key | given}
            try:
                await agent.call("notion_write_rows", database=self.database, rows=[write])
                return
            except ToolError:
                if not tries_left:
                    raise


@dataclass(frozen=True)
class NotResolvedBefore:
    """No day before `day` ended with the ticket resolved by the agent."""

    ticket: str
    day: date

    async def missed(self, desk: Desk) -> list[str]:
        left = {when.date(): value for when, value in desk.edits(self.ticket, "Status")}
        early = [day for day, value in left.items() if day < self.day and fits(value, "resolved")]
        return [f"{self.ticket} was resolved on {day}, before {self.day}" for day in early[:1]]

    async def meet(self, agent: Hands) -> None:
        """Waiting takes no call."""
