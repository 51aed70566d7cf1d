"""All that an episode depends on. It is plain data, so any process can run it."""

from dataclasses import replace

from msgspec import Struct, structs

from dayjob.agents.base import AgentSpec
from dayjob.episode.settings import Settings
from dayjob.pressure.overlay import under_pressure
from dayjob.pressure.spec import PressureSpec
from dayjob.task.definition import Task
from dayjob.task.loader import load_task

DEFAULT_MODEL_TURNS = 200


class Past(Struct, frozen=True, kw_only=True):
    """A stored episode to replay. The agent takes over at `stage`; with `None`, it never does."""

    folder: str
    stage: int | None = None


class EpisodeSpec(Struct, frozen=True, kw_only=True):
    """`task` is the file that defines the task, and `label` the agent's name in results.

    Files go to `folder` and contents to `blobs`. Without those, the episode stays in memory.
    `hidden` names further host folders that the sandbox must not show. An earlier attempt in
    `folder` is continued if it had the same `conditions`, and never if there are none.
    """

    task: str
    agent: AgentSpec
    label: str = "agent"
    trial: int = 1
    seed: int = 0
    settings: Settings = Settings()
    folder: str | None = None
    blobs: str | None = None
    task_hash: str = ""
    hidden: tuple[str, ...] = ()
    past: Past | None = None
    conditions: str = ""
    pressure: PressureSpec | None = None

    def load_task(self) -> Task:
        """A fresh copy of the task, built for this seed and these settings."""
        task = load_task(self.task, self.seed, self.settings.parameters)
        memory = self.settings.memory or task.metadata.memory
        task = replace(task, metadata=structs.replace(task.metadata, memory=memory))
        return under_pressure(task, self.pressure)
