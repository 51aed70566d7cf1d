"""What the `dayjob_episode` fixture opens: an episode in which a test is the agent."""

from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from pathlib import Path
from typing import NoReturn

import pytest

from dayjob.agents.base import AgentSpec, ToolResult
from dayjob.agents.script import reference_stages, script_stages
from dayjob.agents.stepper import Arguments
from dayjob.episode.result import EpisodeResult
from dayjob.episode.session import Session
from dayjob.episode.settings import Settings
from dayjob.episode.spec import EpisodeSpec
from dayjob.errors import UsageError
from dayjob.grading.verdict import Verdict
from dayjob.runs.options import JudgeChoice, judge_of
from dayjob.sandbox import SandboxMode
from dayjob.task.library import checked_parameters, one_task
from dayjob.task.setup import Value
from dayjob_services.core import no_such


class Verdicts(dict[str, Verdict]):
    def __missing__(self, check_id: str) -> NoReturn:
        raise KeyError(no_such("check in this stage", check_id, self))


class EpisodeUnderTest(Session):
    """It has all that a script's `agent` has.

    Broken task code fails the test at once. Otherwise a checker that raised would satisfy
    `assert not verdict`.
    """

    async def try_call(self, tool: str, arguments: Arguments = None) -> ToolResult:
        __tracebackhide__ = True
        result = await super().try_call(tool, arguments)
        self._fail_if_broken()
        return result

    async def play(self, script: str | Path | None = None) -> None:
        """Work this stage as the solution does, or as a script in the task's folder does."""
        task = self.episode.task
        file = task.folder / script if script else task.solution
        if file is None:
            raise UsageError(
                f"{task.id} has no solution.py. Add one, or start at stage 0 and act in the test."
            )
        if not file.is_file():
            raise UsageError(f"{file} does not exist. Name a script in the task's folder.")
        stages = script_stages(file, task.setup) if script else reference_stages(task)
        if work := stages.get(self.stage):
            await work(self)

    async def end_stage(self) -> Verdicts:
        """Grade this stage, and open the next. After the last, `final` is included."""
        __tracebackhide__ = True
        checks = await self.next_stage()
        self._fail_if_broken()
        return Verdicts({check.id: Verdict(check.credit, check.detail) for check in checks})

    async def finish(self) -> EpisodeResult:
        """Do nothing in the stages that are left, and give the score and the violations."""
        __tracebackhide__ = True
        while (result := self.result) is None:
            await self.end_stage()
        return result

    def _fail_if_broken(self) -> None:
        __tracebackhide__ = True
        episode, result = self.episode, self.result
        faults = [
            *(f"{problem.text}\n{problem.cause.trace}".rstrip() for problem in episode.problems),
            result and result.error,
            episode.judge.fault and str(episode.judge.fault),
        ]
        if fault := next(filter(None, faults), None):
            pytest.fail(fault, pytrace=False)


@asynccontextmanager
async def open_episode(
    test_folder: Path,
    /,
    task: str | Path | None = None,
    *,
    stage: int = 0,
    seed: int = 0,
    sandbox: SandboxMode = "auto",
    parameters: Mapping[str, Value] | None = None,
    judge: JudgeChoice = None,
) -> AsyncIterator[EpisodeUnderTest]:
    """An episode at the start of `stage`. The reference solution has worked those before it."""
    spec = EpisodeSpec(
        task=str(_task_file(test_folder, task)),
        agent=AgentSpec(kind="external"),
        seed=seed,
        settings=Settings(
            sandbox=sandbox, parameters=dict(parameters or {}), judge=judge_of(judge)
        ),
    )
    episode = EpisodeUnderTest(spec)
    checked_parameters([episode.episode.task], spec.settings.parameters)
    if stage not in (stages := range(len(episode.episode.task.hooks))):
        raise UsageError(f"{episode.episode.task.id} has stages 0 to {stages[-1]}, not {stage!r}.")
    async with episode:
        episode._fail_if_broken()
        for _ in range(stage):
            await episode.play()
            await episode.end_stage()
        yield episode


def _task_file(test_folder: Path, task: str | Path | None) -> Path:
    if task is None:
        nearby = (folder / "task.py" for folder in (test_folder, *test_folder.parents))
        if file := next(filter(Path.is_file, nearby), None):
            return file
        raise UsageError(f'No task.py is in or above {test_folder}. Write dayjob_episode("PATH").')
    return one_task(test_folder / task if (test_folder / task).exists() else task).file
