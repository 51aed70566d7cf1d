"""Services of one world, usable alone in any test."""

import socket
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any, Self

from dayjob_services.core import (
    Action,
    Listeners,
    NotFoundError,
    Service,
    Tool,
    World,
    no_such,
)
from dayjob_services.core.registry import service_class

LOOPBACK = "127.0.0.1"


class MemoryFiles(dict[str, bytes]):
    """Stands in for a workspace: contents by path."""

    def read(self, path: str) -> bytes:
        if path not in self:
            raise NotFoundError(no_such("file", path, self))
        return self[path]

    def write(self, path: str, content: bytes) -> None:
        self[path] = content


class Office:
    """Mock services with all three doors.

    `office.notion` and the like are the author's APIs, and `office.call` runs an agent's tool.
    Inside `async with`, each wire protocol listens on a loopback port, without TLS. The servers
    share your event loop, so call a blocking client through `asyncio.to_thread`.
    """

    def __init__(
        self,
        services: Iterable[str],
        config: Mapping[str, Any] | None = None,
        *,
        time: datetime | None = None,
        world: World | None = None,
    ) -> None:
        self.world = world or World()
        if time is not None:
            self.world.clock.move_to(time)
        self.services: dict[str, Service] = {
            name: service_class(name)(self.world, config or {}) for name in services
        }
        self.files = MemoryFiles()
        self.ports: dict[str, int] = {}
        self.urls: dict[str, str] = {}
        self._listeners = Listeners()

    def __getattr__(self, name: str) -> Any:
        services = self.__dict__.get("services", {})
        if name not in services:
            raise AttributeError(no_such("service", name, services))
        return services[name].author()

    @property
    def journal(self) -> list[Action]:
        """Every action so far, oldest first."""
        return self.world.journal

    @property
    def tools(self) -> dict[str, Tool]:
        """The agent's tools by name."""
        services = self.services.values()
        return {tool.name: tool for service in services for tool in service.tools(self.files)}

    async def call(self, tool: str, /, **arguments: Any) -> Any:
        """Run a tool as the agent. A refusal raises `ServiceError`."""
        tools = self.tools
        if tool not in tools:
            raise NotFoundError(no_such("tool", tool, tools))
        return (await tools[tool].call(self.world, arguments)).value

    async def __aenter__(self) -> Self:
        for service in self.services.values():
            for endpoint in service.endpoints():
                listener = socket.create_server((LOOPBACK, 0))
                port = self.ports[endpoint.name] = listener.getsockname()[1]
                scheme = "http" if endpoint.scheme == "https" else endpoint.scheme
                self.urls[endpoint.name] = f"{scheme}://{LOOPBACK}:{port}"
                self._listeners.add(endpoint, listener)
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._listeners.close()
