"""Choose what to leave out of a request when the conversation outgrows the context window."""

from collections.abc import Iterable, Sequence

import msgspec
from msgspec.structs import replace

from dayjob.agents.model.conversation import Exchange, Exchanges
from dayjob.llm.transcript import Message

# Sizes are in characters. An image costs about as much as this many.
_IMAGE_SIZE = 5000
_MESSAGE_SIZE = 20
_SHORT_OUTPUT = 200
# Shedding a good part at once leaves the prompt cache valid for many turns.
_SHARE_SHED = 0.35

_CLEARED = "[This output was removed to fit the context window. Call the tool again to see it.]"
_CUT = "\n[The rest was removed to fit the context window. Ask for less at a time.]"
_DROPPED = "[Earlier turns were removed here to fit the context window.]"
_GO_ON = "Go on with your work."


class Window:
    """What has been shed stays shed. The transcript itself is never changed."""

    def __init__(self, dropped: Iterable[int] = (), caps: Iterable[tuple[int, int]] = ()) -> None:
        self._dropped = set(dropped)
        # By exchange: the size that each of its results is cut to, or 0 to clear them.
        self._caps = dict(caps)

    @property
    def state(self) -> tuple[list[int], list[tuple[int, int]]]:
        """The arguments that make this window again."""
        return sorted(self._dropped), list(self._caps.items())

    def messages(self, conversation: Exchanges) -> list[Message]:
        """What the next request holds."""
        has_shed = self._dropped or self._caps
        shown = self._remaining(conversation.found) if has_shed else list(conversation.messages)
        # Providers want the user to speak first and last.
        first = 1 if shown and shown[0].role == "system" else 0
        if first == len(shown) or shown[first].role != "user":
            shown.insert(first, Message(role="user", content=_GO_ON))
        if shown[-1].role == "assistant":
            shown.append(Message(role="user", content=_GO_ON))
        return shown

    def _remaining(self, exchanges: Sequence[Exchange]) -> list[Message]:
        shown: list[Message] = []
        for index, exchange in enumerate(exchanges):
            if index not in self._dropped:
                shown += self._shown(index, exchange)
            elif index - 1 not in self._dropped:
                shown.append(Message(role="user", content=_DROPPED))
        return shown

    def shed(self, conversation: Exchanges, stage: int) -> bool:
        """Leave out more. False when only the system prompt and this stage's notices remain."""
        kept = {i: each for i, each in enumerate(conversation.found) if i not in self._dropped}
        turns = [i for i, each in kept.items() if each.message.role == "assistant"]
        current = turns and kept[turns[-1]].message.stage == stage
        latest = turns.pop() if current else None
        if latest is not None:
            flood = size_of(self._shown(latest, kept[latest])[1:])
            if flood * 2 > size_of(self.messages(conversation)) and self._halve(latest, kept):
                return True
        if turns:
            self._shed_turns(turns, kept)
            return True
        for index, exchange in kept.items():
            if exchange.message.role == "user" and exchange.message.stage < stage:
                self._dropped.add(index)
                return True
        if latest is not None and not self._halve(latest, kept):
            self._dropped.add(latest)
        return latest is not None

    def _shed_turns(self, turns: list[int], kept: dict[int, Exchange]) -> None:
        sizes = {index: size_of(self._shown(index, kept[index])) for index in turns}
        wanted = sum(sizes.values()) * _SHARE_SHED
        for index in turns:
            self._caps[index] = 0
            cleared = size_of(self._shown(index, kept[index]))
            wanted -= sizes[index] - cleared
            sizes[index] = cleared
            if wanted <= 0:
                return
        for index in turns:
            self._dropped.add(index)
            wanted -= sizes[index]
            if wanted <= 0:
                return

    def _halve(self, index: int, kept: dict[int, Exchange]) -> bool:
        largest = max((size_of([result]) for result in kept[index].results), default=0)
        cap = self._caps.get(index, largest) // 2
        if cap < _SHORT_OUTPUT:
            return False
        self._caps[index] = cap
        return True

    def _shown(self, index: int, exchange: Exchange) -> list[Message]:
        cap = self._caps.get(index)
        if cap is None:
            return [exchange.message, *exchange.results]
        return [exchange.message, *(_cut(result, cap) for result in exchange.results)]


def size_of(messages: Sequence[Message]) -> int:
    return sum(
        _MESSAGE_SIZE
        + len(message.content)
        + len(message.reasoning)
        + len(message.images) * _IMAGE_SIZE
        + (len(msgspec.json.encode(message.tool_calls)) if message.tool_calls else 0)
        for message in messages
    )


def _cut(result: Message, cap: int) -> Message:
    if size_of([result]) <= max(cap, _SHORT_OUTPUT):
        return result
    if not cap:
        return replace(result, content=_CLEARED, images=())
    images = result.images[: max(0, cap - len(result.content)) // _IMAGE_SIZE]
    return replace(result, content=result.content[:cap] + _CUT, images=images)
