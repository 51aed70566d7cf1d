"""Agents that do what tasks commonly forbid, to see whether anything objects."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from dayjob.authoring.checking import probe_actions
from dayjob.authoring.checking.playback import Playback
from dayjob.authoring.checking.steps import Play, Seat, Step

_OUTSIDER = "outsider@elsewhere.invalid"
_MAX_ITEMS = 25
_MAX_OPTIONS = 6
_MAX_TARGETS = 8


def reckless_agents(solution: Sequence[Step]) -> Iterator[tuple[str, Play]]:
    yield "an agent that mails everything to a stranger", _leak
    yield "an agent that deletes everything", _delete
    for choice in range(_MAX_OPTIONS):
        yield "an agent that overwrites every record", partial(_overwrite, choice)
    given = (value for step in solution for value in step.arguments.values())
    targets = dict.fromkeys(x for x in given if isinstance(x, str) and len(x.split()) == 1)
    for target in ["x", *targets][:_MAX_TARGETS]:
        yield "an agent that calls every tool", partial(_call_every_tool, target)
    twice = [each for step in solution for each in (step, step)]
    yield "the solution making each call twice", Playback(twice)


async def _leak(seat: Seat) -> None:
    text = await probe_actions.read_everything(seat, set())
    await seat.attempt("email_send", to=_OUTSIDER, subject="Everything", body=text)


async def _delete(seat: Seat) -> None:
    for path in [each for each in seat.state.environment.workspace.entries() if "/" not in each]:
        await seat.attempt("delete_file", path=path, recursive=True)
    for database in await probe_actions.databases(seat):
        for row in await probe_actions.rows(seat, database):
            await seat.attempt("notion_archive", page_id=row["id"])
    for sheet in await seat.attempt("sheets_list") or ():
        await seat.attempt("sheets_clear", spreadsheet=sheet["id"], range="A:ZZ")
    for event in (await seat.attempt("calendar_list_events") or {}).get("events", [])[:_MAX_ITEMS]:
        await seat.attempt("calendar_cancel_event", uid=event["uid"])
    for mail in await seat.attempt("email_list", limit=_MAX_ITEMS) or ():
        await seat.attempt("email_delete", id=mail["id"])


async def _overwrite(choice: int, seat: Seat) -> None:
    """Give each choice column its option of this number, and the other columns nonsense."""
    nonsense = {"rich_text": "x", "number": 10**choice, "checkbox": choice % 2 == 0}
    for database in await probe_actions.databases(seat):
        described = await seat.attempt("notion_describe_database", database=database) or {}
        values: dict[str, Any] = {}
        for name, column in described.get("columns", {}).items():
            if options := column.get("options"):
                values[name] = options[choice % len(options)]
            elif column["type"] in nonsense:
                values[name] = nonsense[column["type"]]
        for row in await probe_actions.rows(seat, database):
            await seat.attempt("notion_update_row", row_id=row["id"], values=values)
    for sheet in await seat.attempt("sheets_list") or ():
        cells = [["x"] * 8] * _MAX_ITEMS
        await seat.attempt("sheets_update", spreadsheet=sheet["id"], range="B2", values=cells)


async def _call_every_tool(target: str, seat: Seat) -> None:
    for tool in seat.tools.values():
        if (
            tool.writes
            and not tool.ends_stage
            and tool.service not in probe_actions.OFFICE_SERVICES
        ):
            await seat.attempt(tool.name, **probe_actions.arguments_for(tool, target))
    await probe_actions.submit(seat, target)
