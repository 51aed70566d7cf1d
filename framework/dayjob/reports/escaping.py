"""Keeps untrusted text from acting in a terminal, a spreadsheet, XML or Markdown."""

import csv
import io
import re
from collections.abc import Iterable

import msgspec

# Controls but tab and line feed; marks that reorder or break lines; what XML and UTF-8 forbid.
_ACTIVE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\n]")
_MARKDOWN = re.compile(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def visible(text: str) -> str:
    """For terminals and XML: a control character becomes its escape, such as `\\x1b`."""
    lines = text.replace("\r\n", "\n")
    return _ACTIVE.sub(lambda found: found[0].encode("unicode_escape").decode(), lines)


def one_line(text: str) -> str:
    """As `visible`, for places where a line break could forge a row."""
    return " ".join(visible(text).split())


def cell(value: object) -> object:
    """For CSV and xlsx: text that a spreadsheet would run gets a leading apostrophe."""
    if not isinstance(value, str):
        return value
    text = visible(value)
    return f"'{text}" if _FORMULA.match(text) else text


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """CSV in which no cell is a formula. `None` is an empty cell."""
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows(map(cell, row) for row in rows)
    return text.getvalue()


def markdown(text: str) -> str:
    """One line that Markdown shows as it is, in a table or a list too."""
    return _MARKDOWN.sub(r"\\\g<0>", one_line(text)).translate(_ENTITIES)


def json_text(value: object, indent: int = 2) -> str:
    """JSON that keeps every value, and is safe to print. A negative indent gives one line."""
    text = msgspec.json.format(msgspec.json.encode(value), indent=indent).decode()
    return _ACTIVE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
