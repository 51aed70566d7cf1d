"""Brings a stored episode back: the world from its journal, Python state by running hooks again."""

from collections.abc import Awaitable, Callable, Iterable
from datetime import datetime

from dayjob.episode.hooks import HookRunner
from dayjob.episode.offered_tools import call_again, call_on_copy, calls_of_format_1
from dayjob.episode.result import EpisodeResult, Origin, StageResult
from dayjob.episode.spec import Past
from dayjob.episode.storage.checkpoints import Checkpoint, OpenTurn
from dayjob.episode.storage.files import StoredEpisode
from dayjob.errors import DivergedError, UsageError
from dayjob.llm.transcript import Message
from dayjob.task.definition import Task, stage_name
from dayjob.task.recorded_calls import HookRun, Replayer
from dayjob_services.core import Action, Tool
from dayjob_services.core.journal import EVENT, STAGE_END, STAGE_START

Observer = Callable[[Action], Awaitable[None]]
"""Called after each action, with the world as that left it. What a hook or an event did is shown
as one: by the `episode.stage_start` or `episode.event` that follows."""


def replayable_result(stored: StoredEpisode, stage: int | None, defined: int = 0) -> EpisodeResult:
    """The result of an episode that can be forked at `stage`, or regraded if that is `None`.

    `defined` is the task's number of stages, if it is loaded. Else only a scored episode shows it.
    """
    if damage := stored.damage():
        raise UsageError(f"{stored.folder} cannot be replayed: {damage}.")
    result = stored.result
    if result is None or (stage is None and result.status not in ("scored", "ungraded")):
        raise UsageError(f"{stored.folder} has no score. Run it again to finish it.")
    ended = sum(each.success for each in result.stages)
    defined = defined or (len(result.stages) if result.status == "scored" else ended + 1)
    if stage is not None and not 0 <= stage <= (last := min(ended, defined - 1)):
        raise UsageError(f"{stored.folder} can be forked at stages 0 to {last}, not at {stage}.")
    return result


def origin_of(past: Past, stored: StoredEpisode, task: Task) -> Origin | None:
    """The origin that a fork or a regrade of `stored` has. Refuses one that cannot be made."""
    result = replayable_result(stored, past.stage, defined := len(task.hooks))
    if past.stage is not None:
        return Origin(agent=result.agent, trial=result.trial, stage=past.stage)
    begun, ended = len(result.stages), sum(stage.success for stage in result.stages)
    if begun > defined:
        raise _diverged(task, f"it no longer has {stage_name(defined)}")
    if ended == begun < defined:
        raise _diverged(task, f"it has {defined} stages, and had {ended}")
    return result.forked_from


