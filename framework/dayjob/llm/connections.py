"""Clients that all the episodes on one event loop share."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable
from typing import Any, TypeVar

_T = TypeVar("_T")
_Close = Callable[[Any], Awaitable[object]]

_clients: dict[asyncio.AbstractEventLoop, dict[Hashable, tuple[Any, _Close]]] = {}


def shared(key: Hashable, create: Callable[[], _T], close: Callable[[_T], Awaitable[object]]) -> _T:
    clients = _clients.setdefault(asyncio.get_running_loop(), {})
    if key not in clients:
        clients[key] = create(), close
    client: _T = clients[key][0]
    return client


async def close_connections() -> None:
    """Call when this event loop's episodes are over. A later request opens new connections."""
    for client, close in _clients.pop(asyncio.get_running_loop(), {}).values():
        await close(client)
