"""`dayjob sign`."""

import click

from dayjob.audit.signing import sign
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

    Audit and review first: their findings and decisions are signed too.
    """
    signed = sign(run, key=key)
    click.echo(f"Signed {counted(signed.files, 'file')} in {signed.statement}.")
    click.echo(f"Run digest: {signed.digest}")
