"""CalDAV (RFC 4791). Each request is one operation of the rules."""

from collections.abc import Callable, Iterable
from datetime import date
from xml.etree.ElementTree import Element

from msgspec.structs import replace

from dayjob_services.calendar import times
from dayjob_services.calendar.caldav import dav_xml, filters, resources
from dayjob_services.calendar.caldav.dav_xml import CALDAV, CALENDAR_DATA, DAV, Asked, href, node
from dayjob_services.calendar.caldav.resources import Place
from dayjob_services.calendar.events import Calendar, Entry, Event
from dayjob_services.calendar.ics import writer
from dayjob_services.calendar.ics.reader import read_events
from dayjob_services.calendar.recurrence import Budget, occurrences
from dayjob_services.calendar.rules import CalendarRules
from dayjob_services.calendar.search import Query
from dayjob_services.calendar.urls import HOME, SERVER, calendar_path, event_path
from dayjob_services.core import (
    HTTP_STATUSES,
    ConflictError,
    ForbiddenError,
    InvalidError,
    NotFoundError,
    Request,
    Response,
    ServiceError,
    UnavailableError,
    UnsupportedError,
    answer_for,
)

_METHODS = (
    "OPTIONS",
    "GET",
    "HEAD",
    "PUT",
    "DELETE",
    "PROPFIND",
    "PROPPATCH",
    "MKCALENDAR",
    "REPORT",
)
_ALLOW = {"Allow": ", ".join(_METHODS)}
_ICALENDAR = {"Content-Type": "text/calendar; charset=utf-8"}
_DISPLAY_NAME = f"{DAV}displayname"

# An error's code: its status, and the precondition that RFC 4791 or 4918 names for it.
_CONDITIONS = {
    "precondition": (412, None),
    "method": (405, None),
    "no-calendar": (409, None),
    "exists": (405, f"{DAV}resource-must-be-null"),
    "supported-report": (403, f"{DAV}supported-report"),
    "valid-sync-token": (403, f"{DAV}valid-sync-token"),
    "no-uid-conflict": (409, f"{CALDAV}no-uid-conflict"),
} | {
    name: (403, f"{CALDAV}{name}")
    for name in (
        "calendar-collection-location-ok",
        "supported-calendar-component",
        "supported-collation",
        "supported-filter",
        "valid-calendar-object-resource",
    )
}


def refuse(error: ServiceError) -> Response:
    usual = (answer_for(error, HTTP_STATUSES), None)
    code, condition = _CONDITIONS.get(error.code or "", usual)
    headers = {"Retry-After": "1"} if isinstance(error, UnavailableError) else _ALLOW
    return dav_xml.document(code, dav_xml.error(condition, str(error)), headers)


