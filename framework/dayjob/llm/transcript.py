"""The conversation, in one form for every agent and provider."""

from collections import Counter
from collections.abc import Iterable
from typing import Any, Literal

import msgspec
from msgspec import Struct

from dayjob_services.core import Blobs

Nudge = Literal["call_as_text", "only_reasoning", "empty", "malformed", "cut_off"]
"""What was wrong with a reply, such that the model is told and asked to go on."""


class Usage(Struct, frozen=True, kw_only=True):
    """`input_tokens` includes the cached ones. `cost_usd` is `None` if a price is unknown."""

    turns: int = 0
    tool_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    cost_usd: float | None = 0.0

    def __add__(self, other: "Usage") -> "Usage":
        costs = self.cost_usd, other.cost_usd
        return Usage(
            turns=self.turns + other.turns,
            tool_calls=self.tool_calls + other.tool_calls,
            input_tokens=self.input_tokens + other.input_tokens,
            output_tokens=self.output_tokens + other.output_tokens,
            cache_read_tokens=self.cache_read_tokens + other.cache_read_tokens,
            cache_write_tokens=self.cache_write_tokens + other.cache_write_tokens,
            cost_usd=None if costs[0] is None or costs[1] is None else costs[0] + costs[1],
        )


class ToolCall(Struct, frozen=True):
    """`arguments` is the raw text when the model sent something other than a JSON object."""

    id: str
    name: str
    arguments: dict[str, Any] | str


class Picture(Struct, frozen=True):
    """An image, by its digest in the run's blob store."""

    media_type: str
    digest: str


class Message(Struct, kw_only=True, omit_defaults=True):
    """One line of `messages.jsonl`. The stage fills in `stage`, `turn` and `time`.

    `opaque` holds what a provider must get back unchanged, such as reasoning signatures. `full`
    is the digest of a tool's whole output, where `content` had to be cut. `model` and `upstream`
    are the version and the host that a provider says wrote a reply. A stage's briefing has
    the digest of that stage's tool definitions as `tools`, and a program's reply that of the
    tools which the program offered.
    """

    role: Literal["system", "user", "assistant", "tool"]
    content: str
    stage: int = -1
    turn: int = 0
    time: str = ""
    tool_calls: tuple[ToolCall, ...] = ()
    tool_call_id: str | None = None
    tool: str | None = None
    is_error: bool = False
    images: tuple[Picture, ...] = ()
    full: str | None = None
    reasoning: str = ""
    opaque: dict[str, Any] | None = None
    usage: Usage | None = None
    model: str = ""
    upstream: str = ""
    nudge: Nudge | None = None
    tools: str | None = None


def tool_errors_in(messages: Iterable[Message]) -> dict[str, int]:
    """How many calls of each tool were answered with an error."""
    return dict(Counter((each.tool or "")[:64] for each in messages if each.is_error))


def tool_definitions(messages: Iterable[Message], blobs: Blobs) -> list[dict[str, Any]]:
    """The tools that these messages offered, as far as `blobs` has their definitions."""
    digests = dict.fromkeys(each.tools for each in messages if each.tools)
    lists = (msgspec.json.decode(blobs.get(digest)) for digest in digests if digest in blobs)
    return list({tool["function"]["name"]: tool for each in lists for tool in each}.values())
