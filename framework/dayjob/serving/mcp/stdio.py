"""MCP over standard input and output: one episode, which begins with the first tool call."""

import asyncio
import sys
from contextlib import AsyncExitStack, redirect_stdout
from typing import Any, TextIO, cast

from mcp.server.lowlevel import NotificationOptions
from mcp.server.stdio import stdio_server

from dayjob.agents.command.bridge import McpTools, Request, mcp_server
from dayjob.serving.mcp.episode import INSTRUCTIONS, McpEpisode, Preview
from dayjob.serving.source import EpisodeSource
from dayjob.serving.stdin import input_lines
from dayjob.task.definition import Task


async def converse(source: EpisodeSource, task: Task, wire: TextIO) -> None:
    """Answer on `wire` until input ends. Then it raises any failure that no result can hold."""
    preview, held = Preview(source, task), AsyncExitStack()
    opening: asyncio.Task[McpEpisode] | None = None

    async def begin() -> McpEpisode:
        episode = await held.enter_async_context(source.open(McpEpisode, task))
        episode.listed = preview.listed
        return episode

    async def find(request: Request) -> McpTools:
        nonlocal opening
        if opening is None and request.method == "tools/list":
            return await preview.tools()
        opening = opening or asyncio.create_task(begin())
        # A client may cancel its request, and must find the same episode with the next.
        return await asyncio.shield(opening)

    server = mcp_server(find, INSTRUCTIONS)
    options = server.create_initialization_options(NotificationOptions(tools_changed=True))
    async with held:
        try:
            with redirect_stdout(wire):
                # The library only iterates over its input. Its own reader cannot be cancelled.
                async with stdio_server(cast(Any, input_lines())) as (reading, writing):
                    with redirect_stdout(sys.stderr):
                        await server.run(reading, writing, options)
        except* BrokenPipeError:
            pass
        finally:
            if opening:
                opening.cancel()
                await asyncio.wait([opening])
                if not opening.cancelled():
                    opening.result()
