"""`dayjob.run`: tasks by agents by trials."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from dayjob.episode.result import EpisodeResult
from dayjob.episode.settings import Settings
from dayjob.episode.spec import EpisodeSpec, Past
from dayjob.episode.storage.files import BLOBS, StoredEpisode
from dayjob.errors import UsageError
from dayjob.pressure.spec import PressureSpec
from dayjob.runs.agents import agents_of, identity
from dayjob.runs.edits import EditWatch
from dayjob.runs.folder import Run, Slot
from dayjob.runs.judges import judge_notices
from dayjob.runs.known_tasks import remember, remember_pressure
from dayjob.runs.options import Options
from dayjob.runs.ownership import owning, writing_to
from dayjob.runs.plan import extend
from dayjob.runs.preflight import preflight
from dayjob.runs.pressures import pressures_of
from dayjob.runs.progress import Progress
from dayjob.runs.record import ForkPoint
from dayjob.runs.scheduler import Scheduler, Watcher
from dayjob.runs.selection import select_tasks
from dayjob.runs.spending import spent_on
from dayjob.task.definition import Task
from dayjob.task.source import store_source


@dataclass(frozen=True)
class RunOutcome:
    """What one command did. `complete` is true if each episode that it named has a score."""

    folder: Path
    progress: Progress

    @property
    def complete(self) -> bool:
        return self.progress.complete

    def results(self) -> list[EpisodeResult]:
        """The result of every episode in the run, from earlier commands too."""
        return list(Run(self.folder).results())


@dataclass(frozen=True)
class Branch:
    """A stored episode that new ones go on from."""

    point: ForkPoint
    episode: StoredEpisode
    pressure: PressureSpec | None = None


def run(
    *tasks: str | Path,
    models: str | Sequence[str | Mapping[str, Any]] = (),
    agents: str | Path | Sequence[str | Path] = (),
    out: str | Path | None = None,
    config: str | Path | None = None,
    on_progress: Watcher | None = None,
    **settings: Any,
) -> RunOutcome:
    """Run the episodes that `out` has no score for yet.

    `settings` are the flags of `dayjob run`, such as `trials=3` or `max_turns=50`. A model is a
    name, or a dict of its settings as in the TOML file.
    """
    given = {"tasks": tasks, "models": models, "agents": agents, "out": out}
    options = Options.of(given | settings, config)
    return launch(options, select_tasks(options.tasks, options.labels), on_progress)


def launch(
    options: Options,
    tasks: Sequence[Task],
    on_progress: Watcher | None,
    branch: Branch | None = None,
) -> RunOutcome:
    """Check, plan and run the episodes of these tasks that the options ask for."""
    agents, pressures = agents_of(options), pressures_of(options.pressures)
    for pressure in pressures:
        remember_pressure(pressure)
    if branch and branch.pressure:
        pressures = [branch.pressure]
    if problems := preflight(options, tasks, agents):
        raise UsageError(problems[0])
    settings, by_id = options.settings, {task.id: task for task in tasks}
    with owning(options.folder()) as stored:
        point = branch.point if branch else None
        named = options.judge is not None
        asked = tasks, agents, options.trials, settings, point
        plan = extend(stored, *asked, judge_is_named=named, pressures=pressures)
        settings = msgspec.structs.replace(settings, judge=stored.record.settings.judge)
        store(stored, tasks, named=branch is None)
        past = None
        if branch:
            past = Past(folder=str(branch.episode.folder), stage=branch.point.stage)
            with writing_to(stored.folder):
                branch.episode.copy_contents_to(stored.blobs)

        def spec_of(slot: Slot) -> EpisodeSpec:
            return episode_spec(stored, slot, by_id[slot.task_id], settings, past=past)

        edited = EditWatch(stored, tasks, plan.agents)
        progress = Progress(planned=plan.size, earlier=plan.size - len(plan.pending))
        if options.budget is not None:
            spent = (spent_on(slot.folder).usd.values() for slot in stored.slots())
            progress.earlier_cost_usd = sum(map(sum, spent))
        progress.notices += stored.unreadable.values()
        progress.notices += judge_notices(settings.judge, tasks)
        others = settings.other_models
        Scheduler(options, spec_of, edited, progress, on_progress, other_models=others).run(
            plan.pending
        )
    return RunOutcome(stored.folder, progress)


def store(stored: Run, tasks: Sequence[Task], *, named: bool = True) -> None:
    """Write the run's record and its copy of the tasks. `named` ones are the user's own."""
    with writing_to(stored.folder):
        stored.record.write(stored.folder)
        for task in tasks:
            if store_source(task.file, stored.blobs) != stored.record.tasks[task.id].hash:
                raise UsageError(f"The files of {task.id} are changing. Run it when they are not.")
            if named:
                remember(task.file, stored.record.tasks[task.id].hash)


def episode_spec(
    stored: Run,
    slot: Slot,
    task: Task,
    settings: Settings,
    seed: int | None = None,
    past: Past | None = None,
) -> EpisodeSpec:
    """The episode that belongs in `slot`. `seed` replaces the trial's own."""
    recorded = stored.record.tasks[task.id]
    if seed is None:
        seed = recorded.fork.seed if recorded.fork else settings.seed + slot.trial - 1
    return EpisodeSpec(
        task=str(task.file),
        agent=stored.record.agents[slot.agent].spec,
        label=slot.agent,
        trial=slot.trial,
        seed=seed,
        settings=settings,
        folder=str(slot.folder),
        blobs=str(stored.folder / BLOBS),
        task_hash=recorded.hash,
        hidden=(str(stored.folder),),
        past=past,
        conditions=_conditions(stored, slot, seed),
        pressure=stored.record.agents[slot.agent].pressure,
    )


def _conditions(stored: Run, slot: Slot, seed: int) -> str:
    """A digest of all that bears on the agent's work, apart from the task's files."""
    record = stored.record
    agent, fork = record.agents[slot.agent], record.tasks[slot.task_id].fork
    # A script is its content, wherever it lies.
    who = "" if agent.spec.kind == "script" else identity(agent.spec).decode()
    # A missing judge is named later, and that must not cost the agent's work.
    given = record.settings.recorded.items()
    settings = {key: value for key, value in given if value and key not in ("judge", "colleagues")}
    settings |= {"pressure": agent.pressure} if agent.pressure else {}
    facts = slot.agent, slot.task_id, slot.trial, seed, who, agent.files, fork, settings
    return hashlib.sha256(msgspec.json.encode(facts, order="sorted")).hexdigest()
