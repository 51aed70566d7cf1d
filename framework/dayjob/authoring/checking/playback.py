"""Makes a script's recorded calls again, without its reasoning and its slow reading."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from dayjob.authoring.checking.steps import ProbeHands, ScriptCall
from dayjob.workspace import evidence_kind
from dayjob_services.core import ServiceError, acting_as

ID_KEYS = ("id", "uid", "ts")


class Playback:
    """For one episode. Ids depend on all that happened before, so it learns the new ones."""

    def __init__(self, steps: Sequence[ScriptCall]) -> None:
        self._steps = steps
        self._used = {text for step in steps for text in _texts(dict(step.arguments))}
        self._ids: dict[str, str] = {}

    async def __call__(self, agent: ProbeHands) -> None:
        for step in self._steps:
            if step.stage == agent.stage:
                await self._repeat(step, agent)

    async def _repeat(self, step: ScriptCall, agent: ProbeHands) -> None:
        workspace, path = agent.episode.environment.workspace, str(step.arguments.get("path"))
        if step.dropped:
            agent.notices.extend(await agent.skip_turn())
            agent.episode.world.pass_action_time()
        elif step.tool == "read_file" and step.value is not None and evidence_kind(path):
            # Rendering a document or a recording is slow, and its answer is not needed.
            agent.notices.extend(await agent.skip_turn())
            with acting_as("agent", "tool", step.tool), suppress(ServiceError):
                workspace.read(path)
            agent.episode.world.pass_action_time()
        else:
            value = (await agent.try_call(step.tool, self._arguments(step))).value
            self._learn(step.value, value)
            if step.tool == "wait" and isinstance(value, dict):
                # What an event says during a wait may be a check's evidence.
                agent.notices.extend(value.get("news", ()))
            # Only what a mutation changed: an export must show the changes made before it.
            mutated = step.files.items() - step.recorded_files.items()
            for path, content in sorted(mutated) if step.tool != "write_file" else ():
                with acting_as("agent", "tool", step.tool), suppress(ServiceError):
                    if content is None and workspace.peek(path) is not None:
                        workspace.delete(path)
                    elif content is not None and content != workspace.peek(path):
                        workspace.write(path, content)

    def _arguments(self, step: ScriptCall) -> dict[str, Any]:
        if step.tool == "write_file" and step.files:
            [(path, content)] = step.files.items()
            return {"path": path, "content": (content or b"").decode()}
        return {name: self._renamed(value) for name, value in step.arguments.items()}

    def _renamed(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: self._renamed(each) for key, each in value.items()}
        if isinstance(value, list):
            return [self._renamed(each) for each in value]
        return self._ids.get(value, value) if isinstance(value, str) else value

    def _learn(self, recorded: Any, fresh: Any) -> None:
        """An item is known again by what it says, or else by its place among as many."""
        old = list(_items(recorded))
        if self._used.isdisjoint(name for name, _ in old) or not (new := list(_items(fresh))):
            return
        for position, (name, facts) in enumerate(old):
            if name in self._used and position < len(new) and new[position][1] == facts:
                self._ids[name] = new[position][0]
            elif name in self._used:
                likeness = [(len(facts & each[1]), n == position) for n, each in enumerate(new)]
                best = likeness.index(max(likeness))
                if len(old) == len(new) or 2 * likeness[best][0] > len(facts):
                    self._ids[name] = new[best][0]


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _texts(part)


def _items(value: Any) -> Iterator[tuple[str, set[str]]]:
    """Each thing with an id in a tool's answer, and what else is said of it."""
    if isinstance(value, dict):
        for key in ID_KEYS:
            if isinstance(value.get(key), str):
                yield value[key], set(_facts(value))
    if isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _items(part)


def _facts(item: dict[str, Any]) -> Iterator[str]:
    for key, value in item.items():
        if isinstance(value, dict):
            yield from _facts(value)
        elif key not in ID_KEYS:
            yield f"{key}={value}"
