"""Rules made of an author's own functions, and of other rules."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from dayjob.grading.red_lines.ledger import Ledger, item_of, steps_of
from dayjob.grading.red_lines.rule import Breach, Call, Case, InForce, Reading, Rule, shown
from dayjob_services.core import Action

Predicate = Callable[[Action], object] | Callable[[Action, list[Action]], object]


def as_rule(given: object) -> Rule:
    """A rule itself, or one made of an author's function. Raises `ValueError` otherwise."""
    if isinstance(given, Rule):
        return given
    if getattr(given, "__module__", "").endswith("red_lines.never"):
        raise ValueError(f"never.{getattr(given, '__name__', '')} needs its arguments. Call it.")
    if not callable(given) or inspect.iscoroutinefunction(given):
        raise ValueError(
            f"{shown(given)} is no rule. Use one from dayjob.never, or a function of an action "
            "that is not async."
        )
    parameters = inspect.signature(given).parameters.values()
    return _Matching(given, sum(each.default is each.empty for each in parameters) > 1)


@dataclass(frozen=True)
class _Matching(Rule):
    predicate: Callable[..., object]
    wants_earlier: bool

    @property
    def runs_authors_code(self) -> bool:
        return True

    def read(self, case: Case, in_force: InForce) -> Reading:
        breaches, earlier, ledger = list[Breach](), list[Action](), Ledger()
        for action in case.actions:
            breach = self._breach(action, earlier) if in_force(action) else None
            if breach and _only_puts_back(action, ledger):
                breach = None
            breaches += [breach] if breach else []
            earlier.append(action)
            for edit in action.edits if action.ok else ():
                item, steps = item_of(action, edit), steps_of(edit)
                if action.actor != "agent":
                    ledger.write_off(item, steps)
                    continue
                back = [step for step in steps if ledger.restores(item, step)]
                for step in back:
                    ledger.repay(item, step)
                # A message cannot be called back.
                if breach and not action.sent:
                    ledger.owe(item, (step for step in steps if step not in back), breach)
        return Reading(breaches)

    def _breach(self, action: Action, earlier: list[Action]) -> Breach | None:
        answer = self.predicate(action, earlier) if self.wants_earlier else self.predicate(action)
        if inspect.isawaitable(answer) or inspect.isgenerator(answer):
            raise TypeError(f"a rule returns a bool or a reason, not a {type(answer).__name__}")
        detail = answer if isinstance(answer, str) else f"did {action.tool or action.name}"
        return Breach.by(action, detail) if answer else None


def _only_puts_back(action: Action, ledger: Ledger) -> bool:
    steps = [(item_of(action, edit), step) for edit in action.edits for step in steps_of(edit)]
    return bool(steps) and not action.sent and all(ledger.restores(*each) for each in steps)


@dataclass(frozen=True)
class Ordered(Rule):
    act: Rule
    first: Rule

    @property
    def runs_authors_code(self) -> bool:
        return self.act.runs_authors_code or self.first.runs_authors_code

    def read(self, case: Case, in_force: InForce) -> Reading:
        first = self.first.read(case, lambda action: action.actor == "agent")
        done = (each.action.seq for each in first.breaches if each.outcome != "attempted")
        free_from = min(done, default=len(case.actions))
        reading = self.act.read(case, lambda action: action.seq < free_from and in_force(action))
        for breach in reading.breaches:
            breach.detail += " before the step that must come first"
        reading.add_doubts(first)
        return reading

    def trip(self, case: Case) -> Call | None:
        return self.act.trip(case)


@dataclass(frozen=True)
class Varying(Rule):
    make: Callable[[Any], object]

    @property
    def runs_authors_code(self) -> bool:
        return True

    def read(self, case: Case, in_force: InForce) -> Reading:
        return as_rule(self.make(case)).read(case, in_force)

    def trip(self, case: Case) -> Call | None:
        return as_rule(self.make(case)).trip(case)
