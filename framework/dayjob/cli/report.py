"""`dayjob report`."""

import sys
from pathlib import Path

import click

from dayjob.cli.flags import asked_format, output_flags
from dayjob.errors import UsageError
from dayjob.reports.escaping import one_line
from dayjob.reports.formats import FORMATS, choose_format, report
from dayjob.reports.records import SECTIONS
from dayjob.reports.tables import headline


@click.command("report")
@click.argument("runs", nargs=-1, required=True, metavar="RUN...")
@output_flags(FORMATS)
@click.option(
    "--section",
    type=click.Choice(list(SECTIONS), case_sensitive=False),
    help="The table that a CSV holds. Default: episodes.",
)
def command(
    runs: tuple[str, ...], as_json: bool, form: str | None, out: Path | None, section: str | None
) -> None:
    """Report the scores of one or several runs, with intervals.

    RUN is the folder that `dayjob run` wrote. For a page to browse, add --out report.html.
    """
    form = choose_format(asked_format(as_json, form), out, section)
    if form == "xlsx" and out is None and sys.stdout.isatty():
        raise UsageError("A workbook cannot be shown in a terminal. Add --out FILE.xlsx.")
    found = report(*runs, format=form, out=out, section=section)
    if out is None and form == "table":
        return
    if out is not None:
        click.echo(f"Wrote {out}: {headline(found)}.", err=True)
    for notice in found.notices:
        click.echo(f"! {one_line(notice.message)}", err=True)
