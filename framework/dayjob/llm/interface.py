"""What a model is: one request in, one reply out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from dayjob.llm.spec import ModelSpec
from dayjob.llm.transcript import Message, ToolCall, Usage
from dayjob_services.core import Blobs, Tool

Ending = Literal["complete", "cut_off", "refused", "malformed"]


@dataclass(frozen=True)
class Request:
    """In `messages`, every tool call is followed by its result. `blobs` holds their images."""

    spec: ModelSpec
    messages: Sequence[Message]
    tools: Sequence[Tool]
    blobs: Blobs


@dataclass(frozen=True)
class Reply:
    """A complete reply with text and no tool calls ends the stage.

    `opaque` is JSON that comes back on this reply's message, to this model only. `malformed`
    means the model tried to call a tool and the provider could not parse it. `model` and
    `upstream` are the version and the host that answered, where the provider says.
    """

    content: str = ""
    tool_calls: Sequence[ToolCall] = ()
    reasoning: str = ""
    opaque: dict[str, Any] | None = None
    ending: Ending = "complete"
    usage: Usage = Usage(cost_usd=None)  # noqa: RUF009
    model: str = ""
    upstream: str = ""

    @property
    def is_empty(self) -> bool:
        """Whether it holds nothing that the model wrote, and no reason for that."""
        wrote = self.tool_calls or self.content.strip() or self.reasoning.strip()
        return self.ending == "complete" and not wrote


class Model(Protocol):
    async def reply(self, request: Request) -> Reply:
        """May raise `TransientError` or `ContextOverflowError`."""


class TransientError(Exception):
    """The request failed, and the same request may succeed later."""

    def __init__(self, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class ContextOverflowError(Exception):
    """The conversation does not fit the model's context window."""


class NoRoomForOutputError(ContextOverflowError):
    """The window is too small for the conversation together with `max_output_tokens`."""


class RoleOrderError(TransientError):
    """The server wants the assistant to speak between a tool's result and the user."""


class RequestTooLargeError(ContextOverflowError):
    """The server limits bytes or images. Shedding helps, but the limit is not the model's."""
