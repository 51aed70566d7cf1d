"""Events inside a stage: what sets them off, and in which order they fire."""

import inspect
from bisect import insort
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from typing import Any

from dayjob.errors import TaskError
from dayjob_services.core import Action, Actor

Handler = Callable[..., Awaitable[str | None]]
"""`async (ctx)` or `async (ctx, action)`. Text that it returns is told to the agent."""
Trigger = Callable[[Action], object]


@dataclass(eq=False)
class Event:
    """It is set off at a time, or by an agent's action that `trigger` accepts."""

    handler: Handler
    name: str
    at: datetime | time | timedelta | None = None
    trigger: Trigger | None = None
    delay: timedelta = timedelta()
    repeats: bool = False
    lasting: bool = False
    actor: Actor = "author"
    always: bool = False
    """It fires even if the agent has left before its time."""

    def __post_init__(self) -> None:
        # Found later, these mistakes would cost only the agents that set the event off.
        if not callable(self.handler):
            raise TaskError("An event needs an async function of ctx. Give it without calling it.")
        if not isinstance(self.delay, timedelta) or self.delay < timedelta():
            raise TaskError(
                f"The delay of {self.name} is {self.delay!r}. Write it as timedelta(minutes=10)."
            )
        if self.at is None:
            require_test(self.trigger, f"The trigger of {self.name}")

    async def run(self, ctx: Any, action: Action | None) -> str | None:
        """Call the handler, and return its notice for the agent."""
        notice = await handle(self.handler, ctx, action)
        return notice if isinstance(notice, str) else None


@dataclass(frozen=True)
class Firing:
    """An event that was set off, by the action `cause` or else by its time."""

    due: datetime
    event: Event
    cause: Action | None


class EventQueue:
    """Firings go by story time, and at the same time by the order they were set off in."""

    def __init__(self) -> None:
        self.events: dict[str, Event] = {}
        self._copies: Counter[str] = Counter()
        self._open: list[Event] = []
        self._queue: list[Firing] = []
        self._tested: Event | None = None
        self._shown: dict[Event, int] = {}

    def add(self, event: Event) -> None:
        """Watch for an event. A name that is taken gets a number."""
        self._copies[event.name] += 1
        if (copy := self._copies[event.name]) > 1:
            event.name = f"{event.name} #{copy}"
        self.events[event.name] = event
        self._open.append(event)

    def replace(self, event: Event) -> None:
        """Add an event, and stop watching for earlier ones with its name."""
        self._open = [each for each in self._open if each.name.split(" #")[0] != event.name]
        self.add(event)

    @property
    def watching(self) -> bool:
        return any(event.trigger for event in self._open)

    def schedule(self, now: datetime) -> None:
        """Give new timed events their moment. A delay counts from `now`."""
        for event in [event for event in self._open if event.at is not None]:
            self._open.remove(event)
            self._enqueue(Firing(_moment(event.at, now), event, None))

    @property
    def last_timed(self) -> datetime | None:
        """When the last event is due that was given a time."""
        return max((firing.due for firing in self._queue if firing.cause is None), default=None)

    @property
    def last_due(self) -> datetime | None:
        """When the last of all queued events is due."""
        return self._queue[-1].due if self._queue else None

    async def observe(self, actions: Sequence[Action]) -> None:
        """Show the agent's actions to the triggers, which are task code. Each sees each once."""
        for action in actions:
            for event in list(self._open):
                if event.trigger and self._shown.get(event, -1) < action.seq:
                    self._tested, self._shown[event] = event, action.seq
                    if event.trigger(action):
                        self._set_off(event, action)

    def drop_tested(self) -> str:
        """Stop watching for the event whose trigger failed, and name it."""
        self._open = [event for event in self._open if event is not self._tested]
        return self._tested.name if self._tested else "an event"

    def _set_off(self, event: Event, action: Action) -> None:
        if not event.repeats:
            self._open.remove(event)
        self._enqueue(Firing(action.time + event.delay, event, action))

    def claim(self, name: str, cause: int | None) -> Event | None:
        """For a replay: the event that fired for this cause, which is then no longer due."""
        for position, firing in enumerate(self._queue):
            if (firing.event.name, firing.cause.seq if firing.cause else None) == (name, cause):
                return self._queue.pop(position).event
        return None

    def next_due(self, until: datetime | None) -> Firing | None:
        """Take the next firing off the queue, unless it is due after `until`."""
        if not self._queue or (until is not None and self._queue[0].due > until):
            return None
        return self._queue.pop(0)

    def next_certain(self) -> Firing | None:
        """The next event that fires although the agent has left."""
        place = next((at for at, each in enumerate(self._queue) if each.event.always), None)
        return None if place is None else self._queue.pop(place)

    def end_stage(self) -> None:
        """Drop what was not set off. What the agent caused stays queued: it is on its way."""
        self._open = [event for event in self._open if event.lasting]
        self._queue = [firing for firing in self._queue if firing.cause is not None]

    def unfired(self, fired: set[str]) -> list[str]:
        """The names of events that never fired. A colleague nobody wrote to is not one."""
        events = self.events.values()
        return [e.name for e in events if e.name not in fired and e.actor == "author"]

    def _enqueue(self, firing: Firing) -> None:
        insort(self._queue, firing, key=lambda queued: queued.due)


async def handle(handler: Callable[..., object], ctx: Any, cause: object) -> object:
    """Call a handler, with what set it off if it has a parameter for that."""
    outcome = handler(ctx, cause) if wants_cause(handler) else handler(ctx)
    return await outcome if inspect.isawaitable(outcome) else outcome


def wants_cause(handler: Callable[..., object] | None) -> bool:
    """Whether a handler has a parameter for what set it off."""
    parameters = inspect.signature(handler).parameters.values() if handler else ()
    return sum(each.default is each.empty for each in parameters) > 1


def require_test(function: object, what: str) -> None:
    """Refuse an async function too: what it returns is always true."""
    if not callable(function) or inspect.iscoroutinefunction(function):
        raise TaskError(f"{what} must be a plain function, not async, that returns true or false.")


def time_of(when: datetime | time | timedelta | str) -> datetime | time | timedelta:
    """The argument of `ctx.at`, with text read as a time of day or as a date and time."""
    if isinstance(when, datetime | time | timedelta):
        return when
    try:
        if "-" in when[:5]:
            return datetime.fromisoformat(when)
        return time.fromisoformat(f"0{when}" if when[1:2] == ":" else when)
    except (TypeError, ValueError):
        raise TaskError(
            f'ctx.at cannot read {when!r}. Write "14:30", "2026-03-16T14:30" or a timedelta.'
        ) from None


def _moment(at: datetime | time | timedelta | None, now: datetime) -> datetime:
    if isinstance(at, time):
        at = datetime.combine(now.date(), at)
    if isinstance(at, datetime):
        return at if at.tzinfo else at.replace(tzinfo=now.tzinfo)
    return now + (at or timedelta())
