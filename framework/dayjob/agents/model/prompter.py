"""Get the model's next reply to a transcript, however long that has grown."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

import msgspec

from dayjob.agents.base import Stage
from dayjob.agents.model.conversation import Exchanges
from dayjob.agents.model.truncation import stopped_growing
from dayjob.agents.model.window import Window, size_of
from dayjob.errors import AgentSetupError, InfraError
from dayjob.llm.client import ModelClient
from dayjob.llm.faults import tools_dropped
from dayjob.llm.interface import (
    ContextOverflowError,
    NoRoomForOutputError,
    Reply,
    RequestTooLargeError,
)
from dayjob.llm.providers import split_name
from dayjob.llm.transcript import Message

_MAX_CHARACTERS_PER_TOKEN = 4.0
_FEWEST_CHARACTERS_PER_TOKEN = 1.5
_USUAL_OUTPUT_TOKENS = 4096
# No tokenizer packs a whole prompt this tightly, so a part of it was not read.
_IMPOSSIBLE_CHARACTERS_PER_TOKEN = 10
_SELF_HOSTED = ("ollama", "vllm")


class Prompter:
    """Serves one episode. What it has learnt about the window, a fork learns again.

    `state` is that of the prompter in the attempt that the episode goes on from.
    """

    def __init__(self, client: ModelClient, state: Mapping[str, Any]) -> None:
        self._client = client
        spec = self._spec = client.spec
        self._window = Window(*state.get("window", ()))
        self._characters_per_token = state.get("characters_per_token", _MAX_CHARACTERS_PER_TOKEN)
        self._warned = state.get("warned", False)
        self._only_grew = state.get("only_grew", False)
        """Whether the next request holds all of the last one."""
        provider = split_name(spec)[0]
        self._is_compatible = provider in _SELF_HOSTED or (provider == "openai" and spec.base_url)
        host = f"@{urlsplit(spec.base_url).hostname}" if spec.base_url else ""
        self.origin = "/".join(split_name(spec)) + host
        self._exchanges = Exchanges(self.origin, text_only=spec.text_only)

    @property
    def state(self) -> dict[str, Any]:
        """What it has learnt, as JSON."""
        return {
            "window": self._window.state,
            "characters_per_token": self._characters_per_token,
            "warned": self._warned,
            "only_grew": self._only_grew,
        }

    def forget(self) -> None:
        """Begin a new conversation."""
        self._window = Window()
        self._exchanges = Exchanges(self.origin, text_only=self._spec.text_only)

    async def reply(self, stage: Stage) -> Reply:
        """Raises `ContextOverflowError` only when nothing more can be left out."""
        self._exchanges.read(stage.remembered)
        while True:
            try:
                return await self._try(stage)
            except ContextOverflowError as error:
                if self._shed(stage):
                    continue
                if isinstance(error, RequestTooLargeError):
                    raise InfraError(f"{self._spec.name} takes no request: {error}.") from None
                if isinstance(error, NoRoomForOutputError):
                    raise AgentSetupError(
                        f"{self._spec.name}: the output limit leaves no room for the shortest "
                        f"request ({error}). Set a lower max_output_tokens."
                    ) from None
                self._window = Window()
                raise

    async def _try(self, stage: Stage) -> Reply:
        messages = self._window.messages(self._exchanges)
        size = self._measure(stage, messages)
        with stage.off_the_clock():
            reply, seconds = await self._client.ask(messages, stage.tools, stage.blobs)
        # Only the request that succeeded costs the agent time.
        stage.refund(-seconds)
        if not (stage.number or any(each.role == "assistant" for each in self._exchanges.messages)):
            self._require_tools(stage, messages, reply)
        if self._only_grew and self._is_compatible:
            self._require_whole_conversation(stage, messages, reply)
        self._only_grew = True
        if size and reply.usage.input_tokens:
            measured = size / reply.usage.input_tokens
            self._characters_per_token = min(measured, _MAX_CHARACTERS_PER_TOKEN)
        if self._ran_out_of_window(reply):
            self._shed(stage)
        return reply

    def _require_tools(self, stage: Stage, messages: list[Message], reply: Reply) -> None:
        """Stop if a server's count of the first request shows that it left the tools out."""
        tokens = reply.usage.input_tokens
        if self._is_compatible and tokens and stage.tools and not reply.tool_calls:
            text = sum(len(message.content) for message in messages)
            if _size_of_tools(stage) + text > tokens * _IMPOSSIBLE_CHARACTERS_PER_TOKEN:
                evidence = f"{tokens} input tokens with {len(stage.tools)} tools"
                raise tools_dropped(self._spec.name, evidence)

    def _require_whole_conversation(
        self, stage: Stage, messages: list[Message], reply: Reply
    ) -> None:
        """Discard a reply to a request of which the server read only a part."""
        last = next((m for m in reversed(stage.transcript) if m.role == "assistant"), None)
        if not (last and last.usage and stopped_growing(messages, last, reply)):
            return
        counts = f"{last.usage.input_tokens} input tokens, then {reply.usage.input_tokens}"
        if self._spec.context_tokens is None:
            raise AgentSetupError(
                f"{self._spec.name}: the server cuts the conversation without an error ({counts} "
                "for a longer request). Give it a larger window (for Ollama, with "
                "OLLAMA_CONTEXT_LENGTH), or set context_tokens to the window's size."
            )
        # Far below the stated window, it is likelier that the server leaves cached tokens out.
        size = _size_of_tools(stage) + size_of(messages)
        if size / _FEWEST_CHARACTERS_PER_TOKEN > self._spec.context_tokens:
            raise ContextOverflowError(f"the server cut the request: {counts}")

    def _measure(self, stage: Stage, messages: list[Message]) -> int:
        """Hold a request to `context_tokens`, for servers that would silently cut it."""
        limit = self._spec.context_tokens
        if limit is None:
            return 0
        size = _size_of_tools(stage) + size_of(messages)
        read, usual = (
            round(size / self._characters_per_token),
            min(limit // 8, _USUAL_OUTPUT_TOKENS),
        )
        tokens = read + (self._spec.max_output_tokens or usual)
        if tokens > limit:
            overflow = NoRoomForOutputError if read + usual <= limit else ContextOverflowError
            raise overflow(f"about {tokens} tokens, and context_tokens is {limit}")
        return size

    def _ran_out_of_window(self, reply: Reply) -> bool:
        """Some servers take a prompt that nearly fills the window, and cut the answer short."""
        usage = reply.usage
        allowed = min(self._spec.max_output_tokens or _USUAL_OUTPUT_TOKENS, _USUAL_OUTPUT_TOKENS)
        short = 0 < usage.output_tokens < min(allowed / 2, usage.input_tokens / 8)
        return reply.ending == "cut_off" and short

    def _shed(self, stage: Stage) -> bool:
        shed, self._only_grew = self._window.shed(self._exchanges, stage.number), False
        if shed and not self._warned:
            self._warned = True
            stage.warn(
                f"In stage {stage.number} the conversation outgrew what the model takes. "
                "From then on, parts of it were left out of requests."
            )
        return shed


def _size_of_tools(stage: Stage) -> int:
    return len(msgspec.json.encode([(t.name, t.description, t.schema) for t in stage.tools]))
