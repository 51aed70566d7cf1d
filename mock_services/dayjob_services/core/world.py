"""One simulated office: a store, the journal of how it came to be, and the story clock."""

import hashlib
import threading
import uuid
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from copy import copy
from datetime import datetime, timedelta
from typing import Any

import msgspec

from dayjob_services.core.blobs import Blobs
from dayjob_services.core.caller import current_caller
from dayjob_services.core.clock import Clock, Pace
from dayjob_services.core.effects import Effect, Seen
from dayjob_services.core.errors import (
    ForbiddenError,
    InvalidError,
    LostReplyError,
    ServiceError,
    TooLargeError,
)
from dayjob_services.core.faults import FAULTS, fault_for, lost_reply_for
from dayjob_services.core.journal import Action, Actor
from dayjob_services.core.jsonable import jsonable
from dayjob_services.core.store import Store
from dayjob_services.core.stored import Stored
from dayjob_services.core.waiting import Postponed, result_of

Stamp = str | int
"""A time in a record: ISO text, or the number of an action whose time was not yet known."""

_TOOL_DOORS = ("tool", "shell")
"""Their time is charged once for each tool call, however many actions that journals."""
_HOOK_WINDOW = timedelta(minutes=1)
_HOOK_SPACING = timedelta(seconds=1)


