"""Runs an outside program, and kills all that it started once it or the run has ended.

It runs as a script, with only the standard library: `reaper.py DESCRIPTOR COMMAND`. The
descriptor is a socket to the run, which closes it to stop the program, or by dying. The reaper
writes two lines to it: the program's process id, and its exit status once nothing is left.
"""

import ctypes
import os
import select
import signal
import sys
from contextlib import suppress
from pathlib import Path

_PR_SET_CHILD_SUBREAPER = 36


def _children() -> list[int]:
    found = []
    for file in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError, IndexError):
            if int(file.read_bytes().rpartition(b")")[2].split()[1]) == os.getpid():
                found.append(int(file.parent.name))
    return found


def _kill(target: int) -> bool:
    try:
        os.kill(target, signal.SIGKILL)
    except (ProcessLookupError, PermissionError):
        return False
    return True


def _wait_for(program: int, run: int, woken: int) -> int:
    while True:
        while (ended := os.waitpid(-1, os.WNOHANG))[0]:
            if ended[0] == program:
                return os.waitstatus_to_exitcode(ended[1])
        ready, _, _ = select.select([run, woken], [], [])
        if run in ready or set(os.read(woken, 512)) != {signal.SIGCHLD}:
            return -signal.SIGKILL


def main(run: int, command: str) -> None:
    os.set_inheritable(run, False)
    if sys.platform == "linux":
        # A process that leaves its session or loses its parent then becomes our child.
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, *map(ctypes.c_ulong, (1, 0, 0, 0)))
    woken, wake = os.pipe()
    os.set_blocking(wake, False)
    signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
    for number in (signal.SIGCHLD, signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        signal.signal(number, lambda *_: None)
    defaults = signal.SIGPIPE, signal.SIGXFSZ
    program = os.posix_spawn(
        "/bin/sh", ["sh", "-c", command], os.environ, setpgroup=0, setsigdef=defaults
    )
    with suppress(OSError):
        os.write(run, b"%d\n" % program)
    status = _wait_for(program, run, woken)
    _kill(-program)
    while killed := [child for child in _children() if _kill(child)]:
        for child in killed:
            os.waitpid(child, 0)
    with suppress(OSError):
        os.write(run, b"%d\n" % status)


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2])
