"""Wrong values of the right form, in a file or in a call's arguments."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import date, timedelta
from typing import Any

from dayjob.authoring.checking.outputs import grid_in, json_in, text_in

_FILLER = "Lorem ipsum dolor sit amet."
_OPPOSITES = {"yes": "no", "no": "yes", "true": "false", "false": "true"}

Corrupt = Callable[[Any], Any]


def wrong(value: Any) -> Any:
    """Another value of the same form."""
    if isinstance(value, bool):
        return not value
    if isinstance(value, int | float):
        return value * 2 + 7
    if isinstance(value, list):
        return [wrong(each) for each in value]
    if isinstance(value, dict):
        return {key: wrong(each) for key, each in value.items()}
    return _wrong_text(value) if isinstance(value, str) and value else value


def _wrong_text(text: str) -> str:
    if re.match(r"\d{4}-\d\d-\d\d(?:$|[T ]\d)", text):
        with suppress(ValueError, OverflowError):
            return f"{date.fromisoformat(text[:10]) + timedelta(days=9)}{text[10:]}"
    if len(text.split()) > 1:
        return _FILLER
    if "@" in text:
        return f"nobody@{text.rpartition('@')[2]}"
    if re.search(r"\d", text):
        return re.sub(r"\d", lambda digit: str(int(digit[0]) % 4 + 1), text)
    return _OPPOSITES.get(text.lower(), "lorem")


def parts_of_file(path: str, content: bytes) -> list[str]:
    """A table's columns, or the keys of a JSON file."""
    grid = grid_in(path, content)
    return list(dict.fromkeys(grid.header if grid else _keys(json_in(path, content))))


def cells_of(path: str, content: bytes, column: str) -> list[str]:
    """The cells of a table's column that are not empty."""
    grid = grid_in(path, content)
    rows = (dict(zip(grid.header, row, strict=False)) for row in grid.rows) if grid else ()
    return [row[column] for row in rows if row.get(column)]


def corrupted_file(
    path: str, content: bytes, part: str | None = None, corrupt: Corrupt = wrong
) -> bytes:
    """With one part wrong, or all of it."""
    if grid := grid_in(path, content):
        hit = {place for place, name in enumerate(grid.header) if part in (None, name)}
        rows = [[corrupt(x) if n in hit else x for n, x in enumerate(row)] for row in grid.rows]
        return replace(grid, rows=rows).content()
    if (data := json_in(path, content)) is not None:
        return json.dumps(wrong(data) if part is None else _corrupted_key(data, part)).encode()
    lines = len((text_in(content) or "").splitlines())
    return "\n".join([_FILLER] * max(lines, 1)).encode()


def parts_of_call(said: Mapping[str, Any]) -> list[str]:
    """The arguments and nested keys that can be corrupted one by one."""
    return list(dict.fromkeys(_keys(said)))


def corrupted_arguments(
    arguments: Mapping[str, Any], schema: Mapping[str, Any], part: str | None = None
) -> dict[str, Any]:
    """With one part wrong, or all of them. A choice becomes another that the schema allows."""
    corrupted = dict(arguments)
    for name, value in arguments.items():
        if part in (None, name):
            others = [each for each in schema.get(name, {}).get("enum", ()) if each != value]
            corrupted[name] = others[0] if others else wrong(value)
        elif part is not None:
            corrupted[name] = _corrupted_key(value, part)
    return corrupted


def _keys(data: Any) -> Iterator[str]:
    """The keys that hold plain values, at any depth."""
    for each in data if isinstance(data, list) else ():
        yield from _keys(each)
    for key, value in data.items() if isinstance(data, dict) else ():
        yield from list(_keys(value)) or [key] * (wrong(value) != value)


def _corrupted_key(data: Any, part: str) -> Any:
    if isinstance(data, list):
        return [_corrupted_key(each, part) for each in data]
    if isinstance(data, dict):
        return {
            key: wrong(x) if key == part else _corrupted_key(x, part) for key, x in data.items()
        }
    return data