class CalDav:
    def __init__(self, rules: CalendarRules) -> None:
        self._rules = rules
        self._storage = rules.storage
        self._world = rules.world

    def handle(self, request: Request) -> Response:
        if request.path.rstrip("/") == "/.well-known/caldav":
            return Response(301, headers={"Location": "/"})
        if request.method == "OPTIONS":
            return Response(200, headers={"DAV": "1, 3, calendar-access", **_ALLOW})
        if request.method not in _METHODS:
            raise UnsupportedError(f"{request.method} is not supported. Use {_ALLOW['Allow']}.")
        name = request.method.lower().replace("head", "get")
        method: Callable[[Request, Place], Response] = getattr(self, f"_{name}")
        return method(request, Place.of(request.path))

    def _find_calendar(self, place: Place) -> Calendar | None:
        if not place.calendar:
            raise InvalidError(f"Send this to a calendar under {HOME}.", code="method")
        return self._storage.calendar_at(place.calendar) or self._storage.find_calendar(
            place.calendar
        )

    def _calendar(self, place: Place) -> Calendar:
        return self._find_calendar(place) or self._storage.calendar(place.calendar)

    def _event(self, place: Place) -> Entry:
        calendar = self._calendar(place)
        if event := self._storage.event_at(calendar, place.resource):
            return Entry(calendar, event)
        raise NotFoundError(f"{calendar.name!r} has no {place.resource[:80]!r}. List its events.")

    def _ics(self, event: Event) -> bytes:
        return writer.write_events([event], self._world.when)

    def _unmet(self, request: Request, calendar: Calendar, event: Event) -> bool:
        tags = {"*", self._storage.shown(calendar, event).etag}

        def names_it(header: str, default: str) -> bool:
            return any(t.strip() in tags for t in request.headers.get(header, default).split(","))

        return not names_it("if-match", "*") or names_it("if-none-match", "")

    def _get(self, request: Request, place: Place) -> Response:
        if not place.calendar:
            names = "".join(f"{calendar_path(each)}\n" for each in self._rules.list_calendars())
            return Response(200, names.encode(), {"Content-Type": "text/plain"})
        if not place.resource:
            return Response(200, self._rules.export_ics(self._calendar(place).name)[0], _ICALENDAR)
        entry = self._event(place)
        event = self._rules.get_event(entry.calendar.name, entry.event.uid).event
        return Response(200, self._ics(event), {**_ICALENDAR, "ETag": event.etag})

    def _put(self, request: Request, place: Place) -> Response:
        if not place.resource:
            raise InvalidError(f"PUT an event to {HOME}<calendar>/<name>.ics.", code="method")
        event, *more = read_events(request.body, self._storage.home, filters.KINDS)
        if more or not event.uid:
            message = "A resource holds one event, with a UID. PUT each event on its own."
            raise InvalidError(message, code="valid-calendar-object-resource")
        calendar = self._find_calendar(place)
        stored = calendar and self._storage.event_at(calendar, place.resource)
        if calendar and stored:
            unmet = self._unmet(request, calendar, stored)
            saved = self._rules.update_event(calendar.name, stored.uid, event, None, unmet)
            return Response(204, headers={"ETag": saved.event.etag})
        if "if-match" in request.headers:
            raise ConflictError("The event is gone. Leave If-Match out.", code="precondition")
        try:
            name = calendar.name if calendar else place.calendar
            saved = self._rules.create_event(name, replace(event, resource=place.resource))
        except NotFoundError as error:
            raise ConflictError(str(error), code="no-calendar") from None
        return Response(201, headers={"ETag": saved.event.etag})

    def _delete(self, request: Request, place: Place) -> Response:
        if place.resource:
            entry = self._event(place)
            unmet = self._unmet(request, entry.calendar, entry.event)
            self._rules.cancel_event(entry.calendar.name, entry.event.uid, None, unmet)
        else:
            self._rules.delete_calendar(self._calendar(place).name)
        return Response(204)

    def _mkcalendar(self, request: Request, place: Place) -> Response:
        if place.resource or not place.calendar:
            message = f"A calendar goes directly under {HOME}."
            raise ForbiddenError(message, code="calendar-collection-location-ok")
        name = dav_xml.parse(request.body).findtext(f"{DAV}set/{DAV}prop/{_DISPLAY_NAME}")
        self._rules.create_calendar(name or place.calendar, calendar_id=place.calendar)
        return Response(201)

    def _proppatch(self, request: Request, place: Place) -> Response:
        calendar, update = self._calendar(place), dav_xml.parse(request.body)
        names = dav_xml.names_of(update.findall(f"*/{DAV}prop/*"))
        name = update.findtext(f"{DAV}set/{DAV}prop/{_DISPLAY_NAME}")
        if not names:
            raise InvalidError("The propertyupdate names no property. Set displayname.")
        if name and names == [_DISPLAY_NAME] and not place.resource:
            self._rules.rename_calendar(calendar.name, name)
            results = dav_xml.propstat([node(_DISPLAY_NAME)], 200)
        else:
            message = "Only a calendar's displayname can be set."
            self._world.note("calendar", "request", {"method": "PROPPATCH", "set": names}, message)
            results = dav_xml.propstat([node(each) for each in names], 403)
        return dav_xml.multistatus([node(f"{DAV}response", href(calendar_path(calendar)), results)])

    def _propfind(self, request: Request, place: Place) -> Response:
        asked, deep = Asked(dav_xml.parse(request.body)), request.headers.get("depth") != "0"
        if not place.calendar:
            calendars = self._rules.list_calendars()
            home = asked.response(HOME, resources.home_properties(self._rules.people.agent))
            if place.user:
                first, members = home, [self._describe(asked, each) for each in calendars]
            else:
                first, members = asked.response("/", resources.root_properties()), [home]
            return dav_xml.multistatus([first, *(members if deep else ())])
        calendar = self._calendar(place)
        if place.resource:
            query = _named([self._event(place).event.resource])
            return dav_xml.multistatus(self._list(calendar, query, asked, self._ics).values())
        events = self._list(
            calendar, filters.EVERYTHING if deep else filters.NOTHING, asked, self._ics
        )
        return dav_xml.multistatus([self._describe(asked, calendar), *events.values()])

    def _describe(self, asked: Asked, calendar: Calendar) -> Element:
        properties = resources.calendar_properties(
            calendar, lambda: _sync_token(calendar, len(self._storage.history(calendar)))
        )
        return asked.response(calendar_path(calendar), properties)

    def _list(
        self, calendar: Calendar, query: Query, asked: Asked, content: Callable[[Event], bytes]
    ) -> dict[str, Element]:
        query = replace(query, shows_content=asked.calendar_data)
        return {
            each.event.resource: asked.response(
                event_path(calendar, each.event.resource),
                resources.event_properties(each.event, content),
            )
            for each in self._rules.list_events(calendar.name, query)[0]
        }

    def _report(self, request: Request, place: Place) -> Response:
        report = dav_xml.parse(request.body)
        if report.tag == f"{DAV}principal-property-search":
            return self._find_principal(report)
        kind = report.tag.rpartition("}")[2]
        if kind not in resources.REPORTS:
            message = f"This report is not supported. Use {', '.join(resources.REPORTS)}."
            raise UnsupportedError(message, code="supported-report")
        calendar = self._calendar(place)
        if kind == "free-busy-query":
            return self._free_busy(calendar, report)
        asked, content = Asked(report), self._content(report)
        if kind == "calendar-query":
            query = filters.read_filter(report)
            if place.resource and query.resources is None:
                query = replace(query, resources=(place.resource,))
            return dav_xml.multistatus(self._list(calendar, query, asked, content).values())
        if kind == "sync-collection":
            return self._sync(calendar, report, asked)
        paths = [(each.text or "").strip() for each in report.findall(f"{DAV}href")]
        wanted = {path: self._resource_in(calendar, path) for path in paths}
        return dav_xml.multistatus(self._fetch(calendar, wanted, asked, content))

    def _fetch(
        self,
        calendar: Calendar,
        wanted: dict[str, str],
        asked: Asked,
        content: Callable[[Event], bytes],
    ) -> list[Element]:
        """The resources, given by their paths, with a 404 for each that is not there."""
        found = self._list(calendar, _named(wanted.values()), asked, content)
        missing = [
            node(f"{DAV}response", href(path), dav_xml.status(404))
            for path, resource in wanted.items()
            if resource not in found
        ]
        return [*found.values(), *missing]

    def _sync(self, calendar: Calendar, report: Element, asked: Asked) -> Response:
        """What has changed since a token (RFC 6578), which counts the changes until then."""
        history = self._storage.history(calendar)
        tokens = [_sync_token(calendar, count) for count in range(len(history) + 1)]
        if not (token := report.findtext(f"{DAV}sync-token", "").strip()):
            changed = [each.resource for each in self._storage.contents(calendar)]
        elif token in tokens:
            changed = history[tokens.index(token) :]
        else:
            message = "The sync-token is not one of this calendar's. Send an empty one."
            raise ForbiddenError(message, code="valid-sync-token")
        wanted = {event_path(calendar, resource): resource for resource in changed}
        responses = self._fetch(calendar, wanted, asked, self._ics)
        return dav_xml.multistatus([*responses, node(f"{DAV}sync-token", tokens[-1])])

    def _find_principal(self, report: Element) -> Response:
        """The agent is the only one."""
        agent = self._rules.people.agent
        wanted = (each.text or "" for each in report.findall(f"{DAV}property-search/{DAV}match"))
        if not all(text.casefold() in f"{agent.name} {agent.email}".casefold() for text in wanted):
            return dav_xml.multistatus([])
        return dav_xml.multistatus([Asked(report).response(HOME, resources.home_properties(agent))])

    def _resource_in(self, calendar: Calendar, url: str) -> str:
        try:
            place = Place.of(HOME + url.partition(HOME)[2])
        except NotFoundError:
            return ""
        return place.resource if place.calendar in (calendar.id, calendar.name) else ""

    def _content(self, report: Element) -> Callable[[Event], bytes]:
        expand = report.find(f"{DAV}prop/{CALENDAR_DATA}/{CALDAV}expand")
        if expand is None:
            return self._ics
        window, budget = times.Window.of(*_closed_range(expand), self._storage.home), Budget()
        return lambda event: writer.write_occurrences(
            event, occurrences(event, window, budget), self._world.when
        )

    def _free_busy(self, calendar: Calendar, report: Element) -> Response:
        start, end = _closed_range(report.find(f"{CALDAV}time-range"))
        window = times.Window.of(start, end, self._storage.home)
        [busy] = self._rules.free_busy([calendar], start, end).values()
        body = writer.write_free_busy(busy, (window.start, window.end), self._world.clock.now)
        return Response(200, body, _ICALENDAR)


def _named(names: Iterable[str]) -> Query:
    return replace(filters.EVERYTHING, resources=tuple(dict.fromkeys(names)))


def _sync_token(calendar: Calendar, changes: int) -> str:
    return f"{SERVER}{calendar_path(calendar)}sync/{changes}"


def _closed_range(element: Element | None) -> tuple[date, date]:
    start, end = filters.read_range(element)
    if start is None or end is None:
        raise InvalidError("The range needs a start and an end, such as 20260316T000000Z.")
    return start, end
