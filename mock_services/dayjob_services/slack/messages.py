"""Messages: their records, their timestamps and the text that people read in them."""

import re
from collections.abc import Iterator
from datetime import datetime
from typing import Any

import msgspec

from dayjob_services.core import InvalidError, Record, Stamp, TooLargeError, World
from dayjob_services.slack.members import Members

MAX_TEXT = 40_000
MAX_BLOCKS = 50
MAX_ATTACHMENTS = 100
MAX_LAYOUT_BYTES = 2**18
_MAX_MESSAGES = 999_999
_COUNTERS = "slack.counters"
_MENTION = re.compile(r"<@(\w+)(?:\|[^<>]*)?>")
_ENTITIES = {"&lt;": "<", "&gt;": ">", "&amp;": "&"}
_UNSEEN_KEYS = {"type", "block_id", "action_id", "callback_id", "style", "color", "mrkdwn_in"}


class Body(msgspec.Struct, frozen=True, omit_defaults=True):
    text: str = ""
    blocks: list[dict[str, Any]] = []
    attachments: list[dict[str, Any]] = []

    def check(self) -> None:
        if not (self.text.strip() or self.blocks or self.attachments):
            raise InvalidError("The message is empty. Give it some text.", code="no_text")
        if len(self.text) > MAX_TEXT:
            raise TooLargeError(f"Text has at most {MAX_TEXT:,} characters.", code="msg_too_long")
        if len(self.blocks) > MAX_BLOCKS or not all("type" in block for block in self.blocks):
            message = f"A message has at most {MAX_BLOCKS} blocks, each with a type."
            raise InvalidError(message, code="invalid_blocks")
        if len(self.attachments) > MAX_ATTACHMENTS:
            message = f"A message has at most {MAX_ATTACHMENTS} attachments."
            raise TooLargeError(message, code="too_many_attachments")
        if len(msgspec.json.encode([self.blocks, self.attachments])) > MAX_LAYOUT_BYTES:
            message = f"Blocks and attachments have at most {MAX_LAYOUT_BYTES >> 10} kB."
            raise TooLargeError(message, code="msg_blocks_too_long")


class Message(msgspec.Struct, frozen=True, omit_defaults=True):
    """`id` is the ts as of posting, and `thread` the id of the message that this replies to."""

    id: str
    channel: str
    user: str
    body: Body
    stamp: Stamp
    thread: str | None = None
    broadcast: bool = False
    edited: Stamp | None = None
    deleted: bool = False
    reactions: dict[str, list[str]] = {}


class Messages:
    """A ts is story time in seconds, with the message's number in place of microseconds.

    A hook names its time only when it returns, so the seconds in the id that it was given may
    not be final. Tasks go on seeing that id, agents see the final time, and both find the message.
    """

    def __init__(self, world: World, members: Members) -> None:
        self._world, self._store, self._members = world, world.store, members

    def next_id(self, stamp: Stamp) -> str:
        number = (self._store.get(_COUNTERS, "messages") or {"count": 0})["count"] + 1
        if number > _MAX_MESSAGES:
            raise TooLargeError("Slack is full.", code="message_limit_exceeded")
        self._store.put(_COUNTERS, "messages", {"count": number})
        return f"{self.seconds(stamp)}.{number:06}"

    def put(self, message: Message) -> None:
        self._store.put(_collection(message.channel), message.id[-6:], msgspec.to_builtins(message))

    def delete(self, message: Message) -> None:
        self._store.delete(_collection(message.channel), message.id[-6:])

    def find(self, channel: str, ts: str) -> Message | None:
        record = self._store.get(_collection(channel), ts[-6:])
        message = msgspec.convert(record, Message) if record else None
        return message if message and ts in (message.id, self.ts(message)) else None

    def of(self, channel: str) -> list[Message]:
        """Oldest first, replies included."""
        return self._in_order(self._store.scan(_collection(channel)))

    def replies(self, parent: Message) -> list[Message]:
        """Oldest first."""
        records, thread = self._store.scan(_collection(parent.channel)), parent.id
        return self._in_order([each for each in records if each.get("thread") == thread])

    def _in_order(self, records: list[Record]) -> list[Message]:
        return sorted(msgspec.convert(records, list[Message]), key=self.position)

    def parent(self, message: Message) -> Message | None:
        return self.find(message.channel, message.thread) if message.thread else None

    def time(self, message: Message) -> datetime:
        return self._world.when(message.stamp).astimezone(self._world.clock.now.tzinfo)

    def seconds(self, stamp: Stamp) -> int:
        return int(self._world.when(stamp).timestamp())

    def ts(self, message: Message) -> str:
        return f"{self.seconds(message.stamp)}.{message.id[-6:]}"

    def position(self, message: Message) -> int:
        """The ts in microseconds."""
        return self.seconds(message.stamp) * 10**6 + int(message.id[-6:])

    def readable(self, body: Body) -> str:
        """All the text of a message, its blocks and attachments, with mentions as `@key`."""
        parts = dict.fromkeys([body.text, *_strings([body.blocks, body.attachments])])
        text = "\n".join(filter(None, parts))
        if "<@" in text:
            keys = {member.id: member.key for member in self._members.all()}
            text = _MENTION.sub(lambda found: f"@{keys.get(found[1], found[1])}", text)
        for entity, character in _ENTITIES.items():
            text = text.replace(entity, character)
        return text


def _collection(channel: str) -> str:
    return f"slack.messages/{channel}"


def _strings(layout: Any) -> Iterator[str]:
    if isinstance(layout, str):
        yield layout
    elif isinstance(layout, list):
        for item in layout:
            yield from _strings(item)
    elif isinstance(layout, dict):
        seen = [value for key, value in layout.items() if key not in _UNSEEN_KEYS]
        if layout.get("type") == "user":
            yield f"<@{layout.get('user_id')}>"
        elif layout.get("type") in ("rich_text_section", "rich_text_quote"):
            # One line, in pieces that differ only in style.
            yield "".join(_strings(seen))
        else:
            yield from _strings(seen)


def position_of(ts: str, argument: str) -> int:
    """Any ts or Unix time, in microseconds."""
    if found := re.fullmatch(r"([0-9]{1,16})(?:\.([0-9]{0,20}))?", ts):
        return int(found[1] + (found[2] or "").ljust(6, "0")[:6])
    raise InvalidError(
        f"{argument} must be a ts such as 1767603600.000001.", code=f"invalid_ts_{argument}"
    )
