"""Where episodes run."""

from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from typing import Protocol

from dayjob.agents.model import close_connections
from dayjob.episode.episode import run_episode
from dayjob.episode.result import EpisodeResult
from dayjob.episode.spec import EpisodeSpec
from dayjob.episode.state import Budget
from dayjob.gc_tuning import collecting_seldom


class Executor(Protocol):
    async def __call__(self, spec: EpisodeSpec, meter: Budget, /) -> EpisodeResult:
        """Behaves as `run_episode` does, wherever the work is done."""


def open_executor(
    workers: int | None, scheduler: str | None
) -> AbstractAsyncContextManager[Executor]:
    """`workers` is the most processes to use; with 0, episodes run in this one."""
    if scheduler:
        from dayjob.runs.cluster.client import Cluster

        return Cluster(scheduler)
    if workers == 0:
        return _in_this_process()
    from dayjob.runs.pool import Pool

    return Pool(workers)


@asynccontextmanager
async def _in_this_process() -> AsyncIterator[Executor]:
    try:
        with collecting_seldom():
            yield run_episode
    finally:
        await close_connections()
