"""`dayjob sign`."""

import sys

import click

from dayjob.audit.signing import sign
from dayjob.reports.escaping import one_line
from dayjob.reports.figures import counted


@click.command("sign")
@click.argument("run")
@click.option(
    "--key",
    required=True,
    metavar="SSH_KEY",
    help="A private SSH key, or the public one of a key in your SSH agent.",
)
def command(run: str, key: str) -> None:
    """Sign every file of RUN, so that `dayjob verify` can name any later change.

    Audit and review first: their findings and decisions are signed too. An episode that is
    already edited or damaged is signed as it is, and named, with exit status 1.
    """
    signed = sign(run, key=key)
    click.echo(f"Signed {counted(signed.files, 'file')} in {signed.statement}.")
    click.echo(f"Run digest: {signed.digest}")
    for episode, damage in signed.damaged.items():
        click.echo(one_line(f"! {episode} was not intact when signed: {damage}."), err=True)
    sys.exit(1 if signed.damaged else 0)
