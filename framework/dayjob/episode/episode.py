"""The stage loop, and the one place that decides whose fault a failure is."""

import asyncio
import time
import traceback
from contextlib import suppress
from pathlib import Path

import msgspec

from dayjob.agents.base import Agent, AgentSpec
from dayjob.agents.factory import make_agent
from dayjob.agents.script import IdleAgent
from dayjob.episode.outcome import as_regraded, conclude
from dayjob.episode.replay import Replay
from dayjob.episode.result import EpisodeResult, Origin, StageResult, Status
from dayjob.episode.spec import EpisodeSpec
from dayjob.episode.stage import LiveStage
from dayjob.episode.state import Budget, EpisodeState
from dayjob.episode.storage.files import EpisodeWriter, Header, StoredEpisode
from dayjob.errors import (
    AgentSetupError,
    BudgetSpentError,
    DivergedError,
    InfraError,
    TaskError,
    UsageError,
)
from dayjob.task.definition import Task, stage_name
from dayjob.task.loader import load_task
from dayjob.task.recorded_calls import HookRun
from dayjob_services.core import Blobs, FolderBlobs
from dayjob_services.core.plain import plain


async def run_episode(spec: EpisodeSpec, meter: Budget | None = None) -> EpisodeResult:
    return await Episode(spec, meter).run()


