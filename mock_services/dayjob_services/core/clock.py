"""Story time. Nothing in a world reads the host's clock or time zone."""

from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from dayjob_services.core.errors import InvalidError

DEFAULT_START = datetime(2026, 1, 5, 9, tzinfo=UTC)


class Pace(NamedTuple):
    """The story time that each action of the agent takes, and when its working day ends."""

    per_action: timedelta
    ends: datetime


class Clock:
    """Once it has been set or advanced, it never runs backwards."""

    def __init__(self) -> None:
        self.now = DEFAULT_START
        self.started = False

    def advance(self, by: timedelta) -> None:
        self.move_to(self.now + by)

    def move_to(self, time: datetime) -> None:
        """Go to `time` and take on its zone. A time without a zone is read in the story's."""
        time = self.localise(time)
        self.now = max(time, self.now.astimezone(time.tzinfo)) if self.started else time
        self.started = True

    def localise(self, time: datetime) -> datetime:
        """The time, read in the story's zone if it has none."""
        return time if time.tzinfo else time.replace(tzinfo=self.now.tzinfo)


def read_at(at: datetime | str | None) -> datetime | None:
    """The `at` with which an author dates a message."""
    try:
        return datetime.fromisoformat(at) if isinstance(at, str) else at
    except ValueError:
        message = f"at is an ISO 8601 time, such as 2026-03-19T09:00:00+01:00, not {at!r}."
        raise InvalidError(message) from None
