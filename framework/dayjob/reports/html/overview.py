"""The HTML report's first page."""

from pathlib import Path
from urllib.parse import quote

from rich.console import Console
from rich.progress import track

from dayjob.reports import tables
from dayjob.reports.analysis import Report
from dayjob.reports.entries import Entry
from dayjob.reports.html.episodes import add_episode
from dayjob.reports.html.page import asset, render_page
from dayjob.reports.html.parts import Parts
from dayjob.reports.html.plot import plot
from dayjob.reports.summaries import passes

_FAILING_CHECKS = 15
_MAX_SIBLINGS = 30


def as_html(report: Report, out: Path | None) -> str:
    parts = Parts(out)
    keys = {entry: f"episode-{number}" for number, entry in enumerate(report.episodes, 1)}
    opened = {entry for entry in keys if entry.status != "missing" or entry.slot.folder.is_dir()}
    cells = {(s.value, s.agent): s for s in report.breakdowns if s.dimension == "task"}
    tasks = list(dict.fromkeys(task for task, _ in cells))
    console = Console(stderr=True)
    quiet = not console.is_terminal
    for task in track(tasks, "Writing episodes", console=console, transient=True, disable=quiet):
        everyone = [e for each in report.trials.values() for e in each.get(task, ()) if e in opened]
        links = [(keys[entry], entry) for entry in everyone]
        for place, (key, entry) in enumerate(links):
            start = place - place % _MAX_SIBLINGS
            add_episode(parts, entry, links[start : start + _MAX_SIBLINGS], key)
    parts.remove_stale()

    def failure_of(task: str, check: str) -> str | None:
        episodes = (entry for each in report.trials.values() for entry in each.get(task, ()))
        failed = (
            e
            for e in episodes
            if e.scored and any(c.id == check and not c.passed for c in e.scored.rubric)
        )
        return next((keys[entry] for entry in failed), None)

    return render_page(
        __package__,
        "overview.html",
        script=asset("report.js"),
        report=report,
        tables=tables,
        plot=plot(report.leaderboard),
        tasks=tasks,
        cells=cells,
        links={entry: keys[entry] for entry in opened},
        marks=_marks,
        worst=tables.worst_checks(report, _FAILING_CHECKS),
        failing=tables.failing(report)[:_FAILING_CHECKS],
        failure_of=failure_of,
        parts=parts.embedded,
        parts_folder=quote(parts.folder.name) if parts.folder else "",
    )


def _marks(entry: Entry) -> str:
    scored = entry.scored
    marks = {
        "unscored": not scored,
        "passed": scored and passes(scored) and not scored.unjudged,
        "flagged": scored and scored.flags,
        "violated": entry.crossed,
    }
    return " ".join(name for name, holds in marks.items() if holds)
