"""`dayjob regrade`."""

import sys

import click
from rich.console import Console

from dayjob.cli.flags import judge_flag, sandbox_flag, trust_flag, workers_flag
from dayjob.cli.run_display import live_progress, print_ending
from dayjob.reports.escaping import one_line
from dayjob.reports.figures import counted
from dayjob.reports.terminal import print_leaderboard, say
from dayjob.runs.folder import Run
from dayjob.runs.regrading import Regraded, regrade
from dayjob.sandbox import SandboxMode


@click.command("regrade")
@click.argument("run")
@click.option("--out", required=True, metavar="RUN2", help="A new folder for the regraded run.")
@click.option(
    "--task",
    "tasks",
    multiple=True,
    metavar="TASK",
    help="Where the run's tasks are now, if they have moved. Repeatable.",
)
@trust_flag
@judge_flag
@sandbox_flag()
@workers_flag
def command(
    run: str,
    out: str,
    tasks: tuple[str, ...],
    trust_task_code: bool,
    judge: str | None,
    sandbox: SandboxMode,
    workers: int | None,
) -> None:
    """Grade stored episodes with today's rubric and red lines, and list what changed.

    No agent is called, the judge is asked only what is new, and RUN stays as it is.
    """
    with live_progress() as watcher:
        outcome = regrade(
            run,
            out,
            tasks=tasks,
            trust_task_code=trust_task_code,
            judge=judge,
            sandbox=sandbox,
            workers=workers,
            on_progress=watcher,
        )
    _print_changes(outcome)
    print_leaderboard(Run(outcome.folder))
    print_ending(outcome)
    sys.exit(2 if outcome.progress.refused else 0 if outcome.complete else 1)


def _print_changes(outcome: Regraded) -> None:
    console = Console(soft_wrap=True)
    for change in outcome.changes:
        episode = f"{change.agent}/{change.task_id}/{change.trial}"
        why = f" ({change.detail})" if change.detail else ""
        line = f"{episode} {change.check}: {change.before} -> {change.after}{why}"
        say(console, one_line(line))
    changed, episodes = len(outcome.changes), outcome.progress.scored
    summary = f"{counted(changed, 'verdict')} changed in {counted(episodes, 'regraded episode')}."
    say(console, summary, "bold")
    for task_id in outcome.not_found:
        hint = "so the run's own copy graded it. Name its folder with --task."
        say(console, one_line(f"! {task_id} is no longer where it was, {hint}"), "yellow")
    for task_id in outcome.outgrown:
        hint = "so the run's own copy graded it, by the rubric that it had then."
        say(console, one_line(f"! {task_id} now tells another story, {hint}"), "yellow")
    console.print()
