"""What stands behind `ctx`: the world it points at now, and how its calls are answered."""

import inspect
import re
from collections.abc import Callable, Iterator, Mapping
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from dayjob.errors import GradingError, Note, TaskError
from dayjob.grading.meaning import judged
from dayjob.sandbox import ExecResult, add_decoy
from dayjob.task.clawmark_keywords import with_our_keywords
from dayjob.task.definition import stage_name
from dayjob.task.environment import Environment
from dayjob.task.events import EventQueue
from dayjob.task.recorded_calls import Recorder, Replayer, fingerprint
from dayjob.threads import raise_if_abandoned
from dayjob_services.core import NotFoundError, Sent, Tool, no_such


@dataclass(frozen=True)
class ToolCallState:
    """What answers the `ctx` calls of a task's own tool. `copy` stands in for the live world."""

    recording: Recorder | Replayer
    copy: Environment | None = None


TOOL_CALL: ContextVar[ToolCallState | None] = ContextVar("tool_call", default=None)
"""Not a member of `ContextState`, because an outside program's calls can overlap."""


class ContextState:
    """The state of one `ctx`, kept apart so that a task's own attributes cannot overwrite it."""

    def __init__(self, environment: Environment) -> None:
        self.environment = environment
        """The live one for hooks and events, and a scratch copy for checkers."""
        self._live = environment
        self.recording: Recorder | Replayer | None = None
        self.event_queue = EventQueue()
        self.offered: dict[str, Tool] = {}
        self.stage_ends: dict[str, Environment] = {}

    def author(self, name: str) -> Any:
        """The object behind `ctx.<name>`, in the world that is current."""
        environment = ((tool := TOOL_CALL.get()) and tool.copy) or self.environment
        if name == "direction":  # Stored episodes have recorded their calls under this name.
            return _EpisodeAuthor(environment)
        return environment.authors[name]

    @property
    def memo(self) -> dict[object, Any]:
        """Lasts as long as the checkers' copy of the world. The live world keeps nothing."""
        return {} if self.environment is self._live else self.environment.memo

    def require_live(self) -> None:
        """The events and the tools are not copied for a checker, so it could change later days."""
        raise_if_abandoned()
        if self.environment is not self._live:
            raise TaskError("A checker cannot add events, colleagues or tools. Do it in a hook.")

    async def call(self, name: str, method: str, /, *args: Any, **kwargs: Any) -> Any:
        """Make a call of `ctx`. That of a hook, an event or a tool is recorded, or replayed."""
        raise_if_abandoned()
        keywords = with_our_keywords(name, method, kwargs)
        perform = partial(getattr(self.author(name), method), *args, **keywords)
        if tool := TOOL_CALL.get():
            # Arguments are not compared: a random reference must not cost an episode its replay.
            return await tool.recording.answer(f"{name}.{method}", "", perform)
        if self.recording is not None:
            arguments = fingerprint(args, kwargs, self.environment.task.folder)
            answer = await self.recording.answer(f"{name}.{method}", arguments, perform)
            if isinstance(answer, ExecResult):
                self._warn_if_failed(answer, f"{args} {kwargs}")
            return answer
        value = await perform()
        # A copy, so that a checker which sorts or edits its rows changes no stored record.
        return msgspec.to_builtins(value) if isinstance(value, dict | list) else value

    def _warn_if_failed(self, result: ExecResult, command: str) -> None:
        """Hooks seldom read the exit status, and a missing program would drop a change unseen."""
        stage, status = stage_name(self.environment.world.stage), result.return_code
        cause = result.stderr.strip().rpartition("\n")[2][:200]
        text = f"A command of the task failed in {stage} with status {status}: {cause}"
        unknown = re.findall(r": ([\w.+-]+): command not found", result.stderr)
        # One that the command does not name may come from a file that the agent wrote.
        if program := next((each for each in unknown if each in command), None):
            text = f"{text if status else f'A command failed in {stage}'}. Install {program}."
            self.environment.warn(Note("missing_program", text, stage))
        elif status and cause:
            self.environment.warn(Note("failed_command", text, stage))


class AuthorProxy:
    """`ctx.<service>`. It can be kept: each call goes to the world that is current then."""

    def __init__(self, context_state: ContextState, name: str) -> None:
        self._context_state, self._name = context_state, name

    def __getattr__(self, method: str) -> Any:
        if (self._name, method) == ("fs", "_sandbox"):
            return AuthorProxy(self._context_state, "sandbox")
        author = self._context_state.author(self._name)
        if not hasattr(author, method):
            known = [name for name in dir(author) if not name.startswith("_")]
            raise AttributeError(f"ctx.{self._name}: {no_such('method', method, known)}")
        member: Callable[..., Any] = getattr(author, method)
        if inspect.iscoroutinefunction(member):
            return partial(self._context_state.call, self._name, method)
        return member


class Snapshots(Mapping[str, Path]):
    """`ctx.snapshots`. A stage's files are copied to disk only when they are asked for."""

    def __init__(self, stage_ends: Mapping[str, Environment]) -> None:
        self._stage_ends = stage_ends

    def __getitem__(self, stage: str) -> Path:
        return self._stage_ends[stage].folder()

    def __iter__(self) -> Iterator[str]:
        return iter(self._stage_ends)

    def __len__(self) -> int:
        return len(self._stage_ends)


class _EpisodeAuthor:
    """The effects of `ctx` that belong to no service."""

    def __init__(self, environment: Environment) -> None:
        self._environment = environment

    async def approve(self, name: str, by: str, granted: bool) -> None:
        self._environment.world.note(
            "episode", "approval", {"name": name, "by": by, "granted": granted}
        )

    async def judge(self, statement: str, text: str | Sent, holds: bool) -> tuple[float, str]:
        environment = self._environment
        try:
            verdict = await judged(
                environment.judge, statement, text, holds, environment.world.blobs
            )
        except GradingError as error:
            environment.fault = error
            raise
        return verdict.credit, verdict.reason

    async def faults(self, service: str, **plan: Any) -> None:
        if service not in self._environment.services:
            raise NotFoundError(no_such("declared service", service, self._environment.services))
        self._environment.world.set_faults(service, **plan)

    async def decoy(self, program: str, **answers: Any) -> None:
        add_decoy(self._environment.world, program, **answers)
