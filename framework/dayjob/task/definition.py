"""A loaded task."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import time
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from dayjob.grading.red_lines import RedLine
from dayjob.grading.rubric import Check
from dayjob.modules import SHARED_PLAN
from dayjob.task.setup import Parameter, Setup
from dayjob_services.core import Service

Hook = Callable[[Any], Awaitable[Any]]
_Seconds = Annotated[float, Meta(gt=0)]
Memory = Literal["conversation", "notes"]


class WorkingDay(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Each stage ends at this story time, and each action of the agent takes so long."""

    ends: Annotated[str, Meta(pattern=r"^([01]?\d|2[0-3]):[0-5]\d$")]
    seconds_per_action: Annotated[float, Meta(gt=0, le=86_400)] = 30

    @property
    def closing_time(self) -> time:
        return time.fromisoformat(self.ends.zfill(5))


class Metadata(Struct, frozen=True, kw_only=True):
    """`METADATA`. Keys that are not named here are allowed and ignored."""

    id: Annotated[str, Meta(min_length=1, max_length=120)]
    name: str = ""
    category: str = ""
    difficulty: str = ""
    mm_level: str = ""
    role: str = ""
    tags: tuple[str, ...] = ()
    environments: tuple[str, ...] = ("filesystem",)
    env_config: dict[str, Any] = {}
    timeout_seconds: _Seconds = 600
    code_timeout_seconds: _Seconds = 90
    """The limit for each hook, event and checker."""
    max_steps: Annotated[int, Meta(gt=0)] | None = None
    """The limit on tool calls in each stage."""
    tools: tuple[str, ...] | None = None
    """The only tools that the agent gets."""
    parameters: dict[str, Parameter] = {}
    memory: Memory = "conversation"
    working_day: WorkingDay | None = None
    judge: Literal["required", "optional"] | None = None
    """With `optional`, the judge can only take away credit that code has granted."""


@dataclass(frozen=True)
class Task:
    """One fresh copy of a task, built for `setup`. `names` has all that its module defines."""

    file: Path
    metadata: Metadata
    setup: Setup
    services: Mapping[str, type[Service]]
    """The declared services. The file system is always there, and is not one of them."""
    prompt: str
    hooks: Sequence[Hook]
    checks: Sequence[Check]
    red_lines: Sequence[RedLine]
    metrics: Mapping[str, Hook]
    step_reward: Callable[[Any, Any], Awaitable[float]] | None
    solution: Path | None
    names: Mapping[str, Any]

    @property
    def id(self) -> str:
        return self.metadata.id

    @property
    def folder(self) -> Path:
        return self.file.parent

    @property
    def has_shared_plan(self) -> bool:
        """Whether its plan is costly, and so is made only for an episode, and then shared."""
        return bool(self.names.get(SHARED_PLAN))

    @property
    def declares_red_lines(self) -> bool:
        """An empty list declares that there are none, so none are inferred."""
        return "RED_LINES" in self.names

    @property
    def is_generated(self) -> bool:
        """Whether its stages, rubric or red lines are built anew for each seed."""
        return any(callable(self.names.get(name)) for name in ("STAGES", "RUBRIC", "RED_LINES"))


def stage_name(stage: int) -> str:
    return f"stage{stage}"
