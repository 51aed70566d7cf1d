"""`ctx.calendar`. A time is a `datetime` or ISO text, and a `date` stands for a whole day."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import Any, NotRequired, TypedDict

from dayjob_services.calendar import times
from dayjob_services.calendar.changes import Fields, known_address
from dayjob_services.calendar.events import Calendar, Entry, Event, Reply
from dayjob_services.calendar.rules import CalendarRules
from dayjob_services.calendar.search import Query, takes_time_of
from dayjob_services.calendar.urls import SERVER, calendar_path
from dayjob_services.core.shapes import records_in


class _SeededEvent(TypedDict):
    summary: str
    dtstart: str
    dtend: str


class _SeededCalendar(TypedDict):
    name: str
    events: NotRequired[list[_SeededEvent]]


class CalendarAuthor:
    def __init__(self, rules: CalendarRules) -> None:
        self._rules = rules

    async def create_calendar(self, name: str, *, owner: str = "") -> dict[str, str]:
        """A name that exists is left as it is. Its events make `owner` busy."""
        return _calendar(self._rules.create_calendar(name, owner))

    async def list_calendars(self) -> list[dict[str, str]]:
        """Each calendar's `name` and CalDAV `url`."""
        return [_calendar(each) for each in self._rules.list_calendars()]

    async def delete_calendar(self, name: str) -> None:
        """Remove a calendar with all its events."""
        self._rules.delete_calendar(name)

    async def add_event(
        self,
        name: str,
        summary: str,
        dtstart: date | str,
        dtend: date | str,
        description: str | None = "",
        location: str | None = "",
        uid: str | None = None,
        *,
        attendees: Sequence[str] = (),
        organizer: str | None = None,
        recurrence: str | None = None,
        private: bool = False,
        timezone: str | None = None,
        busy: bool = True,
    ) -> str:
        """Return the uid. People are user keys or addresses, and `recurrence` is an RRULE."""
        fields = Fields(
            summary=summary,
            start=dtstart,
            end=dtend,
            description=description,
            location=location,
            attendees=attendees,
            organizer=organizer,
            recurrence=recurrence,
            private=private,
            timezone=timezone,
            busy=busy,
        )
        return self._rules.create_event(name, fields, uid or "").event.uid

    async def update_event(
        self,
        name: str,
        uid: str,
        *,
        occurrence: date | str | None = None,
        dtstart: date | str | None = None,
        dtend: date | str | None = None,
        **fields: Any,
    ) -> dict[str, Any]:
        """Set any of `add_event`'s fields. A new `dtstart` alone keeps the event's length."""
        given = Fields(start=dtstart, end=dtend, **fields)
        return _event(self._rules.update_event(name, uid, given, occurrence).event)

    async def delete_event(
        self, name: str, uid: str, *, occurrence: date | str | None = None
    ) -> bool:
        """Return False if it is gone already, as when the agent cancelled it first."""
        storage = self._rules.storage
        if storage.find_calendar(name) and not storage.entries(name, uid):
            self._rules.world.note("calendar", "cancel_event", {"calendar": name, "uid": uid})
            return False
        self._rules.cancel_event(name, uid, occurrence)
        return True

    async def respond(
        self,
        name: str,
        uid: str,
        attendee: str,
        response: Reply,
        *,
        occurrence: date | str | None = None,
    ) -> dict[str, Any]:
        """Answer an invitation as `attendee`, for the whole event or one occurrence."""
        return _event(self._rules.respond(name, uid, attendee, response, occurrence).event)

    async def get_events(
        self, name: str, start: date | str | None = None, end: date | str | None = None
    ) -> list[dict[str, Any]]:
        """In order of creation, a series once. It filters only when both bounds are given."""
        query = _between(start, end, expand=False) if start and end else Query()
        return [_event(entry.event) for entry in self._rules.list_events(name, query)[0]]

    async def find_events(self, name: str, text: str) -> list[dict[str, Any]]:
        """The events whose summary holds this text, in any letter case."""
        events = await self.get_events(name)
        return [event for event in events if text.casefold() in event["summary"].casefold()]

    async def get_occurrences(
        self, name: str | None, start: date | str, end: date | str
    ) -> list[dict[str, Any]]:
        """What takes place in the range, in order of time; with None, in every calendar.

        `local_start` and `local_end` are on the office's clocks, however the event was written.
        """
        entries, _ = self._rules.list_events(name, _between(start, end, expand=True))
        return [self._occurrence(entry) for entry in entries]

    async def get_commitments(
        self, who: str, start: date | str, end: date | str
    ) -> list[dict[str, Any]]:
        """The occurrences in the range, from every calendar, that make this person busy."""
        address = known_address(who, self._rules.people)
        entries, _ = self._rules.list_events(None, _between(start, end, expand=True))
        return [self._occurrence(entry) for entry in entries if takes_time_of(address, entry)]

    async def import_ics(self, name: str, content: str | bytes) -> list[str]:
        """Add the events of an iCalendar file, and return their uids."""
        data = content.encode() if isinstance(content, str) else content
        return [entry.event.uid for entry, _ in self._rules.import_ics(name, data)]

    async def seed_data(self, seed_path: Path | str) -> dict[str, int]:
        """Add a JSON file's `calendars`, each a `name` and `events`. Returns how many of both."""
        calendars = records_in(seed_path, "calendars", _SeededCalendar)
        events = [(each["name"], event) for each in calendars for event in each.get("events", ())]
        for calendar in calendars:
            await self.create_calendar(calendar["name"])
        for name, event in events:
            known = ("summary", "dtstart", "dtend", "description", "location", "uid")
            await self.add_event(name, **{key: event[key] for key in known if key in event})
        return {"calendars": len(calendars), "events": len(events)}

    async def export_ics(self, name: str, uid: str | None = None) -> str:
        """A calendar, or its one event `uid`, as iCalendar text."""
        return self._rules.export_ics(name, uid)[0].decode()

    def _occurrence(self, entry: Entry) -> dict[str, Any]:
        event, home = entry.event, self._rules.storage.home
        return {
            "attendees": [],
            **_event(event),
            "calendar": entry.calendar.name,
            "occurrence": entry.day and entry.day.isoformat(),
            "local_start": times.wall_clock(event.begins, home).isoformat(),
            "local_end": times.wall_clock(event.ends, home).isoformat(),
        }


def _between(start: date | str, end: date | str, *, expand: bool) -> Query:
    first, last = times.read_time(start, "start"), times.read_time(end, "end")
    return Query(start=first, end=last, expand=expand)


def _calendar(calendar: Calendar) -> dict[str, str]:
    return {"name": calendar.name, "url": SERVER + calendar_path(calendar)}


def _event(event: Event) -> dict[str, Any]:
    head = {"uid": event.uid, "summary": event.summary, "dtstart": event.start, "dtend": event.end}
    return head | event.details()
