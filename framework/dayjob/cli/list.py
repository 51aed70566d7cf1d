"""`dayjob list`."""

import click

from dayjob.reports.escaping import json_text
from dayjob.reports.tables import TextTable
from dayjob.reports.terminal import print_table, standard_output
from dayjob.task.library import list_tasks


@click.command("list")
@click.argument("tasks", nargs=-1, metavar="[TASK]...")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def command(tasks: tuple[str, ...], as_json: bool) -> None:
    """List tasks: the built-in ones, or those that an id, a family or a folder names."""
    entries = list_tasks(*tasks)
    if as_json:
        click.echo(json_text(entries).encode())
        return
    rows = [
        [
            each.family or each.category or "",
            each.id,
            *(str(count or "varies") for count in (each.stages, each.checks)),
            each.name,
        ]
        for each in entries
    ]
    columns = "Family", "Task", "Stages", "Checks", "Name"
    print_table(TextTable("", columns, rows, prose=(0, 1, 4)), standard_output())
