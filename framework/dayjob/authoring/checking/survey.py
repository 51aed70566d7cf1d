"""Reads all that the agent could read at one moment, with its tools, on a copy of the world."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import Any

import msgspec

from dayjob.authoring.checking.probe_actions import arguments_for, undescribed_tools
from dayjob.authoring.checking.steps import ProbeHands
from dayjob.grading.evidence import Evidence, occurs, plain
from dayjob.task.definition import stage_name
from dayjob.workspace import text_of
from dayjob.workspace.tree import CONTAINER
from dayjob_services.core import ServiceError

Item = tuple[str, str]
"""A container and a label."""
_BRIEFING = "briefing"


@dataclass
class Reading:
    """One answer of a tool or one file, and the items that it showed."""

    items: list[Item]
    read: Callable[[], str]
    is_file: bool = False
    is_briefing: bool = False

    @cached_property
    def text(self) -> str:
        return self.read()


class Readings:
    """All that one survey read, by where evidence may be."""

    def __init__(self, readings: Iterable[Reading]) -> None:
        self._at: defaultdict[tuple[str, str | None], list[Reading]] = defaultdict(list)
        for reading in readings:
            items = [(place.casefold(), label) for place, label in reading.items]
            keys = {(x, y) for place, label in items for x in (place, "") for y in (label, None)}
            for key in {*keys, ("", None)}:
                self._at[key].append(reading)

    def labels(self, container: str | None) -> list[str]:
        """Those of the items in this container, or in any."""
        wanted = (container or "").casefold()
        return [label for place, label in self._at if label and place == wanted]

    def showing(self, evidence: Evidence) -> Iterator[Reading]:
        key = (evidence.container or "").casefold(), evidence.item if evidence.label else None
        quote = plain(evidence.quote or "")
        return (each for each in self._at.get(key, ()) if not quote or occurs(quote, each.text))


class Documents:
    """The text of files. Each is read once, and only when a quote may be in it."""

    def __init__(self) -> None:
        self._text = cache(self._read)

    def reading(self, items: list[Item], name: str, content: bytes) -> Reading:
        return Reading(items, partial(self._text, name, content), is_file=True)

    @staticmethod
    def _read(name: str, content: bytes) -> str:
        with suppress(ServiceError):
            return plain(text_of(name, content))
        return ""


class Survey:
    """It takes no story time, meets no fault, and leaves the episode as it was."""

    def __init__(self, agent: ProbeHands, documents: Documents) -> None:
        self._agent, self._documents = agent, documents
        copy = self._copy = agent.episode.environment.fork()
        tools = (tool for each in copy.services.values() for tool in each.tools(copy.workspace))
        self._tools = {tool.name: tool for tool in tools if tool.name in agent.offered}
        self._reads_files = bool(agent.offered.keys() & {"read_file", "shell"})
        self._readings: list[Reading] = []

    async def readings(self, labels: Iterable[str]) -> Readings:
        """`labels` are tried as arguments of the tools of a service that describes no reading."""
        agent, copy = self._agent, self._copy
        told = "\n".join([agent.briefing, *agent.notices])
        briefing = (_BRIEFING, stage_name(agent.stage))
        self._readings.append(Reading([briefing], partial(plain, told), is_briefing=True))
        for path in copy.workspace.entries() if self._reads_files else ():
            self._add_file([(CONTAINER, path)], path)
        try:
            for name, service in copy.services.items():
                copy.world.set_faults(name)
                await service.probe_open(self._attempt)
            for tool in (each for each in undescribed_tools(agent) if not each.writes):
                for label in labels if tool.schema["required"] else [""]:
                    await self._attempt(tool.name, **arguments_for(tool, label))
        finally:
            await copy.close()
        return Readings(sorted(self._readings, key=lambda reading: reading.is_file))

    async def _attempt(self, tool: str, /, **arguments: Any) -> Any:
        if (called := self._tools.get(tool)) is None:
            return None
        world = self._copy.world
        start = len(world.journal)
        try:
            value = (await called.call(world, arguments)).value
        except ServiceError:
            return None
        if tool not in self._copy.services[called.service].download_tools:
            seen = (each for action in world.journal[start:] for each in action.seen)
            items = [(each.container, label) for each in seen for label in each.labels]
            self._readings.append(Reading(items, partial(_text, value)))
        elif self._reads_files:
            # An attachment is part of the item that was opened before it.
            self._add_file(self._readings[-1].items, value["path"])
        return value

    def _add_file(self, items: list[Item], path: str) -> None:
        if (content := self._copy.workspace.peek(path)) is not None:
            self._readings.append(self._documents.reading(items, path, content))


def _text(value: Any) -> str:
    return plain(value if isinstance(value, str) else msgspec.json.encode(value).decode())
