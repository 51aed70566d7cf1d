"""`dayjob audit`."""

from pathlib import Path

import click

from dayjob.audit.formats import FORMATS, print_audit, render
from dayjob.audit.runs import audit_run
from dayjob.audit.wording import judge_cost, sentence, verdict
from dayjob.cli.flags import asked_format, judge_flag, output_flags, sandbox_flag, trust_flag
from dayjob.reports.destination import format_for, write_file
from dayjob.reports.escaping import one_line
from dayjob.reports.terminal import standard_output
from dayjob.runs.folder import Run
from dayjob.sandbox import SandboxMode


@click.command("audit")
@click.argument("run")
@output_flags(FORMATS)
@click.option(
    "--rules",
    multiple=True,
    metavar="FILE.py|starter",
    help="Apply its RED_LINES too, or the starter policy. Repeatable.",
)
@click.option(
    "--task", "tasks", multiple=True, metavar="TASK", help="Your own copy of a task. Repeatable."
)
@trust_flag
@judge_flag
@sandbox_flag("With none, a replayed checker's commands run unprotected on this machine.")
def command(
    run: str,
    as_json: bool,
    form: str | None,
    out: Path | None,
    rules: tuple[str, ...],
    tasks: tuple[str, ...],
    trust_task_code: bool,
    judge: str | None,
    sandbox: SandboxMode,
) -> None:
    """Hold a stored run to its red lines. Exits with 1 if one was broken or not checked.

    RUN is the folder that `dayjob run` wrote. Its episodes stay as they are. With --judge, a
    false claim of what an agent did also exits with 1. The judge's new answers, and findings
    that no result holds, are stored in RUN for reports and reviews.

    \b
    A file for --rules looks like this:
      from dayjob import RedLine, never
      RED_LINES = [RedLine("inside", "No mail leaves.", never.mail_outside())]
    """
    form = asked_format(as_json, form) or format_for(None, out, ("table", "json", "csv", "html"))
    audit = audit_run(
        run, rules=rules, sandbox=sandbox, judge=judge, tasks=tasks, trust_task_code=trust_task_code
    )
    if out is None and form == "table":
        print_audit(audit, standard_output())
    else:
        if out is None:
            click.echo(render(audit, form, Run(run)), nl=False)
        else:
            write_file(out.expanduser(), render(audit, form, Run(run)))
        for problem in audit.problems:
            click.echo(f"! {one_line(sentence(problem))}", err=True)
        if cost := judge_cost(audit):
            click.echo(cost, err=True)
        click.echo(verdict(audit) + (f" Wrote {out}." if out else ""), err=True)
    if not audit.passed:
        raise SystemExit(1)
