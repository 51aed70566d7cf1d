"""`dayjob fork`."""

from functools import partial
from typing import Any

import click

from dayjob.cli.flags import run_flags, trust_flag
from dayjob.cli.run_display import run_with_progress
from dayjob.reports.episode_text import require_episode
from dayjob.runs.forking import fork


def _stage_number(text: str) -> int:
    """Results name a stage as `stage1`, so that is what people type."""
    try:
        return int(text.removeprefix("stage"))
    except ValueError:
        raise ValueError(f"{text!r} is no stage. Give one such as 1 or stage1.") from None


@click.command("fork")
@click.argument("episode")
@click.option(
    "--stage", type=_stage_number, required=True, metavar="N", help="The first stage to work anew."
)
@click.option("--task", metavar="TASK", help="Where the task is now, if it has moved.")
@trust_flag
@run_flags
def command(episode: str, stage: int, **flags: Any) -> None:
    """Go on from the start of a stage, with the same world and conversation.

    EPISODE is a folder such as RUN/AGENT/TASK/1. Stages count from 0. The earlier ones are
    replayed, at no cost, and their checks count as before. The forks form a run of their own.
    """
    require_episode(episode)
    run_with_progress(partial(fork, episode, stage), flags)
