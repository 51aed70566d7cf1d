"""Which task and seed a training environment's next episode has."""

from collections.abc import Sequence
from contextlib import nullcontext
from itertools import count
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any

from dayjob.episode.settings import MAX_SEED, Settings
from dayjob.errors import UsageError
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
