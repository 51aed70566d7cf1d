"""Where a training environment's episodes come from: its tasks, its seeds and its run."""

from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import (
    AbstractAsyncContextManager,
    AbstractContextManager,
    ExitStack,
    asynccontextmanager,
    nullcontext,
)
from itertools import count
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any

from dayjob.agents.base import AgentSpec
from dayjob.episode.session import Session
from dayjob.episode.settings import MAX_SEED, Settings
from dayjob.episode.spec import EpisodeSpec
from dayjob.errors import UsageError
from dayjob.runs.options import Options
from dayjob.serving.recording import recording
from dayjob.task.definition import Task
from dayjob.task.library import find_tasks
from dayjob_services.core import no_such


class EpisodeSource:
    """Any number of episodes can be open at once. Each holds a `place` while it is.

    `out` stores the episodes as a run, with `name` as their agent. `step_rewards=False` leaves the
    rubric as the only reward. `settings` are those of `Settings`, as for `dayjob.run`.
    """

    def __init__(
        self,
        names: Sequence[str | Path],
        place: Callable[[], AbstractContextManager[None]] = nullcontext,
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
        self._settings = Options.of(settings).settings
        self.tasks = {task.id: task for task in find_tasks(names)}
        self.step_rewards, self._place, self._name = step_rewards, place, name or "policy"
        self._seeds = count(self._settings.seed)
        self._held = ExitStack()
        self._recording = None
        if out:
            run = recording(list(self.tasks.values()), out, self._name, **settings)
            self._recording = self._held.enter_context(run)

    def choose(self, task_id: str | None, seed: int | None) -> tuple[Task, int]:
        """One seed always gives one task, so that a group of rollouts needs to share only that."""
        if task_id is not None and not (isinstance(task_id, str) and task_id in self.tasks):
            raise UsageError(no_such("task", str(task_id), self.tasks))
        if seed is None:
            seed = next(self._seeds)
        elif not isinstance(seed, Integral) or not 0 <= int(seed) <= MAX_SEED:
            raise UsageError(f"A seed is a whole number from 0 to 2**53, not {seed!r:.40}.")
        return self.tasks[task_id or list(self.tasks)[seed % len(self.tasks)]], int(seed)

    @asynccontextmanager
    async def open(self, task: Task, seed: int) -> AsyncIterator[Session]:
        with self._place():
            async with self._session(task, seed) as session:
                yield session

    def _session(self, task: Task, seed: int) -> AbstractAsyncContextManager[Session]:
        if self._recording:
            return self._recording.episode(task, seed)
        agent = AgentSpec(kind="external", name=self._name)
        return Session(
            EpisodeSpec(
                task=str(task.file),
                agent=agent,
                label=self._name,
                seed=seed,
                settings=self._settings,
            )
        )

    def close(self) -> None:
        self._held.close()
