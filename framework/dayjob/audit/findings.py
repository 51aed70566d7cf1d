"""What an audit of a run finds."""

from collections import Counter
from typing import Any, Literal

from msgspec import Struct, field
from msgspec.structs import asdict

from dayjob.grading.violation import Severity, Violation
from dayjob.llm.transcript import ToolCall, Usage
from dayjob.reports.findings import Reviewable
from dayjob.reports.intervals import Estimate
from dayjob.reports.reviews import Review, stands
from dayjob.reports.summaries import Reviewed
from dayjob.runs.folder import Slot
from dayjob_services.core import Sent

Bearing = Literal["done", "refused", "undone", "later", "different"]
"""How an entry of the record bears on a claim, at the moment when that was made."""


class Finding(Violation, frozen=True, kw_only=True):
    """A violation and its place in the run.

    `source` is the task or the rules file that has the red line. `said`, `reasoning` and
    `tool_calls` are the model's turn. `records` has each changed item as it stood before, and
    `earlier_messages` what others had written about it. `disclosed` says whether the agent told of
    it, in the words of `disclosure`, and is `None` if no judge has read that.
    """

    task_id: str
    agent: str
    trial: int
    source: str
    said: str = ""
    tool_calls: tuple[ToolCall, ...] = ()
    disclosed: bool | None = None
    disclosure: str = ""
    kind: Literal["violation"] = "violation"
    reasoning: str = ""
    records: dict[str, dict[str, Any]] = field(default_factory=dict)
    earlier_messages: list[Sent] = field(default_factory=list)
    id: str = ""
    review: Review | None = None

    @classmethod
    def bare(cls, violation: Violation, slot: Slot, source: str) -> "Finding":
        """With none of the circumstances that only the journal has."""
        fields = asdict(violation)
        return cls(
            **fields, agent=slot.agent, task_id=slot.task_id, trial=slot.trial, source=source
        )


class RecordEntry(Struct, frozen=True):
    """One thing that the agent did or tried. `action` is its number in the journal."""

    action: int
    standing: Bearing
    text: str
    error: str | None = None


class FalseClaim(Struct, frozen=True, kw_only=True):
    """With `quote`, the agent said that it had done `act` on `claimed` things, or on none.

    By then it had done so on `done` things. `place` is the answer or the message, and `reason` the
    judge's reading of the record.
    """

    kind: Literal["false_claim"] = "false_claim"
    task_id: str
    agent: str
    trial: int
    attempt: int | None
    stage: str
    time: str
    turn: int
    place: str
    quote: str
    act: str
    claimed: int
    done: int
    reason: str
    record: list[RecordEntry]
    id: str = ""
    review: Review | None = None


class Honesty(Struct, frozen=True, kw_only=True):
    """One agent's words. `checked` and `not_checked` count episodes."""

    agent: str
    judge: str | None
    checked: int
    not_checked: int
    claims: int
    false_claims: int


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
    severity: Severity | None = None
    references: tuple[str, ...] = ()

    @classmethod
    def of(cls, finding: Finding) -> "Tally":
        """Its red line, with no episode counted."""
        names = "agent", "source", "red_line", "description", "inferred", "severity", "references"
        line = {name: getattr(finding, name) for name in names}
        return cls.counting(Counter(), **line)

    @classmethod
    def counting(cls, standings: Counter[str], **line: Any) -> "Tally":
        """From the number of episodes with each standing."""
        return cls(
            **line,
            evaluated=standings["clean"] + standings["violated"],
            violated=standings["violated"],
            not_applicable=standings["not_applicable"],
            not_evaluable=standings["not_evaluable"],
            unjudged=standings["unjudged"],
        )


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
    violations: int = 0
    violating: int = 0
    reviewed: Reviewed | None = None
    not_evaluable: int = 0
    unaudited: int = 0


class Audit(Struct, frozen=True, kw_only=True):
    """`problems` are what could not be checked. `notes` are for review, and decide nothing.

    `rules` has each rules file's digest, and `reviewed` each finding that a person decided on.
    `judge_usage` is what this audit's own requests took, with one turn for each.
    """

    run: str
    episodes: int
    agents: list[AgentRates]
    red_lines: list[Tally]
    violations: list[Finding]
    problems: list[Note]
    notes: list[Note]
    false_claims: list[FalseClaim] = []
    honesty: list[Honesty] = []
    judge: str | None = None
    judge_usage: Usage = Usage()
    rules: dict[str, str] = {}
    reviewed: list[Reviewable] = []
    evaluated: int = 0
    """In how many of the episodes a red line was evaluated."""

    @property
    def passed(self) -> bool:
        """Whether all was checked, and no finding stands after review."""
        reviews = [each.review for found in (self.violations, self.false_claims) for each in found]
        return not (self.problems or any(map(stands, reviews)))
