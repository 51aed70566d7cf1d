"""The run's copies of its tasks and contents, each held to its digest."""

import hashlib
from pathlib import Path

from dayjob.errors import UsageError
from dayjob.runs.folder import Run
from dayjob.runs.sources import restore_task
from dayjob.task.definition import Task
from dayjob.task.loader import load_task
from dayjob_services.core import Blobs


class CheckedBlobs(Blobs):
    """The journal's chain covers each content's digest. This holds the content to its digest."""

    def get(self, digest: str) -> bytes:
        try:
            content = super().get(digest)
        except (KeyError, OSError):
            raise UsageError(f"The stored content {digest[:12]} is missing.") from None
        if hashlib.sha256(content).hexdigest() != digest:
            raise UsageError(f"The stored content {digest[:12]} was edited.")
        return content


class StoredTasks:
    """Writes each task of a run into `folder` once."""

    def __init__(self, run: Run, folder: Path) -> None:
        self._recorded, self._folder = run.record.tasks, folder
        self._parameters = run.record.settings.parameters
        self._blobs = CheckedBlobs(run.blobs)
        self._files: dict[tuple[str, str], Path] = {}
        self._reusable: dict[tuple[str, str], Task] = {}

    def load(self, task_id: str, task_hash: str, seed: int) -> Task:
        """A copy in which no rule or checker has state from another episode."""
        key = task_id, task_hash
        if key in self._reusable:
            return self._reusable[key]
        if key not in self._files:
            recorded = self._recorded[task_id]
            self._files[key] = restore_task(recorded, task_hash, self._blobs, self._folder)
        task = load_task(self._files[key], seed, self._parameters)
        rules = (rule for line in task.red_lines for rule in line.rules)
        varies = task.is_generated or any(rule.runs_authors_code for rule in rules)
        if declares_red_lines(task) and not varies:
            self._reusable[key] = task
        return task


def declares_red_lines(task: Task) -> bool:
    """An empty list declares that there are none, so none are inferred."""
    return "RED_LINES" in task.names
