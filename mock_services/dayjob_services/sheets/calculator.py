"""Computes one spreadsheet. It runs in a helper process, as an agent writes the formulas."""

import re
from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial
from itertools import groupby
from typing import Any

import formualizer

from dayjob_services.sheets.cells import moment_of, serial_of
from dayjob_services.sheets.dialect import for_engine, outer_function
from dayjob_services.sheets.each_cell import each_cell
from dayjob_services.sheets.functions import FUNCTIONS, call_for_engine
from dayjob_services.sheets.query import query

Place = tuple[str, int, int]

_OURS: dict[str, Callable[..., Any]] = {**FUNCTIONS, "QUERY": query, "EACH_CELL": each_cell}
_USUAL_ROWS = 1000
_MOVES_ROWS = re.compile(r"\b(ARRAY_CONSTRAIN|FILTER|FLATTEN|QUERY|SORTN?)\(", re.IGNORECASE)
# The engine gives these functions' dates as bare numbers.
_MAKES_DATE = {"DATEVALUE", "EDATE", "EOMONTH", "WORKDAY", "WORKDAY.INTL"}
_LOOKS_UP = {"HLOOKUP", "INDEX", "LOOKUP", "UNIQUE", "VLOOKUP", "XLOOKUP"}
_EXTREME_OF_CELLS = re.compile(
    r"""=\s*(MAX|MIN|MAXIFS|MINIFS|LARGE|SMALL)\((?>(?:'[^']*'|"[^"]*"|[\w\s$!:,.])*)\)\s*""",
    re.IGNORECASE,
)
_ENGINE_ERRORS = (RuntimeError, MemoryError, formualizer.ExcelEvaluationError)


def calculate(job: dict[str, Any]) -> dict[Place, Any] | None:
    """Each computed cell's value, or `None` if the engine gave up."""
    try:
        return _evaluate(job)
    except BaseException as error:
        # A panic in the engine has a class that cannot be imported.
        if isinstance(error, Exception) and not isinstance(error, _ENGINE_ERRORS):
            raise
        return None


def _evaluate(job: dict[str, Any]) -> dict[Place, Any]:
    settings = formualizer.EvaluationConfig()
    settings.enable_parallel = False
    settings.workbook_seed = job["seed"]
    mode = formualizer.WorkbookMode.Ephemeral
    book = formualizer.Workbook(config=formualizer.WorkbookConfig(mode=mode, eval_config=settings))
    for name, function in _OURS.items():
        book.register_function(
            name, partial(call_for_engine, function), allow_override_builtin=True
        )
    if job["now"]:
        book.set_deterministic_clock(job["now"].replace(tzinfo=UTC), 0)
    for tab, rows in job["values"].items():
        book.add_sheet(tab)
        _load(book, tab, rows)
    results: dict[Place, Any] = {}
    height = max(_USUAL_ROWS, *map(len, job["values"].values()))
    for (tab, row, column), source in job["formulas"].items():
        try:
            book.set_formula(tab, row + 1, column + 1, for_engine(source, height))
        except _ENGINE_ERRORS as error:
            failure = {"type": "Error", "kind": "Circ" if "#CIRC" in str(error) else "Error"}
            results[tab, row, column] = failure
            book.set_value(tab, row + 1, column + 1, failure)
    book.evaluate_all()
    moving = {place for place, source in job["formulas"].items() if _passes_values(source)}
    dates = _dates_by_serial(job["values"]) if moving else {}
    for place, source in job["formulas"].items():
        if place not in results:
            makes_date = outer_function(source) in _MAKES_DATE
            for at, value in _filled_by(book, place).items():
                if type(value) in (int, float) and (makes_date or place in moving):
                    value = (moment_of(value) if makes_date else dates.get(value)) or value
                results[at] = value
        if len(results) > job["most_cells"]:
            raise MemoryError
    return results


def _passes_values(formula: str) -> bool:
    """Whether its results are cells' own values."""
    picks = outer_function(formula) in _LOOKS_UP or _EXTREME_OF_CELLS.fullmatch(formula)
    return bool(picks or _MOVES_ROWS.search(formula))


def _dates_by_serial(tabs: dict[str, list[list[Any]]]) -> dict[float, datetime]:
    """Functions get dates as bare numbers. One that the cells hold only as a date was one."""
    held = {value for rows in tabs.values() for row in rows for value in row}
    dates = {serial_of(each): each for each in held if isinstance(each, datetime)}
    return {serial: each for serial, each in dates.items() if serial not in held}


def _load(book: formualizer.Workbook, tab: str, rows: list[list[Any]]) -> None:
    """A cell that was set to empty hides what spills into it, so only filled runs are set."""
    for column, values in enumerate(zip(*rows, strict=True), start=1):
        row = 1
        for empty, cells in groupby(values, lambda value: value is None):
            run = [[value] for value in cells]
            if not empty:
                book.set_values_batch(tab, row, column, run)
            row += len(run)


def _filled_by(book: formualizer.Workbook, place: Place) -> dict[Place, Any]:
    """The formula's own cell, and those that an array result spills into."""
    tab, top, left = place
    quoted = tab.replace("'", "''")
    # A reference with no sheet prints as "!B3".
    address = f"'{quoted}'{formualizer.CellRef('', top + 1, left + 1, False, False)}"
    spill = book.inspect_cell(address, include_values=False).to_dict()["cell"]["spill"]
    bottom, right = top + 1, left + 1
    if spill and spill["extent"]:
        corner = formualizer.CellRef.from_string(spill["extent"].rpartition(":")[2], "s")
        bottom, right = corner.row, corner.col
    return {
        (tab, row, column): book.get_value(tab, row + 1, column + 1)
        for row in range(top, bottom)
        for column in range(left, right)
    }
