"""MCP over HTTP: each address, `/mcp` or `/mcp/NAME`, is one episode."""

import asyncio
import re
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from mcp.shared.exceptions import MCPError
from mcp.types import INTERNAL_ERROR
from starlette.requests import Request as HttpRequest
from starlette.responses import Response

from dayjob.agents.command.bridge import McpTools, Request, mcp_server
from dayjob.agents.command.http import over_http, refusal
from dayjob.episode.result import EpisodeResult
from dayjob.episode.session import EPISODE_OVER
from dayjob.serving.guard import Guard, RefusedError
from dayjob.serving.mcp.episode import INSTRUCTIONS, McpEpisode, NoEpisode, Preview
from dayjob.serving.source import EpisodeSource, is_unused

_PATH = re.compile(r"/mcp(/[\w.-]{1,100})?/?", re.ASCII)


class Addresses:
    """`failure` is set by one that no result can hold, such as a full disk."""

    def __init__(
        self, source: EpisodeSource, guard: Guard, on_result: Callable[[EpisodeResult], None]
    ) -> None:
        self._source, self._guard, self._on_result = source, guard, on_result
        [self._task] = source.tasks.values()
        self._episodes: dict[str, asyncio.Future[McpTools | str]] = {}
        self._holders: set[asyncio.Task[None]] = set()
        self._preview = Preview(source, self._task)
        self.failure: asyncio.Future[Exception] = asyncio.get_running_loop().create_future()

    def _refuse(self, request: HttpRequest) -> Response | None:
        try:
            self._guard.admit(request.headers)
        except RefusedError as error:
            return refusal(error.status, str(error), error.headers)
        if not _PATH.fullmatch(request.scope["path"]):
            return refusal(404, "Use /mcp, or /mcp/NAME with letters, digits and hyphens.")
        return None

    async def _find(self, request: Request) -> McpTools:
        assert request.request is not None
        address = request.request.scope["path"].rstrip("/")
        if address not in self._episodes and request.method == "tools/list":
            return await self._preview.tools()
        if address not in self._episodes:
            self._episodes[address] = asyncio.get_running_loop().create_future()
            holder = asyncio.create_task(self._hold(address))
            self._holders.add(holder)
            holder.add_done_callback(self._holders.discard)
        if isinstance(found := await asyncio.shield(self._episodes[address]), str):
            raise MCPError(INTERNAL_ERROR, found)
        return found

    async def _hold(self, address: str) -> None:
        opening, why = self._episodes[address], "The episode could not begin."
        try:
            await self._play(address)
        except RefusedError as error:
            why = str(error)
        except Exception as error:
            if not self.failure.done():
                self.failure.set_result(error)
        finally:
            if not opening.done():
                del self._episodes[address]
                opening.set_result(why)

    async def _play(self, address: str) -> None:
        idle, session = self._guard.idle_seconds, None
        try:
            async with self._source.open(McpEpisode, self._task) as session:
                why, session.listed = EPISODE_OVER, self._preview.listed
                self._episodes[address].set_result(session)
                try:
                    if not await session.ends_before_silence(idle):
                        why = f"{EPISODE_OVER} It was closed after {idle:g} s without a call."
                finally:
                    if session.result or session.episode.usage.turns or session.episode.stages:
                        # It is never used again, so a client cannot replay a day that it has seen.
                        self._episodes[address] = asyncio.get_running_loop().create_future()
                        self._episodes[address].set_result(NoEpisode(why))
                    else:
                        del self._episodes[address]
        finally:
            if session and session.result and not is_unused(session.result):
                self._on_result(session.result)

    @asynccontextmanager
    async def serving(self, listener: socket.socket) -> AsyncIterator[None]:
        """Answer on `listener`. Leaving closes the episodes, and raises any `failure`."""
        server = mcp_server(self._find, INSTRUCTIONS)
        try:
            async with over_http(server, listener, self._refuse, self._guard.max_body_bytes):
                yield
        finally:
            for holder in self._holders:
                holder.cancel()
            await asyncio.gather(*self._holders, return_exceptions=True)
        if self.failure.done():
            raise self.failure.result()
