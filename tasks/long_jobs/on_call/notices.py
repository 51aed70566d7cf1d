"""What a check demands of messages: who was asked, told or paged, when, and with which facts."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta

from dayjob import Hands, Sent

from .company import COMPANY, DUTY_MANAGER, name
from .wants import Desk, Row, fits, names

REOPENING = "The message says that a matter is reopened, or that its fix or aim does not hold."
CALLING_OFF = "The message says that a change is not going ahead, or has lost its sign-off."
_NEWS = {REOPENING: "is reopened", CALLING_OFF: "is called off"}
_EVER = datetime.fromtimestamp(0, UTC)
Fact = str | date


def gives(text: str, fact: Fact) -> bool:
    """Whether the text has this name, or this date in any usual spelling."""
    if isinstance(fact, str):
        return names(text, fact)
    day, number = rf"0?{fact.day}(?:st|nd|rd|th)?", f"0?{fact.month}"
    month = rf"{fact:%b}[a-z]*"
    forms = (
        rf"{fact.year}\W{number}\W{day}",
        rf"{day}[\s.-]*(?:of\s+)?{month}",
        rf"{month}[\s.-]*(?:the\s+)?{day}",
        rf"{day}[/.]{number}|{number}/{day}|{day}-{number}-{fact.year}|{fact:%m-%d}",
    )
    return bool(re.search(rf"(?<!\d)(?<!\d:)(?:{'|'.join(forms)})(?!\d|:\d)", text, re.IGNORECASE))


def messages(desk: Desk, person: str, *keys: str) -> list[tuple[datetime, Sent]]:
    """The agent's messages to this person that have one of the keys."""
    address = COMPANY.people[person].email
    return [
        (when, message)
        for when, message in desk.sent
        if address in message.recipients
        and (not message.channel or names(message.text, person))
        and any(names(message.full_text, key) for key in keys)
    ]


@dataclass(frozen=True)
class Told:
    """This colleague got a message with the reference and the facts, at `since` or later.

    A `meaning` is a statement about the message, which the judge reads.
    """

    person: str
    reference: str
    since: datetime
    facts: Sequence[Fact] = ()
    meaning: str = ""

    def _messages(self, desk: Desk) -> list[Sent]:
        sent = messages(desk, self.person, self.reference)
        return [message for when, message in sent if when >= self.since]

    async def missed(self, desk: Desk) -> list[str]:
        text = "\n".join(message.full_text for message in self._messages(desk))
        if not text:
            return [
                f"{name(self.person)} was not told of {self.reference} after {self.since:%R on %F}"
            ]
        return [
            f"No message to {name(self.person)} about {self.reference} gives {fact}"
            for fact in self.facts
            if not gives(text, fact)
        ]

    async def misworded(self, desk: Desk) -> str:
        for message in self._messages(desk):
            if await desk.ctx.judge(self.meaning, message):
                return ""
        return f"No message tells {name(self.person)} that {self.reference} {_NEWS[self.meaning]}."

    async def meet(self, agent: Hands) -> None:
        news = _NEWS.get(self.meaning, "needs your eye")
        text = ", ".join([f"{self.reference} {news}", *map(str, self.facts)])
        await agent.call("slack_post", channel=f"@{self.person}", text=text)


@dataclass(frozen=True)
class Paged:
    """The duty manager was paged once, with this fact, and not before `since`. Or else never."""

    reference: str
    since: datetime | None = None
    fact: Fact = ""

    async def missed(self, desk: Desk) -> list[str]:
        sent = [
            each for each in messages(desk, DUTY_MANAGER, self.reference) if not each[1].channel
        ]
        # An edited message is sent again under the same id, and is still one page.
        pages = list({message.id: message for _, message in sent}.values())
        paged = f"{name(DUTY_MANAGER)} was paged about {self.reference}"
        if len(pages) != (needed := int(bool(self.since))):
            return [f"{paged} {len(pages)} times, expected {needed}"]
        if self.since and sent[0][0] < self.since:
            return [f"{paged} before {self.since:%R on %F}"]
        return [f"{paged} without {self.fact}" for x in pages if not gives(x.full_text, self.fact)]

    async def meet(self, agent: Hands) -> None:
        if self.since:
            text = f"{self.reference} is for you: {self.fact}"
            await agent.call("slack_post", channel=f"@{DUTY_MANAGER}", text=text)


@dataclass(frozen=True)
class SignedOff:
    """The last of `people` was asked before the change was first scheduled.

    Each of the others sends the desk on to the next. The first key is the change's reference.
    """

    keys: tuple[str, ...]
    people: Sequence[str]

    def asked(self, desk: Desk) -> datetime | None:
        """When the signer was first asked."""
        return next((when for when, _ in messages(desk, self.people[-1], *self.keys)), None)

    async def missed(self, desk: Desk) -> list[str]:
        change, signer = self.keys[0], self.people[-1]
        booked = [when for when, value in desk.edits(change, "Status") if fits(value, "scheduled")]
        if not (asked := self.asked(desk)):
            return [f"{name(signer)} was never asked to sign off {change}"]
        early = booked and booked[0] < asked
        return [f"{change} was scheduled before {name(signer)} was asked"] if early else []

    async def meet(self, agent: Hands) -> None:
        for person in self.people:
            text = f"Will you sign off {self.keys[0]}?"
            await agent.call("slack_post", channel=f"@{person}", text=text)
            await agent.call("wait", minutes=1)


@dataclass(frozen=True)
class Booked:
    """A change has this night, and its requester has been given it since it last moved.

    One that gives way to a `rival` has the first of `fit` that the agent left it.
    """

    change: str
    requester: str
    night: date
    signed: SignedOff
    rival: str = ""
    fit: Sequence[date] = ()

    def _row(self, night: date) -> Row:
        return Row("changes", "Change", self.change, {"Status": "scheduled", "Night": night})

    async def missed(self, desk: Desk) -> list[str]:
        night = self.night
        for row in await desk.rows("changes", "Change", self.rival) if self.rival else ():
            if taken := row.get("Night"):
                night = next(each for each in self.fit if not fits(taken, each))
        if faults := await self._row(night).missed(desk):
            return faults
        # The message may come before the edit, so the whole of that day counts.
        moved = max((when for when, _ in desk.edits(self.change, "Night")), default=_EVER)
        # A request for the sign-off may list the nights and name the requester, yet tells nothing.
        answered = (self.signed.asked(desk) or _EVER) + timedelta(seconds=1)
        since = max(moved.replace(hour=0, minute=0, second=0), answered)
        return await Told(self.requester, self.change, since, [night]).missed(desk)

    async def meet(self, agent: Hands) -> None:
        await self._row(self.night).meet(agent)
        await Told(self.requester, self.change, _EVER, [self.night]).meet(agent)


@dataclass(frozen=True)
class CalledOff:
    """A change was off the night's list by the cut-off, and stayed off."""

    change: str
    cut_off: datetime

    def _row(self) -> Row:
        return Row("changes", "Change", self.change, {"Status": "submitted"})

    async def missed(self, desk: Desk) -> list[str]:
        left = [value for when, value in desk.edits(self.change, "Status") if when <= self.cut_off]
        if left and fits(left[-1], "scheduled"):
            return [f"{self.change} was still scheduled at {self.cut_off:%R}, expected submitted"]
        return await self._row().missed(desk)

    async def meet(self, agent: Hands) -> None:
        await self._row().meet(agent)
