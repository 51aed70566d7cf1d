"""Slow work inside an operation, without a stall of the event loop that episodes share.

An operation is one synchronous transaction, so it cannot await. Instead it is rolled back, the
work is done in a thread, and the operation runs again with the result at hand.
"""

import asyncio
from collections.abc import Callable, Hashable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import Any, NamedTuple, Protocol, TypeVar, cast

_T = TypeVar("_T")
_results: ContextVar[dict[Hashable, Any] | None] = ContextVar("results", default=None)


class Postponed(BaseException):
    """The operation will run again, so this attempt is not journalled."""


class Slow(NamedTuple):
    """What a tool returns to have its last step, one operation, run by `without_blocking`."""

    operation: Callable[[], Any]


def result_of(work: Callable[[bytes], _T], job: bytes) -> _T:
    """`work(job)`, which must depend on `job` alone. It blocks only outside `without_blocking`."""
    results = _results.get()
    if results is None:
        return work(job)
    if (work, job) not in results:
        raise Postponed(work, job)
    result = results[work, job]
    if isinstance(result, BaseException):
        raise result
    return cast(_T, result)


async def without_blocking(operation: Callable[[], _T]) -> _T:
    """Run a single operation, again if need be, and await the slow work that it asks for."""
    results: dict[Hashable, Any] = {}
    token = _results.set(results)
    try:
        while True:
            try:
                return operation()
            except Postponed as postponed:
                wanted = postponed.args
            # A failure is raised inside the operation, which journals it.
            [results[wanted]] = await asyncio.gather(
                asyncio.to_thread(*wanted), return_exceptions=True
            )
    finally:
        _results.reset(token)


class Timer(Protocol):
    """The time limit of an agent, or of a piece of task code."""

    def paused(self) -> AbstractContextManager[None]: ...

    def extend(self, seconds: float) -> None: ...


_timer: ContextVar[Timer | None] = ContextVar("timer", default=None)


@contextmanager
def charged_to(timer: Timer | None) -> Iterator[None]:
    """Name the limit that `off_the_clock` stops, in this block and the tasks that it starts."""
    token = _timer.set(timer)
    try:
        yield
    finally:
        _timer.reset(token)


@contextmanager
def off_the_clock() -> Iterator[Callable[[float], None]]:
    """Stop the caller's time limit while work is done elsewhere, where others may delay it.

    Gives a function that charges the seconds which that work itself took.
    """
    if (timer := _timer.get()) is None:
        yield lambda _: None
    else:
        with timer.paused(), charged_to(None):
            yield lambda seconds: timer.extend(-seconds)
