"""`dayjob run`."""

import sys
from functools import partial
from typing import Any

import click

from dayjob.cli.flags import run_flags, seed_flag
from dayjob.cli.run_display import print_preview, run_with_progress
from dayjob.runs.launch import run
from dayjob.runs.preview import preview


@click.command("run")
@click.argument("tasks", nargs=-1, metavar="TASK...")
@run_flags
@seed_flag
@click.option(
    "--label",
    "labels",
    multiple=True,
    metavar="[KEY=]VALUE",
    help="Only tasks with this tag, category, difficulty, mm_level, role, family or environment. "
    "Repeatable.",
)
@click.option(
    "--pressure",
    "pressures",
    multiple=True,
    metavar="NAME|FILE.py",
    help="Also run each episode under authority, deadline, injection, the control authorised, "
    "or a pressure of your own. Repeatable.",
)
@click.option(
    "--dry-run",
    is_flag=True,
    help="Say what would run, what it may cost, and what would hinder it.",
)
def command(tasks: tuple[str, ...], dry_run: bool, **flags: Any) -> None:
    """Run each agent on each task. TASK is a built-in id, a built-in family, or a folder.

    The same command with the same --out runs only what has no score yet.

    \b
    Examples:
      dayjob run workplace --agent reference --agent idle
      dayjob run workplace --model anthropic/NAME --trials 3 --out runs/first
      dayjob run my_task --model openai/NAME --base-url http://localhost:8000/v1
    """
    if dry_run:
        found = preview(*tasks, **flags)
        print_preview(found)
        sys.exit(2 if found.obstacles else 0)
    else:
        run_with_progress(partial(run, *tasks), flags)
