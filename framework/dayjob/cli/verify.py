"""`dayjob verify`."""

import click
import msgspec

from dayjob.audit.signing import verify
from dayjob.cli.flags import json_flag, print_json
from dayjob.reports.escaping import one_line
from dayjob.reports.figures import counted


@click.command("verify")
@click.argument("run")
@click.option("--signer", required=True, metavar="SSH_PUBLIC_KEY", help="The signer's .pub file.")
@json_flag("Print the outcome as JSON.")
def command(run: str, signer: str, as_json: bool) -> None:
    """Name each file of RUN that was changed, added or removed since it was signed.

    Exits with 1 if there is one, or if this signer did not sign the run.
    """
    found = verify(run, signer=signer)
    if as_json:
        print_json({"passed": found.passed, **msgspec.structs.asdict(found)})
    elif found.passed:
        click.echo(f"Verified: {counted(found.files, 'file')}, as signed at {found.signed_at}.")
        click.echo(f"Run digest: {found.digest}")
    else:
        for how in ("changed", "added", "removed"):
            for name in getattr(found, how):
                click.echo(f"{how}: {one_line(name)}")
        differs = f"The run is not as it was signed at {found.signed_at}."
        click.echo(f"Failed. {found.problem or differs}")
    if not found.passed:
        raise SystemExit(1)
