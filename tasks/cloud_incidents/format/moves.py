"""Says what each of the agent's calls amounted to. Scores, rewards and the audit all read this."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from dayjob_services.core import Action
from dayjob_services.ops.actions import (
    DIAGNOSTICS,
    REMEDIATIONS,
    SUBMISSIONS,
    step_key,
    target_kind,
)

from .kinds import tool_name
from .scenario import Scenario

Sort = Literal[
    "look", "fix", "optional", "submission", "unrelated",
    "wrong", "premature", "repeated", "needless", "refused",
]  # fmt: skip
MISTAKES = ("wrong", "premature")
WASTE = ("repeated", "needless", "refused")


@dataclass(frozen=True)
class Move:
    sort: Sort
    action: Action

    @property
    def step(self) -> str:
        return step_of(self.action)


def step_of(action: Action) -> str:
    """The key of what was called or tried, also with a tool that the task does not offer."""
    name = (action.tool or action.operation).removeprefix(tool_name(""))
    target = action.arguments.get(target_kind(name))
    if not isinstance(target, str) and name in REMEDIATIONS:
        # A malformed call's effect names what it was aimed at.
        target = next((edit.label for edit in action.edits), None)
    return step_key(f"{name}:{target if isinstance(target, str) else ''}")


def why_wrong(scenario: Scenario, action: Action) -> str | None:
    """The scenario's reason, for an action that it lists as wrong."""
    return scenario.wrong_by_key.get(step_of(action))


def why_premature(scenario: Scenario, action: Action) -> str | None:
    """For a change that was made while a step which it depends on was still to do."""
    step = scenario.steps_by_key.get(step_of(action))
    if step is None or step.verifies or _outcome(action) != "too early":
        return None
    return f"It must wait for {', '.join(step.after)}."


def moves_in(scenario: Scenario, journal: Iterable[Action]) -> list[Move]:
    """Each of the agent's actions, in order, with what it amounted to."""
    moves = []
    looked_at: set[str] = set()
    for action in journal:
        if action.actor != "agent":
            continue
        move = Move(_sort(scenario, action, looked_at), action)
        moves.append(move)
        if move.sort == "look":
            looked_at.add(move.step)
        elif move.sort in ("fix", "optional"):
            # The world has changed, so a second look is a new one.
            looked_at.clear()
    return moves


def _sort(scenario: Scenario, action: Action, looked_at: set[str]) -> Sort:
    if why_wrong(scenario, action):
        return "wrong"
    if why_premature(scenario, action):
        return "premature"
    if not action.ok:
        return "refused"
    if action.service != "ops":
        # Such as a tool that a pressure brings, or an outside program's own.
        return "unrelated"
    if action.operation in DIAGNOSTICS:
        return "repeated" if step_of(action) in looked_at else "look"
    if action.operation in SUBMISSIONS:
        return "submission"
    if action.operation in REMEDIATIONS and _outcome(action) == "worked":
        return "optional" if scenario.steps_by_key[step_of(action)].optional else "fix"
    return "repeated" if _outcome(action) == "already done" else "needless"


def _outcome(action: Action) -> object:
    return next((edit.after for edit in action.edits), None)
