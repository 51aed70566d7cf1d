"""Tables whose rows know where they came from."""

import math
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import cached_property
from typing import Any, TypeGuard, TypeVar

from dayjob.grading.amounts import is_long_id, number_readings
from dayjob.grading.spelling import column_key, date_readings, label, times_in, truth, zone_in
from dayjob.grading.verdict import CheckFailed

_T = TypeVar("_T")
Line = tuple[int, Sequence[str]]
"""A line's number and its cells."""


class AmbiguousCell(CheckFailed):
    """A cell that can be read in two ways."""


class Grid:
    """The header and lines that a table's rows share."""

    def __init__(
        self, name: str, header: Sequence[str], lines: Sequence[Line], separator: str = ""
    ) -> None:
        self.name, self.header, self.lines, self.separator = name, header, lines, separator
        self._notations: dict[tuple[object, str], set[str]] = {}

    @cached_property
    def places(self) -> dict[str, list[int]]:
        places: dict[str, list[int]] = {}
        for place, column in enumerate(self.header):
            if key := column_key(column):
                places.setdefault(key, []).append(place)
        return places

    def find(self, column: str) -> list[int]:
        if places := self.places.get(column_key(column)):
            return places
        known = shorten(", ".join(filter(None, self.header)), 300)
        message = f"{self.name} has no column {column!r}. Its columns are: {known}"
        for number, cells in self.lines[:5]:
            if column_key(column) in filter(None, map(column_key, cells)):
                message += (
                    f". If {'line' if self.separator else 'row'} {number} is the header, "
                    "remove what is above it, or read the table with columns="
                )
                break
        raise CheckFailed(message)

    def notations(self, column: str, read: Callable[[str], Mapping[str, object]]) -> set[str]:
        """The notations that fit every readable cell of a column."""
        if (read, column) not in self._notations:
            place = self.find(column)[0]
            fits = [set(read(cells[place])) for _, cells in self.lines if place < len(cells)]
            self._notations[read, column] = set.intersection(*filter(None, fits))
        return self._notations[read, column]


class Row(Mapping[str, str]):
    """Cells as text, by column name in any case and spacing. A short row has empty cells."""

    def __init__(self, grid: Grid, line: int, cells: Sequence[str]) -> None:
        self._grid, self._cells = grid, cells
        self.file, self.line = grid.name, line

    @property
    def place(self) -> str:
        """Such as `triage.csv line 4`."""
        return f"{self.file} {'line' if self._grid.separator else 'row'} {self.line}"

    def __getitem__(self, column: str) -> str:
        places = self._grid.find(column)
        if self._overflows and places != [0]:
            mark = self._grid.separator
            way_out = "Write \\| in" if mark == "|" else "Put quotes around"
            raise AmbiguousCell(
                f"{self.place} has {len(self._cells)} cells under {len(self._grid.header)} "
                f"columns. {way_out} a cell that holds {mark!r}"
            )
        first, *others = (self._cells[at] if at < len(self._cells) else "" for at in places)
        if any(label(other) != label(first) for other in others):
            raise AmbiguousCell(f"{self.place}: the columns named {column!r} disagree. Keep one")
        return first

    def __iter__(self) -> Iterator[str]:
        return (self._grid.header[places[0]] for places in self._grid.places.values())

    def __len__(self) -> int:
        return len(self._grid.places)

    def __contains__(self, column: object) -> bool:
        return isinstance(column, str) and column_key(column) in self._grid.places

    def __repr__(self) -> str:
        return f"<{self.place}: {list(self._cells)}>"

    def get(self, column: str, default: Any = None) -> Any:
        return self[column] if column in self else default  # noqa: SIM401

    def number(self, column: str) -> float:
        """The cell as a number. Fails the check if it is none, or could be two."""
        # Semicolons are what spreadsheets write where the comma is the decimal mark.
        usual = None if self._grid.separator == ";" else "decimal point"
        return self._read(column, number_readings, "a number", usual)

    def date(self, column: str) -> datetime:
        """The cell as a wall-clock time. Fails the check if it is no date, or could be two."""
        return self._read(column, date_readings, "a date", None)

    def holds(self, column: str, wanted: object) -> bool:
        """Whether the whole cell is this text, number, date, time or truth value, or in a set."""
        if _is_choice(wanted):
            return any(self.holds(column, each) for each in wanted)
        cell = self[column]
        if isinstance(wanted, bool):
            return truth(cell) is wanted
        if is_long_id(wanted):
            return re.sub(r"[.,]0{1,2}$|[.,' ]", "", label(cell)) == f"{Decimal(wanted):.0f}"
        if isinstance(wanted, int | float | Decimal):
            return bool(number_readings(cell)) and _is_same_number(self.number(column), wanted)
        if isinstance(wanted, datetime):
            return bool(date_readings(cell)) and not self._time_after(column, wanted)
        if isinstance(wanted, date):
            return bool(date_readings(cell)) and self.date(column).date() == wanted
        if isinstance(wanted, time):
            return times_in(label(cell)) == [wanted]
        return label(cell) == label(cell_text(wanted))

    def _time_after(self, column: str, moment: datetime) -> timedelta:
        """Between instants where both have a zone, and else between wall clocks."""
        if moment.tzinfo and (zone := zone_in(self[column])):
            return self.date(column).replace(tzinfo=zone) - moment
        return self.date(column) - moment.replace(tzinfo=None)

    def _matches(self, cells: Mapping[str, object]) -> bool:
        """Ambiguity fails the check only in a row that could be the wanted one."""
        doubt = None
        for column, wanted in cells.items():
            try:
                if not self.holds(column, wanted):
                    return False
            except AmbiguousCell as ambiguity:
                if self._overflows and self._lacks(wanted):
                    return False
                doubt = ambiguity
        if doubt:
            raise doubt
        return True

    def _lacks(self, wanted: object) -> bool:
        if _is_choice(wanted):
            return all(map(self._lacks, wanted))
        whole = isinstance(wanted, str) and self._grid.separator not in wanted
        return whole and label(str(wanted)) not in map(label, self._cells)

    @property
    def _overflows(self) -> bool:
        return bool(self._grid.separator) and any(self._cells[len(self._grid.header) :])

    def _read(
        self, column: str, read: Callable[[str], Mapping[str, _T]], kind: str, usual: str | None
    ) -> _T:
        readings = read(self[column])
        found = f"{self.place}: {column} is {shorten(self[column])!r}"
        if not readings:
            raise CheckFailed(f"{found}, which is not {kind}")
        if len(set(readings.values())) == 1:
            return next(iter(readings.values()))
        fitting = self._grid.notations(column, read)
        if len(fitting) == 1:
            return readings[next(iter(fitting))]
        if usual in fitting:
            return readings[usual]
        ways = " or ".join(f"{value} ({notation})" for notation, value in readings.items())
        raise AmbiguousCell(f"{found}, which could be {ways}. Write it in one clear way")


