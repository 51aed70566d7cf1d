"""The ways in which people type one word, date or time of day."""

import re
import unicodedata
from collections.abc import Iterator
from datetime import datetime, time, timedelta, timezone

_LOOKALIKES = str.maketrans(
    dict.fromkeys("‘’‚‛′ʼ", "'")
    | dict.fromkeys("“”„‟«»", '"')
    | dict.fromkeys("‐‑‒–—―−", "-")
    | dict.fromkeys("\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff", "")
)
_WRAPPED = re.compile(r"""(\*\*|["'`])((?:(?!\1).)+)\1""")
_TIME = re.compile(
    r"(?<![\d£$€+])(?<!\d[:.,/])(?<!(?:utc|gmt)-)(?<!:\d\d:\d\d-)"
    r"(\d\d?)(?:(?:[:.h]|(?<=\d\d)(?=(?:00|15|30|45)(?:-\d{4})? ?(?:z|utc|gmt|hrs)\b))"
    r"(\d\d)(?::([0-5]\d)(?:\.\d+)?)?)?(?![.:]?\d)"
    r"(?: ?([ap])\.?m\b|(?= ?(?:-|to|until|and) ?(\d\d?)(?:[:.]\d\d)? ?([ap])\.?m\b))?"
)
_ZONE = re.compile(
    r"(?P<iso>\dt)?(?P<time>\d\d?:\d\d)(?P<seconds>:\d\d(?:\.\d+)?)?(?: ?[ap]m)? ?\(?"
    r"(?P<name>z|utc|gmt)?(?:(?P<sign>[-+])(?P<hours>[01]?\d)(?::?(?P<minutes>[0-5]\d))?)?\)?$"
)
LONGEST_VALUE = 60
_TRUTHS = dict.fromkeys(("yes", "y", "true", "1", "✓"), True) | dict.fromkeys(
    ("no", "n", "false", "0"), False
)


def plain(text: str) -> str:
    """Text without differences of letter case, spacing and typography."""
    return " ".join(unicodedata.normalize("NFKC", text).translate(_LOOKALIKES).casefold().split())


def label(text: str) -> str:
    """A cell for comparing: also without quotes around it, and with `_` as a space."""
    text = plain(text)
    wrapped = _WRAPPED.fullmatch(text)
    text = wrapped[2] if wrapped else text
    # A hyphen between letters only joins words. Beside a digit it can be a sign or a range.
    return " ".join(re.sub(r"_|(?<=[^\W\d])-(?=[^\W\d])", " ", text).split())


def column_key(name: str) -> str:
    """The same for `Ticket ID`, `ticket_id` and `TicketId`."""
    return re.sub(r"[ -]", "", label(name))


def truth(text: str) -> bool | None:
    """What a cell such as `yes` or `0` says, or `None` if it is no truth value."""
    return _TRUTHS.get(label(text))


def date_readings(text: str) -> dict[str, datetime]:
    """The wall-clock time under each order of day and month that allows this spelling."""
    text = re.sub(r"(\d+)年(\d+)月(\d+)日", r"\1-\2-\3 ", plain(text)).upper()
    if len(text) > LONGEST_VALUE:
        return {}
    parts = re.search(r"(?<![\d:./-])(\d\d?)([/.-])(\d\d?)\2\d\d", text)
    if parts is None:
        moment = _parse(text, day_first=False)
        return dict.fromkeys(("month first", "day first", "year first"), moment) if moment else {}
    orders = {"day first": (True, int(parts[1]))}
    if parts[2] != "." or int(parts[3]) > 12:
        orders["month first"] = (False, int(parts[3]))
    readings = {
        order: moment
        for order, (day_first, day) in orders.items()
        if (moment := _parse(text, day_first)) and moment.day == day
    }
    # With hyphens, as in 26-03-15, the short year may come first.
    if parts[2] == "-" and re.match(r"\d\d-\d\d-\d\d(?!\d)", text[parts.start() :]):
        moment = _parse(f"{text[: parts.start()]}20{text[parts.start() :]}", day_first=False)
        if moment and moment.month == int(parts[3]):
            readings["year first"] = moment
    return readings


def zone_in(text: str) -> timezone | None:
    """The offset from UTC that follows a time of day. The end of 09:00-10:00 is none."""
    found = _ZONE.search(plain(text))
    if not found or not (found["name"] or found["sign"]):
        return None
    hours, minutes = int(found["hours"] or 0), int(found["minutes"] or 0)
    may_be_range = found["sign"] == "-" and not (found["iso"] or found["seconds"] or found["name"])
    if may_be_range and f"{hours:02}:{minutes:02}" > found["time"].zfill(5):
        return None
    return timezone(timedelta(hours=hours, minutes=minutes) * (-1 if found["sign"] == "-" else 1))


def times_in(text: str) -> list[time]:
    """The times of day that a text names, in its order. A zone is ignored."""
    return [said for said, _ in find_times(plain(text))]


def find_times(text: str) -> Iterator[tuple[time, re.Match[str]]]:
    """Each time of day in plain text, and where it stands. A bare number is none."""
    for found in _TIME.finditer(text):
        hour, minute, half = int(found[1]), int(found[2] or 0), found[4] or found[6]
        if half and 1 <= hour <= 12:
            # A range may name only the half of the day that it ends in, as 11-1 pm does.
            crosses_noon = bool(found[5]) and hour % 12 > int(found[5]) % 12
            hour = hour % 12 + 12 * ((half == "p") != crosses_noon)
        elif not found[2]:
            continue
        if hour < 24 and minute < 60:
            yield time(hour, minute, int(found[3] or 0)), found


def _parse(text: str, day_first: bool) -> datetime | None:
    from dateutil import parser

    # Two defaults that agree prove that the text itself gave the year, month and day.
    try:
        first, second = (
            parser.parse(text, default=default, dayfirst=day_first, ignoretz=True)
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 2))
        )
    except (ValueError, ArithmeticError):
        return None
    return first if first == second else None
