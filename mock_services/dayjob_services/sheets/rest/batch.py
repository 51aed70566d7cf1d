"""`spreadsheets.batchUpdate`: its requests, in order, all or nothing."""

import re
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

from dayjob_services.core import InvalidError, Record, ServiceError, UnsupportedError
from dayjob_services.sheets import limits
from dayjob_services.sheets.a1 import Area
from dayjob_services.sheets.limits import check_limit
from dayjob_services.sheets.references import Dimension
from dayjob_services.sheets.rest import messages
from dayjob_services.sheets.rest.budget import Budget
from dayjob_services.sheets.rest.call import decode
from dayjob_services.sheets.rest.cell_data import update_mask, write_cells
from dayjob_services.sheets.rest.masks import Mask, part_of
from dayjob_services.sheets.rest.objects import sheet_properties
from dayjob_services.sheets.rest.ranges import RANGES, Ranges
from dayjob_services.sheets.rest.replacing import find_replace
from dayjob_services.sheets.rest.styling import STYLING, Styling
from dayjob_services.sheets.sorting import sort_area
from dayjob_services.sheets.spreadsheet import Spreadsheet
from dayjob_services.sheets.tab import Tab

_PRESENTATION = re.compile(
    "Banding|Borders|Chart|ConditionalFormat|DataValidation|Dimension(Group|Properties)|Filter"
    "|NamedRange|ProtectedRange|autoResize|[mM]ergeCells"
)
_SHEET_FIELDS = ("sheetId", "title", "index", "hidden", "gridProperties")
_COLOUR_FIELDS = ("tabColor", "tabColorStyle")


