"""A row's identity, and what a change to a row means."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest

from msgspec import Struct

from dayjob_services.core import Edit
from dayjob_services.sheets.a1 import column_letters
from dayjob_services.sheets.cells import BLANK, Cell, any_filled, cell_at

_NAME = re.compile(r"[^\W\d_]|^\D+$|^(?:19|20)\d\d$")
"""A column is named by a word, a sign or a year."""


class Row(Struct, frozen=True, omit_defaults=True):
    """`cleared` is what an emptied row held, so that it is known again when it is written back."""

    id: str
    cells: tuple[Cell, ...] = ()
    cleared: tuple[Cell, ...] = ()

    @property
    def filled(self) -> bool:
        return any_filled(self.cells)

    @property
    def last_content(self) -> tuple[Cell, ...]:
        return self.cleared or self.cells


def label_of(cells: Sequence[Cell]) -> str:
    return cell_at(cells, 0).text


def header_position(table: Sequence[Sequence[Cell]]) -> int:
    """Which row is the header. Rows of one cell above a wider table are titles.

    So is a last row of two cells, if an empty row parts it from a header that is twice as wide.
    """
    filled = [at for at, row in enumerate(table) if any_filled(row)] or [0]
    widths = [sum(cell.filled for cell in row) for row in table if any_filled(row)]
    start = next((n for n, width in enumerate(widths) if width > 1), 0)
    is_pair = len(widths) > start + 1 and widths[start] == 2 and widths[start + 1] >= 4
    if is_pair and filled[start + 1] > filled[start] + 1:
        after = table[filled[start + 1]]
        if not start or all(_NAME.search(cell.text) for cell in after if cell.filled):
            start += 1
    if not start:
        return filled[0]
    at, is_wide = filled[start], widths[start] > 2
    is_apart = at > filled[start - 1] + 1
    is_table = sum(width > 1 for width in widths[start:]) > max(1, len(widths[start:]) / 2)
    # With no full rows below it, only its cells and its place tell a header from a list's entry.
    is_names = all(_NAME.search(cell.text) for cell in table[at] if cell.filled)
    is_header = is_table or (is_names and (is_wide or is_apart or len(widths) == 2))
    is_near_top = start <= (5 if is_apart else 3)
    return at if is_header and (is_near_top or (is_wide and is_apart)) else filled[0]


def recognise(old: Mapping[int, Row], new: Mapping[int, Sequence[Cell]]) -> dict[int, Row]:
    """The old row that each newly written one continues, by the new one's position.

    Scripts sort and filter a table by writing all of it back. So a row is known first by its
    whole content, then by its first cell, and only then by its position.
    """
    free = dict(old)
    found: dict[int, Row] = {}
    written = {at: cells for at, cells in new.items() if any_filled(cells)}
    by_content, by_label = defaultdict[object, deque[int]](deque), defaultdict(list)
    for at, row in old.items():
        if at in written and _content(row.last_content) == _content(written[at]):
            found[at] = free.pop(at)
        else:
            by_content[_content(row.last_content)].append(at)
    for at, cells in written.items():
        if at not in found and (twins := by_content.get(_content(cells))):
            found[at] = free.pop(twins.popleft())
    for at, row in free.items():
        by_label[label_of(row.last_content)].append(at)
    for at, cells in written.items():
        namesakes = by_label.get(label_of(cells), []) if label_of(cells) else []
        if at not in found and len(namesakes) == 1 and namesakes[0] in free:
            here = free[at].last_content if at in free else ()
            if _distance(free[namesakes[0]].last_content, cells) < _distance(here, cells):
                found[at] = free.pop(namesakes[0])
    for at, row in free.items():
        replaced = row.cleared and at in written and label_of(row.cleared) != label_of(written[at])
        if at not in found and not replaced:
            found[at] = row
    return found


def row_edits(
    container: str, names: Sequence[str], item: str, before: Sequence[Cell], after: Sequence[Cell]
) -> Iterator[Edit]:
    had, has = any_filled(before), any_filled(after)
    label = label_of(before) or label_of(after)
    if had and has:
        for column, (old, new) in enumerate(zip_longest(before, after, fillvalue=BLANK)):
            if not old.same_as(new):
                # A number format can round two different numbers to the same text.
                exact = old.text == new.text
                yield Edit(
                    kind="changed",
                    container=container,
                    item=item,
                    label=label,
                    field=_field(names, column),
                    before=str(old.value) if exact else old.text,
                    after=str(new.value) if exact else new.text,
                )
    elif had or has:
        yield Edit(
            kind="created" if has else "deleted",
            container=container,
            item=item,
            label=label,
            before=by_field(names, before) if had else None,
            after=by_field(names, after) if has else None,
        )


def by_field(names: Sequence[str], cells: Sequence[Cell]) -> dict[str, str]:
    """Every named column, and each other one that is filled. A repeated name gains its letter."""
    values: dict[str, str] = {}
    for column, (name, cell) in enumerate(zip_longest(names, cells)):
        if name or (cell and cell.filled):
            field = _field(names, column)
            key = f"{field} ({column_letters(column)})" if field in values else field
            values[key] = cell.text if cell else ""
    return values


def _field(names: Sequence[str], column: int) -> str:
    return (names[column] if column < len(names) else "") or column_letters(column)


def _content(cells: Sequence[Cell]) -> tuple[tuple[int, str], ...]:
    return tuple((column, cell.text) for column, cell in enumerate(cells) if cell.filled)


def _distance(first: Sequence[Cell], second: Sequence[Cell]) -> int:
    return sum(not a.same_as(b) for a, b in zip_longest(first, second, fillvalue=BLANK))
