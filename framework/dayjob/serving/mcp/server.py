"""`dayjob.serve_mcp` and `dayjob.serve_mcp_stdio`: episodes for any MCP client."""

import asyncio
import sys
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, closing, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dayjob.agents.command import require_mcp
from dayjob.episode.result import EpisodeResult
from dayjob.runs.ownership import fresh_folder
from dayjob.serving.guard import IDLE_SECONDS, MAX_EPISODES, Guard
from dayjob.serving.source import EpisodeSource
from dayjob.task.library import one_task
from dayjob_services.office import LOOPBACK


@dataclass(frozen=True)
class McpServer:
    """`url` is one episode, and so is each `url/NAME`. Their results go to the run `folder`."""

    url: str
    folder: Path
    _failure: asyncio.Future[Exception]

    async def serve_forever(self) -> None:
        """Returns only by raising a failure that no result can hold, such as a full disk."""
        raise await asyncio.shield(self._failure)


@asynccontextmanager
async def serve_mcp(
    task: str | Path,
    *,
    out: str | Path | None = None,
    name: str = "mcp",
    host: str = LOOPBACK,
    port: int = 0,
    token: str | None = None,
    allowed_hosts: Sequence[str] = (),
    max_episodes: int = MAX_EPISODES,
    idle_timeout: float = IDLE_SECONDS,
    on_result: Callable[[EpisodeResult], None] = lambda _: None,
    **settings: Any,
) -> AsyncIterator[McpServer]:
    """Serve `task` over streamable HTTP. Episodes still open at the end are left unscored.

    `name` is the agent's name in the run `out`. `settings` are `seed`, `timeout`, `max_turns`
    and `sandbox`, as for `dayjob.run`.
    """
    guard = Guard(host, port, token, allowed_hosts, max_episodes, idle_timeout)
    require_mcp("Serving MCP")
    from dayjob.serving.mcp.addresses import Addresses

    tasks, out = [one_task(task)], out or fresh_folder()
    with (
        guard.listen() as listener,
        closing(EpisodeSource(tasks, name, out, guard.place, **settings)) as source,
    ):
        addresses = Addresses(source, guard, on_result)
        async with addresses.serving(listener):
            yield McpServer(f"{guard.url_of(listener)}/mcp", source.folder, addresses.failure)


async def serve_mcp_stdio(
    task: str | Path, *, out: str | Path | None = None, name: str = "mcp", **settings: Any
) -> Path:
    """Serve one episode on standard input and output, until input ends. Returns the run's folder.

    The arguments are those of `serve_mcp`.
    """
    require_mcp("Serving MCP")
    from dayjob.serving.mcp.stdio import converse

    wire = sys.stdout
    # What task code prints must not reach the wire.
    with redirect_stdout(sys.stderr):
        found = one_task(task)
        with closing(EpisodeSource([found], name, out or fresh_folder(), **settings)) as source:
            await converse(source, found, wire)
    return source.folder