class Batch:
    def __init__(self, book: Spreadsheet) -> None:
        self._book = book
        self._budget = Budget()

    def apply(self, requests: list[Record]) -> list[Record]:
        if not requests:
            raise InvalidError("Must specify at least one request.")
        check_limit(len(requests), limits.MAX_CALL_PARTS, "requests in one call")
        replies, refusals = [], []
        for number, request in enumerate(requests):
            kind = ",".join(request)
            try:
                reply = self._apply(kind, request.get(kind))
                replies.append({kind: reply} if reply else {})
            except ServiceError as error:
                refusals.append(type(error)(f"Invalid requests[{number}].{kind[:80]}: {error}"))
                # These move no cell, so what the later requests try to edit is still known.
                if not _PRESENTATION.search(kind):
                    break
        if refusals:
            raise refusals[0]
        return replies

    def _apply(self, kind: str, body: Any) -> Record | None:
        # Afresh, since a spreadsheet keeps its formulas' results.
        self._book = Spreadsheet(self._book.world, self._book.record)
        if kind in STYLING:
            message, style = STYLING[kind]
            return style(Styling(self._book, self._budget), decode(body, message))
        if kind in RANGES:
            message, act = RANGES[kind]
            return act(Ranges(self._book, self._budget), decode(body, message))
        if kind not in _REQUESTS:
            known = ", ".join([*_REQUESTS, *STYLING, *RANGES])
            raise UnsupportedError(f"This request is not supported. Each is one of: {known}.")
        message, handler = _REQUESTS[kind]
        return handler(self, decode(body, message))

    def _add_sheet(self, request: messages.AddSheet) -> Record:
        return {"properties": sheet_properties(add_sheet(self._book, request.properties))}

    def _delete_sheet(self, request: messages.OnSheet) -> None:
        self._book.delete_tab(self._swept(request.sheet_id))

    def _duplicate_sheet(self, request: messages.DuplicateSheet) -> Record:
        source = self._swept(request.source_sheet_id)
        tab = self._book.copy_tab(source, request.new_sheet_name, request.new_sheet_id)
        self._book.move_tab(tab, request.insert_sheet_index)
        return {"properties": sheet_properties(tab)}

    def _update_sheet(self, request: messages.UpdateSheetProperties) -> None:
        mask = update_mask(request.fields, *_SHEET_FIELDS, *_COLOUR_FIELDS)
        tab = self._swept(request.properties.sheet_id or 0)
        if part_of(mask, "title") is not None and (mask or request.properties.title):
            self._book.rename_tab(tab, request.properties.title or "")
        _set_properties(self._book, tab, request.properties, mask)

    def _update_spreadsheet(self, request: messages.UpdateSpreadsheetProperties) -> None:
        mask = update_mask(request.fields, "title", "locale", "timeZone", "autoRecalc")
        if part_of(mask, "title") is not None:
            self._book.rename(request.properties.title)
        if part_of(mask, "timeZone") is not None:
            self._book.set_zone(request.properties.time_zone)

    def _splice_dimension(self, request: messages.SpliceDimension, sign: int) -> None:
        span = request.range
        self._splice(span.sheet_id, span.dimension, span.start_index, span.end_index, sign)

    def _splice_range(self, request: messages.SpliceRange, sign: int) -> None:
        area, info = request.range.area, self._book.tab(request.range.sheet_id).info
        rows, columns = area.within(info.height, info.width)
        if request.shift_dimension == "ROWS" and len(columns) == info.width:
            self._splice(info.id, "ROWS", area.top, area.bottom, sign)
        elif request.shift_dimension == "COLUMNS" and len(rows) == info.height:
            self._splice(info.id, "COLUMNS", area.left, area.right, sign)
        else:
            raise UnsupportedError("Only whole rows or columns can be shifted. Widen the range.")

    def _append_dimension(self, request: messages.AppendDimension) -> None:
        tab = self._book.tab(request.sheet_id)
        end = tab.size(request.dimension)
        self._splice(request.sheet_id, request.dimension, end, end + request.length, 1)

    def _sort(self, request: messages.SortRange) -> None:
        area, tab = (
            request.range.area,
            self._budget.swept(self._book, request.range.sheet_id, computed=True),
        )
        specs = request.sort_specs or [messages.SortSpec(dimension_index=area.left)]
        sort_area(self._book, tab, area, [spec.key for spec in specs])

    def _update_cells(self, request: messages.UpdateCells) -> None:
        rows = [row.values for row in request.rows]
        if start := request.start:
            tab = self._book.tab(start.sheet_id)
            write_cells(tab, start.row_index, start.column_index, rows, request.fields)
            return
        if request.range is None:
            raise InvalidError("It names no cells. Give `start` or `range`.")
        tab, area = self._book.tab(request.range.sheet_id), request.range.area
        height, width = len(rows), max(map(len, rows), default=0)
        # The cells of the range that `rows` does not reach are cleared.
        down, across = self._budget.reach(
            area, max(area.top + height, tab.info.height), max(area.left + width, tab.info.width)
        )
        blank = messages.CellData()
        rows += [()] * (down - height)
        padded = [row + (blank,) * (across - len(row)) for row in rows]
        write_cells(tab, area.top, area.left, padded, request.fields)
        if height > down or width > across:
            raise InvalidError("Attempting to write beyond the requested range. Widen it.")

    def _repeat_cell(self, request: messages.RepeatCell) -> None:
        tab, area = self._book.tab(request.range.sheet_id), request.range.area
        height, width = tab.info.row_count, tab.info.column_count
        # A format stops at the grid's edge, unless it would then reach nothing.
        if request.cell.user_entered_value or area.top >= height or area.left >= width:
            height, width = area.bottom or height, area.right or width
        down, across = self._budget.reach(area, height, width)
        rows = [[request.cell] * across] * down
        write_cells(tab, area.top, area.left, rows, request.fields, repeated=True)

    def _append_cells(self, request: messages.AppendCells) -> None:
        tab = self._book.tab(request.sheet_id)
        write_cells(tab, tab.info.height, 0, [row.values for row in request.rows], request.fields)

    def _find_replace(self, request: messages.FindReplace) -> Record:
        if request.range:
            tab_ids, area = [request.range.sheet_id], request.range.area
        elif request.sheet_id is not None:
            tab_ids, area = [request.sheet_id], Area()
        elif request.all_sheets:
            tab_ids, area = [tab.info.id for tab in self._book.tabs], Area()
        else:
            raise InvalidError("The scope is not set. Give range, sheetId or allSheets.")
        counts = (find_replace(self._swept(each), area, request) for each in tab_ids)
        return dict(sum(counts, Counter[str]())) or {"occurrencesChanged": 0}

    def _splice(
        self, tab_id: int, dimension: Dimension, start: int, end: int | None, sign: int
    ) -> None:
        tab = self._swept(tab_id)
        count = (tab.size(dimension) if end is None else end) - start
        if count < 0:
            raise InvalidError(f"The end index cannot be before the start [{start}].")
        self._book.splice(tab, dimension, start, sign * count)

    def _swept(self, tab_id: int) -> Tab:
        return self._budget.swept(self._book, tab_id)


