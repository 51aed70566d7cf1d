"""An issue's fields: from what a caller gives to Jira's form, and from that to plain values."""

from collections.abc import Callable, Iterable, Mapping
from datetime import date
from typing import Any

from dayjob_services.core import (
    InvalidError,
    Record,
    Refusals,
    TooLargeError,
    no_such,
)
from dayjob_services.jira.documents import document, text_of
from dayjob_services.jira.site import ISSUE_TYPES, PRIORITIES, Site, match

MAX_TEXT = 32_767
MAX_SUMMARY = 255
_READ_ONLY = ("project", "creator", "created", "updated", "resolutiondate", "comment")
_NAMES = ("displayName", "key", "name", "value", "filename")


def plain(value: Any) -> Any:
    """A value as a person reads it: a user's name, a project's key, a document's text."""
    if isinstance(value, list):
        return [plain(each) for each in value]
    if not isinstance(value, dict):
        return value
    if value.get("type") == "doc":
        return text_of(value)
    return next((value[key] for key in _NAMES if key in value), value)


def check_length(name: str, text: str, limit: int = MAX_TEXT) -> None:
    if len(text) > limit:
        raise TooLargeError(f"The {name} has more than {limit} characters. Shorten it.")


def brief(issue: Record) -> Record:
    """An issue as another one refers to it."""
    fields = {key: issue["fields"].get(key) for key in ("summary", "status", "issuetype")}
    return {"id": issue["id"], "key": issue["key"], "fields": fields}


class Fields:
    def __init__(
        self, site: Site, issues: Callable[[], list[Record]], issue: Callable[[str], Record]
    ) -> None:
        self._site = site
        self._issues = issues
        self._issue = issue

    def read(self, given: Mapping[str, Any], refusals: Refusals) -> Record:
        """The fields by id. A refused value is kept, so that effects show it."""
        fields = {}
        for name, value in given.items():
            key = self._site.field_id(name) or name
            fields[key] = value
            with refusals:
                fields[key] = self._value(key, value)
        return fields

    def plain(self, fields: Mapping[str, Any]) -> Record:
        """Plain values. System fields go by their ids, and custom ones by their names."""
        names = {x["id"]: x["name"] for x in self._site["fields"] if x.get("custom")}
        values: Record = {}
        for key, value in fields.items():
            name = names.get(key, key)
            values[key if name in values else name] = plain(value)
        return values

    def choices(self, key: str) -> list[Record]:
        """The priorities or issue types: those in use, and Jira's usual ones."""
        usual, first = (PRIORITIES, 1) if key == "priority" else (ISSUE_TYPES, 10_001)
        used = (issue["fields"].get(key) for issue in self._issues())
        known = {each["name"]: each for each in used if each}
        for number, name in enumerate(usual, start=first):
            known.setdefault(name, {"id": _free_id(number, known.values()), "name": name})
        return list(known.values())

    def _value(self, key: str, value: Any) -> Any:
        if key == "status":
            raise InvalidError("The status is no field to set. Use a transition.")
        if key in _READ_ONLY:
            raise InvalidError(f"The field {key!r} cannot be set.")
        if key not in (names := self._site.field_names()):
            raise InvalidError(no_such("field", key, names.values()))
        if value is None or value == "":
            if key in ("summary", "issuetype"):
                raise InvalidError(f"An issue needs its {key}.")
            return [] if key in ("labels", "components") else None
        check_length(key, str(plain(value)), MAX_SUMMARY if key == "summary" else MAX_TEXT)
        if key in ("assignee", "reporter"):
            return self._site.user(value)
        if key in ("priority", "issuetype"):
            return self._choice(key, value)
        if key == "parent":
            name = value.get("key") or value.get("id") if isinstance(value, dict) else value
            return brief(self._issue(str(name)))
        return _simple(key, value)

    def _choice(self, key: str, value: Any) -> Record:
        """Sites name their own, so a new name is taken."""
        choices = self.choices(key)
        if found := match(value, choices, "name", "id"):
            return found
        if not isinstance(name := plain(value), str):
            raise InvalidError(no_such(key, str(value), (each["name"] for each in choices)))
        return {"id": _free_id(10_100, choices), "name": name}


def _free_id(number: int, among: Iterable[Record]) -> str:
    taken = {each.get("id") for each in among}
    while str(number) in taken:
        number += 1
    return str(number)


def _simple(key: str, value: Any) -> Any:
    if key == "description":
        return document(value)
    if key in ("labels", "components"):
        names = plain(value if isinstance(value, list) else [value])
        if not all(isinstance(name, str) for name in names):
            raise InvalidError(f"The {key} are a list of names.")
        return [name if key == "labels" else {"name": name} for name in dict.fromkeys(names)]
    if key == "summary" and not (isinstance(value, str) and value.strip()):
        raise InvalidError("The summary is a line of text.")
    if key == "resolution":
        return {"name": str(plain(value))}
    if key == "duedate":
        try:
            return date.fromisoformat(str(value)).isoformat()
        except ValueError:
            raise InvalidError("The duedate is a day, such as 2026-03-19.") from None
    return value
