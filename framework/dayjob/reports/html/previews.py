"""An agent's file as the report shows it: tables, an image or text. None of it is ever markup."""

import base64
import difflib
import re
from dataclasses import dataclass, field
from itertools import islice
from pathlib import PurePosixPath
from typing import Any

from dayjob.grading.tables import read_table
from dayjob.grading.verdict import CheckFailed
from dayjob.workspace import evidence_kind, text_of
from dayjob.workspace.documents import decode
from dayjob.workspace.pictures import read_image
from dayjob_services.core import ServiceError, decode_text

_MAX_BYTES = 20_000_000
_MAX_ROWS = 200
_MAX_COLUMNS = 50
_MAX_SHEETS = 10
_MAX_DIFFED_LINES = 2000
_MAX_DIFF_LINES = 200

_Place = tuple[str, int, int]


@dataclass(frozen=True)
class Sheet:
    title: str
    rows: list[list[str]]
    is_cut: bool

    @classmethod
    def of(cls, title: str, rows: list[list[str]]) -> "Sheet":
        is_cut = len(rows) > _MAX_ROWS or any(len(row) > _MAX_COLUMNS for row in rows)
        return cls(title, [row[:_MAX_COLUMNS] for row in rows[:_MAX_ROWS]], is_cut)


@dataclass(frozen=True)
class Preview:
    sheets: list[Sheet] = field(default_factory=list)
    image: str = ""
    text: str = ""
    diff: list[str] = field(default_factory=list)
    note: str = ""


def preview(name: str, content: bytes) -> Preview:
    """What can be shown of the file, or else a note on why nothing can."""
    if not content or len(content) > _MAX_BYTES:
        return Preview(note=f"It has {len(content):,} bytes, and is not shown.")
    try:
        return _read(name, content)
    except ServiceError as error:
        return Preview(note=str(error))


def difference(before: bytes, after: bytes) -> Preview:
    """The lines that changed in a text file."""
    if any(b"\0" in content or len(content) > _MAX_BYTES for content in (before, after)):
        return Preview(note="The file is binary or too large, so no lines are compared.")
    old, new = (decode_text(content).splitlines() for content in (before, after))
    if max(len(old), len(new)) > _MAX_DIFFED_LINES:
        return Preview(note=f"The file has over {_MAX_DIFFED_LINES:,} lines, so none are compared.")
    lines = list(islice(difflib.unified_diff(old, new, n=1, lineterm=""), 2, None))
    more = len(lines) - _MAX_DIFF_LINES
    note = f"{more:,} more lines." if more > 0 else "" if lines else "Only line ends changed."
    return Preview(diff=lines[:_MAX_DIFF_LINES], note=note)


def _workbook(name: str, content: bytes, text: str) -> Preview:
    """A formula that was saved without its value is computed, and shown after it."""
    pieces = re.split(r"(?m)^\[sheet (.*)\]$", text)[1:]
    grids = {
        title: [line.split("\t") for line in body.split("\n")[1:]]
        for title, body in islice(zip(pieces[::2], pieces[1::2], strict=True), _MAX_SHEETS)
    }
    more = len(pieces) // 2 - len(grids)
    notes = [f"{more:,} more sheets."] * bool(more)
    places = [
        (title, down, across)
        for title, grid in grids.items()
        for down, row in islice((each for each in enumerate(grid) if any(each[1])), _MAX_ROWS)
        for across, cell in enumerate(row[:_MAX_COLUMNS])
        if cell.startswith("=")
    ]
    try:
        values = decode(name, _computed, content, places) if places else {}
    except ServiceError:
        values = {}
        notes.append("The file has no values for its formulas, and they could not be computed.")
    for (title, down, across), value in values.items():
        grids[title][down][across] = f"{value} ({grids[title][down][across]})"
    notes += ["The file has no values for its formulas, so dayjob computed them."] * bool(values)
    sheets = [Sheet.of(title, list(filter(any, grid))) for title, grid in grids.items()]
    return Preview(sheets=sheets, note=" ".join(notes))


def _computed(content: bytes, places: list[_Place]) -> dict[_Place, str]:
    import formualizer

    book = formualizer.load_workbook_bytes(content)
    cells = {place: (place[0], place[1] + 1, place[2] + 1) for place in places}
    return {
        place: _value(book.evaluate_cell(*cell))
        for place, cell in cells.items()
        if book.get_formula(*cell)
    }


def _value(value: Any) -> str:
    if isinstance(value, dict):
        return f"Error: {value.get('kind')}"
    return f"{value:.15g}" if isinstance(value, float) else "" if value is None else str(value)


def _read(name: str, content: bytes) -> Preview:
    kind = evidence_kind(name)
    if kind == "image":
        _, image = decode(name, read_image, content)
        encoded = base64.b64encode(image.content).decode()
        return Preview(image=f"data:{image.media_type};base64,{encoded}")
    text = text_of(name, content)
    if kind == "spreadsheet":
        return _workbook(name, content, text)
    if PurePosixPath(name).suffix.lower() not in (".csv", ".tsv"):
        return Preview(text=text)
    try:
        table = read_table(name, content)
    except CheckFailed as failure:
        return Preview(text=text, note=f"{failure}.")
    return Preview(sheets=[Sheet.of("", table.cells())], text=text)
