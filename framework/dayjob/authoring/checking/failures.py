"""Findings for task code that failed, hung or lacked an `await` in an episode."""

import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from dayjob.authoring.checking.findings import Place
from dayjob.episode.missing_packages import is_own_module
from dayjob.episode.problems import Problem

if TYPE_CHECKING:
    from dayjob.authoring.checking.runner import Runner

CODE_KINDS = {
    "hook": "hook",
    "event": "event",
    "trigger": "trigger of",
    "checker": "checker of",
    "metric": "metric",
    "red_line": "red line",
    "step_reward": "function",
    "tool": "tool",
}
"""The kinds of problem that are a failure of task code, and what a finding calls each."""


def report_failure(runner: "Runner", problem: Problem, agent: str, *, sound: bool) -> None:
    """Task code must not fail for a `sound` agent."""
    kind, name, cause = problem.kind, problem.name, problem.cause
    code, is_check = f"The {CODE_KINDS[kind]} {name}", kind in ("checker", "red_line")
    place = runner.sources.in_trace(cause.trace, runner.place_of(name))
    check, subject = (name, None) if is_check else (None, name)
    is_package = kind == "hook" and not is_own_module(cause.name, runner.task.folder)
    if cause.hung:
        limit = f"{runner.code_seconds:g} s"
        message = f"{code} did not return within {limit} and was stopped, with {agent}."
        runner.note("hangs", message, place, check=check, subject=subject)
    elif cause.mistake == "undeclared_service":
        message = f"{code} uses ctx.{cause.name}, which is not declared."
        runner.note("undeclared-service", message, place, check=check, subject=cause.name)
    elif cause.exception == ModuleNotFoundError.__name__ and is_package:
        message = f"{code} imports {cause.name}, which is not installed."
        runner.note("missing-package", message, place, subject=cause.name)
    else:
        is_error = cause.mistake or kind == "red_line" or (sound and kind != "checker")
        runner.note(
            "checker-crashes" if is_check else "hook-fails",
            f"{code} raised with {agent}: {cause.line[:300]}",
            place,
            check=check,
            subject=subject,
            severity="error" if is_error else "warning",
        )


@contextmanager
def reporting_missing_awaits(runner: "Runner") -> Iterator[None]:
    """Reports each coroutine of the task's that is made and dropped meanwhile."""
    depth = sys.get_coroutine_origin_tracking_depth()
    sys.set_coroutine_origin_tracking_depth(1)
    try:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("ignore")
            warnings.filterwarnings("always", "coroutine .* was never awaited", RuntimeWarning)
            yield
    finally:
        sys.set_coroutine_origin_tracking_depth(depth)
    elsewhere = Place(str(runner.task.solution or runner.task.file), 0)
    for each in caught:
        # Scripts run in a thread that tracks no origins. There, the line that dropped it must do.
        trace = str(each.message)
        trace = trace if "\n" in trace else f'File "{each.filename}", line {each.lineno}'
        if (place := runner.sources.in_trace(trace, elsewhere)) != elsewhere:
            message = "A call on this line lacks its await, so it never runs."
            runner.note("never-awaited", message, place, subject=place.label)
