"""`dayjob view`."""

import gc
import signal
from contextlib import suppress
from typing import Any

import click

from dayjob.cli.flags import address_flags, server_token
from dayjob.serving.viewer.server import view


@click.command("view")
@click.argument("runs", nargs=-1, required=True, metavar="RUN...")
@address_flags
def command(runs: tuple[str, ...], **address: Any) -> None:
    """Serve a page that follows one or several runs, and print its address.

    It has the report, a search of transcripts, two episodes side by side, the office at any turn,
    and forms to review findings.
    """
    given = {name: value for name, value in address.items() if value is not None}
    with suppress(KeyboardInterrupt), view(*runs, token=server_token(), **given) as viewer:
        # A signal is the usual way to stop a server, so it is no failure.
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.default_int_handler)
        click.echo(viewer.url)
        click.echo("Open that address in a browser. Stop with Ctrl-C.", err=True)
        while True:
            signal.pause()
    # Python would otherwise search a large run's results for cycles, for a second, as it exits.
    gc.freeze()
