"""Counting in working days."""

from collections.abc import Iterable
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from zoneinfo import ZoneInfo

from dayjob.errors import TaskError
from dayjob.task.events import time_of


class Workdays:
    """Monday to Friday, without `holidays`. Day 0 is the first working day from `start` on."""

    def __init__(self, start: date, holidays: Iterable[date] = ()) -> None:
        self.holidays = frozenset(map(day_of, holidays))
        self.start = self.add(day_of(start) - timedelta(days=1), 1)
        self._known: dict[int, date] = {}

    def __contains__(self, day: date) -> bool:
        return day.weekday() < 5 and day_of(day) not in self.holidays

    def day(self, n: int) -> date:
        """The date of working day `n`, which is negative for a day before the start."""
        if n not in self._known:
            self._known[n] = self.add(self.start, n)
        return self._known[n]

    def add(self, day: date, n: int) -> date:
        """The `n`th working day after `day`, or before it. With 0 it is `day` itself."""
        step = timedelta(days=1 if n > 0 else -1)
        for _ in range(abs(n)):
            day += step
            while day not in self:
                day += step
        return day

    def between(self, a: date, b: date) -> int:
        """How many working days come after `a`, up to and with `b`. Negative if `b` is earlier."""
        days = (day_of(b) - day_of(a)).days
        sign = 1 if days > 0 else -1
        return sign * sum(a + timedelta(days=sign * n) in self for n in range(1, abs(days) + 1))

    def at(self, n: int, clock: time | str, zone: tzinfo | str = UTC) -> datetime:
        """A time such as `"09:30"` on working day `n`, in a zone such as `"Europe/London"`."""
        if not isinstance(read := time_of(clock), time):
            raise TaskError(f'Workdays.at needs a time of day such as "09:30", not {clock!r}.')
        return datetime.combine(
            self.day(n), read, ZoneInfo(zone) if isinstance(zone, str) else zone
        )


def day_of(when: date) -> date:
    """The date alone. A `datetime` is a `date` too, but never equals one."""
    return when.date() if isinstance(when, datetime) else when
