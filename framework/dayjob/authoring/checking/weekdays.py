"""Weekdays in a text that contradict their date, or the story's time."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date

from dayjob.worlds.wording import MONTHS, WEEKDAYS

_DAY = (
    rf"\b(?:{'|'.join(WEEKDAYS)}|Mon|Tues?|Wed|Thu(?:rs?)?|Fri|Sat|Sun)\b"
    r"|(?:周|星期)[一二三四五六日]"
)
_MONTH = (
    r"\b(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?"
    r"|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\b"
)
_NUMBER = r"\b\d{1,2}(?:st|nd|rd|th)?\b(?!:)"
_DATE = (
    r"(?<!\d)\d{4}[-/年]\d{1,2}[-/月]\d{1,2}日?(?!\d)"
    rf"|(?:{_NUMBER}(?: of)? {_MONTH}|{_MONTH}\.? {_NUMBER})(?:,? \d{{4}}\b)?"
)
_PAIR = re.compile(
    rf"(?P<day>{_DAY})(?:,? ?(?:the )?| \()(?P<date>{_DATE})"
    rf"|(?P<date2>{_DATE}),? ?[(（]?(?P<day2>{_DAY})"
)
_BARE_OPENING = r"\A[\s*#]*(?=\w+(?: morning| afternoon| evening)?(?:[,.:*]| [—–-]))"
_ANNOUNCED = r"\A[\s*#]*[\[【]|(?:\A|[.!\]\n] *|, )(?i:it is|it['’]s|today is)(?: now)? |今天是"
_TODAY = re.compile(rf"(?:{_BARE_OPENING}|(?:{_ANNOUNCED})(?:(?:{_DATE}),? ?[(（]?)?)({_DAY})")


def not_today(text: str, today: date) -> Iterator[tuple[str, str]]:
    """Each phrase that calls today by another weekday, and today's."""
    for found in _TODAY.finditer(text):
        if _weekday(found[1]) != today.weekday():
            yield found[0].strip(" .,!\n[]*#"), WEEKDAYS[today.weekday()]


def wrong_pairs(text: str, today: date) -> Iterator[tuple[str, date]]:
    """Each date with another day's weekday beside it. One with no year is the nearest."""
    for found in _PAIR.finditer(text):
        meant = _date(found["date"] or found["date2"], today)
        if meant and meant.weekday() != _weekday(found["day"] or found["day2"]):
            yield found[0], meant


def _weekday(name: str) -> int:
    if name[-1] in "一二三四五六日":
        return "一二三四五六日".index(name[-1])
    return _position(name, WEEKDAYS)


def _position(name: str, names: Sequence[str]) -> int:
    return [each[:3] for each in names].index(name[:3])


def _date(text: str, today: date) -> date | None:
    numbers = [int(each) for each in re.findall(r"\d+", text)]
    if month := re.search(_MONTH, text):
        years = numbers[1:] or [today.year - 1, today.year, today.year + 1]
        readings = [(year, _position(month[0], MONTHS) + 1, numbers[0]) for year in years]
    else:
        readings = [(numbers[0], numbers[1], numbers[2])]
    dates = []
    for reading in readings:
        with suppress(ValueError):
            dates.append(date(*reading))
    return min(dates, key=lambda each: abs(each - today), default=None)
