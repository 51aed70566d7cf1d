"""The calendar's operations."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any, get_args

from msgspec.structs import replace

from dayjob_services.calendar import changes, recurrence, search, times
from dayjob_services.calendar.changes import Fields
from dayjob_services.calendar.events import Calendar, Entry, Event, Reply, printable
from dayjob_services.calendar.recurrence import Budget
from dayjob_services.calendar.search import Period, Query
from dayjob_services.calendar.storage import CalendarStorage
from dayjob_services.calendar.writing import EventWriter
from dayjob_services.core import (
    ConflictError,
    Edit,
    ForbiddenError,
    InvalidError,
    NotFoundError,
    People,
    Rules,
    ServiceError,
    TooLargeError,
    World,
    no_such,
    reads,
    writes,
)

MAX_CALENDARS = 200
MAX_NAME_CHARACTERS = 200
MAX_FREE_BUSY_NAMES = 50


class CalendarRules(Rules):
    """`calendar` is a calendar's name. None stands for all of them, or for the only one."""

    service = "calendar"

    def __init__(self, world: World, people: People, zone: str | None) -> None:
        super().__init__(world)
        self.people = people
        self.storage = CalendarStorage(world, people, zone)
        self._writer = EventWriter(world, people, self.storage)

    @reads
    def list_calendars(self) -> list[Calendar]:
        return self.storage.calendars()

    @writes
    def create_calendar(self, name: str, owner: str = "", calendar_id: str = "") -> Calendar:
        """Make a calendar. To an author, a name that exists gives that calendar."""
        by_agent = self.world.actor == "agent"
        if not by_agent and (known := self.storage.find_calendar(name)) and known.name == name:
            return known
        made_id = calendar_id or re.sub("[^a-z0-9_]+", "-", name.lower()).strip("-")
        if not calendar_id and (not made_id or self.storage.calendar_at(made_id)):
            made_id = str(self.world.new_id())
        self._declare(Calendar(made_id, name), kind="created", after={"name": name})
        if self.storage.calendar_at(made_id):
            raise ConflictError(f"The calendar {made_id!r} exists already.", code="exists")
        if len(self.storage.calendars()) >= MAX_CALENDARS:
            raise TooLargeError(f"An office has at most {MAX_CALENDARS} calendars. Delete one.")
        address = owner and changes.known_address(owner, self.people)
        return self._name(Calendar(made_id, name, address, by_agent))

    @writes
    def rename_calendar(self, calendar: str, name: str) -> Calendar:
        """Rename a calendar that the agent made."""
        found = self.storage.calendar(calendar)
        if name == found.name:
            return found
        self._declare(found, kind="changed", field="name", before=found.name, after=name)
        # Hooks, checkers and red lines find the task's calendars by name.
        if not found.made_by_agent:
            raise ForbiddenError(f"Only whoever made the calendar {found.name!r} can rename it.")
        return self._name(replace(found, name=name))

    @writes
    def delete_calendar(self, calendar: str) -> None:
        """Remove a calendar, which deletes each of its events."""
        found = self.storage.calendar(calendar)
        events = self.storage.contents(found)
        if not events:
            self._declare(found, kind="deleted", before={"name": found.name})
        for event in events:
            self._writer.declare(found.name, event, None)
        for event in events:
            self._writer.permit(found, event)
            self.storage.remove(found, event)
        self.storage.remove_calendar(found)

    @reads
    def list_events(self, calendar: str | None, query: Query) -> tuple[list[Entry], int]:
        """One page of what was found, and how many there are in all."""
        found = list(self._find(self.storage.chosen(calendar), query, Budget(), masked=True))
        if query.expand:
            found.sort(key=lambda entry: entry.order(self.storage.home))
        page = found[query.offset :][: query.limit]
        if query.shows_content:
            self._show(page)
        return page, len(found)

    @reads
    def get_event(self, calendar: str | None, uid: str) -> Entry:
        """One event, masked if it is private to someone else."""
        entry = self.storage.entry(calendar, uid)
        shown = replace(entry, event=self.storage.shown(entry.calendar, entry.event))
        self._show([shown])
        return shown

    @writes
    def create_event(self, calendar: str | None, given: Fields | Event, uid: str = "") -> Entry:
        """An author's event takes the place of one with the same uid."""
        whole = isinstance(given, Event)
        if isinstance(given, Fields):
            with self._writer.reading_times(calendar or "", None, given):
                given = changes.new_event(given, self.people, self.storage.home)
        event = replace(given, uid=printable(uid) or given.uid or str(self.world.new_id()))
        try:
            found = self.storage.calendar(calendar)
        except (NotFoundError, InvalidError):
            self._writer.declare(calendar or "", None, event)
            raise
        before = self.storage.event(found, event.uid)
        if before and self.world.actor == "agent":
            self._writer.declare(found.name, None, event)
            message = f"{found.name!r} has the event {event.uid!r} already, at {before.resource}."
            raise ConflictError(message, code="no-uid-conflict")
        return self._writer.save(found, before, self._writer.as_callers(before, event), whole=whole)

    @writes
    def update_event(
        self,
        calendar: str | None,
        uid: str,
        given: Fields | Event,
        occurrence: date | str | None = None,
        unmet_condition: bool = False,
    ) -> Entry:
        """Change some fields of an event or of one occurrence, or replace the whole event."""
        entry = self.storage.entry(calendar, uid)
        found, before, home = entry.calendar, entry.event, self.storage.home
        if isinstance(given, Event):
            if self._writer.unchanged_mask(found, before, given):
                return Entry(found, before.masked())
            after = self._writer.as_callers(before, given)
            if unmet_condition or given.uid != uid:
                self._writer.declare(found.name, before, after)
                if unmet_condition:
                    raise _stale()
                raise ConflictError("An event's UID cannot change.", code="no-uid-conflict")
            return self._writer.save(found, before, after, whole=True)
        if day := self._day(before, occurrence):
            if given.recurrence:
                raise InvalidError("recurrence belongs to the whole series. Leave occurrence out.")
            with self._writer.reading_times(found.name, before.on(day), given):
                one = changes.with_fields(before.on(day), given, self.people, home)
            after = self._writer.as_callers(before, changes.with_occurrence(before, day, one))
            return Entry(found, self._writer.save(found, before, after).event.on(day), day)
        with self._writer.reading_times(found.name, before, given):
            after = changes.with_fields(before, given, self.people, home)
        return self._writer.save(found, before, self._writer.as_callers(before, after), carry=True)

    @writes
    def cancel_event(
        self,
        calendar: str | None,
        uid: str,
        occurrence: date | str | None = None,
        unmet_condition: bool = False,
    ) -> Entry:
        """Remove an event, or one occurrence of a series."""
        entry = self.storage.entry(calendar, uid)
        found, before = entry.calendar, entry.event
        if day := self._day(before, occurrence):
            self._writer.save(found, before, changes.without_occurrence(before, day))
            return Entry(found, before.on(day), day)
        self._writer.declare(found.name, before, None)
        if unmet_condition:
            raise _stale()
        self._writer.permit(found, before)
        self.storage.remove(found, before)
        return entry

    @writes
    def respond(
        self,
        calendar: str | None,
        uid: str,
        attendee: str,
        response: Reply,
        occurrence: date | str | None = None,
    ) -> Entry:
        """Set an attendee's answer, for the whole event or one occurrence."""
        if response not in get_args(Reply):
            raise InvalidError(no_such("response", str(response), get_args(Reply)))
        entry = self.storage.entry(calendar, uid)
        found, before = entry.calendar, entry.event
        address, day = changes.address_of(attendee, self.people), self._day(before, occurrence)
        answered = changes.with_reply(before.on(day) if day else before, address, response)
        if not any(each.email == address for part in answered.parts for each in part.attendees):
            raise InvalidError(f"{address} is not invited to {uid!r}. Only attendees respond.")
        after = changes.with_occurrence(before, day, answered) if day else answered
        saved = self._writer.save(found, before, after)
        return Entry(found, saved.event.on(day), day) if day else saved

    @reads
    def free_busy(
        self, who: Sequence[Calendar | str], start: date, end: date
    ) -> dict[str, list[Period]]:
        """The busy periods of each calendar or person. Without any, of every calendar."""
        if len(who) > MAX_FREE_BUSY_NAMES:
            raise TooLargeError(f"Ask about at most {MAX_FREE_BUSY_NAMES} names at a time.")
        calendars, home = self.storage.calendars(), self.storage.home
        subjects = dict(map(self._subject, who or calendars))
        if all(isinstance(subject, Calendar) for subject in subjects.values()):
            calendars = [each for each in calendars if each in subjects.values()]
        query, window = Query(start=start, end=end, expand=True), times.Window.of(start, end, home)
        entries = list(self._find(calendars, query, Budget(), masked=False))
        return {
            name: search.merged(
                (each.order(home) for each in entries if search.takes_time_of(subject, each)),
                window,
            )
            for name, subject in subjects.items()
        }

    @writes
    def import_ics(self, calendar: str | None, content: bytes) -> list[tuple[Entry, bool]]:
        """Each event of the file, and whether it is new. A known UID replaces that event."""
        from dayjob_services.calendar.ics.reader import read_events

        found, budget = self.storage.calendar(calendar), Budget()
        pairs = []
        for event in read_events(content, self.storage.home):
            event = replace(event, uid=event.uid or str(self.world.new_id()))
            before = self.storage.event(found, event.uid)
            if not self._writer.unchanged_mask(found, before, event):
                pairs.append((before, self._writer.as_callers(before, event)))
        for before, after in pairs:
            self._writer.declare(found.name, before, after)
        imported = []
        for before, after in pairs:
            try:
                checked = self._writer.checked(found, before, after, budget)
            except ServiceError as error:
                raise type(error)(f"Event {after.uid[:80]!r}: {error}") from None
            imported.append((self._writer.keep(found, before, checked, whole=True), before is None))
        return imported

    @reads
    def export_ics(self, calendar: str | None, uid: str | None = None) -> tuple[bytes, int]:
        """A file with one event or a whole calendar, and the number of events in it."""
        from dayjob_services.calendar.ics.writer import write_events

        if uid is None:
            entries, _ = self.list_events(self.storage.calendar(calendar).name, Query())
        else:
            entries = [self.get_event(calendar, uid)]
        return write_events([entry.event for entry in entries], self.world.when), len(entries)

    def _declare(self, calendar: Calendar, **facts: Any) -> None:
        name = calendar.name
        self.world.effect(Edit(container=name, item=calendar.id, label=name, **facts))

    def _name(self, calendar: Calendar) -> Calendar:
        name = calendar.name
        if not name.strip() or printable(name) != name or len(name) > MAX_NAME_CHARACTERS:
            raise InvalidError(
                f"A calendar's name is 1 to {MAX_NAME_CHARACTERS} printable letters."
            )
        known = self.storage.find_calendar(name)
        if calendar.made_by_agent and known and known.id != calendar.id:
            raise ConflictError(f"There is a calendar {known.name!r} already. Pick another name.")
        self.storage.put_calendar(calendar)
        return calendar

    def _find(
        self, calendars: list[Calendar], query: Query, budget: Budget, *, masked: bool
    ) -> Iterator[Entry]:
        window = times.Window.of(query.start, query.end, self.storage.home)
        bounded = query.start or query.end
        for calendar in calendars:
            if query.resources is None:
                events = self.storage.contents(calendar)
            else:
                events = [e for r in query.resources if (e := self.storage.event_at(calendar, r))]
            for stored in events:
                event = self.storage.shown(calendar, stored) if masked else stored
                if event.kind not in query.kinds or not any(map(query.accepts, event.parts)):
                    continue
                if query.alarm and not self._rings(event, query.alarm, budget):
                    continue
                within = recurrence.occurrences(event, window, budget)
                if query.expand:
                    for day, one in within:
                        if "cancelled" not in (event.status, one.status) and query.accepts(one):
                            yield Entry(calendar, one, day)
                elif not bounded or any(within):
                    yield Entry(calendar, event)

    def _rings(self, event: Event, span: tuple[date | None, date | None], budget: Budget) -> bool:
        from dayjob_services.calendar.ics.alarms import rings_within

        return rings_within(event, times.Window.of(*span, self.storage.home), budget)

    def _show(self, entries: list[Entry]) -> None:
        shown = dict.fromkeys((entry.calendar.name, entry.event.summary) for entry in entries)
        self.world.declare_seen(shown)

    def _subject(self, name: Calendar | str) -> tuple[str, Calendar | str]:
        """A calendar that is named after its owner stands for that person."""
        if isinstance(name, Calendar):
            return name.name, name
        address = changes.address_of(name, self.people)
        calendar = self.storage.find_calendar(name)
        if calendar and not (calendar.owner and calendar.owner == address):
            return name, calendar
        if "@" in address:
            return name, address
        known = [each.name for each in self.storage.calendars()]
        known += [person.address for person in self.people.by_key.values()]
        raise NotFoundError(no_such("calendar or mail address", name, known))

    def _day(self, event: Event, occurrence: date | str | None) -> date | None:
        """The day that names an occurrence, also when it is given by the day it was moved to."""
        if not occurrence:
            return None
        if not event.is_series:
            raise InvalidError(f"The event {event.uid!r} does not repeat. Leave occurrence out.")
        asked = times.read_time(occurrence, "occurrence")
        day = times.day_in_series(asked, event.begins, self.storage.home)
        if day in event.overrides or recurrence.occurs_on(event, day, Budget()):
            return day
        moved = [key for key, each in event.overrides.items() if each.first_day == day]
        if len(moved) == 1:
            return moved[0]
        raise NotFoundError(
            f"The series {event.uid!r} has no occurrence on {day}. List the events for its days."
        )


def _stale() -> ConflictError:
    message = "The event is not in the state that the request expects. Fetch it again."
    return ConflictError(message, code="precondition")
