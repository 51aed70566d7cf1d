"""`dayjob.regrade`: today's rubric on stored episodes, with no agent."""

import shutil
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec

from dayjob.episode.outcome import product_version
from dayjob.episode.spec import EpisodeSpec, Past
from dayjob.episode.storage.files import ATTEMPTS, BLOBS, StoredEpisode, set_aside
from dayjob.errors import UsageError
from dayjob.llm.spec import JudgeSpec
from dayjob.runs.changes import Change, changes_between
from dayjob.runs.edits import EditWatch
from dayjob.runs.folder import AUDITS, Run, Slot
from dayjob.runs.foreign_code import Tally, files_of, offline, places_of, require_sandbox
from dayjob.runs.launch import RunOutcome, episode_spec, store
from dayjob.runs.options import JudgeChoice, Options, judge_of
from dayjob.runs.ownership import writing_to
from dayjob.runs.progress import Progress
from dayjob.runs.replayable import is_outgrown
from dayjob.runs.scheduler import Scheduler, Watcher
from dayjob.runs.sources import ForeignCodeError, TaskFinder
from dayjob.runs.spending import Spent, spent_on
from dayjob.sandbox import SandboxMode
from dayjob.sandbox.confined import call_confined
from dayjob.task.definition import Task
from dayjob.task.source import Manifest


@dataclass(frozen=True)
class Regraded(RunOutcome):
    """`progress.stops` names what could not be replayed. Those episodes are left out.

    `not_found` lists tasks that are no longer where they were, and `outgrown` built-in ones that
    now tell another story. For both, the run's copy stood in.
    """

    changes: list[Change]
    not_found: list[str]
    outgrown: list[str]


def regrade(
    run: str | Path,
    out: str | Path,
    *,
    tasks: str | Path | Sequence[str | Path] = (),
    sandbox: SandboxMode = "auto",
    workers: int | None = None,
    judge: JudgeChoice = None,
    on_progress: Watcher | None = None,
    trust_task_code: bool = False,
) -> Regraded:
    """Write a copy of `run` to `out`, graded anew. `tasks` says where moved tasks are now.

    The judge, by default the run's own, is asked only what it has not answered before. Task code
    that the user has neither run nor named runs in the sandbox, unless `trust_task_code`.
    """
    old, folder = Run(run), Path(out).expanduser().absolute()
    if folder.resolve().is_relative_to(old.folder.resolve()):
        raise UsageError("A regrade leaves its run untouched. Give an --out outside it.")
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise UsageError(f"{out} is not empty. Give a new folder for --out.")
    given = {"tasks": tasks, "sandbox": sandbox, "workers": workers}
    options = Options.of(given, inherited=old.record.settings)
    options = msgspec.structs.replace(options, judge=judge_of(judge, old.record.settings))
    finder = TaskFinder(old, options.tasks, trusted=trust_task_code)
    with writing_to(folder):
        folder.parent.mkdir(parents=True, exist_ok=True)
        # The new run appears whole or not at all.
        with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".regrade-") as scratch:
            try:
                progress, *copied = _regrade(old, Path(scratch), finder, options, on_progress)
            except ForeignCodeError as foreign:
                require_sandbox(foreign.task_id, needs_network=bool(judge and options.judge))
                inside = {"tasks": files_of(finder), "judge": offline(options.judge)}
                options = msgspec.structs.replace(options, **inside, sandbox="none")
                arguments, shown = (str(old.folder), scratch, options), places_of(old, finder)
                tally, *copied = call_confined(
                    _regrade_confined, *arguments, shown=shown, out=Path(scratch)
                )
                progress = tally.progress()
            if progress.stops and not progress.scored:
                raise UsageError("\n".join(progress.stops))
            Path(scratch, "run").replace(folder)
    return Regraded(folder, progress, list(changes_between(old, Run(folder))), *copied)


def _regrade_confined(
    run: str, scratch: str, options: Options
) -> tuple[Tally, list[str], list[str]]:
    finder = TaskFinder(old := Run(run), options.tasks, trusted=True)
    progress, not_found, outgrown = _regrade(old, Path(scratch), finder, options, None)
    return Tally.of(progress), not_found, outgrown


