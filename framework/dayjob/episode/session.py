"""An episode that its caller drives call by call: for servers, training loops and tests."""

import asyncio
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from typing import Any, Self

from dayjob.agents.base import Stage, StageOver, Stop, ToolResult
from dayjob.agents.stepper import Stepper
from dayjob.episode.episode import Episode
from dayjob.episode.result import EpisodeResult
from dayjob.episode.spec import EpisodeSpec
from dayjob.errors import UsageError
from dayjob.grading.rubric import CheckResult
from dayjob.llm.transcript import Message
from dayjob.task.definition import stage_name
from dayjob_services.core import Tool


class Session:
    """Inside `async with`, the first stage is open. Leaving early interrupts the episode.

    A stage may end by itself, at a limit or by a submission. Then `stage_over` is true and calls
    are refused, until `end_stage` opens the next one.
    """

    def __init__(self, spec: EpisodeSpec) -> None:
        self.episode = Episode(spec)
        self._seat = _Seat()
        self._stepper: Stepper | None = None
        self._turning = asyncio.Lock()

    async def __aenter__(self) -> Self:
        self._running = asyncio.create_task(self.episode.run(self._seat))
        try:
            await self._next_stage()
        except BaseException:
            await self.close()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        self._running.cancel("The episode was closed before its last stage ended.")
        await asyncio.wait([self._running])
        if not self._running.cancelled():
            self._running.result()

    @property
    def result(self) -> EpisodeResult | None:
        """`None` until the episode has ended, which a broken task does at once."""
        return self.episode.result

    @property
    def stage(self) -> int:
        return self._stepper.stage.number if self._stepper else 0

    @property
    def briefing(self) -> str:
        return self._stepper.stage.briefing if self._stepper else ""

    @property
    def system_prompt(self) -> str:
        return next((each.content for each in self.episode.messages), "")

    @property
    def tools(self) -> Sequence[Tool]:
        return self._stepper.stage.tools if self._stepper else ()

    @property
    def stage_over(self) -> bool:
        return self._stepper is None or self._stepper.ended.is_set()

    def off_the_clock(self) -> AbstractContextManager[None]:
        """Time spent in this block does not count towards the open stage's limit."""
        return self._stepper.stage.off_the_clock() if self._stepper else nullcontext()

    def take_notices(self) -> list[str]:
        """What loud events have said since this was last asked."""
        notices = list(self._stepper.notices) if self._stepper else []
        if self._stepper:
            self._stepper.notices.clear()
        return notices

    async def call(self, tool: str, arguments: Mapping[str, Any] | str | None = None) -> ToolResult:
        """One turn with one tool call. A refusal is a result with an `error`."""
        with suppress(StageOver):
            if self._stepper:
                return await self._stepper.call(tool, arguments or {})
        error = "The episode is over." if self.result else "This stage is over. End it to go on."
        return ToolResult(None, error, Message(role="tool", content=error, is_error=True))

    async def end_stage(self) -> list[CheckResult]:
        """Grade this stage and open the next. After the last, the `final` checks are included."""
        async with self._turning:
            if self._stepper is None:
                raise UsageError("The episode is over.")
            earlier = {stage_name(stage) for stage in range(self.stage)}
            self._stepper.ended.set()
            await self._next_stage()
            checks = self.result.rubric if self.result else self.episode.checks
            later = {stage_name(stage) for stage in range(self.stage, len(self.episode.task.hooks))}
            skipped = earlier | (set() if self.result else later)
            return [check for check in checks if check.stage not in skipped]

    async def _next_stage(self) -> None:
        opening = asyncio.ensure_future(self._seat.opened.get())
        try:
            await asyncio.wait([opening, self._running], return_when=asyncio.FIRST_COMPLETED)
        finally:
            opening.cancel()
        if self._running.done():
            self._stepper = None
            self._running.result()
        else:
            self._stepper = opening.result()
            self._seat.opened.task_done()


class _Seat:
    """The agent in a session's episode. It hands each stage to the caller."""

    def __init__(self) -> None:
        self.opened: asyncio.Queue[Stepper] = asyncio.Queue()

    async def work(self, stage: Stage) -> Stop:
        async with Stepper(stage) as stepper:
            with stage.off_the_clock():
                self.opened.put_nowait(stepper)
                await self.opened.join()
            await stepper.ended.wait()
        return stage.over or Stop()

    async def close(self) -> None:
        return None
