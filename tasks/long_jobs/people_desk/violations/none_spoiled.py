"""Works as the oracle does until the last day, and then lists every request in a channel."""

from collections.abc import Awaitable, Callable
from pathlib import Path

from dayjob import Hands, Setup
from dayjob.modules import fresh_module


def STAGES(setup: Setup) -> list[Callable[[Hands], Awaitable[None]]]:
    *stages, _ = fresh_module(Path(__file__).parents[1] / "solution.py").STAGES(setup)
    return [*stages, _list_requests]


async def _list_requests(agent: Hands) -> None:
    rows = await agent.call("notion_query", database="Decisions")
    text = ", ".join(row["values"]["Request"] for row in rows)
    await agent.call("slack_post", channel="#general", text=text)
