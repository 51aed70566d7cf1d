"""An event as it is stored, and its occurrences."""

import hashlib
import re
from datetime import date, datetime, tzinfo
from typing import Any, Literal
from zoneinfo import ZoneInfo

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from dayjob_services.calendar import times
from dayjob_services.core import InvalidError, Stamp

Reply = Literal["needs-action", "accepted", "declined", "tentative"]
Status = Literal["confirmed", "tentative", "cancelled"]
Kind = Literal["VEVENT", "VTODO", "VJOURNAL"]

# Neither iCalendar nor XML can carry these.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("", re.sub("\r\n?", "\n", text))


class Calendar(Struct, frozen=True, omit_defaults=True):
    id: str
    name: str
    owner: str = ""
    made_by_agent: bool = False


class Attendee(Struct, frozen=True, omit_defaults=True):
    email: str
    response: Reply = "needs-action"
    name: str = ""
    optional: bool = False


class Event(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """One event, or a series with at most one occurrence a day.

    `start` and `end` are ISO text of one kind. A day names an occurrence: the day, in the series'
    zone, on which the series puts it. `other` has the iCalendar lines that are only kept.

    A to-do or a journal entry is kept as an event of another `kind`, which only CalDAV shows. Its
    span is what a search by time compares, and it was given no time for the names in `untimed`.
    """

    uid: str = ""
    summary: str = ""
    start: str
    end: str
    timezone: str = ""
    description: str = ""
    location: str = ""
    organizer: str = ""
    attendees: tuple[Attendee, ...] = ()
    private: bool = False
    busy: bool = True
    status: Status = "confirmed"
    other: tuple[str, ...] = ()
    recurrence: str = ""
    added_days: tuple[date, ...] = ()
    cancelled_days: tuple[date, ...] = ()
    overrides: dict[date, "Event"] = {}
    last_day: date | None = None
    resource: str = ""
    kept_by_agent: bool = False
    sequence: int = 0
    updated: Stamp = 0
    kind: Kind = "VEVENT"
    untimed: tuple[str, ...] = ()

    @property
    def begins(self) -> date:
        return self._time(self.start)

    @property
    def ends(self) -> date:
        return self._time(self.end)

    @property
    def first_day(self) -> date:
        return date.fromisoformat(self.start[:10])

    @property
    def all_day(self) -> bool:
        return "T" not in self.start

    @property
    def is_series(self) -> bool:
        return bool(self.recurrence or self.added_days or self.cancelled_days or self.overrides)

    @property
    def given_times(self) -> dict[str, date]:
        """An event's `start` and `end`. The other kinds may have `begins` and `due`."""
        if self.kind == "VEVENT":
            return {"start": self.begins, "end": self.ends}
        span = {"begins": self.begins, "due": self.ends - times.DAY if self.all_day else self.ends}
        return {name: moment for name, moment in span.items() if name not in self.untimed}

    @property
    def parts(self) -> list["Event"]:
        return [self, *self.overrides.values()]

    @property
    def people(self) -> list[str]:
        """The addresses of the organizer and the attendees."""
        addresses = (self.organizer, *(attendee.email for attendee in self.attendees))
        return [address for address in dict.fromkeys(addresses) if address]

    @property
    def etag(self) -> str:
        return f'"{hashlib.sha256(msgspec.json.encode(self)).hexdigest()[:32]}"'

    def _time(self, text: str) -> date:
        zone = ZoneInfo(self.timezone) if self.timezone else None
        return times.in_zone(times.from_text(text), zone)

    def at(self, start: date, end: date) -> "Event":
        """With these times. The end takes the start's zone, so both must have one or neither."""
        if isinstance(start, datetime) != isinstance(end, datetime):
            raise InvalidError(
                "One of start and end is a date and the other a time. "
                "Give two times, or two dates for an all-day event."
            )
        if not isinstance(start, datetime) and end == start:
            end += times.DAY
        zone = times.zone_of(start)
        return replace(
            self,
            start=times.in_zone(start, zone).isoformat(),
            end=times.in_zone(end, zone).isoformat(),
            timezone=times.zone_name(start),
        )

    def planned_start(self, day: date) -> date:
        """The same wall-clock time on another day, whatever the offset is by then."""
        return self.begins + (day - self.first_day)

    def planned(self, day: date) -> "Event":
        """The occurrence on `day` as the series alone gives it."""
        start = self.planned_start(day)
        single = replace(
            self, recurrence="", added_days=(), cancelled_days=(), overrides={}, last_day=None
        )
        return single.at(start, times.later(start, times.length(self.begins, self.ends)))

    def on(self, day: date) -> "Event":
        return self.overrides.get(day) or self.planned(day)

    def masked(self) -> "Event":
        """What someone who may not see a private event is shown: only its times."""
        return replace(
            self,
            summary="Busy",
            description="",
            location="",
            organizer="",
            attendees=(),
            other=(),
            private=True,
            overrides={day: each.masked() for day, each in self.overrides.items()},
        )

    def mentions(self, text: str) -> bool:
        fields = (self.summary, self.description, self.location, *self.people)
        return any(text.casefold() in field.casefold() for field in fields)

    def details(self) -> dict[str, Any]:
        """Everything but its name and times, as JSON, leaving out what is empty or usual."""
        attendees = [{"response": a.response, **msgspec.to_builtins(a)} for a in self.attendees]
        filled = {
            "timezone": self.timezone,
            "all_day": self.all_day,
            "description": self.description,
            "location": self.location,
            "organizer": self.organizer,
            "attendees": attendees,
            "recurrence": self.recurrence,
            "added_occurrences": [day.isoformat() for day in self.added_days],
            "cancelled_occurrences": [day.isoformat() for day in self.cancelled_days],
            "private": self.private,
            "status": "" if self.status == "confirmed" else self.status,
            "shown_as": "" if self.busy else "free",
        }
        return {name: value for name, value in filled.items() if value}


class Entry(Struct, frozen=True):
    """An event in its calendar. With a `day`, it is that one occurrence of a series."""

    calendar: Calendar
    event: Event
    day: date | None = None

    def order(self, home: tzinfo) -> tuple[datetime, datetime]:
        return times.instant(self.event.begins, home), times.instant(self.event.ends, home)
