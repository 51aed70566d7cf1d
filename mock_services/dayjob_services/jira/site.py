"""What a Jira site defines: its users, projects, statuses, workflow and fields."""

from collections.abc import Iterable, Mapping
from typing import Any

from dayjob_services.core import (
    InvalidError,
    NotFoundError,
    People,
    Record,
    UnknownUserError,
    World,
    no_such,
)

SITE = "jira.site"
HOST = "office.atlassian.net"
SYSTEM_FIELDS = {
    "summary": "Summary",
    "description": "Description",
    "project": "Project",
    "issuetype": "Issue Type",
    "status": "Status",
    "priority": "Priority",
    "assignee": "Assignee",
    "reporter": "Reporter",
    "creator": "Creator",
    "labels": "Labels",
    "components": "Components",
    "duedate": "Due date",
    "parent": "Parent",
    "resolution": "Resolution",
    "resolutiondate": "Resolved",
    "created": "Created",
    "updated": "Updated",
    "comment": "Comment",
}
PRIORITIES = ("Highest", "High", "Medium", "Low", "Lowest")
ISSUE_TYPES = ("Task", "Bug", "Story", "Epic", "Sub-task")
_CATEGORIES = (
    {"id": 2, "key": "new", "name": "To Do"},
    {"id": 4, "key": "indeterminate", "name": "In Progress"},
    {"id": 3, "key": "done", "name": "Done"},
)


def workflow_of(moves: Mapping[str, Iterable[str]], done: Iterable[str]) -> Record:
    """The site's parts for these moves between statuses. New issues get the first status."""
    names = list(dict.fromkeys([*moves, *(name for each in moves.values() for name in each)]))
    if not names:
        raise InvalidError("A workflow needs at least one status.")
    finished = set(done)
    if unknown := sorted(finished - set(names)):
        raise InvalidError(no_such("status", unknown[0], names))
    statuses = {
        str(number): {
            "id": str(number),
            "name": name,
            "statusCategory": _CATEGORIES[2 if name in finished else int(number > 1)],
        }
        for number, name in enumerate(names, start=1)
    }
    workflow = {
        source: [{"id": f"{names.index(to) + 1}1", "name": to, "to": to} for to in targets]
        for source, targets in moves.items()
    }
    return {"statuses": statuses, "workflow": workflow, "defaultStatusValue": names[0]}


_USUAL = ("To Do", "In Progress", "Done")
_DEFAULTS = {
    "projects": {},
    "fields": [],
    "counters": {},
    **workflow_of({name: [to for to in _USUAL if to != name] for name in _USUAL}, ["Done"]),
}


def match(wanted: Any, choices: Iterable[Record], *keys: str) -> Record | None:
    """The choice with this value under one of `keys`. `wanted` may be `{key: value}` too."""
    values = [wanted.get(key) for key in keys] if isinstance(wanted, dict) else [wanted]
    names = {str(value).strip().casefold() for value in values if value not in (None, "")}
    among = list(choices)
    found = (x for key in keys for x in among if key in x and str(x[key]).casefold() in names)
    return next(found, None)


class Site:
    """Each part is one record, under its name in a state file."""

    def __init__(self, world: World, people: People) -> None:
        self._store = world.store
        self._people = people

    def __getitem__(self, part: str) -> Any:
        record = self._store.get(SITE, part)
        return record["value"] if record else _DEFAULTS.get(part)

    def __setitem__(self, part: str, value: Any) -> None:
        self._store.put(SITE, part, {"value": value})

    def parts(self) -> Record:
        stored = {part: record["value"] for part, record in self._store.items(SITE)}
        return {**_DEFAULTS, "users": self.users, **stored}

    @property
    def users(self) -> dict[str, Record]:
        """By account id, with the agent first. They are the task's people, unless imported."""
        return self["users"] or {
            person.key: {
                "accountId": person.key,
                "accountType": "atlassian",
                "displayName": person.name or person.key,
                "emailAddress": person.email,
                "active": True,
            }
            for person in (self._people.agent, *self._people.by_key.values())
        }

    @property
    def agent(self) -> Record:
        return next(iter(self.users.values()))

    def user(self, name: Any) -> Record:
        keys = ("accountId", "emailAddress", "displayName", "name", "id")
        if isinstance(name, dict):
            name = next((name[key] for key in keys if name.get(key)), "")
        if found := match(name, self.users.values(), *keys):
            return found
        raise UnknownUserError(no_such("user", str(name), self.users))

    def project(self, name: Any) -> Record:
        if found := match(name, self["projects"].values(), "key", "id", "name"):
            return found
        raise NotFoundError(no_such("project", str(name), self["projects"]))

    def status(self, name: Any) -> Record:
        statuses = self["statuses"].values()
        if found := match(name, statuses, "name", "id"):
            return found
        raise InvalidError(no_such("status", str(name), (each["name"] for each in statuses)))

    def transitions(self, status: str) -> list[Record]:
        statuses = self["statuses"].values()
        return [
            {**move, "to": match(move["to"], statuses, "name") or {"name": move["to"]}}
            for move in self["workflow"].get(status, ())
        ]

    def field_names(self) -> dict[str, str]:
        """What people call each field, by its id."""
        return SYSTEM_FIELDS | {field["id"]: field["name"] for field in self["fields"]}

    def field_id(self, name: str) -> str | None:
        fields = [{"id": key, "name": label} for key, label in self.field_names().items()]
        found = match(name, fields, "id", "name")
        return found["id"] if found else None

    def next_id(self, counter: str) -> str:
        number = self["counters"].get(counter, 10_000) + 1
        self["counters"] = {**self["counters"], counter: number}
        return str(number)
