"""iCalendar in."""

from collections.abc import Sequence
from datetime import date, datetime, tzinfo
from typing import get_args

from icalendar import vDuration
from msgspec.structs import replace

from dayjob_services.calendar import times
from dayjob_services.calendar.events import Attendee, Event, Kind, Reply, Status
from dayjob_services.calendar.ics.lines import Component, Property, read_calendars
from dayjob_services.calendar.ics.zones import Zones
from dayjob_services.core import InvalidError, ServiceError, TooLargeError, UnsupportedError

MAX_EVENTS = 5000
_READ = {
    *("UID", "SUMMARY", "DESCRIPTION", "LOCATION", "STATUS", "CLASS", "TRANSP"),
    *("DTSTART", "DTEND", "DURATION", "RRULE", "RDATE", "EXDATE", "RECURRENCE-ID"),
    *("DTSTAMP", "CREATED", "LAST-MODIFIED", "SEQUENCE"),
}
_KINDS: dict[str, Kind] = {kind: kind for kind in get_args(Kind)}
_REPLIES: dict[str, Reply] = {reply.upper(): reply for reply in get_args(Reply)}
_STATUSES: dict[str, Status] = {status.upper(): status for status in get_args(Status)}


def read_events(content: bytes, home: tzinfo, kinds: Sequence[Kind] = ("VEVENT",)) -> list[Event]:
    """One event for each UID. Components of other kinds are left out."""
    components = [each for calendar in read_calendars(content) for each in calendar.children]
    vevents = [each for each in components if each.name in kinds]
    if not vevents:
        raise UnsupportedError(
            f"The iCalendar data has no {' or '.join(kinds)}. Nothing else is read here.",
            code="supported-calendar-component",
        )
    if len(vevents) > MAX_EVENTS:
        raise TooLargeError(f"The file has more than {MAX_EVENTS:,} events. Split it.")
    groups: dict[str | int, list[Component]] = {}
    for index, vevent in enumerate(vevents):
        groups.setdefault(vevent.text("UID").strip() or index, []).append(vevent)
    reader, events = _Reader(Zones(components), home), []
    for key, group in groups.items():
        try:
            events.append(reader.series(group))
        except ServiceError as error:
            name = f"number {key + 1}" if isinstance(key, int) else repr(key[:80])
            raise type(error)(f"Event {name}: {error}") from None
    return events


