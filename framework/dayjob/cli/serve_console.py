"""What `dayjob serve` prints for an author, and the commands that it reads."""

import asyncio
import sys
from collections.abc import Sequence
from typing import Any

import click
import msgspec
from rich.console import Console

from dayjob.errors import GradingError, ToolError
from dayjob.grading.rubric import CheckResult, earned_weight, whole_weight
from dayjob.reports.escaping import json_text, one_line
from dayjob.reports.terminal import print_check, print_episode, say, standard_output
from dayjob.serving.stdin import input_lines
from dayjob.serving.world import ServedWorld, serve
from dayjob_services.core import no_such

_CALL = 'call read_file {"path": "notes.md"}'
_COMMANDS = {
    "next": "End this stage, show its grade, and open the next.",
    "grade": "Show the grade as if this stage ended now.",
    "briefing": "Show this stage's briefing.",
    "tools": "List the agent's tools. A ? marks an optional argument.",
    "call": f"Run one: {_CALL}",
    "journal": "List what you have done in this stage.",
    "help": "Show this, and how to connect.",
    "quit": "Stop.",
}


async def look_around(task: str, given: dict[str, Any]) -> None:
    """Serve the task and obey typed commands. Exits with 1 if its end leaves it no score."""
    console = standard_output()
    async with serve(task, **given) as world:
        if not world.result:
            _print_help(world, console)
            _print_briefing(world, console)
            await _obey_input(world, console)
    ended = world.result if world.result and world.result.status != "interrupted" else None
    if ended:
        print_episode(ended, console)
    if world.folder:
        click.echo(f"Results are in {world.folder}", err=True)
    if ended and ended.score is None:
        raise click.exceptions.Exit(1)


async def _obey_input(world: ServedWorld, console: Console) -> None:
    heard = sys.stdin.isatty()
    _prompt(world)
    async for line in input_lines():
        heard, (word, _, rest) = True, line.strip().partition(" ")
        if word.lower() in ("quit", "exit"):
            return
        world.sync()
        await _obey(word.lower(), rest.strip(), world, console)
        if world.result:
            return
        _prompt(world)
    if not heard:
        # Started in the background, with no input at all.
        await asyncio.Event().wait()


async def _obey(word: str, rest: str, world: ServedWorld, console: Console) -> None:
    if word == "next":
        checks = await world.next_stage()
        if not world.result:
            _print_checks(checks, console)
            _print_briefing(world, console)
    elif word == "grade":
        try:
            _print_checks(await world.grade(), console)
        except GradingError as error:
            say(console, one_line(str(error)), "red")
    elif word == "briefing":
        _print_briefing(world, console)
    elif word == "tools":
        for tool in world.offered:
            required = tool.schema.get("required", ())
            names = (name + "?" * (name not in required) for name in tool.schema["properties"])
            say(console, one_line(f"{tool.name}({', '.join(names)})"), "bold")
            say(console, one_line(tool.description), "dim", indent=2)
    elif word == "call":
        await _call(rest, world, console)
    elif word == "journal":
        for action in world.journal:
            if action.actor == "agent" and action.stage == world.stage:
                what = f"{action.service}.{action.operation} by {action.door}: {action.outcome}"
                say(console, f"{action.seq:>5}  {one_line(what)}")
    elif word == "help":
        _print_help(world, console)
    elif word:
        say(console, one_line(no_such("command", word, _COMMANDS)), "red")


async def _call(text: str, world: ServedWorld, console: Console) -> None:
    tool, _, written = text.partition(" ")
    try:
        value = await world.call(tool, **msgspec.json.decode(written or "{}", type=dict[str, Any]))
    except (msgspec.DecodeError, RecursionError) as error:
        say(console, f"The arguments are not a JSON object: {error}. Write: {_CALL}", "red")
    except ToolError as error:
        say(console, str(error), "red")
    else:
        say(console, value if isinstance(value, str) else json_text(value))
    while world.notices:
        say(console, world.notices.pop(0), "yellow")


def _prompt(world: ServedWorld) -> None:
    if sys.stdin.isatty():
        click.echo(f"stage{world.stage}> ", nl=False, err=True)


def _print_help(world: ServedWorld, console: Console) -> None:
    say(console, one_line(f"{world.task_id}: you are the agent, {world.address}"), "bold")
    say(console, "Any password or token works. Nothing uses TLS, and SMTP needs no login.\n")
    for name, url in world.urls.items():
        filled = world.examples[name].format(url=url, port=world.ports[name], address=world.address)
        click.echo(f"{one_line(name):<13} {url}" + (f"\n{'':<14}{filled}" if filled else ""))
    click.echo(f"{'workspace':<14}{world.workspace}\n")
    for word, meaning in _COMMANDS.items():
        say(console, f"{word:<14}{meaning}")


def _print_briefing(world: ServedWorld, console: Console) -> None:
    say(console, f"\nstage{world.stage} ({world.stage + 1} of {world.stages})", "bold cyan")
    say(console, world.briefing + "\n")


def _print_checks(checks: Sequence[CheckResult], console: Console) -> None:
    for check in checks:
        print_check(check, console)
    points = f"{earned_weight(checks):g} of {whole_weight(checks):g}"
    say(console, f"{points} points from these checks", "bold")
