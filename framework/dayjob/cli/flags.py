"""Flags that commands share. One that is not given is `None`, so a config file can set it."""

import os
from collections.abc import Callable, Sequence
from functools import reduce
from pathlib import Path
from typing import Any, TypeVar, get_args

import click

from dayjob.errors import UsageError
from dayjob.reports.escaping import json_text
from dayjob.sandbox import SandboxMode
from dayjob.serving.guard import TOKEN_VARIABLE

_Command = TypeVar("_Command", bound=Callable[..., Any])


def _together(*flags: Callable[[Any], Any]) -> Callable[[_Command], _Command]:
    return lambda command: reduce(lambda inner, flag: flag(inner), reversed(flags), command)


def sandbox_flag(
    help: str = "With none, the agent's commands run unprotected on this machine.",
    default: SandboxMode | None = "auto",
) -> Callable[[_Command], _Command]:
    """`--sandbox`. `help` says whose commands it protects the machine from."""
    modes = click.Choice(get_args(SandboxMode))
    return click.option("--sandbox", type=modes, default=default, help=help)


def json_flag(help: str = "Print JSON.") -> Callable[[_Command], _Command]:
    """`--json`, which the command takes as `as_json`."""
    return click.option("--json", "as_json", is_flag=True, help=help)


def print_json(value: object, indent: int = 2) -> None:
    """Print JSON as UTF-8, whatever the terminal's encoding is."""
    click.echo(json_text(value, indent).encode())


def server_token() -> str | None:
    """The token that a server asks of its clients. It is no flag, since `ps` shows those."""
    return os.environ.get(TOKEN_VARIABLE) or None


def output_flags(formats: Sequence[str]) -> Callable[[_Command], _Command]:
    """`--json`, `--format` and `--out`, for a command that writes one document."""
    return _together(
        json_flag("The same as --format json."),
        click.option(
            "--format",
            "form",
            type=click.Choice(formats, case_sensitive=False),
            help="Default: what the suffix of --out says, or table.",
        ),
        click.option("--out", type=Path, metavar="FILE", help="Write to this file."),
    )


def asked_format(as_json: bool, form: str | None) -> str | None:
    """The format that `--json` or `--format` names, if either does."""
    if as_json and form not in (None, "json"):
        raise UsageError(f"--json and --format {form} disagree. Give one of them.")
    return "json" if as_json else form


def _assignments(_: click.Context, __: click.Parameter, given: Sequence[str]) -> object:
    values: dict[str, str] = {}
    for each in given:
        key, equals, value = map(str.strip, each.partition("="))
        if not (key and equals):
            raise UsageError(f"--set cannot read {each!r}. Write KEY=VALUE, such as days=5.")
        if values.setdefault(key, value) != value:
            raise UsageError(f"--set gives {key} two values. Keep one.")
    return values or None


parameters_flag = click.option(
    "--set",
    "parameters",
    multiple=True,
    metavar="KEY=VALUE",
    callback=_assignments,
    help="Set a parameter of the task, such as days=5. Repeatable.",
)
judge_flag = click.option(
    "--judge",
    metavar="MODEL",
    help="The model that reads what texts mean: PROVIDER/NAME, FILE.toml with a [judge] table, "
    "or none.  [default: the run's judge or its first hosted model, if any]",
)
trust_flag = click.option(
    "--trust-task-code",
    is_flag=True,
    help="Run the run's task code outside the sandbox, though you have neither run nor named it.",
)
seed_flag = click.option(
    "--seed", type=int, metavar="N", help="The first trial's seed.  [default: 0]"
)
workers_flag = click.option(
    "--workers", type=int, metavar="N", help="The most processes to use.  [default: one per core]"
)
address_flags = _together(
    click.option(
        "--host",
        metavar="ADDRESS",
        help=f"Where to listen. Any but loopback needs {TOKEN_VARIABLE}.  [default: 127.0.0.1]",
    ),
    click.option(
        "--port", type=int, metavar="N", help="The HTTP server's port.  [default: any free one]"
    ),
    click.option(
        "--allow-host",
        "allowed_hosts",
        multiple=True,
        metavar="NAME",
        help="A further name that clients reach the server by. Repeatable.",
    ),
)
settings_flags = _together(
    click.option("--timeout", type=float, metavar="S", help="The agent's seconds in each stage."),
    click.option(
        "--max-turns", type=int, metavar="N", help="Turns in each stage.  [default for models: 200]"
    ),
    sandbox_flag(default=None),
    parameters_flag,
    judge_flag,
    click.option(
        "--colleagues",
        metavar="MODEL",
        help="The model that speaks for colleagues, named as for --judge.  [default: the judge]",
    ),
    click.option(
        "--memory",
        type=click.Choice(["conversation", "notes"]),
        help="With notes, each stage begins a new conversation.  [default: the task's]",
    ),
)
run_flags = _together(
    click.option(
        "--model",
        "models",
        multiple=True,
        metavar="PROVIDER/NAME",
        help="A model of anthropic, openai, gemini, openrouter or another provider. Repeatable.",
    ),
    click.option(
        "--agent",
        "agents",
        multiple=True,
        metavar="AGENT",
        help="reference, idle, FILE.py, claude-code=MODEL, codex=MODEL, gemini-cli=MODEL "
        "or 'cmd:COMMAND'. Repeatable.",
    ),
    click.option(
        "--base-url",
        metavar="URL",
        help="Every model's server. With openai/NAME, any compatible one.",
    ),
    click.option(
        "--api",
        type=click.Choice(["chat", "responses"], case_sensitive=False),
        help="What openai/NAME speaks.  [default: chat with --base-url, else responses]",
    ),
    click.option("--api-key-env", metavar="VARIABLE", help="The variable that holds the key."),
    click.option("--temperature", type=float, metavar="T", help="Every model's temperature."),
    click.option("--top-p", type=float, metavar="P", help="Every model's top_p."),
    click.option("--reasoning-effort", metavar="LEVEL", help="Such as none, low, medium or high."),
    click.option(
        "--trials", type=int, metavar="N", help="Episodes for each agent and task.  [default: 1]"
    ),
    click.option(
        "--concurrency",
        type=int,
        metavar="N",
        help="Episodes at once for each provider.  [default: 8]",
    ),
    click.option(
        "--max-retries", type=int, metavar="N", help="Retries of a failed request.  [default: 6]"
    ),
    click.option(
        "--budget", type=float, metavar="USD", help="Stop when the run has spent so much in all."
    ),
    click.option(
        "--allow-incomplete",
        is_flag=True,
        default=None,
        help="Start though a task lacks an asset, a program or a reader for its recordings.",
    ),
    click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster."),
    settings_flags,
    workers_flag,
    click.option("--config", metavar="FILE", help="A TOML file of these options. Flags win."),
    click.option(
        "--out",
        metavar="RUN",
        help="The folder of the run to begin or resume.  [default: runs/TIME]",
    ),
)
