"""An OpenEnv server over any tasks."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
from aiohttp import web
from aiohttp.typedefs import Handler

from dayjob.serving.env.environment import TrainingSource
from dayjob.serving.guard import IDLE_SECONDS, MAX_EPISODES, Guard, RefusedError
from dayjob.serving.openenv.clients import HttpClients
from dayjob.serving.openenv.description import documents
from dayjob.serving.openenv.protocol import ProtocolError, Reset, StepRequest, parse
from dayjob.serving.openenv.websocket import Connection
from dayjob_services.office import LOOPBACK

_SHUTDOWN_SECONDS = 5.0


@dataclass(frozen=True)
class OpenEnvServer:
    """`url` is the `base_url` for a client."""

    url: str
    task_ids: list[str]


@asynccontextmanager
async def serve_openenv(
    *tasks: str | Path,
    host: str = LOOPBACK,
    port: int = 0,
    token: str | None = None,
    allowed_hosts: Sequence[str] = (),
    max_episodes: int = MAX_EPISODES,
    idle_timeout: float = IDLE_SECONDS,
    **settings: Any,
) -> AsyncIterator[OpenEnvServer]:
    """Serve these task ids, families and folders. Episodes still open at the end are unscored."""
    guard = Guard(host, port, token, allowed_hosts, max_episodes, idle_timeout)
    with (
        guard.listen() as listener,
        closing(TrainingSource(tasks, guard.place, **settings)) as source,
    ):
        server = _Server(source, guard)
        runner = web.AppRunner(server.app(), access_log=None, shutdown_timeout=_SHUTDOWN_SECONDS)
        await runner.setup()
        sweeping = asyncio.create_task(server.clients.sweep_until(server.stopping))
        try:
            await web.SockSite(runner, listener).start()
            yield OpenEnvServer(guard.url_of(listener), list(source.tasks))
        finally:
            server.stopping.set()
            await runner.cleanup()
            await sweeping
            await server.clients.close()


class _RpcRequest(msgspec.Struct):
    id: int | str | None = None
    method: str | None = None


class _Server:
    def __init__(self, source: TrainingSource, guard: Guard) -> None:
        self._source, self._guard = source, guard
        self._documents = documents(list(source.tasks))
        self.clients = HttpClients(source, guard.idle_seconds)
        self.stopping = asyncio.Event()

    def app(self) -> web.Application:
        app = web.Application(
            middlewares=[self._guarded], client_max_size=self._guard.max_body_bytes
        )
        app.add_routes(
            [
                web.get("/ws", self._connect),
                web.post("/reset", self._reset),
                web.post("/step", self._step),
                web.get("/state", self._state),
                web.post("/mcp", self._mcp),
                *(web.get(path, self._document) for path in self._documents),
            ]
        )
        return app

    @web.middleware
    async def _guarded(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            self._guard.admit(request.headers)
            return await handler(request)
        except web.HTTPRequestEntityTooLarge:
            return _refusal(self._guard.too_large())
        except RefusedError as refusal:
            return _refusal(refusal)
        except ProtocolError as error:
            return _json(error.body, error.status)

    async def _connect(self, request: web.Request) -> web.StreamResponse:
        return await Connection(self._source, self._guard).serve(request, self.stopping)

    async def _reset(self, request: web.Request) -> web.Response:
        asked = parse(await request.read(), Reset)
        with self.clients.use(asked.episode_id, create=True) as client:
            return _json(await client.reset(asked))

    async def _step(self, request: web.Request) -> web.Response:
        asked = parse(await request.read(), StepRequest)
        with self.clients.use(asked.episode_id) as client:
            return _json(await client.step(asked.action))

    async def _state(self, request: web.Request) -> web.Response:
        with self.clients.use(request.query.get("episode_id")) as client:
            return _json(client.state)

    async def _document(self, request: web.Request) -> web.Response:
        return _json(self._documents[request.path])

    async def _mcp(self, request: web.Request) -> web.Response:
        """OpenEnv requires this route. A tool call through it would have no step to be paid at."""
        asked = parse(await request.read(), _RpcRequest)
        error = {
            "code": -32601 if asked.method else -32600,
            "message": "Call tools with step. For an MCP server, use `dayjob serve --mcp`.",
        }
        return _json({"jsonrpc": "2.0", "id": asked.id, "error": error})


def _json(value: Any, status: int = 200) -> web.Response:
    body = msgspec.json.encode(value)
    return web.Response(body=body, status=status, content_type="application/json")


def _refusal(refusal: RefusedError) -> web.Response:
    response = _json({"message": str(refusal), "code": "REFUSED"}, refusal.status)
    response.headers.update(refusal.headers)
    return response
