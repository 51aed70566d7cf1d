"""An episode whose MCP client begins and ends each day itself. It shows no verdict or score."""

import asyncio
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from typing import Any

from dayjob.agents.command.bridge import Answer
from dayjob.agents.command.prompt import prompt_of
from dayjob.episode.conversation import ENDING_THE_DAY
from dayjob.episode.problems import Problem
from dayjob.episode.session import Session
from dayjob.errors import Note
from dayjob_services.core import Tool, tool

INSTRUCTIONS = (
    "You work in an office over one or more days. Each day, call read_briefing, do the work with "
    "these tools, then call end_day. Go on until end_day says that the episode is over."
)
EPISODE_OVER = "The episode is over."
_WARNING = Note(
    "not_isolated",
    "Not isolated: an MCP client played this episode, and what else it could read is unknown. "
    "Only what it did through its tools is in the journal.",
)
_NOT_BEGUN = "The day has not begun. Call read_briefing first."


@tool(writes=False)
def read_briefing() -> None:
    """Begin the day: your role, what you were told before, and today's briefing. Call it first."""


@tool(writes=True)
def end_day() -> None:
    """End the day once its work is done. This cannot be undone."""


OWN_TOOLS = (Tool.of("episode", read_briefing), Tool.of("episode", end_day))


class McpEpisode:
    """The bridge's `Workplace`.

    A day's clock starts when its briefing is read, and tools work only from then on. So a client
    that idles loses no time, and a late or repeated call cannot spill into the next day.
    """

    def __init__(self, session: Session) -> None:
        self._session = session
        self._one_at_a_time = asyncio.Lock()
        self._before_the_day = ExitStack()
        self._begun = False
        self._turning: asyncio.Task[Answer] | None = None
        self._heard = time.monotonic()
        self._over = asyncio.Event()
        session.episode.warn(_WARNING)
        self._await_the_day()

    @property
    def tools(self) -> Sequence[Tool]:
        own = [each.name for each in OWN_TOOLS]
        return [*OWN_TOOLS, *(each for each in self._session.tools if each.name not in own)]

    async def call(self, tool: str, arguments: Mapping[str, Any]) -> Answer:
        async with self._one_at_a_time:
            try:
                await self._settle()
                return await self._answer(tool, arguments)
            finally:
                self._heard = time.monotonic()

    async def close(self) -> None:
        await self._settle()
        self._before_the_day.close()

    async def _settle(self) -> None:
        """Wait for grading that went on after its caller left."""
        if self._turning:
            await asyncio.wait([self._turning])

    async def ends_before_silence(self, seconds: float) -> bool:
        """Wait for the episode's end, or until no call has come for so long."""
        while not self._over.is_set():
            busy = self._one_at_a_time.locked()
            left = seconds if busy else self._heard + seconds - time.monotonic()
            if left <= 0:
                return self._session.result is not None
            with suppress(TimeoutError):
                await asyncio.wait_for(self._over.wait(), left)
        return True

    async def _answer(self, tool: str, arguments: Mapping[str, Any]) -> Answer:
        session = self._session
        if self._over.is_set():
            return Answer([EPISODE_OVER], is_error=True)
        if session.stage_over:
            return replace(await self._turn(), is_error=tool != end_day.__name__)
        if tool == read_briefing.__name__:
            return self._begin()
        if not self._begun:
            return Answer([_NOT_BEGUN], is_error=True)
        if tool == end_day.__name__:
            return await self._turn()
        result = await session.call(tool, arguments)
        answer = Answer.of(result, session.episode.world.blobs, session.take_notices())
        if not session.stage_over:
            return answer
        # After a submission a client has no reason to call end_day, and must still get its grade.
        ending = await self._turn()
        texts = [*answer.texts, *ending.texts]
        return replace(answer, texts=texts, tools_changed=ending.tools_changed)

    def _begin(self) -> Answer:
        self._begun = True
        self._before_the_day.close()
        prompt = prompt_of(self._session.episode.messages, self._session.stage)
        return Answer([prompt.replace(ENDING_THE_DAY, f"call {end_day.__name__}", 1)])

    async def _turn(self) -> Answer:
        self._turning = asyncio.create_task(self._end_day())
        return await asyncio.shield(self._turning)

    async def _end_day(self) -> Answer:
        session = self._session
        stage, before = session.stage, [each.name for each in self.tools]
        try:
            await session.end_stage()
        except Exception:
            # Leaving the session raises it again, to the server's owner and not to the client.
            self._over.set()
            return Answer([EPISODE_OVER], is_error=True)
        self._await_the_day()
        reason = next((each.stop_reason for each in session.episode.stages[stage:]), None)
        why = "" if reason in (None, "finished") else f" ({reason})"
        if session.result:
            return Answer([f"The day has ended{why}. {EPISODE_OVER}"])
        changed = before != [each.name for each in self.tools]
        again = " The tools have changed, so list them again." if changed else ""
        text = f"The day has ended{why}. Call read_briefing to begin the next one.{again}"
        return Answer([text], tools_changed=changed)

    def _await_the_day(self) -> None:
        session = self._session
        self._begun = False
        if session.result:
            self._over.set()
            return
        self._before_the_day.enter_context(session.off_the_clock())
        for name in {each.name for each in OWN_TOOLS} & {each.name for each in session.tools}:
            session.episode.report(Problem("hidden_tool", name))
