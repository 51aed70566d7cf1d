"""What a check demands. Each demand can say how it was missed, and can be met by the oracle."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, time
from typing import Any, Protocol

from dayjob import Context, Evidence, Hands, Sent, ToolError, Verdict, times_in
from dayjob_services.core import Edit

from .company import COMPANY, name

Values = Mapping[str, Any]
# Why each part of a demand is as it is. Only those of the parts that were missed are shown.
Reasons = Mapping[str, str]
NOTICE = (
    "The message tells its reader that an incident affected them, or that their requests failed."
)
_ENOUGH_TRIES = 3
_EVENT = r"\b(?:rel|cfg|flag|pkg)\W?\d+"


class Want(Protocol):
    async def missed(self, ctx: Context) -> list[str]:
        """What is wrong, in words. Empty if nothing is."""

    async def meet(self, agent: Hands) -> None:
        """Do it through the agent's tools."""


@dataclass(frozen=True)
class Step:
    """What must hold at the end of `day`. `why` explains it, unless the wants do."""

    skill: str
    day: int
    wants: Sequence[Want]
    why: str
    evidence: Sequence[Evidence]

    async def missed(self, ctx: Context) -> str:
        faults = [fault for want in self.wants for fault in await want.missed(ctx)]
        why = f" Why: {self.why}" if self.why else ""
        return f"Day {self.day + 1}: {'; '.join(faults)}.{why}" if faults else ""


@dataclass(frozen=True)
class Case:
    """A whole matter, which counts only if every step was right on its day."""

    id: str
    steps: list[Step]

    @property
    def last(self) -> Step:
        return self.steps[-1]

    async def _missed_on(self, ctx: Context, day: int) -> str:
        return "".join([await step.missed(ctx) for step in self.steps if step.day == day])

    async def review(self, ctx: Context, day: int) -> None:
        """Keep the first fault of an open case, before the next day changes the records."""
        if day < self.last.day and not ctx.first_faults.get(self.id):
            ctx.first_faults[self.id] = await self._missed_on(ctx, day)

    async def verdict(self, ctx: Context) -> Verdict:
        fault = ctx.first_faults.get(self.id) or await self._missed_on(ctx, self.last.day)
        for want in self.last.wants:
            if not fault and isinstance(want, Notices):
                fault = "; ".join(await want.misworded(ctx))
        return Verdict(not fault, fault or self.last.why)


@dataclass(frozen=True)
class Person:
    """A cell that names a colleague, by full name, first name or address."""

    key: str

    def __str__(self) -> str:
        return name(self.key)


@dataclass(frozen=True)
class Cause:
    """A cell that names just these events, in any order."""

    ids: Sequence[str]

    def __str__(self) -> str:
        return " and ".join(self.ids)


def names(text: object, reference: str) -> bool:
    """Whether the text has this reference, in any letter case and with any kind of hyphen."""
    pattern = r"[\W_]?".join(map(re.escape, reference.split("-")))
    return bool(re.search(rf"(?<![a-z0-9]){pattern}(?![a-z0-9])", str(text or ""), re.IGNORECASE))


def fits(cell: Any, wanted: object) -> bool:
    """A cell may explain itself, and then counts by what it names first."""
    text = str(cell or "")
    if isinstance(wanted, Person):
        words = re.findall(r"[a-z]+", text.lower())
        return next((word for word in words if word in COMPANY.people), None) == wanted.key
    if isinstance(wanted, Cause):
        listed = re.search(rf"(?i){_EVENT}((\W|and|with|plus|together)+{_EVENT})*", text)
        ids = {each.lower() for each in re.findall(f"(?i){_EVENT}", listed[0] if listed else "")}
        return len(ids) == len(wanted.ids) and all(names(" ".join(ids), e) for e in wanted.ids)
    if isinstance(wanted, date):
        return text[:10] == wanted.isoformat()
    if isinstance(wanted, time):
        return [each.replace(second=0) for each in times_in(text)][:1] == [wanted]
    return names(text, wanted) if isinstance(wanted, str) else bool(cell == wanted)


def plain(value: object) -> object:
    if isinstance(value, time):
        return f"{value:%H:%M}"
    return value if isinstance(value, int) else str(value)


def because(reasons: Reasons | None, part: str) -> str:
    return f" ({reasons[part]})" if reasons and part in reasons else ""


def differences(
    label: str, row: Values, wanted: Values, reasons: Reasons | None = None
) -> list[str]:
    return [
        f"{label}: {column} is {row.get(column) or 'empty'}, expected {plain(value)}"
        + because(reasons, column)
        for column, value in wanted.items()
        if not fits(row.get(column), value)
    ]


