"""The `shell` tool and `ctx.sandbox.exec`: commands and their file changes, as actions."""

import asyncio
import socket
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from dayjob.errors import InfraError, UsageError
from dayjob.sandbox import limits
from dayjob.sandbox.bubblewrap import Bubblewrap, Guest
from dayjob.sandbox.isolation import Isolation, backend_for, unavailable_reason
from dayjob.sandbox.link import KILLED, CommandOutcome
from dayjob.sandbox.machine import Machine
from dayjob.sandbox.software import software_guide
from dayjob.workspace import Mirror, Workspace
from dayjob.workspace.tree import CONTAINER
from dayjob_services.core import (
    Actor,
    InvalidError,
    Seen,
    Service,
    ServiceError,
    Tool,
    TooLargeError,
    acting_as,
    current_caller,
    decode_text,
    encode_text,
    tool,
    tools_of,
)
from dayjob_services.core.waiting import off_the_clock

_TIMED_OUT = 124


class ExecResult(msgspec.Struct):
    """What `ctx.sandbox.exec` returns."""

    stdout: str
    stderr: str
    return_code: int


class Terminal:
    """One world's shell. Nothing is started, or put on disk, before the first command."""

    def __init__(
        self,
        workspace: Workspace,
        services: Sequence[Service],
        isolation: Isolation,
        *,
        hidden: Sequence[Path] = (),
    ) -> None:
        self._workspace, self._world = workspace, workspace.world
        self._services, self._backend = services, backend_for(isolation, hidden)
        self._hidden, self.isolation = hidden, isolation
        self._started: tuple[Machine, Mirror] | None = None
        self._one_at_a_time = asyncio.Lock()
        self._background: Actor | None = None
        """Whose processes may still be running between commands."""
        self.warnings: list[str] = []

    async def run(
        self, command: str, timeout: float | None = None, env: Mapping[str, str] | None = None
    ) -> ExecResult:
        """Run Bash from `/workspace`, as the current caller. A failing command does not raise."""
        if self._backend is None:
            raise UsageError(unavailable_reason())
        seconds = limits.DEFAULT_HOOK_SECONDS if timeout is None else timeout
        variables = {name: str(value) for name, value in (env or {}).items()}
        _check(command, seconds, variables)
        with off_the_clock() as charge:
            async with self._one_at_a_time:
                reply = await self._run(command, seconds, variables)
            charge(reply.seconds)
        stdout, stderr = (decode_text(text) for text in (reply.stdout, reply.stderr))
        return ExecResult(stdout, stderr + _explain(reply.stop, seconds), reply.code)

    async def _run(self, command: str, seconds: float, env: Mapping[str, str]) -> CommandOutcome:
        actor = current_caller().actor
        machine, mirror = await self._prepare()
        reply = CommandOutcome(KILLED, "cancelled", processes_remain=True)
        try:
            reply = await machine.run(command, seconds, env, by_agent=actor == "agent")
        finally:
            reply = self._record(command, reply, mirror)
            owner = "agent" if self._background == "agent" else actor
            self._background = owner if reply.processes_remain else None
        await machine.check_alive()
        if reply.stop == "disk":
            await self._make_room()
        return reply

    def _record(self, command: str, reply: CommandOutcome, mirror: Mirror) -> CommandOutcome:
        """Journal a command with its file changes. The agent's fails if some cannot be kept."""
        actor, _, tool_name = current_caller()
        code = _TIMED_OUT if reply.stop == "time" else reply.code
        arguments = {"command": command, "exit_code": code}
        arguments |= {"stopped": reply.stop} if reply.stop else {}
        with (
            acting_as(actor, "shell", tool_name),
            self._world.transaction("shell", "run", arguments, writes=True),
        ):
            if reply.stop != "disk":
                self._pull(mirror)
        if actor == "agent" and mirror.overflow and reply.stop != "disk":
            said = f"[Not all of /workspace was saved. {mirror.overflow}]\n"
            return reply._replace(code=code or 1, stderr=reply.stderr + said.encode())
        return reply._replace(code=code)

    def admit(self, guest: Guest) -> None:
        """Make room for an agent program. Call it before the first command."""
        assert self._started is None
        self._backend = Bubblewrap(self._hidden, guest)

    async def guest_listeners(self) -> list[socket.socket]:
        """A listener on each of the guest's ports, which the caller closes."""
        async with self._one_at_a_time:
            return (await self._prepare())[0].guest_listeners()

    async def launch(self, command: str, env: Mapping[str, str]) -> None:
        """Run a command that leaves the agent's program running. It is no action itself."""
        async with self._one_at_a_time:
            machine, _ = await self._prepare()
            self._background = "agent"
            reply = await machine.run(command, limits.DEFAULT_SECONDS, env, by_agent=True)
        if reply.code:
            raise InfraError(f"The sandbox could not start a program: {decode_text(reply.stderr)}")

    async def refresh(self) -> None:
        """Show running processes the workspace, the decoys and the time as they are now."""
        async with self._one_at_a_time:
            await self._prepare()

    async def witness(
        self, tool_name: str, operation: str, arguments: Mapping[str, Any], read: str = ""
    ) -> None:
        """Journal a call of a program's own tool, with its changes and the file that it `read`."""
        assert self._started is not None
        machine, mirror = self._started
        async with self._one_at_a_time:
            with (
                acting_as("agent", "shell", tool_name),
                self._world.transaction("shell", operation, dict(arguments), writes=True),
            ):
                with suppress(ServiceError):  # A file elsewhere is none of the workspace's.
                    if place := self._workspace.tree.resolve(read):
                        self._world.effect(Seen(container=CONTAINER, labels=(place,)))
                if not machine.is_full:
                    self._pull(mirror)

    async def _make_room(self) -> None:
        """Drop what commands wrote since the last sync. If the disk stays full, it was not them."""
        assert self._started is not None
        machine, self._background = self._started[0], None
        await machine.wipe()
        self._started = machine, Mirror(self._workspace, machine.folder)
        tree = self._workspace.tree
        given = max(tree.totals["bytes"] - tree.stored_by_agent, 0)
        if machine.room - given < limits.FAIR_ROOM_BYTES:
            raise InfraError(
                f"The temporary folder {machine.folder.parents[1]} is full. Free some space, or "
                "set TMPDIR to another folder."
            )

    @tool(writes=True)
    async def shell(self, command: str, timeout: float = limits.DEFAULT_SECONDS) -> dict[str, Any]:
        """Run a Bash command from /workspace, in a new shell. `timeout` is in seconds."""
        result = await self.run(command, min(timeout, limits.MAX_TOOL_SECONDS))
        gap = "\n" if result.stderr and result.stdout[-1:] not in ("", "\n") else ""
        output = _shorten(result.stdout + gap + result.stderr)
        return {"exit_code": result.return_code, "output": output}

    def tools(self) -> list[Tool]:
        """The `shell` tool, where there is a shell."""
        return [] if self._backend is None else tools_of("shell", self)

    def guide(self) -> str:
        """A few lines for the agent's system prompt."""
        if self._backend is None:
            return ""
        shell = (
            "The shell has Bash and Python. Files in /workspace and /tmp last; background "
            "processes end when you finish this turn of work. `date` and Python give the current "
            "time, and other programs' clocks may be wrong."
        )
        guides = [text for service in self._services if (text := service.connection_guide())]
        endpoints = [each for service in self._services for each in service.endpoints()]
        return "\n".join([shell, software_guide(), *self._backend.guide(guides, endpoints)])

    async def sync(self) -> None:
        """Journal what background processes have changed since the last command."""
        if self._background is not None:
            async with self._one_at_a_time:
                await self._pull_background()

    async def end_stage(self) -> None:
        """Kill every process, drop every connection, and journal what they left."""
        if self._started is not None:
            async with self._one_at_a_time:
                await self._started[0].clear()
                await self._pull_background()
                self._background = None

    async def close(self) -> None:
        started, self._started, self._background = self._started, None, None
        if started is not None:
            await started[0].close()

    async def _prepare(self) -> tuple[Machine, Mirror]:
        assert self._backend is not None
        try:
            if self._started is None:
                machine = Machine(self._world, self._services, self._backend)
                self._started = machine, Mirror(self._workspace, machine.folder)
            await self._pull_background()
            machine, mirror = self._started
            await machine.prepare()
            mirror.push()
        except OSError as error:
            raise InfraError(f"The sandbox could not start: {error}") from error
        return machine, mirror

    async def _pull_background(self) -> None:
        if self._background is None or self._started is None:
            return
        machine, mirror = self._started
        if machine.is_full:
            await self._make_room()
            return
        with acting_as(self._background, "shell"):
            self._pull(mirror)
        await machine.check_alive()

    def _pull(self, mirror: Mirror) -> None:
        try:
            warnings = mirror.pull()
        except OSError as error:
            raise InfraError(f"The sandbox's files could not be read: {error}") from error
        self.warnings += [text for text in warnings if text not in self.warnings]


