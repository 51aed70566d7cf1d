"""Runs a task's hooks and events, apart from the event loop and on record."""

import traceback
from collections.abc import Awaitable, Callable, Mapping
from datetime import datetime
from pathlib import Path
from typing import Any

from dayjob.errors import TaskError
from dayjob.grading.rubric import storable
from dayjob.task.context import Context
from dayjob.task.context_state import ContextState
from dayjob.task.definition import stage_name
from dayjob.task.environment import Environment
from dayjob.task.events import Event
from dayjob.task.recorded_calls import HookRun, Player, Recorder
from dayjob.threads import HungError, run_in_thread
from dayjob_services.core import Action, Actor, acting_as

STAGE_START = "episode.stage_start"
STAGE_END = "episode.stage_end"
EVENT = "episode.event"

_MAX_FIRINGS_AT_ONCE = 1000
_OUR_CODE = str(Path(__file__).parents[1])


class HookRunner:
    def __init__(self, environment: Environment) -> None:
        self.environment = environment
        self.context_state = ContextState(environment)
        self.event_queue = self.context_state.event_queue
        self.ctx = Context(self.context_state)
        self.hook_runs: list[HookRun] = []
        self.broken_triggers: list[str] = []
        self._observed = 0

    async def open_stage(self, stage: int) -> HookRun:
        """Run the stage's hook. Unless that failed, the stage has begun."""
        world = self.environment.world
        world.stage = stage
        take, time = self.new_hook_run("hook", stage_name(stage)), None
        world.hold_time()
        try:
            await self.run_hook(take, Recorder(take, world))
            time = take.returned and take.returned["time"]
        finally:
            world.release_time(datetime.fromisoformat(time) if time else world.clock.now)
        self.hook_runs.append(take)
        if not take.error:
            self.mark(STAGE_START, {"notification": take.returned["notification"]})
            self.event_queue.schedule(world.clock.now)
        return take

    async def close_stage(self, stop_reason: str) -> list[str]:
        notices = await self.fire_due()
        self.event_queue.end_stage()
        self.mark(STAGE_END, {"stop_reason": stop_reason})
        return notices

    async def fire_due(self, until: datetime | None = None) -> list[str]:
        """Fire what is due now, or wait for `until` or the first loud event. Returns notices."""
        world, notices = self.environment.world, list[str]()
        await self.observe()
        for _ in range(_MAX_FIRINGS_AT_ONCE):
            firing = self.event_queue.next_due(world.clock.now if notices or not until else until)
            if firing is None:
                break
            world.clock.move_to(firing.due.astimezone(world.clock.now.tzinfo))
            take = self.new_hook_run("event", firing.event.name)
            take.trigger = firing.cause.seq if firing.cause else None
            await self.run_event(take, Recorder(take, world), firing.event, firing.cause)
            self.hook_runs.append(take)
            self.mark(EVENT, {"name": take.name, "notice": take.returned})
            self.event_queue.schedule(world.clock.now)
            notices += [take.returned] if take.returned else []
        if until and not notices:
            world.clock.move_to(until)
        return notices

    async def observe(self) -> None:
        """Show the triggers what the agent has done since they last looked."""
        fresh = self.environment.world.journal[self._observed :]
        self._observed += len(fresh)
        actions = [action for action in fresh if action.actor == "agent" and action.ok]
        while actions and self.event_queue.watching:
            if not (error := await self._attempt(lambda: self.event_queue.observe(actions))):
                return
            name = self.event_queue.drop_tested()
            self.broken_triggers.append(f"The trigger of {name} failed: {last_line(error)}")

    def new_hook_run(self, kind: Any, name: str) -> HookRun:
        world = self.environment.world
        now = world.clock.now.isoformat()
        return HookRun(kind=kind, name=name, stage=world.stage, start=len(world.journal), time=now)

    def mark(self, name: str, arguments: Mapping[str, Any]) -> None:
        service, operation = name.split(".")
        with acting_as("author", "ctx"):
            self.environment.world.note(service, operation, arguments)

    async def run_hook(self, take: HookRun, recording: Recorder | Player) -> None:
        async def hook() -> dict[str, str | None]:
            return _opening(await self.environment.task.hooks[take.stage](self.ctx), take.name)

        await self._perform(take, recording, "author", hook)

    async def run_event(
        self, take: HookRun, recording: Recorder | Player, event: Event, cause: Action | None
    ) -> None:
        async def handler() -> str | None:
            return storable(await event.run(self.ctx, cause) or "") or None

        await self._perform(take, recording, event.actor, handler)

    async def _perform(
        self,
        take: HookRun,
        recording: Recorder | Player,
        actor: Actor,
        code: Callable[[], Awaitable[Any]],
    ) -> None:
        async def performance() -> None:
            take.returned = await code()

        self.context_state.recording = recording
        try:
            with acting_as(actor, "ctx"):
                take.error = await self._attempt(performance)
        finally:
            self.context_state.recording = None
        if self.environment.fault:
            raise self.environment.fault

    async def _attempt(self, code: Callable[[], Awaitable[None]]) -> str | None:
        try:
            await run_in_thread(code, self.environment.task.metadata.code_timeout_seconds)
        except Exception as error:
            return trace_of(error)
        return None


def trace_of(error: BaseException) -> str:
    """A traceback that starts in the user's code. Its last line says what went wrong."""
    if isinstance(error, HungError):
        return storable(f"{error.stack}It {error}.")
    frames = error.__traceback__
    while frames and frames.tb_frame.f_code.co_filename.startswith(_OUR_CODE):
        frames = frames.tb_next
    return storable("".join(traceback.format_exception(type(error), error, frames)).rstrip())


def last_line(trace: str) -> str:
    return trace.rstrip().rpartition("\n")[2]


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
