"""`dayjob list`."""

import click

from dayjob.cli.flags import json_flag, print_json
from dayjob.reports.tables import TextTable
from dayjob.reports.terminal import print_table, standard_output
from dayjob.task.library import list_tasks


@click.command("list")
@click.argument("tasks", nargs=-1, metavar="[TASK]...")
@json_flag()
def command(tasks: tuple[str, ...], as_json: bool) -> None:
    """List tasks: the built-in ones, or those that an id, a family or a folder names."""
    entries = list_tasks(*tasks)
    if as_json:
        print_json(entries)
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
