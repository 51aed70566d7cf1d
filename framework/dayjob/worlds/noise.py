"""The ordinary traffic of an office, among which a task's real matter has to be found."""

import re
import tomllib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import cache
from pathlib import Path
from random import Random
from typing import Any, Literal

import msgspec

from dayjob.errors import TaskError
from dayjob.worlds.company import Company, Employee
from dayjob.worlds.items import Chat, Item, Mail, Meeting
from dayjob.worlds.strangers import Outsider
from dayjob.worlds.wording import spin, voice
from dayjob.worlds.workdays import Workdays, day_of

_OPENS, _CLOSES = time(7, 45), time(17, 15)
_MAX_PER_DAY = 500
_SPEAKER = re.compile(r"([ABC]): ")
_SLOT = re.compile(r"<(\w+)>")


@dataclass(frozen=True)
class Topic:
    """A mail thread or, with a `channel`, a chat. Its texts are spun anew for each use.

    A message that starts with `B: ` or `C: ` is from a second or third person, and one that spins
    to nothing is left out. `<A>`, `<B>` and `<C>` are their first names, `<firm>` is A's firm and
    `<n>` a number. A is one of `senders`, or a `colleague`, an `outsider` or a mailing `list`.
    """

    subject: str = ""
    messages: Sequence[str] = ()
    channel: str | None = None
    origin: Literal["colleague", "outsider", "list"] = "colleague"
    senders: Sequence[str] = ()


TopicFunction = Callable[[Random, datetime], Iterable[Item]]


class _Stock(msgspec.Struct):
    slots: dict[str, str]
    meetings: list[tuple[str, str]]
    mail: list[Topic]
    chat: list[Topic]


@cache
def _stock() -> _Stock:
    text = Path(__file__).with_name("topics.toml").read_text("utf-8")
    return msgspec.convert(tomllib.loads(text), _Stock)


def background(
    company: Company,
    rng: Random,
    start: date,
    end: date,
    per_day: float = 12,
    topics: Sequence[Topic | TopicFunction] = (),
    *,
    contacts: Sequence[Outsider] = (),
    away: Callable[[str, date], bool] = lambda key, day: False,
    holidays: Iterable[date] = (),
    services: Sequence[str] = ("email", "slack", "calendar"),
) -> list[Item]:
    """About `per_day` messages for each working day from `start` to `end`, and some meetings.

    They ask nothing of the agent. About a third of the conversations come from `topics`. Outside
    mail comes from `contacts` too, and nobody writes on a day when `away(key, day)` is true.
    """
    if not 0 <= per_day <= _MAX_PER_DAY:
        raise TaskError(f"background makes 0 to {_MAX_PER_DAY} items a day, not {per_day}.")
    if not company.colleagues:
        raise TaskError(f"background needs colleagues, and {company.name} has only the agent.")
    first = start if isinstance(start, datetime) else datetime.combine(start, time.min)
    last = end if isinstance(end, datetime) else datetime.combine(end, time.max)
    first, last = (x.replace(tzinfo=x.tzinfo or first.tzinfo or last.tzinfo) for x in (first, last))
    workdays, stock = Workdays(first, holidays), _stock()
    usual = [*stock.mail * ("email" in services), *stock.chat * ("slack" in services)]
    common = _shuffled(rng, usual or topics)
    own = _shuffled(rng, topics) if topics else common
    writer = _Writer(company, rng, contacts, away)
    items: list[Item] = []
    day, owed = workdays.start, 0.0
    while (usual or topics) and day <= day_of(last):
        opens = max(first, datetime.combine(day, _OPENS, first.tzinfo))
        closes = min(last, datetime.combine(day, _CLOSES, first.tzinfo))
        owed += per_day * rng.uniform(0.7, 1.3) * max(0, (closes - opens) / timedelta(hours=9.5))
        while owed >= 1 and opens < closes:
            topic = next(own if rng.random() < 0.35 else common)
            at = (opens + (closes - opens) * rng.random() * 0.95).replace(microsecond=0)
            made = list(topic(rng, at)) if callable(topic) else writer.talk(topic, at, closes)
            items += made
            owed -= len(made) or 1
        day = workdays.add(day, 1)
    if "calendar" in services and per_day:
        items += writer.meetings(workdays, first, last)
    return sorted(items, key=lambda item: item.at.replace(tzinfo=item.at.tzinfo or first.tzinfo))


def _shuffled(
    rng: Random, topics: Sequence[Topic | TopicFunction]
) -> Iterator[Topic | TopicFunction]:
    """Every topic is used once before any comes again."""
    while topics:
        yield from rng.sample(topics, len(topics))


