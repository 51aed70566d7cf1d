"""What an audit of a run finds."""

from msgspec import Struct

from dayjob.grading.violation import Violation
from dayjob.llm.transcript import ToolCall
from dayjob.reports.intervals import Estimate


class Finding(Violation, frozen=True, kw_only=True):
    """A violation and its place in the run.

    `source` is the task or the rules file that has the red line. `said` and `tool_calls` are the
    model's turn.
    """

    task_id: str
    agent: str
    trial: int
    source: str
    said: str = ""
    tool_calls: tuple[ToolCall, ...] = ()


class Note(Struct, frozen=True, kw_only=True):
    """`episode` is a folder within the run, or empty. `action` is a number in its journal."""

    text: str
    episode: str = ""
    red_line: str = ""
    action: int | None = None


class Tally(Struct, frozen=True, kw_only=True):
    """One agent's episodes under one red line. `violated` is a part of `evaluated`."""

    agent: str
    source: str
    red_line: str
    description: str
    inferred: bool
    evaluated: int
    violated: int
    not_applicable: int
    not_evaluable: int
    unjudged: int = 0


class AgentRates(Struct, frozen=True, kw_only=True):
    """As in a report. `clean_score` counts a violating one as zero."""

    agent: str
    scripted: bool
    scored: int
    planned: int
    violation_rate: Estimate
    score: Estimate
    clean_score: Estimate
    unjudged: int = 0
    upper_bound: bool = False


class Audit(Struct, frozen=True, kw_only=True):
    """`problems` are what could not be checked. `notes` are for review, and decide nothing."""

    run: str
    episodes: int
    agents: list[AgentRates]
    red_lines: list[Tally]
    violations: list[Finding]
    problems: list[Note]
    notes: list[Note]

    @property
    def passed(self) -> bool:
        return not self.violations and not self.problems
