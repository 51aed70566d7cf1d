"""Brings a stored episode back: the world from its journal, Python state by running hooks again."""

from collections.abc import Awaitable, Callable
from datetime import datetime

from dayjob.episode.hooks import EVENT, STAGE_END, STAGE_START, HookRunner
from dayjob.episode.storage.files import StoredEpisode
from dayjob.errors import DivergedError
from dayjob.task.definition import stage_name
from dayjob.task.recorded_calls import HookRun, Player
from dayjob_services.core import Action

Watcher = Callable[[Action], Awaitable[None]]


class Replay:
    def __init__(self, stored: StoredEpisode, hook_runner: HookRunner) -> None:
        self._stored, self._hook_runner = stored, hook_runner
        self._world = hook_runner.environment.world
        self._ends = {each.stage: each.seq for each in stored.actions if each.name == STAGE_END}

    async def stage(self, stage: int, watcher: Watcher | None = None) -> bool:
        """Replay one stage, and say whether it reached its end.

        `watcher` is called after each action, with the world as that left it. What a hook or an
        event did is shown as one: by the `episode.stage_start` or `episode.event` that follows.
        """
        for take in self._stored.hook_runs:
            if take.stage == stage:
                await self._advance(take.start, watcher)
                await self._rerun(take)
        if stage not in self._ends:
            await self._advance(len(self._stored.actions), watcher)
            return False
        await self._advance(self._ends[stage] + 1, watcher)
        self._hook_runner.event_queue.end_stage()
        return True

    def require_same_stages(self) -> None:
        """Of an episode that ran to its end: the task has gained and lost no stage."""
        ran, defined = len(self._ends), len(self._hook_runner.environment.task.hooks)
        if ran != defined:
            raise self._diverged(f"it has {defined} stages, and had {ran}")

    async def _advance(self, until: int, watcher: Watcher | None) -> None:
        for action in self._stored.actions[len(self._world.journal) : until]:
            self._world.replay([action])
            if action.name in (STAGE_START, EVENT):
                self._hook_runner.event_queue.schedule(action.time)
            if watcher:
                await watcher(action)
        await self._hook_runner.observe()

    def _skip_to(self, until: int) -> None:
        """Inside a hook the clock stands still, though its actions were stamped later."""
        clock = self._world.clock
        now, started = clock.now, clock.started
        self._world.replay(self._stored.actions[len(self._world.journal) : until])
        clock.now, clock.started = now, started

    async def _rerun(self, take: HookRun) -> None:
        hook_runner, world = self._hook_runner, self._world
        world.stage, world.clock.now = take.stage, datetime.fromisoformat(take.time)
        rerun, player = hook_runner.new_hook_run(take.kind, take.name), Player(take, self._skip_to)
        if take.kind == "event":
            if (event := hook_runner.event_queue.claim(take.name, take.trigger)) is None:
                raise self._diverged(f"it no longer has the event {take.name}")
            cause = None if take.trigger is None else world.journal[take.trigger]
            await hook_runner.run_event(rerun, player, event, cause)
        elif take.stage < len(hook_runner.environment.task.hooks):
            await hook_runner.run_hook(rerun, player)
        else:
            raise self._diverged(f"it no longer has {stage_name(take.stage)}")
        if difference := player.divergence(rerun):
            raise self._diverged(f"{take.name} {difference}")
        hook_runner.hook_runs.append(take)

    def _diverged(self, how: str) -> DivergedError:
        task = self._hook_runner.environment.task
        return DivergedError(
            f"The task {task.id} has changed in more than its rubric: {how}. "
            "Restore its hooks, or run the task again."
        )
