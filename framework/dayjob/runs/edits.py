"""Notices a task or script that is edited while a run is under way."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from dayjob.runs.folder import Run, Slot
from dayjob.task.definition import Task
from dayjob.task.source import Manifest, require_format
from dayjob_services.core.blobs import digest_of_file


class _Files:
    """Only a file whose size or change time has moved is read again."""

    def __init__(self, root: Path, digests: Mapping[str, str]) -> None:
        self._digests = {str(root / name): digest for name, digest in digests.items()}
        self._verified: dict[str, tuple[int, int]] = {}

    def first_edited(self) -> str | None:
        return next((path for path in self._digests if not self._is_intact(path)), None)

    def _is_intact(self, path: str) -> bool:
        try:
            status = os.stat(path)  # noqa: PTH116 - twice an episode for every asset
            version = status.st_size, status.st_ctime_ns
            if self._verified.get(path) != version:
                if digest_of_file(Path(path)) != self._digests[path]:
                    return False
                self._verified[path] = version
        except OSError:
            return False
        return True


class EditWatch:
    def __init__(self, run: Run, tasks: Sequence[Task], agents: Sequence[str] = ()) -> None:
        self._tasks, self._scripts = {}, {}
        for task in tasks:
            manifest = Manifest.stored(run.record.tasks[task.id].hash, run.blobs)
            root = require_format(task.file).source(task.file).root
            self._tasks[task.id] = _Files(root, manifest.files)
        for label in agents:
            agent = run.record.agents[label]
            self._scripts[label] = _Files(Path(agent.spec.name).parent, agent.files)

    def __call__(self, slot: Slot) -> str | None:
        used = filter(None, (self._tasks[slot.task_id], self._scripts.get(slot.agent)))
        path = next(filter(None, (files.first_edited() for files in used)), None)
        return path and f"{path} was edited during the run, so episodes that use it were left out."
