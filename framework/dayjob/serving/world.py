"""`dayjob.serve`: one task's world on loopback ports, for its author to look around in."""

import socket
import tempfile
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import ExitStack, asynccontextmanager
from pathlib import Path
from typing import Any

from dayjob.episode.result import EpisodeResult
from dayjob.episode.session import Session
from dayjob.errors import UsageError
from dayjob.grading.rubric import FINAL, CheckResult
from dayjob.serving.guard import Guard, RefusedError
from dayjob.serving.recording import recording
from dayjob.task.definition import stage_name
from dayjob.task.library import one_task
from dayjob.workspace import Mirror, remove_tree
from dayjob_services.core import Action, Endpoint, Listeners, Response, Tool, acting_as
from dayjob_services.core.http import guarded_by


class ServedWorld:
    """Whatever arrives at `urls`, or is saved in `workspace`, is the agent's work.

    There is no time limit. The servers share your event loop, so call a blocking client through
    `asyncio.to_thread`.
    """

    def __init__(self, session: Session, workspace: Path, folder: Path | None) -> None:
        self._session, self._episode = session, session.episode
        self._guard, self._listeners, self._unhurried = Guard(), Listeners(), ExitStack()
        self._mirror = Mirror(self._episode.environment.workspace, workspace)
        self._sockets: list[tuple[Endpoint, socket.socket]] = []
        self.workspace, self.folder = workspace, folder
        self.task_id, self.stages = self._episode.task.id, len(self._episode.task.hooks)
        self.address = self._episode.environment.people.agent.email
        self.ports: dict[str, int] = {}
        self.urls: dict[str, str] = {}
        self.examples: dict[str, str] = {}
        for service in self._episode.environment.services.values():
            for endpoint in service.endpoints():
                listener = self._guard.listen()
                self._sockets.append((endpoint, listener))
                self.ports[endpoint.name] = listener.getsockname()[1]
                self.examples[endpoint.name] = endpoint.example
                scheme = "http" if endpoint.scheme == "https" else endpoint.scheme
                self.urls[endpoint.name] = self._guard.url_of(listener, scheme)
        self._open()

    @property
    def stage(self) -> int:
        return self._session.stage

    @property
    def briefing(self) -> str:
        return self._session.briefing

    @property
    def tools(self) -> Sequence[Tool]:
        return self._session.tools

    @property
    def journal(self) -> Sequence[Action]:
        return self._episode.world.journal

    @property
    def result(self) -> EpisodeResult | None:
        """`None` until the last stage has ended."""
        return self._session.result

    def take_notices(self) -> list[str]:
        """What loud events have said since this was last asked."""
        return self._session.take_notices()

    async def call(self, tool: str, /, **arguments: Any) -> Any:
        """Run one of the agent's tools. A refusal raises `ToolError`."""
        self.sync()
        result = await self._session.call(tool, arguments)
        self.sync()
        return result.unwrap()

    def sync(self) -> None:
        """Journal what was saved in `workspace`, and bring the world's files to it."""
        if self._session.stage_over:
            return
        with acting_as("agent", "shell"):
            for warning in self._mirror.pull():
                self._episode.warn(warning)
        self._mirror.push()

    async def grade(self) -> list[CheckResult]:
        """The verdicts so far, and those that this stage would get if it ended now."""
        episode = self._episode
        if self._session.stage_over:
            return self.result.rubric if self.result else list(episode.checks)
        self.sync()
        due = {stage_name(self.stage)}
        if self.stage == self.stages - 1:
            due.add(FINAL)
        checks = [check for check in episode.task.checks if check.stage in due]
        return [*episode.checks, *await episode.grade_now(checks)]

    async def next_stage(self) -> list[CheckResult]:
        """End this stage, return its verdicts, and open the next. Clients must reconnect."""
        if self.result and not self.tools:
            raise UsageError("The episode is over.")
        self.sync()
        await self._listeners.close()
        checks = await self._session.end_stage()
        self._open()
        return checks

    async def close(self) -> None:
        self._unhurried.close()
        await self._listeners.close()
        for _, listener in self._sockets:
            listener.close()

    def _open(self) -> None:
        """Between stages the sockets stay bound, so a client waits while the task's code runs."""
        if self.result:
            for _, listener in self._sockets:
                listener.close()
            return
        self._unhurried.enter_context(self._session.off_the_clock())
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

    `settings` are `seed`, `max_turns` and `sandbox`, as for `dayjob.run`.
    """
    found, scratch = one_task(task), Path(tempfile.mkdtemp(prefix="dayjob-serve-")).resolve()
    try:
        (workspace := scratch / "workspace").mkdir()
        with recording([found], out or scratch / "run", name, **settings) as run:
            async with run.episode(found) as session:
                world = ServedWorld(session, workspace, run.folder if out else None)
                try:
                    yield world
                finally:
                    await world.close()
                    world.sync()
    finally:
        remove_tree(scratch)
