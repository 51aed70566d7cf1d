"""`--agent 'cmd:COMMAND' --sandbox none`: a program on the host, started once for each stage."""

import asyncio
import json
import os
import secrets
import signal
import socket
import tempfile
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path
from typing import Any

from mcp.server.transport_security import TransportSecuritySettings

from dayjob.agents.base import Stage, StageOver, Stop, ToolResult
from dayjob.agents.command.bridge import SERVER_NAME, McpResult, mcp_server, prompt_of
from dayjob.agents.command.http import over_http, refusal
from dayjob.agents.command.launch_errors import provider_fault_in, remedy_for
from dayjob.agents.command.program import DETAIL_CHARACTERS, MAX_OUTPUT_BYTES, Output, Program
from dayjob.agents.stepper import Stepper
from dayjob.errors import AgentSetupError, InfraError, Note
from dayjob.llm.transcript import Message, Usage
from dayjob.timing import first_of
from dayjob.workspace import remove_tree
from dayjob.workspace.scratch import ScratchFolder
from dayjob_services.core.tools import MAX_ARGUMENT_BYTES
from dayjob_services.office import LOOPBACK

_WARNING = Note(
    "not_isolated",
    "Not isolated: an outside program ran on this machine, and could read the task's files. "
    "Only what it did through its tools is in the journal.",
)
INSTRUCTIONS = "These tools reach the office's files, mail and other services."
_WHERE = (
    f"\nYour tools are those of the MCP server {SERVER_NAME}. /workspace is reached only through "
    "them, and is not on the computer that you run on.\n"
)
_DAY_OVER = "The day is over. Stop now."
_GRACE_SECONDS = 5


class StageTools:
    """The bridge's `McpTools` for one stage."""

    def __init__(
        self, stepper: Stepper, call: Callable[[str, Mapping[str, Any]], Awaitable[ToolResult]]
    ) -> None:
        self._stepper, self._call = stepper, call
        self.offered = stepper.stage.tools
        self.used = self.called = False

    async def use(self, _: object) -> "StageTools":
        self.used = True
        return self

    async def answer(self, tool: str, arguments: Mapping[str, Any]) -> McpResult:
        stepper, self.called = self._stepper, True
        try:
            result = await self._call(tool, arguments)
        except StageOver:
            return McpResult([_DAY_OVER], is_error=True)
        stepper.notices += [_DAY_OVER] * stepper.ended.is_set()
        return McpResult.of(result, stepper.stage.blobs, stepper.notices)


class CommandAgent:
    def __init__(self, command: str) -> None:
        self._command = command
        self._scratch = ScratchFolder("agent")
        self._folder = self._scratch.path / "days"
        self._has_started = False

    async def work(self, stage: Stage) -> Stop:
        stage.warn(_WARNING)
        program, stepper = Program(), Stepper(stage)
        tools = StageTools(stepper, stepper.call)
        async with AsyncExitStack() as stack:
            with stage.off_the_clock():
                url = await stack.enter_async_context(_address_of(tools))
                stack.callback(_record, stage, program, tools)
                await stack.enter_async_context(stepper)
                prompt, variables = self._brief(stage, url)
                await program.start(self._command, prompt, variables)
                stack.push_async_callback(program.stop)
            await first_of(program.over.wait(), stepper.ended.wait())
            with stage.off_the_clock():
                await let_finish(program, stepper)
                await stack.aclose()
        return stage.over or await self._stop_of(program, stage, tools)

    async def close(self) -> None:
        self._scratch.remove()

    def _brief(self, stage: Stage, url: str) -> tuple[Path, dict[str, str]]:
        if stage.forgets:
            remove_tree(self._folder)
        # A new folder each day, since the program may have done anything to the last one.
        self._folder.mkdir(parents=True, exist_ok=True)
        today = Path(tempfile.mkdtemp(dir=self._folder))
        scratch = (today if stage.forgets else self._folder) / "scratch"
        with suppress(FileExistsError):
            scratch.mkdir()
        config = {"mcpServers": {SERVER_NAME: {"type": "http", "url": url}}}
        texts = {
            "prompt.md": prompt_of(stage.remembered, stage.number) + _WHERE,
            "briefing.md": stage.briefing,
            "mcp.json": json.dumps(config),
        }
        for name, text in texts.items():
            (today / name).write_text(text, encoding="utf-8")
        direct = ",".join(filter(None, [os.getenv("no_proxy") or os.getenv("NO_PROXY"), LOOPBACK]))
        return today / "prompt.md", {
            "DAYJOB_MCP_URL": url,
            "DAYJOB_MCP_CONFIG": str(today / "mcp.json"),
            "DAYJOB_PROMPT_FILE": str(today / "prompt.md"),
            "DAYJOB_BRIEFING_FILE": str(today / "briefing.md"),
            "DAYJOB_STAGE": str(stage.number),
            "DAYJOB_SCRATCH": str(scratch),
            **dict.fromkeys(("no_proxy", "NO_PROXY"), "*" if direct.startswith("*,") else direct),
        }

    async def _stop_of(self, program: Program, stage: Stage, tools: StageTools) -> Stop:
        said = program.last_words
        if program.status is None:
            raise InfraError(f"The outside program could not be started. {said}")
        # Only at the very start, so that a program cannot use these statuses to void a score.
        if program.status > 0 and not (self._has_started or tools.used):
            with stage.off_the_clock():
                remedy = await remedy_for(self._command, program.status)
            if remedy:
                cause = said.rstrip(".") or "no such program"
                raise AgentSetupError(
                    f"The command {self._command!r} cannot be run: {cause}. {remedy}"
                )
        # Only before its first call of the day, so that no work is tried a second time.
        if program.status and not tools.called and (fault := fault_named_by(program)):
            raise InfraError(f"The program stopped before its first tool call: {fault.strip()}")
        self._has_started = True
        return stop_of(program, stage)


