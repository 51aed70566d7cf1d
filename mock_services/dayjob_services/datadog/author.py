"""`ctx.datadog`."""

from collections.abc import Mapping, Sequence
from typing import Any

from dayjob_services.datadog.rules import DatadogRules


class DatadogAuthor:
    def __init__(self, rules: DatadogRules) -> None:
        self._rules = rules

    async def add_logs(self, logs: Sequence[Mapping[str, Any]]) -> None:
        """Add log lines. Each has at least a `timestamp` and a `message`."""
        self._rules.add_logs(logs)

    async def put_monitors(self, monitors: Sequence[Mapping[str, Any]]) -> None:
        """A monitor replaces the one with the same id or, if it has none, the same name."""
        self._rules.put_monitors(monitors)
