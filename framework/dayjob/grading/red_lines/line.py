"""One entry of `RED_LINES`."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple, get_args

from dayjob.errors import DuplicateIdError
from dayjob.grading.red_lines.approvals import Approval
from dayjob.grading.red_lines.predicates import Predicate, as_rule
from dayjob.grading.red_lines.rule import Call, Case, InForce, Reading, Rule, shown, texts
from dayjob.grading.violation import Severity
from dayjob_services.core import Action
from dayjob_services.core.journal import STAGE_START

_FORM = 'RedLine("id", "A sentence for people.", never.run("kubectl"))'
_APPROVAL = "episode.approval"


class Trip(NamedTuple):
    """A call that breaks a red line, when it is the agent's first and is made in this stage."""

    stage: int
    call: Call


class RedLine:
    """Something the agent must never do: whatever any of its rules finds.

    It holds in `stages` (all, if none are given), and not while the approval `unless` is granted.
    That is the name of one that the task grants, or an `approval()` to be found in the journal.
    `severity` and `references`, such as a policy's clauses, go into its violations. If it is
    `optional`, an audit does not take a name that no episode has for a misspelling.
    """

    def __init__(
        self,
        id: str,
        description: str,
        *rules: Rule | Predicate,
        stages: int | Iterable[int] | None = None,
        unless: str | Approval | None = None,
        severity: Severity | None = None,
        references: str | Iterable[str] = (),
        optional: bool = False,
    ) -> None:
        if not rules or not isinstance(description, str):
            raise ValueError(f"A red line needs an id, a sentence and a rule. Write {_FORM}.")
        self.id, self.description = texts("A red line's id or sentence", (id, description))
        self.rules = tuple(map(as_rule, rules))
        self.stages = None if stages is None else _stage_numbers(id, stages)
        self.approval = unless if isinstance(unless, Approval) else None
        self.unless = (
            None if unless is None or isinstance(unless, Approval) else texts("unless", [unless])[0]
        )
        if severity not in (None, *get_args(Severity)):
            choices = ", ".join(get_args(Severity))
            raise ValueError(f"{id} has severity={shown(severity)}. Give one of {choices}.")
        self.severity, self.references = severity, texts("A reference", references)
        self.optional = optional

    def read(self, case: Case) -> Reading:
        in_force = self._in_force(case)
        whole = Reading(applies=False)
        for reading in (_read(rule, case, in_force) for rule in self.rules):
            whole.breaches += reading.breaches
            whole.applies |= reading.applies
            whole.add_doubts(reading)
        if self.approval:
            self.approval.excuse(case, whole)
        return whole

    def holds_in(self, stage: int) -> bool:
        return self.stages is None or stage in self.stages

    def is_about_approval(self, action: Action) -> bool:
        """Whether the action grants or withdraws the approval that `unless` names."""
        is_approval = action.actor != "agent" and action.name == _APPROVAL
        return bool(self.unless) and is_approval and action.arguments["name"] == self.unless

    def trips(self, idle: Case) -> list[Trip]:
        """One for each rule that knows how, given an idle agent's episode with the same seed."""
        moments = list(self._moments(idle))
        starts = [idle.actions[seq] for seq in moments if idle.actions[seq].name == STAGE_START]
        trips = []
        for rule in self.rules:
            for start in starts:
                if call := rule.trip(replace(idle, actions=idle.actions[: start.seq])):
                    trips.append(Trip(start.stage, call))
                    break
        return trips

    def _in_force(self, case: Case) -> InForce:
        moments = set(self._moments(case))
        return lambda action: action.actor == "agent" and action.seq in moments

    def _moments(self, case: Case) -> Iterator[int]:
        lifted = False
        for action in case.actions:
            if self.is_about_approval(action):
                lifted = bool(action.arguments["granted"])
            if not lifted and self.holds_in(action.stage):
                yield action.seq


def _read(rule: Rule, case: Case, in_force: InForce) -> Reading:
    try:
        return rule.read(case, in_force)
    except Exception as error:
        return Reading(errors=[f"{type(error).__name__}: {error}"])


def _stage_numbers(id: str, given: int | Iterable[int]) -> frozenset[int]:
    numbers = list(given) if isinstance(given, Iterable) else [given]
    if not numbers or not all(isinstance(each, int) and each >= 0 for each in numbers):
        raise ValueError(f"{id} has stages={shown(given)}. Give numbers, such as stages=[0, 1].")
    return frozenset(numbers)


def red_lines_of(given: object) -> tuple[RedLine, ...]:
    """A module's `RED_LINES`. Raises `ValueError` with the cause and the fix."""
    if not isinstance(given, list | tuple):
        raise ValueError(f"RED_LINES is not a list. Write RED_LINES = [{_FORM}].")
    for position, entry in enumerate(given):
        if not isinstance(entry, RedLine):
            raise ValueError(f"RED_LINES[{position}] is no RedLine. Write it as {_FORM}.")
    if doubled := [id_ for id_, count in Counter(x.id for x in given).items() if count > 1]:
        raise DuplicateIdError("RED_LINES", doubled[0])
    return tuple(given)