_REQUESTS: dict[str, tuple[type[messages.Message], Callable[[Batch, Any], Record | None]]] = {
    "addSheet": (messages.AddSheet, Batch._add_sheet),
    "deleteSheet": (messages.OnSheet, Batch._delete_sheet),
    "duplicateSheet": (messages.DuplicateSheet, Batch._duplicate_sheet),
    "updateSheetProperties": (messages.UpdateSheetProperties, Batch._update_sheet),
    "updateSpreadsheetProperties": (
        messages.UpdateSpreadsheetProperties,
        Batch._update_spreadsheet,
    ),
    "insertDimension": (messages.SpliceDimension, partial(Batch._splice_dimension, sign=1)),
    "deleteDimension": (messages.SpliceDimension, partial(Batch._splice_dimension, sign=-1)),
    "appendDimension": (messages.AppendDimension, Batch._append_dimension),
    "insertRange": (messages.SpliceRange, partial(Batch._splice_range, sign=1)),
    "deleteRange": (messages.SpliceRange, partial(Batch._splice_range, sign=-1)),
    "sortRange": (messages.SortRange, Batch._sort),
    "updateCells": (messages.UpdateCells, Batch._update_cells),
    "repeatCell": (messages.RepeatCell, Batch._repeat_cell),
    "appendCells": (messages.AppendCells, Batch._append_cells),
    "findReplace": (messages.FindReplace, Batch._find_replace),
}


def add_sheet(book: Spreadsheet, properties: messages.SheetProperties) -> Tab:
    tab = book.add_tab(properties.title or None, properties.sheet_id)
    _set_properties(book, tab, properties, {})
    return tab


def _set_properties(book: Spreadsheet, tab: Tab, new: messages.SheetProperties, mask: Mask) -> None:
    info, grid, grid_mask = tab.info, new.grid_properties, part_of(mask, "gridProperties")
    sizes: dict[Dimension, tuple[str, int | None]] = {
        "ROWS": ("rowCount", grid.row_count),
        "COLUMNS": ("columnCount", grid.column_count),
    }
    for dimension, (name, size) in sizes.items():
        old = tab.size(dimension)
        if size is not None and size != old and part_of(grid_mask, name) is not None:
            book.splice(tab, dimension, min(old, size), size - old)
    if part_of(grid_mask, "frozenRowCount") is not None:
        info.frozen_rows = grid.frozen_row_count
    if part_of(grid_mask, "frozenColumnCount") is not None:
        info.frozen_columns = grid.frozen_column_count
    if part_of(grid_mask, "hideGridlines") is not None:
        info.hide_gridlines = grid.hide_gridlines
    if part_of(mask, "hidden") is not None:
        info.hidden = new.hidden
        if all(each.info.hidden for each in book.tabs):
            raise InvalidError("You can't hide all the sheets in a document. Show another first.")
    for name, colour in zip(_COLOUR_FIELDS, (new.tab_color, new.tab_color_style), strict=True):
        if part_of(mask, name) is not None and (colour or name in info.colours):
            info.colours = info.colours | {name: colour}
    tab.save()
    if part_of(mask, "index") is not None and (mask or new.index is not None):
        book.move_tab(tab, new.index or 0)
