"""`--agent 'cmd:COMMAND' --sandbox none`: a program on the host, started once for each stage."""

import os
import secrets
import socket
import tempfile
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path

from mcp.server.transport_security import TransportSecuritySettings

from dayjob.agents.base import Stage, Stop
from dayjob.agents.command.bridge import SERVER_NAME, mcp_server
from dayjob.agents.command.http import over_http, refusal
from dayjob.agents.command.launch_errors import fault_named_by, remedy_for
from dayjob.agents.command.program import Program
from dayjob.agents.command.program_stage import (
    INSTRUCTIONS,
    PROMPT_FILE,
    StageTools,
    let_finish,
    stop_of,
    warn_if_unused,
    write_briefing,
)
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
_WHERE = (
    f"\nYour tools are those of the MCP server {SERVER_NAME}. /workspace is reached only through "
    "them, and is not on the computer that you run on.\n"
)


class UnsandboxedAgent:
    """Runs a command on this machine, which reaches the office through MCP on loopback."""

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
        direct = ",".join(filter(None, [os.getenv("no_proxy") or os.getenv("NO_PROXY"), LOOPBACK]))
        return today / PROMPT_FILE, {
            **write_briefing(stage, _WHERE, url, today, today),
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