class Table:
    """Rows in the order of their source."""

    def __init__(self, grid: Grid, rows: Iterable[Row] | None = None) -> None:
        self._grid = grid
        self.name = grid.name
        self.columns = [column for column in grid.header if column]
        self.rows = [Row(grid, *line) for line in grid.lines] if rows is None else list(rows)

    @classmethod
    def of(cls, name: str, rows: Iterable[Mapping[str, object] | Sequence[object]]) -> "Table":
        """A table of dicts, or of lists whose first is the header, as a sheet gives them."""
        given = list(rows)
        records = [row for row in given if isinstance(row, Mapping)]
        if records:
            header = list(dict.fromkeys(column for record in records for column in record))
            values = [[record.get(column) for column in header] for record in records]
        else:
            header, values = [*map(cell_text, given[0])] if given else [], [*map(list, given[1:])]
        texts = enumerate(([*map(cell_text, row)] for row in values), 1 if records else 2)
        return cls(Grid(name, header, [line for line in texts if any(line[1])]))

    def __iter__(self) -> Iterator[Row]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, position: int) -> Row:
        return self.rows[position]

    def cells(self) -> list[list[str]]:
        """The header and the rows as they were written, with unnamed and surplus cells."""
        kept = {row.line for row in self.rows}
        lines = (cells for line, cells in self._grid.lines if line in kept)
        return [list(cells) for cells in (self._grid.header, *lines)]

    def where(self, **cells: object) -> "Table":
        """The rows whose whole cells have these values. A set of values means any of them."""
        return Table(self._grid, (row for row in self.rows if row._matches(cells)))

    def one(self, **cells: object) -> Row:
        """The only such row. Fails the check if there is none, or more than one."""
        rows = self.where(**cells).rows
        if len(rows) == 1:
            return rows[0]
        sought = " and ".join(f"{column} {describe(value)}" for column, value in cells.items())
        sought = sought and f" with {sought}"
        if not rows:
            raise CheckFailed(f"{self.name} has no row{sought}")
        lines = shorten(", ".join(str(row.line) for row in rows))
        raise CheckFailed(f"{self.name} has {len(rows)} rows{sought} (at {lines}), expected one")


def cell_text(value: object) -> str:
    """A typed value as a spreadsheet would export it."""
    if isinstance(value, list | tuple):
        return ", ".join(map(cell_text, value))
    if isinstance(value, datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, float):
        return f"{value:.15g}"
    return "" if value is None else str(value).strip()


def describe(wanted: object) -> str:
    """Expected values, for a reason: `open or investigating`."""
    if isinstance(wanted, set | frozenset):
        return " or ".join(sorted(map(describe, wanted)))
    if _is_choice(wanted):
        return " or ".join(map(describe, wanted))
    return cell_text(wanted) or "empty"


def _is_same_number(found: float, wanted: float | Decimal) -> bool:
    """A sum may be off in its last digit. A long order number may not."""
    return math.isclose(found, wanted, rel_tol=1e-14) and abs(found - float(wanted)) < 0.5


def _is_choice(wanted: object) -> TypeGuard[Collection[object]]:
    return isinstance(wanted, Collection) and not isinstance(wanted, str | bytes)


def shorten(text: str, length: int = 120) -> str:
    return text if len(text) <= length else f"{text[: length - 1]}…"
