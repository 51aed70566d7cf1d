"""`dayjob check`."""

import click

from dayjob.authoring.checking.findings import TaskReport
from dayjob.authoring.checking.launch import MAX_SEEDS, check_tasks
from dayjob.authoring.checking.printing import print_task_report, summary
from dayjob.cli.flags import json_flag, judge_flag, parameters_flag, print_json, sandbox_flag
from dayjob.reports.terminal import say, standard_output
from dayjob.sandbox import SandboxMode


@click.command("check")
@click.argument("tasks", nargs=-1, required=True, metavar="TASK...")
@json_flag()
@click.option(
    "--seeds",
    type=click.IntRange(1, MAX_SEEDS),
    default=1,
    metavar="N",
    help="Check N variants, and try the first one's answers on the others.  [default: 1]",
)
@parameters_flag
@judge_flag
@sandbox_flag("With none, the task's commands run on this machine.")
@click.option("-v", "--verbose", is_flag=True, help="List each mutation and what noticed it.")
def command(
    tasks: tuple[str, ...],
    as_json: bool,
    seeds: int,
    parameters: dict[str, str] | None,
    judge: str | None,
    sandbox: SandboxMode,
    verbose: bool,
) -> None:
    """Test tasks and their rubrics. It needs no model and no key.

    Lints each task, scores agents that do no real work, runs the solution, spoils it in many ways
    to see which checks notice, and trips each red line. Exits with 1 if it finds an error.

    TASK is a folder, a built-in id or a built-in family.
    """
    console = standard_output()

    def show(report: TaskReport) -> None:
        print_task_report(report, console, verbose=verbose)

    reports = check_tasks(
        *tasks,
        seeds=seeds,
        sandbox=sandbox,
        parameters=parameters,
        judge=judge,
        on_report=None if as_json else show,
    )
    if as_json:
        print_json(reports)
    else:
        say(console, summary(reports), "bold")
    if not all(report.passed for report in reports):
        raise SystemExit(1)
