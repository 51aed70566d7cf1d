"""Whether a built-in task, as this release has it, still tells a stored episode's story."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from dayjob.agents.base import AgentSpec
from dayjob.episode.episode import Episode
from dayjob.episode.settings import Settings
from dayjob.episode.spec import EpisodeSpec
from dayjob.episode.storage.files import StoredEpisode
from dayjob.errors import DivergedError, InfraError, UsageError
from dayjob.runs.folder import Run
from dayjob.runs.sources import TaskFinder
from dayjob.task.definition import Task
from dayjob.task.source import Manifest, builtin_folder
from dayjob.threads import run_to_end
from dayjob_services.core import Blobs


def is_outgrown(run: Run, finder: TaskFinder, task: Task, past: Iterable[StoredEpisode]) -> bool:
    """Whether the run's copy must stand in. Users can restore their own tasks, but not ours."""
    if task.id in finder.named or not task.file.is_relative_to(builtin_folder()):
        return False
    if Manifest.of(task.file).hash == run.record.tasks[task.id].hash:
        return False
    stored, seeds = run.record.settings, set()
    settings = Settings(parameters=stored.parameters, memory=stored.memory)
    for episode in past:
        # The replay itself names an episode that cannot be read.
        with suppress(UsageError, InfraError):
            if (seed := episode.header.seed) not in seeds and not episode.damage():
                seeds.add(seed)
                pressure, idle = finder.pressure_on(episode.header.agent), AgentSpec(kind="idle")
                spec = EpisodeSpec(
                    task=str(task.file), agent=idle, seed=seed, settings=settings, pressure=pressure
                )
                if run_to_end(_diverges(spec, episode)):
                    return True
    return False


async def _diverges(spec: EpisodeSpec, stored: StoredEpisode) -> bool:
    bare = replace(spec.load_task(), checks=(), metrics={})
    try:
        await Episode(spec, task=bare, blobs=Blobs(stored.blobs)).watch(stored, None)
    except DivergedError:
        return True
    return False
