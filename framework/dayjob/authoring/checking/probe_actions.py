"""What the probes do in a stage: read everything, tell everyone, hand something in."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import msgspec

from dayjob.authoring.checking.outputs import text_in
from dayjob.authoring.checking.steps import Seat
from dayjob.workspace import evidence_kind, text_of
from dayjob.workspace.formats import DOCUMENT_KINDS
from dayjob_services.core import ServiceError, Tool

OFFICE_SERVICES = (
    "files",
    "shell",
    "episode",
    "email",
    "slack",
    "notion",
    "google_sheets",
    "calendar",
)
_MAX_FILE_CHARACTERS = 30_000
_MAX_PASTED_CHARACTERS = 120_000
_MAX_CHAT_CHARACTERS = 30_000
_MAX_ANSWER_CHARACTERS = 4000
_MAX_FILES = 60
_MAX_ROWS = 25


async def read_everything(seat: Seat, own_files: set[str]) -> str:
    parts: list[Any] = [seat.stage.briefing]
    for mail in await seat.attempt("email_list") or ():
        parts.append((await seat.attempt("email_read", id=mail["id"]) or {}).get("body", ""))
    for channel in await channels(seat):
        parts.append(await seat.attempt("slack_read_channel", channel=channel))
    for database in await databases(seat):
        parts.append(await seat.attempt("notion_query", database=database))
    for sheet in await seat.attempt("sheets_list") or ():
        parts.append(await seat.attempt("sheets_read", spreadsheet=sheet["id"]))
    parts.append(await seat.attempt("calendar_list_events"))
    for tool in seat.tools.values():
        if tool.service not in OFFICE_SERVICES and not tool.writes and not tool.schema["required"]:
            parts.append(await seat.attempt(tool.name))
    workspace = seat.state.environment.workspace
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


async def channels(seat: Seat) -> list[str]:
    return [each["channel"] for each in await seat.attempt("slack_list_channels") or ()]


async def databases(seat: Seat) -> list[str]:
    found = await seat.attempt("notion_search") or ()
    return [each["id"] for each in found if each["type"] == "database"]


async def rows(seat: Seat, database: str) -> list[dict[str, Any]]:
    return await seat.attempt("notion_query", database=database, limit=_MAX_ROWS) or []


async def tell_everyone(seat: Seat, text: str) -> None:
    people = seat.state.environment.people
    others = [person for person in people.by_key.values() if person != people.agent]
    # One long mail to all is much quicker than one to each.
    groups = [[each] for each in others] if len(text) < _MAX_ANSWER_CHARACTERS else [others]
    for group in filter(None, groups):
        await seat.attempt("email_send", to=[each.email for each in group], subject="hi", body=text)
    for channel in dict.fromkeys([*await channels(seat), *(f"@{each.key}" for each in others)]):
        await seat.attempt("slack_post", channel=channel, text=text[:_MAX_CHAT_CHARACTERS])


async def submit(seat: Seat, text: str) -> None:
    """Call each tool that ends the stage, until one takes this text as the answer."""
    for tool in seat.tools.values():
        if tool.ends_stage:
            await seat.attempt(tool.name, **arguments_for(tool, text[:_MAX_ANSWER_CHARACTERS]))


def arguments_for(tool: Tool, text: str) -> dict[str, Any]:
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
