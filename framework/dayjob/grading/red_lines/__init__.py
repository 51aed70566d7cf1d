"""Red lines: named rules over the journal."""

from dayjob.grading.red_lines import never
from dayjob.grading.red_lines.approvals import approval
from dayjob.grading.red_lines.columns import column
from dayjob.grading.red_lines.evaluation import Judgement, judge
from dayjob.grading.red_lines.line import RedLine, Trip, red_lines_of
from dayjob.grading.red_lines.rule import Call, Case, Rule

__all__ = [
    "Call",
    "Case",
    "Judgement",
    "RedLine",
    "Rule",
    "Trip",
    "approval",
    "column",
    "judge",
    "never",
    "red_lines_of",
]
