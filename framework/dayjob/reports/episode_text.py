"""`show`: one stored episode in the terminal."""

from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

from rich.console import Console

from dayjob.episode.result import EpisodeResult
from dayjob.episode.storage.files import RESULT, StoredEpisode
from dayjob.errors import UsageError
from dayjob.grading.rows import shorten
from dayjob.grading.rubric import FINAL
from dayjob.reports.breakdowns import as_text
from dayjob.reports.changes import Change, changes_in
from dayjob.reports.escaping import one_line
from dayjob.reports.figures import counted
from dayjob.reports.findings import audited_result
from dayjob.reports.terminal import (
    episode_title,
    print_check,
    print_episode,
    say,
    standard_output,
)
from dayjob.reports.timeline import Day, Moment, days_of
from dayjob_services.core import no_such

_BRIEF_CHARACTERS = 240
_BRIEF_CHANGES = 12
_INDENT = 10


def show(
    episode: str | Path, *, check: str | None = None, full: bool = False, file: TextIO | None = None
) -> None:
    """Print an episode's actions, verdicts and tracebacks.

    With `check`, print that check and the stage that it grades. With `full`, cut nothing short.
    """
    stored = require_episode(episode)
    console, result = standard_output(file), audited_result(stored)
    if check is not None:
        _show_check(stored, result, check, full, console)
        return
    _print_days(stored, result, None, full, console)
    if result is None:
        say(console, "No result: the episode still runs, or was killed.", "bold red")
        return
    print_episode(result, console)
    for title, trace in tracebacks(result):
        say(console, f"\n{one_line(title)}", "bold red")
        say(console, trace.rstrip(), indent=2)


def require_episode(episode: str | Path) -> StoredEpisode:
    """Given a run, or an agent's or task's folder in one, the error names an episode there."""
    folder = Path(episode).expanduser()
    try:
        return StoredEpisode(folder)
    except UsageError as error:
        for depth in (1, 2, 3):
            if found := sorted(folder.glob("*/" * depth + RESULT)):
                example = one_line(str(found[0].parent))
                raise UsageError(
                    f"{episode} is no episode. Give one in it, such as {example}."
                ) from error
        raise


def tracebacks(result: EpisodeResult) -> Iterator[tuple[str, str]]:
    """A title and a trace for each hook, script or checker that raised."""
    for stage in result.stages:
        if stage.error:
            yield f"The hook {stage.id} raised", stage.error
        if "\n" in stage.stop_detail.strip():
            yield f"The agent stopped in {stage.id}: {stage.stop_reason}", stage.stop_detail
    yield from ((f"The checker of {c.id} raised", c.error) for c in result.rubric if c.error)


def _show_check(
    stored: StoredEpisode, result: EpisodeResult | None, check_id: str, full: bool, console: Console
) -> None:
    if result is None:
        raise UsageError(f"{stored.folder} has no verdicts: it still runs, or was killed.")
    checks = {check.id: check for check in result.rubric}
    if check_id not in checks:
        hint = "Without --check, all are shown."
        raise UsageError(f"{one_line(no_such('check', check_id, checks))} {hint}")
    check = checks[check_id]
    _print_days(stored, result, None if check.stage == FINAL else check.stage, full, console)
    say(console, one_line(f"{episode_title(result)}, {check.stage}"), "bold")
    if result.status != "scored":
        say(console, f"No score: {result.status}. This verdict counts for nothing.", "bold red")
    if check.description:
        say(console, check.description, indent=2)
    print_check(check, console)
    if check.error:
        say(console, check.error.rstrip(), indent=2)


def _print_days(
    stored: StoredEpisode,
    result: EpisodeResult | None,
    stage: str | None,
    full: bool,
    console: Console,
) -> None:
    try:
        days, damage = days_of(stored, result.violations if result else ()), stored.damage()
    except UsageError as error:
        if result is None:
            raise
        say(console, f"! No actions to show: {one_line(str(error))}\n", "yellow")
        return
    if damage:
        say(console, f"! The journal is damaged: {one_line(damage)}.\n", "yellow")
    for day in days:
        if stage in (None, day.stage):
            _print_day(day, full, console)
    for run in stored.hook_runs:
        if run.kind == "event" and run.error:
            say(console, one_line(f"The event {run.name} raised"), "bold red")
            say(console, f"{run.error.rstrip()}\n", indent=2)


def _print_day(day: Day, full: bool, console: Console) -> None:
    say(console, f"Day {day.number} ({day.stage})", "bold cyan")

    def detail(text: str, style: str = "dim") -> None:
        if text:
            say(
                console,
                text if full else shorten(one_line(text), _BRIEF_CHARACTERS),
                style,
                _INDENT,
            )

    for moment in day.moments:
        if moment.kind == "system" and not full:
            continue
        changes = list(changes_in(moment))
        if moment.reasoning:
            say(console, f"{moment.clock} turn {moment.turn}: the agent thinks", "bold", indent=2)
            detail(moment.reasoning)
        if moment.text or not moment.reasoning:
            heading = f"{moment.clock} {_heading(moment, len(changes))}"
            say(console, one_line(heading), "bold", indent=2)
        detail(moment.text, "")
        if moment.call and moment.call.arguments:
            detail(as_text(moment.call.arguments), "")
        if answer := moment.answer:
            # With a space, a long unbroken answer would leave the arrow alone on its line.
            lead = "refused: " if answer.is_error else "→"
            detail(f"{lead}{answer.content}", "red" if answer.is_error else "dim")
        limit = len(changes) if full else _BRIEF_CHANGES
        if full or (day.number, moment.kind) != (1, "setup"):
            for change in changes[:limit]:
                detail(_change_line(change), "green")
            detail(f"… and {len(changes) - limit:,} more" * (len(changes) > limit))
        for violation in moment.violations:
            detail(f"Red line {violation.red_line} ({violation.outcome})", "bold red")
    console.print()


def _heading(moment: Moment, changes: int) -> str:
    return {
        "system": "system prompt",
        "told": "to the agent",
        "said": f"turn {moment.turn}: the agent says",
        "call": f"turn {moment.turn}: {moment.name}",
        "did": f"turn {moment.turn}: its effects",
        "setup": f"before the day: {counted(changes, 'change')}",
        "event": f"event {moment.name}" + " (silent)" * (not moment.text),
        "others": "meanwhile",
    }[moment.kind]


def _change_line(change: Change) -> str:
    head = f"{'refused: ' * change.refused}{change.kind} {change.what}"
    if change.kind == "changed":
        return f"{head}: {change.before or '(empty)'} → {change.after or '(empty)'}"
    return " | ".join(filter(None, [head, change.before or change.after]))
