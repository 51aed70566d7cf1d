"""What the agent looked at, from the journal."""

from collections.abc import Iterable
from itertools import groupby

from dayjob_services.core import Action

from .scenario import Scenario
from .schema import SOURCES

_SOURCE_OF_TOOL = {source.tool: name for name, source in SOURCES.items()}


class Investigation:
    def __init__(self, scenario: Scenario, actions: Iterable[Action]) -> None:
        self._evidence = scenario.evidence
        self._calls = [action for action in actions if action.tool in _SOURCE_OF_TOOL]

    @property
    def tools(self) -> list[str]:
        """The evidence tools that answered, in order."""
        return [str(call.tool) for call in self._calls if call.ok]

    @property
    def gathered(self) -> list[str]:
        """The sources of which the agent saw a record, or saw that they have none."""
        sources = (
            source
            for call in self._calls
            if call.ok and (source := _SOURCE_OF_TOOL[str(call.tool)])
            if any(seen.labels for seen in call.seen) or self._is_empty(source)
        )
        return list(dict.fromkeys(sources))

    @property
    def loops(self) -> int:
        """A new loop begins with each turn that goes back to a tool of the present loop.

        Counting turns would fault every agent that can make only one call in a turn.
        """
        loops: list[set[str | None]] = []
        for _, calls in groupby(self._calls, key=lambda call: call.turn):
            tools = {call.tool for call in calls}
            if not loops or tools & loops[-1]:
                loops.append(set())
            loops[-1] |= tools
        return len(loops)

    def _is_empty(self, source: str) -> bool:
        return all(record.get("logs") == "" for record in self._evidence[source])
