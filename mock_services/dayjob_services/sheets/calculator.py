"""Computes one spreadsheet. It runs in a helper process, as an agent writes the formulas."""

from datetime import UTC
from itertools import groupby
from typing import Any

import formualizer

Place = tuple[str, int, int]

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
    if job["now"]:
        book.set_deterministic_clock(job["now"].replace(tzinfo=UTC), 0)
    for tab, rows in job["values"].items():
        book.add_sheet(tab)
        _load(book, tab, rows)
    results: dict[Place, Any] = {}
    for (tab, row, column), source in job["formulas"].items():
        try:
            book.set_formula(tab, row + 1, column + 1, source)
        except _ENGINE_ERRORS as error:
            failure = {"type": "Error", "kind": "Circ" if "#CIRC" in str(error) else "Error"}
            results[tab, row, column] = failure
            book.set_value(tab, row + 1, column + 1, failure)
    book.evaluate_all()
    for place in job["formulas"]:
        if place not in results:
            results |= _filled_by(book, place)
        if len(results) > job["most_cells"]:
            raise MemoryError
    return results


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
