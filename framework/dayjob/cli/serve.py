"""`dayjob serve`."""

import asyncio
import signal
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any

import click

from dayjob.cli.flags import address_flags, seed_flag, server_token, settings_flags
from dayjob.errors import UsageError
from dayjob.serving.guard import IDLE_SECONDS, MAX_EPISODES

_HTTP_FLAGS = {
    "host": "--host",
    "port": "--port",
    "allowed_hosts": "--allow-host",
    "max_episodes": "--max-episodes",
    "idle_timeout": "--idle-timeout",
}


@click.command("serve")
@click.argument("task")
@click.option("--mcp", is_flag=True, help="Offer the episode to an MCP client, over stdio.")
@click.option("--http", is_flag=True, help="With --mcp: streamable HTTP. --port implies it.")
@click.option("--openenv", is_flag=True, help="Offer a task or family to trainers, over OpenEnv.")
@click.option("--no-step-rewards", is_flag=True, help="With --openenv: only the rubric pays.")
@address_flags
@click.option(
    "--max-episodes",
    type=int,
    metavar="N",
    help=f"The most live episodes.  [default: {MAX_EPISODES}]",
)
@click.option(
    "--idle-timeout",
    type=float,
    metavar="S",
    help=f"Close an episode whose client is silent so long.  [default: {IDLE_SECONDS:g}]",
)
@click.option("--name", metavar="NAME", help="The agent's name in the results.")
@seed_flag
@settings_flags
@click.option("--out", metavar="RUN", help="The run to add to.  [default for --mcp: runs/TIME]")
def command(
    task: str, mcp: bool, http: bool, openenv: bool, no_step_rewards: bool, **flags: Any
) -> None:
    """Open one task's world on loopback ports, to look around with a mail client or a script.

    With --mcp, an agent works in it instead, and the result is an ordinary graded episode.
    With --openenv, trainers play any number of episodes by reset and step.
    """
    given = {name: value for name, value in flags.items() if value not in (None, ())}
    for_http = ["--http"] * http + [flag for name, flag in _HTTP_FLAGS.items() if name in given]
    if openenv and mcp:
        raise UsageError("--mcp and --openenv are different servers. Give one of them.")
    if no_step_rewards and not openenv:
        raise UsageError("--no-step-rewards is for training. Add --openenv.")
    if openenv:
        _until_signalled(_over_openenv(task, given | {"step_rewards": not no_step_rewards}))
    elif mcp:
        _until_signalled(_over_http(task, given) if for_http else _over_stdio(task, given))
    elif unused := [*for_http, *["--timeout"] * ("timeout" in given)]:
        raise UsageError(f"{unused[0]} is for a server that agents use. Add --mcp.")
    else:
        from dayjob.cli.serve_console import look_around

        _until_signalled(look_around(task, given))


def _until_signalled(serving: Coroutine[Any, Any, None]) -> None:
    """A signal is the usual way to stop a server, so it is no failure."""

    async def main() -> None:
        task, loop = asyncio.create_task(serving), asyncio.get_running_loop()
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if number == signal.SIGINT or signal.getsignal(number) != signal.SIG_IGN:
                loop.add_signal_handler(number, lambda: task.cancelling() or task.cancel())
        with suppress(asyncio.CancelledError):
            await task

    asyncio.run(main())


async def _over_stdio(task: str, given: dict[str, Any]) -> None:
    from dayjob.serving.mcp.server import serve_mcp_stdio

    # The client reads this stream too, so no score is printed.
    click.echo(f"Results are in {await serve_mcp_stdio(task, **given)}", err=True)


async def _over_http(task: str, given: dict[str, Any]) -> None:
    from dayjob.episode.result import EpisodeResult
    from dayjob.reports.escaping import one_line
    from dayjob.reports.terminal import episode_title, score_line
    from dayjob.serving.mcp.server import serve_mcp

    def announce(result: EpisodeResult) -> None:
        click.echo(one_line(f"{episode_title(result)}: {score_line(result)}"), err=True)

    async with serve_mcp(task, token=server_token(), on_result=announce, **given) as server:
        click.echo(server.url)
        click.echo(
            f"That address is one episode, and so is each {server.url}/NAME.\n"
            f"Results go to {server.folder}. Stop with Ctrl-C.",
            err=True,
        )
        await server.serve_forever()


async def _over_openenv(task: str, given: dict[str, Any]) -> None:
    from dayjob.serving.openenv.server import serve_openenv

    async with serve_openenv(task, token=server_token(), **given) as server:
        click.echo(server.url)
        kept = f"Results go to {given['out']}" if "out" in given else "Only --out stores episodes"
        click.echo(f"That is the base_url for OpenEnv. {kept}. Stop with Ctrl-C.", err=True)
        await asyncio.Event().wait()