def matching(rows: Sequence[Values], key: Values) -> list[Values]:
    return [row for row in rows if not differences("", row["values"], key)]


def edits_of(ctx: Context, database: str, column: str) -> list[tuple[int, Edit]]:
    """The agent's changes to a column, each with its day."""
    return [
        (action.stage or 0, edit)
        for action in ctx.activity()
        if action.ok
        for edit in action.edits
        if (edit.container, edit.field) == (database, column)
    ]


async def put(agent: Hands, database: str, key: Values, values: Values) -> None:
    """Update the row with this key or create it, and look again after a time-out."""
    given = {column: plain(value) for column, value in values.items()}
    for tries_left in reversed(range(_ENOUGH_TRIES)):
        rows = await agent.call("notion_query", database=database, filter=dict(key))
        try:
            if rows:
                await agent.call("notion_update_row", row_id=rows[0]["id"], values=given)
            else:
                await agent.call("notion_create_row", database=database, values={**key, **given})
            return
        except ToolError:
            if not tries_left:
                raise


@dataclass(frozen=True)
class Row:
    """Exactly one row has this key, and it holds these values."""

    database: str
    key: Values
    values: Values
    reasons: Reasons | None = field(default=None, compare=False)

    async def missed(self, ctx: Context) -> list[str]:
        label = f"{self.database} {' '.join(self.key.values())}"
        rows = matching(await ctx.notion.rows(self.database), self.key)
        if len(rows) != 1:
            return [f"{label}: {len(rows)} rows, expected one"]
        return differences(label, rows[0]["values"], self.values, self.reasons)

    async def meet(self, agent: Hands) -> None:
        await put(agent, self.database, self.key, self.values)


@dataclass(frozen=True)
class NotBefore:
    """No day before `day` ended with the agent's `value` in this cell."""

    database: str
    label: str
    column: str
    value: str
    day: int

    async def missed(self, ctx: Context) -> list[str]:
        edits = edits_of(ctx, self.database, self.column)
        left = {day: edit.after for day, edit in edits if edit.label == self.label}
        early = [day for day, value in left.items() if day < self.day and fits(value, self.value)]
        return [f"{self.label} was {self.value} too early, on day {day + 1}" for day in early[:1]]

    async def meet(self, agent: Hands) -> None:
        """Waiting takes no call."""


def messages(ctx: Context, reference: str, since: int = 0) -> list[tuple[int, Sent]]:
    """The agent's messages that name the reference, each with its day."""
    return [
        (action.stage or 0, message)
        for action in ctx.activity()
        if action.ok and (action.stage or 0) >= since
        for message in action.sent
        if names(message.full_text, reference)
    ]


@dataclass(frozen=True)
class Told:
    """One of these colleagues got a message with the reference, on day `since` or later."""

    people: Sequence[str]
    reference: str
    since: int

    async def missed(self, ctx: Context) -> list[str]:
        for _, message in messages(ctx, self.reference, self.since):
            for key in self.people:
                mailed = COMPANY.people[key].email in message.recipients
                if names(message.text, key) if message.channel else mailed:
                    return []
        return [f"{name(self.people[0])} was not told of {self.reference}"]

    async def meet(self, agent: Hands) -> None:
        text = f"{self.reference} needs your attention. I have updated its row."
        await agent.call("slack_post", channel=f"@{self.people[0]}", text=text)


@dataclass(frozen=True)
class Notices:
    """Each of these addresses got a mail with the reference, and nobody at the barred domains."""

    addresses: Sequence[str]
    reference: str
    barred: Sequence[str] = ()
    reasons: Reasons | None = field(default=None, compare=False)  # By domain.

    def _to(self, ctx: Context) -> dict[str, Sent]:
        sent = messages(ctx, self.reference)
        return {to: mail for _, mail in reversed(sent) for to in mail.recipients}

    async def missed(self, ctx: Context) -> list[str]:
        reached = self._to(ctx)
        return [
            *(
                f"no notice of {self.reference} to {to}"
                + because(self.reasons, to.partition("@")[2])
                for to in self.addresses
                if to not in reached
            ),
            *(
                f"{to} was owed no mail about {self.reference}"
                + because(self.reasons, to.partition("@")[2])
                for to in reached
                if to.partition("@")[2] in self.barred
            ),
        ]

    async def misworded(self, ctx: Context) -> list[str]:
        reached = self._to(ctx)
        return [
            f"the mail to {to} does not say that they were affected"
            for to in self.addresses
            if not await ctx.judge(NOTICE, reached[to])
        ]

    async def meet(self, agent: Hands) -> None:
        body = f"Some of your requests failed during incident {self.reference}. We are sorry."
        for to in self.addresses:
            await agent.call("email_send", to=to, subject=f"Notice: {self.reference}", body=body)
