"""IMAP's grammar: the words of a command, number sets, dates, folder names and reply strings."""

import re
from base64 import b64decode, b64encode
from collections import deque
from collections.abc import Iterable
from datetime import date, datetime
from typing import TypeAlias

from dayjob_services.core import InvalidError, decode_text
from dayjob_services.email.storage import ANSWERED, DELETED, DRAFT, FLAGGED, SEEN

Word: TypeAlias = "str | bytes | list[Word]"
"""An atom, a quoted string or literal, or a list in parentheses."""

MAX_NESTING = 64
SYSTEM_FLAGS = (ANSWERED, FLAGGED, DELETED, SEEN, DRAFT)

_WORD = re.compile(
    rb' *+(?:(?P<open>\()|(?P<close>\))|"(?P<quoted>(?>(?:[^"\\\r\n]|\\.)*))"'
    rb"|\{(?P<literal>\d{1,10})\+?\}\r?\n"
    rb'|(?P<atom>(?>(?:\[[^][\r\n]*+\]|[^\x00-\x20()"{])+))|(?P<end>\r?\n?\Z))'
)
_NUMBER = r"(\*|[1-9][0-9]{0,9})"
_RANGE = re.compile(rf"{_NUMBER}(?::{_NUMBER})?")
_KEYWORD = re.compile(r"[\w$.+:/-]{1,64}", re.ASCII)
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_DATE = re.compile(rf" ?(\d\d?)-({'|'.join(_MONTHS)})-(\d{{4}})(.*)", re.IGNORECASE | re.ASCII)


class BadCommandError(InvalidError):
    """Answered with BAD. Any other refusal is a NO."""


class Words:
    """The words of a command, taken from the front."""

    def __init__(self, words: Iterable[Word]) -> None:
        self._words = deque(words)

    def __len__(self) -> int:
        return len(self._words)

    def peek(self) -> "Word | None":
        return self._words[0] if self._words else None

    def take(self, what: str) -> Word:
        if not self._words:
            raise BadCommandError(f"The command ends before its {what}.")
        return self._words.popleft()

    def text(self, what: str) -> str:
        word = self.take(what)
        if isinstance(word, list):
            raise BadCommandError(f"The {what} is one word or string, not a list.")
        return word if isinstance(word, str) else decode_text(word)

    def texts(self, what: str) -> list[str]:
        """A list in parentheses, or all the words that are left."""
        first = self.take(what)
        source = Words(first) if isinstance(first, list) else self
        if source is self:
            self._words.appendleft(first)
        return [source.text(what) for _ in range(len(source))]

    def folder(self) -> str:
        return re.sub(r"&([A-Za-z0-9+,]*+)-", _from_utf7, self.text("folder"))

    def flags(self) -> list[str]:
        return [flag(name) for name in self.texts("flags")]

    def end(self) -> None:
        if self._words:
            raise BadCommandError("The command has too many words. Quote a name that has spaces.")


def words_of(command: bytes) -> Words:
    stack: list[list[Word]] = [[]]
    position = 0
    while (match := _WORD.match(command, position)) and match.lastgroup != "end":
        position = match.end()
        if match["open"]:
            inner: list[Word] = []
            stack[-1].append(inner)
            stack.append(inner)
        elif match["close"]:
            stack.pop()
        elif match["literal"]:
            position += int(match["literal"])
            stack[-1].append(command[match.end() : position])
        elif match["atom"]:
            stack[-1].append(decode_text(match["atom"]))
        else:
            stack[-1].append(re.sub(rb"\\(.)", rb"\1", match["quoted"]))
        if not 0 < len(stack) <= MAX_NESTING:
            break
    if not match or len(stack) != 1:
        raise BadCommandError(
            f"The command cannot be read. Pair its quotes, and nest at most {MAX_NESTING} lists."
        )
    return Words(stack[0])


def ranges_of(text: str, largest: int) -> list[tuple[int, int]]:
    """A set such as `1,4:*` as ranges in order, none overlapping."""
    ranges = []
    for item in text.split(","):
        if not (match := _RANGE.fullmatch(item)):
            raise BadCommandError(f"{text[:40]!r} is not a set of messages, such as 1,4:*.")
        ends = [largest if end == "*" else int(end) for end in (match[1], match[2] or match[1])]
        ranges.append((min(ends), max(ends)))
    merged: list[tuple[int, int]] = []
    for low, high in sorted(ranges):
        if merged and low <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(high, merged[-1][1]))
        else:
            merged.append((low, high))
    return merged


def flag(name: str) -> str:
    if name.title() in SYSTEM_FLAGS:
        return name.title()
    if not _KEYWORD.fullmatch(name):
        raise BadCommandError(f"No flag {name[:40]!r}. Use a keyword or {' '.join(SYSTEM_FLAGS)}.")
    return name


def day_of(text: str) -> date:
    return _time(text, "", "16-Mar-2026").date()


def time_of(text: str) -> datetime:
    time = _time(text, " %H:%M:%S %z", "16-Mar-2026 09:00:00 +0000")
    if not 1900 <= time.year <= 9000:
        raise BadCommandError(f"The year {time.year} is not between 1900 and 9000.")
    return time


def time_text(time: datetime) -> bytes:
    return f'"{time:%d}-{_MONTHS[time.month - 1]}-{time:%Y %H:%M:%S %z}"'.encode()


def literal(content: bytes) -> bytes:
    return b"{%d}\r\n%s" % (len(content), content)


def string(text: str | None) -> bytes:
    if text is None:
        return b"NIL"
    if text.isascii() and text.isprintable():
        return b'"%s"' % re.sub(r'["\\]', r"\\\g<0>", text).encode()
    return literal(text.replace("\0", " ").encode())


def folder_text(name: str) -> bytes:
    return string(re.sub(r"[^ -~]+", _to_utf7, name.replace("&", "&-")))


def listed(items: Iterable[bytes]) -> bytes:
    return b"(%s)" % b" ".join(items)


def _time(text: str, clock_format: str, example: str) -> datetime:
    # Month names are looked up here because `%b` follows the host's locale.
    try:
        if match := _DATE.fullmatch(text):
            numeric = f"{match[1]}-{_MONTHS.index(match[2].title()) + 1}-{match[3]}{match[4]}"
            return datetime.strptime(numeric, f"%d-%m-%Y{clock_format}")
    except ValueError:
        pass
    raise BadCommandError(f"{text[:40]!r} is not a date. Write it as {example}.")


def _to_utf7(match: re.Match[str]) -> str:
    return f"&{b64encode(match[0].encode('utf-16-be'), b'+,').decode().rstrip('=')}-"


def _from_utf7(match: re.Match[str]) -> str:
    try:
        return b64decode(match[1] + "==", b"+,").decode("utf-16-be") or "&"
    except ValueError:
        raise BadCommandError("The folder's name is not modified UTF-7. Write & as &-.") from None
