"""Builds a seed's first world once. Later episodes run the hook, and take over its actions."""

from collections.abc import Awaitable, Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any

from msgspec.structs import replace

from dayjob.task.recorded_calls import HookRun, Recorder, outcome_of
from dayjob_services.core import Action, Blobs, World


@dataclass(frozen=True)
class Precedent:
    """The first hook of an earlier episode with the same task, seed and parameters.

    The world of an episode that follows it must read through to `blobs`.
    """

    run: HookRun
    journal: Sequence[Action]
    blobs: Blobs


class Follower(Recorder):
    """Records what a `Recorder` would, without the work of the services.

    From the first call that differs from the precedent's, every call is performed. So is each
    call to anything but the `services`, since only their whole state is in the journal.
    """

    def __init__(
        self, run: HookRun, world: World, precedent: Precedent, services: Collection[str]
    ) -> None:
        super().__init__(run, world)
        self._journal, self._services = precedent.journal, services
        self._ahead = precedent.run.answers[::-1]

    async def answer(self, call: str, arguments: str, perform: Callable[[], Awaitable[Any]]) -> Any:
        # While a call is performed, nothing is ahead: others may overlap it.
        ahead, self._ahead = self._ahead, []
        expected = ahead.pop() if ahead else None
        if expected is None or (expected.call, expected.fingerprint) != (call, arguments):
            return await super().answer(call, arguments, perform)
        world, start = self._world, len(self._world.journal)
        actions = self._journal[start : expected.until]
        if call.partition(".")[0] in self._services and not expected.raised:
            for action in actions:
                world.store.apply(action.changes)
                # A copy, because the hook's actions get their times when it returns.
                world.journal.append(replace(action, time=world.clock.now))
            self._run.answers.append(expected)
            self._ahead = ahead
            return outcome_of(expected)
        try:
            return await super().answer(call, arguments, perform)
        finally:
            changes = [each.changes for each in world.journal[start:]]
            if self._run.answers[-1] == expected and changes == [each.changes for each in actions]:
                self._ahead = ahead
