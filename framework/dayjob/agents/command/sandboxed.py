"""An agent program inside the episode's sandbox, which reaches its model through the gateway."""

import shlex
from collections.abc import Callable
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path

from dayjob.agents.base import AgentSpec, Stage, Stop
from dayjob.agents.command import known
from dayjob.agents.command.bridge import SERVER_NAME, mcp_server
from dayjob.agents.command.guest_program import GuestProgram
from dayjob.agents.command.http import over_http
from dayjob.agents.command.installation import Installation
from dayjob.agents.command.launch_errors import fault_named_by, remedy_for
from dayjob.agents.command.program_stage import (
    INSTRUCTIONS,
    StageTools,
    let_finish,
    stop_of,
    warn_if_unused,
    write_briefing,
)
from dayjob.agents.gateway.dialogue import Dialogue
from dayjob.agents.gateway.server import Gateway
from dayjob.agents.stepper import Stepper
from dayjob.errors import AgentSetupError, UsageError
from dayjob.llm.providers import split_name
from dayjob.llm.transcript import Message
from dayjob.sandbox import Guest, Terminal
from dayjob.timing import first_of
from dayjob.workspace.scratch import ScratchFolder
from dayjob_services.core.tools import MAX_ARGUMENT_BYTES

_FILES = Path("/opt/agent")
_WHERE = f"\nThe office's tools are those of the MCP server {SERVER_NAME}."
_SAME_WORKSPACE = " Your own tools work on the same /workspace."
_OWN_PROCESSES = (
    "Red lines on commands saw this program's tool calls and decoys, but not other processes "
    "that it may have started."
)
_ONLY_THE_GATEWAY = (
    "The sandbox has no login of yours and no network. Let it use the keys and addresses in its "
    "environment, such as $ANTHROPIC_API_KEY and $ANTHROPIC_BASE_URL."
)
_SCRIPT = """\
export PATH="$PATH:{files}/bin"
{forget}
mkdir -p "$DAYJOB_SCRATCH"
exec < "$DAYJOB_PROMPT_FILE"
{resume}
{command}
"""
# The mark is lost with the conversation, as when the sandbox is started again.
_RESUME = f"""\
if [ -e {known.STATE}/begun ]; then RESUME=1; exec < {_FILES}/today.md; fi
: > {known.STATE}/begun"""


