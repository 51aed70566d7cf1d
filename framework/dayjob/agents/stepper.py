"""Tool calls from an agent that has no turns of its own: each call is one turn."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from typing import Any, Self, TypeVar

from dayjob.agents.base import Stage, StageOver, Stop, ToolResult
from dayjob.llm.transcript import Message, ToolCall

Arguments = Mapping[str, Any] | str | None
DAY_OVER = "The day is over. Stop now."
"""What a program is told when it acts after its stage has ended."""
_T = TypeVar("_T")


class Stepper:
    """Use it around the whole of `Agent.work`. Calls may then come from any task.

    Leaving the block stops calls in flight, and raises any fault of ours that a call met, so a
    caller that swallows errors cannot turn one into a score.
    """

    def __init__(self, stage: Stage) -> None:
        self.stage = stage
        self.notices: list[str] = []
        self.ended = asyncio.Event()
        self._one_at_a_time = asyncio.Lock()
        self._in_flight: set[asyncio.Task[Any]] = set()
        self._fault: Exception | None = None

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        self.ended.set()
        for step in self._in_flight:
            step.cancel()
        await asyncio.gather(*self._in_flight, return_exceptions=True)
        if self._fault:
            raise self._fault

    async def call(self, tool: str, arguments: Arguments) -> ToolResult:
        """Raises `StageOver` once the stage has ended. Text for `arguments` makes a bad call."""
        given = arguments if isinstance(arguments, str) else dict(arguments or {})

        async def call() -> ToolResult:
            call = ToolCall(f"call_{len(self.stage.transcript)}", str(tool), given)
            self.stage.say(Message(role="assistant", content="", tool_calls=(call,)))
            return await self.stage.call(call)

        waiting = tool == "wait" and any(
            (each.name, each.service) == (tool, "episode") for each in self.stage.tools
        )
        return await self.step(call, waiting=waiting)

    async def say(self, text: str) -> None:
        """One turn in which the agent only speaks to its user. Raises as `call` does."""

        async def say() -> None:
            self.stage.say(Message(role="assistant", content=text))

        await self.step(say)

    def fail(self, fault: Exception) -> None:
        """End the stage for a fault that is not the agent's. Leaving the block raises it."""
        self._fault = self._fault or fault
        self.ended.set()

    async def step(
        self, act: Callable[[], Awaitable[_T]], *, new_turn: bool = True, waiting: bool = False
    ) -> _T:
        """Run `act` when no other step is running. Raises as `call` does."""
        step = asyncio.create_task(self._step(act, new_turn, waiting))
        self._in_flight.add(step)
        step.add_done_callback(self._in_flight.discard)
        try:
            await asyncio.wait([step])
        finally:
            step.cancel()
        if step.cancelled():
            raise self._over()
        return step.result()

    async def _step(self, act: Callable[[], Awaitable[_T]], new_turn: bool, waiting: bool) -> _T:
        stage = self.stage
        async with self._one_at_a_time:
            if self.ended.is_set():
                raise self._over()
            try:
                if new_turn:
                    self.notices += await stage.next_turn(waiting=waiting)
                return await act()
            except Exception as fault:
                self._fault = fault
                raise self._over() from fault
            finally:
                if stage.over or self._fault:
                    self.ended.set()

    def _over(self) -> StageOver:
        return StageOver(self.stage.over or Stop())


class SteppingAgent:
    """Runs `play` in each stage, with that stage's `Stepper`."""

    def __init__(self, play: Callable[[Stepper], Awaitable[Stop | None]]) -> None:
        self._play = play

    async def work(self, stage: Stage) -> Stop:
        async with Stepper(stage) as stepper:
            return await self._play(stepper) or Stop()

    async def close(self) -> None:
        return None
