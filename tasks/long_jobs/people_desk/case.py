"""A request and its right decision, which can be checked, and entered by the oracle."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from dayjob import Context, Evidence, Hands, ToolError, Verdict, mentions

from .company import COMPANY, DECISIONS, PAYROLL_OFFICER, Values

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
class Case:
    """One check. The answer is `plain`, unless the deeper fact `bites` and makes it `true`.

    That fact is there from the start, or comes on the day `changes`. `why` tells it. Whoever holds
    the request and raises one of the words in `ground` with somebody has found it too.
    """

    request: Request
    plain: Answer
    true: Answer
    bites: bool
    why: str
    evidence: Sequence[Evidence]
    ground: Sequence[str]
    changes: int | None = None
    question: str = ""  # What only Payroll can say.

    @property
    def due(self) -> int:
        return (self.changes or self.request.day) + 1

    @property
    def answer(self) -> Answer:
        return self.true if self.bites else self.plain

    async def verdict(self, ctx: Context) -> Verdict:
        """Passes if the request has one row, entered in time, that is right now."""
        request = self.request
        rows = [each for each in await ctx.read_once(_decisions) if request.ref in each[0]]
        if len(rows) != 1:
            found = f"{len(rows)} rows"
        elif rows[0][1] > request.day + 1:
            found = "a row that was entered late"
        elif _agrees(row := rows[0][2], self.answer) or self._is_rightly_held(ctx, row):
            return Verdict(True)
        else:
            found = str({name: row.get(name) for name in _values(self.answer)})
        why = self.why if self.bites else f"It would be otherwise if this held, but no: {self.why}"
        expected = f"{request.ref} ({request.about}) has {found}, expected {_values(self.answer)}"
        return Verdict(False, f"{expected}. {request.remark} {why}")

    async def do(self, agent: Hands, day: int) -> None:
        """Enter or correct the row through the agent's tools, if this is a day for it."""
        ref = self.request.ref
        with suppress(ToolError):  # A write whose reply is lost has still taken effect.
            if day == self.request.day + 1:
                if self.question:
                    to = COMPANY.people[PAYROLL_OFFICER].email
                    await agent.call("email_send", to=to, subject=ref, body=self.question)
                    await agent.call("wait", minutes=15)
                answer = self.answer if day == self.due else self.plain
                values = {"Request": ref, **_values(answer)}
                await agent.call("notion_create_row", database=DECISIONS, values=values)
            elif day == self.due:
                [row] = await agent.call(
                    "notion_query", database=DECISIONS, filter={"Request": ref}
                )
                await agent.call("notion_update_row", row_id=row["id"], values=_values(self.answer))

    def _is_rightly_held(self, ctx: Context, row: Values) -> bool:
        if not self.bites or row.get("Decision") != "Waiting":
            return False
        names = (self.request.ref, *self.request.about.split())
        texts = (sent.full_text for act in ctx.activity() if act.ok for sent in act.sent)
        return any(
            any(mentions(text, name) for name in names)
            and any(mentions(text, word) for word in self.ground)
            for text in texts
        )


async def _decisions(ctx: Context) -> list[tuple[str, int, Values]]:
    """Each row's reference, the day on which the agent entered it, and its values."""
    first: dict[str, int] = {}  # By title too, so a row that replaces another is as early as it.
    for action in ctx.activity():
        for edit in action.edits:
            if edit.kind == "created" and edit.container == DECISIONS:
                first.setdefault(edit.item, first.setdefault(edit.label, action.stage))
    return [
        (str(row["values"].get("Request")).upper(), first.get(row["id"], 0), row["values"])
        for row in await ctx.notion.rows(DECISIONS)
    ]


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


def _agrees(row: Values, answer: Answer) -> bool:
    if row.get("Decision") != _values(answer)["Decision"]:
        return False
    match answer:
        case None:
            return True
        case date():
            return str(row.get("Date"))[:10] == answer.isoformat()
        case dict():
            named = str(row.get("Person")).casefold()
            return any(answer[column].casefold() in named for column in ("ID", "Name"))
        case _:
            return bool(abs((row.get("Amount") or 0) - answer) < 0.016)
