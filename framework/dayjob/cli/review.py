"""`dayjob review`."""

import click

from dayjob.audit.reviewing import list_findings, review
from dayjob.cli.flags import json_flag, print_json
from dayjob.errors import UsageError
from dayjob.reports.escaping import one_line
from dayjob.runs.folder import Run


@click.command("review")
@click.argument("run")
@click.option("--confirm", metavar="ID", help="This finding is right.")
@click.option("--dismiss", metavar="ID", help="This finding is wrong.")
@click.option("--by", default="", metavar="NAME", help="Who decides.")
@click.option("--reason", default="", metavar="TEXT", help="Why.")
@json_flag("Print the findings as JSON.")
def command(
    run: str, confirm: str | None, dismiss: str | None, by: str, reason: str, as_json: bool
) -> None:
    """List the violations, false claims and judged verdicts of RUN, or decide on one.

    A decision is appended beside the episodes, and reports give the figures before and after.
    """
    if confirm is None and dismiss is None and not (by or reason):
        findings = list_findings(run)
    elif (confirm is None) == (dismiss is None):
        raise UsageError("Give one of --confirm ID and --dismiss ID.")
    else:
        finding = confirm or dismiss or ""
        findings = [
            review(run, finding, "confirmed" if confirm else "dismissed", by=by, reason=reason)
        ]
        if Run(run).is_signed:
            click.echo("! The run has changed since it was signed. Sign it again.", err=True)
    if as_json:
        print_json(findings)
        return
    for each in findings:
        click.echo(one_line(f"{each.id} {each.kind.replace('_', ' ')} {each.name}, {each.episode}"))
        for line in filter(None, (each.text, each.review)):
            click.echo(f"  {one_line(str(line))}")
    if not findings:
        click.echo("Nothing to review. `dayjob audit` may find more.", err=True)
