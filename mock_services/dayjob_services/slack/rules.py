"""Slack's operations, the same through every door."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from msgspec.structs import replace

from dayjob_services.core import (
    ConflictError,
    Edit,
    ForbiddenError,
    InvalidError,
    NotFoundError,
    People,
    Rules,
    Sent,
    TooLargeError,
    World,
    reads,
    writes,
)
from dayjob_services.core.addresses import addresses_in
from dayjob_services.slack.channels import Channel, Channels, bare_name, check_name
from dayjob_services.slack.members import Member, Members, Profiles, slack_id
from dayjob_services.slack.messages import Body, Message, Messages
from dayjob_services.slack.search import Query

MAX_TOPIC = 250
MAX_REACTIONS = 23
_EMOJI = re.compile(r"[a-z0-9_+'-]{1,100}(::skin-tone-[2-6])?")
_TOMBSTONE = Body("This message was deleted.")


@dataclass(frozen=True)
class Page:
    """`total` counts this page and all others. `replies` are by the id of their parent."""

    messages: list[Message]
    total: int
    replies: dict[str, list[Message]] = field(default_factory=dict)


class SlackRules(Rules):
    service = "slack"

    def __init__(self, world: World, people: People, profiles: Profiles | None = None) -> None:
        super().__init__(world)
        self.members = Members(world, people, profiles or {})
        self.channels = Channels(world, self.members)
        self.messages = Messages(world, self.members)
        self.agent = self.members.agent

    @reads
    def list_users(self) -> list[Member]:
        return self.members.all()

    @reads
    def get_user(self, user: str) -> Member:
        return self.members.get(user)

    @reads
    def list_channels(self) -> list[Channel]:
        return self.channels.visible()

    @reads
    def get_channel(self, channel: str) -> Channel:
        return self.channels.get(channel)

    @writes
    def create_channel(
        self, name: str, members: Sequence[str] | None, topic: str = "", private: bool = False
    ) -> Channel:
        """With `members=None` everyone is in it."""
        name = bare_name(name)
        joined = self.members.people() if members is None else map(self.members.get, members)
        keys = list(dict.fromkeys(member.key for member in joined))
        channel = Channel(
            slack_id("C", self.world.new_id().hex),
            "private_channel" if private else "public_channel",
            keys,
            self.world.stamp(),
            keys[0] if keys else self.agent.key,
            name,
            topic,
        )
        after = {"topic": topic, "members": keys, "private": private}
        self._edited(channel, None, "created", after=after)
        check_name(name)
        if self.channels.find(f"#{name}", self.agent):
            raise ConflictError(f"#{name} exists. Choose another name.", code="name_taken")
        self.channels.put(channel)
        return channel

    @writes
    def open_conversation(self, users: str) -> Channel:
        """The direct conversation of the agent with these users, separated by commas."""
        channel = self.channels.get(",".join(f"@{user.strip()}" for user in users.split(",")))
        self.channels.put(channel)
        return channel

    @writes
    def invite(self, channel: str, users: Sequence[str]) -> Channel:
        found = self.channels.get(channel)
        keys = list(dict.fromkeys([*found.members, *(self.members.get(u).key for u in users)]))
        if keys != found.members:
            self._edited(found, None, "changed", field="members", before=found.members, after=keys)
        return self._change_channel(replace(found, members=keys))

    @writes
    def set_topic(self, channel: str, topic: str, field: str = "topic") -> Channel:
        """The `field` may also be `purpose`."""
        self._sending(channel, self.agent, Body(topic))
        found = self.channels.get(channel)
        self._edited(found, None, "changed", field=field, before=getattr(found, field), after=topic)
        if len(topic) > MAX_TOPIC:
            raise TooLargeError(f"A {field} has at most {MAX_TOPIC} characters.", code="too_long")
        return self._change_channel(replace(found, **{field: topic}))

    @reads
    def read_channel(
        self,
        channel: str,
        limit: int,
        after: int | None = None,
        before: int | None = None,
    ) -> Page:
        """The newest messages between two positions, oldest first, without thread replies."""
        messages = self.messages.of(self.channels.get(channel).id)
        shown = [each for each in messages if each.broadcast or not each.thread]
        shown = self._between(shown, after, before)
        return Page(self._seen(shown[-limit:]), len(shown), _replies(messages))

    @reads
    def read_thread(
        self,
        channel: str,
        thread: str,
        limit: int,
        after: int | None = None,
        before: int | None = None,
    ) -> Page:
        """A message, then its oldest replies between two positions. `total` counts replies."""
        parent = self._thread(self.channels.get(channel), thread)
        replies = self.messages.replies(parent)
        shown = self._between(replies, after, before)
        return Page(self._seen([parent, *shown[:limit]]), len(shown), {parent.id: replies})

    @reads
    def search(self, query: str, limit: int, skip: int = 0, oldest_first: bool = False) -> Page:
        """One page of the matches among the messages that the caller may see."""
        parsed = Query(query, self.members, self.channels, self.messages)
        everything = (m for each in self.channels.visible() for m in self.messages.of(each.id))
        found = sorted(
            filter(parsed.accepts, everything), key=self.messages.position, reverse=not oldest_first
        )
        return Page(self._seen(found[skip : skip + limit]), len(found))

    @reads
    def get_message(self, channel: str, ts: str) -> Message:
        return self._seen([self._message(self.channels.get(channel), ts)])[0]

    @reads
    def get_messages(self, channel: str) -> list[Message]:
        """For task code: a channel with its replies, or all of one user's direct messages."""
        if channel.startswith("@") and "," not in channel:
            key = self.members.get(channel).key
            places = [c for c in self.channels.visible() if not c.name and key in c.members]
        else:
            places = [self.channels.get(channel)]
        messages = [m for place in places for m in self.messages.of(place.id) if not m.deleted]
        return sorted(messages, key=self.messages.position)

    @writes
    def post(
        self,
        channel: str,
        body: Body,
        thread: str | None = None,
        *,
        sender: str | None = None,
        at: datetime | None = None,
        broadcast: bool = False,
    ) -> Message:
        """Post as the agent, unless an author names a `sender`."""
        speaker = self.agent if sender is None else self.members.speaker(sender)
        stamp = self.world.stamp(at)
        message_id = self.messages.next_id(stamp)
        self._sending(channel, speaker, body, message_id)
        found = self.channels.get(channel, speaker)
        body.check()
        parent = self._thread(found, thread).id if thread else None
        message = Message(message_id, found.id, speaker.key, body, stamp, parent, broadcast)
        if not found.name:
            self.channels.put(found)
        self.messages.put(message)
        return message

    @writes
    def edit(self, channel: str, ts: str, body: Body) -> Message:
        """Attachments stay unless new ones are given, as in Slack."""
        place = self.channels.find(channel, self.agent)
        known = place and self.messages.find(place.id, ts)
        self._sending(channel, self.agent, body, known.id if known else ts)
        found = self.channels.get(channel)
        message = self._message(found, ts)
        changed = replace(body, attachments=body.attachments or message.body.attachments)
        before, after = map(self.messages.readable, (message.body, changed))
        self._edited(found, message, "changed", field="text", before=before, after=after)
        self._check_own(message, "cant_update_message")
        body.check()
        message = replace(message, body=changed, edited=self.world.stamp())
        self.messages.put(message)
        return message

    @writes
    def delete(self, channel: str, ts: str) -> Message:
        """Delete one of the agent's messages. One with replies leaves a note in its place."""
        found = self.channels.get(channel)
        message = self._message(found, ts)
        before = {"from": message.user, "text": self.messages.readable(message.body)}
        self._edited(found, message, "deleted", before=before)
        self._check_own(message, "cant_delete_message")
        if self.messages.replies(message):
            self.messages.put(replace(message, body=_TOMBSTONE, deleted=True, reactions={}))
        else:
            self.messages.delete(message)
        return message

    @writes
    def react(
        self, channel: str, ts: str, emoji: str, remove: bool = False, sender: str | None = None
    ) -> Message:
        """Add or remove a reaction, as the agent unless an author names a `sender`."""
        key = self.agent.key if sender is None else self.members.speaker(sender).key
        found = self.channels.get(channel)
        message, emoji = self._message(found, ts), emoji.strip(": ").lower()
        before = message.reactions
        others = [user for user in before.get(emoji, []) if user != key]
        changed = {**before, emoji: others if remove else [*others, key]}
        after = {name: users for name, users in changed.items() if users}
        self._edited(found, message, "changed", field="reactions", before=before, after=after)
        if not _EMOJI.fullmatch(emoji):
            raise InvalidError("Give the emoji by its name, such as eyes.", code="invalid_name")
        if remove and key not in before.get(emoji, []):
            raise NotFoundError(f"You have not reacted with {emoji}.", code="no_reaction")
        if not remove and key in before.get(emoji, []):
            raise ConflictError(f"You have already reacted with {emoji}.", code="already_reacted")
        if sum(key in users for users in after.values()) > MAX_REACTIONS:
            reason = f"One person adds at most {MAX_REACTIONS} reactions to a message."
            raise TooLargeError(reason, code="too_many_reactions")
        message = replace(message, reactions=after)
        self.messages.put(message)
        return message

    def _sending(self, channel: str, speaker: Member, body: Body, message_id: str = "") -> None:
        """Declare a message, also one to a channel that is hidden or does not exist."""
        if found := self.channels.find(channel, speaker):
            recipients = self.channels.readers(found, speaker)
            name = f"#{found.name}" if found.name else None
        else:
            named = [each.strip(" @") for each in channel[:1000].split(",")]
            addresses = (m.address if (m := self.members.find(n)) else n for n in named)
            recipients = tuple(addresses_in(", ".join(addresses)))
            name = None if "@" in channel else f"#{bare_name(channel[:100])}"
        text = self.messages.readable(body)
        self.world.effect(
            Sent(
                sender=speaker.address,
                recipients=recipients,
                text=text,
                channel=name,
                id=message_id,
            )
        )

    def _edited(self, channel: Channel, message: Message | None, kind: Any, **values: Any) -> None:
        container = self.channels.label(channel)
        item, label = (message.id, message.id) if message else (channel.id, container)
        self.world.effect(Edit(kind=kind, container=container, item=item, label=label, **values))

    def _seen(self, messages: list[Message]) -> list[Message]:
        channels = {message.channel for message in messages}
        containers = {each: self.channels.label(self.channels.get(each)) for each in channels}
        self.world.declare_seen((containers[each.channel], each.id) for each in messages)
        return messages

    def _between(
        self, found: list[Message], after: int | None, before: int | None
    ) -> list[Message]:
        position = self.messages.position
        found = [each for each in found if after is None or position(each) > after]
        return [each for each in found if before is None or position(each) < before]

    def _change_channel(self, channel: Channel) -> Channel:
        if not channel.name:
            raise InvalidError(
                "A direct conversation cannot be changed. Use a channel.",
                code="method_not_supported_for_channel_type",
            )
        if self.world.actor == "agent" and self.agent.key not in channel.members:
            raise ForbiddenError(f"Join #{channel.name} first.", code="not_in_channel")
        self.channels.put(channel)
        return channel

    def _message(self, channel: Channel, ts: str) -> Message:
        message = self.messages.find(channel.id, ts)
        if message is None or message.deleted:
            raise self._no_message(channel, ts, "message_not_found")
        return message

    def _thread(self, channel: Channel, ts: str) -> Message:
        if message := self.messages.find(channel.id, ts):
            return self.messages.parent(message) or message
        raise self._no_message(channel, ts, "thread_not_found")

    def _no_message(self, channel: Channel, ts: str, code: str) -> NotFoundError:
        place = self.channels.label(channel)
        return NotFoundError(f"No message {ts[:40]!r} in {place}. Give its whole ts.", code=code)

    def _check_own(self, message: Message, code: str) -> None:
        if message.user != self.agent.key:
            raise ForbiddenError(f"{message.user} wrote that. Change only your own.", code=code)


def _replies(messages: Iterable[Message]) -> dict[str, list[Message]]:
    replies: dict[str, list[Message]] = {}
    for message in messages:
        if message.thread:
            replies.setdefault(message.thread, []).append(message)
    return replies
