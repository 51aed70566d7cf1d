"""The computer that an episode's commands run on: its folders, supervisor and ports."""

import asyncio
import os
import socket
from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path

from dayjob.errors import InfraError
from dayjob.sandbox import limits
from dayjob.sandbox.backend import Backend
from dayjob.sandbox.decoys import PASS_VARIABLE, Decoys
from dayjob.sandbox.link import KILLED, CommandOutcome, Link
from dayjob.sandbox.software import WHISPER, speech_model_folder
from dayjob.workspace import remove_tree
from dayjob.workspace.scratch import ScratchFolder
from dayjob_services.core import Listeners, Service, World

_WATCH_SECONDS = 0.1
_BYTES_PER_FILE = 4096
_ENVIRONMENT = {
    "LANG": "C.UTF-8",
    "USER": "root",
    "SHELL": "/bin/bash",
    "TERM": "dumb",
    "PAGER": "cat",
    "PYTHONDONTWRITEBYTECODE": "1",
    "PYTHONUNBUFFERED": "1",
    # Numeric libraries would start a thread, with its buffers, for each core of the host.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
}


class Machine:
    """All that is the same on every back end."""

    def __init__(self, world: World, services: Sequence[Service], backend: Backend) -> None:
        self._world, self._services, self._backend = world, services, backend
        self._endpoints = [each for service in services for each in service.endpoints()]
        self._decoys = Decoys(world)
        self._listeners = Listeners()
        self._link: Link | None = None
        self._ports: dict[str, int] = {}
        self._shown_time: datetime | None = None
        self._scratch = ScratchFolder("sandbox")
        self._root = self._scratch.path
        self.folder = self._root / "workspace"
        self._programs = self._root / "bin"
        try:
            self._write_files()
        except OSError:
            self._scratch.remove()
            raise

    async def prepare(self) -> None:
        """Start the supervisor if none is running, and update the decoys and the clock."""
        await self.check_alive()
        self.folder.mkdir(exist_ok=True)
        self.folder.chmod(0o755)
        starting = self._link is None or not self._link.alive
        if starting:
            await self._stop()
            endpoints = [*self._endpoints, self._decoys.endpoint]
            self._link = await self._backend.start(self._root, endpoints, self._listeners)
            self._ports = {each.name: at.getsockname()[1] for each, at in self._link.listeners}
        self._decoys.install(self._programs, self._ports["shell"], again=starting)
        if self._shown_time != (now := self._world.clock.now):
            # In one step, as a process in the background may be reading it.
            draft = self._programs / ".story-time.new"
            draft.write_text(str(int(now.timestamp())))
            draft.replace(self._programs / ".story-time")
            self._shown_time = now

    async def run(
        self, command: str, seconds: float, env: Mapping[str, str], *, by_agent: bool
    ) -> CommandOutcome:
        """Run a command after `prepare`. It is stopped if the disk fills up."""
        assert self._link is not None
        ports = {each.name: self._ports[each.name] for each in self._endpoints}
        variables = {**self._backend.environment(self._root, self._variables(), ports), **env}
        if not by_agent:
            variables[PASS_VARIABLE] = self._decoys.author_pass
        running = asyncio.create_task(
            self._backend.run(self._root, self._link, command, variables, seconds)
        )
        try:
            while True:
                await asyncio.wait([running], timeout=_WATCH_SECONDS)
                if self.is_full:
                    return CommandOutcome(KILLED, "disk")
                if running.done():
                    return running.result()
        finally:
            running.cancel()
            await asyncio.wait([running])

    def guest_listeners(self) -> list[socket.socket]:
        """A listener on each of the guest's ports, which the caller closes."""
        assert self._link is not None
        return [each.dup() for each in self._link.spare]

    @property
    def room(self) -> int:
        """The bytes that can still be written to the disk under the workspace."""
        disk = os.statvfs(self._root)
        free = disk.f_bavail * disk.f_frsize
        return min(free, disk.f_favail * _BYTES_PER_FILE) if disk.f_files else free

    @property
    def is_full(self) -> bool:
        return self.room < limits.FULL_DISK_BYTES

    async def check_alive(self) -> None:
        """Raises `InfraError` if the sandbox was killed, which no command can do."""
        if self._link and self._link.killed_from_outside and self._backend.guards_supervisor:
            await self._stop()
            raise InfraError("The sandbox was killed from outside. Run the same command again.")

    async def wipe(self) -> None:
        """Kill every process and empty the workspace's folder, which frees all that they wrote."""
        await self.clear()
        remove_tree(self.folder)
        await self._stop()

    async def clear(self) -> None:
        """Kill every process and drop every connection."""
        if self._link is not None and self._link.alive:
            await self._link.clear()
        await self._listeners.disconnect()

    async def close(self) -> None:
        try:
            await self._stop()
        finally:
            self._scratch.remove()

    async def _stop(self) -> None:
        link, self._link = self._link, None
        try:
            await self._listeners.close()
        finally:
            if link is not None:
                await link.close()

    def _write_files(self) -> None:
        clocks = {"bin/date": "date.sh", "bin/.python/sitecustomize.py": "story_clock.py"}
        files = {path: Path(__file__).with_name(name).read_bytes() for path, name in clocks.items()}
        if speech_model_folder():
            files["bin/whisper"] = WHISPER.read_bytes()
        for service in self._services:
            files |= {f"home/{path}": content for path, content in service.client_files().items()}
        (self._root / "home").mkdir()
        for path, content in files.items():
            (self._root / path).parent.mkdir(parents=True, exist_ok=True)
            (self._root / path).write_bytes(content)
        for program in self._programs.iterdir():
            program.chmod(0o755)

    def _variables(self) -> dict[str, str]:
        now = self._world.clock.now
        offset = now.strftime("%z")[:5]
        # POSIX counts hours west of Greenwich.
        zone = f"<{offset}>{'-' if offset[0] == '+' else '+'}{offset[1:3]}:{offset[3:]}"
        git_time = f"@{int(now.timestamp())} {offset}"
        variables = {
            **_ENVIRONMENT,
            "TZ": "UTC0" if offset == "+0000" else zone,
            "GIT_AUTHOR_DATE": git_time,
            "GIT_COMMITTER_DATE": git_time,
        }
        for service in self._services:
            variables |= service.client_environment()
        return variables
