"""The `dayjob` command. Each module is one command, which parses and prints, and nothing else."""

import gc
from difflib import get_close_matches
from importlib import import_module
from typing import Any

import click

from dayjob.errors import InfraError, UsageError

# The summaries stand here so that `--help` imports no command.
_COMMANDS = {
    "demo": "Run one built-in task, with or without an API key.",
    "list": "List tasks.",
    "run": "Run agents on tasks, or go on with a run.",
    "audit": "Hold a stored run to its red lines.",
    "review": "List a run's findings, or confirm or dismiss one.",
    "sign": "Sign a run with an SSH key.",
    "verify": "Name what has changed in a run since it was signed.",
    "check": "Test tasks and their rubrics, with no model.",
    "judge": "Measure a judge on labelled office messages.",
    "regrade": "Grade a stored run again with today's rubric.",
    "new": "Make a small task to start from.",
    "fork": "Go on from a stored episode's stage with another agent.",
    "report": "Report the scores of runs, with intervals.",
    "compare": "Compare two runs, and fail on a regression.",
    "view": "Follow runs in a browser, search them and review findings.",
    "show": "Print an episode's actions, reasons and tracebacks.",
    "export": "Export trajectories.",
    "serve": "Open one task's world to a mail client, a script or an MCP client.",
    "doctor": "Show what works on this machine, and how to get the rest.",
}


class _Failure(click.ClickException):
    def __init__(self, error: Exception, exit_code: int) -> None:
        super().__init__(str(error))
        self.exit_code = exit_code  # type: ignore[misc]


OWN_PROCESS = object()
"""The context's `obj` when the process is the command's alone, and so may be forked."""


class _Commands(click.Group):
    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        """How the program starts. What it imports lives for ever, so is never searched."""
        gc.disable()
        try:
            return self.main(*args, obj=OWN_PROCESS, **kwargs)
        finally:
            # Or else Python takes every module apart on its way out.
            gc.freeze()

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = import_module(f"dayjob.cli.{cmd_name}").command
        if ctx.obj is OWN_PROCESS:
            gc.freeze()
            gc.enable()
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in _COMMANDS and not ctx.resilient_parsing:
            for close in get_close_matches(args[0], _COMMANDS, n=1):
                ctx.fail(f"No such command {args[0]!r}. Did you mean {close!r}?")
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(_COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except UsageError as error:
            raise _Failure(error, 2) from error
        except InfraError as error:
            raise _Failure(error, 1) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="dayjob")
def main() -> None:
    """Test AI agents on multi-day office work.

    Start with `dayjob demo`, which needs no API key. Each command has its own --help.

    Exit status: 0 done, 1 a finding or an episode with no score, 2 bad usage or input.
    """
