"""Read a table from a file, however it was saved."""

import csv
import io
import re
from collections.abc import Sequence
from itertools import pairwise, zip_longest
from pathlib import PurePosixPath
from statistics import median_high
from zipfile import ZipFile

from dayjob.grading.rows import Grid, Line, Row, Table, cell_text
from dayjob.grading.spelling import column_key, plain
from dayjob.grading.verdict import CheckFailed
from dayjob_services.core.limited import HelperError, run_limited

__all__ = ["Row", "Table", "read_table"]

MAX_BYTES = 20_000_000
MAX_UNPACKED_BYTES = 200_000_000
MAX_CELLS = 2_000_000
_SEPARATORS = ",;\t|"
_LINES_SEARCHED = 200
_MOST_TITLES = 5
_END = "\uffff"
_ESCAPED_PIPE = "\ufffe"
_NAME = re.compile(r"[^\W\d_]|^\D*$|^(?:19|20)\d\d$")
"""A column is named by a word, a sign or a year, if at all."""


def read_table(
    name: str, content: bytes, *, columns: Sequence[str] = (), sheet: str | None = None
) -> Table:
    """Read CSV, TSV, a Markdown table or xlsx. `columns` must be there, and find the header."""
    name = PurePosixPath(name).name
    if len(content) > MAX_BYTES:
        raise CheckFailed(f"{name} has {len(content):,} bytes. A table may have {MAX_BYTES:,}")
    if content.startswith(b"PK\x03\x04"):
        grid = _workbook_grid(name, content, columns, sheet)
    else:
        grid = _text_grid(name, content, columns)
    return _table(grid, columns)


def table_of_cells(name: str, rows: Sequence[Sequence[str]], columns: Sequence[str]) -> Table:
    """A sheet's cells as a table, whose header is found as in a file."""
    lines = enumerate(([*map(cell_text, row)] for row in rows), 1)
    return _table(_grid(name, [line for line in lines if any(line[1])], columns), columns)


def _table(grid: Grid, columns: Sequence[str]) -> Table:
    if not grid.header:
        raise CheckFailed(f"{grid.name} is empty")
    for column in columns:
        grid.find(column)
    return Table(grid)


def _text_grid(name: str, content: bytes, columns: Sequence[str]) -> Grid:
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise CheckFailed(f"{name} is not UTF-8 (byte {error.start}). Save it as UTF-8") from None
    if "\0" in text:
        raise CheckFailed(f"{name} holds NUL bytes, so it is not UTF-8 text. Save it as UTF-8")
    texts = io.StringIO(text, newline=None).readlines()
    opening = "".join(texts[:_LINES_SEARCHED])
    grids = [
        _grid(name, _split(name, opening, separator)[0], columns, separator)
        for separator in _SEPARATORS
        if separator in opening or separator == ","
    ]
    best, *others = sorted(grids, key=lambda grid: _fit(grid, columns), reverse=True)
    if others and len(best.header) > 1 and _fit(best, columns) == _fit(others[0], columns):
        both = f"{best.separator!r} or {others[0].separator!r}"
        raise CheckFailed(f"{name} could be separated by {both}. Use one, and quote the cells")
    lines, unclosed = _split(name, "".join(texts), best.separator)
    if unclosed:
        raise CheckFailed(f"{name} line {unclosed} opens a quote that never closes. Close it")
    grid = _grid(name, lines, columns, best.separator)
    if not columns and (header := _header_above(grid, lines, texts)):
        if len(header) == 1:
            return _grid(name, _split(name, "".join(texts), ",")[0], header, ",")
        grid = _grid(name, lines, header, best.separator)
    return _without_outer_pipes(grid)


def _header_above(grid: Grid, lines: list[Line], texts: Sequence[str]) -> Sequence[str]:
    """The line taken for a title, where the next is wider only by the commas of its prose."""
    for (above, cells), (number, below) in pairwise(lines[:_LINES_SEARCHED]):
        if below is grid.header and grid.separator and number == above + 1 <= len(texts):
            tight = rf"{re.escape(grid.separator)}(?! )"
            widths = {len(re.split(tight, texts[each - 1])) for each in (above, number)}
            is_list = {len(rest) for _, rest in grid.lines} == {1}
            fits = widths == {len(cells)} and len(cells) < len(below)
            return cells if fits and (len(cells) > 1 or is_list) else ()
    return ()


def _split(name: str, text: str, separator: str) -> tuple[list[Line], int | None]:
    """The lines that are not blank, and the line of a quote that stays open."""
    text = f"{_straighten_quotes(text, separator)}\n{_END}"
    if separator == "|":
        text = text.replace("\\|", _ESCAPED_PIPE)
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    lines: list[Line] = []
    start = 1
    try:
        for cells in reader:
            if any(cells := [cell.strip().replace(_ESCAPED_PIPE, "|") for cell in cells]):
                lines.append((start, cells))
            start = reader.line_num + 1
    except csv.Error as error:
        raise CheckFailed(f"{name} line {start} cannot be read: {error}") from None
    last_line, last_cells = lines.pop()
    lines = [line for line in lines if not _is_decoration(line[1])]
    return lines, None if last_cells == [_END] else last_line


def _straighten_quotes(text: str, separator: str) -> str:
    """Typographic quotes around a whole cell quote it, as straight ones do."""
    if "“" not in text:
        return text
    edge = rf"{re.escape(separator)}\n"
    quoted = rf'(?<![^{edge}]) *+(?:"(?>(?:[^"]++|"")*)"|[“„]([^“”"]*+)[”“] *(?![^{edge}]))'
    return re.sub(quoted, lambda cell: cell[0] if cell[1] is None else f'"{cell[1]}"', text)