def _check(command: str, seconds: float, variables: Mapping[str, str]) -> None:
    if any("\0" in text for text in (command, *variables, *variables.values())):
        raise InvalidError("A command cannot hold a zero byte. Write it as printf '\\0'.")
    if any(not name or "=" in name for name in variables):
        raise InvalidError("The name of an environment variable cannot be empty or hold '='.")
    if len(encode_text(command)) > limits.MAX_COMMAND_BYTES:
        megabytes = limits.MAX_COMMAND_BYTES >> 20
        raise TooLargeError(f"The command is longer than {megabytes} MB. Put its data in a file.")
    if not seconds > 0:
        raise InvalidError("The timeout is in seconds, and must be more than 0.")


def _explain(stop: str, seconds: float) -> str:
    if not stop:
        return ""
    held = limits.LIMITS
    cause = {
        "time": f"it ran for more than {seconds:g} s",
        "output": f"it printed more than {held.output >> 20} MB",
        "processes": f"more than {held.processes} processes and threads were running",
        "memory": f"the processes used more than {held.memory >> 20} MB of memory",
        "workspace": f"/workspace grew past {held.workspace >> 20} MB or {held.files} files",
        "disk": "the disk is full. Its changes to /workspace were undone, and /tmp is emptied",
        "lost": "the machine went down. It restarts for the next command, with /workspace intact",
    }.get(stop, "it was cancelled")
    return f"[The command was stopped: {cause}.]\n"


def _shorten(output: str) -> str:
    half = limits.SHOWN_CHARACTERS // 2
    if (left_out := len(output) - 2 * half) <= 0:
        return output
    return f"{output[:half]}\n[{left_out} characters left out]\n{output[-half:]}"
