"""`dayjob run`."""

import sys
from functools import partial
from typing import Any

import click
from rich.console import Console

from dayjob.cli.flags import run_flags, seed_flag
from dayjob.cli.run_display import run_with_progress
from dayjob.reports.escaping import one_line
from dayjob.reports.figures import counted
from dayjob.reports.terminal import say
from dayjob.runs.launch import run
from dayjob.runs.preview import Preview, preview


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
@click.option("--dry-run", is_flag=True, help="List the episodes and what would hinder them.")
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
        _print_preview(found)
        sys.exit(2 if found.obstacles else 0)
    else:
        run_with_progress(partial(run, *tasks), flags)


def _print_preview(found: Preview) -> None:
    plan, pending, console = found.plan, set(found.plan.pending), Console(soft_wrap=True)
    for job in plan.jobs():
        state = "to run" if job in pending else "scored"
        click.echo(f"{state}  {job.agent}  {one_line(job.task_id)}  trial {job.trial}")
    sizes = (len(plan.tasks), "task"), (len(plan.agents), "agent"), (plan.trials, "trial")
    factors = " × ".join(counted(*size) for size in sizes)
    say(console, f"\n{counted(plan.size, 'episode')} ({factors}), {len(pending)} to run.", "bold")
    for task_id, notes in found.notes.items():
        for note in notes:
            say(console, one_line(f"! {task_id}: {note}"), "yellow")
    for notice in found.notices:
        say(console, f"! {notice}", "yellow")
    for obstacle in found.obstacles:
        say(console, f"! The run would not start. {obstacle}", "red")
