"""An episode that its caller drives call by call: for servers, training loops and tests."""

import asyncio
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from typing import Self

from dayjob.agents.base import StageOver, ToolResult
from dayjob.agents.script import Hands
from dayjob.agents.stepper import Arguments, Stepper, SteppingAgent
from dayjob.episode.episode import Episode
from dayjob.episode.result import EpisodeResult
from dayjob.episode.spec import EpisodeSpec
from dayjob.errors import UsageError
from dayjob.grading.rubric import CheckResult
from dayjob.llm.transcript import Message
from dayjob.task.definition import stage_name
from dayjob_services.core import Tool

EPISODE_OVER = "The episode is over."


class Session(Hands):
    """`Hands` for every stage of one episode. Leaving `async with` early interrupts the episode.

    A stage may end by itself, at a limit or by a submission. Then `stage_over` is true and calls
    are refused, until `next_stage` opens the next one.
    """

    def __init__(self, spec: EpisodeSpec) -> None:
        super().__init__(None)
        self.episode = Episode(spec)
        self._opened: asyncio.Queue[Stepper | None] = asyncio.Queue()
        self._changing_stage = asyncio.Lock()
        self._stopped_clock = ExitStack()

    async def __aenter__(self) -> Self:
        self._running = asyncio.create_task(self.episode.run(SteppingAgent(self._hand_over)))
        self._running.add_done_callback(lambda _: self._opened.put_nowait(None))
        try:
            await self._await_stage()
        except BaseException:
            await self.close()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        """Interrupt the episode, unless it has ended."""
        self._stopped_clock.close()
        self._running.cancel("The episode was closed before its last stage ended.")
        await asyncio.wait([self._running])
        if not self._running.cancelled():
            self._running.result()

    @property
    def result(self) -> EpisodeResult | None:
        """`None` until the episode has ended, which a broken task does at once."""
        return self.episode.result

    @property
    def offered(self) -> Sequence[Tool]:
        """The open stage's tools, with their descriptions and schemas."""
        return self._stepper.stage.tools if self._stepper else ()

    @property
    def remembered(self) -> Sequence[Message]:
        """What the agent may be shown of the transcript in the open stage."""
        return self._stepper.stage.remembered if self._stepper else ()

    @property
    def stage_over(self) -> bool:
        return self._stepper is None or self._stepper.ended.is_set()

    async def try_call(self, tool: str, arguments: Arguments = None) -> ToolResult:
        with suppress(StageOver):
            return await super().try_call(tool, arguments)
        self.pictures = []
        error = EPISODE_OVER if self.result else "This stage is over. End it to go on."
        return ToolResult(None, error, Message(role="tool", content=error, is_error=True))

    async def next_stage(self) -> list[CheckResult]:
        """Grade this stage and open the next. After the last, the `final` checks are included."""
        async with self._changing_stage:
            if self._stepper is None:
                raise UsageError(EPISODE_OVER)
            earlier = {stage_name(stage) for stage in range(self.stage)}
            self._stepper.ended.set()
            await self._await_stage()
            checks = self.result.rubric if self.result else self.episode.checks
            return [check for check in checks if check.stage not in earlier]

    def _stage_changed(self) -> None:
        """For subclasses: a stage has opened or, if there is a `result`, the episode has ended."""

    def _stop_clock(self) -> None:
        """Charge no time to the open stage, until `_stopped_clock` is closed."""
        if self._stepper:
            self._stopped_clock.enter_context(self._stepper.stage.off_the_clock())

    async def _hand_over(self, stepper: Stepper) -> None:
        """The agent's work in a stage is to wait while the caller does it."""
        with stepper.stage.off_the_clock():
            self._opened.put_nowait(stepper)
            await self._opened.join()
        await stepper.ended.wait()

    async def _await_stage(self) -> None:
        self._stepper = await self._opened.get()
        self._opened.task_done()
        if self._stepper is None:
            self._running.result()
        self._stage_changed()
