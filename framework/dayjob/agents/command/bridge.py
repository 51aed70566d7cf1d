"""An episode's tools as an MCP server, on any transport."""

import base64
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any, Protocol, Self

import mcp.types as types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server

from dayjob.agents.base import ToolResult
from dayjob.agents.command.known import MAX_RESULT_SIZE
from dayjob.llm.transcript import Message
from dayjob_services.core import Blobs, Image, Tool

SERVER_NAME = "dayjob"
Request = ServerRequestContext[Any, Any]


@dataclass(frozen=True)
class McpResult:
    """The first text is the tool's output, as a model sees it. News follows it."""

    texts: Sequence[str]
    is_error: bool = False
    images: Sequence[Image] = ()
    tools_changed: bool = False

    @classmethod
    def of(cls, result: ToolResult, blobs: Blobs, news: list[str]) -> Self:
        """Empties `news`, so that the client hears each notice once."""
        texts = [result.message.content, *news]
        news.clear()
        return cls(texts, result.message.is_error, result.images(blobs))


class McpTools(Protocol):
    """All that a client can reach."""

    @property
    def offered(self) -> Sequence[Tool]: ...

    async def answer(self, tool: str, arguments: Mapping[str, Any]) -> McpResult: ...


def mcp_server(find: Callable[[Request], Awaitable[McpTools]], instructions: str) -> Server[Any]:
    """A server that asks `find` for the tools of each request."""

    async def list_tools(request: Request, _: object) -> types.ListToolsResult:
        offered = (await find(request)).offered
        return types.ListToolsResult(tools=[_listed(tool) for tool in offered])

    async def call_tool(
        request: Request, call: types.CallToolRequestParams
    ) -> types.CallToolResult:
        answer = await (await find(request)).answer(call.name, call.arguments or {})
        if answer.tools_changed:
            await request.session.send_tool_list_changed()
        # No structured content: given that, clients hide the news and images from their model.
        content: list[types.ContentBlock] = [types.TextContent(text=t) for t in answer.texts]
        content += [
            types.ImageContent(data=base64.b64encode(i.content).decode(), mime_type=i.media_type)
            for i in answer.images
        ]
        return types.CallToolResult(content=content, is_error=answer.is_error)

    return Server(
        SERVER_NAME,
        version=version("dayjob"),
        instructions=instructions,
        # No tool takes arguments from headers, so a call need not list the tools to check them.
        get_tool_input_schema=lambda _: None,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


def _listed(tool: Tool) -> types.Tool:
    return types.Tool(
        name=tool.name,
        description=tool.description,
        input_schema=tool.schema,
        annotations=types.ToolAnnotations(read_only_hint=not tool.writes, open_world_hint=False),
        # Claude Code otherwise moves a result of over 50,000 characters to a file.
        _meta={"anthropic/maxResultSizeChars": MAX_RESULT_SIZE},
    )


def prompt_of(transcript: Sequence[Message], stage: int) -> str:
    """All that an outside agent must be told. It may have forgotten the days before."""
    system = [each.content for each in transcript if each.role == "system"]
    told = [each for each in transcript if each.role == "user"]
    earlier = [each.content for each in told if each.stage < stage]
    today = [each.content for each in told if each.stage == stage]
    past = ["# What you were told on earlier days", *earlier] if earlier else []
    return "\n\n".join([*system, *past, "# Today's briefing", *today]) + "\n"
