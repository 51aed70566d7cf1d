"""One start of an outside program, under its reaper."""

import asyncio
import os
import signal
import socket
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from dayjob_services.core import decode_text

MAX_OUTPUT_BYTES = 64 * 2**20
_KEPT_BYTES = 32_000
_REAPER = Path(__file__).with_name("reaper.py")
_CLEAN_UP_SECONDS = 10
DRAIN_SECONDS = 1
DETAIL_CHARACTERS = 2000


class Output:
    """What a program prints, and how it ends. `over` is set when it exits or prints too much."""

    def __init__(self) -> None:
        self.over = asyncio.Event()
        self.flooded = False
        self.status: int | None = None
        """After `stop`: the exit status, or minus the number of a signal."""
        self._tails = {1: bytearray(), 2: bytearray()}
        self._sizes = {1: 0, 2: 0}

    @property
    def last_words(self) -> str:
        """The end of its error output, or else of its output."""
        return (self.tail(2) or self.tail(1))[-DETAIL_CHARACTERS:]

    def tail(self, descriptor: int) -> str:
        """The end of what it printed on 1 or 2."""
        kept = self._tails[descriptor]
        left_out = self._sizes[descriptor] - len(kept)
        text = decode_text(kept).strip()
        return f"[{left_out:,} bytes left out]\n{text}" if left_out else text

    def add(self, fd: int, data: bytes) -> None:
        """Take in more of what it printed."""
        self._tails[fd] += data
        del self._tails[fd][:-_KEPT_BYTES]
        self._sizes[fd] += len(data)
        if sum(self._sizes.values()) > MAX_OUTPUT_BYTES:
            self.flooded = True
            self.over.set()


class Program(Output, asyncio.SubprocessProtocol):
    """Always `stop` a program that started."""

    def __init__(self) -> None:
        super().__init__()
        self._exited, self._drained = asyncio.Event(), asyncio.Event()

    async def start(self, command: str, stdin: Path, variables: Mapping[str, str]) -> None:
        """Run the command in a shell, with this file as its input and these further variables."""
        self._reaper, theirs = socket.socketpair()
        reaper = sys.executable, "-I", "-S", str(_REAPER), str(theirs.fileno()), command
        try:
            with theirs, stdin.open("rb") as source:
                self._transport, _ = await asyncio.get_running_loop().subprocess_exec(
                    lambda: self,
                    *reaper,
                    stdin=source,
                    env={**os.environ, **variables},
                    pass_fds=[theirs.fileno()],
                    start_new_session=True,
                )
        except BaseException:
            self._reaper.close()
            raise

    async def stop(self) -> None:
        """End it and all that it started, and set `status`."""
        try:
            with suppress(OSError):
                self._reaper.shutdown(socket.SHUT_WR)
            with suppress(TimeoutError):
                await asyncio.wait_for(self._exited.wait(), _CLEAN_UP_SECONDS)
            self.status = self._read_status()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._drained.wait(), DRAIN_SECONDS)
        finally:
            self._reaper.close()
            if self._exited.is_set():
                self._transport.close()

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        self.add(fd, data)

    def process_exited(self) -> None:
        self._exited.set()
        self.over.set()

    def connection_lost(self, exc: Exception | None) -> None:
        self._drained.set()

    def _read_status(self) -> int | None:
        """`None` if the reaper failed before it started anything."""
        lines: list[bytes] = []
        with suppress(OSError):
            lines = self._reaper.recv(64, socket.MSG_DONTWAIT).split()
        if len(lines) == 1:
            # The reaper was killed or stopped, so its work falls to us.
            for group in (int(lines[0]), self._transport.get_pid()):
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(group, signal.SIGKILL)
            return -signal.SIGKILL
        return int(lines[1]) if lines else None