class Replay:
    """The stages of a stored episode before `until`, or all of them.

    With a `checkpoint`, it is all that came before that, which may end inside the stage `until`.
    """

    def __init__(
        self,
        stored: StoredEpisode,
        hooks: HookRunner,
        until: int | None,
        observer: Observer | None = None,
        checkpoint: Checkpoint | None = None,
    ) -> None:
        self._stored, self._hooks, self._until, self._observer = stored, hooks, until, observer
        self._world, self._task = hooks.environment.world, hooks.environment.task
        self._checkpoint = checkpoint
        self._runs = stored.hook_runs[: checkpoint.hook_runs if checkpoint else None]
        self._offered: dict[str, Tool] = {}
        self._lacks_tool_calls = stored.header.format == 1
        if self._lacks_tool_calls:
            calls = calls_of_format_1(stored.actions, stored.messages)
            self._runs = sorted([*self._runs, *calls], key=lambda run: run.start)

    @property
    def messages(self) -> list[Message]:
        if self._checkpoint:
            return self._stored.messages[: self._checkpoint.messages]
        return [message for message in self._stored.messages if self.covers(message.stage)]

    def covers(self, stage: int) -> bool:
        return self._until is None or stage < self._until

    async def stage(self, stage: int) -> StageResult:
        """Replay one stage. It is a success if the stored episode got to its end."""
        stored = self._stored
        await self._rerun_all(run for run in self._runs if run.stage == stage)
        end = next((a.seq for a in stored.actions if (a.stage, a.name) == (stage, STAGE_END)), None)
        await self._advance(len(stored.actions) if end is None else end + 1)
        self._hooks.event_queue.end_stage()
        if self._checkpoint:
            return self._checkpoint.stages[stage]
        if stored.result and stage < len(stored.result.stages):
            return stored.result.stages[stage]
        return StageResult(id=stage_name(stage), success=end is not None)

    def open_turn_in(self, stage: int) -> OpenTurn | None:
        """The turn that the checkpoint lies in, if that is one of this stage."""
        return self._checkpoint.open_turn if self._checkpoint and stage == self._until else None

    async def open_stage(self, stage: int) -> HookRun:
        """Replay the hook of the stage that the checkpoint lies in."""
        hook = next(run for run in self._runs if run.stage == stage)
        await self._rerun_all([hook])
        actions = self._stored.actions
        start = next(a.seq for a in actions if (a.stage, a.name) == (stage, STAGE_START))
        await self._advance(start + 1)
        return hook

    async def reach_checkpoint(self) -> None:
        """After `open_stage`, replay the stage's turns so far."""
        assert self._checkpoint
        await self._rerun_all([run for run in self._runs if run.stage == self._until][1:])
        await self._advance(self._checkpoint.actions)

    async def _rerun_all(self, runs: Iterable[HookRun]) -> None:
        for run in runs:
            if run.kind == "tool":
                await self._call_tool(run)
            else:
                await self._advance(run.start)
                await self._rerun(run)

    async def _call_tool(self, run: HookRun) -> None:
        world, actions = self._world, self._stored.actions
        if (tool := self._offered.get(run.name)) is None:
            if self._lacks_tool_calls:
                return
            raise _diverged(self._task, f"it no longer offers the tool {run.name}")
        # Triggers see a turn's actions only after all of its calls.
        turn = actions[run.start].turn if run.start < len(actions) else None
        ahead = range(len(world.journal), min(run.start, len(actions)))
        await self._advance(next((seq for seq in ahead if actions[seq].turn == turn), run.start))
        await self._replay_actions(run.start)
        world.clock.now = datetime.fromisoformat(run.time)
        # An observer must be shown the agent's actions, so they wait until the call is over.
        advance = (lambda _: None) if self._observer else self._skip_to
        if self._lacks_tool_calls:
            await call_on_copy(run, tool, self._hooks)
        elif difference := await call_again(run, tool, self._hooks, advance):
            raise _diverged(self._task, f"the tool {run.name} {difference}")

    async def _advance(self, until: int) -> None:
        await self._replay_actions(until)
        await self._hooks.observe()

    async def _replay_actions(self, until: int) -> None:
        for action in self._stored.actions[len(self._world.journal) : until]:
            self._world.replay([action])
            if action.name in (STAGE_START, EVENT):
                self._hooks.event_queue.schedule(action.time)
            if self._observer:
                # Checks that it runs must leave no value on `ctx` that the run did not have.
                values = dict(vars(self._hooks.ctx))
                await self._observer(action)
                self._hooks.ctx.__dict__ = values

    def _skip_to(self, until: int) -> None:
        """Inside a hook the clock stands still, though its actions were stamped later."""
        clock = self._world.clock
        now, started = clock.now, clock.started
        self._world.replay(self._stored.actions[len(self._world.journal) : until])
        clock.now, clock.started = now, started

    async def _rerun(self, run: HookRun) -> None:
        hooks, world = self._hooks, self._world
        world.stage, world.clock.now = run.stage, datetime.fromisoformat(run.time)
        rerun, replayer = hooks.new_run(run.kind, run.name), Replayer(run, self._skip_to)
        if run.kind == "event":
            if (event := hooks.event_queue.claim(run.name, run.trigger)) is None:
                raise _diverged(self._task, f"it no longer has the event {run.name}")
            cause = None if run.trigger is None else world.journal[run.trigger]
            await hooks.run_event(rerun, replayer, event, cause)
        else:
            await hooks.run_hook(rerun, replayer)
            self._offered = dict(hooks.context_state.offered)
        if difference := replayer.divergence(rerun):
            raise _diverged(self._task, f"{run.name} {difference}")
        hooks.keep(run)


def _diverged(task: Task, how: str) -> DivergedError:
    return DivergedError(
        f"The task {task.id} has changed in more than its rubric: {how}. "
        "Restore its hooks, or run the task again."
    )
