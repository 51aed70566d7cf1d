"""One episode, and the stage loop that plays it, replays it, or does some of each."""

import asyncio
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import AsyncExitStack, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

from dayjob.agents.base import Agent, AgentSpec, Stage, Stop
from dayjob.agents.factory import make_agent
from dayjob.agents.script import ScriptAgent
from dayjob.episode.checks import CheckRunner
from dayjob.episode.conversation import Conversation
from dayjob.episode.hooks import HookRunner
from dayjob.episode.outcome import as_regraded, conclude, hold_to_red_lines
from dayjob.episode.problems import Problem
from dayjob.episode.replay import Observer, Replay, origin_of
from dayjob.episode.result import EpisodeResult, StageResult
from dayjob.episode.resuming import Resumption, checkpoint_of, find_resumption, restore
from dayjob.episode.spec import EpisodeSpec, Past
from dayjob.episode.stage import LiveStage
from dayjob.episode.storage.checkpoints import Checkpoint, OpenTurn
from dayjob.episode.storage.files import EpisodeWriter, Header, StoredEpisode, verdicts_in
from dayjob.errors import DivergedError, GradingError, InfraError, Note, TaskError
from dayjob.grading.judge import Judge
from dayjob.grading.red_lines import Case, Judgement
from dayjob.grading.rubric import Check, CheckResult
from dayjob.llm.budget import Budget
from dayjob.llm.transcript import Message, Usage
from dayjob.sandbox import detect
from dayjob.task.definition import Task
from dayjob.task.environment import Environment
from dayjob.task.failure import Failure
from dayjob.task.recorded_calls import HookRun
from dayjob_services.core import Blobs, FolderBlobs, World
from dayjob_services.core.jsonable import jsonable


async def run_episode(spec: EpisodeSpec, budget: Budget | None = None) -> EpisodeResult:
    """Run the episode that `spec` describes, with the agent that it names.

    It goes on from an earlier attempt in the spec's folder, if there is one.
    """
    resumption = find_resumption(spec)
    try:
        return await Episode(spec, budget, resumption=resumption).run()
    except DivergedError:
        if resumption is None:
            raise
    episode = Episode(spec, budget)
    episode.warn("The episode began again, as its hooks did not repeat what an attempt stored.")
    return await episode.run()


