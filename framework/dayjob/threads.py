"""Run users' code away from the event loop, so that code which blocks or hangs harms no one."""

import asyncio
import contextvars
import ctypes
import signal
import sys
import threading
import traceback
from collections.abc import Awaitable, Callable, Coroutine
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from types import FrameType
from typing import Any, Generic, TypeVar

from dayjob.crashes import CRASH_LOG
from dayjob.timing import ThreadClock, TimeLimit
from dayjob_services.core.waiting import charged_to

_MAX_IDLE_THREADS = 16
_GRACE_SECONDS = 0.2
_READING_SECONDS = 0.1

_T = TypeVar("_T")


class HungError(Exception):
    """The code did not return in time. `stack` shows where it was."""

    def __init__(self, seconds: float, stack: str) -> None:
        super().__init__(f"did not return within {seconds:g} s and was stopped")
        self.stack = stack


class _Abandoned(BaseException):
    """Raised inside code that nobody waits for any more."""


class _Job(Generic[_T]):
    def __init__(self, work: Callable[[], Awaitable[_T]]) -> None:
        self.work = work
        self.home = asyncio.get_running_loop()
        self.outcome: Future[_T] = Future()
        self.outcome.set_running_or_notify_cancel()
        self.task: asyncio.Task[None] | None = None
        self.abandoned = False


_current_job: contextvars.ContextVar[_Job[Any]] = contextvars.ContextVar("job")
_idle: list["_Worker"] = []
_inline = threading.Event()


class _Worker(threading.Thread):
    """A daemon thread with an event loop of its own, for one job at a time."""

    def __init__(self) -> None:
        super().__init__(name="dayjob-user-code", daemon=True)
        self.loop = asyncio.new_event_loop()
        self._handover = threading.Lock()
        self.start()

    def run(self) -> None:
        with suppress(_Abandoned):
            try:
                self.loop.run_forever()
            finally:
                self.loop.close()

    def take(self, job: _Job[Any]) -> None:
        self.loop.call_soon_threadsafe(self._start, job, context=contextvars.copy_context())

    def _start(self, job: _Job[Any]) -> None:
        job.task = self.loop.create_task(self._perform(job))

    async def _perform(self, job: _Job[Any]) -> None:
        _current_job.set(job)
        value, failure = None, None
        try:
            value = await job.work()
        except (SystemExit, KeyboardInterrupt, asyncio.CancelledError) as error:
            # As they are, these would stop the caller's loop instead of failing this job.
            failure = RuntimeError(f"the code raised {error!r}").with_traceback(error.__traceback__)
        except BaseException as error:
            failure = error  # type: ignore[assignment]
        leftovers = asyncio.all_tasks() - {job.task}
        for task in leftovers:
            task.cancel()
        with self._handover:
            if job.abandoned or leftovers or len(_idle) >= _MAX_IDLE_THREADS:
                self.loop.call_soon(self.loop.stop)
            else:
                _idle.append(self)
            if failure is None or job.abandoned:
                job.outcome.set_result(value)
            else:
                job.outcome.set_exception(failure)

    def abandon(self, job: _Job[Any]) -> None:
        with self._handover:
            if job.outcome.done():
                return
            job.abandoned = True
            self.loop.call_soon_threadsafe(lambda: job.task and job.task.cancel())
        interrupter = threading.Timer(_GRACE_SECONDS, self._interrupt, [job])
        interrupter.daemon = True
        interrupter.start()

    def _interrupt(self, job: _Job[Any]) -> None:
        """Break a busy loop. A thread that sleeps in C code gets this when it wakes."""
        with self._handover:
            if not job.outcome.done() and self.ident is not None:
                ctypes.pythonapi.PyThreadState_SetAsyncExc(
                    ctypes.c_ulong(self.ident), ctypes.py_object(_Abandoned)
                )

    def stack(self) -> str:
        frame = sys._current_frames().get(self.ident or 0)
        return "".join(traceback.format_stack(frame, limit=4)) if frame else ""


async def run_in_thread(
    work: Callable[[], Awaitable[_T]], seconds: float | None = None, name: str = ""
) -> _T:
    """Await `work()` in another thread. Raises `HungError` after `seconds` of its own time.

    `name` is the same whenever the episode comes to this code. If the code takes the process
    down, it raises `CrashError` in the next one.
    """
    if seconds is not None and _inline.is_set() and not any(signal.getitimer(signal.ITIMER_REAL)):
        return await _run_under_alarm(work, seconds, name)
    try:
        worker = _idle.pop()
    except IndexError:
        worker = _Worker()
    limit = None if seconds is None else _limit_for(worker, seconds)
    job = _Job(work if limit is None else partial(_timed, work, limit, name))
    worker.take(job)
    outcome = asyncio.wrap_future(job.outcome)
    try:
        if limit and not await limit.covers(outcome, every=_READING_SECONDS):
            raise HungError(seconds or 0, worker.stack())
        return await outcome
    finally:
        worker.abandon(job)
        outcome.cancel()


def _limit_for(thread: threading.Thread, seconds: float) -> TimeLimit:
    return TimeLimit(seconds, ThreadClock(thread, partial(len, CRASH_LOG)).now)


async def _timed(work: Callable[[], Awaitable[_T]], limit: TimeLimit, name: str) -> _T:
    with CRASH_LOG.running(name), charged_to(limit):
        return await work()


def run_timed_code_inline() -> None:
    """For a process with one episode: only on the main thread can an alarm stop C code."""
    _inline.set()


async def _run_under_alarm(work: Callable[[], Awaitable[_T]], seconds: float, name: str) -> _T:
    stacks: list[str] = []
    limit = _limit_for(threading.current_thread(), seconds)

    async def perform() -> _T:
        try:
            return await _timed(work, limit, name)
        except (SystemExit, KeyboardInterrupt) as error:
            raise RuntimeError(f"the code raised {error!r}") from error

    def ring(_: int, frame: FrameType | None) -> None:
        if not limit.is_up:
            return
        if asyncio.current_task() is task:
            stacks.append("".join(traceback.format_stack(frame, limit=4)))
            raise _Abandoned
        stacks.append("")
        task.get_loop().call_soon_threadsafe(task.cancel)

    task = asyncio.create_task(perform())
    signal.signal(signal.SIGALRM, ring)
    signal.setitimer(signal.ITIMER_REAL, _READING_SECONDS, _READING_SECONDS)
    try:
        return await task
    except (_Abandoned, asyncio.CancelledError):
        if not stacks:
            raise
        raise HungError(seconds, stacks[0]) from None
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def raise_if_abandoned() -> None:
    """Stop code that was given up on before it can touch its episode."""
    job = _current_job.get(None)
    if job is not None and job.abandoned:
        raise _Abandoned


async def run_on_episode_loop(work: Callable[[], Coroutine[Any, Any, _T]]) -> _T:
    """From inside `run_in_thread`, await `work()` on the event loop that started the job."""
    raise_if_abandoned()
    job = _current_job.get(None)
    if job is None or job.home is asyncio.get_running_loop():
        return await work()
    return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work(), job.home))


def run_to_end(work: Coroutine[Any, Any, _T]) -> _T:
    """`asyncio.run`, also where a loop is running already, as in a notebook."""
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(asyncio.run, work).result()
    return asyncio.run(work)
