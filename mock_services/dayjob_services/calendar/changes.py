"""Turn the fields that a caller gave into an event, and check the result."""

from collections.abc import Callable, Iterable
from datetime import date, datetime, tzinfo
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from dayjob_services.calendar import times
from dayjob_services.calendar.events import Attendee, Event, Reply, printable
from dayjob_services.calendar.recurrence import Budget, occurs_on
from dayjob_services.core import InvalidError, People, TooLargeError, UnknownUserError, no_such
from dayjob_services.core.addresses import addresses_in, is_address
from dayjob_services.core.zones import named_zone

MAX_ATTENDEES = 500
MAX_EXCEPTIONS = 1000
MAX_CHARACTERS = {"uid": 500, "summary": 2000, "location": 2000, "description": 100_000}
MAX_OTHER_CHARACTERS = 200_000
_INHERITED = ("summary", "description", "location", "organizer", "private", "busy")


class Fields(Struct, frozen=True, kw_only=True):
    """What to set on an event. None leaves a field as it is."""

    summary: str | None = None
    start: date | str | None = None
    end: date | str | None = None
    timezone: str | None = None
    description: str | None = None
    location: str | None = None
    attendees: Iterable[str] | None = None
    organizer: str | None = None
    recurrence: str | None = None
    private: bool | None = None
    busy: bool | None = None


def address_of(who: str, people: People) -> str:
    """A user's key, an address or `Name <address>`, as a lower-case address."""
    who = printable(who).strip()
    if person := people.find(who):
        return person.address
    named = addresses_in(who) if "<" in who and len(who) < 500 else []
    return named[0] if len(named) == 1 else who.lower().removeprefix("mailto:")


def known_address(who: str, people: People) -> str:
    """Like `address_of`, but refuses what is neither a user's key nor an address."""
    if "@" in (address := address_of(who, people)):
        return address
    raise UnknownUserError(no_such("user", who, people.by_key))


def new_event(fields: Fields, people: People, home: tzinfo) -> Event:
    start = times.read_time(fields.start or "", "start")
    if fields.end is None and start != times.day_of(start):
        raise InvalidError("An event with a start time needs an end. Give end.")
    day = times.day_of(start)
    return with_fields(Event(start="", end="").at(day, day), fields, people, home)


def with_fields(event: Event, fields: Fields, people: People, home: tzinfo) -> Event:
    values: dict[str, Any] = {}
    for name in ("summary", "description", "location", "recurrence"):
        if (text := getattr(fields, name)) is not None:
            values[name] = printable(str(text))
    for name in ("private", "busy"):
        if (flag := getattr(fields, name)) is not None:
            values[name] = bool(flag)
    if fields.organizer is not None:
        values["organizer"] = address_of(fields.organizer, people)
    if fields.attendees is not None:
        given = [fields.attendees] if isinstance(fields.attendees, str) else fields.attendees
        known = {attendee.email: attendee for attendee in event.attendees}
        addresses = dict.fromkeys(address_of(who, people) for who in given)
        values["attendees"] = tuple(known.get(each) or Attendee(each) for each in addresses)
    return _with_times(replace(event, **values), fields, home)


def _with_times(event: Event, fields: Fields, home: tzinfo) -> Event:
    if fields.start is None and fields.end is None and not fields.timezone:
        return event
    asked = named_zone(fields.timezone) if fields.timezone else None
    own = times.zone_of(event.begins)
    start = event.begins if fields.start is None else times.read_time(fields.start, "start")
    end = None if fields.end is None else times.read_time(fields.end, "end")
    # A bare offset does not replace a named zone, which knows when the clocks change.
    keeps_zone = event.timezone and not times.zone_name(start)
    zone = asked or (own if keeps_zone else times.zone_of(start) or own)
    if end is not None and zone and not (asked or keeps_zone or times.zone_name(start)):
        _refuse_if_ambiguous(end, zone, home)
    start = times.in_zone(start, zone)
    if end is None:
        if (start == times.day_of(start)) != event.all_day:
            raise InvalidError("Give end too, to change between an all-day and a timed event.")
        end = times.later(start, times.length(event.begins, event.ends))
    return event.at(start, end if zone else times.wall_clock(end, home))


def _refuse_if_ambiguous(end: date, zone: tzinfo, home: tzinfo) -> None:
    """After a start with another offset, a bare end could be meant in either."""
    if isinstance(end, datetime) and times.instant(end, zone) != times.instant(end, home):
        raise InvalidError(
            "start is not in the office's zone, and end names none. Give end an offset."
        )


def with_occurrence(series: Event, day: date, occurrence: Event) -> Event:
    overrides = {**series.overrides, day: occurrence}
    if occurrence == series.planned(day):
        del overrides[day]
    return replace(series, overrides=dict(sorted(overrides.items())))


def without_occurrence(series: Event, day: date) -> Event:
    overrides = {key: each for key, each in series.overrides.items() if key != day}
    cancelled = tuple(sorted({*series.cancelled_days, day}))
    return replace(series, overrides=overrides, cancelled_days=cancelled)


def with_attendees(event: Event, change: Callable[[date | None, Attendee], Attendee]) -> Event:
    """Change each attendee of the event and, with its day, of each changed occurrence."""

    def changed(day: date | None, part: Event) -> Event:
        return replace(part, attendees=tuple(change(day, each) for each in part.attendees))

    overrides = {day: changed(day, part) for day, part in event.overrides.items()}
    return replace(changed(None, event), overrides=overrides)