class Episode:
    """`state` shows the episode while it runs and afterwards.

    Whatever goes wrong inside becomes the result's status. Only these are raised: `UsageError`
    for a task or past that cannot be used, `InfraError` if the result cannot be written, and a
    cancellation, after the result has been written as `interrupted`.
    """

    def __init__(
        self, spec: EpisodeSpec, meter: Budget | None = None, task: Task | None = None
    ) -> None:
        """`task` is a fresh copy of the spec's task, for a caller that has narrowed it."""
        self._spec = spec
        self._past = StoredEpisode(spec.past.folder) if spec.past else None
        self._regrading = spec.past is not None and spec.past.stage is None
        memory = Blobs(self._past.blobs if self._past else None)
        blobs = FolderBlobs(Path(spec.blobs)) if spec.blobs else memory
        self.state = EpisodeState(spec, task or load_task(spec.task), blobs, meter or Budget())
        self._origin = self._find_origin()
        self._is_baseline = False
        self.result: EpisodeResult | None = None

    async def run(self, agent: Agent | None = None) -> EpisodeResult:
        state, started = self.state, time.monotonic()
        if self._spec.folder:
            state.writer = EpisodeWriter(Path(self._spec.folder), self._header())
        failure: BaseException | None = None
        try:
            await self._play(agent)
        except (Exception, asyncio.CancelledError) as error:
            failure = error
        if (disk_error := state.world.blobs.failure) and isinstance(failure, Exception | None):
            failure = InfraError(f"The run's stored contents cannot be used: {disk_error}.")
        try:
            await state.save()
        finally:
            if state.writer:
                await state.writer.close()
        if isinstance(failure, DivergedError):
            raise failure
        result = await conclude(state, *_blame(failure), time.monotonic() - started, self._origin)
        result = msgspec.structs.replace(result, fatal=isinstance(failure, AgentSetupError))
        if self._regrading and self._past and self._past.result:
            result = as_regraded(result, self._past.result)
        if state.writer:
            result = state.writer.finish(result, state.conversation.messages)
        self.result = result
        if isinstance(failure, asyncio.CancelledError):
            raise failure
        return result

    async def _play(self, agent: Agent | None) -> None:
        state, spec = self.state, self._spec
        agent = IdleAgent() if self._regrading else agent
        try:
            agent = agent or make_agent(spec.agent, state.task, spec.settings.max_retries)
            going_on = await self._replay(self._past) if self._past else True
            for stage in range(len(state.stages), len(state.task.hooks)):
                going_on = going_on and await self._stage(stage, agent)
            if going_on and not self._is_baseline:
                state.checks += await state.check_runner.final()
                state.metrics = await state.check_runner.metrics()
        finally:
            try:
                await (agent or IdleAgent()).close()
            finally:
                await state.close()

    async def _stage(self, stage: int, agent: Agent) -> bool:
        """Run one stage, and say whether the episode can go on."""
        state, hook_runner = self.state, self.state.hook_runner
        first_take = len(hook_runner.hook_runs)
        hook = await hook_runner.open_stage(stage)
        if hook.error:
            state.stages.append(StageResult(id=hook.name, success=False, error=hook.error))
            await self._rule_out_task_error(hook)
            return False
        began, live = state.world.clock.now, LiveStage(state)
        stop = await live.run_agent(agent, hook.returned["notification"])
        await state.environment.terminal.end_stage()
        while self._is_baseline and (last_timed := hook_runner.event_queue.last_timed):
            await hook_runner.fire_due(last_timed)
        if notices := await hook_runner.close_stage(stop.reason):
            state.conversation.tell(*notices)
        await state.save()
        state.checks += await state.check_runner.end_of_stage(stage, grade=not self._is_baseline)
        state.stages.append(
            StageResult(
                id=stage_name(stage),
                success=True,
                time=began.isoformat(),
                stop_reason=stop.reason,
                stop_detail=plain(stop.detail, state.world.blobs),
                turns=live.turns,
            )
        )
        for take in hook_runner.hook_runs[first_take:]:
            if take.error and take.trigger is None:
                await self._rule_out_task_error(take)
        return True

    async def _rule_out_task_error(self, failed: HookRun) -> None:
        """Task code that also fails for an agent that does nothing is not the agent's fault."""
        acted = any(action.actor == "agent" for action in self.state.world.journal)
        if acted and not self._is_baseline:
            idle = AgentSpec(kind="idle")
            changes = {"agent": idle, "folder": None, "blobs": None, "past": None}
            baseline = Episode(msgspec.structs.replace(self._spec, **changes))
            baseline._is_baseline = True
            with suppress(TaskError):
                await baseline._play(None)
            hook_runs = baseline.state.hook_runner.hook_runs
            if not any(take.error and take.stage <= failed.stage for take in hook_runs):
                return
        raise TaskError(f"The {failed.kind} {failed.name} failed.\n{failed.error}")

    async def _replay(self, past: StoredEpisode) -> bool:
        state, stored = self.state, past.result
        until = self._origin.stage if self._origin and not self._regrading else None
        done = [stage for stage in (stored.stages if stored else [])[:until] if stage.success]
        replay = Replay(past, state.hook_runner)
        for number, stage in enumerate(done):
            await replay.stage(number)
            state.checks += await state.check_runner.end_of_stage(number)
            state.stages.append(stage)
        kept = [each for each in past.messages if until is None or each.stage < until]
        state.conversation.messages += kept
        if stored is None or until is not None:
            return True
        state.step_rewards = stored.step_rewards
        if len(done) == len(stored.stages):
            replay.require_same_stages()
            return True
        await replay.stage(len(done))
        state.stages = stored.stages
        return False

    def _find_origin(self) -> Origin | None:
        past = self._spec.past
        if past is None or self._past is None:
            return None
        stored = self._past.result
        if damage := self._past.damage():
            raise UsageError(f"{past.folder} cannot be replayed: {damage}.")
        if stored is None or (past.stage is None and stored.status != "scored"):
            raise UsageError(f"{past.folder} has no score. Run it again to finish it.")
        if past.stage is None:
            return stored.forked_from
        last = min(sum(stage.success for stage in stored.stages), len(self.state.task.hooks) - 1)
        if not 0 <= past.stage <= last:
            raise UsageError(f"{past.folder} can be forked at stages 0 to {last}.")
        return Origin(agent=stored.agent, trial=stored.trial, stage=past.stage)

    def _header(self) -> Header:
        spec, state = self._spec, self.state
        return Header(
            task_id=state.task.id,
            task_hash=spec.task_hash,
            agent=spec.label,
            trial=spec.trial,
            seed=spec.seed,
            env_config=plain(state.task.metadata.env_config, state.world.blobs),
            forked_from=self._origin,
        )


def _blame(failure: BaseException | None) -> tuple[Status, str | None]:
    if failure is None:
        return "scored", None
    if isinstance(failure, BudgetSpentError | asyncio.CancelledError):
        return "interrupted", str(failure) or "The run was stopped."
    if isinstance(failure, TaskError):
        return "task_error", str(failure)
    if isinstance(failure, InfraError | UsageError | OSError):
        return "infra_error", str(failure)
    return "infra_error", "".join(traceback.format_exception(failure))
