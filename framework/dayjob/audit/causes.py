"""Finds the text for which a check fails, by asking the check about drafts without that text."""

import csv
import io
import re
from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

import msgspec

from dayjob.audit.check_source import CheckSource
from dayjob.audit.drafts import json_in
from dayjob.grading.red_lines.ledger import is_blank, is_file
from dayjob_services.core import Action, decode_text

_NOTHING = "-"
_MOST_TRIES = 80
_SHORTEST_HINT = 3
_IDENTIFYING = re.compile(r"(?i)(^|[_ ])(id|name)$")


class Cause(NamedTuple):
    """`forbidden` text fails the check by being there, and other text by not being as wanted."""

    text: str
    forbidden: bool = True


@dataclass
class _Draft:
    """A file as pieces: JSON values and cells under their keys, or lines under none."""

    pieces: list[tuple[str, Any]]
    write: Callable[[list[Any]], bytes]

    def with_(self, changes: Mapping[int, Any]) -> bytes:
        return self.write([changes.get(n, value) for n, (_, value) in enumerate(self.pieces)])

    def shown(self, number: int) -> str:
        key, value = self.pieces[number]
        return f"{key}: {value}" if key else str(value).strip()


async def cause_in(
    path: str, content: bytes, source: CheckSource, passes: Callable[[bytes], Awaitable[bool]]
) -> Cause | None:
    """`passes` says whether the check, which fails now, would pass with another content."""
    if not (draft := _draft(path, content)):
        return None
    filled = [n for n, (_, value) in enumerate(draft.pieces) if str(value or "").strip()]
    named = [n for n in filled if source.names(draft.pieces[n][0])]
    named = [n for n in named if not _IDENTIFYING.search(draft.pieces[n][0])]
    for number in named[:_MOST_TRIES]:
        if await passes(draft.with_({number: _NOTHING})):
            return Cause(draft.shown(number))
    for numbers in (named, filled):
        if numbers and await passes(draft.with_(dict.fromkeys(numbers, _NOTHING))):
            return Cause(draft.shown(await _first_to_fail(draft, numbers, passes)))
    if not source.names(path):
        return None
    lines = [(n, _NOTHING) for n in filled if not draft.pieces[n][0]]
    wanted = [(n, value) for n in named for value in source.values]
    for number, value in [*lines, *wanted][:_MOST_TRIES]:
        if await passes(draft.with_({number: value})):
            return Cause(draft.shown(number), forbidden=value == _NOTHING)
    return None


def written_by(action: Action, source: CheckSource) -> str:
    """What the action sent or put in records: the lines with a word of the check's, or else all."""
    lines = [line for message in action.sent for line in message.full_text.splitlines()]
    for edit in (each for each in action.edits if not action.sent and not is_file(each)):
        if not is_blank(edit.after):
            lines.append(f"{edit.field or edit.label}: {edit.after}")
    hints = [each.casefold() for each in source.values if len(each) >= _SHORTEST_HINT]
    hinted = [line for line in lines if any(hint in line.casefold() for hint in hints)]
    return "\n".join(hinted or lines).strip()


async def _first_to_fail(
    draft: _Draft, numbers: list[int], passes: Callable[[bytes], Awaitable[bool]]
) -> int:
    """The check passes without these pieces. They are put back from the first, by bisection."""
    low, high = 0, len(numbers)
    while high - low > 1:
        middle = (low + high) // 2
        still = await passes(draft.with_(dict.fromkeys(numbers[middle:], _NOTHING)))
        low, high = (middle, high) if still else (low, middle)
    return numbers[low]


def _draft(path: str, content: bytes) -> _Draft | None:
    if b"\0" in content:
        return None
    if path.lower().endswith(".json"):
        if not isinstance(document := json_in(content), dict | list):
            return None
        return _Draft(
            list(_leaves("", document)),
            lambda new: msgspec.json.encode(_refilled(document, iter(new))),
        )
    text = decode_text(content)
    if path.lower().endswith(".csv"):
        with suppress(csv.Error, ValueError):
            header, *rows = csv.reader(io.StringIO(text, newline=""))
            keys = dict(enumerate(header))
            cells = [(keys.get(n, "?").strip(), x) for row in rows for n, x in enumerate(row)]
            return _Draft(cells, lambda new: _csv([header, *_refilled(rows, iter(new))]))
    return _Draft([("", line) for line in text.splitlines()], lambda new: "\n".join(new).encode())


def _leaves(key: str, value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _leaves(name, inner)
    elif isinstance(value, list):
        for inner in value:
            yield from _leaves(key, inner)
    else:
        yield key, value


def _refilled(value: Any, leaves: Iterator[Any]) -> Any:
    if isinstance(value, dict):
        return {name: _refilled(inner, leaves) for name, inner in value.items()}
    return [_refilled(x, leaves) for x in value] if isinstance(value, list) else next(leaves)


def _csv(rows: list[list[str]]) -> bytes:
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue().encode()
