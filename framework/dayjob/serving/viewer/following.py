"""The report of runs that may still be growing."""

import hashlib
import os
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from dayjob.episode.result import EpisodeResult
from dayjob.episode.storage.files import DATABASE, MESSAGES, RESULT
from dayjob.errors import UsageError
from dayjob.gc_tuning import collector_paused
from dayjob.reports.analysis import Report
from dayjob.reports.entries import Entry
from dayjob.reports.html.episodes import key_of
from dayjob.runs.folder import AUDITS, Run, Slot
from dayjob.runs.ownership import is_owned
from dayjob.task.source import RUN_LOCK, RUN_MARKER

_Stamp = tuple[int, int, int] | None
_Known = dict[str, tuple[object, EpisodeResult]]


@dataclass(frozen=True)
class Snapshot:
    """`version` changes whenever a file does that the report rests on."""

    version: str
    report: Report
    entries: dict[str, Entry]

    def entry(self, key: str) -> Entry:
        """Raises `UsageError` if no episode has this key."""
        if key not in self.entries:
            raise UsageError("These runs have no such episode.")
        return self.entries[key]


class Follower:
    """It reads again only the results whose files have changed."""

    def __init__(self, folders: Sequence[str | Path]) -> None:
        self._folders = [Run(folder).folder for folder in folders]
        self._known: _Known = {}
        self._lock = threading.Lock()
        self._snapshot: Snapshot | None = None

    def latest(self) -> Snapshot:
        """As of the last look at the disk."""
        return self._snapshot or self.refresh()

    def refresh(self) -> Snapshot:
        """Look at the disk. Raises `UsageError` if a run can no longer be read."""
        with self._lock, collector_paused():
            runs = [_RememberingRun(folder, self._known) for folder in self._folders]
            version = hashlib.sha256(repr([run.stamps for run in runs]).encode()).hexdigest()
            if self._snapshot is None or self._snapshot.version != version:
                report = Report(runs)
                self._snapshot = Snapshot(version, report, {key_of(e): e for e in report.episodes})
            return self._snapshot


class _RememberingRun(Run):
    """Files are stamped before they are read, so a write in between shows at the next look."""

    def __init__(self, folder: Path, known: _Known) -> None:
        plan = _stamp(folder / RUN_MARKER)
        super().__init__(folder)
        self._known, self._slots = known, list(super().slots())
        self._is_live = is_owned(folder)
        self.stamps: dict[str, object] = {RUN_MARKER: plan, RUN_LOCK: self._is_live}
        self.stamps |= {str(path): _stamp(path) for path in sorted(folder.glob(f"{AUDITS}/*"))}
        for place in (str(slot.folder) for slot in self._slots):
            self.stamps[place] = [_stamp(f"{place}/{n}") for n in (RESULT, DATABASE, MESSAGES)]

    def slots(self) -> Iterator[Slot]:
        return iter(self._slots)

    def absence(self, slot: Slot) -> str:
        if not self._is_live:
            return super().absence(slot)
        return "running" if (slot.folder / DATABASE).exists() else "not started"

    def result(self, slot: Slot) -> EpisodeResult | None:
        place = str(slot.folder)
        stamp = self.stamps.get(place), self.record.tasks[slot.task_id].hash
        if (known := self._known.get(place)) and known[0] == stamp:
            return known[1]
        if result := super().result(slot):
            self._known[place] = stamp, result
        return result


def _stamp(path: str | Path) -> _Stamp:
    try:
        found = os.stat(path)  # noqa: PTH116 (a Path for each file would double the time)
    except OSError:
        return None
    return found.st_ino, found.st_size, found.st_ctime_ns
