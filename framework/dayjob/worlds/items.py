"""Plain records of things that happen. `at` is a story time, and people are user keys."""

from collections.abc import Awaitable, Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime

from dayjob.task.context import Context


@dataclass(frozen=True)
class Mail:
    """`to=None` is the agent. Mails with the same `thread` reply to each other.

    An attachment may be a function, which is called on delivery. `folder` and `read` are for the
    agent's copy, and by default follow from the mail's age.
    """

    at: datetime
    sender: str
    subject: str
    body: str
    to: str | Sequence[str] | None = None
    cc: str | Sequence[str] = ()
    attachments: Mapping[str, bytes | str | Callable[[], bytes | str]] = field(default_factory=dict)
    thread: Hashable = None
    folder: str | None = None
    read: bool | None = None
    sender_name: str | None = None


@dataclass(frozen=True)
class Chat:
    """A Slack message in `"#channel"`, or to `"@key"`. Later ones of a `thread` are replies."""

    at: datetime
    channel: str
    sender: str
    text: str
    thread: Hashable = None


@dataclass(frozen=True)
class Meeting:
    """A calendar event that is booked at `at`. `recurrence` is an RRULE."""

    at: datetime
    summary: str
    start: date
    end: date
    organizer: str | None = None
    attendees: Sequence[str] = ()
    description: str = ""
    location: str = ""
    recurrence: str | None = None
    calendar: str = "Office"
    private: bool = False
    busy: bool = True
    uid: str | None = None


@dataclass(frozen=True)
class Change:
    """Anything else, such as a silent edit. In an event, text that it returns is a notice."""

    at: datetime
    function: Callable[[Context], Awaitable[object]]


Item = Mail | Chat | Meeting | Change
