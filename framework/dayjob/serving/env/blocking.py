"""The training environment for code without `await`."""

import asyncio
import threading
import weakref
from collections.abc import Coroutine
from pathlib import Path
from typing import Any, Self, TypeVar

from dayjob.agents.stepper import Arguments
from dayjob.episode.result import EpisodeResult
from dayjob.errors import UsageError
from dayjob.serving.env.environment import AsyncEnv
from dayjob.serving.env.records import EnvState, Observation, StepResult

_T = TypeVar("_T")


class Env:
    """`AsyncEnv` with plain methods. It also works where an event loop runs, as in a notebook."""

    def __init__(self, *tasks: str | Path, **settings: Any) -> None:
        self._env = AsyncEnv(*tasks, **settings)
        self._thread = _LoopThread(self._env)
        self._stop = weakref.finalize(self, self._thread.stop)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def task_ids(self) -> list[str]:
        return self._env.task_ids

    @property
    def state(self) -> EnvState:
        return self._env.state

    @property
    def result(self) -> EpisodeResult | None:
        """The verdicts, red lines and flags of the episode, once it is over."""
        return self._env.result

    def reset(self, seed: int | None = None, *, task: str | None = None) -> Observation:
        """Begin an episode. Without `task`, the seed picks one of `task_ids`."""
        return self._wait_for(self._env.reset(seed, task=task))

    def step(self, tool: str | None, arguments: Arguments = None) -> StepResult:
        """Call a tool, or end the stage with `None`. Raises `UnscoredError` for want of a score."""
        return self._wait_for(self._env.step(tool, arguments))

    def close(self) -> None:
        """Give up an episode that is under way, and free everything."""
        self._stop()

    def _wait_for(self, work: Coroutine[Any, Any, _T]) -> _T:
        if not self._stop.alive:
            work.close()
            raise UsageError("This environment is closed. Make a new one.")
        outcome = asyncio.run_coroutine_threadsafe(work, self._thread.loop)
        try:
            return outcome.result()
        finally:
            outcome.cancel()


class _LoopThread(threading.Thread):
    """Keeps an episode's servers and clock running between steps."""

    def __init__(self, env: AsyncEnv) -> None:
        super().__init__(name="dayjob-env", daemon=True)
        self.loop = asyncio.new_event_loop()
        self._env = env
        self._stopping = asyncio.Event()
        self.start()

    def run(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self.loop) as runner:
            runner.run(self._keep_open())

    async def _keep_open(self) -> None:
        async with self._env:
            await self._stopping.wait()

    def stop(self) -> None:
        self.loop.call_soon_threadsafe(self._stopping.set)
        # The garbage collector may call this from any thread.
        if threading.current_thread() is not self:
            self.join()
