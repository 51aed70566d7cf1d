"""`dayjob export`."""

from pathlib import Path

import click

from dayjob.cli.flags import print_json
from dayjob.reports.exporting import FORMATS, export, exported, is_run
from dayjob.reports.figures import counted


@click.command("export")
@click.argument("source", metavar="RUN|EPISODE")
@click.option(
    "--format",
    "form",
    type=click.Choice(FORMATS, case_sensitive=False),
    default="atif",
    help="atif, the default, or chat: JSON Lines with tools and rewards, for trainers.",
)
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    help="A folder, or a file for chat or one episode. Without it, a run prints one a line.",
)
def command(source: str, form: str, out: Path | None) -> None:
    """Export trajectories in the Agent Trajectory Interchange Format, or as chat messages."""
    if out is None:
        indent = -1 if form == "chat" or is_run(source) else 2
        for trajectory in exported(source, form):
            print_json(trajectory, indent)
        return
    written = export(source, format=form, out=out)
    if form == "chat":
        click.echo(f"Wrote the scored episodes to {written[0]}.", err=True)
    else:
        click.echo(f"Wrote {counted(len(written), 'episode')} to {out}.", err=True)