class World:
    def __init__(self, seed: int = 0, blobs: Blobs | None = None) -> None:
        self.seed = seed
        self.blobs = Blobs() if blobs is None else blobs
        self.store = Store()
        self.clock = Clock()
        self.journal: list[Action] = []
        self.stage = 0
        self.turn = 0
        self.defects: list[str] = []
        """Tracebacks of our own bugs that a wire protocol had to answer as a server error."""
        self.pace: Pace | None = None
        """Set during a working day in which actions take time."""
        self.screen: Callable[[bytes], None] | None = None
        """Is shown each file that the agent sends, and may refuse it."""
        self.stored = Stored()
        """What the agent's own actions here have stored. Replayed ones do not count."""
        self._lock = threading.RLock()
        self._effects: list[Effect] | None = None
        self._ids_made = 0
        self._held_from: int | None = None
        self._agent_attempts: Counter[str] = Counter()
        self._agent_writes: Counter[str] = Counter()

    @property
    def actor(self) -> Actor:
        return current_caller().actor

    @contextmanager
    def transaction(
        self, service: str, operation: str, arguments: Mapping[str, Any], *, writes: bool
    ) -> Iterator[None]:
        """Journal the block as one action, all or nothing. An inner one joins the outer."""
        with self._lock:
            if self._effects is not None:
                yield
                return
            if refusal := self._no_room():
                raise TooLargeError(refusal)
            contents = self.blobs.bytes_put
            action = self._draft(service, operation, arguments, writes)
            effects = self._effects = []
            self._ids_made, postponed = 0, False
            if writes:
                self.store.begin()
            try:
                yield
                self._screen_attachments(action, effects)
                # Last, so that a struck action still shows what it tried to do.
                self._strike(action)
                action.changes = self.store.commit()
            except BaseException as error:
                self.store.rollback()
                postponed = isinstance(error, Postponed)
                action.outcome = "refused" if isinstance(error, ServiceError) else "failed"
                action.error = jsonable(str(error), self.blobs)
                effects = [effect for effect in effects if not isinstance(effect, Seen)]
                raise
            finally:
                self._effects = None
                if effects:
                    action.effects = msgspec.convert(
                        jsonable(effects, self.blobs), tuple[Effect, ...]
                    )
                lost = self._lost_reply(action)
                self._charge(action, contents)
                if not postponed:
                    self._append(action)
                    if action.actor == "agent" and action.door not in _TOOL_DOORS:
                        self.pass_action_time()
            if lost:
                raise lost

    def pass_action_time(self) -> None:
        """Let the time of one action pass, up to the end of the working day."""
        if pace := self.pace:
            self.clock.move_to(min(self.clock.now + pace.per_action, pace.ends))

    def note(
        self, service: str, operation: str, arguments: Mapping[str, Any], error: str | None = None
    ) -> None:
        """Journal something that touched no record. With an `error`, it was refused."""
        with self._lock:
            if self._no_room():
                return
            contents = self.blobs.bytes_put
            action = self._draft(service, operation, arguments, writes=False)
            if error is not None:
                action.outcome, action.error = "refused", jsonable(error, self.blobs)
            self._charge(action, contents)
            self._append(action)

    def refuse(
        self,
        service: str,
        operation: str,
        arguments: Mapping[str, Any],
        error: str,
        meant: Callable[[], object] | None,
    ) -> None:
        """Journal a call that a door turned away, with the effects of what it `meant` to do.

        That runs and is rolled back, so it must change nothing outside the store.
        """
        if meant is None:
            self.note(service, operation, arguments, error)
            return
        with suppress(ServiceError), self.transaction(service, operation, arguments, writes=True):
            with suppress(ServiceError):
                meant()
            raise InvalidError(error)

    def refused_since(self, seq: int) -> bool:
        """Whether an operation has journalled its error, so that its door need not."""
        return any(action.error or not action.ok for action in self.journal[seq:])

    def effect(self, effect: Effect) -> None:
        """Say what the current operation means. Say it before any check that may refuse it."""
        if self._effects is None:
            raise RuntimeError("An effect was declared outside an operation.")
        if self.actor == "agent" or not isinstance(effect, Seen):
            self._effects.append(effect)

    def declare_seen(self, shown: Iterable[tuple[str, str]]) -> None:
        """Declare one `Seen` for each container among these pairs of container and label."""
        if self.actor != "agent":
            return
        labels: dict[str, list[str]] = {}
        for container, label in shown:
            labels.setdefault(container, []).append(label)
        for container, within in labels.items():
            self.effect(Seen(container=container, labels=tuple(within)))

    def new_id(self) -> uuid.UUID:
        """An id that depends only on the seed and the journal so far. Use inside an operation."""
        self._ids_made += 1
        source = f"{self.seed}/{len(self.journal)}/{self._ids_made}"
        return uuid.UUID(bytes=hashlib.sha256(source.encode()).digest()[:16], version=4)

    def stamp(self, at: datetime | None = None) -> Stamp:
        """The time to keep in a record: `at`, or the current operation's. Read it with `when`."""
        if at is not None:
            return at.isoformat()
        return self.clock.now.isoformat() if self._held_from is None else len(self.journal)

    def when(self, stamp: Stamp) -> datetime:
        """The time that a `stamp` stands for."""
        if isinstance(stamp, str):
            return self.clock.localise(datetime.fromisoformat(stamp))
        return self.journal[stamp].time if stamp < len(self.journal) else self.clock.now

    def hold_time(self) -> None:
        """Leave the next actions' times open: a hook names its time only when it returns."""
        self._held_from = len(self.journal)

    def release_time(self, time: datetime) -> None:
        """Move the clock to `time`, and stamp the held actions, in order, just before it."""
        held = [] if self._held_from is None else self.journal[self._held_from :]
        self._held_from = None
        floor = self.clock.now if self.clock.started else None
        self.clock.move_to(time)
        now = self.clock.now
        window = _HOOK_WINDOW if floor is None else min(_HOOK_WINDOW, now - floor)
        spacing = min(_HOOK_SPACING, window // (len(held) + 1))
        for steps_back, action in enumerate(reversed(held), start=1):
            action.time = now - spacing * steps_back

    @property
    def settled(self) -> int:
        """How many actions have their final time, and so may be saved."""
        return len(self.journal) if self._held_from is None else self._held_from

    def set_faults(
        self,
        service: str,
        *,
        rate_limit: float = 0,
        errors: float = 0,
        first: int = 0,
        lost_replies: float = 0,
        first_lost: int = 0,
    ) -> None:
        """Fail these shares of the agent's operations on a service, and its next `first` ones.

        The share `lost_replies` of its writes, and its next `first_lost`, work but time out.
        """
        if not 0 <= lost_replies <= 1 or first_lost < 0:
            raise InvalidError("lost_replies is a share from 0 to 1, and first_lost is 0 or more.")
        if min(rate_limit, errors, first) < 0 or rate_limit + errors > 1:
            raise InvalidError("rate_limit and errors are shares: from 0, and at most 1 together.")
        plan = {"rate_limit": rate_limit, "errors": errors, "first": first}
        if lost_replies or first_lost:
            written = self._agent_writes[service]
            plan |= {"lost_replies": lost_replies, "first_lost": first_lost, "from_write": written}
        with self.transaction("world", "set_faults", {"service": service, **plan}, writes=True):
            self.store.put(FAULTS, service, {**plan, "from_attempt": self._agent_attempts[service]})

    def replay(self, actions: Iterable[Action]) -> None:
        """Apply recorded actions, which must continue this world's journal."""
        for action in actions:
            if action.seq != len(self.journal):
                raise ValueError(f"Action {action.seq} does not follow {len(self.journal) - 1}.")
            self.store.apply(action.changes)
            self.clock.move_to(action.time)
            self.stage, self.turn = action.stage, action.turn
            self._append(action)

    def fork(self) -> "World":
        """A scratch copy. Nothing done to it reaches this world or its blob store."""
        twin = World(self.seed, Blobs(self.blobs))
        with self._lock:
            twin.store, twin.clock = self.store.copy(), copy(self.clock)
            twin.journal, twin._agent_attempts = list(self.journal), copy(self._agent_attempts)
            twin._agent_writes = copy(self._agent_writes)
            twin.stage, twin.turn = self.stage, self.turn
        return twin

    def _draft(
        self, service: str, operation: str, arguments: Mapping[str, Any], writes: bool
    ) -> Action:
        caller = current_caller()
        return Action(
            seq=len(self.journal),
            time=self.clock.now,
            stage=self.stage,
            turn=self.turn,
            actor=caller.actor,
            door=caller.door,
            tool=caller.tool,
            service=service,
            operation=operation,
            arguments=jsonable(arguments, self.blobs),
            outcome="ok",
            writes=writes,
        )

    def _no_room(self) -> str | None:
        """A protocol has no turns to stop at. A tool call that has begun is journalled whole."""
        caller = current_caller()
        is_request = caller.actor == "agent" and caller.door not in _TOOL_DOORS
        return self.stored.refusal if is_request else None

    def _charge(self, action: Action, contents_before: int) -> None:
        if action.actor == "agent":
            records, contents = len(msgspec.json.encode(action)), self.blobs.bytes_put
            self.stored = self.stored.plus(records=records, contents=contents - contents_before)

    def _append(self, action: Action) -> None:
        self.journal.append(action)
        if action.actor == "agent":
            self._agent_attempts[action.service] += 1
            self._agent_writes[action.service] += _sent_or_edited(action)

    def _lost_reply(self, action: Action) -> LostReplyError | None:
        """Such an action stays `ok`, and its `error` is what the agent was told."""
        plan = action.actor == "agent" and self.store.get(FAULTS, action.service)
        if not (plan and _sent_or_edited(action)):
            return None
        lost = lost_reply_for(plan, self.seed, action.service, self._agent_writes[action.service])
        action.error = str(lost) if lost else None
        return lost

    def _screen_attachments(self, action: Action, effects: list[Effect]) -> None:
        if self.screen and action.actor == "agent":
            for file in (f for x in effects if not isinstance(x, Seen) for f in x.attachments):
                result_of(self.screen, self.blobs.get(file.digest))

    def _strike(self, action: Action) -> None:
        after_hours = self.pace and self.clock.now >= self.pace.ends
        if after_hours and action.actor == "agent" and action.door not in _TOOL_DOORS:
            raise ForbiddenError("The working day is over.")
        if action.actor == "agent" and (plan := self.store.get(FAULTS, action.service)):
            attempt = self._agent_attempts[action.service]
            if fault := fault_for(plan, self.seed, action.service, attempt):
                raise fault


def _sent_or_edited(action: Action) -> bool:
    return action.ok and bool(action.sent or action.edits)
