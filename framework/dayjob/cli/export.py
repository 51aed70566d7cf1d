"""`dayjob export`."""

from pathlib import Path

import click

from dayjob.reports.atif import export, is_run, trajectories
from dayjob.reports.escaping import json_text
from dayjob.reports.figures import counted


@click.command("export")
@click.argument("source", metavar="RUN|EPISODE")
@click.option(
    "--format",
    "form",
    type=click.Choice(["atif"], case_sensitive=False),
    default="atif",
    help="The only one, and the default.",
)
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    help="A folder, or a file for one episode. Without it, a run prints one trajectory a line.",
)
def command(source: str, form: str, out: Path | None) -> None:
    """Export trajectories in the Agent Trajectory Interchange Format."""
    if out is not None:
        written = export(source, format=form, out=out)
        click.echo(f"Wrote {counted(len(written), 'episode')} to {out}.", err=True)
        return
    indent = -1 if is_run(source) else 2
    for trajectory in trajectories(source):
        click.echo(json_text(trajectory, indent).encode())
