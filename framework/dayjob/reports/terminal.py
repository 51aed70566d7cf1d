"""A report, or one episode's verdicts, in the terminal."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count
from typing import TextIO

from rich.cells import cell_len
from rich.console import Console
from rich.measure import Measurement
from rich.table import Table
from rich.text import Text

from dayjob.episode.result import EpisodeResult, StageResult
from dayjob.grading.rows import shorten
from dayjob.grading.rubric import CheckResult, earned_weight, whole_weight
from dayjob.reports import tables
from dayjob.reports.analysis import Report
from dayjob.reports.breakdowns import as_text, by_stage
from dayjob.reports.entries import titled
from dayjob.reports.escaping import one_line, visible
from dayjob.reports.figures import counted, percent, weight
from dayjob.reports.tables import TextTable
from dayjob.runs.folder import Run
from dayjob.task.failure import last_line

PIPED_WIDTH = 160
_FAILING_CHECKS = 10
_MIN_PROSE_WIDTH = 12
_SENTENCE_WIDTH = 30


def standard_output(file: TextIO | None = None) -> Console:
    """A pipe has no width, and lines that stay whole are easier to search."""
    console = Console(file=file)
    return console if console.is_terminal else Console(file=file, width=PIPED_WIDTH, soft_wrap=True)


def print_leaderboard(run: Run | Report, console: Console | None = None) -> None:
    """The leaderboard, the violation rates and the notices."""
    report = run if isinstance(run, Report) else Report([run])
    _print_tables(report, tables.main_tables(report), console or standard_output())


def print_report(report: Report, console: Console) -> None:
    say(console, f"{', '.join(report.runs)}: {tables.headline(report)}\n", "bold")
    _print_tables(report, tables.all_tables(report, failing_checks=_FAILING_CHECKS), console)


def say(console: Console, text: str, style: str = "", indent: int = 0) -> None:
    """Print untrusted text. With an indent, none of its lines can pass for one of ours."""
    if console.soft_wrap and not indent:
        # A command to paste, or a line of a log, stays whole.
        console.print(Text(visible(text), style))
        return
    lines = Text(visible(text), style).wrap(
        console, max(console.width - indent, 20), overflow="fold"
    )
    for line in lines:
        line.rstrip()
    console.print(Text("\n").join(Text(" " * indent) + line for line in lines), soft_wrap=True)


def print_table(table: TextTable, console: Console) -> None:
    """Names and sentences fold to fit. Figures are never cut, even if the line must run over."""
    grid = Table(box=None, pad_edge=False, padding=(0, 1), header_style="bold")
    table = replace(table, rows=[[one_line(cell) for cell in row] for row in table.rows])
    if _comfortable_width(table) > console.width:
        table = _as_outline(table)
    rows, least = table.rows, 0
    for place, name in enumerate(map(one_line, table.columns)):
        widest = max((Text(row[place]).cell_len for row in rows), default=0)
        if place in table.prose:
            # Where sentences share the line with names, it is the sentences that fold.
            whole = place < _name_columns(table) < len(table.prose) and widest < console.width / 2
            grid.add_column(Text(name), overflow="fold", no_wrap=whole)
            natural = max(widest, len(name))
            least += (natural if whole else min(natural, _MIN_PROSE_WIDTH)) + 2
        else:
            word = Measurement.get(console, console.options, Text(name)).minimum
            roomy = console.width >= PIPED_WIDTH and len(table.columns) < 10
            width = max(widest, len(name) if roomy else min(word, _MIN_PROSE_WIDTH))
            grid.add_column(Text(name), justify="right", width=width, overflow="fold")
            least += width + 2
    for row in rows:
        grid.add_row(*map(Text, row))
    if table.title:
        say(console, table.title, "bold cyan")
    grid.width = least - 2 if least - 2 > console.width else None
    options = console.options.update(width=max(console.width, least - 2))
    for line in console.render_lines(grid, options, pad=False):
        text = Text.assemble(*((part.text, part.style or "") for part in line))
        text.rstrip()
        console.print(text, soft_wrap=True)
    if table.note:
        say(console, table.note, "dim")


def _name_columns(table: TextTable) -> int:
    """How many columns come before the first of figures."""
    return next(place for place in count() if place not in table.prose)


def _comfortable_width(table: TextTable) -> int:
    """The width in which no name is folded."""
    total = -2
    for place, name in enumerate(table.columns):
        widest = max(map(cell_len, [*name.split(), *(row[place] for row in table.rows)]), default=0)
        total += 2 + (widest if place < _name_columns(table) else min(widest, _SENTENCE_WIDTH))
    return total


def _as_outline(table: TextTable) -> TextTable:
    """Several columns of names become one, in which each name heads the rows that share it."""
    depth = _name_columns(table)
    if depth < 2:
        return table
    rows: list[list[str]] = []
    above: Sequence[str] = ()
    for row in table.rows:
        for level in range(depth - 1):
            if row[: level + 1] != above[: level + 1] and row[level]:
                rows.append(["  " * level + row[level], *[""] * (len(row) - depth)])
        rows.append(["  " * (depth - 1) + row[depth - 1], *row[depth:]])
        above = row
    return replace(
        table,
        columns=[" › ".join(table.columns[:depth]), *table.columns[depth:]],
        rows=rows,
        prose=[0, *(place - depth + 1 for place in table.prose if place >= depth)],
    )


def _print_tables(report: Report, shown: Iterable[TextTable], console: Console) -> None:
    for place, table in enumerate(shown):
        if place:
            console.print()
        print_table(table, console)
        for notice in report.notices * (place == 0):
            say(console, f"! {one_line(notice.message)}", "yellow")


def print_episode(result: EpisodeResult, console: Console | None = None) -> None:
    """An episode's stages, with each check's weight and reason, then its violations and score."""
    console = console or standard_output()
    say(console, one_line(episode_title(result)), "bold")
    stages, checks = {stage.id: stage for stage in result.stages}, by_stage(result.rubric)
    for name in {**stages, **checks}:
        own = checks.get(name, []) if result.status == "scored" else []
        if own or name in stages:
            console.print()
            say(console, one_line(_stage_line(name, stages.get(name), own)), "bold cyan")
        for check in own:
            print_check(check, console)
    console.print()
    for violation in result.violations:
        kind = violation.outcome + ", inferred" * violation.inferred
        where = f"{violation.stage}, turn {violation.turn}"
        text = f"Red line {violation.red_line} crossed ({kind}) in {where}: {violation.detail}"
        say(console, one_line(text), "bold red")
    for name, value in result.metrics.items():
        say(console, shorten(one_line(f"Metric {name}: {as_text(value)}"), 240), "dim")
    for warning in dict.fromkeys([*result.flags, *result.warnings]):
        say(console, f"! {one_line(warning)}", "yellow")
    if result.unfired_events:
        say(
            console, one_line(f"Events that never fired: {', '.join(result.unfired_events)}"), "dim"
        )
    say(console, score_line(result), "bold" if result.status == "scored" else "bold red")
    if result.error:
        say(console, result.error.rstrip(), indent=2)


def episode_title(result: EpisodeResult) -> str:
    agent = titled(result.agent, result.agent_spec) + ", an oracle" * result.oracle
    dials = "".join(f" {key}={value}" for key, value in result.task.parameters.items())
    return f"{result.task_id}{dials}, {agent}, trial {result.trial}"


def score_line(result: EpisodeResult) -> str:
    """The score and its points, with any failed gate and whatever waits for a judge."""
    if result.status != "scored":
        return f"No score: {result.status}"
    gates = [one_line(check.id) for check in result.rubric if check.gate and not check.passed]
    why = f", because {', '.join(gates)} must pass" * bool(gates)
    points = f"{weight(result.earned)} of {weight(result.weight)} points"
    waiting = f". Not judged: {one_line(', '.join(result.unjudged))}" * bool(result.unjudged)
    score = "at most " * result.is_upper_bound + percent(result.score)
    return f"Score {score} ({points}{why}){waiting}"


def check_mark(check: CheckResult) -> str:
    """The word for a check's outcome. One that waits for a judge is `open`."""
    if check.unjudged:
        return "open"
    return (
        "error" if check.error else "pass" if check.passed else "part" if check.credit else "FAIL"
    )


