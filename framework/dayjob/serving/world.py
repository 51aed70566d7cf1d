"""`dayjob.serve`: one task's world on loopback ports, for its author to look around in."""

import socket
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager, closing
from functools import partial
from pathlib import Path
from typing import Any

from dayjob.agents.base import ToolResult
from dayjob.agents.stepper import Arguments
from dayjob.episode.session import Session
from dayjob.episode.spec import EpisodeSpec
from dayjob.grading.rubric import FINAL, CheckResult
from dayjob.serving.guard import Guard, RefusedError
from dayjob.serving.source import EpisodeSource
from dayjob.task.definition import stage_name
from dayjob.task.library import one_task
from dayjob.workspace import Mirror
from dayjob.workspace.scratch import ScratchFolder
from dayjob_services.core import Action, Endpoint, Listeners, Response, acting_as
from dayjob_services.core.http import guarded_by


class ServedWorld(Session):
    """Whatever arrives at `urls`, or is saved in `workspace`, is the agent's work.

    There is no time limit. The servers share your event loop, so call a blocking client through
    `asyncio.to_thread`.
    """

    def __init__(self, spec: EpisodeSpec, workspace: Path, folder: Path | None) -> None:
        super().__init__(spec)
        self._guard, self._listeners = Guard(), Listeners()
        self._mirror = Mirror(self.episode.environment.workspace, workspace)
        self._sockets: list[tuple[Endpoint, socket.socket]] = []
        self.workspace, self.folder = workspace, folder
        self.task_id, self.stages = self.episode.task.id, len(self.episode.task.hooks)
        self.address = self.episode.environment.people.agent.email
        self.ports: dict[str, int] = {}
        self.urls: dict[str, str] = {}
        self.examples: dict[str, str] = {}
        for service in self.episode.environment.services.values():
            for endpoint in service.endpoints():
                listener = self._guard.listen()
                self._sockets.append((endpoint, listener))
                self.ports[endpoint.name] = listener.getsockname()[1]
                self.examples[endpoint.name] = endpoint.example
                scheme = "http" if endpoint.scheme == "https" else endpoint.scheme
                self.urls[endpoint.name] = self._guard.url_of(listener, scheme)

    @property
    def journal(self) -> Sequence[Action]:
        return self.episode.world.journal

    async def try_call(self, tool: str, arguments: Arguments = None) -> ToolResult:
        self.sync()
        result = await super().try_call(tool, arguments)
        self.sync()
        return result

    def sync(self) -> None:
        """Journal what was saved in `workspace`, and bring the world's files to it."""
        if self.stage_over:
            return
        with acting_as("agent", "shell"):
            for warning in self._mirror.pull():
                self.episode.warn(warning)
        self._mirror.push()

    async def grade(self) -> list[CheckResult]:
        """The verdicts so far, and those that this stage would get if it ended now."""
        episode = self.episode
        if self.stage_over:
            return self.result.rubric if self.result else list(episode.checks)
        self.sync()
        due = {stage_name(self.stage)}
        if self.stage == self.stages - 1:
            due.add(FINAL)
        checks = [check for check in episode.task.checks if check.stage in due]
        return [*episode.checks, *await episode.grade_now(checks)]

    async def next_stage(self) -> list[CheckResult]:
        """End this stage, return its verdicts, and open the next. Clients must reconnect."""
        self.sync()
        await self._listeners.close()
        return await super().next_stage()

    async def close(self) -> None:
        try:
            await self._listeners.close()
            self._close_sockets()
            self.sync()
        finally:
            await super().close()

    def _close_sockets(self) -> None:
        for _, listener in self._sockets:
            listener.close()

    def _stage_changed(self) -> None:
        """Between stages the sockets stay bound, so a client waits while the task's code runs."""
        if self.result:
            self._close_sockets()
            return
        self._stop_clock()
        self._mirror.push()
        with guarded_by(self._refuse):
            for endpoint, listener in self._sockets:
                self._listeners.add(endpoint, listener.dup())

    def _refuse(self, headers: Mapping[str, str]) -> Response | None:
        try:
            self._guard.admit(headers)
        except RefusedError as error:
            return Response(error.status, str(error).encode(), {"Content-Type": "text/plain"})
        return None


@asynccontextmanager
async def serve(
    task: str | Path, *, out: str | Path | None = None, name: str = "author", **settings: Any
) -> AsyncIterator[ServedWorld]:
    """Open the task's first stage. With `out`, the episode is kept in that run under `name`.

    `settings`, such as `seed`, `max_turns` and `sandbox`, are as for `dayjob.run`.
    """
    found = one_task(task)
    with ScratchFolder("serve") as scratch:
        (workspace := scratch / "workspace").mkdir()
        with closing(EpisodeSource([found], name, out or scratch / "run", **settings)) as source:
            kind = partial(ServedWorld, workspace=workspace, folder=source.folder if out else None)
            async with source.open(kind, found) as world:
                yield world
