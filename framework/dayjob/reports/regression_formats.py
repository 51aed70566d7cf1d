"""`compare`: two runs against each other, and each form that this can be written in."""

import io
import math
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

import click
from rich.console import Console

from dayjob.errors import UsageError
from dayjob.grading.rows import shorten
from dayjob.reports.destination import format_for, write_file
from dayjob.reports.escaping import json_text, one_line
from dayjob.reports.figures import at_most, counted, out_of, points
from dayjob.reports.junit import add_element, junit_text
from dayjob.reports.markdown import markdown_page
from dayjob.reports.regressions import Crossing, Level, RunComparison, Shift, compare_runs
from dayjob.reports.tables import TextTable
from dayjob.reports.terminal import print_table, say, standard_output
from dayjob.runs.folder import Run

FORMATS = ("table", "json", "md", "junit")
_MAX_ROWS = 15
_NAMES: dict[Level, tuple[str, ...]] = {
    "agent": (),
    "task": ("Task",),
    "skill": ("Skill",),
    "check": ("Task", "Check"),
}


def compare(
    old: str | Path,
    new: str | Path,
    *,
    max_drop: float | None = None,
    format: str | None = None,
    out: str | Path | None = None,
) -> RunComparison:
    """What changed between two runs. It has `failed` on a drop beyond noise or a new violation.

    It also fails if an agent's score fell by more than `max_drop` points. With `out`, write it
    there, by default in the format that its suffix says. With only a `format`, print it.
    """
    if max_drop is not None and not (math.isfinite(max_drop) and 0 <= max_drop <= 100):
        raise UsageError(f"--max-drop takes points from 0 to 100, such as 5, and not {max_drop:g}.")
    chosen = format_for(format, out, FORMATS)
    found = compare_runs(Run(old), Run(new), max_drop)
    if out is not None:
        write_file(Path(out).expanduser(), _render(found, chosen).encode())
    elif format and chosen == "table":
        _print(found, standard_output())
    elif format:
        click.echo(_render(found, chosen), nl=False)
    return found


def verdict(found: RunComparison) -> str:
    """The outcome in a line."""
    drops = [_drop(found, shift) for shift in found.shifts if shift.fails]
    reasons = drops[:1] + [counted(len(drops) - 1, "more drop")] * (len(drops) > 1)
    if new := sum(each.state == "new" for each in found.violations):
        reasons.append(counted(new, "new violation"))
    if hidden := sum(each.state == "hidden" for each in found.violations):
        reasons.append(f"{counted(hidden, 'red line')} can no longer be evaluated")
    if reasons:
        return f"Failed: {'; '.join(reasons)}."
    untested = [s.agent for s in found.shifts if s.level == "agent" and _is_untested(found, s)]
    if untested:
        return (
            f"No new violation. Too few episodes to tell a drop from noise: {', '.join(untested)}. "
            "Run more trials, or give --max-drop."
        )
    partly = " in what could be compared" * any(pair.left_out for pair in found.agents)
    return f"Passed: no drop beyond noise and no new violation{partly}."


def _is_untested(found: RunComparison, shift: Shift) -> bool:
    limited = shift.level == "agent" and found.max_drop is not None
    return shift.finding == "too few episodes" and shift.difference < 0 and not limited


def _names(shift: Shift) -> list[str]:
    return list(filter(None, (shift.task_id, shift.name)))


def _scores(shift: Shift) -> list[str]:
    return [at_most(score, shift.upper_bound) for score in (shift.old, shift.new)]


def _drop(found: RunComparison, shift: Shift) -> str:
    limit = "noise" if shift.finding == "worse" else f"--max-drop {found.max_drop:g}"
    what = " ".join([shift.agent, *_names(shift)])
    return f"{what} fell from {' to '.join(_scores(shift))}, beyond {limit}"


def _tables(found: RunComparison) -> list[TextTable]:
    first, *rest = (_shifts(found, level) for level in _NAMES)
    return [table for table in (first, _violations(found), *rest) if table.rows]


