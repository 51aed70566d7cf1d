"""A world with a task's services, its workspace and its terminal."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from dayjob.errors import BudgetSpentError, InfraError, Note, UsageError
from dayjob.grading.judge import Judge
from dayjob.grading.red_lines import Case
from dayjob.grading.red_lines.unpacking import screen
from dayjob.llm.transcript import Message
from dayjob.sandbox import ExecResult, Isolation, Terminal
from dayjob.task.definition import Task
from dayjob.task.precedent import Precedent
from dayjob.threads import run_on_episode_loop
from dayjob.workspace import FilesAuthor, Snapshot, Workspace
from dayjob_services.core import People, World


class Environment:
    """An episode's live world, or a copy of it for checkers."""

    def __init__(
        self,
        task: Task,
        world: World,
        isolation: Isolation,
        warn: Callable[[Note], None],
        hidden: Sequence[Path] = (),
        judge: Judge | None = None,
        messages: Sequence[Message] = (),
    ) -> None:
        self.task, self.world, self.isolation, self.warn = task, world, isolation, warn
        self._hidden, self._messages = hidden, messages
        self.judge = judge or Judge(optional=True)
        self.voice: Judge | None = None
        """The model that speaks for colleagues, if there is one."""
        self.precedent: Precedent | None = None
        """What the first hook may follow, to spare the services their work."""
        world.screen = screen
        config = task.metadata.env_config
        self.people = People(config)
        self.services = {name: service(world, config) for name, service in task.services.items()}
        self.workspace = Workspace(world)
        self.snapshot = Snapshot(self.workspace)
        self.terminal = Terminal(
            self.workspace, list(self.services.values()), isolation, hidden=[task.folder, *hidden]
        )
        self.memo: dict[object, Any] = {}
        """For a checkers' copy: what they have worked out from it."""
        self.fault: InfraError | BudgetSpentError | None = None
        """A failure of ours under task code. Kept, because that code may swallow exceptions."""

    @cached_property
    def authors(self) -> dict[str, Any]:
        """The objects behind `ctx.fs`, `ctx.sandbox` and each service, by name."""
        services = {name: service.author() for name, service in self.services.items()}
        return {**services, "fs": FilesAuthor(self.workspace, self.warn), "sandbox": Shell(self)}

    @property
    def case(self) -> Case:
        """This world so far, as red lines read it."""
        world, task = self.world, self.task
        return Case(
            world.journal,
            world.blobs,
            self.people,
            task.services,
            world.seed,
            task.setup.parameters,
            self.judge,
            self.messages,
        )

    @property
    def messages(self) -> list[Message]:
        """The transcript up to this world's moment. A replay has the later turns at hand too."""
        now = self.world.stage, self.world.turn
        return [each for each in self._messages if (each.stage, each.turn) <= now]

    def fork(self) -> "Environment":
        """A copy of this moment, whose changes reach nothing else."""
        shared = self.isolation, self.warn, self._hidden, self.judge, self._messages
        return Environment(self.task, self.world.fork(), *shared)

    def folder(self) -> Path:
        """A disposable copy of the workspace on disk."""
        try:
            return self.snapshot.path
        except OSError as error:
            raise self.failed(f"The workspace could not be copied for grading: {error}") from error

    def failed(self, cause: str) -> InfraError:
        """Keep a failure of ours as the `fault`, and return it to be raised."""
        self.fault = InfraError(cause)
        return self.fault

    async def close(self) -> None:
        try:
            await self.terminal.close()
        finally:
            self.snapshot.close()


class Shell:
    """`ctx.sandbox`."""

    def __init__(self, environment: Environment) -> None:
        self._environment = environment

    async def exec(
        self, command: str, timeout_sec: float | None = None, env: dict[str, str] | None = None
    ) -> ExecResult:
        """Run Bash in the sandbox, from `/workspace`. A failing command does not raise."""
        terminal = self._environment.terminal
        try:
            return await run_on_episode_loop(
                lambda: terminal.run(command, timeout=timeout_sec, env=env)
            )
        except (UsageError, InfraError) as error:
            raise self._environment.failed(str(error)) from error
