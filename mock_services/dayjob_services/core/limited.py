"""Runs readers of untrusted files and formulas in helper processes, under limits of their own.

A decoder is native code that cannot be interrupted, and a file of 2 KB can make it take all
memory. Helpers are reused, and what they answered is remembered by the request's digest.
"""

import atexit
import hashlib
import os
import pickle
import resource
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from multiprocessing.connection import Connection, Pipe
from time import process_time
from typing import Any, NamedTuple, TypeVar, cast

import psutil
from cachetools import LRUCache

from dayjob_services.core.errors import TooLargeError
from dayjob_services.core.waiting import off_the_clock

CPU_SECONDS = 60.0
MEMORY_BYTES = 2 * 2**30
_REMEMBERED_BYTES = 64 * 2**20
_MOST_HELPERS = 4
_WORN_OUT_BYTES = 256 * 2**20
_BOOT = f"import sys; sys.path[:] = sys.argv[2:]; from {__name__} import serve; serve(sys.argv[1])"
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
SENT_FROM_OUTSIDE = (signal.SIGKILL, signal.SIGTERM, signal.SIGHUP, signal.SIGINT)

_T = TypeVar("_T")


class HelperError(OSError):
    """A helper could not start, or was killed from outside. The input is not at fault."""


class OverLimitError(TooLargeError):
    """The input needs more time or memory than a helper has, or it crashes the decoder."""


class _Answer(NamedTuple):
    """`outcome` is a pickled pair of a value and an exception, so each caller gets a copy."""

    outcome: bytes
    cpu_seconds: float
    reusable: bool


_answers: LRUCache[bytes, bytes] = LRUCache(_REMEMBERED_BYTES, lambda each: len(each) + 200)
_answers_lock = threading.Lock()
_slots = threading.BoundedSemaphore(_MOST_HELPERS)
_idle: list["_Helper"] = []
_is_helper = threading.Event()
_lost: ContextVar[list[HelperError] | None] = ContextVar("lost_helpers", default=None)


@contextmanager
def noting_lost_helpers(errors: list[HelperError]) -> Iterator[None]:
    """Add each `HelperError` of the block to `errors`, also one that the block catches."""
    token = _lost.set(errors)
    try:
        yield
    finally:
        _lost.reset(token)


def run_limited(work: Callable[..., _T], *arguments: Any, cpu_seconds: float | None = None) -> _T:
    """`work(*arguments)` in a helper. `work` is a module's function of its arguments alone.

    Raises what it raised, `OverLimitError` or `HelperError`.
    """
    if _is_helper.is_set():
        return work(*arguments)
    seconds = cpu_seconds or CPU_SECONDS
    request = pickle.dumps((work, arguments, seconds, MEMORY_BYTES))
    key = hashlib.sha256(request).digest()
    if (outcome := _recall(key)) is None:
        with off_the_clock() as charge, _slots:
            # Another episode may have asked the same while this one waited.
            if (outcome := _recall(key)) is None:
                outcome, used, _ = _ask(request, seconds)
                charge(used)
                with _answers_lock, suppress(ValueError):  # too large to remember
                    _answers[key] = outcome
    value, error = pickle.loads(outcome)
    if error:
        raise error
    return cast(_T, value)


def _recall(key: bytes) -> bytes | None:
    with _answers_lock:
        return _answers.get(key)


def _ask(request: bytes, seconds: float) -> _Answer:
    with suppress(IndexError, HelperError):
        return _idle.pop().ask(request, seconds)
    try:
        return _Helper().ask(request, seconds)
    except HelperError as error:
        if (noted := _lost.get()) is not None:
            noted.append(error)
        raise


def _refusal(need: str, cpu_seconds: float) -> _Answer:
    return _Answer(pickle.dumps((None, OverLimitError(f"it needs {need}"))), cpu_seconds, False)


def _out_of_memory(limit: int) -> _Answer:
    return _refusal(f"more than {limit >> 20} MB of memory, or crashes its reader", 0)


class _Helper:
    def __init__(self) -> None:
        try:
            self._link, theirs = Pipe()
            with theirs:
                self._process = subprocess.Popen(
                    [sys.executable, "-P", "-c", _BOOT, str(theirs.fileno()), *sys.path],
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    env=os.environ | _ONE_THREAD,
                    pass_fds=[theirs.fileno()],
                    start_new_session=True,
                )
        except OSError as error:
            raise HelperError(f"A process for reading files could not start: {error}") from error

    def ask(self, request: bytes, seconds: float) -> _Answer:
        """Afterwards the helper is idle or closed."""
        answer, begun = None, False
        try:
            self._link.send_bytes(request)
            begun = self._link.recv()
            answer = self._link.recv()
        except (OSError, EOFError):
            status = self._process.wait()
            if not begun or -status in SENT_FROM_OUTSIDE:
                cause = "was killed" if begun else "could not start"
                raise HelperError(
                    f"A process for reading files {cause} (status {status})."
                ) from None
            late = -status == signal.SIGPROF
            need = f"more than {seconds:g} s of processor time"
            return _refusal(need, seconds) if late else _out_of_memory(MEMORY_BYTES)
        finally:
            if isinstance(answer, _Answer) and answer.reusable:
                _idle.append(self)
            else:
                self.close()
        if isinstance(answer, HelperError):
            raise answer
        return cast(_Answer, answer)

    def close(self) -> None:
        self._link.close()
        self._process.kill()
        self._process.wait()


@atexit.register
def close_helpers() -> None:
    """End the idle helpers. The next request starts a new one."""
    while _idle:
        _idle.pop().close()


os.register_at_fork(after_in_child=_idle.clear)


def serve(descriptor: str) -> None:
    """A helper's whole life. It ends when the other end of its link closes."""
    _is_helper.set()
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with Connection(int(descriptor)) as link, suppress(EOFError):
        while True:
            request = link.recv()
            link.send(True)
            link.send(_perform(*request))


def _perform(
    work: Callable[..., Any], arguments: tuple[Any, ...], seconds: float, memory: int
) -> _Answer | HelperError:
    # The host may already hold us to less.
    with suppress(ValueError):
        hard = resource.getrlimit(resource.RLIMIT_DATA)[1]
        resource.setrlimit(resource.RLIMIT_DATA, (memory, hard))
    started = process_time()
    # Nothing handles this signal, so it ends native code too.
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        outcome = pickle.dumps((work(*arguments), None))
    except MemoryError:
        return _out_of_memory(memory)
    except ImportError as error:
        return HelperError(f"A reader of files is not installed: {error}.")
    except Exception as error:
        outcome = pickle.dumps((None, error))
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    # What one file left allocated must not count against the next.
    reusable = psutil.Process().memory_info().rss < _WORN_OUT_BYTES
    return _Answer(outcome, process_time() - started, reusable)
