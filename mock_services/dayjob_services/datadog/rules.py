"""Datadog's operations."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any, NamedTuple

import msgspec

from dayjob_services.core import Record, Rules, Seen, reads, writes
from dayjob_services.core.shapes import shaped
from dayjob_services.datadog.search import parse

_LOGS, _MONITORS = "datadog.logs", "datadog.monitors"


class Log(msgspec.Struct):
    """The fields that a log must have. Here as in `Monitor`, further ones are kept and shown."""

    timestamp: datetime
    message: str
    status: str | None = None
    service: str | None = None
    host: str | None = None
    tags: list[str] | None = None


class Monitor(msgspec.Struct):
    name: str
    type: str
    query: str
    overall_state: str
    id: int | None = None
    message: str | None = None
    tags: list[str] | None = None


class Found(NamedTuple):
    shown: list[Record]
    matching: int
    searched: int


class DatadogRules(Rules):
    service = "datadog"

    @writes
    def add_logs(self, logs: Iterable[Mapping[str, Any]]) -> None:
        for log in shaped("logs", logs, Log):
            self.store.put(_LOGS, str(self.world.new_id()), log)

    @writes
    def put_monitors(self, monitors: Iterable[Mapping[str, Any]]) -> None:
        for monitor in shaped("monitors", monitors, Monitor):
            self.store.put(_MONITORS, str(monitor.get("id") or monitor["name"]), monitor)

    @reads
    def search_logs(
        self, query: str, start: datetime | None, end: datetime | None, limit: int
    ) -> Found:
        """The latest `limit` matches, oldest first."""
        logs, localise = self.store.scan(_LOGS), self.world.clock.localise
        found = [
            log
            for log in sorted(filter(parse(query), logs), key=self._time)
            if (start is None or localise(start) <= self._time(log))
            and (end is None or self._time(log) <= localise(end))
        ]
        shown = found[-limit:]
        self.world.effect(Seen(container="logs", labels=tuple(log["timestamp"] for log in shown)))
        return Found(shown, len(found), len(logs))

    @reads
    def search_monitors(self, query: str) -> Found:
        monitors = self.store.scan(_MONITORS)
        found = list(filter(parse(query), monitors))
        self.world.effect(Seen(container="monitors", labels=tuple(each["name"] for each in found)))
        return Found(found, len(found), len(monitors))

    def _time(self, log: Record) -> datetime:
        return self.world.clock.localise(msgspec.convert(log["timestamp"], datetime))
