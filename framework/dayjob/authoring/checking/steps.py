"""The agents that checking plays: our own scripts, and an author's script with its calls kept."""

import sys
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, cast

from msgspec.json import decode, encode

from dayjob.agents.base import Stage, Stop, ToolResult
from dayjob.agents.script import Hands, Script, ScriptAgent, reference_stages, script_stages
from dayjob.agents.stepper import Stepper
from dayjob.authoring.checking.findings import Place
from dayjob.episode.episode import Episode
from dayjob.grading.red_lines.ledger import is_file
from dayjob.llm.transcript import ToolCall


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


class Seat:
    """One stage, as our own scripts see it. A refused call gives `None`."""

    def __init__(self, stepper: Stepper, episode: Episode) -> None:
        self.stage, self.episode, self._stepper = stepper.stage, episode, stepper
        self.tools = {tool.name: tool for tool in self.stage.tools}
        self._steps_left = episode.task.metadata.max_steps or sys.maxsize

    async def call(self, tool: str, arguments: Mapping[str, Any]) -> Any:
        self._steps_left -= 1
        return (await self._stepper.call(tool, arguments)).value

    async def attempt(self, tool: str, /, **arguments: Any) -> Any:
        """Call a tool if the task has it, and keep the last step for a submission."""
        if tool in self.tools and (self._steps_left > 1 or self.tools[tool].ends_stage):
            return await self.call(tool, arguments)
        return None


Play = Callable[[Seat], Awaitable[None]]


class Player:
    """An agent that runs one of our own scripts in every stage."""

    def __init__(self, play: Play, episode: Episode) -> None:
        self._play, self._episode = play, episode

    async def work(self, stage: Stage) -> Stop:
        async with Stepper(stage) as stepper:
            await self._play(Seat(stepper, self._episode))
        return Stop()

    async def close(self) -> None:
        return None


class Recorder:
    """An agent that runs an author's script, and keeps its calls in `steps`."""

    def __init__(self, file: Path, episode: Episode, steps: list[ScriptCall]) -> None:
        self._file, self._episode, self._steps = file, episode, steps
        task = episode.task
        self._callers: dict[str, Place] = {}
        stages = (reference_stages(task) if file == task.solution else script_stages(file)).items()
        self._agent = ScriptAgent({stage: partial(self._run, each) for stage, each in stages})

    async def work(self, stage: Stage) -> Stop:
        return await self._agent.work(cast(Stage, _Tapped(stage, partial(self._call, stage))))

    async def close(self) -> None:
        await self._agent.close()

    async def _run(self, script: Script, hands: Hands) -> None:
        def call(tool: str, /, **arguments: Any) -> Awaitable[Any]:
            caller = sys._getframe(1)
            self._callers[repr((tool, arguments))] = Place(
                caller.f_code.co_filename, caller.f_lineno
            )
            return hands.call(tool, **arguments)

        await script(cast(Hands, _Tapped(hands, call)))

    async def _call(self, stage: Stage, call: ToolCall) -> ToolResult:
        journal, workspace = self._episode.world.journal, self._episode.environment.workspace
        start = len(journal)
        result = await stage.call(call)
        done = [action for action in journal[start:] if action.actor == "agent" and action.ok]
        edits = [edit for action in done for edit in action.edits]
        paths = [edit.item for edit in edits if is_file(edit)]
        others = [edit for edit in edits if not is_file(edit)]
        tool = next((each for each in stage.tools if each.name == call.name), None)
        writes = tool is not None and tool.writes and result.error is None
        # A task's own tool and a submission act without declaring an effect.
        opaque = tool is not None and (tool.ends_stage or tool.service == "task")
        step = ScriptCall(
            stage=stage.number,
            tool=call.name,
            arguments=decode(encode(call.arguments)) if result.error is None else _given(call),
            place=self._callers.get(repr((call.name, call.arguments)), Place(str(self._file))),
            value=decode(encode(result.value)),
            schema=tool.schema["properties"] if tool else {},
            files={
                path: workspace.peek(path)
                for path in paths
                if (entry := workspace.entry(path)) is None or entry.kind == "file"
            },
            beyond_files=writes and bool(others or opaque or any(each.sent for each in done)),
            label=others[0].label if others else "",
        )
        self._steps.append(replace(step, recorded_files=step.files))
        return result


def _given(call: ToolCall) -> dict[str, Any]:
    return {} if isinstance(call.arguments, str) else dict(call.arguments)


class _Tapped:
    """An object with another `call`."""

    def __init__(self, inner: object, call: Callable[..., Awaitable[Any]]) -> None:
        self._inner, self.call = inner, call

    def __getattr__(self, name: str) -> Any:
        return getattr(self._inner, name)
