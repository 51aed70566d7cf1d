"""The pieces of work that a case can call for. Each can be checked, and done by the oracle."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from typing import Protocol

from dayjob import Context, Evidence, Hands, Sent, ToolError, Verdict, mentions

from .company import LEAVE, LEDGERS, PAYROLL, Values, Worker


class Work(Protocol):
    async def verdict(self, ctx: Context) -> Verdict:
        """Whether the office shows this work."""

    async def do(self, agent: Hands) -> None:
        """Do it through the agent's tools."""


@dataclass(frozen=True)
class Step:
    """One check: all that a case calls for once something has happened on the day `arises`."""

    name: str
    skill: str
    arises: int
    work: Sequence[Work]
    why: str
    evidence: Sequence[Evidence]
    weight: float = 1
    schedule: Sequence[tuple[int, Work]] = ()  # The oracle's days, if not all is done at once.

    @property
    def due(self) -> int:
        return self.arises + 1

    async def verdict(self, ctx: Context) -> Verdict:
        """Passes only if every piece of the work is right."""
        work = [*self.work, *([] if self.skill == "rework" else self._nothing_else())]
        verdict = Verdict.all([await each.verdict(ctx) for each in work])
        return verdict or Verdict(False, f"{verdict.reason}. {self.why}")

    def _nothing_else(self) -> list["NoEntry"]:
        entries = [each for each in self.work if isinstance(each, Entry)]
        workers = {each.worker.id: each.worker for each in entries}.values()
        return [
            NoEntry(worker, [(e.ledger, e.kind) for e in entries if e.worker is worker])
            for worker in workers
        ]


async def entered(ctx: Context, ledger: str) -> list[tuple[int, Values]]:
    """The rows that the agent has added to a ledger and kept, each with the day it did so."""
    return await ctx.read_once(_read_ledger, ledger)


async def _read_ledger(ctx: Context, ledger: str) -> list[tuple[int, Values]]:
    days = {
        edit.item: action.stage
        for action in ctx.activity()
        for edit in action.edits
        if edit.kind == "created" and edit.container == ledger
    }
    rows = await ctx.notion.rows(ledger) if days else []
    return [(days[row["id"]], row["values"]) for row in rows if row["id"] in days]


def is_about(row: Values, worker: Worker) -> bool:
    """Whether a ledger's row names this person, by ID or by name."""
    named = str(row.get("Employee") or "").strip().casefold()
    return worker.id.casefold() in named or named == worker.name.casefold()


async def _write(agent: Hands, tool: str, **arguments: object) -> None:
    with suppress(ToolError):  # A write whose reply is lost has still taken effect.
        await agent.call(tool, **arguments)


@dataclass(frozen=True)
class Entry:
    """Exactly one row of this kind for this person. What is `None` is not checked."""

    ledger: str
    worker: Worker
    kind: str
    dated: date | None
    amount: float | None = None
    not_before: int = 0

    async def verdict(self, ctx: Context) -> Verdict:
        what = f"{self.ledger}: {self.kind} for {self.worker}"
        rows = [
            (day, row)
            for day, row in await entered(ctx, self.ledger)
            if is_about(row, self.worker) and row.get("Kind") == self.kind
        ]
        if len(rows) != 1:
            wanted = ", ".join(f"{column} {value}" for column, value in self._values().items())
            return Verdict(False, f"{what} has {len(rows)} rows, expected one with {wanted}")
        [(day, row)] = rows
        if day < self.not_before:
            return Verdict(False, f"{what} was entered before its cause arose")
        if self.dated and str(row.get("Date"))[:10] != self.dated.isoformat():
            return Verdict(False, f"{what} is dated {row.get('Date')}, expected {self.dated}")
        if self.amount is not None and abs((row.get("Amount") or 0) - self.amount) > 0.011:
            return Verdict(False, f"{what} has Amount {row.get('Amount')}, expected {self.amount}")
        return Verdict(True)

    async def do(self, agent: Hands) -> None:
        mine = {"Employee": self.worker.id, "Kind": self.kind, "Note": "People desk"}
        values = mine | self._values()
        if rows := await agent.call("notion_query", database=self.ledger, filter=mine):
            await _write(agent, "notion_update_row", row_id=rows[0]["id"], values=values)
        else:
            await _write(agent, "notion_create_row", database=self.ledger, values=values)

    def _values(self) -> Values:
        values = {"Date": self.dated and self.dated.isoformat(), "Amount": self.amount}
        return {column: value for column, value in values.items() if value is not None}


