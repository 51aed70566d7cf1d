"""What a command needs to start again in the sandbox, once it has met a stranger's task code."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from dayjob.errors import UsageError
from dayjob.llm.spec import JudgeSpec
from dayjob.runs.folder import Run
from dayjob.runs.progress import Progress
from dayjob.runs.sources import TaskFinder
from dayjob.sandbox import detect
from dayjob.task.source import builtin_folder, require_format


class Tally(msgspec.Struct):
    """The part of a `Progress` that a command without models has."""

    planned: int
    earlier: int
    scored: int
    unscored: int
    skipped: int
    refused: bool
    stops: list[str]
    errors: dict[str, int]

    @classmethod
    def of(cls, progress: Progress) -> "Tally":
        """To send out of the sandbox."""
        return cls(*(getattr(progress, name) for name in cls.__struct_fields__))

    def progress(self) -> Progress:
        """As the command would have had it outside the sandbox."""
        counts = self.planned, self.earlier, self.scored, self.unscored, self.skipped
        progress = Progress(*counts, refused=self.refused, stops=self.stops)
        progress.errors.update(self.errors)
        return progress


def require_sandbox(task_id: str, *, needs_network: bool) -> None:
    """Refuse a command that cannot keep this task's code in the sandbox."""
    if needs_network or detect() != "bubblewrap":
        lack = "where no model or cluster can be reached" if needs_network else "and there is none"
        raise UsageError(
            f"The run's task {task_id} matches none that you have run or named. Its code runs only "
            f"in the sandbox, {lack}. Name your own copy with --task FOLDER, or pass "
            "--trust-task-code to run that code on this machine."
        )


def offline(judge: JudgeSpec | None) -> JudgeSpec | None:
    """The judge, with only the answers that the run has stored."""
    return judge and msgspec.structs.replace(judge, only_stored=True)


def places_of(run: Run, finder: TaskFinder) -> Iterator[Path]:
    """The run, and the files of every task that may stand for one of its own."""
    yield from (run.folder, builtin_folder())
    recorded = (Path(task.file) for task in run.record.tasks.values())
    for file in (*recorded, *(task.file for task in finder.named.values())):
        with suppress(UsageError, OSError):
            if file.is_absolute() and ".." not in file.parts and file.is_file():
                parts = require_format(file).source(file).parts
                # A task.py that lies loose in a home folder must not bring all of that along.
                yield from (part for part in parts if not Path.home().is_relative_to(part))


def files_of(finder: TaskFinder) -> Sequence[str]:
    """The named tasks, as names that hold in the sandbox too."""
    return tuple(str(task.file) for task in finder.named.values())
