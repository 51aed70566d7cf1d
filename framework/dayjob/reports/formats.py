"""`report`: statistics over runs, and each form that they can be written in."""

import io
from pathlib import Path

import click

from dayjob.errors import UsageError
from dayjob.reports import records
from dayjob.reports.analysis import Report
from dayjob.reports.destination import format_for, write_file
from dayjob.reports.junit import as_junit
from dayjob.reports.markdown import as_markdown
from dayjob.reports.terminal import print_report, standard_output
from dayjob.runs.folder import Run

FORMATS = ("table", "json", "md", "csv", "xlsx", "html", "junit")


def report(
    *runs: str | Path,
    format: str | None = None,
    out: str | Path | None = None,
    section: str | None = None,
) -> Report:
    """The statistics of one or several runs.

    With `out`, also write them there, by default in the format that its suffix says. With only a
    `format`, print them. `section` chooses a CSV's table.
    """
    if not runs:
        raise UsageError("No run to report. Give the folder that `dayjob run` wrote.")
    chosen = choose_format(format, out, section)
    found = Report([Run(folder) for folder in runs])
    if out is not None:
        path = Path(out).expanduser()
        write_file(path, render(found, chosen, section, path))
    elif format and chosen == "table":
        print_report(found, standard_output())
    elif format:
        content = render(found, chosen, section)
        click.echo(content if chosen == "xlsx" else content.decode(), nl=False)
    return found


def choose_format(format: str | None, out: str | Path | None, section: str | None) -> str:
    """The format to write. Raises `UsageError` if it has no such `section`."""
    chosen = format_for(format, out, FORMATS)
    if section and chosen != "csv":
        raise UsageError("A section chooses the table of a CSV. Add --format csv.")
    if section and section not in records.SECTIONS:
        raise UsageError(f"No section {section!r}. Choose from {', '.join(records.SECTIONS)}.")
    return chosen


def render(
    found: Report, format: str, section: str | None = None, out: Path | None = None
) -> bytes:
    """A large HTML report also writes its episodes, to a folder beside `out`."""
    match format:
        case "xlsx":
            return records.as_xlsx(found)
        case "html":
            from dayjob.reports.html.overview import as_html

            text = as_html(found, out)
        case "csv":
            text = records.as_csv(found, section or "episodes")
        case "table":
            print_report(found, standard_output(buffer := io.StringIO()))
            text = buffer.getvalue()
        case _:
            text = {"json": records.as_json, "md": as_markdown, "junit": as_junit}[format](found)
    return text.encode()
