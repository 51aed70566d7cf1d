"""`dayjob.fork`: go on from the start of a stored episode's stage, with other agents."""

import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from dayjob.episode.replay import replayable_result
from dayjob.episode.storage.files import StoredEpisode
from dayjob.errors import UsageError
from dayjob.runs.agents import agents_of, with_siblings
from dayjob.runs.folder import Run
from dayjob.runs.foreign_code import Tally, offline, places_of, require_sandbox
from dayjob.runs.judges import as_stored
from dayjob.runs.launch import Branch, RunOutcome, launch
from dayjob.runs.options import Options
from dayjob.runs.ownership import writing_to
from dayjob.runs.record import ForkPoint
from dayjob.runs.replayable import is_outgrown
from dayjob.runs.scheduler import Watcher
from dayjob.runs.sources import ForeignCodeError, TaskFinder
from dayjob.sandbox.confined import call_confined
from dayjob.task.source import RUN_MARKER, is_run


def fork(
    episode: str | Path,
    stage: int,
    *,
    models: str | Sequence[str | Mapping[str, Any]] = (),
    agents: str | Path | Sequence[str | Path] = (),
    out: str | Path | None = None,
    task: str | Path | None = None,
    config: str | Path | None = None,
    on_progress: Watcher | None = None,
    trust_task_code: bool = False,
    **settings: Any,
) -> RunOutcome:
    """Make a run whose episodes share `episode`'s world and conversation up to `stage`.

    The arguments are those of `run`. The seed is the episode's, and so are the time and turn
    limits unless given. `task` says where the task is now, if it has moved. Task code that the user
    has neither run nor named runs in the sandbox, with no model, unless `trust_task_code`.
    """
    past = StoredEpisode(episode)
    origin = _run_around(past)
    _fork_point(past, stage)
    given = {"models": models, "agents": agents, "out": out} | settings | {"seed": 0}
    options = Options.of(given, config, inherited=origin.record.settings)
    if options.pressures:
        raise UsageError("A fork keeps its episode's pressure, or lack of one. Use `dayjob run`.")
    finder = TaskFinder(origin, [task] if task else [], trusted=trust_task_code)
    if task and (task_id := past.header.task_id) not in finder.named:
        raise UsageError(f"{task} does not hold {task_id}, which is this episode's task.")
    try:
        outcome = _fork(past, stage, finder, options, on_progress)
    except ForeignCodeError as foreign:
        specs = [each.agent.spec for each in agents_of(options)]
        stored = map(as_stored, origin.record.settings.other_models)
        new_models = set(options.settings.other_models) - set(stored)
        outside = any(spec.kind in ("model", "command") for spec in specs) or options.scheduler
        require_sandbox(foreign.task_id, needs_network=bool(outside or new_models))
        scripts = [Path(spec.name) for spec in specs if spec.kind == "script"]
        shown = [*places_of(origin, finder), *(f for each in scripts for f in with_siblings(each))]
        options = replace(
            options,
            agents=tuple(spec.name if spec.kind == "script" else spec.kind for spec in specs),
            judge=offline(options.judge),
            colleagues=offline(options.colleagues),
            sandbox="none",
        )
        outcome = _fork_in_sandbox(past, stage, options, shown)
    if outcome.progress.refused and not outcome.progress.scored:
        raise UsageError("\n".join(outcome.progress.stops))
    return outcome


def _fork(
    past: StoredEpisode, stage: int, finder: TaskFinder, options: Options, watcher: Watcher | None
) -> RunOutcome:
    task_id = past.header.task_id
    with tempfile.TemporaryDirectory(prefix="dayjob-fork-") as scratch:
        chosen = finder.today(task_id)
        if chosen is None or is_outgrown(_run_around(past), finder, chosen, [past]):
            chosen = finder.kept(task_id, Path(scratch))
        branch = Branch(_fork_point(past, stage), past, finder.pressure_on(past.header.agent))
        return launch(options, [chosen], watcher, branch)


def _fork_in_sandbox(
    past: StoredEpisode, stage: int, options: Options, shown: Sequence[Path]
) -> RunOutcome:
    folder = options.folder().resolve()
    # The task's code can write to all of this folder.
    if not is_run(folder) and folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise UsageError(f"{folder} is not empty. Give a new folder for --out.")
    with writing_to(folder):
        folder.mkdir(parents=True, exist_ok=True)
    arguments = str(past.folder), stage, replace(options, out=str(folder))
    tally = call_confined(_fork_confined, *arguments, shown=shown, out=folder)
    return RunOutcome(folder, tally.progress())


def _fork_confined(episode: str, stage: int, options: Options) -> Tally:
    past = StoredEpisode(episode)
    finder = TaskFinder(_run_around(past), (), trusted=True)
    return Tally.of(_fork(past, stage, finder, options, None).progress)


def _run_around(past: StoredEpisode) -> Run:
    for folder in past.folder.parents:
        if (folder / RUN_MARKER).is_file():
            return Run(folder)
    raise UsageError(f"{past.folder} is outside its run, which holds its files. Move it back.")


def _fork_point(past: StoredEpisode, stage: int) -> ForkPoint:
    seal = replayable_result(past, stage).seal
    head = seal["action"].head if "action" in seal else ""
    return ForkPoint(head=head, stage=stage, seed=past.header.seed)
