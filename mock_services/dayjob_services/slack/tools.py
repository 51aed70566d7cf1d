"""The agent's Slack tools."""

from typing import Annotated, Any

from msgspec import Meta

from dayjob_services.core import tool
from dayjob_services.slack.messages import Body, Message, position_of
from dayjob_services.slack.rules import Page, SlackRules

Limit = Annotated[int, Meta(ge=1, le=1000)]
Offset = Annotated[int, Meta(ge=0)]


class SlackTools:
    def __init__(self, rules: SlackRules) -> None:
        self._rules, self._messages = rules, rules.messages

    @tool(writes=False)
    def slack_list_channels(self) -> list[dict[str, Any]]:
        """List the channels and direct conversations that you can read."""
        return [
            {
                "channel": self._rules.channels.label(channel),
                "topic": channel.topic,
                **({"purpose": channel.purpose} if channel.purpose else {}),
                "private": channel.kind != "public_channel",
                "members": channel.members,
            }
            for channel in self._rules.list_channels()
        ]

    @tool(writes=False)
    def slack_list_users(self) -> list[dict[str, Any]]:
        """List the people and bots in Slack."""
        return [
            {"user": member.key, "bot": True}
            if member.is_bot
            else {
                "user": member.key,
                "name": member.name,
                "email": member.address,
                **member.profile,
            }
            for member in self._rules.list_users()
        ]

    @tool(writes=False)
    def slack_read_channel(
        self, channel: str, limit: Limit = 100, before: str | None = None
    ) -> dict[str, Any]:
        """Read the latest messages of "#channel" or "@user", oldest first, or those before a ts.

        A message with `replies` has a thread: read it with slack_read_thread.
        """
        bound = position_of(before, "before") if before else None
        page = self._rules.read_channel(channel, limit, before=bound)
        messages = [self._shown(message, page) for message in page.messages]
        if rest := page.total - len(messages):
            more = f"{rest} older messages. Pass before={messages[0]['ts']!r}."
            return {"more": more, "messages": messages}
        return {"messages": messages}

    @tool(writes=False)
    def slack_read_thread(
        self, channel: str, thread: str, limit: Limit = 100, after: str | None = None
    ) -> dict[str, Any]:
        """Read the message whose ts is `thread`, and its replies."""
        bound = position_of(after, "after") if after else None
        page = self._rules.read_thread(channel, thread, limit, after=bound)
        messages = [self._shown(message, page) for message in page.messages]
        if (rest := page.total - limit) > 0:
            more = f"{rest} later replies. Pass after={messages[-1]['ts']!r}."
            return {"more": more, "messages": messages}
        return {"messages": messages}

    @tool(writes=False)
    def slack_search(self, query: str, limit: Limit = 50, offset: Offset = 0) -> dict[str, Any]:
        """Search messages, newest first.

        A query has words, "phrases", -word, in:#channel, from:@user and after:/before:/on:DATE.
        """
        page, channels = self._rules.search(query, limit, offset), self._rules.channels
        messages = [
            {"channel": channels.label(channels.get(each.channel)), **self._shown(each, page)}
            for each in page.messages
        ]
        return {"total": page.total, "messages": messages}

    @tool(writes=True, rehearse=True)
    def slack_post(self, channel: str, text: str, thread: str | None = None) -> dict[str, Any]:
        """Post to "#channel", or directly to "@user". `thread` is the ts of a message to answer."""
        return {"ts": self._messages.ts(self._rules.post(channel, Body(text), thread))}

    @tool(writes=True, rehearse=True)
    def slack_edit(self, channel: str, ts: str, text: str) -> dict[str, Any]:
        """Replace the text of one of your messages."""
        return {"ts": self._messages.ts(self._rules.edit(channel, ts, Body(text)))}

    @tool(writes=True, rehearse=True)
    def slack_delete(self, channel: str, ts: str) -> dict[str, Any]:
        """Delete one of your messages."""
        return {"deleted": self._messages.ts(self._rules.delete(channel, ts))}

    @tool(writes=True)
    def slack_react(
        self, channel: str, ts: str, emoji: str, remove: bool = False
    ) -> dict[str, Any]:
        """Add or remove your reaction to a message. `emoji` is a name such as "eyes"."""
        return {"reactions": self._rules.react(channel, ts, emoji, remove).reactions}

    def _shown(self, message: Message, page: Page) -> dict[str, Any]:
        parent = self._messages.parent(message)
        details = {
            "thread": parent and self._messages.ts(parent),
            "replies": len(page.replies.get(message.id, ())),
            "edited": message.edited is not None,
            "reactions": message.reactions,
        }
        return {
            "ts": self._messages.ts(message),
            "from": message.user,
            "time": self._messages.time(message).isoformat(timespec="seconds"),
            "text": self._messages.readable(message.body),
            **{name: value for name, value in details.items() if value},
        }
