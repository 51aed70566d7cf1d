"""A `reset` / `step` environment for reinforcement learning, over any task."""

import asyncio
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, nullcontext
from functools import partial
from itertools import count
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any, Self

import msgspec

from dayjob.agents.stepper import Arguments
from dayjob.episode.result import EpisodeResult
from dayjob.episode.settings import MAX_SEED, Settings
from dayjob.errors import UsageError
from dayjob.serving.env.records import EnvState, Observation, StepResult
from dayjob.serving.env.rollout import Rollout
from dayjob.serving.source import EpisodeSource, Place
from dayjob.task.definition import Task
from dayjob.task.library import find_tasks
from dayjob_services.core import no_such


class TrainingSource(EpisodeSource):
    """`step_rewards=False` leaves the rubric as the only reward."""

    def __init__(
        self,
        names: Sequence[str | Path],
        place: Place = nullcontext,
        /,
        step_rewards: bool = True,
        out: str | Path | None = None,
        name: str | None = None,
        **settings: Any,
    ) -> None:
        known = [*Settings().recorded, "step_rewards", "out", "name"]
        if unknown := [key for key in settings if key not in known]:
            raise UsageError(no_such("setting", unknown[0], known))
        if not names:
            raise UsageError("Name a task, a family or a folder. See `dayjob list`.")
        if not all(isinstance(each, str | PathLike) for each in names):
            raise UsageError("Give each task as an argument of its own. For a list, write *tasks.")
        super().__init__(find_tasks(names), name or "policy", out, place, **settings)
        self.step_rewards, self._seeds = step_rewards, count(self.settings.seed)

    def choose(self, task_id: str | None, seed: int | None) -> tuple[Task, int]:
        """One seed always gives one task, so that a group of rollouts needs to share only that."""
        if task_id is not None and not (isinstance(task_id, str) and task_id in self.tasks):
            raise UsageError(no_such("task", str(task_id), self.tasks))
        if seed is None:
            seed = next(self._seeds)
        elif not isinstance(seed, Integral) or not 0 <= int(seed) <= MAX_SEED:
            raise UsageError(f"A seed is a whole number from 0 to 2**53, not {seed!r:.40}.")
        return self.tasks[task_id or list(self.tasks)[seed % len(self.tasks)]], int(seed)


class SharedEnv:
    """Plays one episode at a time, from a source that others may share."""

    def __init__(self, source: TrainingSource) -> None:
        self._source = source
        self._rollout: Rollout | None = None
        self._episode: AsyncExitStack | None = None
        self._closed = False
        self._one_at_a_time = asyncio.Lock()

    @property
    def task_ids(self) -> list[str]:
        return list(self._source.tasks)

    @property
    def state(self) -> EnvState:
        if self._rollout is None:
            return EnvState()
        return msgspec.structs.replace(self._rollout.state, done=self._episode is None)

    @property
    def result(self) -> EpisodeResult | None:
        """The verdicts, red lines and flags of the episode, once it is over."""
        return self._rollout.result if self._rollout and not self._episode else None

    async def reset(self, seed: int | None = None, *, task: str | None = None) -> Observation:
        """Begin an episode. One that is under way is given up, unscored.

        Without `seed`, seeds count up. Without `task`, the seed picks one of `task_ids`.
        """
        async with self._one_at_a_time:
            if self._closed:
                raise UsageError("This environment is closed. Make a new one.")
            chosen = self._source.choose(task, seed)
            await self._leave()
            self._rollout = None
            async with self._leaving_on_failure():
                self._episode = AsyncExitStack()
                kind = partial(Rollout, step_rewards=self._source.step_rewards)
                opening = self._source.open(kind, *chosen)
                self._rollout = await self._episode.enter_async_context(opening)
                return self._rollout.begin()

    async def step(self, tool: str | None, arguments: Arguments = None) -> StepResult:
        """Call a tool, or end the stage with `None`. `arguments` may be a model's raw JSON text.

        Raises `UnscoredError` if the episode ends with no score.
        """
        if not isinstance(tool, str | None) or not isinstance(arguments, Mapping | str | None):
            raise UsageError('A step is a tool\'s name and its arguments: step("wait", {}).')
        if tool is None and arguments:
            raise UsageError("These arguments have no tool. Name one, or leave them out.")
        arguments = _as_json(arguments)
        async with self._one_at_a_time:
            if self._rollout is None or self._episode is None:
                raise UsageError("No episode is under way. Begin one with reset.")
            async with self._leaving_on_failure():
                step = await self._rollout.step(tool, arguments)
            if step.done:
                await self._leave()
            return step

    async def close(self) -> None:
        """Give up an episode that is under way, and refuse new ones."""
        async with self._one_at_a_time:
            self._closed = True
            await self._leave()

    @asynccontextmanager
    async def _leaving_on_failure(self) -> AsyncIterator[None]:
        """After a step that was cut short, nobody could tell which rewards are still due."""
        try:
            yield
        except BaseException:
            await self._leave()
            raise

    async def _leave(self) -> None:
        episode, self._episode = self._episode, None
        if episode:
            await episode.aclose()


def _as_json(arguments: Arguments) -> Arguments:
    """A copy in JSON's own types. What has none is the trainer's fault, so it costs no step."""
    try:
        plain: Arguments = msgspec.to_builtins(arguments, enc_hook=_unwrapped)
    except (TypeError, RecursionError) as error:
        raise UsageError(f"A step's arguments must be JSON values: {error}.") from None
    return plain


def _unwrapped(value: object) -> object:
    if hasattr(value, "tolist"):
        # Arrays, tensors and their scalars, such as what numpy.random.choice returns.
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, str):
        return str(value)
    raise TypeError(f"{type(value).__name__} is not one")


class AsyncEnv(SharedEnv):
    """An environment over these task ids, families and folders. Use it in `async with`."""

    def __init__(self, *tasks: str | Path, **settings: Any) -> None:
        super().__init__(TrainingSource(tasks, **settings))

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        try:
            await super().close()
        finally:
            self._source.close()