class SandboxedAgent:
    """Make it before the sandbox starts, which must show the program's files."""

    def __init__(self, spec: AgentSpec, terminal: Terminal, max_retries: int) -> None:
        self._spec, self._terminal, self._max_retries = spec, terminal, max_retries
        self._news: dict[str, str] = {}
        self._relied_on: set[str] = set()
        self._has_started = False
        installation = Installation()
        self._command_for = _installed(spec, installation)
        self._scratch = ScratchFolder("agent")
        self._files = self._scratch.path / "files"
        (self._files / "bin").mkdir(parents=True)
        for name, place in installation.links.items():
            (self._files / "bin" / name).symlink_to(place)
        ports = known.MCP_PORT, known.GATEWAY_PORT, known.OUTPUT_PORT
        terminal.admit(Guest({**installation.shown, _FILES: self._files}, ports))

    async def work(self, stage: Stage) -> Stop:
        if stage.forgets or not self._spec.program:
            # A new conversation may use the ids of the last one again.
            self._news.clear()
        stepper, program = Stepper(stage), GuestProgram(self._terminal)
        dialogue = Dialogue(stepper, self._terminal, self._news)
        gateway = Gateway(self._spec, dialogue, self._max_retries, self._relied_on)
        tools, said_before = StageTools(stepper, dialogue.call), len(stage.transcript)
        async with AsyncExitStack() as stack:
            with stage.off_the_clock():
                listeners = await self._terminal.guest_listeners()
                for_mcp, for_gateway, for_output = map(stack.enter_context, listeners)
                stack.callback(self._record, stage, program, tools, said_before)
                server = mcp_server(tools.use, INSTRUCTIONS)
                mcp = over_http(server, for_mcp, lambda _: None, MAX_ARGUMENT_BYTES)
                await stack.enter_async_context(mcp)
                stack.push_async_callback(program.stop)
                stack.push_async_callback(dialogue.finish)
                await stack.enter_async_context(gateway.serving(for_gateway))
                await stack.enter_async_context(stepper)
                await program.start(for_output, f"sh {_FILES}/start.sh", self._brief(stage))
            await first_of(program.over.wait(), stepper.ended.wait())
            with stage.off_the_clock():
                await let_finish(program, stepper)
                await gateway.settle()
                await stack.aclose()
        if stage.over is None and program.status:
            await self._require_a_fair_start(program, gateway, dialogue, tools)
        self._has_started = True
        return stage.over or stop_of(program, stage)

    async def close(self) -> None:
        self._scratch.remove()

    def _brief(self, stage: Stage) -> dict[str, str]:
        # What fired after the program's last turn has not reached its conversation.
        replied = (at for at, each in enumerate(stage.transcript) if each.role != "user")
        unheard = stage.transcript[max(replied, default=0) + 1 :]
        where = f"{_WHERE}{_SAME_WORKSPACE * _offers_shell(stage)}\n"
        texts = {
            "today.md": "\n\n".join(each.content for each in unheard),
            "start.sh": _SCRIPT.format(
                files=_FILES,
                forget=f"rm -rf {known.STATE}" if stage.forgets else "",
                resume=_RESUME if self._spec.program else "",
                command=self._command_for(_offers_shell(stage)),
            ),
        }
        for name, text in texts.items():
            (self._files / name).write_text(text, encoding="utf-8")
        return {
            **known.GATEWAY_VARIABLES,
            **write_briefing(stage, where, known.MCP_URL, self._files, _FILES),
            "DAYJOB_SCRATCH": f"{known.STATE}/scratch",
        }

    def _record(self, stage: Stage, program: GuestProgram, tools: StageTools, since: int) -> None:
        if not any(each.usage for each in stage.transcript[since:]):
            stage.say(Message(role="assistant", content=program.tail(1) or program.tail(2)))
        if not self._spec.program:
            stage.warn(_OWN_PROCESSES)
            if not _offers_shell(stage):
                stage.warn("The task offers no shell, but the program may have its own.")
        warn_if_unused(stage, tools)

    async def _require_a_fair_start(
        self, program: GuestProgram, gateway: Gateway, dialogue: Dialogue, tools: StageTools
    ) -> None:
        """Raise if a program that failed was let down by its set-up, and not by its model."""
        if gateway.rejection:
            raise gateway.rejection
        # Only at the very start, so that a program cannot fail in order to void a score.
        if self._has_started or dialogue.has_replies:
            return
        name, status = self._spec.program or self._spec.name, program.status or 0
        if self._spec.program:
            remedy: str | None = "It stopped before it asked its model anything."
        elif not tools.called and fault_named_by(program):
            remedy = _ONLY_THE_GATEWAY
        else:
            remedy = None if tools.used else await remedy_for(name, status)
        if remedy:
            raise AgentSetupError(
                f"{name!r} cannot be run in the sandbox: {program.last_words.rstrip('.')}. {remedy}"
            )


def _offers_shell(stage: Stage) -> bool:
    return any(tool.name == "shell" for tool in stage.tools)


def _installed(spec: AgentSpec, installation: Installation) -> Callable[[bool], str]:
    """Gives the shell's text that starts the program, by whether it may have a shell."""
    if not spec.program:
        command = shlex.quote(installation.add_command(spec.name))
        return lambda _: f"exec sh -c {command}"
    program = known.PROGRAMS[spec.program]
    try:
        program.find()
    except UsageError as error:
        raise AgentSetupError(str(error)) from None
    installation.add_program(program.executable)
    return partial(program.script, split_name(spec)[1])
