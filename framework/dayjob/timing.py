"""Time limits that do not count what other episodes did to the event loop."""

import asyncio
import time
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager
from typing import Any
from weakref import WeakKeyDictionary

_TICK_SECONDS = 0.05
_USUAL_LATENESS_SECONDS = 0.015


class _FairClock:
    """A monotonic clock that stands still while its event loop is stalled."""

    def __init__(self) -> None:
        self._stalled = 0.0
        self._schedule()

    def now(self) -> float:
        return min(time.monotonic(), self._due + _USUAL_LATENESS_SECONDS) - self._stalled

    def _schedule(self) -> None:
        self._due = time.monotonic() + _TICK_SECONDS
        asyncio.get_running_loop().call_later(_TICK_SECONDS, self._tick)

    def _tick(self) -> None:
        self._stalled += max(0.0, time.monotonic() - self._due - _USUAL_LATENESS_SECONDS)
        self._schedule()


_clocks: WeakKeyDictionary[asyncio.AbstractEventLoop, _FairClock] = WeakKeyDictionary()


def _clock() -> _FairClock:
    loop = asyncio.get_running_loop()
    return _clocks.get(loop) or _clocks.setdefault(loop, _FairClock())


def fair_time() -> float:
    return _clock().now()


class TimeLimit:
    """A number of seconds that runs down from now, except while it is paused."""

    def __init__(self, seconds: float) -> None:
        self._now = _clock().now
        self._ends = self._now() + seconds
        self._pauses = 0
        self._paused_at = 0.0

    @property
    def left(self) -> float:
        return self._ends - (self._paused_at if self._pauses else self._now())

    def extend(self, seconds: float) -> None:
        self._ends += seconds

    @contextmanager
    def paused(self) -> Iterator[None]:
        if not self._pauses:
            self._paused_at = self._now()
        self._pauses += 1
        try:
            yield
        finally:
            self._pauses -= 1
            if not self._pauses:
                self._ends += self._now() - self._paused_at

    async def covers(self, work: asyncio.Future[Any]) -> bool:
        """Wait for `work`, and say whether it ended in time. It is not cancelled."""
        while not work.done() and (self.left > 0 or self._pauses):
            await asyncio.wait([work], timeout=max(self.left, _TICK_SECONDS))
        return work.done()


async def first_of(*work: Coroutine[Any, Any, object]) -> None:
    """Run these until one ends, then cancel the rest. Raises what that one raised."""
    tasks = [asyncio.create_task(each) for each in work]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
    for task in done:
        task.result()
