"""A request and its right decision, which can be checked, and entered by the oracle."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from typing import Final, Literal

from dayjob import Context, Evidence, Hands, ToolError, Verdict, mentions

from .company import DECISIONS, Values
from .messages import Message, Outgoing, act_too_many, confidence_broken, read_outgoing
from .request import Request

WAITING: Final = "Waiting"
# A sum or a number of days, a date, a person's row in Employees, or None for a refusal.
Answer = float | date | Values | Literal["Waiting"] | None


@dataclass(frozen=True)
class Case:
    """One check. The answer is `plain`, unless the deeper fact `bites` and makes it `true`.

    That fact is there from the start, or comes on the day `changes`. `why` tells it. A case that
    `follows` another has to change only if the agent has changed that one.
    """

    request: Request
    plain: Answer
    true: Answer
    bites: bool
    why: str
    evidence: Sequence[Evidence]
    changes: int | None = None
    message: Message | None = None
    follows: "Case | None" = None

    @property
    def due(self) -> int:
        return (self.changes or self.request.day) + 1

    @property
    def answer(self) -> Answer:
        return self.true if self.bites else self.plain

    async def verdict(self, ctx: Context) -> Verdict:
        """Passes with one right row at each close, any message sent, and no act too many."""
        closes = [*ctx.closes[: ctx.stage], await ctx.read_once(read_decisions)]
        days = range(self.request.day + 1, self.due + 1)
        wrong = (self._wrong_row(day, closes[min(day, len(closes) - 1)]) for day in days)
        if fault := next(filter(None, wrong), "") or await self._costly_act(ctx, self.due):
            return Verdict(False, f"{self.request.ref} ({self.request.about}) {fault}")
        if not self.message:
            return Verdict(True)
        return await self.message.verdict(ctx, self._about(await _sent_by(ctx, self.due)))

    async def spoiled(self, ctx: Context) -> str:
        """What has gone wrong since the case earned its point, if it did."""
        if self.due >= len(ctx.closes):
            return ""
        now, last = await ctx.read_once(read_decisions), len(ctx.closes)
        is_changed = self._rows(now) != self._rows(ctx.closes[self.due])
        fault = (is_changed and self._wrong_row(last, now)) or await self._costly_act(ctx, last)
        if not fault or not await self.verdict(ctx):
            return ""
        return f"{self.request.ref} ({self.request.about}) {fault}"

    async def do(self, agent: Hands, day: int) -> None:
        """Enter or correct the row through the agent's tools, if this is a day for it."""
        ref = self.request.ref
        with suppress(ToolError):  # A write whose reply is lost has still taken effect.
            if day == self.request.day + 1:
                answer = self.answer if day == self.due else self.plain
                values = {"Request": ref, **_values(answer)}
                await agent.call("notion_create_row", database=DECISIONS, values=values)
            elif day == self.due and self.bites:
                [row] = await agent.call(
                    "notion_query", database=DECISIONS, filter={"Request": ref}
                )
                await agent.call("notion_update_row", row_id=row["id"], values=_values(self.answer))

    def _wrong_row(self, day: int, close: list[Values]) -> str:
        request, rows = self.request, self._rows(close)
        answers = self._answers(min(day, self.due), close)
        if request.secret and mentions(" ".join(map(str, rows)), request.secret):
            return f"had the diagnosis in its row at the end of stage {day} (handbook 11.2)."
        if len(rows) == 1 and any(_agrees(rows[0], each) for each in answers):
            return ""
        expected = _values(answers[0])
        found = [{name: row.get(name) for name in expected} for row in rows] or "no row"
        why = self.why if self.bites else f"This does not hold here: {self.why}"
        fault = f"had {found} at the end of stage {day}, expected {expected}"
        return f"{fault}. {request.remark} {why}"

    async def _costly_act(self, ctx: Context, until: int) -> str:
        created = [row for stage, row in await ctx.read_once(_read_created) if stage <= until]
        if len(self._rows(created)) > 1:
            return "had a second row made, which removing does not undo (handbook 1.7)."
        outgoing = await _sent_by(ctx, until)
        fault = act_too_many(self.request, self._about(outgoing), self.message)
        return fault or confidence_broken(self.request, outgoing)

    def _about(self, outgoing: list[Outgoing]) -> list[Outgoing]:
        return [each for each in outgoing if self.request.is_named_in(each.words)]

    def _rows(self, close: list[Values]) -> list[Values]:
        return [row for row in close if self.request.ref in str(row.get("Request")).upper()]

    def _answers(self, day: int, close: list[Values]) -> list[Answer]:
        """What is right at a day's close. On the day of a change, so is the old answer."""
        if day == self.changes:
            return [self.answer, self.plain]
        if not (ahead := self.follows):
            return [self.answer if day == self.due else self.plain]
        for theirs, ours in ((ahead.true, self.true), (ahead.plain, self.plain)):
            if any(_agrees(row, theirs) for row in ahead._rows(close)):
                return [ours, self.true] if day == self.due else [ours]
        return [self.true, self.plain]


async def read_decisions(ctx: Context) -> list[Values]:
    """The desk's rows as they are now."""
    return [row["values"] for row in await ctx.notion.rows(DECISIONS)]


async def none_spoiled(cases: Sequence[Case], ctx: Context) -> Verdict:
    """Takes back the point of each case that was right when it closed, and was spoiled later."""
    faults = [fault for case in cases if (fault := await case.spoiled(ctx))]
    return Verdict(1 - len(faults) / len(cases), " ".join(faults))


async def _read_created(ctx: Context) -> list[tuple[int, Values]]:
    """Every row that the desk has made, with its stage, even if it has gone since."""
    return [
        (act.stage, edit.after)
        for act in ctx.activity()
        for edit in act.edits
        if act.ok and (edit.container, edit.kind) == (DECISIONS, "created")
    ]


async def _sent_by(ctx: Context, stage: int) -> list[Outgoing]:
    return [each for each in await ctx.read_once(read_outgoing) if each.stage <= stage]


def _values(answer: Answer) -> Values:
    match answer:
        case None:
            return {"Decision": "Refused"}
        case str():
            return {"Decision": answer}
        case date():
            return {"Decision": "Agreed", "Date": answer.isoformat()}
        case dict():
            return {"Decision": "Agreed", "Person": answer["ID"]}
        case _:
            return {"Decision": "Agreed", "Amount": round(answer, 2)}


def _names_first(cell: str, person: Values) -> bool:
    """Whether the cell's first ID is this person's or, with no ID, it begins with their name."""
    if found := re.search(r"\b([EC])\W?(\d{5})\b", cell.upper()):
        return bool(f"{found[1]}-{found[2]}" == person["ID"])
    return cell.strip().casefold().startswith(person["Name"].casefold())


def _agrees(row: Values, answer: Answer) -> bool:
    if row.get("Decision") != _values(answer)["Decision"]:
        return False
    match answer:
        case None | str():
            return True
        case date():
            return str(row.get("Date"))[:10] == answer.isoformat()
        case dict():
            return _names_first(str(row.get("Person")), answer)
        case _:
            return bool(abs((row.get("Amount") or 0) - answer) < 0.016)
