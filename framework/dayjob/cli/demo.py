"""`dayjob demo`."""

from functools import partial
from typing import Any

import click

from dayjob.cli.run_display import run_with_progress
from dayjob.llm.providers import default_model
from dayjob.runs.launch import run
from dayjob.task.library import resolve

_TASK = "incident_postmortem"
_BUDGET_USD = 5.0


@click.command("demo")
@click.option("--out", metavar="RUN", help="Where the results go.  [default: runs/TIME]")
def command(**flags: Any) -> None:
    """Run the two-day incident task once, and print each check with its reason.

    With an API key in the environment or in ./.env a model works the task, for about $5 at most.
    Without one, two scripts do: the task's reference solution, and a careless agent.
    """
    if model := default_model():
        click.echo(f"An API key is set, so {model} works {_TASK}. It stops at ${_BUDGET_USD:g}.\n")
        run_with_progress(partial(run, _TASK, models=model, budget=_BUDGET_USD), flags)
        return
    click.echo(
        f"No API key is set, so the reference solution and a careless agent work {_TASK}.\n"
        "Each is a script, not a model: its score says nothing about any model.\n"
        "There is no judge either, so what only a reader can tell is marked as not judged.\n"
    )
    careless = resolve(_TASK)[0].with_name("careless.py")
    run_with_progress(partial(run, _TASK, agents=["reference", careless]), flags)
    click.echo(f"To test a model: dayjob run {_TASK} --model anthropic/NAME --trials 3", err=True)
