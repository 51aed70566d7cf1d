"""Where episodes run."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Protocol

import msgspec

from dayjob.crashes import CRASH_LOG
from dayjob.episode.episode import run_episode
from dayjob.episode.result import EpisodeResult, TaskInfo
from dayjob.episode.spec import EpisodeSpec
from dayjob.episode.storage.files import set_aside, write_result
from dayjob.gc_tuning import collecting_seldom
from dayjob.llm.budget import Budget
from dayjob.llm.connections import close_connections
from dayjob.runs.ownership import writing_to
from dayjob.runs.pool import Pool, Worker, WorkerLostError
from dayjob.task.loader import load_task
from dayjob.workspace.scratch import remove_abandoned

# Episodes that start together come before any load can be measured. Scripts never wait.
_SCRIPTS_PER_WORKER = 4
_MODELS_PER_WORKER = 256


class Executor(Protocol):
    async def __call__(self, spec: EpisodeSpec, budget: Budget, /) -> EpisodeResult:
        """Behaves as `run_episode` does, wherever the work is done."""


@asynccontextmanager
async def open_executor(workers: int | None, scheduler: str | None) -> AsyncIterator[Executor]:
    """`workers` is the most processes to use; with 0, episodes run in this one."""
    remove_abandoned()
    if scheduler:
        from dayjob.runs.cluster.client import Cluster

        async with Cluster(scheduler) as cluster:
            yield cluster
    elif workers == 0:
        try:
            with collecting_seldom():
                yield run_episode
        finally:
            await close_connections()
    else:
        async with Pool(workers) as pool:
            yield partial(run_on_pool, pool)


async def run_on_pool(pool: Pool, spec: EpisodeSpec, budget: Budget) -> EpisodeResult:
    """An episode whose shared worker is lost goes on in a process of its own.

    Task code that takes that one down too fails in the next, without being run.
    """
    crashes: dict[str, str] = {}

    async def run_on(worker: Worker) -> EpisodeResult:
        job = partial(_run_encoded, msgspec.json.encode(spec), crashes)
        return msgspec.json.decode(await worker.run(job, budget), type=EpisodeResult)

    crowd = _MODELS_PER_WORKER if spec.agent.kind in ("model", "command") else _SCRIPTS_PER_WORKER
    with suppress(WorkerLostError):
        return await run_on(pool.shared(crowd))
    task = load_task(spec.task)
    while True:
        try:
            async with pool.alone() as worker:
                worker.patience += task.metadata.code_timeout_seconds
                result = await run_on(worker)
                # What this episode left in the process must not cost another its last attempt.
                await worker.close()
                return result
        except WorkerLostError as error:
            if error.culprit is None or error.culprit in crashes:
                return give_up(spec, task.id, f"The episode failed twice: {error}.")
            crashes[error.culprit] = str(error)


async def _run_encoded(spec: bytes, crashes: dict[str, str], budget: Budget) -> bytes:
    """As JSON, since a value of a task's or a user's own class could not be unpickled."""
    CRASH_LOG.known = crashes
    result = await run_episode(msgspec.json.decode(spec, type=EpisodeSpec), budget)
    return msgspec.json.encode(result)


def give_up(spec: EpisodeSpec, task_id: str, cause: str) -> EpisodeResult:
    """Record that an episode's process was lost before it could write a result."""
    result = EpisodeResult(
        task_id=task_id,
        agent=spec.label,
        trial=spec.trial,
        status="infra_error",
        score=None,
        error=cause,
        seed=spec.seed,
        task=TaskInfo(hash=spec.task_hash, file=spec.task),
        agent_spec=spec.agent,
    )
    if spec.folder:
        with writing_to(folder := Path(spec.folder)):
            folder.mkdir(parents=True, exist_ok=True)
            set_aside(folder)
            write_result(folder, result)
    return result