def _regrade(
    old: Run, scratch: Path, finder: TaskFinder, options: Options, on_progress: Watcher | None
) -> tuple[Progress, list[str], list[str]]:
    """Write the new run to `scratch/run`. Also returns the tasks not found, and the outgrown."""
    found = {task_id: finder.today(task_id) for task_id in old.record.tasks}
    outgrown = [
        task.id
        for task in found.values()
        if task and is_outgrown(old, finder, task, _ended(old, task.id))
    ]
    today = [task for task in found.values() if task and task.id not in outgrown]
    not_found = [task_id for task_id, task in found.items() if task is None]
    kept = [finder.kept(task_id, scratch / "tasks") for task_id in (*not_found, *outgrown)]
    new = _begin(old, scratch / "run", today, options.judge)
    store(new, list(finder.named.values()))
    return _replay(old, new, [*today, *kept], options, on_progress), not_found, outgrown


def _ended(run: Run, task_id: str) -> Iterator[StoredEpisode]:
    slots = (slot for slot in run.slots() if slot.task_id == task_id and run.result(slot))
    return (StoredEpisode(slot.folder) for slot in slots)


def _begin(old: Run, folder: Path, today: Sequence[Task], judge: JudgeSpec | None) -> Run:
    versions = list(dict.fromkeys([*old.record.versions, product_version()]))
    tasks = dict(old.record.tasks)
    for task in today:
        now = {"hash": Manifest.of(task.file).hash, "file": str(task.file)}
        tasks[task.id] = msgspec.structs.replace(tasks[task.id], **now)
    if not (old.folder / BLOBS).is_dir():
        raise UsageError(f"{old.folder} has lost its {BLOBS} folder, so it cannot be replayed.")
    for shared in (BLOBS, AUDITS):
        if (old.folder / shared).is_dir():
            _copy(old.folder / shared, folder / shared)
    settings = msgspec.structs.replace(old.record.settings, judge=judge)
    record = msgspec.structs.replace(old.record, versions=versions, tasks=tasks, settings=settings)
    new = Run(folder, record)
    store(new, today, named=False)
    return new


def _replay(
    old: Run, new: Run, tasks: Sequence[Task], options: Options, on_progress: Watcher | None
) -> Progress:
    scored: dict[Slot, tuple[Path, int]] = {}
    for slot in old.slots():
        result, twin = old.result(slot), new.slot(slot.agent, slot.task_id, slot.trial)
        if result and result.status in ("scored", "ungraded"):
            # A served episode's client may have chosen a seed other than its trial's.
            scored[twin] = slot.folder, result.seed
            if (slot.folder / ATTEMPTS).is_dir():
                _copy(slot.folder / ATTEMPTS, twin.folder / ATTEMPTS)
            if (spent := spent_on(slot.folder)) != Spent():
                spent.write(twin.folder)
        elif slot.folder.is_dir():
            _copy(slot.folder, twin.folder)
    by_id = {task.id: task for task in tasks}

    def spec_of(slot: Slot) -> EpisodeSpec:
        folder, seed = scored[slot]
        past = Past(folder=str(folder))
        return episode_spec(new, slot, by_id[slot.task_id], options.settings, seed, past)

    progress = Progress(planned=old.planned, skipped=old.planned - len(scored))
    progress.stops += old.unreadable.values()
    progress.refused = bool(old.unreadable)
    Scheduler(options, spec_of, EditWatch(new, tasks), progress, on_progress).run(list(scored))
    for slot, (folder, _) in scored.items():
        # What could not be replayed keeps its journal, as evidence, but has no score.
        if new.result(slot) is None:
            shutil.rmtree(slot.folder, ignore_errors=True)
            _copy(folder, slot.folder)
            set_aside(slot.folder)
    return progress


def _copy(source: Path, destination: Path) -> None:
    """Without the permissions, so that the copy of a write-protected run can be written to."""
    destination.mkdir(parents=True, exist_ok=True)
    for path in source.iterdir():
        if path.is_symlink() and path.is_dir():
            raise UsageError(f"{path} is a link to a folder. Put the folder itself there.")
        (_copy if path.is_dir() else shutil.copyfile)(path, destination / path.name)
