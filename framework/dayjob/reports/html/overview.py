"""The first page of the HTML report and of the viewer."""

from collections.abc import Mapping
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote

from markupsafe import Markup
from rich.console import Console
from rich.progress import track

from dayjob.reports import tables
from dayjob.reports.analysis import Report
from dayjob.reports.breakdowns import CheckTally
from dayjob.reports.entries import Entry
from dayjob.reports.escaping import visible
from dayjob.reports.figures import at_most
from dayjob.reports.html.episodes import EpisodePage, has_page, key_of
from dayjob.reports.html.page import asset, render_page
from dayjob.reports.html.parts import Parts
from dayjob.reports.html.plot import plot
from dayjob.reports.summaries import passes

_FAILING_CHECKS = 15
_TASKS_AT_FIRST = 100
_MARKS = {
    "passed": "every check passed",
    "violated": "red line crossed",
    "flagged": "flagged",
    "unscored": "unscored",
}


def as_html(report: Report, out: Path | None) -> str:
    """The report with every episode. A large one writes those to a folder beside `out`."""
    parts, console = Parts(out), Console(stderr=True)
    tasks = dict.fromkeys(entry.slot.task_id for entry in report.episodes)
    quiet = not console.is_terminal
    for task in track(tasks, "Writing episodes", console=console, transient=True, disable=quiet):
        siblings = episodes_of(report, task)
        for entry in siblings:
            parts.put(key_of(entry), EpisodePage(entry, parts.add).render(siblings))
    parts.remove_stale()
    folder = quote(parts.folder.name) if parts.folder else ""
    return overview(report, __package__, "overview.html", parts=parts.embedded, folder=folder)


def episodes_of(report: Report, task: str) -> list[Entry]:
    """Those that have a page, in the leaderboard's order."""
    return [e for each in report.trials.values() for e in each.get(task, ()) if has_page(e)]


def overview(
    report: Report,
    package: str,
    template: str,
    *,
    parts: Mapping[str, Markup] | None = None,
    folder: str = "",
    script: str = "",
    **values: Any,
) -> str:
    """Fill `overview.html`, or a template that extends it. `script` runs after the report's own."""
    cells = {(s.value, s.agent): s for s in report.breakdowns if s.dimension == "task"}

    def failure_of(tally: CheckTally) -> Entry:
        """An episode of this agent that failed the check for the reason shown."""
        sought = tally.check, False, tally.reason
        return next(
            entry
            for entry in report.trials[tally.agent][tally.task_id]
            if entry.scored and sought in ((c.id, c.passed, c.detail) for c in entry.scored.rubric)
        )

    return render_page(
        package,
        template,
        script="".join(map(asset, ("parts.js", "overview.js", "routes.js"))) + script,
        report=report,
        tables=tables,
        plot=plot(report.leaderboard),
        tasks=list(dict.fromkeys(task for task, _ in cells)),
        tasks_at_first=_TASKS_AT_FIRST,
        cells=cells,
        key_of=key_of,
        trial_link=_trial_link,
        legend=_MARKS,
        worst=tables.worst_checks(report, _FAILING_CHECKS),
        failing=tables.failing(report, _FAILING_CHECKS),
        failure_of=failure_of,
        parts=parts or {},
        parts_folder=folder,
        **values,
    )


def _trial_link(entry: Entry) -> Markup:
    """A trial's number in the heat map. A template takes several times as long for each."""
    scored = entry.scored
    holds = {
        "unscored": not scored,
        "passed": scored and passes(scored) and not scored.unjudged,
        "flagged": scored and scored.flags,
        "violated": entry.crossed,
    }
    marks = [name for name in _MARKS if holds[name]]
    words = [at_most(scored.score, scored.is_upper_bound) if scored else entry.status]
    words += [_MARKS[name] for name in marks]
    title, key = escape(", ".join(words)), key_of(entry)
    place = escape(visible(f"{entry.slot.task_id}, {entry.agent.name}, trial {entry.number}"))
    link = f' id="to-{key}" href="#{key}" tabindex="-1"' * has_page(entry)
    return Markup(
        f'<a class="trial {" ".join(marks)}"{link} title="{title}" '
        f'aria-label="{place}: {title}">{entry.number}</a>'
    )
