"""A conversation for servers, such as Mistral's, that refuse the user straight after a tool."""

from collections.abc import Sequence
from itertools import groupby

from msgspec.structs import replace

from dayjob.llm.transcript import Message

_ACKNOWLEDGED = "OK."


def with_assistant_between(messages: Sequence[Message]) -> list[Message]:
    """The messages, with a word from the assistant wherever the user follows a tool.

    A tool's images count, since Chat Completions can carry them only in a user's message.
    """
    ordered: list[Message] = []
    for role, group in groupby(messages, lambda message: message.role):
        run = list(group)
        if role == "tool":
            ordered += (replace(each, images=()) for each in run)
            role, run = "user", [_images_of(each) for each in run if each.images]
        if run and role == "user" and ordered and ordered[-1].role == "tool":
            ordered.append(Message(role="assistant", content=_ACKNOWLEDGED))
        ordered += run
    return ordered


def _images_of(result: Message) -> Message:
    caption = f"Images from the {result.tool} call {result.tool_call_id}:"
    return Message(role="user", content=caption, images=result.images)
