"""The results of a spreadsheet's formulas, at the story's time. They are never stored."""

import math
import pickle
import re
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from typing import Any

from dayjob_services.core import World
from dayjob_services.core.limited import OverLimitError, run_limited
from dayjob_services.core.waiting import result_of
from dayjob_services.sheets import limits
from dayjob_services.sheets.cells import BLANK, Cell, moment_of, whole
from dayjob_services.sheets.entry import temporal_cell
from dayjob_services.sheets.references import with_ranges
from dayjob_services.sheets.tab import Tab

Results = dict[str, dict[int, dict[int, Cell]]]
"""Computed cells by tab title, row and column."""

_READS_CLOCK = re.compile(r"\b(TODAY|NOW)\b", re.IGNORECASE)
_ERRORS = {
    "Div": "#DIV/0!",
    "Na": "#N/A",
    "Calc": "#N/A",
    "Name": "#NAME?",
    "NImpl": "#NAME?",
    "Null": "#NULL!",
    "Num": "#NUM!",
    "Value": "#VALUE!",
    "Ref": "#REF!",
    "Circ": "#REF!",
    "Spill": "#REF!",
}


def compute(world: World, tabs: Sequence[Tab], now: datetime, names: dict[str, str]) -> Results:
    """`names` has the range of each name, in lower case."""
    values: dict[str, list[list[Any]]] = {}
    formulas: dict[tuple[str, int, int], str] = {}
    for tab in tabs:
        grid = values[tab.info.title] = [[None] * tab.info.width for _ in range(tab.info.height)]
        for at, row in tab.rows().items():
            for column, cell in enumerate(row.cells):
                if cell.formula:
                    formulas[tab.info.title, at, column] = with_ranges(cell.text, names)
                elif cell.filled:
                    grid[at][column] = _input(cell)
    timed = any(map(_READS_CLOCK.search, formulas.values()))
    job = {
        "values": values,
        "formulas": formulas,
        "now": now.replace(tzinfo=None) if timed else None,
        "seed": world.seed % 2**63,
        "most_cells": limits.MAX_CALL_CELLS,
    }
    computed = _remembered(pickle.dumps(job)) or dict.fromkeys(formulas, Cell("#ERROR!"))
    results: Results = {}
    for (title, at, column), cell in computed.items():
        results.setdefault(title, {}).setdefault(at, {})[column] = cell
    return results


@lru_cache(maxsize=16)
def _remembered(job: bytes) -> dict[tuple[str, int, int], Cell] | None:
    return result_of(_calculate, job)


def _calculate(job: bytes) -> dict[tuple[str, int, int], Cell] | None:
    """`None` if the formulas went past a limit."""
    try:
        return run_limited(_cells, job, cpu_seconds=limits.FORMULA_CPU_SECONDS)
    except OverLimitError:
        return None


def _cells(job: bytes) -> dict[tuple[str, int, int], Cell] | None:
    # Only a helper loads the engine.
    from dayjob_services.sheets.calculator import calculate

    values = calculate(pickle.loads(job))
    return None if values is None else {place: _output(value) for place, value in values.items()}


def _input(cell: Cell) -> Any:
    # A date goes in as one, so that the engine knows `A1 + 30` for a date.
    moment = cell.is_date and moment_of(cell.number or 0)
    return moment or (float(cell.number) if cell.number is not None else cell.value)


def _output(value: Any) -> Cell:
    if isinstance(value, str | bool):
        return Cell(value)
    if isinstance(value, int | float):
        return Cell(whole(value) if math.isfinite(value) else "#NUM!")
    if isinstance(value, date | time | timedelta):
        return temporal_cell(value)
    if isinstance(value, dict):
        return Cell(_ERRORS.get(value.get("kind", ""), "#ERROR!"))
    return BLANK
