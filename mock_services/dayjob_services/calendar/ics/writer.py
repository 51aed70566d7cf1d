"""iCalendar out."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import UTC, date, datetime
from functools import lru_cache
from zoneinfo import ZoneInfo

from icalendar import Timezone
from icalendar.parser import Contentline, Parameters

from dayjob_services.calendar import times
from dayjob_services.calendar.events import Event
from dayjob_services.calendar.ics.lines import read_property
from dayjob_services.calendar.search import Period
from dayjob_services.core import Stamp
from dayjob_services.core.zones import find_zone

# icalendar's own escaping turns the `\N` of `C:\Notes` into a line break.
_ESCAPES = str.maketrans({"\\": "\\\\", ";": "\\;", ",": "\\,", "\n": "\\n"})
_YEARS_OF_ZONE_RULES = 10
_TIME_NAMES = {"start": "DTSTART", "end": "DTEND", "begins": "DTSTART", "due": "DUE"}

When = Callable[[Stamp], datetime]


def write_events(events: Sequence[Event], when: When) -> bytes:
    first_years: dict[str, int] = {}
    lines: list[str] = []
    for event in events:
        for part in event.parts:
            if tzid := _tzid(part.begins):
                year = part.first_day.year
                first_years[tzid] = min(year, first_years.get(tzid, year))
        stamp = when(event.updated)
        lines += _vevent(event, stamp, event.sequence, None)
        for day, override in event.overrides.items():
            lines += _vevent(override, stamp, event.sequence, event.planned_start(day))
    zones = [line for tzid, year in first_years.items() for line in _vtimezone(tzid, year)]
    return _vcalendar([*zones, *lines])


def write_occurrences(
    series: Event, occurrences: Iterable[tuple[date | None, Event]], when: When
) -> bytes:
    """Each occurrence as a VEVENT of its own in UTC, which is CalDAV's expanded form."""

    def universal(moment: date) -> date:
        return times.in_zone(moment, UTC) if times.zone_of(moment) else moment

    lines: list[str] = []
    for day, each in occurrences:
        moved = each.at(universal(each.begins), universal(each.ends))
        planned = day and universal(series.planned_start(day))
        lines += _vevent(moved, when(series.updated), series.sequence, planned)
    return _vcalendar(lines)


def write_free_busy(busy: Iterable[Period], asked: Period, now: datetime) -> bytes:
    head = [f"DTSTAMP:{_utc(now)}", f"DTSTART:{_utc(asked[0])}", f"DTEND:{_utc(asked[1])}"]
    periods = [f"FREEBUSY;FBTYPE=BUSY:{_utc(start)}/{_utc(end)}" for start, end in busy]
    return _vcalendar(["BEGIN:VFREEBUSY", *head, *periods, "END:VFREEBUSY"])


def values_of(event: Event, name: str) -> list[str]:
    """The values that an iCalendar property of the event is written with."""
    lines = (line for line in _properties(event) if line.startswith((f"{name}:", f"{name};")))
    return [read_property(line).value for line in lines]


def _vcalendar(lines: Iterable[str]) -> bytes:
    head = ("BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//dayjob//calendar//EN")
    return b"".join(
        Contentline(line).to_ical() + b"\r\n" for line in (*head, *lines, "END:VCALENDAR")
    )


def _vevent(event: Event, stamp: datetime, sequence: int, planned: date | None) -> list[str]:
    head = [f"BEGIN:{event.kind}", f"DTSTAMP:{_utc(stamp)}", f"SEQUENCE:{sequence}"]
    mark = [_time("RECURRENCE-ID", planned)] if planned else []
    return [*head, *mark, *_properties(event), f"END:{event.kind}"]


def _properties(event: Event) -> Iterator[str]:
    for name in ("uid", "summary", "description", "location"):
        if text := getattr(event, name):
            yield f"{name.upper()}:{text.translate(_ESCAPES)}"
    yield from (_time(_TIME_NAMES[name], moment) for name, moment in event.given_times.items())
    if event.recurrence:
        yield f"RRULE:{event.recurrence}"
    for name, days in (("RDATE", event.added_days), ("EXDATE", event.cancelled_days)):
        yield from (_time(name, event.planned_start(day)) for day in days)
    if event.organizer:
        yield f"ORGANIZER:mailto:{event.organizer}"
    for attendee in event.attendees:
        role = "OPT-PARTICIPANT" if attendee.optional else ""
        given = {"CN": attendee.name, "PARTSTAT": attendee.response.upper(), "ROLE": role}
        parameters = Parameters({key: value for key, value in given.items() if value})
        yield f"ATTENDEE;{parameters.to_ical().decode()}:mailto:{attendee.email}"
    if event.private:
        yield "CLASS:PRIVATE"
    if not event.busy:
        yield "TRANSP:TRANSPARENT"
    if event.status != "confirmed":
        yield f"STATUS:{event.status.upper()}"
    yield from event.other


def _utc(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y%m%dT%H%M%SZ}"


def _tzid(moment: date) -> str:
    """A bare offset gets a zone of its own, so that its wall-clock time is kept."""
    if not isinstance(moment, datetime):
        return ""
    return times.zone_name(moment) or (f"UTC{moment:%z}" if moment.utcoffset() else "")


def _time(name: str, moment: date) -> str:
    if not isinstance(moment, datetime):
        return f"{name};VALUE=DATE:{moment:%Y%m%d}"
    if moment.tzinfo is None:
        return f"{name}:{moment:%Y%m%dT%H%M%S}"
    # Only UTC can name the second of two equal times on the night that the clocks go back.
    if moment.fold or not _tzid(moment):
        return f"{name}:{_utc(moment)}"
    return f"{name};TZID={_tzid(moment)}:{moment:%Y%m%dT%H%M%S}"


@lru_cache(maxsize=256)
def _vtimezone(tzid: str, year: int) -> tuple[str, ...]:
    if find_zone(tzid):
        span = date(year, 1, 1), date(year + _YEARS_OF_ZONE_RULES, 1, 1)
        zone = Timezone.from_tzinfo(ZoneInfo(tzid), tzid, *span)
        return tuple(line for line in zone.content_lines() if line)
    offset = tzid.removeprefix("UTC")
    rule = ("DTSTART:19000101T000000", f"TZOFFSETFROM:{offset}", f"TZOFFSETTO:{offset}")
    observance = ("BEGIN:STANDARD", *rule, "END:STANDARD")
    return ("BEGIN:VTIMEZONE", f"TZID:{tzid}", *observance, "END:VTIMEZONE")
