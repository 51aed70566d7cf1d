"""An episode whose MCP client begins and ends each day itself. It shows no verdict or score."""

import asyncio
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from dayjob.agents.command.bridge import McpResult, prompt_of
from dayjob.episode.conversation import ENDING_THE_DAY
from dayjob.episode.problems import Problem
from dayjob.episode.session import EPISODE_OVER, Session
from dayjob.episode.spec import EpisodeSpec
from dayjob.errors import Note
from dayjob.serving.source import EpisodeSource
from dayjob.task.definition import Task
from dayjob_services.core import Tool, tool

INSTRUCTIONS = (
    "You work in an office over one or more days. Each day, call read_briefing, do the work with "
    "these tools, then call end_day. Go on until end_day says that the episode is over."
)
_WARNING = Note(
    "not_isolated",
    "Not isolated: an MCP client played this episode, and what else it could read is unknown. "
    "Only what it did through its tools is in the journal.",
)
_LIST_AGAIN = "The tools have changed, so list them again."
_NOT_BEGUN = "The day has not begun. Call read_briefing first."


@tool(writes=False)
def read_briefing() -> None:
    """Begin the day: your role, what you need to know, and today's briefing. Call it first."""


@tool(writes=True)
def end_day() -> None:
    """End the day once its work is done. This cannot be undone."""


OWN_TOOLS = (Tool.of("episode", read_briefing), Tool.of("episode", end_day))
_OWN_NAMES = {each.name for each in OWN_TOOLS}


class McpEpisode(Session):
    """The bridge's `McpTools`.

    A day's clock starts when its briefing is read, and tools work only from then on. So a client
    that idles loses no time, and a late or repeated call cannot spill into the next day.
    """

    def __init__(self, spec: EpisodeSpec) -> None:
        super().__init__(spec)
        self._one_at_a_time = asyncio.Lock()
        self.listed: Sequence[Tool] = ()
        """What the client may have been shown before this episode began, from another seed."""
        self._begun = False
        self._ending: asyncio.Task[McpResult] | None = None
        self._heard = time.monotonic()
        self._over = asyncio.Event()
        self.episode.warn(_WARNING)

    @property
    def offered(self) -> Sequence[Tool]:
        return [*OWN_TOOLS, *(each for each in super().offered if each.name not in _OWN_NAMES)]

    async def answer(self, tool: str, arguments: Mapping[str, Any]) -> McpResult:
        async with self._one_at_a_time:
            try:
                await self._await_grading()
                return await self._answer(tool, arguments)
            finally:
                self._heard = time.monotonic()

    async def close(self) -> None:
        try:
            await self._await_grading()
        finally:
            await super().close()

    async def _await_grading(self) -> None:
        """Grading goes on after its caller has left."""
        if self._ending:
            await asyncio.wait([self._ending])

    async def ends_before_silence(self, seconds: float) -> bool:
        """Wait for the episode's end, or until no call has come for so long."""
        while not self._over.is_set():
            busy = self._one_at_a_time.locked()
            left = seconds if busy else self._heard + seconds - time.monotonic()
            if left <= 0:
                return self.result is not None
            with suppress(TimeoutError):
                await asyncio.wait_for(self._over.wait(), left)
        return True

    async def _answer(self, tool: str, arguments: Mapping[str, Any]) -> McpResult:
        if self._over.is_set():
            return McpResult([EPISODE_OVER], is_error=True)
        if self.stage_over:
            return replace(await self._end_day(), is_error=tool != end_day.__name__)
        if tool == read_briefing.__name__:
            return self._begin()
        if not self._begun:
            return McpResult([_NOT_BEGUN], is_error=True)
        if tool == end_day.__name__:
            return await self._end_day()
        result = await self.try_call(tool, arguments)
        answer = McpResult.of(result, self.episode.world.blobs, self.notices)
        if not self.stage_over:
            return answer
        # After a submission a client has no reason to call end_day, and must still get its grade.
        ending = await self._end_day()
        texts = [*answer.texts, *ending.texts]
        return replace(answer, texts=texts, tools_changed=ending.tools_changed)

    def _begin(self) -> McpResult:
        self._begun = True
        self._stopped_clock.close()
        prompt = prompt_of(self.remembered, self.stage)
        texts = [prompt.replace(ENDING_THE_DAY, f"call {end_day.__name__}", 1)]
        listed, self.listed = self.listed or self.offered, ()
        was, now = ([(t.name, t.schema) for t in tools] for tools in (listed, self.offered))
        return McpResult(texts + [_LIST_AGAIN] * (was != now), tools_changed=was != now)

    async def _end_day(self) -> McpResult:
        self._ending = asyncio.create_task(self._grade_day())
        return await asyncio.shield(self._ending)

    async def _grade_day(self) -> McpResult:
        stage, before = self.stage, self.tools
        try:
            await self.next_stage()
        except Exception:
            # Leaving the session raises it again, to the server's owner and not to the client.
            self._over.set()
            return McpResult([EPISODE_OVER], is_error=True)
        reason = next((each.stop_reason for each in self.episode.stages[stage:]), None)
        why = "" if reason in (None, "finished") else f" ({reason})"
        if self.result:
            return McpResult([f"The day has ended{why}. {EPISODE_OVER}"])
        changed = before != self.tools
        again = f" {_LIST_AGAIN}" if changed else ""
        text = f"The day has ended{why}. Call read_briefing to begin the next one.{again}"
        return McpResult([text], tools_changed=changed)

    def _stage_changed(self) -> None:
        self._begun, self._heard = False, time.monotonic()
        self._stop_clock()
        if self.result:
            self._over.set()
        for name in _OWN_NAMES.intersection(self.tools):
            self.episode.report(Problem("hidden_tool", name))


class NoEpisode:
    """The bridge's `McpTools` before an episode and after it. It refuses every call."""

    def __init__(self, why: str, offered: Sequence[Tool] = OWN_TOOLS) -> None:
        self._why, self.offered = why, offered

    async def answer(self, tool: str, arguments: Mapping[str, Any]) -> McpResult:
        return McpResult([self._why], is_error=True)


class Preview:
    """Clients connect just to list the tools, which must not take a trial and its seed."""

    def __init__(self, source: EpisodeSource, task: Task) -> None:
        self._spec = source.unstored(task)
        self._looking = asyncio.Lock()
        self.listed: Sequence[Tool] = ()

    async def tools(self) -> NoEpisode:
        """The first day's, from an episode that is not stored."""
        async with self._looking:
            if not self.listed:
                async with McpEpisode(self._spec) as sample:
                    self.listed = sample.offered
        return NoEpisode("The episode has not begun.", self.listed)
