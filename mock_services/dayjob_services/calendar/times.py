"""The three kinds of time in a calendar: a day, a wall-clock time, and a time with a zone."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

from dayjob_services.core import InvalidError

FIRST_DAY = date(1900, 1, 1)
LAST_DAY = date(2199, 12, 31)
DAY = timedelta(days=1)
_MINUTE = timedelta(minutes=1)


def zone_of(moment: date) -> tzinfo | None:
    return moment.tzinfo if isinstance(moment, datetime) else None


def zone_name(moment: date) -> str:
    zone = zone_of(moment)
    return zone.key if isinstance(zone, ZoneInfo) else ""


def day_of(moment: date) -> date:
    return moment.date() if isinstance(moment, datetime) else moment


def from_text(text: str) -> date:
    return date.fromisoformat(text) if len(text) <= 10 else datetime.fromisoformat(text)


def read_time(value: date | str, what: str) -> date:
    """A caller's date or time, to the second, with an IANA zone, a plain offset or neither."""
    try:
        moment = from_text(value.strip().upper()) if isinstance(value, str) else value
    except ValueError:
        moment = None
    if not isinstance(moment, date):
        raise InvalidError(
            f"{what} {str(value)[:60]!r} is not an ISO 8601 date or time. "
            "Write 2026-03-16, 2026-03-16T14:00 or 2026-03-16T14:00+01:00."
        )
    if not FIRST_DAY <= day_of(moment) <= LAST_DAY:
        raise InvalidError(f"{what} must be in the years {FIRST_DAY.year} to {LAST_DAY.year}.")
    if not isinstance(moment, datetime):
        return moment
    offset = moment.utcoffset()
    if offset is not None and not zone_name(moment):
        moment = moment.replace(tzinfo=timezone(offset - offset % _MINUTE))
    return moment.replace(microsecond=0)


def instant(moment: date, home: tzinfo) -> datetime:
    """In UTC, where arithmetic is exact. Days and wall-clock times are read at `home`."""
    exact = moment if isinstance(moment, datetime) else datetime.combine(moment, time())
    return (exact if exact.tzinfo else exact.replace(tzinfo=home)).astimezone(UTC)


def in_zone(moment: date, zone: tzinfo | None) -> date:
    """Read a wall-clock time in `zone`, or convert a time with a zone to it."""
    if zone is None or not isinstance(moment, datetime):
        return moment
    return instant(moment, zone).astimezone(zone)


def wall_clock(moment: date, home: tzinfo) -> date:
    """What the clocks at `home` show."""
    if isinstance(moment, datetime) and moment.tzinfo:
        return moment.astimezone(home).replace(tzinfo=None)
    return moment


def day_in_series(moment: date, first: date, home: tzinfo) -> date:
    """The day that `moment` names in a series that begins at `first`."""
    local = wall_clock(moment, zone_of(first) or home)
    if isinstance(first, datetime) or not isinstance(moment, datetime):
        return day_of(local)
    # Outlook names a whole day by its midnight in the sender's zone, which may be given in UTC.
    if is_universal(moment):
        if local == datetime.combine(day_of(local), time()):
            return day_of(local)
        return moment.date() + DAY * (moment.time() > time(12))
    return moment.date()


def is_universal(moment: date) -> bool:
    """Whether it is in bare UTC, which says nothing of where its writer is."""
    return zone_of(moment) == UTC


def length(start: date, end: date) -> timedelta:
    return instant(end, UTC) - instant(start, UTC)


def later(moment: date, by: timedelta) -> date:
    """Elapsed time, so that an hour across a change of the clocks is still an hour."""
    zone = zone_of(moment)
    return (instant(moment, zone) + by).astimezone(zone) if zone else moment + by


@dataclass(frozen=True)
class Window:
    """From `start` up to but not including `end`."""

    start: datetime
    end: datetime
    home: tzinfo

    @classmethod
    def of(cls, start: date | None, end: date | None, home: tzinfo) -> "Window":
        window = cls(instant(start or FIRST_DAY, home), instant(end or LAST_DAY + DAY, home), home)
        if window.end < window.start:
            raise InvalidError(f"The range ends ({end}) before it starts ({start}). Swap the two.")
        return window

    def overlaps(self, start: date, end: date) -> bool:
        first, last = instant(start, self.home), instant(end, self.home)
        return first == self.start or (first < self.end and self.start < last)
