"""A program's talk with its model, as turns of the stage and lines of its transcript."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from dayjob.agents.base import ToolResult
from dayjob.agents.gateway import own_tools
from dayjob.agents.gateway.wire import Json, Result
from dayjob.agents.stepper import Stepper
from dayjob.llm.calls import with_unique_ids
from dayjob.llm.interface import Reply
from dayjob.llm.transcript import Message, ToolCall
from dayjob.sandbox import Terminal

# Programs put the server's name before each of its tools.
_OFFICE_PREFIX = re.compile(r"^(mcp_+)?dayjob_+")
_HIDDEN_COMMANDS = "A script of the program computed commands, which red lines could not read."
_NO_RESULT = "The program reported no result."


class Dialogue:
    """A reply's call waits until it arrives over MCP, or else until its result is sent back.

    `news` lasts as long as the conversation. It has the notices that were added to each tool
    result, which every later request must repeat, as the program does not know of them.
    """

    def __init__(self, stepper: Stepper, terminal: Terminal, news: dict[str, str]) -> None:
        self.stepper, self._terminal, self._news = stepper, terminal, news
        self._stage = stepper.stage
        self._waiting: list[tuple[ToolCall, ToolCall]] = []
        """Each call as the model made it, and as the transcript has it."""
        self._taken = {call.id for each in self._stage.transcript for call in each.tool_calls}
        self.has_replies = any(
            each.usage and each.usage.input_tokens for each in self._stage.transcript
        )
        """Whether a model has answered in this episode."""

    async def hear(self, results: Sequence[Result], *, is_turn: bool) -> None:
        """Take in a request's results, begin its turn, and add the office's news to it."""

        async def take_results() -> None:
            for result in results:
                for pair in self._waiting:
                    made = pair[0]
                    if made.id == result.id or (not made.id and made.name == result.name):
                        await self._witness(pair, result)
                        break

        await self.stepper.step(take_results, new_turn=False)
        if is_turn:
            await self.stepper.step(self._refresh)
            if results and (notices := self.stepper.notices):
                told = [self._news.get(results[-1].id, ""), *notices]
                self._news[results[-1].id] = "\n\n".join(told).strip()
                notices.clear()
        for result in results:
            if result.id in self._news:
                result.extend(self._news[result.id])

    def record(self, reply: Reply, tools: Sequence[Json], *, is_turn: bool) -> None:
        """Add a reply to the transcript. What is no turn was not said to the user."""
        self.has_replies = True
        named = [
            ToolCall(call.id, _OFFICE_PREFIX.sub("", call.name), call.arguments)
            for call in reply.tool_calls
        ]
        calls = with_unique_ids(named, self._taken)
        self._waiting += zip(reply.tool_calls, calls, strict=True)
        message = Message(
            role="assistant",
            content=reply.content if is_turn else "",
            reasoning=reply.reasoning if is_turn else reply.content,
            tool_calls=calls,
            usage=reply.usage,
            model=reply.model if is_turn else "",
            tools=self._store(tools),
        )
        self._stage.say(message)

    def _store(self, tools: Sequence[Json]) -> str | None:
        """The digest of the tools that the model was offered, named as in the transcript."""
        named = (tool | {"name": _OFFICE_PREFIX.sub("", tool["name"])} for tool in tools)
        definitions = [{"type": "function", "function": tool} for tool in named]
        return self._stage.blobs.put(json.dumps(definitions).encode()) if definitions else None

    async def call(self, tool: str, arguments: Mapping[str, Any]) -> ToolResult:
        """Run a call that came over MCP. One that no reply announced is a turn of its own."""
        alike = [pair for pair in self._waiting if pair[1].name == tool]
        same = [pair for pair in alike if pair[1].arguments == arguments]
        # A program may mend the arguments, or take out some that it offered its model itself.
        if pair := next(iter(same or [each for each in alike if each[0].name != tool]), None):
            self._waiting.remove(pair)
            call = ToolCall(pair[1].id, tool, dict(arguments))
            result = await self.stepper.step(lambda: self._stage.call(call), new_turn=False)
        else:
            result = await self.stepper.call(tool, arguments)
        if not self.stepper.ended.is_set():
            await self.stepper.step(self._refresh, new_turn=False)
        return result

    async def finish(self) -> None:
        """Journal the calls that the program never reported on, as it may well have run them."""
        while self._waiting:
            await self._witness(self._waiting[0], None)

    async def _witness(self, pair: tuple[ToolCall, ToolCall], result: Result | None) -> None:
        self._waiting.remove(pair)
        with self._stage.off_the_clock():
            await own_tools.journal(self._terminal, pair[0], result)
        if own_tools.hides_commands(pair[0]):
            self._stage.warn(_HIDDEN_COMMANDS)
        text, failed = (result.text, result.is_error) if result else (_NO_RESULT, True)
        await self._stage.witness(pair[1], text, failed=failed)

    async def _refresh(self) -> None:
        with self._stage.off_the_clock():
            await self._terminal.refresh()
