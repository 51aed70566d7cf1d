"""Turn any transcript, whoever wrote it and wherever it stops, into one a provider accepts."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from dayjob.llm.calls import acceptable
from dayjob.llm.transcript import Message, ToolCall

_NO_RESULT = "This call has no result: the work was interrupted before it finished."
_NO_OUTPUT = "(no output)"


@dataclass
class Exchange:
    """A message, and one result for each tool call in it."""

    message: Message
    results: list[Message] = field(default_factory=list)


class Exchanges:
    """Follows one growing transcript, reading each message once. An exchange keeps its place."""

    def __init__(self, origin: str, *, text_only: bool) -> None:
        self._origin, self._text_only = origin, text_only
        self.found: list[Exchange] = []
        self.messages: list[Message] = []
        """Those of all the exchanges, in order."""
        self._taken: set[str] = set()
        self._waiting: defaultdict[str | None, list[tuple[Exchange, int, int]]] = defaultdict(list)
        self._read = 0

    def read(self, transcript: Sequence[Message]) -> None:
        """Take in what the transcript has gained."""
        for message in transcript[self._read :]:
            self._add(_without_images(message) if self._text_only and message.images else message)
        self._read = len(transcript)

    def _add(self, message: Message) -> None:
        waiting = self._waiting
        if message.role == "tool" and waiting.get(message.tool_call_id):
            exchange, first, place = waiting[message.tool_call_id].pop(0)
            result = _result(exchange.message.tool_calls[place], message)
            exchange.results[place] = self.messages[first + place] = result
        elif message.role == "assistant" and (message.tool_calls or message.content.strip()):
            exchange = _exchange(message, self._origin, self._taken)
            first_result = len(self.messages) + 1
            self._append(exchange)
            # A reused id belongs to the newest message that has it.
            for call in message.tool_calls:
                waiting.pop(call.id, None)
            for place, call in enumerate(message.tool_calls):
                waiting[call.id].append((exchange, first_result, place))
        elif message.content.strip():
            opening = message.role == "system" and not self.found
            self._append(Exchange(message if opening else replace(message, role="user")))

    def _append(self, exchange: Exchange) -> None:
        self.found.append(exchange)
        self.messages += exchange.message, *exchange.results


def _without_images(message: Message) -> Message:
    note = f"[{len(message.images)} image(s) left out: this model reads only text.]"
    return replace(message, content=f"{message.content}\n{note}", images=())


def _exchange(message: Message, origin: str, taken: set[str]) -> Exchange:
    opaque = message.opaque or {}
    own = opaque.get("origin") == origin
    calls = tuple(acceptable(call, taken, own=own) for call in message.tool_calls)
    missing = Message(role="tool", content=_NO_RESULT, is_error=True, stage=message.stage)
    return Exchange(
        replace(
            message,
            tool_calls=calls,
            reasoning=message.reasoning if own else "",
            opaque=opaque.get("data") if own else None,
        ),
        [_result(call, missing) for call in calls],
    )


def _result(call: ToolCall, message: Message) -> Message:
    content = message.content if message.content.strip() else _NO_OUTPUT
    return replace(message, content=content, tool_call_id=call.id, tool=call.name)
