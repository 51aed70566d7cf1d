"""One tab in the store. Every change to a cell passes through here and yields its `Edit`."""

from collections.abc import Callable, Mapping, Sequence
from itertools import zip_longest
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from dayjob_services.core import Stamp, World
from dayjob_services.sheets import limits
from dayjob_services.sheets.a1 import Area
from dayjob_services.sheets.cells import BLANK, Cell, any_filled, cell_at, trimmed
from dayjob_services.sheets.entry import Block
from dayjob_services.sheets.layout import Layout
from dayjob_services.sheets.limits import check_limit
from dayjob_services.sheets.references import BROKEN, Dimension, after_copy
from dayjob_services.sheets.rows import Row, header_position, recognise, row_edits

_HEADER_ROWS = 20
"""How many rows from the top decide which one is the header."""


class TabInfo(Struct, omit_defaults=True):
    """`row_count` and `column_count` are the grid; `height` and `width` bound what it holds.

    Rows past `height` that have only formats or notes end by `styled_height`.
    `names` are the columns' names in edits. An agent cannot change one once it is given.
    """

    id: int
    title: str
    index: int
    modified: Stamp
    row_count: int = 1000
    column_count: int = 26
    frozen_rows: int = 0
    frozen_columns: int = 0
    hidden: bool = False
    hide_gridlines: bool = False
    colours: dict[str, Any] = msgspec.field(default_factory=dict)
    height: int = 0
    styled_height: int = 0
    width: int = 0
    formulas: int = 0
    names: tuple[str, ...] = ()


def tabs_collection(spreadsheet_id: str) -> str:
    return f"google_sheets.tabs/{spreadsheet_id}"


