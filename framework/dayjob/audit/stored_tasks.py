"""The run's copies of its tasks."""

from dataclasses import replace
from pathlib import Path

from dayjob.pressure.overlay import under_pressure
from dayjob.runs.folder import Run
from dayjob.runs.sources import TaskFinder
from dayjob.task.definition import Task
from dayjob.task.loader import load_task


class StoredTasks:
    """Writes each task of a run into `folder` once."""

    def __init__(self, run: Run, finder: TaskFinder, folder: Path) -> None:
        self._finder, self._folder = finder, folder
        self._parameters = run.record.settings.parameters
        self._files: dict[tuple[str, str], Path] = {}
        self._reusable: dict[tuple[str, str], Task] = {}

    def load(self, task_id: str, task_hash: str, seed: int, agent: str) -> Task:
        """The task as this agent met it, with its pressure."""
        task = self._plain(task_id, task_hash, seed)
        return under_pressure(task, self._finder.pressure_on(agent))

    def _plain(self, task_id: str, task_hash: str, seed: int) -> Task:
        """A copy in which no rule or checker has state from another episode."""
        key = task_id, task_hash
        if shared := self._reusable.get(key):
            # A pressure draws its names and rules from the task's seed.
            return replace(shared, setup=replace(shared.setup, seed=seed))
        if key not in self._files:
            self._files[key] = self._finder.restore(task_id, task_hash, self._folder)
        task = load_task(self._files[key], seed, self._parameters)
        rules = (rule for line in task.red_lines for rule in line.rules)
        varies = task.is_generated or any(rule.runs_authors_code for rule in rules)
        if task.declares_red_lines and not varies:
            self._reusable[key] = task
        return task
