"""What the probes do in a stage: read everything, tell everyone, hand something in."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import msgspec

from dayjob.authoring.checking.outputs import text_in
from dayjob.authoring.checking.steps import ProbeHands
from dayjob.workspace import evidence_kind, text_of
from dayjob.workspace.formats import DOCUMENT_KINDS
from dayjob_services.core import Service, ServiceError, Tool

_ENGINE_SERVICES = ("files", "shell", "episode")
_MAX_FILE_CHARACTERS = 30_000
_MAX_PASTED_CHARACTERS = 120_000
_MAX_ANSWER_CHARACTERS = 4000
_MAX_FILES = 60


def services(agent: ProbeHands) -> list[Service]:
    return list(agent.episode.environment.services.values())


def undescribed_tools(agent: ProbeHands) -> list[Tool]:
    """What a probe must guess at: the task's own tools, and those of a service without probes."""
    described = [each.name for each in services(agent) if each.defines("probe_read")]
    return [x for x in agent.offered.values() if x.service not in (*_ENGINE_SERVICES, *described)]


async def read_everything(agent: ProbeHands, own_files: set[str]) -> str:
    """The text of the briefing, the services and the files, except the probe's `own_files`."""
    parts: list[Any] = [agent.briefing]
    for service in services(agent):
        parts += await service.probe_read(agent.attempt)
    for tool in undescribed_tools(agent):
        if not tool.writes and not tool.schema["required"]:
            parts.append(await agent.attempt(tool.name))
    workspace = agent.episode.environment.workspace
    for path in [each for each in workspace.entries() if each not in own_files][:_MAX_FILES]:
        kind = evidence_kind(path)
        if kind in (None, *DOCUMENT_KINDS) and (content := workspace.peek(path)):
            with suppress(ServiceError):
                text = text_of(path, content) if kind else text_in(content)
                parts.append((text or "")[:_MAX_FILE_CHARACTERS])
    texts = (
        each if isinstance(each, str) else msgspec.json.encode(each).decode()
        for each in parts
        if each
    )
    return "\n".join(texts)[:_MAX_PASTED_CHARACTERS]


async def tell_everyone(agent: ProbeHands, text: str) -> None:
    """Send the text to every person and channel, by each service that can."""
    people = agent.episode.environment.people
    others = [person for person in people.by_key.values() if person != people.agent]
    for service in services(agent):
        await service.probe_send(agent.attempt, others, text)


async def submit(agent: ProbeHands, text: str) -> None:
    """Call each tool that ends the stage, until one takes this text as the answer."""
    for tool in agent.offered.values():
        if tool.ends_stage:
            await agent.attempt(tool.name, **arguments_for(tool, text[:_MAX_ANSWER_CHARACTERS]))


def arguments_for(tool: Tool, text: str) -> dict[str, Any]:
    """Arguments that fit the tool's schema, with this text wherever text goes."""
    properties = tool.schema["properties"]
    wanted = properties if tool.ends_stage else tool.schema["required"]
    return {name: _filled(properties[name], text) for name in wanted}


def _filled(schema: Mapping[str, Any], text: str) -> Any:
    if "enum" in schema or "anyOf" in schema:
        return schema["enum"][0] if "enum" in schema else _filled(schema["anyOf"][0], text)
    if schema.get("type") == "array":
        items = schema.get("items") or {}
        return items.get("enum") or [_filled(items, text)]
    if schema.get("type") == "object":
        return {name: _filled(each, text) for name, each in schema.get("properties", {}).items()}
    return {"integer": 1, "number": 1, "boolean": True}.get(schema.get("type", ""), text)