def with_reply(event: Event, address: str, reply: Reply) -> Event:
    return with_attendees(
        event, lambda _, each: replace(each, response=reply) if each.email == address else each
    )


def with_stored_replies(event: Event, stored: Event | None, own_address: str) -> Event:
    """Only an attendee answers an invitation, so a file cannot answer for other people."""
    known: dict[date | None, dict[str, Reply]] = {}
    if stored:
        for key, part in [(None, stored), *stored.overrides.items()]:
            known[key] = {each.email: each.response for each in part.attendees}

    def answered(day: date | None, attendee: Attendee) -> Attendee:
        if attendee.email == own_address:
            return attendee
        replies = known.get(day, known.get(None, {}))
        return replace(attendee, response=replies.get(attendee.email, "needs-action"))

    return with_attendees(event, answered)


def asked_again(before: Event, after: Event, mover: str, home: tzinfo) -> Event:
    """An answer was to the old time. Only the organizer's and the mover's outlast a move."""
    shift = after.first_day - before.first_day

    def span(part: Event) -> tuple[datetime, datetime]:
        return times.instant(part.begins, home), times.instant(part.ends, home)

    moved: dict[date | None, bool] = {None: span(before) != span(after)}
    for day, part in after.overrides.items():
        was = day if day in before.overrides else day - shift
        moved[day] = span(before.on(was)) != span(part)

    def asked(day: date | None, attendee: Attendee) -> Attendee:
        stands = not moved[day] or attendee.email in (mover, after.organizer)
        return attendee if stands else replace(attendee, response="needs-action")

    return with_attendees(after, asked)


def on_office_clocks(event: Event, before: Event | None, home: tzinfo) -> Event:
    """Clients send a time with no zone as UTC. This gives it back the wall clock that was meant."""
    if before and times.is_universal(before.begins):
        return event

    def local(part: Event) -> Event:
        if not times.is_universal(part.begins):
            return part
        return part.at(times.in_zone(part.begins, home), part.ends)

    moved = local(event)
    # A rule's days are those of its zone, and a named zone would move its later occurrences.
    if event.is_series and (moved.first_day, moved.timezone) != (event.first_day, event.timezone):
        return event
    return replace(moved, overrides={day: local(each) for day, each in event.overrides.items()})


def carry_exceptions(before: Event, after: Event, budget: Budget) -> Event:
    """After a change to a whole series, keep its cancelled and changed occurrences in step."""
    if before.recurrence and not after.recurrence:
        return replace(after, added_days=(), cancelled_days=(), overrides={})
    bare = replace(after, cancelled_days=(), overrides={})
    shift = after.first_day - before.first_day

    def new_day(day: date) -> date | None:
        if not shift and before.recurrence == after.recurrence:
            return day
        return next((each for each in (day, day + shift) if occurs_on(bare, each, budget)), None)

    cancelled = {moved for day in before.cancelled_days if (moved := new_day(day))}
    overrides = {
        moved: _inherit(override, before.planned(day), bare.planned(moved))
        for day, override in before.overrides.items()
        if (moved := new_day(day)) and moved not in cancelled
    }
    return replace(after, cancelled_days=tuple(sorted(cancelled)), overrides=overrides)


def _inherit(override: Event, old: Event, new: Event) -> Event:
    """An occurrence follows its series in whatever was not changed for it alone."""
    same = [name for name in _INHERITED if getattr(override, name) == getattr(old, name)]
    if (override.start, override.end) == (old.start, old.end):
        same += ["start", "end", "timezone"]
    was, now = ({each.email for each in part.attendees} for part in (old, new))
    kept = {each.email: each for each in override.attendees if each.email not in was - now}
    added = {each.email: each for each in new.attendees if each.email not in was}
    attendees = tuple((added | kept).values())
    return replace(override, attendees=attendees, **{name: getattr(new, name) for name in same})


def check(event: Event) -> None:
    if len(event.overrides) + len(event.cancelled_days) + len(event.added_days) > MAX_EXCEPTIONS:
        raise TooLargeError(
            f"The series has over {MAX_EXCEPTIONS} added, changed and cancelled occurrences. "
            "Split it in two."
        )
    for part in event.parts:
        for name, most in MAX_CHARACTERS.items():
            if len(getattr(part, name)) > most:
                raise TooLargeError(f"The {name} is over {most:,} characters. Shorten it.")
        if sum(map(len, part.other)) > MAX_OTHER_CHARACTERS:
            raise TooLargeError(
                f"The event's other properties are over {MAX_OTHER_CHARACTERS:,} characters. "
                "Link to attachments instead of embedding them."
            )
        if len(part.attendees) > MAX_ATTENDEES:
            raise TooLargeError(f"An event has at most {MAX_ATTENDEES} attendees. Invite fewer.")
        for address in (*filter(None, [part.organizer]), *(a.email for a in part.attendees)):
            if not is_address(address):
                raise InvalidError(
                    f"{address[:80]!r} is not one mail address. "
                    "Write each person as name@example.com."
                )
        if times.length(part.begins, times.read_time(part.ends, "end")).total_seconds() < 0:
            raise InvalidError(
                f"The event ends ({part.end}) before it starts ({part.start}). Give a later end."
            )
