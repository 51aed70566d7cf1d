"""Where calendars and events are in the store, and what the caller may see of them."""

import hashlib
import re
from datetime import UTC, tzinfo

import msgspec

from dayjob_services.calendar.events import Calendar, Entry, Event
from dayjob_services.core import InvalidError, NotFoundError, People, World, current_caller, no_such
from dayjob_services.core.zones import named_zone

_CALENDARS = "calendar.calendars"
_FIT_FOR_A_URL = re.compile(r"[\w@.+=-]{1,200}", re.ASCII)


def resource_for(uid: str) -> str:
    """The last part of an event's URL."""
    fit = _FIT_FOR_A_URL.fullmatch(uid)
    return f"{uid if fit else hashlib.sha256(uid.encode()).hexdigest()[:32]}.ics"


def _events_of(calendar: Calendar) -> str:
    return f"calendar.events/{calendar.id}"


class CalendarStorage:
    def __init__(self, world: World, people: People, zone: str | None) -> None:
        self._world = world
        self._store = world.store
        self._people = people
        self._zone = named_zone(zone) if zone else None

    @property
    def home(self) -> tzinfo:
        """The office's zone, in which days and wall-clock times are read."""
        return self._zone or self._world.clock.now.tzinfo or UTC

    def calendars(self) -> list[Calendar]:
        return msgspec.convert(self._store.scan(_CALENDARS), list[Calendar])

    def calendar_at(self, calendar_id: str) -> Calendar | None:
        return msgspec.convert(self._store.get(_CALENDARS, calendar_id), Calendar | None)

    def find_calendar(self, name: str) -> Calendar | None:
        calendars = self.calendars()
        exact = [each for each in calendars if each.name == name]
        alike = [each for each in calendars if each.name.casefold() == name.strip().casefold()]
        return next(iter(exact + alike), None)

    def calendar(self, name: str | None) -> Calendar:
        """The named calendar or, without a name, the only one."""
        if name is not None and (found := self.find_calendar(name)):
            return found
        calendars = self.calendars()
        names = [each.name for each in calendars]
        if name is not None:
            raise NotFoundError(no_such("calendar", name, names))
        if not calendars:
            raise NotFoundError("This office has no calendars.")
        if len(calendars) > 1:
            raise InvalidError(f"Say which calendar: {', '.join(names)}.")
        return calendars[0]

    def chosen(self, name: str | None) -> list[Calendar]:
        return self.calendars() if name is None else [self.calendar(name)]

    def put_calendar(self, calendar: Calendar) -> None:
        self._store.put(_CALENDARS, calendar.id, msgspec.to_builtins(calendar))

    def remove_calendar(self, calendar: Calendar) -> None:
        self._store.delete(_CALENDARS, calendar.id)

    def events(self, calendar: Calendar) -> list[Event]:
        return [each for each in self.contents(calendar) if each.kind == "VEVENT"]

    def contents(self, calendar: Calendar) -> list[Event]:
        """Its events, to-dos and journal entries."""
        return msgspec.convert(self._store.scan(_events_of(calendar)), list[Event])

    def history(self, calendar: Calendar) -> list[str]:
        """The resource that each change to the calendar's contents touched, oldest first."""
        collection = _events_of(calendar)
        changes = (change for action in self._world.journal for change in action.changes)
        records = (each.after or each.before for each in changes if each.collection == collection)
        return [record["resource"] for record in records if record]

    def event(self, calendar: Calendar, uid: str) -> Event | None:
        record = self._store.get(_events_of(calendar), uid)
        return msgspec.convert(record, Event) if record else None

    def event_at(self, calendar: Calendar, resource: str) -> Event | None:
        record = self._store.get(f"calendar.resources/{calendar.id}", resource)
        return self.event(calendar, record["uid"]) if record else None

    def entries(self, name: str | None, uid: str) -> list[Entry]:
        """Only CalDAV finds a to-do or a journal entry."""
        found = [Entry(each, e) for each in self.chosen(name) if (e := self.event(each, uid))]
        any_kind = current_caller().door == "caldav"
        return [entry for entry in found if any_kind or entry.event.kind == "VEVENT"]

    def entry(self, name: str | None, uid: str) -> Entry:
        found = self.entries(name, uid)
        if not found:
            where = "any calendar" if name is None else repr(name)
            raise NotFoundError(
                f"No event {uid[:80]!r} in {where}. List the events for their uids."
            )
        if len(found) > 1:
            names = ", ".join(entry.calendar.name for entry in found)
            raise InvalidError(f"Several calendars have the event {uid!r}. Say which: {names}.")
        return found[0]

    def put(self, calendar: Calendar, event: Event) -> None:
        self._store.put(_events_of(calendar), event.uid, msgspec.to_builtins(event))
        self._store.put(f"calendar.resources/{calendar.id}", event.resource, {"uid": event.uid})

    def remove(self, calendar: Calendar, event: Event) -> None:
        self._store.delete(_events_of(calendar), event.uid)
        self._store.delete(f"calendar.resources/{calendar.id}", event.resource)

    def hides(self, calendar: Calendar, event: Event) -> bool:
        """Whether this is someone else's private event. One private occurrence hides a series."""
        agent = self._people.agent.address
        if self._world.actor != "agent" or event.kept_by_agent or calendar.owner == agent:
            return False
        return any(part.private and agent not in part.people for part in event.parts)

    def shown(self, calendar: Calendar, event: Event) -> Event:
        return event.masked() if self.hides(calendar, event) else event
