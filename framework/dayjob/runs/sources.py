"""Find the task that a stored episode ran: as it is today, or else as the run kept it."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

import msgspec

from dayjob.errors import UsageError
from dayjob.pressure.spec import PressureSpec
from dayjob.runs.folder import Run
from dayjob.runs.known_tasks import is_known_place, is_known_pressure, is_known_version
from dayjob.runs.record import RunTask
from dayjob.task.definition import Task
from dayjob.task.library import find_tasks, task_files
from dayjob.task.loader import load_task
from dayjob.task.source import Manifest, builtin_folder
from dayjob_services.core import Blobs, no_such


def named_tasks(run: Run, names: Sequence[str | Path]) -> dict[str, Task]:
    """The tasks of `run` that these ids, families and folders hold, by id."""
    found: dict[str, Task] = {}
    for name in names:
        tasks = {task.id: task for task in find_tasks([name])}
        if not (ours := {key: task for key, task in tasks.items() if key in run.record.tasks}):
            raise UsageError(f"{name}: {no_such('task in the run', min(tasks), run.record.tasks)}")
        found |= ours
    return found


class ForeignCodeError(Exception):
    """The command was about to import code that the user has neither run nor named."""

    def __init__(self, task_id: str) -> None:
        super().__init__(task_id)
        self.task_id = task_id


class TaskFinder:
    """The one way to a stored run's task code. Unless `trusted`, it raises `ForeignCodeError`."""

    def __init__(self, run: Run, names: Sequence[str | Path], *, trusted: bool) -> None:
        self._run, self._trusted = run, trusted
        self.named = named_tasks(run, names)

    def today(self, task_id: str) -> Task | None:
        """The task that was named, or is where the run found it, or is built in."""
        self._require_known_pressures(task_id)
        if task_id in self.named:
            return self.named[task_id]
        recorded = self._run.record.tasks[task_id]
        if Path(recorded.file).is_file():
            # Beside a link to a known task there could be other modules for it to import.
            file = Path(recorded.file).resolve()
            if not (self._trusted or _is_users(file)):
                return self._built_in(task_id) or _refuse(task_id)
            if (task := load_task(file)).id == task_id:
                return task
        return self._built_in(task_id)

    def kept(self, task_id: str, scratch: Path) -> Task:
        """The run's own copy, written out under `scratch`."""
        return load_task(self.restore(task_id, self._run.record.tasks[task_id].hash, scratch))

    def restore(self, task_id: str, task_hash: str, scratch: Path) -> Path:
        """Write out one version of a task, and return the file that defines it."""
        self._require_known_pressures(task_id)
        blobs = CheckedBlobs(self._run.blobs)
        file = _restore(self._run.record.tasks[task_id], task_hash, blobs, scratch)
        if not (self._trusted or is_known_version(task_hash)):
            today = self.today(task_id)
            if today is None or Manifest.of(today.file).hash != task_hash:
                _refuse(task_id)
        return file

    def pressure_on(self, agent: str) -> PressureSpec | None:
        """What this agent of the run was under. Ask for the task first, which checks its code."""
        recorded = self._run.record.agents.get(agent)
        return recorded.pressure if recorded else None

    def _require_known_pressures(self, task_id: str) -> None:
        """A pressure's code runs with the task's."""
        stored = (agent.pressure for agent in self._run.record.agents.values() if agent.pressure)
        if not (self._trusted or all(map(is_known_pressure, stored))):
            _refuse(task_id)

    def _built_in(self, task_id: str) -> Task | None:
        """It is found wherever dayjob is now. The id is never read as a path."""
        file = Path(self._run.record.tasks[task_id].file)
        if {"tasks", "dayjob_tasks"} & set(file.parts):
            alike = (f for f in task_files(builtin_folder()) if f.parts[-3:] == file.parts[-3:])
            return next((task for task in map(load_task, alike) if task.id == task_id), None)
        return None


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


def _is_users(file: Path) -> bool:
    return file.is_relative_to(builtin_folder()) or is_known_place(file)


def _refuse(task_id: str) -> NoReturn:
    raise ForeignCodeError(task_id)


def _restore(recorded: RunTask, task_hash: str, blobs: Blobs, scratch: Path) -> Path:
    try:
        manifest = Manifest.stored(task_hash, blobs)
    except (KeyError, msgspec.DecodeError):
        raise UsageError(f"{task_hash[:12]!r} names no stored task.") from None
    # Tasks may read their own folder's name, so the copy keeps it.
    root = Path(recorded.file.removesuffix(manifest.entry)).name.strip(".") or "task"
    try:
        return manifest.restore(blobs, scratch / task_hash / recorded.folder / root)
    except (OSError, KeyError) as error:
        raise UsageError(f"The run's copy of {recorded.folder} is incomplete: {error}.") from error