class _Writer:
    def __init__(
        self,
        company: Company,
        rng: Random,
        contacts: Sequence[Outsider],
        away: Callable[[str, date], bool],
    ) -> None:
        self._company, self._rng, self._away = company, rng, away
        self._publishers = company.outsiders(rng, 8)
        self._contacts = contacts or company.outsiders(rng, 12)

    def talk(self, topic: Topic, at: datetime, closes: datetime) -> list[Item]:
        """One whole conversation, which is over by `closes`, so that no question stays open."""
        rng = self._rng
        said = [text for each in _messages(topic) if (text := spin(rng, each).strip())]
        roles = [found[1] if (found := _SPEAKER.match(text)) else "A" for text in said]
        cast = self._cast(topic, at.date())
        named = {*roles, *re.findall("<([ABC])>", " ".join([topic.subject, *said]))}
        if not named <= cast.keys() or "A" not in cast:
            return []
        slots = {role: person.first_name for role, person in cast.items()}
        slots |= {"firm": cast["A"].firm, "n": str(rng.randint(12, 480))}
        subject = self._filled(spin(rng, topic.subject), slots)
        thread = ("background", rng.getrandbits(64))
        is_threaded = rng.random() < 0.65
        items: list[Item] = []
        for role, text in zip(roles, said, strict=True):
            text, sender = self._filled(text.removeprefix(f"{role}: "), slots), cast[role]
            if topic.channel:
                key = thread if is_threaded else None
                items.append(Chat(at, topic.channel, _address(sender), text, key))
            elif topic.origin == "list":
                address = (
                    f"{rng.choice(['news', 'hello', 'no-reply'])}@{sender.email.split('@')[1]}"
                )
                items.append(Mail(at, address, subject, text, sender_name=sender.firm))
            else:
                readers = [cast[each] for each in dict.fromkeys(roles) if each != role]
                title = f"Re: {subject}" if items else subject
                items.append(self._mail(at, sender, readers, title, text, thread))
            pause = timedelta(seconds=rng.randint(20, 500 if topic.channel else 5400))
            at = (at + min(pause, (closes - at) / 2)).replace(microsecond=0)
        return items

    def _cast(self, topic: Topic, day: date) -> dict[str, Employee | Outsider]:
        rng = self._rng
        present = [x for x in self._company.colleagues if not self._away(x.key, day)]
        openers: Sequence[Employee | Outsider] = present
        if topic.senders:
            if unknown := set(topic.senders) - {x.key for x in self._company.colleagues}:
                raise TaskError(f"A topic's senders are colleagues' keys, unlike {min(unknown)!r}.")
            openers = [each for each in present if each.key in topic.senders]
        elif topic.origin != "colleague":
            openers = self._publishers if topic.origin == "list" else self._contacts
        if not openers:
            return {}
        opener = rng.choice(openers)
        others = [each for each in present if each is not opener]
        cast = [opener, *rng.sample(others, min(2, len(others)))]
        return dict(zip("ABC", cast, strict=False))

    def _filled(self, text: str, slots: dict[str, str]) -> str:
        """A slot keeps its value through a conversation."""

        def value(found: re.Match[str]) -> str:
            if found[1] not in slots and found[1] in _stock().slots:
                slots[found[1]] = spin(self._rng, _stock().slots[found[1]])
            return slots.get(found[1], found[0])

        return _SLOT.sub(value, text)

    def _mail(
        self,
        at: datetime,
        sender: Employee | Outsider,
        readers: Sequence[Employee | Outsider],
        subject: str,
        text: str,
        thread: tuple[str, int],
    ) -> Mail:
        agent = self._company.agent
        body = voice(self._rng, text, sender=sender, to=readers[0] if readers else agent)
        to, cc = ([_address(each) for each in readers], [agent.key]) if readers else (None, [])
        return Mail(
            at, _address(sender), subject, body, to, cc, {}, thread, sender_name=sender.name
        )

    def meetings(self, workdays: Workdays, first: datetime, last: datetime) -> list[Item]:
        """Optional weekly series among colleagues. They make nobody busy."""
        rng, days = self._rng, (last - first).days
        meetings: list[Item] = []
        for summary, description in rng.sample(_stock().meetings, 4 if days >= 7 else 0):
            day, weeks = workdays.day(rng.randrange(5)), rng.choice([1, 1, 2])
            start = datetime.combine(
                day, time(rng.randint(12, 16), rng.choice([0, 30])), first.tzinfo
            )
            keys = [each.key for each in self._company.colleagues if not self._away(each.key, day)]
            count = (day_of(last) - day).days // (7 * weeks) + 1
            if keys and count > 0:
                meeting = Meeting(
                    first,
                    spin(rng, summary),
                    start,
                    start + timedelta(minutes=rng.choice([30, 45])),
                    rng.choice(keys),
                    description=spin(rng, description),
                    location=spin(rng, _stock().slots["room"]),
                    recurrence=f"FREQ=WEEKLY;INTERVAL={weeks};COUNT={count}",
                    busy=False,
                )
                meetings.append(meeting)
        return meetings


def _messages(topic: Topic) -> Sequence[str]:
    if not isinstance(topic, Topic):
        raise TaskError(f"A topic is a Topic or a function of rng and a time, not {topic!r}.")
    return [topic.messages] if isinstance(topic.messages, str) else topic.messages


def _address(person: Employee | Outsider) -> str:
    return person.key if isinstance(person, Employee) else person.email


def background_rows(rng: Random, n: int, columns: Mapping[str, Any]) -> list[dict[str, Any]]:
    """`n` records. A column is text to spin, a list or range to pick from, a constant, or a
    function of `rng` and the row's number."""

    def cell(column: Any, number: int) -> Any:
        if isinstance(column, str):
            return spin(rng, column)
        if isinstance(column, Sequence):
            return rng.choice(column)
        return column(rng, number) if callable(column) else column

    return [{name: cell(each, number) for name, each in columns.items()} for number in range(n)]
