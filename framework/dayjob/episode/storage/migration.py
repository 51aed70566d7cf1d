"""Brings a result that the first release stored up to date. It had sentences, and no types."""

import re

import msgspec

from dayjob.episode.problems import Kind, Problem
from dayjob.episode.result import EpisodeResult
from dayjob.errors import Note
from dayjob.task.failure import Failure

# These describe what is stored, so they stay as they are when today's sentences are reworded.
_FLAGS: dict[Kind, str] = {
    "hook": r"The hook (.*?) failed: (.*)",
    "event": r"The event (.*?) failed: (.*)",
    "trigger": r"The trigger of (.*?) failed: (.*)",
    "checker": r"The checker of (.*?) failed: (.*)",
    "metric": r"The metric (.*?) failed: (.*)",
    "red_line": r"The red line (.*?) failed: (.*)",
    "step_reward": r"(STEP_REWARD) failed: (.*)",
    "tool": r"The tool (.*?) failed: (.*)",
    "hidden_tool": r"The tool (.*?) of the task is hidden by MCP's own\. Rename it\.()",
    "service": r"A service failed: ()(.*)",
}


def with_types(result: EpisodeResult) -> EpisodeResult:
    """The result, with the problems behind its flags and the notes that reports act on."""
    if not (result.flags or result.warnings):
        return result
    return msgspec.structs.replace(
        result,
        problems=result.problems or [_problem(flag) for flag in result.flags],
        notes=result.notes or [note for text in result.warnings if (note := _note(text))],
    )


def _problem(flag: str) -> Problem:
    for kind, pattern in _FLAGS.items():
        if found := re.fullmatch(pattern, flag, re.DOTALL):
            return Problem(kind, found[1], Failure(found[2]))
    return Problem("other", cause=Failure(flag))


def _note(warning: str) -> Note | None:
    if warning.startswith("The program never used its MCP server"):
        return Note("never_connected", warning)
    return Note("not_isolated", warning) if warning.startswith("Not isolated") else None
