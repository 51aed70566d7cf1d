"""`run.json`: what a run was asked to do, and with which tasks and agents."""

from pathlib import Path

import msgspec
from msgspec import Struct

from dayjob.agents.base import AgentSpec
from dayjob.episode.result import FORMAT
from dayjob.episode.settings import Settings
from dayjob.episode.storage.database import require_known_format
from dayjob.episode.storage.files import write_atomically
from dayjob.errors import UsageError
from dayjob.pressure.spec import PressureSpec
from dayjob.task.source import RUN_MARKER


class ForkPoint(Struct, frozen=True, kw_only=True):
    """Where a task's episodes branch off. `head` identifies the stored journal."""

    head: str
    stage: int
    seed: int


class RunTask(Struct, frozen=True, kw_only=True):
    """`folder` is the task's name on disk. `hash` finds the run's copy of its files."""

    folder: str
    hash: str
    file: str
    fork: ForkPoint | None = None


class RunAgent(Struct, frozen=True, kw_only=True):
    """`files` has the digest of a script and of each sibling that it imports.

    One with a `pressure` is the agent `plain` under it. `not_applicable` has the reason for each
    task that it therefore leaves out.
    """

    spec: AgentSpec
    files: dict[str, str] = {}
    pressure: PressureSpec | None = None
    plain: str | None = None
    not_applicable: dict[str, str] = {}


class RunRecord(Struct, kw_only=True):
    """`planned` is the number of trials by agent and task. It only grows.

    `versions` lists each product version that has worked on the run, and `dates` each real day
    (UTC) on which a command began or resumed it.
    """

    format: int = FORMAT
    versions: list[str] = []
    dates: list[str] = []
    settings: Settings = Settings()
    tasks: dict[str, RunTask] = {}
    agents: dict[str, RunAgent] = {}
    planned: dict[str, dict[str, int]] = {}

    @classmethod
    def read(cls, folder: Path) -> "RunRecord":
        path = folder / RUN_MARKER
        try:
            fields = msgspec.json.decode(path.read_bytes(), type=dict)
            require_known_format(msgspec.convert(fields.get("format"), int), path)
            record = msgspec.convert(fields, cls)
        except (OSError, msgspec.DecodeError) as error:
            raise UsageError(f"{path} is not a readable run record: {error}.") from error
        if fault := record._fault():
            raise UsageError(f"{path} is not a readable run record: {fault}.")
        return record

    def write(self, folder: Path) -> None:
        agents = {
            name: msgspec.structs.replace(agent, spec=agent.spec.without_secrets())
            for name, agent in self.agents.items()
        }
        today = {"format": FORMAT, "settings": self.settings.recorded, "agents": agents}
        fields = msgspec.structs.asdict(self) | today
        text = msgspec.json.format(msgspec.json.encode(fields))
        write_atomically(folder / RUN_MARKER, text + b"\n")

    def _fault(self) -> str | None:
        for name in (*self.agents, *(task.folder for task in self.tasks.values())):
            if name in ("", "..") or Path(name).name != name:
                return f"{name!r} is not the name of a folder"
        for agent, trials in self.planned.items():
            if agent not in self.agents or not trials.keys() <= self.tasks.keys():
                return f"the plan for {agent!r} names an agent or a task that is not listed"
        return None
