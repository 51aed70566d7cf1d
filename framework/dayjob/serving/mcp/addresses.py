"""MCP over HTTP: each address, `/mcp` or `/mcp/NAME`, is one episode."""

import asyncio
import re
import socket
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from typing import Any

from mcp.shared.exceptions import MCPError
from mcp.types import INTERNAL_ERROR
from starlette.requests import Request as HttpRequest
from starlette.responses import Response

from dayjob.agents.command.bridge import Answer, Request, Workplace, mcp_server
from dayjob.agents.command.http import over_http, refusal
from dayjob.episode.result import EpisodeResult
from dayjob.serving.guard import Guard, RefusedError
from dayjob.serving.mcp.episode import EPISODE_OVER, INSTRUCTIONS, OWN_TOOLS, McpEpisode
from dayjob.serving.recording import Recording, is_unused
from dayjob.task.definition import Task

_PATH = re.compile(r"/mcp(/[\w.-]{1,100})?/?", re.ASCII)


class _Closed:
    """An address is never used again, so a client cannot replay a day that it has seen."""

    tools = OWN_TOOLS

    def __init__(self, why: str) -> None:
        self._why = why

    async def call(self, tool: str, arguments: Mapping[str, Any]) -> Answer:
        return Answer([self._why], is_error=True)


class _Addresses:
    def __init__(
        self, task: Task, run: Recording, guard: Guard, on_result: Callable[[EpisodeResult], None]
    ) -> None:
        self._task, self._run, self._guard, self._on_result = task, run, guard, on_result
        self._places: dict[str, asyncio.Future[Workplace | str]] = {}
        self.holders: set[asyncio.Task[None]] = set()
        self.failure: asyncio.Future[Exception] = asyncio.get_running_loop().create_future()

    def refuse(self, request: HttpRequest) -> Response | None:
        try:
            self._guard.admit(request.headers)
        except RefusedError as error:
            return refusal(error.status, str(error), error.headers)
        if not _PATH.fullmatch(request.scope["path"]):
            return refusal(404, "Use /mcp, or /mcp/NAME with letters, digits and hyphens.")
        return None

    async def find(self, request: Request) -> Workplace:
        assert request.request is not None
        address = request.request.scope["path"].rstrip("/")
        if address not in self._places:
            self._places[address] = asyncio.get_running_loop().create_future()
            holder = asyncio.create_task(self._hold(address))
            self.holders.add(holder)
            holder.add_done_callback(self.holders.discard)
        if isinstance(found := await asyncio.shield(self._places[address]), str):
            raise MCPError(INTERNAL_ERROR, found)
        return found

    async def _hold(self, address: str) -> None:
        opening, why = self._places[address], "The episode could not begin."
        try:
            with self._guard.place():
                await self._play(address)
        except RefusedError as error:
            why = str(error)
        except Exception as error:
            if not self.failure.done():
                self.failure.set_result(error)
        finally:
            if not opening.done():
                del self._places[address]
                opening.set_result(why)

    async def _play(self, address: str) -> None:
        idle, session = self._guard.idle_seconds, None
        try:
            async with self._run.episode(self._task) as session:
                days, why = McpEpisode(session), EPISODE_OVER
                self._places[address].set_result(days)
                try:
                    if not await days.ends_before_silence(idle):
                        why = f"{EPISODE_OVER} It was closed after {idle:g} s without a call."
                finally:
                    if session.result or session.episode.usage.turns or session.episode.stages:
                        self._places[address] = asyncio.get_running_loop().create_future()
                        self._places[address].set_result(_Closed(why))
                    else:
                        del self._places[address]
                    await days.close()
        finally:
            if session and session.result and not is_unused(session.result):
                self._on_result(session.result)


@asynccontextmanager
async def serving_addresses(
    task: Task,
    run: Recording,
    guard: Guard,
    listener: socket.socket,
    on_result: Callable[[EpisodeResult], None],
) -> AsyncIterator[asyncio.Future[Exception]]:
    """Yields a future for a failure that no result can hold, such as a full disk."""
    addresses = _Addresses(task, run, guard, on_result)
    server = mcp_server(addresses.find, INSTRUCTIONS)
    try:
        async with over_http(server, listener, addresses.refuse, guard.max_body_bytes):
            yield addresses.failure
    finally:
        for holder in addresses.holders:
            holder.cancel()
        await asyncio.gather(*addresses.holders, return_exceptions=True)
    if addresses.failure.done():
        raise addresses.failure.result()
