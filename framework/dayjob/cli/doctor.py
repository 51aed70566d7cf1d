"""`dayjob doctor`."""

import sys

import click

from dayjob.cli.flags import json_flag, print_json
from dayjob.diagnostics import doctor


@click.command("doctor")
@json_flag()
def command(as_json: bool) -> None:
    """Show what works on this machine, and how to get the rest.

    The exit status is 1 only if the tasks or services do not load.
    """
    found = doctor()
    if as_json:
        print_json(found)
    else:
        for each in found:
            lacking = ("BROKEN", "red") if each.required else ("missing", "yellow")
            word, colour = ("ok", "green") if each.ok else lacking
            click.echo(f"{click.style(f'{word:<8}', fg=colour)}{each.name:<12}{each.detail}")
            if each.fix:
                click.echo(f"{'':<20}{each.fix}")
    if any(each.required and not each.ok for each in found):
        sys.exit(1)
