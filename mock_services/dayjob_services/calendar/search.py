"""Which events a caller asks for, and when people are busy."""

from collections.abc import Iterable
from datetime import date, datetime

from msgspec import Struct

from dayjob_services.calendar import times
from dayjob_services.calendar.events import Calendar, Entry, Event, Kind

Period = tuple[datetime, datetime]


class Match(Struct, frozen=True):
    """An iCalendar property exists and has `text` in it. `absent` and `negated` invert those."""

    name: str
    text: str = ""
    absent: bool = False
    negated: bool = False
    ignore_case: bool = True

    def accepts(self, event: Event) -> bool:
        from dayjob_services.calendar.ics.writer import values_of

        values, text = values_of(event, self.name), self.text
        if self.absent or not values:
            return self.absent and not values
        if self.ignore_case:
            values, text = [value.casefold() for value in values], text.casefold()
        return any((text in value) != self.negated for value in values)


class Query(Struct, frozen=True, kw_only=True):
    """With `expand`, the answer has occurrences in order of time, and no cancelled events."""

    kinds: tuple[Kind, ...] = ("VEVENT",)
    alarm: tuple[date | None, date | None] | None = None
    """An alarm goes off in this range."""
    start: date | None = None
    end: date | None = None
    text: str = ""
    matches: tuple[Match, ...] = ()
    resources: tuple[str, ...] | None = None
    expand: bool = False
    offset: int = 0
    limit: int | None = None
    shows_content: bool = True

    def accepts(self, event: Event) -> bool:
        return event.mentions(self.text) and all(match.accepts(event) for match in self.matches)


def takes_time_of(who: Calendar | str, entry: Entry) -> bool:
    """Whether an occurrence makes a calendar, or the person with this address, busy."""
    event = entry.event
    if not event.busy or (isinstance(who, Calendar) and who != entry.calendar):
        return False
    address = who.owner if isinstance(who, Calendar) else who
    if any(each.email == address and each.response == "declined" for each in event.attendees):
        return False
    return isinstance(who, Calendar) or address in (entry.calendar.owner, *event.people)


def merged(periods: Iterable[Period], window: times.Window) -> list[Period]:
    """In order, cut to the window, with touching periods joined."""
    result: list[Period] = []
    for start, end in sorted((max(a, window.start), min(b, window.end)) for a, b in periods):
        if result and start <= result[-1][1]:
            result[-1] = (result[-1][0], max(result[-1][1], end))
        elif start < end:
            result.append((start, end))
    return result


def gaps(busy: Iterable[Period], window: times.Window) -> list[Period]:
    edges = [window.start, *(edge for each in merged(busy, window) for edge in each), window.end]
    return [(a, b) for a, b in zip(edges[::2], edges[1::2], strict=True) if a < b]
