"""Keep the references in a formula right when cells move or a tab is renamed."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from dayjob_services.sheets.a1 import column_index, column_letters, quote_tab

Dimension = Literal["ROWS", "COLUMNS"]
BROKEN = "#REF!"

_COLUMN, _ROW = r"\$?[A-Za-z]{1,3}", r"\$?[1-9][0-9]{0,6}"
_CELL = _COLUMN + _ROW
_END = f"(?:{_CELL}|{_COLUMN}|{_ROW})"
_STRING_OR_REFERENCE = re.compile(
    r'"[^"]*+"'
    rf"|(?<![\w.$'!#])(?:(?P<tab>'(?>(?:[^']|'')+)'|[\w.]++)!)?(?P<cells>{_END}:{_END}|{_CELL})"
    r"(?![\w(!])"
)
_STRING_OR_NAME = re.compile(r""""[^"]*+"|'[^']*+'|(?<![\w.$!:])\w++(?![.(!:$])""")
_PARTS = re.compile(r"(?:(\$?)([A-Za-z]+))?(?:(\$?)([0-9]+))?")


@dataclass
class _Coordinate:
    index: int
    anchor: str


@dataclass
class _Reference:
    prefix: str
    corners: list[dict[Dimension, _Coordinate]]

    def is_on(self, tab: str, home: str) -> bool:
        named = self.prefix[:-1]
        if named.startswith("'"):
            named = named[1:-1].replace("''", "'")
        return (named or home).casefold() == tab.casefold()

    def along(self, dimension: Dimension) -> list[_Coordinate]:
        return [corner[dimension] for corner in self.corners if dimension in corner]

    def __str__(self) -> str:
        return self.prefix + ":".join(_corner_text(corner) for corner in self.corners)


def after_splice(
    formula: str, home: str, tab: str, dimension: Dimension, start: int, count: int
) -> str:
    """`count` rows or columns were inserted in `tab` at `start`, or deleted if it is negative."""

    def adjust(reference: _Reference) -> bool:
        ends = sorted(reference.along(dimension), key=lambda end: end.index)
        if not ends or not reference.is_on(tab, home):
            return True
        closed = len(ends) == len(reference.corners)
        if closed and all(start <= end.index < start - count for end in ends):
            return False
        for floor, end in zip((start, start - 1), ends, strict=False):
            if end.index >= start:
                end.index = max(end.index + count, floor)
        return True

    return _rewrite(formula, adjust)


def after_copy(formula: str, down: int, across: int) -> str:
    """The formula was copied or sorted this far, so its relative references follow."""

    def adjust(reference: _Reference) -> bool:
        rows, columns = reference.along("ROWS"), reference.along("COLUMNS")
        for ends, distance in ((rows, down), (columns, across)):
            for end in ends:
                end.index += 0 if end.anchor else distance
        return all(end.index >= 0 for end in rows + columns)

    return _rewrite(formula, adjust)


def after_rename(formula: str, old: str, new: str | None) -> str:
    """The tab `old` is now called `new`, or is gone."""

    def adjust(reference: _Reference) -> bool:
        if not reference.is_on(old, home=""):
            return True
        reference.prefix = f"{quote_tab(new or '')}!"
        return new is not None

    return _rewrite(formula, adjust)


def with_ranges(formula: str, names: dict[str, str]) -> str:
    """Put each named range's reference in place of its name."""
    return (
        _STRING_OR_NAME.sub(lambda m: names.get(m[0].lower(), m[0]), formula) if names else formula
    )


def _rewrite(formula: str, adjust: Callable[[_Reference], bool]) -> str:
    """`adjust` changes a reference in place, and says whether it still points anywhere."""

    def replace(match: re.Match[str]) -> str:
        if not match["cells"]:
            return match[0]
        prefix = f"{match['tab']}!" if match["tab"] else ""
        reference = _Reference(prefix, [_corner(text) for text in match["cells"].split(":")])
        before = str(reference)
        if not adjust(reference):
            return BROKEN
        return match[0] if str(reference) == before else str(reference)

    return _STRING_OR_REFERENCE.sub(replace, formula)


def _corner(text: str) -> dict[Dimension, _Coordinate]:
    column_anchor, letters, row_anchor, number = _PARTS.findall(text)[0]
    corner: dict[Dimension, _Coordinate] = {}
    if letters:
        corner["COLUMNS"] = _Coordinate(column_index(letters), column_anchor)
    if number:
        corner["ROWS"] = _Coordinate(int(number) - 1, row_anchor)
    return corner


def _corner_text(corner: dict[Dimension, _Coordinate]) -> str:
    return "".join(
        end.anchor + (column_letters(end.index) if dimension == "COLUMNS" else str(end.index + 1))
        for dimension, end in corner.items()
    )
