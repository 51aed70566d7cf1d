"""SEARCH: turn its keys into a test of one message."""

import operator
from collections.abc import Callable
from datetime import date
from email.utils import parsedate_to_datetime

from dayjob_services.core import UnsupportedError, decode_text
from dayjob_services.core.addresses import shown
from dayjob_services.email.imap.selection import Mail, Selection
from dayjob_services.email.imap.syntax import SYSTEM_FLAGS, BadCommandError, Words, day_of
from dayjob_services.email.incoming import decoded

MAX_KEYS = 200

Test = Callable[[Mail], bool]

_CONSTANT = {"ALL": True, "OLD": True, "NEW": False, "RECENT": False}
_FLAGS = {name[1:].upper(): name for name in SYSTEM_FLAGS}
_DAYS = {"BEFORE": operator.lt, "ON": operator.eq, "SINCE": operator.ge}
_SIZES = {"LARGER": operator.gt, "SMALLER": operator.lt}
_FIELDS: dict[str, Callable[[Mail], str]] = {
    "FROM": lambda mail: shown(mail.message["from"]),
    "TO": lambda mail: shown(mail.message["to"]),
    "CC": lambda mail: shown(mail.message["cc"]),
    "BCC": lambda mail: shown(mail.copy["bcc"]),
    "SUBJECT": lambda mail: mail.message["subject"],
}


def criteria(words: Words, selection: Selection) -> Test:
    first = words.peek()
    if isinstance(first, str) and first.upper() == "CHARSET":
        words.take("charset")
        if words.text("charset").upper() not in ("UTF-8", "US-ASCII"):
            raise UnsupportedError("Search in UTF-8.", code="BADCHARSET (UTF-8 US-ASCII)")
    return _Keys(selection).all_of(words)


class _Keys:
    def __init__(self, selection: Selection) -> None:
        self._selection, self._count = selection, 0

    def all_of(self, words: Words) -> Test:
        tests = [self._key(words)]
        while words:
            tests.append(self._key(words))
        return lambda mail: all(test(mail) for test in tests)

    def _key(self, words: Words) -> Test:
        self._count += 1
        if self._count > MAX_KEYS:
            raise BadCommandError(f"A search has at most {MAX_KEYS} keys. Split it.")
        word = words.take("search key")
        if isinstance(word, list):
            return self.all_of(Words(word))
        key = (word if isinstance(word, str) else decode_text(word)).upper()
        if key == "NOT":
            test = self._key(words)
            return lambda mail: not test(mail)
        if key == "OR":
            first, second = self._key(words), self._key(words)
            return lambda mail: first(mail) or second(mail)
        if key == "UID" or key[:1].isdigit() or key[:1] == "*":
            text = words.text("set") if key == "UID" else key
            numbers = set(self._selection.numbers(text, by_uid=key == "UID"))
            return lambda mail: mail.number in numbers
        return _text_key(key, words) or _state_key(key, words)


def _text_key(key: str, words: Words) -> Test | None:
    if key not in (*_FIELDS, "BODY", "TEXT", "HEADER"):
        return None
    header = words.text("header name") if key == "HEADER" else ""
    wanted = words.text("search text").casefold()
    if key == "HEADER":
        return lambda mail: (
            header in mail.root.fields and wanted in decoded(mail.root.value(header)).casefold()
        )
    fields = [field for name, field in _FIELDS.items() if key in (name, "TEXT")]
    return lambda mail: (
        any(wanted in field(mail).casefold() for field in fields)
        or (key not in _FIELDS and wanted in mail.folded_text)
    )


def _state_key(key: str, words: Words) -> Test:
    if key in _CONSTANT:
        return lambda mail: _CONSTANT[key]
    if (name := key.removeprefix("UN")) in (*_FLAGS, "KEYWORD"):
        flag = (_FLAGS.get(name) or words.text("keyword")).casefold()
        return lambda mail: (flag in map(str.casefold, mail.copy["flags"])) == (name == key)
    if (order := key.removeprefix("SENT")) in _DAYS:
        day = day_of(words.text("date"))
        return lambda mail: _DAYS[order](mail.time.date() if order == key else _sent(mail), day)
    if key in _SIZES:
        size = words.text("size")
        if not (size.isdecimal() and len(size) <= 20):
            raise BadCommandError(f"{key} takes a number of bytes.")
        return lambda mail: _SIZES[key](len(mail.mime), int(size))
    raise BadCommandError(f'No search key {key[:40]!r}. To find words, write TEXT "words".')


def _sent(mail: Mail) -> date:
    try:
        return parsedate_to_datetime(mail.root.value("Date")).date()
    except (ValueError, OverflowError):
        return mail.time.date()
