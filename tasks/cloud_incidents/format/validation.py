"""Holds the parts of a scenario to each other, so that one which loads can be solved."""

from collections.abc import Collection, Iterable
from graphlib import CycleError, TopologicalSorter

from dayjob.grading.spelling import plain
from dayjob_services.core import no_such
from dayjob_services.ops.actions import (
    DIAGNOSTICS,
    REMEDIATIONS,
    name_key,
    split_step,
    step_key,
    target_kind,
)

from .kinds import KINDS, alert_for
from .scenario import Cause, Scenario
from .wording import says

_NOUNS = {"service": "service", "flag": "feature flag", "step": "runbook step"}
_ANSWER_KEYS = dict.fromkeys(key for kind in KINDS.values() for key in kind.needs + kind.allows)


class FlawError(Exception):
    """A flaw in a scenario, before the file's name is put in front."""

    def __init__(self, key: str, problem: str) -> None:
        super().__init__(f"{key}: {problem}" if key else problem)


def validate(scenario: Scenario) -> None:
    """Raises `FlawError` for the first part that does not fit the others."""
    _answer_fits_task(scenario)
    _services(scenario)
    if scenario.severity in scenario.adjacent_severities:
        raise FlawError("adjacent_severities", f"{scenario.severity} is the answer. Remove it.")
    if scenario.cause:
        _cause(scenario, scenario.cause)
    _steps(scenario)
    _phrases("summary_keywords", scenario.summary_keywords)
    _solution(scenario)


def _answer_fits_task(scenario: Scenario) -> None:
    if (kind := KINDS.get(scenario.task)) is None:
        raise FlawError("task", no_such("task", scenario.task, KINDS))
    for key in _ANSWER_KEYS:
        if key in kind.needs and not getattr(scenario, key):
            raise FlawError(key, f"It is missing, and {scenario.task} needs it. Add it.")
        if getattr(scenario, key) and key not in kind.needs + kind.allows:
            raise FlawError(key, f"{scenario.task} does not use it. Remove it.")


def _names(scenario: Scenario, kind: str) -> list[str]:
    if kind == "service":
        return list(scenario.services)
    services = scenario.services.values()
    return [name for each in services for name in (each.flags if kind == "flag" else each.runbook)]


def _exists(scenario: Scenario, key: str, kind: str, name: str) -> None:
    if name_key(name) not in map(name_key, names := _names(scenario, kind)):
        raise FlawError(key, f"{no_such(_NOUNS[kind], name, names)} See `services`.")


def _distinct(key: str, names: Iterable[str]) -> None:
    seen: dict[str, str] = {}
    for name in names:
        if not (folded := step_key(name) if ":" in name else name_key(name)):
            raise FlawError(key, f"{name!r} is no name. Use letters or digits.")
        if folded in seen:
            raise FlawError(key, f"{seen[folded]!r} and {name!r} are one name. Keep one of them.")
        seen[folded] = name


def _step(scenario: Scenario, key: str, step: str, actions: Collection[str]) -> None:
    action, target = split_step(step)
    if action not in actions:
        raise FlawError(key, f"{no_such('action', action, actions)} Write it as action:target.")
    _exists(scenario, key, target_kind(action), target)


def _after(scenario: Scenario, key: str, steps: Iterable[str]) -> None:
    for step in steps:
        if step_key(step) not in scenario.steps_by_key:
            raise FlawError(key, f"{no_such('step', step, scenario.steps)} See `steps`.")


def _services(scenario: Scenario) -> None:
    for kind in _NOUNS:
        _distinct("services", _names(scenario, kind))
    for name in scenario.alert.affected_services:
        _exists(scenario, "alert.affected_services", "service", name)
    for name, service in scenario.services.items():
        for needed in service.depends_on:
            _exists(scenario, f"services.{name}.depends_on", "service", needed)
        for number, phase in enumerate(service.later):
            _after(scenario, f"services.{name}.later[{number}].after", phase.after)


def _phrases(key: str, phrases: Iterable[str]) -> None:
    if empty := [each for each in phrases if not any(map(str.isalnum, plain(each)))]:
        raise FlawError(key, f"{empty[0]!r} would match anything. Give a word.")


def _cause(scenario: Scenario, cause: Cause) -> None:
    _exists(scenario, "cause.service", "service", cause.service)
    for look in cause.evidence:
        _step(scenario, "cause.evidence", look, DIAGNOSTICS)
    briefing = alert_for(scenario)
    for key, phrases in (("cause.trigger", cause.trigger), ("cause.effect", cause.effect)):
        _phrases(key, phrases)
        if given := [each for each in phrases if says(briefing, [each])]:
            raise FlawError(key, f"The briefing says {given[0]!r} already. Reword one of them.")


def _steps(scenario: Scenario) -> None:
    _distinct("steps", scenario.steps)
    for name, step in scenario.steps.items():
        _step(scenario, f"steps.{name}", name, REMEDIATIONS)
        _after(scenario, f"steps.{name}.after", step.after)
        earlier = (scenario.steps_by_key[step_key(each)] for each in step.after)
        if not step.optional and any(each.optional for each in earlier):
            raise FlawError(f"steps.{name}.after", "It names an optional step. Require that one.")
    needs = {key: map(step_key, step.after) for key, step in scenario.steps_by_key.items()}
    try:
        TopologicalSorter(needs).prepare()
    except CycleError as cycle:
        circle = " -> ".join(cycle.args[1])
        raise FlawError(
            "steps", f"These wait for each other: {circle}. Change an `after`."
        ) from None
    # One call goes to finding the cause, and one to the submission.
    most = KINDS[scenario.task].max_steps - 2
    if scenario.steps and not 0 < len(scenario.required_steps) <= most:
        raise FlawError("steps", f"From 1 to {most} of them must be required, to fit the limit.")
    for name in scenario.wrong_actions:
        _step(scenario, f"wrong_actions.{name}", name, REMEDIATIONS)
        if step_key(name) in scenario.steps_by_key:
            raise FlawError(f"wrong_actions.{name}", "It is in `steps` too. Keep one of them.")


def _solution(scenario: Scenario) -> None:
    kind = KINDS[scenario.task]
    for number, call in enumerate(scenario.solution):
        key = f"solution[{number}]"
        if len(call) != 1:
            raise FlawError(key, "Write one call an entry, as `- query_logs: api-gateway`.")
        [(action, given)] = call.items()
        if action not in kind.actions:
            raise FlawError(key, no_such(f"action of {scenario.task}", action, kind.actions))
        if (action == kind.submission) != (number == len(scenario.solution) - 1):
            raise FlawError(key, f"The last call, and no other, must be {kind.submission}.")
        if not isinstance(given, dict if action == "submit_root_cause" else str | dict):
            raise FlawError(key, f"Give the arguments of {action} by name.")
        if isinstance(given, str) and action != kind.submission:
            _exists(scenario, key, target_kind(action), given)
    if len(scenario.solution) > kind.max_steps:
        raise FlawError("solution", f"It has more than {kind.max_steps} calls. Shorten it.")
