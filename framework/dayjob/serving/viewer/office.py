"""The mailbox, the boards and the calendars of an episode, as they stood after one turn."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import chain
from typing import Any

from dayjob.episode.storage.files import StoredEpisode
from dayjob.errors import UsageError
from dayjob.reports.breakdowns import as_text
from dayjob_services.calendar.events import Entry as CalendarEntry
from dayjob_services.calendar.storage import CalendarStorage
from dayjob_services.core import People, World
from dayjob_services.core.addresses import shown
from dayjob_services.email.rules.post import readable_body
from dayjob_services.email.storage import SEEN, MailStorage
from dayjob_services.jira.rules import JiraRules
from dayjob_services.notion.rules import NotionRules
from dayjob_services.notion.tools import NotionTools
from dayjob_services.notion.tree import title_of

MAX_ITEMS = 500


@dataclass(frozen=True)
class Listing:
    """A folder, a board or a calendar. `rows` has at most `MAX_ITEMS` of its `total`."""

    title: str
    total: int
    rows: list[dict[str, Any]]


@dataclass(frozen=True)
class OfficeState:
    """`turns` are all that the episode has, each as `DAY-TURN`."""

    turn: str
    turns: list[str]
    time: datetime
    mail: list[Listing]
    boards: list[Listing]
    calendars: list[Listing]


def office_at(stored: StoredEpisode, turn: str | None) -> OfficeState:
    """The state after this `DAY-TURN`, or after the last. It replays the journal, and no code."""
    ends = {(max(each.stage, 0) + 1, each.turn): each.seq + 1 for each in stored.actions}
    spoken = {(max(each.stage, 0) + 1, each.turn) for each in stored.messages}
    until, actions = dict[str, int](), 0
    for day, number in sorted({*ends, *spoken}):
        until[f"{day}-{number}"] = actions = max(actions, ends.get((day, number), 0))
    if (turn := turn or next(reversed(until), "")) not in until:
        raise UsageError("The episode has no such turn.")
    config = stored.header.env_config
    try:
        world, people = stored.world(until[turn]), People(config)
        calendars = CalendarStorage(world, people, (config.get("calendar") or {}).get("timezone"))
        boards = chain(_databases(world, people), _projects(world, people))
        listings = _mail(world, people), boards, _calendars(calendars)
        return OfficeState(turn, list(until), world.clock.now, *map(list, listings))
    except (KeyError, OSError, ValueError) as error:
        raise UsageError(f"The journal is damaged, or a content is missing: {error}.") from error


def _mail(world: World, people: People) -> Iterator[Listing]:
    storage = MailStorage(world, people.agent.address)
    for folder in storage.folders():
        copies = sorted(storage.copies(folder["name"]), key=storage.time)[::-1]
        rows = [
            {
                **{name: shown(message[name]) for name in ("from", "to", "cc")},
                "bcc": shown(copy["bcc"]),
                "subject": message["subject"],
                "time": storage.time(copy),
                "unread": SEEN not in copy["flags"],
                "attachments": [each["name"] for each in message["attachments"]],
                "body": readable_body(world, message),
            }
            for copy, message in ((each, storage.message(each)) for each in copies[:MAX_ITEMS])
        ]
        if rows:
            yield Listing(folder["name"], len(copies), rows)


def _databases(world: World, people: People) -> Iterator[Listing]:
    rules = NotionRules(world, people)
    for database in rules.tree.every("database"):
        if not rules.tree.trashed(database):
            rows = NotionTools(rules).notion_query(database["id"])
            cells = [
                {name: _cell(value) for name, value in row["values"].items()}
                for row in rows[:MAX_ITEMS]
            ]
            yield Listing(title_of(database), len(rows), cells)


def _projects(world: World, people: People) -> Iterator[Listing]:
    rules, projects = JiraRules(world, people), dict[str, list[dict[str, Any]]]()
    for issue in rules.search("", limit=None)[0]:
        projects.setdefault(issue["fields"]["project"]["key"], []).append(issue)
    for key, issues in projects.items():
        rows = [_issue_row(rules.plain_issue(issue)) for issue in issues[:MAX_ITEMS]]
        yield Listing(f"Jira: {key}", len(issues), rows)


def _issue_row(values: dict[str, Any]) -> dict[str, str]:
    comments = [f"{each['by']}: {each['text']}" for each in values.pop("comments")]
    names = ("key", "summary", "status", "assignee")
    first = {name.capitalize(): _cell(values.pop(name, None)) for name in names}
    return {**first, "Details": _cell(values | {"project": None}), "Comments": "\n".join(comments)}


def _calendars(storage: CalendarStorage) -> Iterator[Listing]:
    for calendar in storage.calendars():
        events = storage.events(calendar)
        events.sort(key=lambda event: CalendarEntry(calendar, event).order(storage.home))
        rows = [
            {
                "Event": part.summary,
                "Start": part.start.replace("T", " "),
                "End": part.end.replace("T", " "),
                "Attendees": _cell([f"{each.email} ({each.response})" for each in part.attendees]),
                "Details": _cell(
                    {"in place of": day, **part.details(), "attendees": None, "timezone": None}
                ),
            }
            for event in events[:MAX_ITEMS]
            for day, part in [("", event), *((str(d), e) for d, e in event.overrides.items())]
        ]
        yield Listing(calendar.name, len(events), rows)


def _cell(value: Any) -> str:
    if isinstance(value, dict):
        return "; ".join(f"{name}: {_cell(each)}" for name, each in value.items() if each)
    if isinstance(value, list):
        return ", ".join(map(_cell, value))
    return "" if value is None else as_text(value)
