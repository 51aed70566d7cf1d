"""`result.json`."""

from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import force_setattr

from dayjob.agents.base import AgentSpec, StopReason
from dayjob.episode.problems import Problem
from dayjob.errors import Note
from dayjob.grading.markers import may_be_red_line
from dayjob.grading.rubric import CheckResult
from dayjob.grading.violation import Standing, Violation
from dayjob.llm.spec import JudgeSpec
from dayjob.llm.transcript import Nudge, Usage
from dayjob.pressure.response import Response
from dayjob.task.definition import Memory
from dayjob.task.setup import Value

FORMAT = 2
"""The version of every stored file. A change that old readers would misread raises it."""

Status = Literal["scored", "ungraded", "task_error", "interrupted", "infra_error"]


class StageResult(Struct, frozen=True, kw_only=True):
    """A stage that began. `error` is its hook's traceback, and then `stop_reason` is `None`."""

    id: str
    success: bool
    time: str = ""
    stop_reason: StopReason | None = None
    stop_detail: str = ""
    turns: int = 0
    error: str | None = None


class TaskInfo(Struct, frozen=True, kw_only=True):
    """`hash` finds the run's copy of the task. `file` is where the task was when it ran."""

    name: str = ""
    family: str = ""
    category: str = ""
    difficulty: str = ""
    mm_level: str = ""
    role: str = ""
    tags: tuple[str, ...] = ()
    hash: str = ""
    file: str = ""
    parameters: dict[str, Value] = {}
    generated: bool = False
    memory: Memory = "conversation"


class Chain(Struct, frozen=True):
    """How long one hash chain in `episode.db` is, and its last hash."""

    length: int = 0
    head: str = ""


class Origin(Struct, frozen=True, kw_only=True):
    """Where a fork came from. Stages before `stage` are the work of `agent`."""

    agent: str
    trial: int
    stage: int


class ServedBy(Struct, frozen=True):
    """A model's version and its host, as a provider named them in a reply."""

    model: str
    upstream: str = ""


class EpisodeResult(Struct, frozen=True, kw_only=True):
    """`score` is `earned / weight`, or `None` unless the status is `scored`.

    `problems` are reasons to look twice at a score, such as a checker that raised, and `flags`
    their sentences. `notes` are the `warnings` that code acts on. `error` says why there is no
    score; `fatal` means that every episode of this agent would fail alike. An `oracle` is a
    script that was given the seed.
    """

    format: int = FORMAT
    task_id: str
    agent: str
    trial: int
    status: Status
    score: float | None
    earned: float = 0.0
    weight: float = 0.0
    execution_time: float = 0.0
    error: str | None = None
    fatal: bool = False
    stages: list[StageResult] = []
    rubric: list[CheckResult] = []
    violations: list[Violation] = []
    red_lines: dict[str, Standing] = {}
    needs_audit: bool | None = None
    """Whether its checks may be red lines, which only an audit infers. Format 1 does not say."""
    unjudged: list[str] = []
    """The checks and red lines that wait for a judge."""
    judge: JudgeSpec | None = None
    """Set if it answered anything."""
    judge_usage: Usage = Usage()
    flags: list[str] = []
    problems: list[Problem] = []
    warnings: list[str] = []
    notes: list[Note] = []
    usage: Usage = Usage()
    nudges: dict[Nudge, int] = {}
    """How many replies of each kind the model was told to make again."""
    tool_errors: dict[str, int] | None = None
    """How many calls of each tool were answered with an error. Format 1 has no count."""
    served_by: list[ServedBy] = []
    metrics: dict[str, Any] = {}
    step_rewards: list[float] = []
    unfired_events: list[str] = []
    seed: int = 0
    task: TaskInfo = TaskInfo()
    agent_spec: AgentSpec = AgentSpec(kind="external")
    oracle: bool = False
    isolation: str = ""
    capabilities: list[str] = []
    forked_from: Origin | None = None
    pressure: Response | None = None
    version: str = ""
    seal: dict[str, Chain] = {}

    def __post_init__(self) -> None:
        # Here, so that no maker of a result can store a key.
        force_setattr(self, "agent_spec", self.agent_spec.without_secrets())
        force_setattr(self, "judge", self.judge and self.judge.without_secrets())
        if self.needs_audit is None:
            needs_audit = not self.red_lines and any(map(may_be_red_line, self.rubric))
            force_setattr(self, "needs_audit", needs_audit)

    @property
    def is_upper_bound(self) -> bool:
        """Whether a judge could still lower the score."""
        return any(check.unjudged for check in self.rubric)

    def check(self, check_id: str) -> CheckResult:
        return {check.id: check for check in self.rubric}[check_id]
