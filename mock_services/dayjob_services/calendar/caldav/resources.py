"""What a request's path names, and the properties of what is there."""

from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import unquote

from dayjob_services.calendar.caldav.dav_xml import (
    CALDAV,
    CALENDAR_DATA,
    DAV,
    Properties,
    href,
    node,
)
from dayjob_services.calendar.caldav.filters import KINDS
from dayjob_services.calendar.events import Calendar, Event, printable
from dayjob_services.calendar.urls import HOME, USER
from dayjob_services.core import NotFoundError, Person

REPORTS = {
    **dict.fromkeys(("calendar-query", "calendar-multiget", "free-busy-query"), CALDAV),
    "sync-collection": DAV,
}
"""Each with its namespace."""
_MAX_SEGMENT_CHARACTERS = 600


class Place(NamedTuple):
    """The parts of `/user/calendar/resource`, each empty where the path ends before it."""

    user: str = ""
    calendar: str = ""
    resource: str = ""

    @classmethod
    def of(cls, path: str) -> "Place":
        parts = [unquote(part) for part in path.split("/") if part]
        odd = any(len(p) > _MAX_SEGMENT_CHARACTERS or printable(p) != p for p in parts)
        if odd or len(parts) > 3 or parts[:1] not in ([], [USER]):
            raise NotFoundError(f"Nothing is at {path[:80]!r}. The calendars are under {HOME}.")
        return cls(*parts)


def root_properties() -> Properties:
    return {
        f"{DAV}resourcetype": lambda: node(f"{DAV}collection"),
        f"{DAV}current-user-principal": lambda: href(HOME),
        f"{DAV}principal-collection-set": lambda: href("/"),
    }


def home_properties(agent: Person) -> Properties:
    return {
        **root_properties(),
        f"{DAV}resourcetype": lambda: [node(f"{DAV}collection"), node(f"{DAV}principal")],
        f"{DAV}displayname": lambda: agent.name or agent.email,
        f"{DAV}principal-URL": lambda: href(HOME),
        f"{CALDAV}calendar-home-set": lambda: href(HOME),
        f"{CALDAV}calendar-user-address-set": lambda: href(f"mailto:{agent.address}"),
        f"{CALDAV}calendar-user-type": lambda: "INDIVIDUAL",
    }


def calendar_properties(calendar: Calendar, version: Callable[[], str]) -> Properties:
    return {
        **root_properties(),
        f"{DAV}resourcetype": lambda: [node(f"{DAV}collection"), node(f"{CALDAV}calendar")],
        f"{DAV}displayname": lambda: calendar.name,
        f"{DAV}owner": lambda: href(HOME),
        f"{DAV}current-user-privilege-set": lambda: [
            node(f"{DAV}privilege", node(f"{DAV}{name}")) for name in ("read", "write")
        ],
        f"{DAV}supported-report-set": lambda: [
            node(f"{DAV}supported-report", node(f"{DAV}report", node(namespace + name)))
            for name, namespace in REPORTS.items()
        ],
        f"{CALDAV}supported-calendar-component-set": lambda: [
            node(f"{CALDAV}comp", name=kind) for kind in KINDS
        ],
        f"{DAV}sync-token": version,
        "{http://calendarserver.org/ns/}getctag": version,
    }


def event_properties(event: Event, content: Callable[[Event], bytes]) -> Properties:
    return {
        f"{DAV}resourcetype": lambda: "",
        f"{DAV}current-user-principal": lambda: href(HOME),
        f"{DAV}getetag": lambda: event.etag,
        f"{DAV}getcontenttype": lambda: f"text/calendar; charset=utf-8; component={event.kind}",
        CALENDAR_DATA: lambda: content(event).decode(),
    }
