"""Runs a plan's episodes, so many at a time for each provider, and stops what cannot succeed."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from dayjob.agents.model import provider_of
from dayjob.episode.hooks import last_line
from dayjob.episode.result import EpisodeResult
from dayjob.episode.spec import EpisodeSpec
from dayjob.episode.state import Budget
from dayjob.episode.storage.files import set_aside
from dayjob.errors import UsageError
from dayjob.runs.executor import Executor
from dayjob.runs.plan import Job
from dayjob.runs.pool import core_count
from dayjob.runs.progress import Progress, RunBudget

LOCAL = "local"
"""Stands for the provider of agents that are not models."""
DEFAULT_CONCURRENCY = 8
_MAX_DISTINCT_ERRORS = 100


@dataclass(frozen=True)
class Work:
    """`edited` says how a job's task or script differs from what the run recorded, if it does."""

    jobs: Sequence[Job]
    spec_of: Callable[[Job], EpisodeSpec]
    edited: Callable[[Job], str | None]
    concurrency: int | dict[str, int] | None = None
    budget: float | None = None


def provider_in(spec: EpisodeSpec) -> str:
    return provider_of(spec.agent) if _is_paid(spec) else LOCAL


def _is_paid(spec: EpisodeSpec) -> bool:
    return spec.agent.kind == "model" and not (spec.past and spec.past.stage is None)


class Scheduler:
    """`changed` is called whenever `progress` has. An unwritable disk raises `InfraError`."""

    def __init__(self, work: Work, progress: Progress, changed: Callable[[], None]) -> None:
        self._work, self._progress, self._changed = work, progress, changed
        self._run_budget = RunBudget(progress, work.budget)
        self._stopped_agents: set[str] = set()

    async def run(self, executor: Executor) -> None:
        firsts = {job.agent: job for job in self._work.jobs}
        providers = {agent: provider_in(self._work.spec_of(job)) for agent, job in firsts.items()}
        lanes: dict[str, list[Job]] = defaultdict(list)
        for job in self._work.jobs:
            lanes[providers[job.agent]].append(job)
        try:
            async with asyncio.TaskGroup() as group:
                for provider, jobs in lanes.items():
                    queue = iter(jobs)
                    for _ in range(min(len(jobs), self._width(provider))):
                        group.create_task(self._drain(queue, executor))
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None

    def _width(self, provider: str) -> int:
        limit = self._work.concurrency
        usual = 4 * core_count() if provider == LOCAL else DEFAULT_CONCURRENCY
        return limit.get(provider, usual) if isinstance(limit, dict) else limit or usual

    async def _drain(self, queue: Iterator[Job], executor: Executor) -> None:
        progress = self._progress
        for job in queue:
            progress.running += 1
            self._changed()
            try:
                result = await self._attempt(job, executor)
            finally:
                progress.running -= 1
            if result is None:
                progress.skipped += 1
            elif result.status == "scored":
                progress.scored += 1
            else:
                progress.unscored += 1
                self._explain(result)
            self._changed()

    async def _attempt(self, job: Job, executor: Executor) -> EpisodeResult | None:
        spec = self._work.spec_of(job)
        refusal = self._run_budget.refusal if _is_paid(spec) else None
        if job.agent in self._stopped_agents or self._stop(refusal or self._work.edited(job)):
            return None
        try:
            result = await executor(spec, self._run_budget if _is_paid(spec) else Budget())
        except UsageError as error:
            self._progress.refused = True
            self._stop(self._work.edited(job) or str(error))
            return None
        if self._stop(self._work.edited(job)) and spec.folder:
            set_aside(Path(spec.folder))
            return None
        return result

    def _explain(self, result: EpisodeResult) -> None:
        error, errors = result.error or "", self._progress.errors
        if result.fatal:
            if result.agent not in self._stopped_agents:
                self._stop(f"{result.agent} was stopped. {error}")
            self._stopped_agents.add(result.agent)
        elif result.status == "interrupted":
            self._stop(error)
        else:
            first, last = error.partition("\n")[0], last_line(error)
            where = result.task_id if result.status == "task_error" else result.agent
            text = f"{where}: {first}" + (f" {last}" if "\n" in error.strip() else "")
            errors[text if text in errors or len(errors) < _MAX_DISTINCT_ERRORS else "Other"] += 1

    def _stop(self, reason: str | None) -> bool:
        if reason and reason not in self._progress.stops:
            self._progress.stops.append(reason)
        return bool(reason)
