"""What lies over ranges of a tab and holds no value: merges, sizes, names, a filter, rules."""

from typing import Any, Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from dayjob_services.core import World
from dayjob_services.sheets import limits
from dayjob_services.sheets.a1 import Area
from dayjob_services.sheets.limits import check_limit
from dayjob_services.sheets.references import Dimension

Kind = (
    Literal["merges", "basicFilter", "conditionalFormats", "bandedRanges"]
    | Literal["namedRanges", "protectedRanges", "rowGroups", "columnGroups"]
    | Dimension
)
GROUPS: dict[Dimension, Kind] = {"ROWS": "rowGroups", "COLUMNS": "columnGroups"}

_LAYOUTS = "google_sheets.layouts"


class Mark(Struct, frozen=True):
    """`settings` are in the API's form. A dimension as the kind sets sizes, or hides."""

    kind: Kind
    areas: tuple[Area, ...]
    settings: dict[str, Any] = msgspec.field(default_factory=dict)


class Layout:
    """A record of its own, so that writing a cell does not journal it again."""

    def __init__(self, world: World, key: str) -> None:
        self._store, self._key = world.store, key

    def marks(self, kind: Kind | None = None) -> list[Mark]:
        stored = (self._store.get(_LAYOUTS, self._key) or {}).get("marks", ())
        chosen = [each for each in stored if kind in (None, each["kind"])]
        return msgspec.convert(chosen, list[Mark])

    def set(self, marks: list[Mark], kind: Kind | None = None) -> None:
        """Replace the marks of one kind, or all of them."""
        marks = [each for each in self.marks() if kind not in (None, each.kind)] + marks
        check_limit(sum(len(each.areas) for each in marks), limits.MAX_MARKS, "styled ranges")
        content = msgspec.json.encode({"marks": marks})
        check_limit(len(content), limits.MAX_LAYOUT_BYTES, "bytes of rules in a tab")
        if marks:
            self._store.put(_LAYOUTS, self._key, msgspec.json.decode(content))
        elif self._store.get(_LAYOUTS, self._key):
            self._store.delete(_LAYOUTS, self._key)

    def splice(self, dimension: Dimension, start: int, count: int) -> None:
        """Follow `count` inserted rows or columns, or deleted ones if it is negative."""
        marks = []
        for mark in self.marks():
            moved = (_spliced(area, dimension, start, count) for area in mark.areas)
            if areas := tuple(area for area in moved if not area.is_empty):
                marks.append(replace(mark, areas=areas))
        self.set(marks)


def _spliced(area: Area, dimension: Dimension, start: int, count: int) -> Area:
    first, end = area.span(dimension == "ROWS")
    if first >= start and (first or end is not None):
        first = max(first + count, start)
    if end is not None and end > start:
        end = max(end + count, start)
    if dimension == "ROWS":
        return area._replace(top=first, bottom=end)
    return area._replace(left=first, right=end)
