"""When an event's alarms go off. They are kept as lines, and read only for a search."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta

from icalendar import vDuration

from dayjob_services.calendar import times
from dayjob_services.calendar.events import Event
from dayjob_services.calendar.ics.lines import Component, read_calendars
from dayjob_services.calendar.recurrence import Budget, occurrences

_STEPS_A_RING = 20


def rings_within(event: Event, window: times.Window, budget: Budget) -> bool:
    """Whether an alarm of any occurrence goes off in the window."""

    def within(moment: date, offset: timedelta) -> bool:
        return window.start - offset <= times.instant(moment, window.home) < window.end - offset

    for part in event.parts:
        for anchor, offset in _rings(part, budget):
            budget.spend(_STEPS_A_RING)
            if isinstance(anchor, date):
                if within(anchor, offset):
                    return True
                continue
            near = times.Window(window.start - offset - times.DAY, window.end - offset, window.home)
            for _, one in occurrences(event, near, budget):
                if one.other == part.other and within(getattr(one, anchor), offset):
                    return True
    return False


def _rings(event: Event, budget: Budget) -> Iterator[tuple[date | str, timedelta]]:
    """Each as a fixed time, `begins` or `ends`, and how long after that. A bad alarm has none."""
    if "BEGIN:VALARM" not in event.other:
        return
    budget.spend(len(event.other))
    lines = ("BEGIN:VCALENDAR", *event.other, "END:VCALENDAR")
    for alarm in read_calendars("\r\n".join(lines).encode())[0].children:
        with suppress(ValueError, OverflowError):
            yield from _rings_of(alarm)


def _rings_of(alarm: Component) -> Iterator[tuple[date | str, timedelta]]:
    if alarm.name != "VALARM" or not (trigger := alarm.one("TRIGGER")):
        return
    anchor: date | str = "ends" if trigger.parameter("RELATED").upper() == "END" else "begins"
    if "P" in trigger.value:
        offset = vDuration.from_ical(trigger.value.strip())
    else:
        anchor, offset = times.read_time(trigger.value, "TRIGGER"), timedelta()
    pause = vDuration.from_ical(alarm.text("DURATION").strip() or "PT0S")
    for repeat in range(1 + int(alarm.text("REPEAT") or 0)):
        if abs(after := offset + repeat * pause) > times.LAST_DAY - times.FIRST_DAY:
            return
        yield anchor, after
