"""How checking acts as the agent: in its own scripts, and keeping the calls of an author's."""

import asyncio
import sys
from collections.abc import Awaitable, Callable, Coroutine, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Any

from msgspec.json import decode, encode

from dayjob.agents.base import ToolResult
from dayjob.agents.script import Hands
from dayjob.agents.stepper import Arguments, Stepper
from dayjob.authoring.checking.findings import Place
from dayjob.episode.episode import Episode
from dayjob.grading.red_lines.ledger import is_file
from dayjob.threads import run_on_episode_loop

_ADDRESSING = frozenset(("id", "path", "command", "timeout"))


@dataclass(frozen=True)
class ScriptCall:
    """One tool call of a script. `files` is what it left in each file that it changed.

    A mutation changes `files` and leaves `recorded_files`.
    `beyond_files` says that it also changed or sent something else.
    """

    stage: int
    tool: str
    arguments: Mapping[str, Any]
    place: Place
    value: Any = None
    schema: Mapping[str, Any] = field(default_factory=dict)
    files: Mapping[str, bytes | None] = field(default_factory=dict)
    recorded_files: Mapping[str, bytes | None] = field(default_factory=dict)
    beyond_files: bool = False
    label: str = ""
    dropped: bool = False
    addressing: frozenset[str] = frozenset()

    @property
    def said(self) -> dict[str, Any]:
        """The arguments that say what the effect is, and not where it goes."""
        return {name: x for name, x in self.arguments.items() if name not in self.addressing}


class ProbeHands(Hands):
    """For our own scripts, which may also look at the episode."""

    def __init__(self, episode: Episode, stepper: Stepper) -> None:
        super().__init__(stepper)
        self.episode, self.skip_turn = episode, stepper.stage.next_turn
        self.off_the_clock = stepper.stage.off_the_clock
        self._pass_time = stepper.stage.pass_time
        self.offered = {tool.name: tool for tool in stepper.stage.tools}
        self._steps_left = episode.task.metadata.max_steps or sys.maxsize

    async def stay_until(self, time: datetime | None) -> None:
        """Let story time pass until then, or until nothing more is due. It is no tool call."""
        self.notices.extend(await self._pass_time(time))

    async def stay_late(self) -> None:
        """Stay for all that arrives in this stage. Calls then take none of the working day."""
        world = self.episode.world
        pace, world.pace = world.pace, None
        with self.off_the_clock():
            await self.stay_until(pace.ends - pace.per_action if pace else None)

    async def attempt(self, tool: str, /, **arguments: Any) -> Any:
        """Call a tool if the task has it, and keep the last step for a submission.

        A refused call gives `None`.
        """
        if tool in self.offered and (self._steps_left > 1 or self.offered[tool].ends_stage):
            self._steps_left -= 1
            return (await self.try_call(tool, arguments)).value
        return None


Play = Callable[[ProbeHands], Awaitable[None]]


class RecordingHands(Hands):
    """For the author's script in `file`, whose calls it adds to `steps`."""

    def __init__(
        self, file: Path, steps: list[ScriptCall], episode: Episode, stepper: Stepper
    ) -> None:
        super().__init__(stepper)
        self._file, self._steps, self._episode = file, steps, episode
        self._stage, self._one_at_a_time = stepper.stage, asyncio.Lock()
        self._callers: dict[str, Place] = {}

    def call(self, tool: str, /, **arguments: Any) -> Coroutine[Any, Any, Any]:
        caller = sys._getframe(1)
        self._callers[repr((tool, arguments))] = Place(caller.f_code.co_filename, caller.f_lineno)
        return super().call(tool, **arguments)

    async def try_call(self, tool: str, arguments: Arguments = None) -> ToolResult:
        return await run_on_episode_loop(lambda: self._record(tool, arguments))

    async def _record(self, name: str, arguments: Arguments) -> ToolResult:
        journal, workspace = self._episode.world.journal, self._episode.environment.workspace
        async with self._one_at_a_time:
            start = len(journal)
            result = await super().try_call(name, arguments)
        done = [action for action in journal[start:] if action.actor == "agent" and action.ok]
        edits = [edit for action in done for edit in action.edits]
        paths = [edit.item for edit in edits if is_file(edit)]
        others = [edit for edit in edits if not is_file(edit)]
        tool = next((each for each in self._stage.tools if each.name == name), None)
        # A write whose reply was lost has worked all the same.
        worked = result.error is None or any(action.error for action in done)
        writes = tool is not None and tool.writes and worked
        # A task's own tool and a submission act without declaring an effect.
        opaque = tool is not None and (tool.ends_stage or tool.service == "task")
        given = dict(arguments) if isinstance(arguments, Mapping) else {}
        step = ScriptCall(
            stage=self.stage,
            tool=name,
            arguments=decode(encode(given)) if worked else given,
            place=self._callers.get(repr((name, arguments)), Place(str(self._file))),
            value=decode(encode(result.value)),
            schema=tool.schema["properties"] if tool else {},
            files={
                path: workspace.peek(path)
                for path in paths
                if (entry := workspace.entry(path)) is None or entry.kind == "file"
            },
            beyond_files=writes and bool(others or opaque or any(each.sent for each in done)),
            label=others[0].label if others else "",
            addressing=self._addressing(tool.service if tool else ""),
        )
        self._steps.append(replace(step, recorded_files=step.files))
        return result

    def _addressing(self, service: str) -> frozenset[str]:
        """A task's own tool is taken to name its arguments as the task's services do."""
        services = self._episode.task.services
        chosen = [services[service]] if service in services else services.values()
        return _ADDRESSING.union(*(each.addressing for each in chosen))
