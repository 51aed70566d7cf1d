"""Agents that are Python functions: `async def stage0(agent)` and so on."""

import inspect
import traceback
from collections.abc import Awaitable, Callable, Mapping
from pathlib import Path
from typing import Any

from dayjob.agents.base import StageOver, Stop, ToolResult
from dayjob.agents.stepper import Arguments, Stepper, SteppingAgent
from dayjob.errors import ToolError, UsageError
from dayjob.modules import fresh_module
from dayjob.task.definition import Task
from dayjob.task.loader import stage_functions
from dayjob.task.setup import Setup
from dayjob.threads import run_in_thread, run_on_episode_loop

Script = Callable[["Hands"], Awaitable[object]]


class Hands:
    """The `agent` that a script is given. It has the agent's tools, and nothing more.

    All code that acts as the agent does so through this class. A subclass that adds to each call
    overrides `try_call`.
    """

    def __init__(self, stepper: Stepper | None) -> None:
        self._stepper = stepper
        self.pictures: list[str] = []
        """The SHA-256 of each picture that the last call showed."""

    @property
    def stage(self) -> int:
        return self._stepper.stage.number if self._stepper else 0

    @property
    def briefing(self) -> str:
        return self._stepper.stage.briefing if self._stepper else ""

    @property
    def tools(self) -> list[str]:
        return [tool.name for tool in self._stepper.stage.tools] if self._stepper else []

    @property
    def notices(self) -> list[str]:
        """What loud events have said so far in this stage."""
        return self._stepper.notices if self._stepper else []

    async def call(self, tool: str, /, **arguments: Any) -> Any:
        """The tool's JSON value. A refusal raises `ToolError`."""
        __tracebackhide__ = True
        result = await self.try_call(tool, arguments)
        if result.error is not None:
            raise ToolError(result.error)
        return result.value

    async def try_call(self, tool: str, arguments: Arguments = None) -> ToolResult:
        """One turn with one tool call. A refusal is a result with an `error`."""
        if (stepper := self._stepper) is None:
            raise StageOver(Stop())
        result = await run_on_episode_loop(lambda: stepper.call(tool, arguments))
        self.pictures = [picture.digest for picture in result.message.images]
        return result

    async def say(self, text: str) -> None:
        """Tell the user something, as a model does in its answer. It takes one turn."""
        if (stepper := self._stepper) is None:
            raise StageOver(Stop())
        await run_on_episode_loop(lambda: stepper.say(str(text)))


class OracleStages(dict[int, Script]):
    """Stage functions that `STAGES(setup)` built, and that may therefore know the seed's facts."""


class ScriptAgent(SteppingAgent):
    """A stage that the script leaves out does nothing. `hands` makes what the script is given."""

    def __init__(
        self, stages: Mapping[int, Script], hands: Callable[[Stepper], Hands] = Hands
    ) -> None:
        super().__init__(self._run_script)
        self._stages, self._hands = stages, hands
        self.is_oracle = isinstance(stages, OracleStages)

    async def _run_script(self, stepper: Stepper) -> Stop | None:
        stage, hands = stepper.stage, self._hands(stepper)
        if script := self._stages.get(stage.number):
            try:
                await run_in_thread(lambda: script(hands))
            except Exception as error:
                stage.warn(f"The script stopped in stage{stage.number}: {error!r}")
                refused = isinstance(error, ToolError)
                return Stop("bad_calls" if refused else "crashed", traceback.format_exc())
        return None


def reference_stages(task: Task) -> dict[int, Script]:
    """The stage functions of a task's reference solution."""
    if task.solution is None:
        raise UsageError(f"{task.id} has no reference solution. Add solution.py beside it.")
    if task.solution == task.file:
        return dict(task.names["SOLUTION"])
    return script_stages(task.solution, task.setup)


def script_stages(file: Path, setup: Setup | None = None) -> dict[int, Script]:
    """A fresh copy of a script's stage functions. With no `setup`, an oracle's are not built."""
    if not file.is_file():
        raise UsageError(f"No script {file}. An agent is reference, idle, FILE.py or cmd:COMMAND.")
    names = vars(fresh_module(file))
    is_oracle = callable(names.get("STAGES"))
    stages = {} if is_oracle and setup is None else stage_functions(file, names, setup)
    for number, function in stages.items():
        if not inspect.iscoroutinefunction(function):
            raise UsageError(f"{file}: stage{number} is not async. Define it with `async def`.")
    return OracleStages(stages) if is_oracle else stages
