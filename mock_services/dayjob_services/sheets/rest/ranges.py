"""The requests of a batch that name, protect, group, copy or move a range."""

import re
from collections.abc import Callable
from typing import Any, Literal

from msgspec import field
from msgspec.structs import replace

from dayjob_services.core import InvalidError, Record, UnsupportedError
from dayjob_services.sheets.cells import BLANK, Cell, cell_at
from dayjob_services.sheets.layout import GROUPS, Kind, Mark
from dayjob_services.sheets.rest.budget import Budget
from dayjob_services.sheets.rest.cell_data import update_mask
from dayjob_services.sheets.rest.masks import part_of
from dayjob_services.sheets.rest.messages import (
    DimensionRange,
    GridCoordinate,
    GridRange,
    Index,
    Message,
)
from dayjob_services.sheets.rest.objects import mark_object
from dayjob_services.sheets.spreadsheet import Spreadsheet
from dayjob_services.sheets.tab import Tab, copied

_NAME = re.compile(r"(?!(?:[a-z]{1,3}\d+|true|false)$)[a-z_]\w{0,249}", re.IGNORECASE)


class _NamedRange(Message):
    named_range_id: str = ""
    name: str = ""
    range: GridRange = field(default_factory=GridRange)


class _SetName(Message):
    named_range: _NamedRange
    fields: str = "*"


class _DeleteName(Message):
    named_range_id: str


class _ProtectedRange(Message):
    range: GridRange
    protected_range_id: Index | None = None
    description: str | None = None
    warning_only: bool = False
    requesting_user_can_edit: bool = True
    editors: dict[str, Any] | None = None


class _Protect(Message):
    protected_range: _ProtectedRange


class _Unprotect(Message):
    protected_range_id: Index


class _Group(Message):
    range: DimensionRange


class _CopyPaste(Message):
    source: GridRange
    destination: GridRange
    paste_type: Literal["PASTE_NORMAL", "PASTE_VALUES", "PASTE_FORMULA", "PASTE_FORMAT"] = (
        "PASTE_NORMAL"
    )
    paste_orientation: Literal["NORMAL"] = "NORMAL"


class _CutPaste(Message):
    source: GridRange
    destination: GridCoordinate
    paste_type: Literal["PASTE_NORMAL"] = "PASTE_NORMAL"


