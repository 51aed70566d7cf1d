"""One start of a program in the sandbox: in the background, so that the shell stays free."""

import asyncio
import signal
import socket
from collections.abc import Mapping
from contextlib import suppress

from dayjob.agents.command.known import OUTPUT_PORT
from dayjob.agents.command.program import DRAIN_SECONDS, Output
from dayjob.sandbox import Terminal

_CHUNK_BYTES = 2**16
# A shell reports a signal as this much more than its number.
_SIGNALLED = 128
# The host takes three connections in this order: output, error output and the exit status.
_LAUNCH = """\
exec 3<>{host} 4<>{host} 5<>{host} || exit
{{
  exec 6> >(cat >&3 4>&- 5>&-) 7> >(cat >&4 3>&- 5>&- 6>&-) 3>&- 4>&-
  {command} >&6 2>&7 5>&- 6>&- 7>&-
  echo $? >&5
}} &>/dev/null &
"""


class GuestProgram(Output):
    """Always `stop` it, which ends every process of the sandbox."""

    def __init__(self, terminal: Terminal) -> None:
        super().__init__()
        self._terminal = terminal
        self._readers: list[asyncio.Task[None]] = []

    async def start(self, listener: socket.socket, command: str, env: Mapping[str, str]) -> None:
        """`listener` is the sandbox's `OUTPUT_PORT`."""
        listener.setblocking(False)
        with suppress(OSError):
            while True:  # Whatever connected on an earlier day is not this program.
                listener.accept()[0].close()
        host = f"/dev/tcp/127.0.0.1/{OUTPUT_PORT}"
        await self._terminal.launch(_LAUNCH.format(host=host, command=command), env)
        out, errors, status = (listener.accept()[0] for _ in range(3))
        reads = self._read(out, 1), self._read(errors, 2), self._read_status(status)
        self._readers = list(map(asyncio.create_task, reads))

    async def stop(self) -> None:
        try:
            if self.status is not None:
                await asyncio.wait(self._readers, timeout=DRAIN_SECONDS)
            await self._terminal.end_stage()
        finally:
            for reader in self._readers:
                reader.cancel()
            await asyncio.gather(*self._readers, return_exceptions=True)

    async def _read(self, source: socket.socket, descriptor: int) -> None:
        with source:
            while not self.flooded and (chunk := await _receive(source, _CHUNK_BYTES)):
                self.add(descriptor, chunk)

    async def _read_status(self, source: socket.socket) -> None:
        with source:
            text = (await _receive(source, 4)).strip()
        code = int(text) if text.isdigit() else _SIGNALLED + signal.SIGKILL
        self.status = _SIGNALLED - code if _SIGNALLED < code < _SIGNALLED + signal.NSIG else code
        self.over.set()


async def _receive(source: socket.socket, count: int) -> bytes:
    source.setblocking(False)
    with suppress(OSError):
        return await asyncio.get_running_loop().sock_recv(source, count)
    return b""
