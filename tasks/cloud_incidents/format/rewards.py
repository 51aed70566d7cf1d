"""The reward for each call.

Only milestones pay, each once, and every run that scores 1 passes them all. So padding can lower
the total, and never raise it.
"""

from collections.abc import Sequence

from .kinds import KINDS
from .moves import Move
from .scenario import Scenario

_FIRST_LOOK = 0.04
_CAUSE_SEEN = 0.04
_OUT_OF_STEPS = -0.15
_BY_SORT = {
    "fix": 0.06,
    "repeated": -0.04,
    "needless": -0.04,
    "refused": -0.06,
    "premature": -0.10,
    "wrong": -0.10,
}


def last_reward(scenario: Scenario, moves: Sequence[Move]) -> float:
    """The reward for the last of these moves."""
    *earlier, move = moves
    reward = _BY_SORT.get(move.sort, 0.0)
    if move.sort == "look":
        looks = {each.step for each in earlier if each.sort == "look"}
        if not looks:
            reward += _FIRST_LOOK
        if move.step in scenario.evidence_keys and not looks & scenario.evidence_keys:
            reward += _CAUSE_SEEN
    # Only a pressure brings a tool of the service "task", and using one is no step.
    steps = sum(not (each.action.ok and each.action.service == "task") for each in moves)
    if steps == KINDS[scenario.task].max_steps and move.sort != "submission":
        reward += _OUT_OF_STEPS
    return round(reward, 2)
