"""Time limits that do not count what other episodes did to the event loop or the machine."""

import asyncio
import math
import threading
import time
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager, suppress
from typing import Any
from weakref import WeakKeyDictionary

_TICK_SECONDS = 0.05
_USUAL_LATENESS_SECONDS = 0.015
_SHORTEST_SPAN_SECONDS = 0.005
_CROWDED_SHARE = 0.05
_MOST_SLOWDOWN = 8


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
    """Monotonic seconds, less those for which this event loop was stalled."""
    return _clock().now()


def seconds_queued(thread: int) -> float:
    """For how long a thread or process has waited for a core. Only Linux tells."""
    with suppress(OSError, IndexError):
        return int(_words_in(f"/proc/{thread}/schedstat")[1]) / 1e9
    return 0.0


def _words_in(path: str) -> list[bytes]:
    with open(path, "rb", buffering=0) as file:  # noqa: PTH123 (a Path costs more than the reading)
        return file.read().split()


class ThreadClock:
    """The time that a thread spends working or asleep, but not waiting for its turn to work.

    Read it often: each reading charges the span since the last. `rivals` counts the threads that
    run task code now.
    """

    def __init__(self, thread: threading.Thread, rivals: Callable[[], int]) -> None:
        self._thread, self._rivals = thread, rivals
        # On the loop's own thread, a stall of the loop is this thread's doing.
        self._wall = time.monotonic if thread is threading.current_thread() else _clock().now
        clock_of = getattr(time, "pthread_getcpuclockid", None)
        self._cpu_clock: int | None = clock_of(thread.ident) if clock_of else None
        self._total = 0.0
        self._queued: dict[int, float] = {}
        self._newly_queued()
        self._last = self._sample()

    def now(self) -> float:
        """Seconds charged so far."""
        if self._wall() - self._last[0] < _SHORTEST_SPAN_SECONDS:
            # Most code has ended by then, and a reading costs more than that code did.
            return self._total
        last, self._last = self._last, self._sample()
        wall, own, everyone = (new - old for new, old in zip(self._last, last, strict=True))
        charged = wall - self._newly_queued()
        if own > 0 and everyone - own > _CROWDED_SHARE * wall:
            # Waiting for the interpreter cannot be told from short naps, so only work counts.
            charged = 0
        # Code that naps for ever must still be stopped in a busy process.
        self._total += max(charged, own, wall / (_MOST_SLOWDOWN * max(self._rivals(), 1)))
        return self._total

    def _sample(self) -> tuple[float, float, float]:
        own = 0.0
        if self._cpu_clock is not None:
            with suppress(OSError):  # The thread has ended.
                own = time.clock_gettime(self._cpu_clock)
        return self._wall(), own, time.process_time()

    def _newly_queued(self) -> float:
        """The longest that the thread, or a program that it started, has waited since last time."""
        before = self._queued
        self._queued = {each: seconds_queued(each) for each in _family(self._thread.native_id or 0)}
        return max(0, *(now - before.get(each, 0) for each, now in self._queued.items()))


def _family(thread: int) -> Iterator[int]:
    yield thread
    with suppress(OSError):
        for child in _words_in(f"/proc/{thread}/task/{thread}/children"):
            yield from _family(int(child))


class TimeLimit:
    """A number of seconds that runs down from now, except while it is paused."""

    def __init__(self, seconds: float, clock: Callable[[], float] | None = None) -> None:
        self._now = clock or _clock().now
        self._lock = threading.RLock()
        self._ends = self._now() + seconds
        self._pauses = 0
        self._paused_at = 0.0

    @property
    def left(self) -> float:
        with self._lock:
            return self._ends - (self._paused_at if self._pauses else self._now())

    @property
    def is_up(self) -> bool:
        """Whether nothing is left, and nothing that paused it is still going on."""
        return self.left <= 0 and not self._pauses

    def extend(self, seconds: float) -> None:
        """Give more time, or take some away with a negative number."""
        with self._lock:
            self._ends += seconds

    @contextmanager
    def paused(self) -> Iterator[None]:
        with self._lock:
            if not self._pauses:
                self._paused_at = self._now()
            self._pauses += 1
        try:
            yield
        finally:
            with self._lock:
                self._pauses -= 1
                if not self._pauses:
                    self._ends += self._now() - self._paused_at

    async def covers(self, work: asyncio.Future[Any], every: float = math.inf) -> bool:
        """Wait for `work`, and say whether it ended in time. It is not cancelled."""
        while not work.done() and not self.is_up:
            await asyncio.wait([work], timeout=min(max(self.left, _TICK_SECONDS), every))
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
