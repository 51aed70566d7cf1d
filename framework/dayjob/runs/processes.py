"""Starts a worker's process: a new interpreter, or a spare that the command forked at its start.

A spare has the command's imports, which take as long as dozens of small episodes.
"""

import os
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NoReturn

from dayjob.runs import worker

_MAX_SPARES = 8
# Every job plays episodes. Importing them later would look like load, and add workers.
_BOOT = (
    "import gc, sys; gc.disable(); sys.path[:] = sys.argv[5:]; import dayjob.episode.episode; "
    "from dayjob.runs.worker import main; main(*map(int, sys.argv[1:5]))"
)

_spares: list["WorkerProcess"] = []


class _Forked:
    """What a pool uses of a `subprocess.Popen`, for a forked child."""

    def __init__(self, pid: int) -> None:
        self.pid = pid
        self._status: int | None = None

    def poll(self, flags: int = os.WNOHANG) -> int | None:
        try:
            if self._status is None and (ended := os.waitpid(self.pid, flags))[0]:
                self._status = os.waitstatus_to_exitcode(ended[1])
        except ChildProcessError:  # Whoever started the command has SIGCHLD ignored.
            self._status = 0
        return self._status

    def wait(self) -> int:
        return self.poll(0) or 0

    def send_signal(self, number: int) -> None:
        if self.poll() is None:
            os.kill(self.pid, number)


class WorkerProcess:
    """`link` leads to it. It writes to `stack` if it crashes, and its running code to `crash_log`.

    It has a session of its own, so Ctrl-C reaches it only through its pool.
    """

    def __init__(
        self, *, alone: bool = False, hash_seed: int | None = None, fork: bool = False
    ) -> None:
        self.link, theirs = socket.socketpair()
        self.stack = tempfile.TemporaryFile("w+", errors="replace")  # noqa: SIM115
        self.crash_log = tempfile.TemporaryFile()  # noqa: SIM115
        files = theirs.fileno(), self.stack.fileno(), self.crash_log.fileno()
        self.child: _Forked | subprocess.Popen[bytes]
        with theirs:
            if fork:
                self.child = _Forked(os.fork() or self._wait_for_work(theirs, files))
                return
            self.child = subprocess.Popen(
                [sys.executable, "-P", "-c", _BOOT, *map(str, (*files, int(alone))), *sys.path],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL if hash_seed else 2,
                env=os.environ | {"PYTHONHASHSEED": str(hash_seed)} if hash_seed else None,
                pass_fds=files,
                start_new_session=True,
            )

    def kill(self) -> int:
        """Returns its exit status, which is its own if it had ended already."""
        self.child.send_signal(signal.SIGKILL)
        return self.child.wait()

    def _close_files(self) -> None:
        for file in (self.link, self.stack, self.crash_log):
            file.close()

    def _wait_for_work(self, link: socket.socket, files: tuple[int, int, int]) -> NoReturn:
        """The life of a spare. It must never return into the command that forked it."""
        try:
            os.setsid()
            # A worker sees that the command is gone only if no other holds the command's end.
            self.link.close()
            for earlier in _spares:
                earlier._close_files()
            _spares.clear()
            with open(os.devnull, "rb") as nothing:  # noqa: PTH123
                os.dup2(nothing.fileno(), 0)
            os.dup2(2, 1)
            if link.recv(1, socket.MSG_PEEK):
                worker.main(*files, alone=False)
        except Exception:
            traceback.print_exc()
        finally:
            os._exit(1)


def start_process(*, alone: bool, hash_seed: int | None) -> WorkerProcess:
    """A process that runs `worker.main`. One for a single job shares nothing with the command."""
    if _spares and not (alone or hash_seed):
        return _spares.pop()
    return WorkerProcess(alone=alone, hash_seed=hash_seed)


@contextmanager
def spare_processes(count: int) -> Iterator[None]:
    """Fork spares for the pools in this block, where that is safe.

    Only for a process that has run no user's code yet, and holds no lock and no event loop.
    """
    try:
        if sys.platform == "linux" and threading.active_count() == 1:
            with suppress(OSError):  # A pool that needs the process meets the error again.
                for _ in range(min(count, _MAX_SPARES)):
                    _spares.append(WorkerProcess(fork=True))
        yield
    finally:
        while _spares:
            (spare := _spares.pop()).kill()
            spare._close_files()
