"""The host's end of the socket to a supervisor. Nothing that comes back is trusted."""

import asyncio
import marshal
import socket
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, Self

from dayjob.errors import InfraError
from dayjob.sandbox import limits
from dayjob.sandbox.supervisor import LENGTH, MOST_SLOWDOWN, REPLY, STOPS
from dayjob_services.core import Endpoint, encode_text
from dayjob_services.core.limited import SENT_FROM_OUTSIDE

Address = tuple[str, int]
Places = Sequence[tuple[Address, Endpoint]]

KILLED = 137
_START_SECONDS = 120
_GRACE_SECONDS = 20


class CommandOutcome(NamedTuple):
    """`stop` names the limit that ended the command, or is `lost` if the supervisor was.

    `seconds` is how long it ran, less the time for which it waited for a core.
    """

    code: int
    stop: str = ""
    processes_remain: bool = False
    stdout: bytes = b""
    stderr: bytes = b""
    seconds: float = 0.0


_LOST = CommandOutcome(KILLED, "lost")


def setup_message(addresses: Sequence[Address]) -> bytes:
    """A supervisor's first message: its limits, and the addresses to listen on."""
    return _message({"limits": limits.LIMITS._asdict(), "addresses": list(addresses)})


def _message(content: Mapping[str, Any]) -> bytes:
    encoded = marshal.dumps(dict(content))
    return LENGTH.pack(len(encoded)) + encoded


class Link:
    """A running supervisor, which takes one command at a time."""

    def __init__(self, process: asyncio.subprocess.Process, channel: socket.socket) -> None:
        self._process, self._channel = process, channel
        self._killed_here = False
        self.listeners: list[tuple[Endpoint, socket.socket]] = []
        """One for each place asked for. Whoever takes them closes them."""
        self.spare: list[socket.socket] = []
        """One for each spare address. They are closed with the link."""

    @classmethod
    async def start(
        cls, command: Sequence[str], folder: Path, places: Places, spare: Sequence[Address] = ()
    ) -> Self:
        ours, theirs = socket.socketpair()
        ours.setblocking(False)
        with theirs, (log := folder.with_name("supervisor.log")).open("wb") as errors:
            try:
                process = await asyncio.create_subprocess_exec(
                    *command,
                    stdin=theirs.fileno(),
                    stdout=asyncio.subprocess.DEVNULL,
                    stderr=errors,
                    cwd=folder,
                    env={},
                    start_new_session=True,
                )
            except BaseException:
                ours.close()
                raise
        link = cls(process, ours)
        try:
            async with asyncio.timeout(_START_SECONDS):
                await link._set_up(places, spare)
        except BaseException as error:
            await link.close()
            if not isinstance(error, OSError | EOFError):
                raise
            cause = log.read_text(errors="replace").strip().rpartition("\n")[2] or repr(error)
            raise InfraError(f"The sandbox could not start: {cause}") from error
        return link

    @property
    def alive(self) -> bool:
        return self._process.returncode is None and self._channel.fileno() >= 0

    @property
    def killed_from_outside(self) -> bool:
        """Whether a signal ended it that we did not send. bubblewrap reports one as 128 more."""
        status = self._process.returncode or 0
        signal = -status if status < 0 else status - 128
        return signal in SENT_FROM_OUTSIDE and not self._killed_here

    async def run(self, command: str, env: Mapping[str, str], seconds: float) -> CommandOutcome:
        """Cancelling this kills the command."""
        variables = {encode_text(name): encode_text(value) for name, value in env.items()}
        order = {"command": encode_text(command), "env": variables, "seconds": float(seconds)}
        sent = asyncio.Event()
        exchange = asyncio.create_task(self._exchange(order, seconds, sent))
        try:
            return await asyncio.shield(exchange)
        except asyncio.CancelledError:
            try:
                if sent.is_set():
                    with suppress(OSError):
                        self._channel.send(_message({"cancel": True}))
                    await asyncio.wait([exchange], timeout=_GRACE_SECONDS)
            finally:
                if exchange.cancel():
                    await asyncio.wait([exchange])
                    await self.close()
            raise

    async def clear(self) -> None:
        """Kill every process but the supervisor."""
        try:
            await self._exchange({"clear": True}, 0, asyncio.Event())
        except asyncio.CancelledError:
            await self.close()
            raise

    async def close(self) -> None:
        """The supervisor ends when its socket does, and the sandbox's processes end with it."""
        for each in (self._channel, *self.spare):
            each.close()
        try:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._process.wait(), _GRACE_SECONDS)
        finally:
            if self._process.returncode is None:
                self._killed_here = True
                with suppress(ProcessLookupError):
                    self._process.kill()
        await self._process.wait()

    async def _set_up(self, places: Places, spare: Sequence[Address]) -> None:
        loop = asyncio.get_running_loop()
        addresses = [*(at for at, _ in places), *spare]
        await loop.sock_sendall(self._channel, setup_message(addresses))
        readable = asyncio.Event()
        loop.add_reader(self._channel, readable.set)
        try:
            await readable.wait()
        finally:
            loop.remove_reader(self._channel)
        ready, descriptors, _, _ = socket.recv_fds(self._channel, 1, len(addresses))
        sockets = [socket.socket(fileno=descriptor) for descriptor in descriptors]
        if not ready or len(sockets) != len(addresses):
            raise EOFError("it did not hand over its ports")
        self.listeners = [(each, at) for (_, each), at in zip(places, sockets, strict=False)]
        self.spare = sockets[len(places) :]

    async def _exchange(
        self, order: Mapping[str, Any], seconds: float, sent: asyncio.Event
    ) -> CommandOutcome:
        try:
            async with asyncio.timeout(seconds * MOST_SLOWDOWN + _GRACE_SECONDS):
                await asyncio.get_running_loop().sock_sendall(self._channel, _message(order))
                sent.set()
                code, stop, remain, used, *sizes = REPLY.unpack(await self._receive(REPLY.size))
                if stop < len(STOPS) and max(sizes) <= limits.LIMITS.output:
                    out, err = [await self._receive(size) for size in sizes]
                    return CommandOutcome(code, STOPS[stop], remain, out, err, used)
        except (OSError, EOFError):
            pass
        await self.close()
        return _LOST

    async def _receive(self, count: int) -> bytes:
        loop, received = asyncio.get_running_loop(), bytearray()
        while len(received) < count:
            if not (chunk := await loop.sock_recv(self._channel, count - len(received))):
                raise EOFError
            received += chunk
        return bytes(received)