def _is_decoration(cells: Sequence[str]) -> bool:
    """A Markdown rule or code fence, or Excel's `sep=` line."""
    first = cells[0] or cells[1 % len(cells)]
    return bool(re.fullmatch(r"```\w*|sep=.?", first)) or all(
        re.fullmatch(r"(:?-{3,}:?|:-+:?|-+:)?", cell) for cell in cells
    )


def _fit(grid: Grid, columns: Sequence[str]) -> tuple[int, int, int]:
    width = len(grid.header)
    named = sum(column_key(column) in grid.places for column in columns)
    regular = sum(len(cells) > 1 and _width(cells) <= width for _, cells in grid.lines)
    return named, regular + 1 if width > 1 else 0, width


def _grid(name: str, lines: list[Line], columns: Sequence[str], separator: str = "") -> Grid:
    if not lines:
        return Grid(name, [], [], separator)
    position = _header_position(lines[:_LINES_SEARCHED], columns)
    header = lines[position][1]
    body = [line for line in lines[position + 1 :] if line[1] != header]
    return Grid(name, header, body, separator)


def _without_outer_pipes(grid: Grid) -> Grid:
    """Markdown's are no columns. As such they would hide a surplus cell."""
    if grid.separator != "|" or not grid.header or grid.header[0] or grid.header[-1]:
        return grid
    lines = [
        (n, cells[0 if cells[0] else 1 : None if cells[-1] else -1]) for n, cells in grid.lines
    ]
    return Grid(grid.name, grid.header[1:-1], lines, grid.separator)


def _header_position(lines: list[Line], columns: Sequence[str]) -> int:
    wanted = {column_key(column) for column in columns}
    named = [len(wanted.intersection(map(column_key, cells))) for _, cells in lines if wanted]
    if any(named):
        return named.index(max(named))
    if position := _below_titles(lines):
        return position
    usual = median_high(_width(cells) for _, cells in lines)
    if usual == 1 and sum(map(bool, lines[-1][1])) > 1:
        usual = _width(lines[-1][1])
    for position, (number, cells) in enumerate(lines[:-1]):
        width, stands_apart = _width(cells), lines[position + 1][0] > number + 1
        alone = sum(map(bool, cells)) == 1 and usual > 1 and (usual > 2 or bool(cells[0]))
        if not alone and not (width < usual and (width <= max(2, usual / 2) or stands_apart)):
            return position
    return len(lines) - 1


def _below_titles(lines: list[Line]) -> int:
    """The header's position if the lines above it show it, however short the rows are. Else 0."""
    filled = [sum(map(bool, cells)) for _, cells in lines]
    apart = {at for at in range(1, len(lines)) if lines[at][0] > lines[at - 1][0] + 1}
    at = next((at for at, count in enumerate(filled) if count > 1), 0)
    # The last title may be a pair, such as "Month" and "March". Markdown's header is none.
    if filled[at] == 2 and lines[at][1][0] and at + 1 in apart and filled[at + 1] >= 4:
        at += 1
    is_placed = (at in apart and at <= _MOST_TITLES) or (at == 1 and filled[at] > 2)
    is_widest = all(_width(cells) <= _width(lines[at][1]) for _, cells in lines[at:])
    return at if is_placed and is_widest and all(map(_NAME.search, lines[at][1])) else 0


def _width(cells: Sequence[str]) -> int:
    return max(place for place, cell in enumerate(cells, 1) if cell)


def _workbook_grid(name: str, content: bytes, columns: Sequence[str], sheet: str | None) -> Grid:
    try:
        sheets = run_limited(_sheets, name, content)
    except (CheckFailed, HelperError):
        raise
    except Exception as error:  # openpyxl raises many kinds for a damaged file
        raise CheckFailed(f"{name} is not a readable xlsx workbook: {error}") from None
    titles = [title for title in sheets if sheet is None or plain(title) == plain(sheet)]
    if not titles:
        raise CheckFailed(f"{name} has no sheet {sheet!r}. Its sheets are: {', '.join(sheets)}")
    grids = {title: _grid(name, sheets[title], columns) for title in titles}
    fits = {title: (_fit(grid, columns)[0], bool(grid.lines)) for title, grid in grids.items()}
    best = [title for title in titles if fits[title] == max(fits.values())]
    if len(best) > 1 and fits[best[0]] == (len(columns), True):
        raise CheckFailed(f"{name} has such a table on each of {', '.join(best)}. Keep one sheet")
    return grids[best[0]]


def _sheets(name: str, content: bytes) -> dict[str, list[Line]]:
    from openpyxl import load_workbook

    if sum(part.file_size for part in ZipFile(io.BytesIO(content)).filelist) > MAX_UNPACKED_BYTES:
        raise CheckFailed(f"{name} unpacks to more than {MAX_UNPACKED_BYTES:,} bytes")
    saved, typed = (
        load_workbook(io.BytesIO(content), read_only=True, data_only=only) for only in (True, False)
    )
    sheets: dict[str, list[Line]] = {}
    cell_count = 0
    for results, formulas in zip(saved.worksheets, typed.worksheets, strict=True):
        lines = sheets[results.title] = []
        for worksheet in (results, formulas):
            worksheet.reset_dimensions()
        for number, pair in enumerate(zip(results.values, formulas.values, strict=True), 1):
            if (cell_count := cell_count + len(pair[0]) + 1) > MAX_CELLS:
                raise CheckFailed(f"{name} has more than {MAX_CELLS:,} cells")
            # A formula that was never computed shows as its text, so that the reason names it.
            cells = [cell_text(b if a is None else a) for a, b in zip_longest(*pair)]
            if any(cells):
                lines.append((number, cells))
    return sheets
