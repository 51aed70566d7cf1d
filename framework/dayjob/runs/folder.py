"""Read a run's folder."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from dayjob.episode.result import EpisodeResult
from dayjob.episode.storage.files import BLOBS, RESULT, read_result
from dayjob.errors import UsageError
from dayjob.runs.record import RunRecord
from dayjob.task.source import RUN_MARKER
from dayjob_services.core import FolderBlobs

AUDITS = "_audits"
"""The folder in a run with what audits found, what judges told them, and people's reviews."""
SIGNATURES = "_signatures"


@dataclass(frozen=True, slots=True)
class Slot:
    """One planned episode. Its folder exists once the episode has begun."""

    agent: str
    task_id: str
    trial: int
    folder: Path = field(hash=False)

    @property
    def name(self) -> str:
        """Its folder within the run."""
        return "/".join(self.folder.parts[-3:])


class Run:
    """A stored run. Reading changes nothing, so it is safe while the run goes on."""

    def __init__(self, folder: str | Path, record: RunRecord | None = None) -> None:
        self.folder = Path(folder).expanduser().absolute()
        if record is None and not (self.folder / RUN_MARKER).is_file():
            raise UsageError(f"{folder} is no run: it has no {RUN_MARKER}.{_hint(self.folder)}")
        self.record = record or RunRecord.read(self.folder)
        self.unreadable: dict[Slot, str] = {}
        """The results met so far that could not be read, with the cause. They count as missing."""

    @property
    def planned(self) -> int:
        return sum(sum(trials.values()) for trials in self.record.planned.values())

    @property
    def is_signed(self) -> bool:
        """Whether it holds a signature, good or not."""
        return any((self.folder / SIGNATURES).glob("*.sig"))

    @property
    def blobs(self) -> FolderBlobs:
        return FolderBlobs(self.folder / BLOBS)

    def slot(self, agent: str, task_id: str, trial: int) -> Slot:
        folder = self.folder.joinpath(agent, self.record.tasks[task_id].folder, str(trial))
        return Slot(agent, task_id, trial, folder)

    def slots(self) -> Iterator[Slot]:
        for agent, tasks in self.record.planned.items():
            for task_id, trials in tasks.items():
                yield from (self.slot(agent, task_id, trial) for trial in range(1, trials + 1))

    def absence(self, slot: Slot) -> str:
        """The status of an episode that has no result."""
        return "missing"

    def result(self, slot: Slot) -> EpisodeResult | None:
        """`None` if the episode has not ended, or its result is unreadable."""
        path = slot.folder / RESULT
        if not path.exists():
            return None
        try:
            result = read_result(path)
        except UsageError as error:
            self.unreadable[slot] = str(error)
            return None
        if (result.agent, result.task_id, result.trial) != (slot.agent, slot.task_id, slot.trial):
            self.unreadable[slot] = f"{path} is the result of another episode."
        elif result.task.hash != self.record.tasks[slot.task_id].hash and result.score is not None:
            self.unreadable[slot] = f"{path} comes from another version of {slot.task_id}."
        else:
            self.unreadable.pop(slot, None)
            return result
        return None

    def results(self) -> Iterator[EpisodeResult]:
        """The result of each episode that has ended, scored or not."""
        return filter(None, map(self.result, self.slots()))


def _hint(folder: Path) -> str:
    if around := [parent for parent in folder.parents if (parent / RUN_MARKER).is_file()]:
        return f" It is part of the run {around[0]}."
    if inside := sorted(folder.glob(f"*/{RUN_MARKER}")):
        return f" It holds runs, such as {inside[-1].parent}."
    return " Give the folder that `dayjob run` wrote."