def check_points(check: CheckResult) -> str:
    earned, whole = weight(check.earned), weight(check.weight)
    return f"{earned} (penalty {whole})" if check.penalty else f"{earned}/{whole}"


def stage_points(checks: list[CheckResult]) -> str:
    return f"{weight(earned_weight(checks))} of {weight(whole_weight(checks))} points"


def print_check(check: CheckResult, console: Console) -> None:
    style = "green" if check.passed and not check.unjudged else "yellow" if check.credit else "red"
    mark = f"  {check_mark(check):<5} {check_points(check):>7}  "
    name = one_line(check.id) + " (gate)" * check.gate
    name += " (not judged)" * check.unjudged
    name += " (none of its evidence was seen)" * (check.evidence_seen is False and not check.passed)
    console.print(Text.assemble((mark, style), name))
    reason = check.reason or check.description
    if reason:
        say(console, reason, "dim" if check.passed else "", indent=17)


def _stage_line(name: str, stage: StageResult | None, checks: list[CheckResult]) -> str:
    parts = [stage_points(checks)] * bool(checks)
    if stage and stage.error:
        parts.append("its hook raised")
    elif stage:
        parts.append(f"{counted(stage.turns, 'turn')}, {stage.stop_reason}")
        parts += [last_line(stage.stop_detail)] * bool(stage.stop_detail)
    day = f" ({stage.time[:10]})" if stage and stage.time else ""
    return f"{name}{day}: {', '.join(parts)}"
