"""How an outside program is briefed, given its tools and stopped, wherever it runs."""

import asyncio
import json
import signal
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from dayjob.agents.base import Stage, StageOver, Stop, ToolResult
from dayjob.agents.command.bridge import SERVER_NAME, McpResult, prompt_of
from dayjob.agents.command.program import MAX_OUTPUT_BYTES, Output
from dayjob.agents.stepper import DAY_OVER, Stepper
from dayjob.errors import Note

INSTRUCTIONS = "These tools reach the office's files, mail and other services."
PROMPT_FILE = "prompt.md"
_GRACE_SECONDS = 5


class StageTools:
    """The bridge's `McpTools` for one stage."""

    def __init__(
        self, stepper: Stepper, call: Callable[[str, Mapping[str, Any]], Awaitable[ToolResult]]
    ) -> None:
        self._stepper, self._call = stepper, call
        self.offered = stepper.stage.tools
        self.used = self.called = False

    async def use(self, _: object) -> "StageTools":
        """The bridge's `find`, which notes that the program has connected."""
        self.used = True
        return self

    async def answer(self, tool: str, arguments: Mapping[str, Any]) -> McpResult:
        stepper, self.called = self._stepper, True
        try:
            result = await self._call(tool, arguments)
        except StageOver:
            return McpResult([DAY_OVER], is_error=True)
        stepper.notices += [DAY_OVER] * stepper.ended.is_set()
        return McpResult.of(result, stepper.stage.blobs, stepper.notices)


def write_briefing(
    stage: Stage, postscript: str, url: str, folder: Path, shown_as: Path
) -> dict[str, str]:
    """Write the day's files into `folder`, and return the variables that name them.

    The program sees that folder as `shown_as`. `postscript` ends the prompt.
    """
    config = {"mcpServers": {SERVER_NAME: {"type": "http", "url": url}}}
    files = {
        "DAYJOB_PROMPT_FILE": (PROMPT_FILE, prompt_of(stage.remembered, stage.number) + postscript),
        "DAYJOB_BRIEFING_FILE": ("briefing.md", stage.briefing),
        "DAYJOB_MCP_CONFIG": ("mcp.json", json.dumps(config)),
    }
    variables = {"DAYJOB_MCP_URL": url, "DAYJOB_STAGE": str(stage.number)}
    for variable, (name, text) in files.items():
        (folder / name).write_text(text, encoding="utf-8")
        variables[variable] = str(shown_as / name)
    return variables


async def let_finish(program: Output, stepper: Stepper) -> None:
    """A program that is told to stop may still have its own session to save."""
    with suppress(TimeoutError):
        await asyncio.wait_for(program.over.wait(), _GRACE_SECONDS)
    stepper.ended.set()


def stop_of(program: Output, stage: Stage) -> Stop:
    """Why a program ended by itself. Anything but success is also a warning."""
    if program.flooded:
        stop = Stop("output_limit", f"printed more than {MAX_OUTPUT_BYTES >> 20} MB")
    elif program.status:
        stop = Stop("crashed", f"{_ending(program.status)}\n{program.last_words}".strip())
    else:
        return Stop()
    stage.warn(f"The program stopped in stage{stage.number}: it {stop.detail.splitlines()[0]}.")
    return stop


def warn_if_unused(stage: Stage, tools: StageTools) -> None:
    """Note a program that never connected, as it may have had no tools."""
    if not tools.used:
        text = f"The program never used its MCP server in stage{stage.number}."
        stage.warn(Note("never_connected", text))


def _ending(status: int) -> str:
    if status > 0:
        return f"exited with status {status}"
    return f"was killed by signal {-status} ({signal.strsignal(-status)})"
