"""The parts of a running episode, and what it has gathered so far."""

from pathlib import Path

from dayjob.episode.checks import CheckRunner
from dayjob.episode.conversation import Conversation
from dayjob.episode.hooks import HookRunner
from dayjob.episode.result import StageResult
from dayjob.episode.spec import EpisodeSpec
from dayjob.episode.storage.files import EpisodeWriter
from dayjob.grading.rubric import CheckResult, storable
from dayjob.llm.transcript import Usage
from dayjob.sandbox import detect
from dayjob.task.definition import Task
from dayjob.task.environment import Environment
from dayjob_services.core import Blobs, World


class Budget:
    """Where a run hears of spending and stops it. This one allows everything."""

    limits = False
    """Whether `before_turn` may ever refuse. If not, another process need not ask."""

    async def before_turn(self) -> None:
        """Raises `BudgetSpentError` to interrupt the episode."""

    def charge(self, usage: Usage) -> None:
        """One answer from a model has cost this much."""


class EpisodeState:
    def __init__(self, spec: EpisodeSpec, task: Task, blobs: Blobs, meter: Budget) -> None:
        self.spec, self.task, self.meter = spec, task, meter
        self.world = World(spec.seed, blobs)
        hidden = [Path(each) for each in (*spec.hidden, spec.folder, spec.blobs) if each]
        self.environment = Environment(
            task, self.world, detect(spec.settings.sandbox), self.warn, hidden
        )
        self.hook_runner = HookRunner(self.environment)
        self.check_runner = CheckRunner(self.hook_runner, self.flag)
        self.conversation = Conversation(self.world)
        self.writer: EpisodeWriter | None = None
        self.stages: list[StageResult] = []
        self.checks: list[CheckResult] = []
        self.metrics: dict[str, object] = {}
        self.step_rewards: list[float] = []
        self.usage = Usage()
        self.warnings: dict[str, None] = {}
        self.flags: dict[str, None] = {}

    def warn(self, text: str) -> None:
        self.warnings[storable(text)] = None

    def flag(self, text: str) -> None:
        """A warning that bears on the score."""
        self.flags[storable(text)] = None

    async def save(self) -> None:
        if self.writer:
            await self.writer.save(
                self.world, self.conversation.messages, self.hook_runner.hook_runs
            )

    async def close(self) -> None:
        try:
            await self.environment.close()
        finally:
            await self.check_runner.close()
