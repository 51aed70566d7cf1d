"""The operations on spreadsheets. Each names its spreadsheet by id or title."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from dayjob_services.core import InvalidError, Rules, reads, writes
from dayjob_services.sheets import limits
from dayjob_services.sheets.a1 import Area, column_letters, range_text
from dayjob_services.sheets.cells import BLANK, Cell
from dayjob_services.sheets.entry import Block, entered_block
from dayjob_services.sheets.limits import check_limit
from dayjob_services.sheets.references import Dimension
from dayjob_services.sheets.sorting import SortKey, sort_area
from dayjob_services.sheets.spreadsheet import SPREADSHEETS, Spreadsheet
from dayjob_services.sheets.tab import Tab
from dayjob_services.sheets.xlsx import read_xlsx, write_xlsx


@dataclass(frozen=True)
class Values:
    range: str
    rows: list[list[Cell]]

    @property
    def texts(self) -> list[list[str]]:
        return [[cell.text for cell in row] for row in self.rows]


@dataclass(frozen=True)
class Written:
    """`table` is the range that an append found its table in."""

    range: str
    rows: int
    columns: int
    cells: int
    table: str | None = None


class SheetsRules(Rules):
    service = "google_sheets"

    @reads
    def list_spreadsheets(self) -> list[Spreadsheet]:
        return [Spreadsheet(self.world, record) for record in self.store.scan(SPREADSHEETS)]

    @reads
    def get_spreadsheet(self, spreadsheet: str) -> Spreadsheet:
        return Spreadsheet.find(self.world, spreadsheet)

    @reads
    def read(self, spreadsheet: str, ranges: Sequence[str], formulas: bool = False) -> list[Values]:
        """The cells of each range, with results in place of formulas unless asked."""
        check_limit(len(ranges), limits.MAX_CALL_PARTS, "ranges in one call")
        book = self.get_spreadsheet(spreadsheet)
        found, count = [], 0
        for tab, area in map(book.locate, ranges):
            rows = book.shown(tab, area, formulas=formulas)
            count += sum(len(row) or 1 for row in rows)
            check_limit(count, limits.MAX_TAB_CELLS, "cells in one read")
            found.append(Values(_grid_text(tab, area), rows))
        return found

    @writes
    def create_spreadsheet(self, title: str, tabs: Sequence[str] = ("Sheet1",)) -> Spreadsheet:
        book = Spreadsheet.create(self.world, title)
        for tab in tabs:
            book.add_tab(tab)
        return book

    @writes
    def update(
        self, spreadsheet: str, data: Sequence[tuple[str, Any]], user_entered: bool = False
    ) -> list[Written]:
        """`data` pairs each range with its rows."""
        check_limit(len(data), limits.MAX_CALL_PARTS, "ranges in one call")
        book = self.get_spreadsheet(spreadsheet)
        parts = [(*book.locate(text), entered_block(rows, user_entered)) for text, rows in data]
        drafts: dict[Tab, dict[int, list[Cell]]] = {}
        for tab, area, block in parts:
            tab.overlay(drafts.setdefault(tab, {}), area.top, area.left, block)
        for tab, draft in drafts.items():
            tab.write_rows(draft)
        # After the write, so that the refusal shows the edits it would have made.
        for tab, area, block in parts:
            _check_fits(tab, area, block)
        return [_written(tab, area.top, area.left, block) for tab, area, block in parts]

    @writes
    def append(
        self,
        spreadsheet: str,
        range: str,
        rows: Any,
        user_entered: bool = False,
        insert: bool = False,
        find_table: bool = False,
    ) -> Written:
        """Add rows below the last filled one, or with `find_table` where Google's API does."""
        book = self.get_spreadsheet(spreadsheet)
        tab, area = book.locate(range)
        block = entered_block(rows, user_entered)
        width = max(map(len, block), default=0)
        top, left = tab.end_of_table(area, len(block), width)
        if find_table and top > area.top:
            top, left = tab.end_of_last_table(area, top, left, width)
        first = area.top if top > area.top else 0
        table = range_text(tab.info.title, first, left, top - first, tab.info.width - left)
        found = table if 0 < top <= tab.info.height else None
        if insert and top < tab.info.height:
            book.splice(tab, "ROWS", top, len(block))
        tab.write(top, left, block)
        return _written(tab, top, left, block, found)

    @writes
    def clear(self, spreadsheet: str, ranges: Sequence[str]) -> list[str]:
        """Empty the ranges and keep their formats. Returns them in full A1 notation."""
        check_limit(len(ranges), limits.MAX_CALL_PARTS, "ranges in one call")
        places = list(map(self.get_spreadsheet(spreadsheet).locate, ranges))
        swept = sum(len(area.within(tab.info.height, 0)[0]) for tab, area in places)
        check_limit(swept, limits.MAX_CALL_ROW_VISITS, "rows to go through in one call")
        for tab, area in places:
            tab.change_cells(area, BLANK.over)
        return [_grid_text(tab, area) for tab, area in places]

    @writes
    def add_tab(
        self, spreadsheet: str, title: str, rows: Any = (), user_entered: bool = False
    ) -> Tab:
        tab = self.get_spreadsheet(spreadsheet).add_tab(title)
        tab.write(0, 0, entered_block(rows, user_entered))
        return tab

    @writes
    def rename_tab(self, spreadsheet: str, tab: str, title: str) -> None:
        book = self.get_spreadsheet(spreadsheet)
        book.rename_tab(book.tab(tab), title)

    @writes
    def delete_tab(self, spreadsheet: str, tab: str) -> None:
        book = self.get_spreadsheet(spreadsheet)
        book.delete_tab(book.tab(tab))

    @writes
    def insert_dimension(self, spreadsheet: str, range: str) -> None:
        """Insert empty rows or columns where the range names whole ones."""
        book = self.get_spreadsheet(spreadsheet)
        tab, area = book.locate(range)
        book.splice(tab, *_span_of(area))

    @writes
    def delete_dimension(self, spreadsheet: str, range: str) -> None:
        """Delete the whole rows or columns that the range names."""
        book = self.get_spreadsheet(spreadsheet)
        tab, area = book.locate(range)
        dimension, start, count = _span_of(area)
        book.splice(tab, dimension, start, -count)

    @writes
    def sort(self, spreadsheet: str, range: str, keys: Sequence[SortKey]) -> None:
        book = self.get_spreadsheet(spreadsheet)
        sort_area(book, *book.locate(range), keys)

    @writes
    def import_xlsx(self, title: str, content: bytes) -> Spreadsheet:
        """Make a spreadsheet with a tab for each sheet of a workbook."""
        book = Spreadsheet.create(self.world, title)
        for tab, block in (read_xlsx(content) or {"Sheet1": []}).items():
            book.add_tab(tab).write(0, 0, block)
        return book

    @reads
    def export_xlsx(self, spreadsheet: str) -> bytes:
        """The spreadsheet as a workbook. All its rows count as seen."""
        book = self.get_spreadsheet(spreadsheet)
        for tab in book.tabs:
            book.shown(tab, Area(), formulas=True)
        return write_xlsx(book)


