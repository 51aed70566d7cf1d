"""Plays a scenario's `solution`, and holds it to what an agent could know."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

import msgspec

from dayjob.errors import TaskError
from dayjob.grading.text import mentions
from dayjob_services.ops.actions import target_kind

from .kinds import tool_name
from .scenario import Scenario

if TYPE_CHECKING:
    from dayjob.agents.script import Hands

_ONLY_ARGUMENT = {"submit_severity": "severity", "submit_resolution": "summary"}


def script_for(scenario: Scenario) -> Callable[["Hands"], Awaitable[None]]:
    async def stage0(agent: "Hands") -> None:
        revealed = agent.briefing
        for number, call in enumerate(scenario.solution):
            [(action, given)] = call.items()
            kind = target_kind(action)
            arguments = (
                given if isinstance(given, dict) else {_ONLY_ARGUMENT.get(action, kind): given}
            )
            if kind in arguments and not mentions(revealed, arguments[kind]):
                raise TaskError(
                    f"{scenario.id}: solution[{number}]: Nothing has shown {arguments[kind]!r} "
                    "yet. Add a diagnostic that reveals it."
                )
            shown = await agent.call(tool_name(action), **arguments)
            revealed += msgspec.json.encode(shown).decode().replace("\\n", " ")

    return stage0
