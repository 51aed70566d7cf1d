"""`dayjob.run`: tasks by agents by trials."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dayjob.episode.result import EpisodeResult
from dayjob.episode.spec import EpisodeSpec, Past, Settings
from dayjob.episode.storage.files import BLOBS, StoredEpisode
from dayjob.errors import UsageError
from dayjob.runs.agents import agents_of
from dayjob.runs.edits import EditWatch
from dayjob.runs.executor import open_executor
from dayjob.runs.folder import Run
from dayjob.runs.options import Options
from dayjob.runs.ownership import fresh_folder, owning, writing_to
from dayjob.runs.plan import Job, extend
from dayjob.runs.preflight import obstacles
from dayjob.runs.progress import Progress
from dayjob.runs.record import ForkPoint, RunSettings
from dayjob.runs.scheduler import Scheduler, Work
from dayjob.runs.selection import select_tasks
from dayjob.task.definition import Task
from dayjob.task.source import store_source
from dayjob.threads import run_to_end

Watcher = Callable[[Progress], None]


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
    entrants = agents_of(options)
    if problems := obstacles(options, tasks, entrants):
        raise UsageError(problems[0])
    folder = Path(options.out).expanduser() if options.out else fresh_folder()
    with owning(folder) as stored:
        point = branch.point if branch else None
        plan = extend(stored, tasks, entrants, options.trials, settings_of(options), point)
        store(stored, tasks)
        past = None
        if branch:
            past = Past(folder=str(branch.episode.folder), stage=branch.point.stage)
            with writing_to(folder):
                branch.episode.copy_contents_to(stored.blobs)
        spec_of = spec_maker(stored, options, tasks, lambda _: past)
        edited = EditWatch(stored, tasks, plan.agents)
        work = Work(plan.pending, spec_of, edited, options.concurrency, options.budget)
        progress = Progress(planned=plan.size, earlier=plan.size - len(plan.pending))
        execute(work, progress, options, on_progress)
    return RunOutcome(stored.folder, progress)


def settings_of(options: Options) -> RunSettings:
    return RunSettings(**{name: getattr(options, name) for name in RunSettings.__struct_fields__})


def store(stored: Run, tasks: Sequence[Task]) -> None:
    with writing_to(stored.folder):
        stored.record.write(stored.folder)
        for task in tasks:
            if store_source(task.file, stored.blobs) != stored.record.tasks[task.id].hash:
                raise UsageError(f"The files of {task.id} are changing. Run it when they are not.")


def spec_maker(
    stored: Run, options: Options, tasks: Sequence[Task], past_of: Callable[[Job], Past | None]
) -> Callable[[Job], EpisodeSpec]:
    record = stored.record
    settings = Settings(
        timeout=options.timeout,
        max_turns=options.max_turns,
        max_retries=options.max_retries,
        sandbox=options.sandbox,
    )
    files = {task.id: str(task.file) for task in tasks}

    def spec_of(job: Job) -> EpisodeSpec:
        task = record.tasks[job.task_id]
        return EpisodeSpec(
            task=files[job.task_id],
            agent=record.agents[job.agent].spec,
            label=job.agent,
            trial=job.trial,
            seed=task.fork.seed if task.fork else record.settings.seed + job.trial - 1,
            settings=settings,
            folder=str(stored.slot(job.agent, job.task_id, job.trial).folder),
            blobs=str(stored.folder / BLOBS),
            task_hash=task.hash,
            hidden=(str(stored.folder),),
            past=past_of(job),
        )

    return spec_of


def execute(work: Work, progress: Progress, options: Options, on_progress: Watcher | None) -> None:
    scheduler = Scheduler(work, progress, lambda: on_progress(progress) if on_progress else None)

    async def schedule() -> None:
        async with open_executor(options.workers, options.scheduler) as executor:
            await scheduler.run(executor)

    run_to_end(schedule())