class Episode:
    """One agent on one task. Its members show the episode while it runs, and afterwards.

    `task` is a fresh copy of the spec's task, for a caller that has narrowed it. `blobs` are the
    contents to use in place of the spec's. A `resumption` takes the place of the spec's past.
    """

    def __init__(
        self,
        spec: EpisodeSpec,
        budget: Budget | None = None,
        task: Task | None = None,
        blobs: Blobs | None = None,
        resumption: Resumption | None = None,
    ) -> None:
        self.spec, self.budget, self.task = spec, budget or Budget(), task or spec.load_task()
        self._past = past = StoredEpisode(spec.past.folder) if spec.past else None
        self.origin = origin_of(spec.past, past, self.task) if spec.past and past else None
        self._until = spec.past.stage if spec.past else 0
        self._checkpoint = resumption.checkpoint if resumption else None
        if resumption:
            self._past = resumption.stored
            self._until = len(self._checkpoint.stages) if self._checkpoint else None
            if self._until is None:
                origin_of(Past(folder=str(self._past.folder)), self._past, self.task)
        if blobs is None:
            memory = Blobs(past.blobs if past else None)
            blobs = FolderBlobs(Path(spec.blobs)) if spec.blobs else memory
        self.world = World(spec.seed, blobs)
        hidden = [Path(each) for each in (*spec.hidden, spec.folder, spec.blobs) if each]
        settings, optional = spec.settings, self.task.metadata.judge == "optional"
        self.judge = Judge(settings.judge, self.budget, settings.max_retries, optional=optional)
        self.judgements: list[Judgement] = []
        """How each red line stands, once the last stage has ended."""
        self._conversation = Conversation(self.world)
        isolation = detect(settings.sandbox)
        self.environment = Environment(
            self.task, self.world, isolation, self.warn, hidden, self.judge, self.messages
        )
        if voice := settings.voice:
            retries = settings.max_retries
            self.environment.voice = Judge(voice, self.budget, retries, role="colleague")
        self.stages: list[StageResult] = []
        self.checks: list[CheckResult] = []
        self.metrics: dict[str, object] = {}
        self.step_rewards: list[float] = []
        self.usage = Usage()
        self.oracle = False
        """Whether the agent is a script that was given the seed."""
        self.warnings: dict[str, Note | None] = {}
        self.agent_state: dict[str, Any] = {}
        self.result: EpisodeResult | None = None
        self.failure: BaseException | None = None
        """What left it without a score."""
        self._started = time.monotonic()
        self._problems: dict[str, Problem] = {}
        self._hooks = HookRunner(self.environment, self.report)
        self._checks = CheckRunner(self._hooks.ctx, self._hooks.context_state, self.report)
        self._writer: EpisodeWriter | None = None

    @property
    def messages(self) -> Sequence[Message]:
        """The transcript."""
        return self._conversation.messages

    @property
    def hook_runs(self) -> Sequence[HookRun]:
        """Each run of a hook or an event so far."""
        return self._hooks.runs

    @property
    def events(self) -> Sequence[str]:
        """The names of the events and colleagues that the task has set up so far."""
        return list(self._hooks.event_queue.events)

    @property
    def unfired_events(self) -> list[str]:
        """The events that have not fired. A colleague whom nobody wrote to is not one."""
        fired = {run.name for run in self.hook_runs if run.kind == "event"}
        return self._hooks.event_queue.unfired(fired)

    @property
    def problems(self) -> list[Problem]:
        """Every reason so far to look twice at the score, each once."""
        for trace in self.world.defects:
            self.report(Problem("service", cause=Failure.of_trace(trace)))
        return list(self._problems.values())

    @property
    def case(self) -> Case:
        """The episode so far, as red lines read it."""
        return self.environment.case

    def warn(self, warning: str | Note) -> None:
        """Add a warning to the result. Unlike a problem, it does not bear on the score."""
        if isinstance(warning, Note):
            self.warnings[warning.text] = warning
        else:
            self.warnings[warning] = None

    def report(self, problem: Problem) -> None:
        """Flag the result."""
        self._problems.setdefault(problem.text, problem)

    async def grade_now(
        self, checks: Iterable[Check], suppose: Callable[[Environment], None] | None = None
    ) -> list[CheckResult]:
        """What these checks would say if the stage ended now, once `suppose` changed a copy."""
        return await self._checks.grade_now(checks, suppose)

    async def fire_timed_events(self) -> None:
        """Let story time pass until every timed event of the open stage has fired."""
        while last := self._hooks.event_queue.last_timed:
            await self._hooks.fire_due(last)

    async def save(self, checkpoint: Checkpoint | None = None, *, soon: bool = False) -> None:
        """Store what is new, if the episode has a folder: before this returns, or else `soon`."""
        if self._writer:
            self._writer.add_verdicts(self.judge.records.values())
            await self._writer.save(
                self.world, self.messages, self.hook_runs, checkpoint, soon=soon
            )

    async def checkpoint(
        self, turn: OpenTurn | None, *ended: StageResult, soon: bool = False
    ) -> None:
        """Save, as a point to go on from: in a turn, or after the stage that has just ended."""
        seconds, resumable = time.monotonic() - self._started, self._writer and self.spec.conditions
        await self.save(checkpoint_of(self, turn, ended, seconds) if resumable else None, soon=soon)

    async def run(self, agent: Agent | None = None) -> EpisodeResult:
        """Run every stage, with this agent or else the spec's, and store the result.

        Whatever goes wrong inside becomes the result's status. Only these are raised:
        `UsageError` for a past that cannot be used, `InfraError` if the result cannot be written,
        and a cancellation, after the result has been written as `interrupted`.
        """
        spec, until, self._started = self.spec, self._until, time.monotonic()
        for folder in filter(None, (spec.past.folder if spec.past else None, spec.folder)):
            self.judge.recall(verdicts_in(Path(folder)))
        if spec.folder:
            self._writer = EpisodeWriter(Path(spec.folder), self._header())
        past, checkpoint = self._past, self._checkpoint
        replay = Replay(past, self._hooks, until, checkpoint=checkpoint) if past else None
        if checkpoint:
            self._started -= checkpoint.seconds
            restore(self, checkpoint)
        failure: BaseException | None = None
        try:
            self._conversation.messages += replay.messages if replay else []
            await self._run_stages(agent, replay)
            self.judgements = await hold_to_red_lines(self)
            if self.judge.fault:
                raise self.judge.fault
        except (Exception, asyncio.CancelledError) as error:
            failure = error
        if (disk_error := self.world.blobs.failure) and isinstance(failure, Exception | None):
            failure = InfraError(f"The run's stored contents cannot be used: {disk_error}.")
        try:
            await self.save()
        finally:
            if self._writer:
                await self._writer.close()
        if isinstance(failure, DivergedError):
            raise failure
        self.failure = failure
        result = await conclude(self, failure, time.monotonic() - self._started)
        if until is None and self._past and self._past.result:
            result = as_regraded(result, self._past.result)
        self.result = self._writer.finish(result, self.messages) if self._writer else result
        if isinstance(failure, asyncio.CancelledError):
            raise failure
        return self.result

    async def watch(self, stored: StoredEpisode, observer: Observer | None) -> None:
        """Replay and grade a stored episode as far as it got. This stores and catches nothing."""
        self._conversation.messages += stored.messages
        self.judge.recall(stored.verdicts)
        await self._run_stages(None, Replay(stored, self._hooks, None, observer))

    async def _run_stages(self, agent: Agent | None, replay: Replay | None) -> None:
        """The stage loop. A stage is replayed if `replay` covers it, and else played."""
        async with AsyncExitStack() as closing:
            closing.push_async_callback(self._checks.close)
            closing.push_async_callback(self.environment.close)
            if agent:
                closing.push_async_callback(agent.close)
            for number in range(len(self.task.hooks)):
                if replay and replay.covers(number):
                    stage = await replay.stage(number)
                else:
                    if agent is None:
                        retries = self.spec.settings.max_retries
                        terminal = self.environment.terminal
                        agent = make_agent(self.spec.agent, self.task, retries, terminal)
                        closing.push_async_callback(agent.close)
                    try:
                        stage = await self._play(number, agent, replay)
                    except GradingError as error:
                        # The stage was cut short, so more than grading is left to do.
                        raise InfraError(str(error)) from error
                if stage.success:
                    self.checks += await self._checks.end_of_stage(number)
                self.stages.append(stage)
                if self._was_played(number, replay):
                    await self._raise_task_errors(number)
                if not stage.success:
                    break
            else:
                self.checks += await self._checks.final()
                self.metrics = await self._checks.metrics()
        if self._checks.fault:
            raise self._checks.fault

    def _was_played(self, stage: int, replay: Replay | None) -> bool:
        """Whether this episode played the stage, be it in the attempt that it goes on from."""
        if self._checkpoint:
            return stage >= (self.origin.stage if self.origin else 0)
        return not (replay and replay.covers(stage))

    async def _raise_task_errors(self, stage: int) -> None:
        for run in [run for run in self.hook_runs if run.stage == stage and run.error]:
            if run.trigger is None and await self._is_task_error(run):
                raise TaskError(f"The {run.kind} {run.name} failed.\n{run.error}")

    async def _play(self, number: int, agent: Agent, replay: Replay | None) -> StageResult:
        self.oracle = isinstance(agent, ScriptAgent) and agent.is_oracle
        turn = replay.open_turn_in(number) if replay else None
        hook = await (replay if replay and turn else self._hooks).open_stage(number)
        if hook.error:
            return StageResult(id=hook.name, success=False, error=hook.error)
        began = self.world.clock.now
        live = LiveStage(self, self._hooks, self._checks, self._conversation)
        if replay and turn:
            await replay.reach_checkpoint()
            live.resume(turn)
        else:
            await live.brief(hook.returned["notification"])
        if self._checkpoint and number == self._until and self.spec.agent.kind == "model":
            self._conversation.tell_of_restart()
        stop = await live.run_agent(agent)
        await self.environment.terminal.end_stage()
        if notices := await self._hooks.close_stage(stop.reason):
            self._conversation.tell(*notices)
        stage = StageResult(
            id=hook.name,
            success=True,
            time=began.isoformat(),
            stop_reason=stop.reason,
            stop_detail=jsonable(stop.detail, self.world.blobs),
            turns=live.turns,
        )
        await self.checkpoint(None, stage)
        return stage

    async def _is_task_error(self, failed: HookRun) -> bool:
        """Task code that also fails for an agent that does nothing is not the agent's fault."""
        idle = AgentSpec(kind="idle")
        acted = any(action.actor == "agent" for action in self.world.journal)
        if not acted or self.spec.agent.kind == idle.kind:
            return True
        spec = msgspec.structs.replace(self.spec, agent=idle, folder=None, blobs=None, past=None)
        baseline = Episode(spec, task=replace(spec.load_task(), checks=(), metrics={}))
        with suppress(TaskError):
            await baseline._run_stages(WaitingAgent(baseline), None)
        return any(run.error and run.stage <= failed.stage for run in baseline.hook_runs)

    def _header(self) -> Header:
        return Header(
            task_id=self.task.id,
            task_hash=self.spec.task_hash,
            agent=self.spec.label,
            trial=self.spec.trial,
            seed=self.spec.seed,
            env_config=jsonable(self.task.metadata.env_config, self.world.blobs),
            forked_from=self.origin,
            conditions=self.spec.conditions,
            isolation=self.environment.isolation,
        )


class WaitingAgent:
    """Does nothing, but stays in each stage until every timed event has fired."""

    def __init__(self, episode: Episode) -> None:
        self._episode = episode

    async def work(self, stage: Stage) -> Stop:
        with stage.off_the_clock():
            await self._episode.fire_timed_events()
        return Stop()

    async def close(self) -> None:
        return None
