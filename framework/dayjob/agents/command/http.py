"""MCP's streamable HTTP transport, inside the running event loop."""

import asyncio
import socket
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import Any

import uvicorn
from mcp.server.lowlevel import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.server.transport_security import TransportSecuritySettings
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.types import Receive, Scope, Send

_INVALID_REQUEST = -32600
_SHUTDOWN_SECONDS = 1


class _EmbeddedServer(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield


def refusal(status: int, message: str, headers: dict[str, str] | None = None) -> Response:
    """An HTTP error in the form that an MCP client shows to its user."""
    error = {"code": _INVALID_REQUEST, "message": message}
    return JSONResponse({"jsonrpc": "2.0", "id": None, "error": error}, status, headers)


@asynccontextmanager
async def over_http(
    server: Server[Any],
    listener: socket.socket,
    refuse: Callable[[Request], Response | None],
    max_body_bytes: int,
    security: TransportSecuritySettings | None = None,
) -> AsyncIterator[None]:
    """Serve on `listener`, and close it. `refuse` sees each request before its body is read."""
    # Stateless, because the newest protocol has no sessions: an address names the episode.
    manager = StreamableHTTPSessionManager(
        server,
        json_response=True,
        stateless=True,
        security_settings=security,
        max_request_body_size=max_body_bytes,
    )

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        await (refuse(Request(scope)) or manager.handle_request)(scope, receive, send)

    web = _EmbeddedServer(
        uvicorn.Config(
            app,
            lifespan="off",
            ws="none",
            proxy_headers=False,
            log_config=None,
            log_level="critical",
            timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
        )
    )

    async def serve() -> None:
        async with manager.run():
            await web.serve([listener])

    with listener:
        # Connections inherit it. Without it each answer waits for a delayed acknowledgement.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        serving = asyncio.create_task(serve())
        try:
            yield
        finally:
            web.should_exit = True
            await asyncio.shield(serving)