class Ranges:
    def __init__(self, book: Spreadsheet, budget: Budget) -> None:
        self._book, self._budget = book, budget

    def add_name(self, request: _SetName) -> Record:
        new = request.named_range
        key = new.named_range_id or self._book.world.new_id().hex[:12]
        taken = [each.settings for _, each in self._marks("namedRanges")]
        if not _NAME.fullmatch(new.name):
            raise InvalidError("A range's name has letters, digits and _, and is unlike a cell's.")
        if any(key == t["namedRangeId"] or new.name.lower() == t["name"].lower() for t in taken):
            raise InvalidError(f"The named range {new.name} exists already. Pick another name.")
        settings = {"namedRangeId": key, "name": new.name}
        return {"namedRange": self._add("namedRanges", new.range, settings)}

    def update_name(self, request: _SetName) -> None:
        new, mask = request.named_range, update_mask(request.fields, "name", "range")
        tab, old = self._remove("namedRanges", "namedRangeId", new.named_range_id)
        if part_of(mask, "name") is None:
            new = replace(new, name=old.settings["name"])
        if part_of(mask, "range") is None:
            new = replace(new, range=GridRange(tab.info.id, *old.areas[0]))
        self.add_name(_SetName(new))

    def delete_name(self, request: _DeleteName) -> None:
        self._remove("namedRanges", "namedRangeId", request.named_range_id)

    def protect(self, request: _Protect) -> Record:
        new = replace(request.protected_range, requesting_user_can_edit=True)
        if new.protected_range_id is None:
            new = replace(new, protected_range_id=self._book.world.new_id().int % 2**31)
        return {"protectedRange": self._add("protectedRanges", new.range, new.settings("range"))}

    def unprotect(self, request: _Unprotect) -> None:
        self._remove("protectedRanges", "protectedRangeId", request.protected_range_id)

    def group(self, request: _Group) -> Record:
        span, kind = request.range, GROUPS[request.range.dimension]
        tab = self._budget.laid_out(self._book, span.sheet_id)
        tab.layout.set([*tab.layout.marks(kind), Mark(kind, (span.area,))], kind)
        return {"dimensionGroups": [mark_object(tab, each) for each in tab.layout.marks(kind)]}

    def ungroup(self, request: _Group) -> None:
        span, kind = request.range, GROUPS[request.range.dimension]
        layout = self._budget.laid_out(self._book, span.sheet_id).layout
        groups, group = layout.marks(kind), Mark(kind, (span.area,))
        if group not in groups:
            raise InvalidError("No group has exactly this range. Give a whole group's.")
        groups.remove(group)
        layout.set(groups, kind)

    def copy(self, request: _CopyPaste) -> None:
        """A destination that is a multiple of the source is filled with copies of it."""
        source, target, kind = request.source.area, request.destination.area, request.paste_type
        block = self._cells(request.source, computed=kind == "PASTE_VALUES")
        tab = self._book.tab(request.destination.sheet_id)
        height, width = len(block), len(block[0])
        room = self._budget.reach(target, tab.info.row_count, tab.info.column_count)
        down, across = (
            size if space % size or not space else space
            for space, size in zip(room, (height, width), strict=True)
        )
        draft = tab.overlay({}, target.top, target.left, [[None] * across] * down)
        for row in range(down):
            for column in range(across):
                cell = copied(
                    block[row % height][column % width],
                    target.top - source.top + row - row % height,
                    target.left - source.left + column - column % width,
                )
                cells, at = draft[target.top + row], target.left + column
                cells[at] = _pasted(cell, cells[at], kind)
        tab.write_rows(draft)

    def cut(self, request: _CutPaste) -> None:
        block, area, to = self._cells(request.source), request.source.area, request.destination
        source, target = self._book.tab(request.source.sheet_id), self._book.tab(to.sheet_id)
        drafts: dict[Tab, dict[int, list[Cell]]] = {source: {}, target: {}}
        gap = [[BLANK] * len(row) for row in block]
        steps = (source, area.top, area.left, gap), (target, to.row_index, to.column_index, block)
        for tab, top, left, rows in steps:
            draft = tab.overlay(drafts[tab], top, left, [[None] * len(row) for row in rows])
            for at, row in enumerate(rows, start=top):
                for column, cell in enumerate(row, start=left):
                    draft[at][column] = _pasted(cell, draft[at][column], request.paste_type)
        has_formulas = any(tab.info.formulas for tab in self._book.tabs)
        for tab, draft in drafts.items():
            tab.write_rows(draft)
        # After the write, so that the refusal shows the edits it would have made.
        if has_formulas:
            raise UnsupportedError("Formulas cannot follow cells that are cut. Copy, then clear.")

    def _cells(self, grid_range: GridRange, *, computed: bool = False) -> list[list[Cell]]:
        tab = self._budget.swept(self._book, grid_range.sheet_id, computed=computed)
        area = grid_range.area
        down, across = self._budget.reach(area, tab.info.row_count, tab.info.column_count)
        if not (down and across):
            raise InvalidError("The source has no cell within the grid.")
        if computed:
            rows: list[Any] = self._book.shown(tab, area, seen=False)
            rows += [()] * (down - len(rows))
        else:
            rows = [tab.cells(area.top + at)[area.left :] for at in range(down)]
        return [[cell_at(row, column) for column in range(across)] for row in rows[:down]]

    def _marks(self, kind: Kind) -> list[tuple[Tab, Mark]]:
        tabs = [self._budget.laid_out(self._book, tab.info.id) for tab in self._book.tabs]
        return [(tab, mark) for tab in tabs for mark in tab.layout.marks(kind)]

    def _add(self, kind: Kind, grid_range: GridRange, settings: Record) -> Record:
        tab = self._budget.laid_out(self._book, grid_range.sheet_id)
        mark = Mark(kind, (grid_range.area,), settings)
        tab.layout.set([*tab.layout.marks(), mark])
        return mark_object(tab, mark)

    def _remove(self, kind: Kind, key: str, value: str | int) -> tuple[Tab, Mark]:
        for tab, mark in self._marks(kind):
            if mark.settings[key] == value:
                tab.layout.set([each for each in tab.layout.marks(kind) if each != mark], kind)
                return tab, mark
        raise InvalidError(f"No range has the {key} {str(value)[:80]}.")


def _pasted(new: Cell, old: Cell, kind: str) -> Cell:
    """Notes stay where they are."""
    if kind == "PASTE_NORMAL":
        return replace(new, note=old.note)
    if kind == "PASTE_FORMAT":
        return replace(old, pattern=new.pattern, style=new.style, typed="")
    return Cell(new.value, new.formula, new.pattern if new.typed else "", new.typed).over(old)


RANGES: dict[str, tuple[type[Message], Callable[[Ranges, Any], Record | None]]] = {
    "addNamedRange": (_SetName, Ranges.add_name),
    "updateNamedRange": (_SetName, Ranges.update_name),
    "deleteNamedRange": (_DeleteName, Ranges.delete_name),
    "addProtectedRange": (_Protect, Ranges.protect),
    "deleteProtectedRange": (_Unprotect, Ranges.unprotect),
    "addDimensionGroup": (_Group, Ranges.group),
    "deleteDimensionGroup": (_Group, Ranges.ungroup),
    "copyPaste": (_CopyPaste, Ranges.copy),
    "cutPaste": (_CutPaste, Ranges.cut),
}