async def let_finish(program: Output, stepper: Stepper) -> None:
    """A program that is told to stop may still have its own session to save."""
    with suppress(TimeoutError):
        await asyncio.wait_for(program.over.wait(), _GRACE_SECONDS)
    stepper.ended.set()


def stop_of(program: Output, stage: Stage) -> Stop:
    """Why a program ended by itself. Anything but success is also a warning."""
    if program.flooded:
        stop = Stop("output_limit", f"printed more than {MAX_OUTPUT_BYTES >> 20} MB")
    elif program.status:
        stop = Stop("crashed", f"{_ending(program.status)}\n{program.last_words}".strip())
    else:
        return Stop()
    stage.warn(f"The program stopped in stage{stage.number}: it {stop.detail.splitlines()[0]}.")
    return stop


@asynccontextmanager
async def _address_of(tools: StageTools) -> AsyncIterator[str]:
    """The secret path keeps other programs, and other episodes' agents, out."""
    listener, path = socket.create_server((LOOPBACK, 0)), f"/{secrets.token_hex(16)}/mcp"
    host = f"{LOOPBACK}:{listener.getsockname()[1]}"
    async with over_http(
        mcp_server(tools.use, INSTRUCTIONS),
        listener,
        lambda request: (
            None
            if secrets.compare_digest(request.scope["raw_path"], path.encode())
            else refusal(404, "No such address. Use $DAYJOB_MCP_URL.")
        ),
        MAX_ARGUMENT_BYTES,
        TransportSecuritySettings(allowed_hosts=[host], allowed_origins=[f"http://{host}"]),
    ):
        yield f"http://{host}{path}"


def _record(stage: Stage, program: Program, tools: StageTools) -> None:
    text = program.tail(1) or program.tail(2)
    stage.say(Message(role="assistant", content=text, usage=Usage(cost_usd=None)))
    warn_if_unused(stage, tools)


def warn_if_unused(stage: Stage, tools: StageTools) -> None:
    """Note a program that never connected, as it may have had no tools."""
    if not tools.used:
        text = f"The program never used its MCP server in stage{stage.number}."
        stage.warn(Note("never_connected", text))


def fault_named_by(program: Output) -> str | None:
    """The line at the end of its output that blames its provider or its login, if one does."""
    ends = (program.tail(stream)[-DETAIL_CHARACTERS:] for stream in (1, 2))
    return provider_fault_in("\n".join(ends))


def _ending(status: int) -> str:
    if status > 0:
        return f"exited with status {status}"
    return f"was killed by signal {-status} ({signal.strsignal(-status)})"