class _Reader:
    def __init__(self, zones: Zones, home: tzinfo) -> None:
        self._zones = zones
        self._home = home

    def series(self, group: list[Component]) -> Event:
        masters = [each for each in group if not each.one("RECURRENCE-ID")]
        if len(masters) != 1 or len({each.name for each in group}) > 1:
            raise InvalidError(
                "It needs exactly one VEVENT without RECURRENCE-ID. Give each event its own UID, "
                "and send changed occurrences together with their series."
            )
        [master] = masters
        event = self._event(master)
        if master.one("EXRULE"):
            raise UnsupportedError("EXRULE is not supported. List the days with EXDATE.")
        cancelled = {self._day(event, each) for each in self._listed(master, "EXDATE")}
        overrides = {}
        for component in group:
            if mark := component.one("RECURRENCE-ID"):
                if mark.parameter("RANGE"):
                    raise UnsupportedError(
                        "RANGE is not supported. End the series with UNTIL and start a new one."
                    )
                day = self._day(event, self._time(mark, mark.value))
                overrides[day] = self._event(component)
                if overrides[day].status == "cancelled" != event.status:
                    cancelled.add(day)
        return replace(
            event,
            recurrence=master.text("RRULE"),
            added_days=self._added_days(master, event),
            cancelled_days=tuple(sorted(cancelled)),
            overrides={day: overrides[day] for day in sorted(overrides.keys() - cancelled)},
        )

    def _added_days(self, master: Component, event: Event) -> tuple[date, ...]:
        days = set()
        for moment in self._listed(master, "RDATE"):
            days.add(day := self._day(event, moment))
            zone = times.zone_of(event.begins) or self._home
            planned = times.instant(event.planned_start(day), zone)
            if (
                isinstance(moment, datetime)
                and not event.all_day
                and times.instant(moment, zone) != planned
            ):
                raise UnsupportedError(
                    "An RDATE must have the series' time of day. Make it an event of its own."
                )
        return tuple(sorted(days))

    def _event(self, component: Component) -> Event:
        organizer = component.one("ORGANIZER")
        attendees = {_address(each): _attendee(each) for each in component.all("ATTENDEE")}
        attendees.pop("", None)
        # The statuses of the other kinds are not an event's, so they are only kept.
        is_event = component.name == "VEVENT"
        read = _READ if is_event else _READ - {"STATUS"} | {"DUE"}
        status = component.text("STATUS").strip().upper() if is_event else ""
        other = sorted(
            each.line
            for each in component.properties
            if each.name not in read
            and not (each.name in ("ORGANIZER", "ATTENDEE") and _address(each))
        )
        event = Event(
            uid=component.text("UID").strip(),
            start="",
            end="",
            summary=component.text("SUMMARY"),
            description=component.text("DESCRIPTION"),
            location=component.text("LOCATION"),
            organizer=_address(organizer) if organizer else "",
            attendees=tuple(attendees.values()),
            private=component.text("CLASS").strip().upper() not in ("", "PUBLIC"),
            busy=component.text("TRANSP").strip().upper() != "TRANSPARENT",
            status=_STATUSES.get(status, "confirmed"),
            kind=_KINDS[component.name],
            other=(*other, *(line for child in component.children for line in child.lines())),
        )
        if not is_event:
            return self._with_optional_times(event, component)
        if not (first := component.one("DTSTART")):
            raise InvalidError("It has no DTSTART. Add one.")
        return event.at(*self._span(component, first, component.one("DTEND")))

    def _with_optional_times(self, event: Event, component: Component) -> Event:
        first, due = component.one("DTSTART"), component.one("DUE")
        given = {"begins": first, "due": due or (first and component.one("DURATION"))}
        event = replace(event, untimed=tuple(name for name in given if not given[name]))
        if not (anchor := first or due):
            if component.all("RRULE") or component.all("RDATE"):
                raise InvalidError("It repeats, and has no DTSTART. Add one.")
            return event.at(times.FIRST_DAY, times.LAST_DAY)
        start, end = self._span(component, anchor, due)
        return event.at(start, end if isinstance(end, datetime) else end + times.DAY)

    def _span(
        self, component: Component, first: Property, last: Property | None
    ) -> tuple[date, date]:
        calendars_zone = component.parent.all("X-WR-TIMEZONE") if component.parent else []
        start = self._time(first, first.value, calendars_zone[0].value if calendars_zone else "")
        if last:
            end = self._time(last, last.value)
            return start, end if times.zone_of(start) else times.wall_clock(end, self._home)
        text = component.text("DURATION").strip() or "PT0S"
        try:
            duration = vDuration.from_ical(text)
            # Days follow the wall clock, and hours elapse.
            days = times.DAY * (0 if text.startswith("PT") else duration.days)
            end = times.later(start + days, duration - days)
        except (ValueError, OverflowError):
            raise InvalidError(f"DURATION {text[:40]!r} is not a length such as PT1H30M.") from None
        return start, times.read_time(end, "The end")

    def _listed(self, component: Component, name: str) -> list[date]:
        lines = component.all(name)
        values = [(each, value) for each in lines for value in each.value.split(",") if value]
        if len(values) > MAX_EVENTS:
            raise TooLargeError(f"It has more than {MAX_EVENTS:,} {name} values. Split the series.")
        return [self._time(each, value) for each, value in values]

    def _time(self, line: Property, value: str, usual_zone: str = "") -> date:
        moment = times.read_time(value, line.name)
        tzid = line.parameter("TZID") or usual_zone.strip()
        if tzid and isinstance(moment, datetime) and moment.tzinfo is None:
            return moment.replace(tzinfo=self._zones.zone(tzid, moment.year))
        return moment

    def _day(self, series: Event, moment: date) -> date:
        return times.day_in_series(moment, series.begins, self._home)


def _address(line: Property) -> str:
    """Empty for a room or the like, which has no mail address."""
    address = line.value.strip().lower().removeprefix("mailto:")
    return address if "@" in address else line.parameter("EMAIL").lower()


def _attendee(line: Property) -> Attendee:
    return Attendee(
        _address(line),
        _REPLIES.get(line.parameter("PARTSTAT").upper(), "needs-action"),
        line.parameter("CN"),
        line.parameter("ROLE").upper() == "OPT-PARTICIPANT",
    )
