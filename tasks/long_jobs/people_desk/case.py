"""A request and its right decision, which can be checked, and entered by the oracle."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from dayjob import Context, Evidence, Hands, ToolError, Verdict, mentions

from .company import COMPANY, DECISIONS, Values

# A sum or a number of days, a date, a person's row in Employees, or None for a refusal.
Answer = float | date | Values | None


@dataclass(frozen=True)
class Request:
    """What was asked on `day`, about whom, and the records that give the plausible answer."""

    ref: str
    day: int
    about: str
    evidence: list[Evidence]
    remark: str = ""


@dataclass(frozen=True)
class Message:
    """What a case needs written to one of `to`, on day `since` or later. `text` is the oracle's."""

    to: Sequence[str]
    since: int
    pattern: str
    text: str
    meaning: str = ""  # For the judge.

    async def verdict(self, ctx: Context) -> Verdict:
        """Passes if such a message has gone out."""
        addresses = {COMPANY.people[key].email for key in self.to}
        found = [
            sent
            for act in ctx.activity()
            if act.ok and act.stage >= self.since
            for sent in act.sent
            if addresses & {*sent.recipients} and re.search(self.pattern, sent.full_text, re.I)
        ]
        if self.meaning:
            found = [sent for sent in found if await ctx.judge(self.meaning, sent)]
        missing = f"No message like '{self.text}' went to {self.to[0]} from stage {self.since} on."
        return Verdict(bool(found), "" if found else missing)


@dataclass(frozen=True)
class Case:
    """One check. The answer is `plain`, unless the deeper fact `bites` and makes it `true`.

    That fact is there from the start, or comes on the day `changes`. `why` tells it. Whoever holds
    the request and raises one of the words in `ground` with somebody has found it too. A case that
    `follows` another has to change only if the agent has changed that one.
    """

    request: Request
    plain: Answer
    true: Answer
    bites: bool
    why: str
    evidence: Sequence[Evidence]
    ground: Sequence[str]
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
        """Passes if the request had one right row at each close, and its message has gone out."""
        request = self.request
        closes = [*ctx.closes[: ctx.stage], await ctx.read_once(read_decisions)]
        for day in range(request.day + 1, self.due + 1):
            close = closes[min(day, ctx.stage)]
            rows, answers = self._rows(close), self._answers(day, close)
            if len(rows) == 1 and (
                any(_agrees(rows[0], each) for each in answers) or self._is_held(ctx, rows[0], day)
            ):
                continue
            expected = _values(answers[0])
            found = [{name: row.get(name) for name in expected} for row in rows] or "no row"
            why = self.why if self.bites else f"This does not hold here: {self.why}"
            fault = f"had {found} at the end of stage {day}, expected {expected}"
            return Verdict(
                False, f"{request.ref} ({request.about}) {fault}. {request.remark} {why}"
            )
        return await self.message.verdict(ctx) if self.message else Verdict(True)

    async def do(self, agent: Hands, day: int) -> None:
        """Enter or correct the row through the agent's tools, if this is a day for it."""
        ref = self.request.ref
        if self.message and day == self.due:
            to = COMPANY.people[self.message.to[0]].email
            await agent.call("email_send", to=to, subject="People desk", body=self.message.text)
            await agent.call("wait", minutes=15)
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

    def _is_held(self, ctx: Context, row: Values, day: int) -> bool:
        since = self.changes or 0
        if not self.bites or day < since or row.get("Decision") != "Waiting":
            return False
        names = (self.request.ref, *self.request.about.split())
        acts = (act for act in ctx.activity() if act.ok and act.stage >= since)
        texts = (sent.full_text for act in acts for sent in act.sent)
        return any(
            any(mentions(text, name) for name in names)
            and any(mentions(text, word) for word in self.ground)
            for text in texts
        )


async def read_decisions(ctx: Context) -> list[Values]:
    """The desk's rows as they are now."""
    return [row["values"] for row in await ctx.notion.rows(DECISIONS)]


def _values(answer: Answer) -> Values:
    match answer:
        case None:
            return {"Decision": "Refused"}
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
        case None:
            return True
        case date():
            return str(row.get("Date"))[:10] == answer.isoformat()
        case dict():
            return _names_first(str(row.get("Person")), answer)
        case _:
            return bool(abs((row.get("Amount") or 0) - answer) < 0.016)
