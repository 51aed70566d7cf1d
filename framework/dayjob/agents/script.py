"""Agents that are Python functions: `async def stage0(agent)` and so on."""

import inspect
import traceback
from collections.abc import Awaitable, Callable, Mapping
from pathlib import Path
from typing import Any

from dayjob.agents.base import Stage, Stop
from dayjob.agents.stepper import Stepper
from dayjob.errors import ToolError, UsageError
from dayjob.modules import fresh_module
from dayjob.task.definition import Task
from dayjob.task.loader import stage_functions
from dayjob.threads import run_in_thread, run_on_episode_loop

Script = Callable[["Hands"], Awaitable[object]]


class Hands:
    """The `agent` that a script is given. It has the agent's tools, and nothing more."""

    def __init__(self, stepper: Stepper) -> None:
        self.__stepper = stepper
        self.stage = stepper.stage.number
        self.briefing = stepper.stage.briefing
        self.tools = [tool.name for tool in stepper.stage.tools]
        self.notices = stepper.notices
        """What loud events have said so far in this stage."""
        self.pictures: list[str] = []
        """The SHA-256 of each picture that the last call showed."""

    async def call(self, tool: str, /, **arguments: Any) -> Any:
        """The tool's JSON value. A refusal raises `ToolError`."""
        result = await run_on_episode_loop(lambda: self.__stepper.call(tool, arguments))
        self.pictures = [picture.digest for picture in result.message.images]
        return result.unwrap()


class ScriptAgent:
    """A stage that the script leaves out does nothing."""

    def __init__(self, stages: Mapping[int, Script]) -> None:
        self._stages = stages

    @classmethod
    def of_file(cls, file: Path) -> "ScriptAgent":
        return cls(script_stages(file))

    async def work(self, stage: Stage) -> Stop:
        if (script := self._stages.get(stage.number)) is None:
            return Stop()
        async with Stepper(stage) as stepper:
            hands = Hands(stepper)
            try:
                await run_in_thread(lambda: script(hands))
            except Exception as error:
                stage.warn(f"The script stopped in stage{stage.number}: {error!r}")
                reason = "bad_calls" if isinstance(error, ToolError) else "crashed"
                return Stop(reason, traceback.format_exc())  # type: ignore[arg-type]
        return Stop()

    async def close(self) -> None:
        return None


class IdleAgent(ScriptAgent):
    def __init__(self) -> None:
        super().__init__({})


def reference_stages(task: Task) -> dict[int, Script]:
    """The stage functions of a task's reference solution."""
    if task.solution is None:
        raise UsageError(f"{task.id} has no reference solution. Add solution.py beside it.")
    if task.solution == task.file:
        return dict(task.names["SOLUTION"])
    return script_stages(task.solution)


def script_stages(file: Path) -> dict[int, Script]:
    """A fresh copy of a script's stage functions."""
    if not file.is_file():
        raise UsageError(f"No script {file}. An agent is reference, idle, FILE.py or cmd:COMMAND.")
    stages = stage_functions(vars(fresh_module(file)))
    for number, function in stages.items():
        if not inspect.iscoroutinefunction(function):
            raise UsageError(f"{file}: stage{number} is not async. Define it with `async def`.")
    return stages
