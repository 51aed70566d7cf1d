"""Runs a task's hooks and events, away from the event loop, and records their calls."""

from collections.abc import Awaitable, Callable, Mapping
from datetime import datetime, timedelta
from functools import partial
from itertools import takewhile
from typing import Any

from dayjob.episode.problems import Problem
from dayjob.episode.swallowed import FaultWatch
from dayjob.errors import TaskError
from dayjob.task.context import Context
from dayjob.task.context_state import ContextState
from dayjob.task.definition import stage_name
from dayjob.task.environment import Environment
from dayjob.task.events import Event, Firing
from dayjob.task.failure import Failure
from dayjob.task.precedent import Follower
from dayjob.task.recorded_calls import HookRun, Recorder, Replayer
from dayjob.threads import run_in_thread
from dayjob_services.core import Action, Actor, acting_as, storable
from dayjob_services.core.journal import EVENT, STAGE_END, STAGE_START

_FRIDAY = 5
_MAX_FIRINGS_AT_ONCE = 1000
_MAX_FIRINGS_AFTER_HOURS = 10_000


class HookRunner:
    def __init__(self, environment: Environment, report: Callable[[Problem], None]) -> None:
        self.environment, self._report = environment, report
        self.context_state = ContextState(environment)
        self.event_queue = self.context_state.event_queue
        self.ctx = Context(self.context_state)
        self.runs: list[HookRun] = []
        self._observed = 0

    async def open_stage(self, stage: int) -> HookRun:
        """Run the stage's hook. Unless that failed, the stage has begun."""
        world = self.environment.world
        world.stage = stage
        run, time = self.new_run("hook", stage_name(stage)), None
        recorder = Recorder(run, world)
        if stage == 0 and (precedent := self.environment.precedent):
            recorder = Follower(run, world, precedent, self.environment.services)
        world.hold_time()
        try:
            await self.run_hook(run, recorder)
            time = run.returned and run.returned["time"]
        finally:
            world.release_time(datetime.fromisoformat(time) if time else self._usual_start())
        self.keep(run)
        if not run.error:
            self._mark(STAGE_START, {"notification": run.returned["notification"]})
            self.event_queue.schedule(world.clock.now)
        return run

    def _usual_start(self) -> datetime:
        """For a hook that names no time. Each stage of a task with a working day has its own."""
        world = self.environment.world
        starts = (each.time for each in reversed(world.journal) if each.name == STAGE_START)
        if not self.environment.task.metadata.working_day or not (last := next(starts, None)):
            return world.clock.now
        days = 3 if last.isoweekday() == _FRIDAY else 1
        return max(world.clock.now, last + timedelta(days=days))

    async def close_stage(self, stop_reason: str) -> list[str]:
        """Fire what is due, and then what happens without the agent. Returns what to tell it."""
        notices = await self.fire_due(has_left=True)
        for _ in range(_MAX_FIRINGS_AFTER_HOURS):
            if (firing := self.event_queue.next_certain()) is None:
                break
            await self._fire(firing, has_left=True)
        self.event_queue.end_stage()
        self._mark(STAGE_END, {"stop_reason": stop_reason})
        return notices

    def missed_notices(self) -> list[str]:
        """What was kept for this stage's briefing. It is in the journal, so a fork has it too."""
        world = self.environment.world
        recent = takewhile(lambda action: action.stage >= world.stage - 1, reversed(world.journal))
        marks = [each for each in recent if each.actor == "author" and each.name == EVENT]
        return [each.arguments["notice"] for each in marks[::-1] if each.arguments.get("missed")]

    async def fire_due(self, until: datetime | None = None, *, has_left: bool = False) -> list[str]:
        """Fire what is due now, or wait for `until` or the first loud event. Returns notices."""
        world, notices = self.environment.world, list[str]()
        await self.observe()
        for _ in range(_MAX_FIRINGS_AT_ONCE):
            firing = self.event_queue.next_due(world.clock.now if notices or not until else until)
            if firing is None:
                break
            notices += await self._fire(firing, has_left=has_left)
        if until and not notices:
            world.clock.move_to(until)
        return notices

    async def _fire(self, firing: Firing, *, has_left: bool) -> list[str]:
        """Returns the event's notice, unless that is kept for the next briefing."""
        world = self.environment.world
        world.clock.move_to(firing.due.astimezone(world.clock.now.tzinfo))
        run = self.new_run("event", firing.event.name)
        run.trigger = firing.cause.seq if firing.cause else None
        await self.run_event(run, Recorder(run, world), firing.event, firing.cause)
        self.keep(run)
        forgets = self.environment.task.metadata.memory == "notes"
        missed = run.returned and has_left and (firing.event.always or forgets)
        mark = {"name": run.name, "notice": run.returned}
        self._mark(EVENT, mark | {"missed": True} if missed else mark)
        self.event_queue.schedule(world.clock.now)
        return [run.returned] if run.returned and not missed else []

    async def observe(self) -> None:
        """Show the triggers what the agent has done since they last looked."""
        fresh = self.environment.world.journal[self._observed :]
        self._observed += len(fresh)
        actions = [action for action in fresh if action.actor == "agent" and action.ok]
        while actions and self.event_queue.watching:
            name = f"triggers {self._observed}"
            if not (
                failure := await self._attempt(lambda: self.event_queue.observe(actions), name)
            ):
                return
            self._report(Problem("trigger", self.event_queue.drop_tested(), failure))

    def keep(self, run: HookRun) -> None:
        self.runs.append(run)
        if run.failure:
            self._report(Problem(run.kind, run.name, run.failure))

    def new_run(self, kind: Any, name: str) -> HookRun:
        world = self.environment.world
        now = world.clock.now.isoformat()
        return HookRun(kind=kind, name=name, stage=world.stage, start=len(world.journal), time=now)

    def _mark(self, name: str, arguments: Mapping[str, Any]) -> None:
        service, operation = name.split(".")
        with acting_as("author", "ctx"):
            self.environment.world.note(service, operation, arguments)

    async def run_hook(self, run: HookRun, recording: Recorder | Replayer) -> None:
        async def hook() -> dict[str, str | None]:
            return _opening(await self.environment.task.hooks[run.stage](self.ctx), run.name)

        await self._perform(run, recording, "author", hook)

    async def run_event(
        self, run: HookRun, recording: Recorder | Replayer, event: Event, cause: Action | None
    ) -> None:
        async def handler() -> str | None:
            return storable(await event.run(self.ctx, cause) or "") or None

        await self._perform(run, recording, event.actor, handler)

    async def _perform(
        self,
        run: HookRun,
        recording: Recorder | Replayer,
        actor: Actor,
        code: Callable[[], Awaitable[Any]],
    ) -> None:
        async def keep_returned() -> None:
            run.returned = await code()

        self.context_state.recording = recording
        try:
            with acting_as(actor, "ctx"):
                run.failure = await self._attempt(keep_returned, f"{len(self.runs)} {run.name}")
                run.error = run.failure.trace if run.failure else None
        finally:
            self.context_state.recording = None
        if self.environment.fault:
            raise self.environment.fault

    async def _attempt(self, code: Callable[[], Awaitable[None]], name: str) -> Failure | None:
        task, journal = self.environment.task, self.environment.world.journal
        watch, raised = FaultWatch(task.folder), None
        try:
            await run_in_thread(partial(watch.run, code), task.metadata.code_timeout_seconds, name)
        except Exception as error:
            raised = error
        # An error from before the agent has acted is the task's, and costs no score.
        is_task_error = raised and not any(action.actor == "agent" for action in journal)
        if fault := watch.fault(raised, packages=not is_task_error):
            raise self.environment.failed(str(fault)) from raised
        return Failure.of(raised) if raised else None


def _opening(returned: object, hook: str) -> dict[str, str | None]:
    given = {"notification": returned or ""} if isinstance(returned, str | None) else returned
    if not isinstance(given, Mapping) or not isinstance(given.get("notification"), str):
        raise TaskError(f'{hook} must return {{"notification": "...", "time": "..."}}.')
    time = given.get("time")
    try:
        moment = time if isinstance(time, datetime) else time and datetime.fromisoformat(time)
    except (TypeError, ValueError):
        raise TaskError(
            f"{hook} returned the time {time!r}. Write it as 2026-03-16T09:00:00+01:00."
        ) from None
    return {
        "notification": storable(given["notification"]),
        "time": moment.isoformat() if moment else None,
    }
