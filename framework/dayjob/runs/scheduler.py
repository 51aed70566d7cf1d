"""Runs a plan's episodes, so many at a time for each provider, and stops what cannot succeed."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from dayjob.episode.result import EpisodeResult
from dayjob.episode.spec import EpisodeSpec
from dayjob.episode.storage.files import RESULT, read_result, set_aside
from dayjob.errors import InfraError, UsageError
from dayjob.llm.providers import provider_of
from dayjob.llm.spec import ModelSpec
from dayjob.runs.executor import Executor, open_executor
from dayjob.runs.folder import Slot
from dayjob.runs.options import Options
from dayjob.runs.pool import core_count
from dayjob.runs.progress import Progress, RunBudget, TrialBudget
from dayjob.task.failure import last_line
from dayjob.threads import run_to_end

LOCAL = "local"
"""Stands for the provider of agents that are not models."""
DEFAULT_CONCURRENCY = 8
_MAX_DISTINCT_ERRORS = 100


Watcher = Callable[[Progress], None]


def provider_in(spec: EpisodeSpec) -> str:
    return provider_of(spec.agent) if _is_paid(spec) else LOCAL


def _is_paid(spec: EpisodeSpec) -> bool:
    return spec.agent.names_a_model and not (spec.past and spec.past.stage is None)


def _awaits_grading(slot: Slot) -> bool:
    with suppress(UsageError):
        return read_result(slot.folder / RESULT).status == "ungraded"
    return False


class Scheduler:
    """`edited` says how an episode's task or script differs from the run's record, if it does.

    `other_models` are those that episodes may ask in another role than the agent's.
    """

    def __init__(
        self,
        options: Options,
        spec_of: Callable[[Slot], EpisodeSpec],
        edited: Callable[[Slot], str | None],
        progress: Progress,
        on_progress: Watcher | None,
        other_models: Sequence[ModelSpec] = (),
    ) -> None:
        self._options, self._spec_of, self._edited = options, spec_of, edited
        self._progress, self._changed = progress, on_progress or (lambda _: None)
        self._run_budget = RunBudget(progress, options.budget, self._width)
        self._other_providers = set(map(provider_of, other_models))
        self._stopped_agents: set[str] = set()

    def run(self, slots: Sequence[Slot]) -> None:
        """Run these episodes, and count them in `progress`. A full disk raises `InfraError`."""

        async def schedule() -> None:
            async with open_executor(self._options.workers, self._options.scheduler) as executor:
                await self._run(slots, executor)

        run_to_end(schedule())

    async def _run(self, slots: Sequence[Slot], executor: Executor) -> None:
        firsts = {slot.agent: slot for slot in slots}
        providers = {agent: provider_in(self._spec_of(slot)) for agent, slot in firsts.items()}
        lanes: dict[str, list[Slot]] = defaultdict(list)
        for slot in slots:
            lanes[providers[slot.agent]].append(slot)
        # A lane's width limits its provider's requests, unless another lane sends some too.
        self._run_budget.limits |= len(lanes) > 1 and not self._other_providers.isdisjoint(lanes)
        try:
            async with asyncio.TaskGroup() as group:
                for provider, lane in lanes.items():
                    queue = iter(lane)
                    for _ in range(min(len(lane), self._width(provider))):
                        group.create_task(self._drain(queue, executor))
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None

    def _width(self, provider: str) -> int:
        limit = self._options.concurrency
        usual = 4 * core_count() if provider == LOCAL else DEFAULT_CONCURRENCY
        return limit.get(provider, usual) if isinstance(limit, dict) else limit or usual

    async def _drain(self, queue: Iterator[Slot], executor: Executor) -> None:
        progress = self._progress
        for slot in queue:
            progress.running += 1
            self._changed(progress)
            try:
                result = await self._attempt(slot, executor)
            except (asyncio.CancelledError, InfraError):
                progress.unscored += 1
                raise
            finally:
                progress.running -= 1
            if result is None:
                progress.skipped += 1
            elif result.status == "scored":
                progress.scored += 1
            else:
                progress.unscored += 1
                self._explain(result)
            self._changed(progress)

    async def _attempt(self, slot: Slot, executor: Executor) -> EpisodeResult | None:
        spec = self._spec_of(slot)
        refusal = self._run_budget.refusal if _is_paid(spec) else None
        if refusal and _awaits_grading(slot):
            refusal = None
        if slot.agent in self._stopped_agents or self._stop(refusal or self._edited(slot)):
            return None
        try:
            result = await executor(spec, TrialBudget(self._run_budget, slot.folder))
        except UsageError as error:
            self._progress.refused = True
            self._stop(self._edited(slot) or str(error))
            return None
        if self._stop(self._edited(slot)):
            set_aside(slot.folder)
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
