"""A spreadsheet and its tabs as the API shows them."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

from msgspec.structs import replace

from dayjob_services.core import Record
from dayjob_services.sheets import limits
from dayjob_services.sheets.a1 import Area
from dayjob_services.sheets.cells import BLANK, trimmed
from dayjob_services.sheets.layout import GROUPS, Mark
from dayjob_services.sheets.limits import check_limit
from dayjob_services.sheets.references import Dimension
from dayjob_services.sheets.rest.cell_data import cell_data
from dayjob_services.sheets.spreadsheet import Spreadsheet
from dayjob_services.sheets.tab import Tab

USUAL_PIXELS: dict[Dimension, int] = {"ROWS": 21, "COLUMNS": 100}


def spreadsheet_object(book: Spreadsheet, ranges: Sequence[str] = (), data: bool = False) -> Record:
    check_limit(len(ranges), limits.MAX_CALL_PARTS, "ranges in one call")
    places = [book.locate(text) for text in ranges] or [(tab, Area()) for tab in book.tabs]
    sheets = {tab: _sheet(tab) for tab in dict(places)}
    grids: dict[Tab, list[Record]] = {}
    count = 0
    for tab, area in places if data else ():
        rows, columns = area.within(_stored_height(tab), tab.info.width)
        count += len(rows) * max(len(columns), 1) + len(tab.layout.marks())
        count += sum(len(_sized(tab, area, dimension)) for dimension in USUAL_PIXELS)
        check_limit(count, limits.MAX_CALL_CELLS, "cells of grid data in one call")
        grids.setdefault(tab, []).append(_grid(book, tab, area))
    now = book.now
    zone = getattr(now.tzinfo, "key", None) or f"GMT{now.isoformat()[-6:]}"
    return {
        "spreadsheetId": book.id,
        "properties": {"title": book.title, "locale": "en_US", "timeZone": zone},
        "sheets": [
            sheets[tab] | ({"data": grids[tab]} if data else {})
            for tab in book.tabs
            if tab in sheets
        ],
        "spreadsheetUrl": book.url,
        **_without_defaults({"namedRanges": [mark_object(*pair) for pair in book.names.values()]}),
    }


def sheet_properties(tab: Tab) -> Record:
    info = tab.info
    grid = {
        "rowCount": info.row_count,
        "columnCount": info.column_count,
        "frozenRowCount": info.frozen_rows,
        "frozenColumnCount": info.frozen_columns,
        "hideGridlines": info.hide_gridlines,
    }
    return {
        "sheetId": info.id,
        "title": info.title,
        "index": info.index,
        "sheetType": "GRID",
        "gridProperties": _without_defaults(grid),
        **_without_defaults({"hidden": info.hidden, **info.colours}),
    }


def mark_object(tab: Tab, mark: Mark) -> Record:
    for dimension, kind in GROUPS.items():
        if mark.kind == kind:
            start, end = mark.areas[0].span(dimension == "ROWS")
            span = {"dimension": dimension, "startIndex": start, "endIndex": end}
            depth = sum(each.areas[0].covers(mark.areas[0]) for each in tab.layout.marks(kind))
            return {"range": {"sheetId": tab.info.id, **span}, "depth": depth}
    names = ("startRowIndex", "startColumnIndex", "endRowIndex", "endColumnIndex")
    ranges = [
        {"sheetId": tab.info.id}
        | {name: at for name, at in zip(names, area, strict=True) if at is not None}
        for area in mark.areas
    ]
    if mark.kind == "merges":
        return ranges[0]
    place = {"ranges": ranges} if mark.kind == "conditionalFormats" else {"range": ranges[0]}
    return {**place, **mark.settings}


def _sheet(tab: Tab) -> Record:
    sheet: dict[str, Any] = {"properties": sheet_properties(tab)}
    for mark in tab.layout.marks():
        if mark.kind == "basicFilter":
            grid = Area(0, 0, tab.info.row_count, tab.info.column_count)
            sheet[mark.kind] = mark_object(tab, replace(mark, areas=(mark.areas[0].overlap(grid),)))
        elif mark.kind not in (*USUAL_PIXELS, "namedRanges"):
            sheet.setdefault(mark.kind, []).append(mark_object(tab, mark))
    return sheet


def _grid(book: Spreadsheet, tab: Tab, area: Area) -> Record:
    rows, results = [], dict(enumerate(book.shown(tab, area), start=area.top))
    for at in area.within(max(_stored_height(tab), area.top + len(results)), 0)[0]:
        stored, shown = trimmed(tab.cells(at)[area.left : area.right]), results.get(at, ())
        cells = [cell_data(*pair) for pair in zip_longest(stored, shown, fillvalue=BLANK)]
        rows.append(_without_defaults({"values": cells}))
    while rows and not rows[-1]:
        rows.pop()
    grid = {"startRow": area.top, "startColumn": area.left, "rowData": rows}
    sizes = {
        "rowMetadata": _sizes(tab, area, "ROWS"),
        "columnMetadata": _sizes(tab, area, "COLUMNS"),
    }
    return _without_defaults(grid | sizes)


def _stored_height(tab: Tab) -> int:
    return max(tab.info.height, tab.info.styled_height)


def _sized(tab: Tab, area: Area, dimension: Dimension) -> range:
    """The rows or columns to give sizes for: none, unless one was ever set."""
    rows, columns = area.within(tab.info.row_count, tab.info.column_count)
    return (rows if dimension == "ROWS" else columns) if tab.layout.marks(dimension) else range(0)


def _sizes(tab: Tab, area: Area, dimension: Dimension) -> list[Record]:
    wanted = _sized(tab, area, dimension)
    usual = {"pixelSize": USUAL_PIXELS[dimension], "hiddenByUser": False}
    columns = {name: [value] * len(wanted) for name, value in usual.items()}
    for mark in tab.layout.marks(dimension):
        start, end = mark.areas[0].span(dimension == "ROWS")
        part = slice(max(start - wanted.start, 0), end and max(end - wanted.start, 0))
        count = len(wanted[part])
        for name, value in mark.settings.items():
            columns[name][part] = [value] * count
    pairs = zip(*columns.values(), strict=True)
    return [_without_defaults(dict(zip(columns, pair, strict=True))) for pair in pairs]


def _without_defaults(fields: Record) -> Record:
    return {name: value for name, value in fields.items() if value}