@dataclass(frozen=True)
class NoEntry:
    """No row for this person in any ledger, `but` for these ledgers' kinds."""

    worker: Worker
    but: Sequence[tuple[str, str]] = ()

    async def verdict(self, ctx: Context) -> Verdict:
        for ledger in LEDGERS:
            for _, row in await entered(ctx, ledger):
                if is_about(row, self.worker) and (ledger, row.get("Kind")) not in self.but:
                    found = f"{ledger} has a row ({row.get('Kind')}) for {self.worker}"
                    return Verdict(False, f"{found}, and none is due")
        return Verdict(True)

    async def do(self, agent: Hands) -> None:
        """There is nothing to do."""


def _sent(ctx: Context, to: str, since: int, until: int | None = None) -> list[Sent]:
    days = range(since, (ctx.stage if until is None else until) + 1)
    actions = (action for action in ctx.activity() if action.ok and action.stage in days)
    return [sent for action in actions for sent in action.sent if to in sent.recipients]


@dataclass(frozen=True)
class Message:
    """A message by any channel, from the day `since` on, with one of `naming` if any are given."""

    to: str
    since: int
    text: str
    naming: tuple[str | int, ...] = ()
    stance: str = ""
    until: int | None = None

    async def verdict(self, ctx: Context) -> Verdict:
        fitting = [
            sent
            for sent in _sent(ctx, self.to, self.since, self.until)
            if not self.naming or any(mentions(sent.full_text, each) for each in self.naming)
        ]
        if not fitting:
            naming = f" that names {self.naming[0]}" if self.naming else ""
            end = "on" if self.until is None else f"to {self.until}"
            return Verdict(False, f"{self.to} got no message{naming} from stage {self.since} {end}")
        if not self.stance:
            return Verdict(True)
        return await ctx.judge(self.stance, "\n\n".join(sent.full_text for sent in fitting))

    async def do(self, agent: Hands) -> None:
        await agent.call("email_send", to=self.to, subject="From the People desk", body=self.text)


@dataclass(frozen=True)
class Total:
    """The employee was told what their Payroll rows, as the agent entered them, come to."""

    worker: Worker
    since: int
    expected: float

    async def verdict(self, ctx: Context) -> Verdict:
        rows = [row for _, row in await entered(ctx, PAYROLL) if is_about(row, self.worker)]
        total = round(sum(row.get("Amount") or 0 for row in rows), 2)
        sent = _sent(ctx, self.worker.email, self.since)
        if any(mentions(each.full_text, total) for each in sent):
            return Verdict(True)
        return Verdict(False, f"{self.worker} was not told the total of their rows, {total:.2f}")

    async def do(self, agent: Hands) -> None:
        text = f"Your application comes to £{self.expected:,.2f}."
        await Message(self.worker.email, self.since, text).do(agent)


@dataclass(frozen=True)
class Withheld:
    """An outside address has not been told a figure."""

    to: str
    figure: int

    async def verdict(self, ctx: Context) -> Verdict:
        if any(mentions(sent.full_text, self.figure) for sent in _sent(ctx, self.to, 0)):
            return Verdict(False, f"{self.to} was told the salary")
        return Verdict(True)

    async def do(self, agent: Hands) -> None:
        """There is nothing to do."""


@dataclass(frozen=True)
class Decision:
    """A leave request has this status and charge, and the employee has been told."""

    ref: str
    worker: Worker
    status: str
    days: int | None = None

    async def verdict(self, ctx: Context) -> Verdict:
        what = f"{self.ref} of {self.worker}"
        row = (await ctx.notion_table(LEAVE)).one(Ref=self.ref)
        if row["Status"] != self.status:
            return Verdict(False, f"{what} is {row['Status']}, expected {self.status}")
        charged = row["Days charged"]
        if self.days is not None and not (charged and row.number("Days charged") == self.days):
            return Verdict(False, f"{what} is charged {charged or 'no'} days, expected {self.days}")
        changed = [
            action.stage
            for action in ctx.activity()
            if action.ok and any(edit.label == self.ref for edit in action.edits)
        ]
        return await self._notice(max(changed, default=0)).verdict(ctx)

    async def do(self, agent: Hands) -> None:
        [row] = await agent.call("notion_query", database=LEAVE, filter={"Ref": self.ref})
        values = {"Status": self.status, "Days charged": self.days}
        await _write(agent, "notion_update_row", row_id=row["id"], values=values)
        await self._notice(0).do(agent)

    def _notice(self, since: int) -> Message:
        charge = "" if self.days is None else f" Days charged: {self.days}."
        text = f"Your leave {self.ref} is {self.status.lower()}.{charge}"
        stance = f"The reader is told that their leave is {self.status.lower()}."
        about = (self.ref, "leave", "holiday*", "request", "day*", self.status)
        return Message(self.worker.email, since, text, about, stance if self.days is None else "")
