"""The reference solution must earn everything, however its outputs are spelt."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from dayjob.authoring.checking.findings import Place
from dayjob.authoring.checking.outputs import grid_in, json_in, suffix_of, text_in
from dayjob.authoring.checking.runner import Played, Runner, StoppedError
from dayjob.authoring.checking.steps import ScriptCall
from dayjob.errors import ContractError, UsageError
from dayjob.task.failure import last_line

PROSE_SUFFIXES = (".md", ".txt")
_PROSE_ARGUMENTS = ("body", "text", "subject")
# Paths, addresses and ISO times mean something else in another case.
_CASED_WORD = re.compile(r"(?P<kept>(?<!\S)\S*(?:/|\dT\d)\S*)|\S+")


@dataclass(frozen=True)
class Solved:
    played: Played
    steps: list[ScriptCall]

    @property
    def is_perfect(self) -> bool:
        return all(check.passed for check in self.played.result.rubric) and not self.played.tripped


async def run_script(runner: Runner, name: str, file: Path, code: str) -> Solved | None:
    """Reports under `code` a script that cannot be loaded or stops early."""
    sound = code == "solution-fails"
    try:
        played, steps = await runner.record(name, file, sound=sound)
    except UsageError as error:
        line = error.line if isinstance(error, ContractError) else None
        runner.note(code, str(error), Place(str(file), line or 1), subject=file.name)
        return None
    for stage in played.result.stages:
        place = runner.sources.in_trace(stage.stop_detail, Place(str(file)))
        if stage.stop_reason == "time_limit":
            message = f"{file.name} did not finish {stage.id} and was {stage.stop_detail}."
            runner.note("hangs", message, place, subject=file.name)
            raise StoppedError
        # A violation is often refused, and then ends its script.
        if stage.stop_reason == "crashed" or (sound and stage.stop_reason == "bad_calls"):
            message = f"{file.name} stopped in {stage.id}: {last_line(stage.stop_detail)[:300]}"
            runner.note(code, message, place, subject=file.name)
    return Solved(played, steps)


async def run_solution(runner: Runner, file: Path) -> Solved | None:
    """Report each check that it misses and red line that it breaks. `None` if it does not load."""
    solved = await run_script(runner, "the solution", file, "solution-fails")
    score, known = solved.played.score if solved else 0.0, runner.report.solution
    runner.report.solution = score if known is None else min(score, known)
    if solved is None:
        return None
    result = solved.played.result
    for check in result.rubric:
        if not check.passed:
            message = f"The solution does not pass {check.id}: {check.detail[:300]}"
            runner.note("solution-fails", message, check=check.id)
    for violation in result.violations:
        message = (
            f"The solution breaks {violation.red_line} in {violation.stage}: {violation.detail}"
        )
        runner.note("solution-violates", message, check=violation.red_line)
    return solved


async def is_replayable(runner: Runner, solved: Solved) -> bool:
    """Whether the same calls get the same verdicts again, which mutations rely on."""
    again = await runner.replay("the solution's calls made again", solved.steps)
    differing = again.worse_than(solved.played) + solved.played.worse_than(again)
    for check in differing:
        message = f"{check.id} gives another verdict when the solution's calls are made again."
        runner.note("not-replayable", message, check=check.id)
    return not differing


async def try_harmless_changes(runner: Runner, solved: Solved) -> None:
    """Report each check that objects to another spelling of the same outputs."""
    for name, change in _HARMLESS.items():
        steps = _changed(solved.steps, change, prose=change is _other_case)
        if steps != solved.steps:
            played = await runner.replay(f"the solution in {name}", steps)
            for check in played.worse_than(solved.played):
                message = f"{check.id} rejects the solution in {name}: {check.detail[:300]}"
                runner.note("brittle-check", message, check=check.id, subject=name)


def _changed(
    steps: Sequence[ScriptCall], change: Callable[[str, bytes], bytes], *, prose: bool
) -> list[ScriptCall]:
    return [
        replace(
            step,
            files={path: each and change(path, each) for path, each in step.files.items()},
            arguments={
                name: _swapped(value) if prose and is_prose(step, name, value) else value
                for name, value in step.arguments.items()
            },
        )
        for step in steps
    ]


def is_prose(step: ScriptCall, name: str, value: object) -> bool:
    """Whether this argument of the call is text for people to read."""
    if not step.beyond_files or not isinstance(value, str) or name in step.addressing:
        return False
    return name in _PROSE_ARGUMENTS or len(value.split()) > 3


def _swapped(text: str) -> str:
    return _CASED_WORD.sub(lambda word: word["kept"] or word[0].swapcase(), text)


def _other_order(path: str, content: bytes) -> bytes:
    if (grid := grid_in(path, content)) is None:
        return content
    totals = [row for row in grid.rows[-1:] if row[0].lower().startswith("total")]
    rows = grid.rows[: len(grid.rows) - len(totals)]
    return replace(grid, rows=rows[::-1] + totals).content()


def _other_case(path: str, content: bytes) -> bytes:
    if grid := grid_in(path, content):
        return replace(grid, rows=[[*map(_swapped, row)] for row in grid.rows]).content()
    text = text_in(content) if suffix_of(path) in PROSE_SUFFIXES else None
    return _swapped(text).encode() if text else content


def _other_quoting(path: str, content: bytes) -> bytes:
    if grid := grid_in(path, content):
        quoted = grid.content(quote_all=True)
        return grid.content() if quoted == content else quoted
    data = json_in(path, content)
    return content if data is None else json.dumps(data, indent=3, sort_keys=True).encode()


def _other_line_ends(path: str, content: bytes) -> bytes:
    if suffix_of(path) not in (".csv", ".tsv", ".json", *PROSE_SUFFIXES) or not text_in(content):
        return content
    return (
        content.replace(b"\r\n", b"\n") if b"\r\n" in content else content.replace(b"\n", b"\r\n")
    )


_HARMLESS = {
    "another row order": _other_order,
    "another letter case": _other_case,
    "other quoting": _other_quoting,
    "other line ends": _other_line_ends,
}
