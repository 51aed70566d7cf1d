"""`dayjob.fork`: go on from the start of a stored episode's stage, with other agents."""

import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from dayjob.episode.storage.files import StoredEpisode
from dayjob.errors import UsageError
from dayjob.runs.folder import Run
from dayjob.runs.launch import Branch, RunOutcome, launch
from dayjob.runs.options import Options
from dayjob.runs.record import ForkPoint
from dayjob.runs.scheduler import Watcher
from dayjob.runs.sources import kept_task, named_tasks, todays_task
from dayjob.task.source import RUN_MARKER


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
    **settings: Any,
) -> RunOutcome:
    """Make a run whose episodes share `episode`'s world and conversation up to `stage`.

    The arguments are those of `run`. The seed is the episode's, and so are the time and turn
    limits unless given. `task` says where the task is now, if it has moved.
    """
    past = StoredEpisode(episode)
    origin, point = _run_around(past), _fork_point(past, stage)
    given = {"models": models, "agents": agents, "out": out} | settings | {"seed": 0}
    options = Options.of(given, config, inherited=origin.record.settings)
    task_id = past.header.task_id
    today = named_tasks(origin, [task]).get(task_id) if task else todays_task(origin, task_id)
    if task and not today:
        raise UsageError(f"{task} does not hold {task_id}, which is this episode's task.")
    with tempfile.TemporaryDirectory(prefix="dayjob-fork-") as scratch:
        chosen = today or kept_task(origin, task_id, Path(scratch))
        branch = Branch(point, past)
        outcome = launch(options, [chosen], on_progress, branch)
    if outcome.progress.refused and not outcome.progress.scored:
        raise UsageError("\n".join(outcome.progress.stops))
    return outcome


def _run_around(past: StoredEpisode) -> Run:
    for folder in past.folder.parents:
        if (folder / RUN_MARKER).is_file():
            return Run(folder)
    raise UsageError(f"{past.folder} is outside its run, which holds its files. Move it back.")


def _fork_point(past: StoredEpisode, stage: int) -> ForkPoint:
    if past.result is None:
        raise UsageError(f"{past.folder} has not ended. Run it again to finish it.")
    if damage := past.damage():
        raise UsageError(f"{past.folder} cannot be forked: {damage}.")
    stages = past.result.stages
    done = sum(each.success for each in stages)
    last = done - 1 if past.result.status == "scored" and done == len(stages) else done
    if not 0 <= stage <= last:
        raise UsageError(f"{past.folder} can be forked at stages 0 to {last}, not at {stage}.")
    head = past.result.seal["action"].head if "action" in past.result.seal else ""
    return ForkPoint(head=head, stage=stage, seed=past.header.seed)
