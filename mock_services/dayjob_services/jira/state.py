"""The shape of a whole site as one JSON value, which is that of HANDBOOK.md's state files."""

from typing import Any, NotRequired, TypedDict

import msgspec

from dayjob_services.core import InvalidError, Record


class _Named(TypedDict):
    name: str


class _Defined(_Named):
    id: str


class _Move(_Defined):
    to: str


class _Project(_Defined):
    key: str


class _User(TypedDict):
    accountId: str


class _Comment(TypedDict):
    id: str
    body: Any


class _Comments(TypedDict):
    comments: list[_Comment]


class _Fields(TypedDict):
    summary: str
    project: _Project
    status: _Named
    issuetype: NotRequired[_Named | None]
    priority: NotRequired[_Named | None]
    comment: NotRequired[_Comments | None]
    subtasks: NotRequired[list[dict[str, Any]] | None]


class _Issue(TypedDict):
    id: str
    key: str
    fields: _Fields


class _State(TypedDict, total=False):
    issues: dict[str, _Issue]
    comments: dict[str, list[_Comment]]
    projects: dict[str, _Project]
    users: dict[str, _User]
    statuses: dict[str, _Defined]
    workflow: dict[str, list[_Move]]
    fields: list[_Defined]
    counters: dict[str, int]
    defaultStatusValue: str


def check_state(state: Record) -> None:
    """Refuse a state that lacks what the service reads. All else in it is kept as it is."""
    try:
        msgspec.convert(state, _State)
    except msgspec.ValidationError as error:
        raise InvalidError(f"This is not a Jira state: {error}.") from None
