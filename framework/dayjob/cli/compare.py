"""`dayjob compare`."""

import sys
from pathlib import Path

import click

from dayjob.cli.flags import asked_format, output_flags
from dayjob.reports.destination import format_for
from dayjob.reports.escaping import one_line
from dayjob.reports.regression_formats import FORMATS, compare, verdict


@click.command("compare")
@click.argument("old")
@click.argument("new")
@click.option(
    "--max-drop",
    type=float,
    metavar="POINTS",
    help="Also fail if an agent's score falls by more than this, even within noise.",
)
@output_flags(FORMATS)
def command(
    old: str, new: str, max_drop: float | None, as_json: bool, form: str | None, out: Path | None
) -> None:
    """Compare two runs by agent, task, skill and check.

    It exits with 1 on a drop beyond noise or --max-drop, or on a new violation. For CI, add
    --out compare.md or --out compare.xml.
    """
    form = format_for(asked_format(as_json, form), out, FORMATS)
    found = compare(old, new, max_drop=max_drop, format=form, out=out)
    if out is not None or form != "table":
        for notice in found.notices:
            click.echo(f"! {one_line(notice.message)}", err=True)
        click.echo(f"Wrote {out}. " * (out is not None) + one_line(verdict(found)), err=True)
    sys.exit(int(found.failed))