class Tab:
    """Rows are stored by position, so writing one costs the same in a tab of any size."""

    def __init__(self, world: World, spreadsheet_id: str, container: str, info: TabInfo) -> None:
        self.world, self.container, self.info = world, container, info
        self._tabs = tabs_collection(spreadsheet_id)
        self._rows = f"google_sheets.rows/{spreadsheet_id}/{info.id}"
        self.layout = Layout(world, f"{spreadsheet_id}/{info.id}")

    def size(self, dimension: Dimension) -> int:
        """How many rows or columns the grid has."""
        return self.info.row_count if dimension == "ROWS" else self.info.column_count

    def row(self, at: int) -> Row | None:
        record = self.world.store.get(self._rows, str(at))
        return msgspec.convert(record, Row) if record else None

    def cells(self, at: int) -> tuple[Cell, ...]:
        return row.cells if (row := self.row(at)) else ()

    def rows(self, start: int = 0) -> dict[int, Row]:
        records = {int(key): record for key, record in self.world.store.items(self._rows)}
        return {at: msgspec.convert(records[at], Row) for at in sorted(records) if at >= start}

    def save(self) -> None:
        check_limit(self.info.row_count, limits.MAX_ROWS, "rows in a tab")
        check_limit(self.info.column_count, limits.MAX_COLUMNS, "columns in a tab")
        check_limit(self.info.height * self.info.width, limits.MAX_TAB_CELLS, "cells in a tab")
        check_limit(self.info.formulas, limits.MAX_TAB_FORMULAS, "formulas in a tab")
        self.world.store.put(self._tabs, str(self.info.id), msgspec.to_builtins(self.info))

    def write(self, top: int, left: int, block: Block) -> None:
        self.write_rows(self.overlay({}, top, left, block))

    def overlay(
        self, draft: dict[int, list[Cell]], top: int, left: int, block: Block
    ) -> dict[int, list[Cell]]:
        """Add a block to a draft of whole rows, for `write_rows`."""
        width = max(map(len, block), default=0)
        check_limit(top + len(block), limits.MAX_ROWS, "rows in a tab")
        check_limit(left + width, limits.MAX_COLUMNS, "columns in a tab")
        check_limit((len(draft) + len(block)) * (left + width), limits.MAX_TAB_CELLS, "cells")
        for at, written in enumerate(block, start=top):
            cells = draft[at] if at in draft else draft.setdefault(at, list(self.cells(at)))
            cells += [BLANK] * (left + len(written) - len(cells))
            for column, cell in enumerate(written, start=left):
                if cell is not None:
                    cells[column] = cell.over(cells[column])
        return draft

    def write_rows(self, draft: Mapping[int, Sequence[Cell]]) -> None:
        """Replace whole rows, and declare what that changed."""
        old = {at: row for at in draft if (row := self.row(at))}
        continued = recognise(old, draft)
        if min(draft, default=_HEADER_ROWS) < _HEADER_ROWS:
            self._learn_names(draft)
        placed: dict[int, Row | None] = {}
        for at, cells in draft.items():
            row = continued.get(at) or Row(self.world.new_id().hex)
            self.declare(row, cells)
            cleared = () if any_filled(cells) else row.cells if row.filled else row.cleared
            kept = trimmed(cells)
            placed[at] = Row(row.id, kept, cleared) if kept or cleared else None
        surviving = {row.id for row in continued.values()}
        for row in old.values():
            if row.id not in surviving:
                self.declare(row, ())
        self._place(placed)

    def change_cells(self, area: Area, change: Callable[[Cell], Cell]) -> None:
        """Pass each stored cell of the area through `change`."""
        rows, columns = area.within(self.info.height, self.info.width)
        self.write_rows(
            {
                at: [change(cell) if c in columns else cell for c, cell in enumerate(cells)]
                for at in rows
                if (cells := self.cells(at))
            }
        )

    def declare(self, row: Row, after: Sequence[Cell]) -> None:
        for edit in row_edits(self.container, self.info.names, row.id, row.cells, after):
            self.world.effect(edit)

    def end_of_table(self, area: Area, height: int, width: int) -> tuple[int, int]:
        """Where a block of this size is appended to the table that `area` touches."""
        # gspread inserts rows or columns by making a gap, then appending at its first cell.
        gap = range(area.top, min(area.top + max(height, 1), self.info.height))
        if area.is_cell and not any(
            any_filled(self.cells(at)[area.left : area.left + width]) for at in gap
        ):
            return area.top, area.left
        header = self.cells(area.top) or self.cells(0)
        left, right = area.left, max(area.left + width, area.right or self.info.width)
        while left and cell_at(header, left).filled and cell_at(header, left - 1).filled:
            left -= 1
        while cell_at(header, right).filled:
            right += 1
        end = self.info.height
        while end > area.top and not any_filled(self.cells(end - 1)[left:right]):
            end -= 1
        return max(end, area.top), left

    def end_of_last_table(self, area: Area, end: int, left: int, width: int) -> tuple[int, int]:
        """The row after the last table that `area` touches above `end`, and its first column.

        An empty row ends a table, and so does an empty column past the `width` to be written.
        """
        right = max(area.right or self.info.width, area.left + width)

        def first_filled(at: int) -> int | None:
            nonlocal right
            cells = self.cells(at)
            while cell_at(cells, right).filled:
                right += 1
            return next((c for c, cell in enumerate(cells[left:right], left) if cell.filled), None)

        first_filled(area.top)  # The header may be wider than the range.
        below = min(area.bottom or end, end)
        while below > area.top and first_filled(below - 1) is None:
            below -= 1
        while below < end and first_filled(below) is not None:
            below += 1
        start = None
        for at in reversed(range(below)):
            if start == left or (column := first_filled(at)) is None:
                break
            start = column if start is None else min(start, column)
        return below, left if start is None else start

    def splice_rows(self, start: int, count: int) -> None:
        """Insert `count` empty rows, or delete as many if it is negative."""
        later = self.rows(start) if start < self.info.row_count else {}
        moved = {at + count: row for at, row in later.items() if at + count >= start}
        for at, row in later.items():
            if at + count < start:
                self.declare(row, ())
        self.info.row_count += count
        self._place({**dict.fromkeys(later), **moved})
        self._learn_names({})
        self.save()

    def splice_columns(self, start: int, count: int) -> None:
        end, gap = start + max(-count, 0), max(count, 0)
        self.info.column_count += count
        check_limit(self.info.column_count, limits.MAX_COLUMNS, "columns in a tab")
        if start < self.info.width:
            self.info.width = max(self.info.width + count, start)
        self.save()

        def spliced(cells: tuple[Cell, ...]) -> tuple[Cell, ...]:
            return trimmed(cells[:start] + (BLANK,) * gap + cells[end:])

        rows = self.rows()
        for row in rows.values():
            self.declare(row, [BLANK if start <= c < end else x for c, x in enumerate(row.cells)])
        names = self.info.names
        if start < len(names):
            self.info.names = names[:start] + ("",) * gap + names[end:]
        self._place({at: Row(r.id, spliced(r.cells), spliced(r.cleared)) for at, r in rows.items()})

    def reorder(self, sources: Mapping[int, int]) -> None:
        """Move whole rows, given as new position to old. No cell counts as changed."""
        placed: dict[int, Row | None] = {}
        for at, source in sources.items():
            row = self.row(source)
            cells = tuple(copied(cell, at - source, 0) for cell in row.cells) if row else ()
            placed[at] = replace(row, cells=cells) if row else None
        self._place(placed)

    def rewrite_formulas(self, rewrite: Callable[[str], str]) -> None:
        """Only a formula that loses its target counts as changed."""
        placed = {}
        for at, row in self.rows().items() if self.info.formulas else ():
            cells = [replace(c, value=rewrite(c.text)) if c.formula else c for c in row.cells]
            broken = [
                new if new.formula and new.text.count(BROKEN) > old.text.count(BROKEN) else old
                for old, new in zip(row.cells, cells, strict=True)
            ]
            self.declare(row, broken)
            placed[at] = replace(row, cells=tuple(cells))
        self._place(placed)

    def delete(self) -> None:
        for at, row in self.rows().items():
            self.declare(row, ())
            self.world.store.delete(self._rows, str(at))
        self.layout.set([])
        self.world.store.delete(self._tabs, str(self.info.id))

    def _header(self, draft: Mapping[int, Sequence[Cell]]) -> Sequence[Cell]:
        """The header's cells, once the draft is written."""
        top = (draft[at] if at in draft else self.cells(at) for at in range(_HEADER_ROWS))
        first = next(top)
        width = sum(cell.filled for cell in first)
        # An agent may write its header last, and the names that it gives are final.
        if not width and self.world.actor == "agent":
            return first
        second = next(top)
        if width > 2 or (width == 2 and any_filled(second)):
            return first
        table = [first, second, *top]
        return table[header_position(table)]

    def _learn_names(self, draft: Mapping[int, Sequence[Cell]]) -> None:
        before, after, names = self._header({}), self._header(draft), []
        for column, name in zip_longest(
            range(max(len(after), len(self.info.names))), self.info.names
        ):
            header = cell_at(after, column).text.strip()
            renamed = header != cell_at(before, column).text.strip()
            names.append(header if not name or (renamed and self.world.actor != "agent") else name)
        self.info.names = tuple(names)

    def _place(self, rows: Mapping[int, Row | None]) -> None:
        info = self.info
        for at, row in rows.items():
            old = self.row(at)
            # Python takes 1 and True for equal; their reprs differ.
            if row == old and repr(row) == repr(old):
                continue
            info.modified = self.world.stamp()
            info.formulas += _formulas_in(row) - _formulas_in(old)
            if row is None:
                self.world.store.delete(self._rows, str(at))
                continue
            _check_lengths(row)
            self.world.store.put(self._rows, str(at), msgspec.to_builtins(row))
            info.height = max(info.height, at + 1 if row.filled else 0)
            if row.cells and not row.filled:
                info.styled_height = max(info.styled_height, at + 1)
            info.width = max(info.width, len(row.cells))
        while info.height and not any_filled(self.cells(info.height - 1)):
            info.height -= 1
        info.row_count = max(info.row_count, info.height)
        info.column_count = max(info.column_count, info.width)
        self.save()


def copied(cell: Cell, down: int, across: int) -> Cell:
    return replace(cell, value=after_copy(cell.text, down, across)) if cell.formula else cell


def _formulas_in(row: Row | None) -> int:
    return sum(cell.formula for cell in row.cells) if row else 0


def _check_lengths(row: Row) -> None:
    for cell in row.cells:
        if cell.formula:
            check_limit(len(cell.text), limits.MAX_FORMULA_CHARACTERS, "characters in a formula")
        elif isinstance(cell.value, str):
            check_limit(len(cell.value), limits.MAX_CELL_CHARACTERS, "characters in a cell")
