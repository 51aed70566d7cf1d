"""Finds the piece of task code that took its process down, so that only that piece fails.

A checker may open the agent's file with a library that crashes, hangs in native code or takes all
memory. A worker keeps the name of the running code in a file, which its pool can still read then.
"""

import itertools
import os
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import NamedTuple

_RECORD_BYTES = 1024


class CrashError(Exception):
    """This code took its process down when it last ran, so it is not run again."""


class Running(NamedTuple):
    """`number` tells one run of the same code from the next."""

    number: int
    name: str


class CrashLog:
    """Has the oldest running code in the file `descriptor`, once that is set."""

    def __init__(self) -> None:
        self.descriptor: int | None = None
        self.known: Mapping[str, str] = {}
        """What happened to the process, by the name of the code that did it."""
        self._running: dict[int, str] = {}
        self._numbers = itertools.count()
        self._lock = threading.Lock()

    def __len__(self) -> int:
        return len(self._running)

    @contextmanager
    def running(self, name: str) -> Iterator[None]:
        """Note that this code runs. Raises `CrashError` if it is known to crash."""
        name = ascii(name)[: _RECORD_BYTES - 30]
        if name in self.known:
            raise CrashError(self.known[name])
        number = next(self._numbers)
        try:
            with self._lock:
                self._running[number] = name
                self._write()
            yield
        finally:
            with self._lock:
                self._running.pop(number, None)
                self._write()

    def _write(self) -> None:
        if self.descriptor is not None:
            record = next((f"{number} {name}" for number, name in self._running.items()), "")
            with suppress(OSError):  # A full disk is no fault of the code.
                os.pwrite(self.descriptor, record.encode().ljust(_RECORD_BYTES), 0)


def last_running(descriptor: int) -> Running | None:
    """The code that a worker's `CrashLog` names now."""
    number, _, name = os.pread(descriptor, _RECORD_BYTES, 0).decode().strip().partition(" ")
    return Running(int(number), name) if number.isdigit() else None


CRASH_LOG = CrashLog()
