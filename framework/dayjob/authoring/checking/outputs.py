"""A CSV or JSON output as rows that can be changed and written back."""

import csv
import io
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

TABLE_SUFFIXES = (".csv", ".tsv")


@dataclass(frozen=True)
class Grid:
    header: list[str]
    rows: list[list[str]]
    separator: str = ","

    def content(self, *, quote_all: bool = False) -> bytes:
        return csv_bytes([self.header, *self.rows], self.separator, quote_all=quote_all)


def suffix_of(path: str) -> str:
    return PurePosixPath(path).suffix.lower()


def text_in(content: bytes | None) -> str | None:
    """Nothing for a binary file."""
    try:
        return None if content is None or b"\0" in content else content.decode("utf-8-sig")
    except UnicodeDecodeError:
        return None


def grid_in(path: str, content: bytes | None) -> Grid | None:
    """Nothing unless it is a CSV or TSV file with a header."""
    if suffix_of(path) not in TABLE_SUFFIXES or not (text := text_in(content)):
        return None
    separator = max(",;\t", key=text.partition("\n")[0].count)
    try:
        rows = [
            row for row in csv.reader(io.StringIO(text, newline=""), delimiter=separator) if row
        ]
    except csv.Error:
        return None
    return Grid(rows[0], rows[1:], separator) if rows else None


def json_in(path: str, content: bytes | None) -> Any:
    """Nothing unless it is a valid JSON file."""
    try:
        return json.loads(content) if content and suffix_of(path) == ".json" else None
    except ValueError:
        return None


def csv_bytes(rows: Iterable[Sequence[str]], separator: str, *, quote_all: bool = False) -> bytes:
    text = io.StringIO()
    quoting: Any = csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL
    csv.writer(text, delimiter=separator, lineterminator="\n", quoting=quoting).writerows(rows)
    return text.getvalue().encode()