def _grid_text(tab: Tab, area: Area) -> str:
    rows, columns = area.within(tab.info.row_count, tab.info.column_count)
    return range_text(tab.info.title, area.top, area.left, len(rows), len(columns))


def _written(tab: Tab, top: int, left: int, block: Block, table: str | None = None) -> Written:
    width = max(map(len, block), default=0)
    cells = sum(cell is not None for row in block for cell in row)
    text = range_text(tab.info.title, top, left, len(block), width)
    return Written(text, len(block), width, cells, table)


def _check_fits(tab: Tab, area: Area, block: Block) -> None:
    bottom, right = area.top + len(block), area.left + max(map(len, block), default=0)
    if area.is_cell or (bottom <= (area.bottom or bottom) and right <= (area.right or right)):
        return
    wide = right > (area.right or right)
    past = f"column [{column_letters(right - 1)}]" if wide else f"row [{bottom}]"
    raise InvalidError(
        f"Requested writing within range [{_grid_text(tab, area)}], but tried writing to {past}. "
        "Widen the range, or give only its first cell."
    )


def _span_of(area: Area) -> tuple[Dimension, int, int]:
    if area.bottom is not None and area.right is None and not area.left:
        return "ROWS", area.top, area.bottom - area.top
    if area.right is not None and area.bottom is None and not area.top:
        return "COLUMNS", area.left, area.right - area.left
    raise InvalidError("Name whole rows or whole columns, such as Sheet1!3:5 or Sheet1!B:B.")