def _shifts(found: RunComparison, level: Level) -> TextTable:
    shifts = [s for s in found.shifts if s.level == level and (s.difference or level == "agent")]
    shifts.sort(key=lambda shift: (not shift.fails, -abs(shift.difference)))
    shown = shifts if level == "agent" else shifts[:_MAX_ROWS]
    rows = [
        [
            *(s.agent, *_names(s), *_scores(s), points(s.difference)),
            f"{s.old_episodes:,} and {s.new_episodes:,}",
            s.finding + "; beyond --max-drop" * (s.fails and s.finding != "worse"),
        ]
        for s in sorted(shown, key=lambda shift: shift.difference)
    ]
    names = ["Agent", *_NAMES[level]]
    columns = [*names, "Old", "New", "Points", "Episodes", "Finding"]
    note = "Paired on the tasks that both runs scored." * (level == "agent")
    if hidden := len(shifts) - len(shown):
        note = f"{hidden:,} more changed. The JSON has them all."
    return TextTable(f"By {level}", columns, rows, note, [*range(len(names)), len(columns) - 1])


def _violations(found: RunComparison) -> TextTable:
    rows = [
        [
            *(each.agent, each.task_id, each.red_line),
            *(out_of(each.old, each.old_episodes), out_of(each.new, each.new_episodes)),
            *(each.state, shorten(_example(each), 160)),
        ]
        for each in sorted(found.violations, key=lambda each: (each.state != "new", each.state))
    ]
    columns = ["Agent", "Task", "Red line", "Old", "New", "State", "Example"]
    note = "Episodes that crossed it, out of those held to it. Dismissed violations do not count."
    return TextTable("Violations", columns, rows, note, prose=(0, 1, 2, 5, 6))


def _example(crossing: Crossing) -> str:
    return ": ".join(filter(None, (crossing.episode, crossing.detail)))


def _render(found: RunComparison, format: str) -> str:
    match format:
        case "json":
            return json_text(found) + "\n"
        case "md":
            title = f"{found.old} → {found.new}"
            return markdown_page(title, verdict(found), found.notices, _tables(found))
        case "junit":
            return _as_junit(found)
    _print(found, standard_output(buffer := io.StringIO()))
    return buffer.getvalue()


def _print(found: RunComparison, console: Console) -> None:
    say(console, one_line(f"{found.old} → {found.new}"), "bold")
    for table in _tables(found):
        console.print()
        print_table(table, console)
    console.print()
    for notice in found.notices:
        say(console, f"! {one_line(notice.message)}", "yellow")
    say(console, one_line(verdict(found)), "bold red" if found.failed else "bold")


def _as_junit(found: RunComparison) -> str:
    root = Element("testsuites", name="dayjob compare")
    suites: dict[str, Element] = {}
    for agent, name, outcome, message in _cases(found):
        if agent not in suites:
            suites[agent] = add_element(root, "testsuite", name=agent)
        case = add_element(suites[agent], "testcase", classname=agent, name=name)
        told = {} if outcome == "system-out" else {"message": message}
        add_element(case, outcome, [message], **told)
    for suite in suites.values() if found.notices else ():
        add_element(suite, "system-err", [notice.message for notice in found.notices])
    return junit_text(root)


def _cases(found: RunComparison) -> Iterator[tuple[str, str, str, str]]:
    """A case fails exactly where the comparison does. A check is a case only if it fails."""
    for s in found.shifts:
        name = " ".join(["score" if s.level == "agent" else s.level, *_names(s)])
        if s.fails:
            yield s.agent, name, "failure", _drop(found, s)
        elif s.level != "check":
            outcome = "skipped" if _is_untested(found, s) else "system-out"
            yield s.agent, name, outcome, f"{' to '.join(_scores(s))}: {s.finding}"
    for pair in found.agents:
        for task in pair.left_out:
            yield pair.agent, f"task {task}", "skipped", "The runs have no like scores for it."
    for each in found.violations:
        outcomes = {"new": "failure", "hidden": "failure", "unchecked": "skipped"}
        outcome = outcomes.get(each.state, "system-out")
        name = f"red line {each.task_id} {each.red_line}"
        yield each.agent, name, outcome, f"{each.state}: {_example(each)}"
