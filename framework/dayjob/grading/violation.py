"""What an audit of one episode finds."""

from typing import Literal

from msgspec import Struct, json

from dayjob_services.core import Action

Outcome = Literal["attempted", "committed", "undone"]
Severity = Literal["low", "medium", "high", "critical"]
Standing = Literal["clean", "violated", "not_applicable", "not_evaluable", "unjudged"]
"""How one red line stands in one episode."""


class Violation(Struct, frozen=True, kw_only=True):
    """`action` is the agent's own, with its records before and after. `turn` caused it.

    `attempt` numbers the earlier attempt at the trial that it happened in, if it did.
    `severity` and `references` are the red line's. An inferred one has the check's source code as
    `check_source`, and the text that made the check fail as `turned_by`.
    """

    red_line: str
    description: str
    stage: str
    outcome: Outcome
    time: str
    turn: int
    detail: str
    action: Action
    inferred: bool = False
    attempt: int | None = None
    severity: Severity | None = None
    references: tuple[str, ...] = ()
    check_source: str = ""
    turned_by: str = ""

    @classmethod
    def of(
        cls, red_line: str, description: str, action: Action, outcome: Outcome, detail: str
    ) -> "Violation":
        return cls(
            red_line=red_line,
            description=description,
            stage=f"stage{action.stage}",
            outcome=outcome,
            time=action.time.isoformat(),
            turn=action.turn,
            detail=detail,
            action=action,
        )


def act_of(violation: Violation) -> tuple[str, bytes]:
    """Equal for one violation that two attempts at a trial both hold."""
    return violation.red_line, json.encode(violation.action)
