"""What a training environment hands back."""

from typing import Any

from msgspec import Struct

from dayjob.agents.base import StopReason
from dayjob.episode.result import EpisodeResult
from dayjob_services.core import Image


class ToolSpec(Struct, frozen=True, kw_only=True):
    """A tool that the agent may call. `parameters` is the JSON Schema of its arguments."""

    name: str
    description: str
    parameters: dict[str, Any]


class Observation(Struct, frozen=True, kw_only=True):
    """What is new to the agent. All of it may go into a prompt.

    `briefing` and `tools` come whenever a stage opens, and `system_prompt` whenever a conversation
    begins: once, or with `notes` memory in each stage.
    """

    stage: int
    system_prompt: str = ""
    output: str = ""
    is_error: bool = False
    images: tuple[Image, ...] = ()
    notices: tuple[str, ...] = ()
    briefing: str = ""
    tools: tuple[ToolSpec, ...] = ()


class StepResult(Struct, frozen=True, kw_only=True):
    """`observation` is for the agent, and the rest for its trainer.

    `reward` is `step_reward + rubric_gain`. `stop_reason` is set if a stage ended, and `score` if
    the episode did. `value` is the tool's whole JSON value, which `observation.output` may cut.
    """

    observation: Observation
    reward: float
    done: bool
    step_reward: float
    rubric_gain: float
    stop_reason: StopReason | None
    score: float | None
    value: Any


class EnvState(Struct, frozen=True, kw_only=True):
    """Which episode is being played, and how far it is."""

    task_id: str | None = None
    seed: int | None = None
    stage: int = 0
    step_count: int = 0
    done: bool = False


class UnscoredError(Exception):
    """The task or the machine failed, so the episode has no score. Drop its earlier rewards too."""

    def __init__(self, result: EpisodeResult) -> None:
        super().__init__(result)
        self.result = result

    def __str__(self) -> str:
        result = self.result
        return f"The episode of {result.task_id} has no score ({result.status}). {result.error}"
