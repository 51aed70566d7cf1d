"""The wire door: serve a service's protocols on sockets that someone else has bound."""

import asyncio
import socket
import ssl
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from dayjob_services.core.caller import acting_as

MAX_CONNECTIONS = 64
_HANDSHAKE_SECONDS = 10


@dataclass(frozen=True)
class Endpoint:
    """One protocol of one service.

    `hosts` and `port` are where clients look for it by default, and so where the sandbox puts it.
    `scheme` is `https` if they expect TLS there. `protocol` is called for each connection, and
    is the place to import a heavy library. `example` is a line of client code for `dayjob serve`
    to show, in which `{url}`, `{port}` and the agent's `{address}` are filled in.
    """

    name: str
    scheme: str
    hosts: tuple[str, ...]
    port: int
    protocol: Callable[[], asyncio.BaseProtocol]
    example: str = ""


class Listeners:
    """Accepts connections for one world. Whatever arrives acts as the agent."""

    def __init__(self) -> None:
        self._sockets: list[socket.socket] = []
        self._tasks: set[asyncio.Task[None]] = set()
        self._transports: list[asyncio.Transport] = []

    def add(
        self,
        endpoint: Endpoint,
        listener: socket.socket,
        tls: Callable[[], ssl.SSLContext] | None = None,
    ) -> None:
        """Take over a listening socket."""
        listener.setblocking(False)
        self._sockets.append(listener)
        asyncio.get_running_loop().add_reader(listener, self._accept, endpoint, listener, tls)

    async def close(self) -> None:
        loop = asyncio.get_running_loop()
        for listener in self._sockets:
            loop.remove_reader(listener)
            listener.close()
        self._sockets.clear()
        await self.disconnect()

    async def disconnect(self) -> None:
        """Drop every client, with whatever it had sent, and keep listening."""
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        for transport in self._transports:
            # Debian 12's Python, 3.11.2, raises this for a TLS transport that was closed twice.
            with suppress(AttributeError):
                transport.abort()
        self._transports.clear()
        await asyncio.sleep(0)

    def _accept(
        self, endpoint: Endpoint, listener: socket.socket, tls: Callable[[], ssl.SSLContext] | None
    ) -> None:
        try:
            connection, _ = listener.accept()
        except (BlockingIOError, ConnectionError):
            return
        except OSError:
            # Its other holder shut it down, so it would stay readable for ever.
            asyncio.get_running_loop().remove_reader(listener)
            return
        self._transports = [each for each in self._transports if not each.is_closing()]
        if len(self._transports) + len(self._tasks) >= MAX_CONNECTIONS:
            connection.close()
            return
        with acting_as("agent", endpoint.name):
            task = asyncio.create_task(self._connect(endpoint, connection, tls))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _connect(
        self,
        endpoint: Endpoint,
        connection: socket.socket,
        tls: Callable[[], ssl.SSLContext] | None,
    ) -> None:
        with suppress(OSError):
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            transport, _ = await asyncio.get_running_loop().connect_accepted_socket(
                endpoint.protocol,
                connection,
                ssl=tls() if tls else None,
                ssl_handshake_timeout=_HANDSHAKE_SECONDS if tls else None,
            )
            self._transports.append(transport)
