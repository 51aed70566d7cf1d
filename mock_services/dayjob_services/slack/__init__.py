"""Slack: channels, direct messages, threads, reactions and search."""

from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from typing import Any

from dayjob_services.core import (
    Attempt,
    Call,
    Endpoint,
    Files,
    People,
    Person,
    Sent,
    Service,
    Tool,
    tools_of,
)
from dayjob_services.slack.author import SlackAuthor
from dayjob_services.slack.rest import web_api
from dayjob_services.slack.rules import SlackRules
from dayjob_services.slack.tools import SlackTools

_PROBE_CHARACTERS = 30_000


class SlackService(Service):
    name = "slack"
    addressing = ("channel", "ts", "thread")
    message_kind = "chat"

    @cached_property
    def _rules(self) -> SlackRules:
        profiles = (self.config.get(self.name) or {}).get("profiles")
        return SlackRules(self.world, People(self.config), profiles)

    def author(self) -> SlackAuthor:
        return SlackAuthor(self._rules)

    def tools(self, files: Files) -> Sequence[Tool]:
        return tools_of(self.name, SlackTools(self._rules))

    def endpoints(self) -> Sequence[Endpoint]:
        hosts = ("slack.com", "www.slack.com")
        example = 'slack_sdk.WebClient(token="any", base_url="{url}/api/")'
        return [Endpoint(self.name, "https", hosts, 443, web_api(self._rules), example)]

    def guide(self) -> str:
        return (
            f"In Slack you are @{self._rules.agent.key}. Name a channel as #name and a direct "
            "conversation as @user. Replies in threads show only when you read the thread."
        )

    def connection_guide(self) -> str:
        return (
            "Slack's Web API is at https://slack.com/api/ and takes any token: "
            'slack_sdk.WebClient(token="any"). It has no file uploads.'
        )

    def client_environment(self) -> Mapping[str, str]:
        return {"SLACK_BOT_TOKEN": "any", "SLACK_TOKEN": "any"}

    async def reply_as_colleague(
        self, author: SlackAuthor, sender: Person, message: Sent, text: str
    ) -> str:
        await author.post(message.channel or f"@{self._rules.agent.key}", sender.key, text)
        place = message.channel or "a direct message"
        return f"New Slack message from {sender.name or sender.email} in {place}."

    @classmethod
    def call_to_send(cls, to: Person, text: str) -> Call:
        return Call("slack_post", {"channel": f"@{to.key}", "text": text[:_PROBE_CHARACTERS]})

    async def probe_read(self, attempt: Attempt) -> list[Any]:
        return [await attempt("slack_read_channel", channel=x) for x in await _channels(attempt)]

    async def probe_open(self, attempt: Attempt) -> None:
        for channel in await _channels(attempt):
            read = partial(attempt, channel=channel, limit=1000)
            page = await read("slack_read_channel")
            while page:
                for message in (each for each in page["messages"] if "replies" in each):
                    await read("slack_read_thread", thread=message["ts"])
                older = "more" in page and page["messages"][0]["ts"]
                page = older and await read("slack_read_channel", before=older)

    async def probe_send(self, attempt: Attempt, people: Sequence[Person], text: str) -> None:
        for channel in dict.fromkeys([*await _channels(attempt), *(f"@{x.key}" for x in people)]):
            await attempt("slack_post", channel=channel, text=text[:_PROBE_CHARACTERS])


async def _channels(attempt: Attempt) -> list[str]:
    return [each["channel"] for each in await attempt("slack_list_channels") or ()]


SERVICE = SlackService
