"""`ctx.slack`."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from dayjob_services.core.clock import read_at
from dayjob_services.slack.messages import Body, Message
from dayjob_services.slack.rules import SlackRules


class SlackAuthor:
    """A channel is `"#name"`, or `"@user_key"` for direct messages."""

    def __init__(self, rules: SlackRules) -> None:
        self._rules = rules
        self.agent = rules.agent.key
        """The agent's user key."""

    async def create_channel(
        self,
        name: str,
        members: Sequence[str] | None = None,
        topic: str = "",
        private: bool = False,
    ) -> str:
        """Returns its id. `members` are user keys; by default, everyone."""
        return self._rules.create_channel(name, _keys(members), topic, private).id

    async def invite(self, channel: str, members: Sequence[str]) -> None:
        """Add users, by their keys, to a channel."""
        self._rules.invite(channel, _keys(members) or [])

    async def get_members(self, channel: str) -> list[str] | None:
        """The members' user keys, or None if there is no such channel."""
        found = self._rules.channels.find(channel, self._rules.agent)
        return list(found.members) if found else None

    async def post(
        self,
        channel: str,
        from_user: str,
        text: str,
        thread: str | None = None,
        at: datetime | str | None = None,
    ) -> str:
        """Returns the ts. A `from_user` that is no user's key posts as a bot of that name."""
        return self._rules.post(channel, Body(text), thread, sender=from_user, at=read_at(at)).id

    async def react(self, channel: str, from_user: str, ts: str, emoji: str) -> None:
        """Add a user's reaction to the message with this ts."""
        self._rules.react(channel, ts, emoji, sender=from_user)

    async def get_messages(self, channel: str) -> list[dict[str, Any]]:
        """Oldest first, with replies. `"@key"` gives every direct message to or from that user."""
        return [self._view(message) for message in self._rules.get_messages(channel)]

    async def get_conversations(self) -> list[dict[str, Any]]:
        """Every channel and direct conversation. A message's `typed` keeps mentions as ids."""
        return [
            {
                "name": channel.name,
                "members": channel.members,
                "private": channel.kind != "public_channel",
                "messages": [
                    self._view(message) | {"typed": message.body.text}
                    for message in self._rules.get_messages(channel.id)
                ],
            }
            for channel in self._rules.list_channels()
        ]

    def _view(self, message: Message) -> dict[str, Any]:
        messages = self._rules.messages
        return {
            "ts": message.id,
            "from": message.user,
            "time": messages.time(message).isoformat(),
            "text": messages.readable(message.body),
            "thread": message.thread,
            "edited": message.edited is not None,
            "reactions": message.reactions,
        }


def _keys(members: Sequence[str] | None) -> Sequence[str] | None:
    return [members] if isinstance(members, str) else members
