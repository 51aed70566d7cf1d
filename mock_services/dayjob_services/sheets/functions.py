"""Google's functions that the engine lacks, or has with Excel's arguments.

An argument is a value or a list of rows. A blank is `None`, a date is its serial number, and an
error is a dict. The engine turns an exception into `#VALUE!`.
"""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from dayjob_services.sheets.cells import Cell

Grid = list[list[Any]]

NOT_AVAILABLE = {"type": "Error", "kind": "Na"}
_NUMBER = re.compile(r"\s*[-+]?(\d+\.?\d*|\.\d+)\s*")


class _ErrorArgumentError(Exception):
    """Holds the error that an argument was, which becomes the result."""


def grid_of(value: Any) -> Grid:
    return value if isinstance(value, list) else [[value]]


def text_of(value: Any) -> str:
    if isinstance(value, dict):
        raise _ErrorArgumentError(value)
    return "" if value is None else Cell(value).text


def call_for_engine(function: Callable[..., Any], *arguments: Any) -> Any:
    """The result as the engine needs it: that would show a blank as 0, and has no empty array."""
    try:
        result = function(*arguments)
    except _ErrorArgumentError as error:
        return error.args[0]
    if not isinstance(result, list):
        return result
    return [["" if each is None else each for each in row] for row in result] or NOT_AVAILABLE


def _values(*arguments: Any) -> Iterator[Any]:
    return (value for each in arguments for row in grid_of(each) for value in row)


def _rank(value: Any) -> tuple[int, Any]:
    if isinstance(value, str):
        return 1, value.casefold()
    if isinstance(value, dict):
        return 3, 0
    return (2 if isinstance(value, bool) else 0), value or 0


def _sort(data: Any, *keys: Any) -> Grid:
    rows = grid_of(data)
    keys = keys or tuple(each for at in range(len(rows[0])) for each in (at + 1, True))
    order = list(range(len(rows)))
    for by, ascending in reversed(list(zip(keys[::2], keys[1::2], strict=True))):
        if not isinstance(by, list) and by < 1:
            raise ValueError("Columns count from 1.")
        column = list(_values(by)) if isinstance(by, list) else [row[int(by) - 1] for row in rows]
        # An open range ends with its last filled cell.
        column += [None] * (len(rows) - len(column))
        order.sort(key=[_rank(each) for each in column].__getitem__, reverse=not ascending)
        order.sort(key=[each in (None, "") for each in column].__getitem__)
    return [rows[at] for at in order]


def _sort_first(data: Any, count: float = 1, ties: float = 0, *keys: Any) -> Grid:
    if ties:
        raise ValueError("Only the ties mode 0 is supported.")
    return _sort(data, *keys)[: max(int(count), 0)]


def _filter(data: Any, first: Any, *more: Any) -> Any:
    rows, conditions = grid_of(data), [grid_of(each) for each in (first, *more)]
    shapes = {(len(each), len(each[0])) for each in conditions}
    marks = zip(*map(_values, conditions), strict=False)
    kept = [all(isinstance(mark, int | float) and mark for mark in each) for each in marks]
    if shapes == {(len(rows), 1)}:
        found = [row for row, keep in zip(rows, kept, strict=True) if keep]
        # The empty rows of an open range would spill over whatever is below.
        while len(found) > 1 and all(each is None for each in found[-1]):
            found.pop()
        return found
    if shapes == {(1, len(rows[0]))} and any(kept):
        return [[each for each, keep in zip(row, kept, strict=True) if keep] for row in rows]
    return NOT_AVAILABLE


def _split(text: Any, delimiter: Any, by_each: Any = True, skip_empty: Any = True) -> Grid:
    marks = text_of(delimiter)
    if not marks:
        raise ValueError("The delimiter is empty.")
    pattern = f"[{re.escape(marks)}]" if by_each else re.escape(marks)
    rows = [
        [
            float(part) if _NUMBER.fullmatch(part) else part
            for part in re.split(pattern, text_of(each))
            if part or not skip_empty
        ]
        for each in _values(text)
    ]
    if not (width := max(map(len, rows))):
        raise ValueError("The text is empty.")
    return [row + [""] * (width - len(row)) for row in rows]


def _join(delimiter: Any, first: Any, *more: Any) -> str:
    return text_of(delimiter).join(map(text_of, _values(first, *more)))


def _count_unique(first: Any, *more: Any) -> int:
    return len({repr(each) for each in _values(first, *more) if each not in (None, "")})


def _on_each_text(function: Callable[..., Any], text: Any, *arguments: Any) -> Any:
    def one(value: Any) -> Any:
        if isinstance(value, dict):
            return value
        if not isinstance(value, str | None):
            return {"type": "Error", "kind": "Value"}
        return function(value or "", *map(text_of, arguments))

    if not isinstance(text, list):
        return one(text)
    return [[grid_of(one(value))[0][0] for value in row] for row in text]


def _matches(text: str, pattern: str) -> bool:
    return bool(re.search(pattern, text))


def _extract(text: str, pattern: str) -> Any:
    if not (found := re.search(pattern, text)):
        return NOT_AVAILABLE
    groups = found.groups("") or (found[0],)
    return [list(groups)] if len(groups) > 1 else groups[0]


def _replace(text: str, pattern: str, replacement: str) -> str:
    template = re.sub(r"\$(\d)", r"\\g<\1>", replacement.replace("\\", r"\\"))
    return re.sub(pattern, template, text)


def _constrain(data: Any, height: float, width: float) -> Grid:
    if min(height, width) < 1:
        raise ValueError("The size is at least 1.")
    return [row[: int(width)] for row in grid_of(data)[: int(height)]]


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "ARRAY_CONSTRAIN": _constrain,
    "COUNTUNIQUE": _count_unique,
    "FILTER": _filter,
    "FLATTEN": lambda *arguments: [[each] for each in _values(*arguments)],
    "JOIN": _join,
    "REGEXEXTRACT": partial(_on_each_text, _extract),
    "REGEXMATCH": partial(_on_each_text, _matches),
    "REGEXREPLACE": partial(_on_each_text, _replace),
    "SORT": _sort,
    "SORTN": _sort_first,
    "SPLIT": _split,
}
