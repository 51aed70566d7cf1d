"""Apply a function of single values to each cell of a range. The engine takes only the first."""

from typing import Any

import formualizer

from dayjob_services.sheets.a1 import column_letters
from dayjob_services.sheets.functions import Grid, grid_of

_OF_SINGLE_VALUES = (
    "ABS CEILING CONCAT DATEDIF DATEVALUE DAY EXACT FIND FLOOR HOUR INT ISBLANK ISERROR ISEVEN "
    "ISNA ISNUMBER ISODD ISTEXT LEFT LEN LOWER MID MINUTE MOD MONTH NOT POWER PROPER RIGHT ROUND "
    "ROUNDDOWN ROUNDUP SEARCH SIGN SQRT SUBSTITUTE TEXT TRIM UPPER VALUE WEEKDAY WEEKNUM YEAR"
)
WHOLE_ARGUMENTS: dict[str, tuple[int, ...]] = {
    **dict.fromkeys(_OF_SINGLE_VALUES.split(), ()),
    **dict.fromkeys(("HLOOKUP", "MATCH", "VLOOKUP"), (1,)),
    "COUNTIF": (0,),
    "SUMIF": (0, 2),
}
"""The functions that are applied so, and which of their arguments stay a range."""


def each_cell(name: str, *arguments: Any) -> Any:
    """A function may not use the workbook that calls it, so this computes in one of its own."""
    grids, whole = list(map(grid_of, arguments)), WHOLE_ARGUMENTS[name]
    spread = [grid for at, grid in enumerate(grids) if at not in whole]
    height, width = max(map(len, spread)), max(len(grid[0]) for grid in spread)
    settings = formualizer.EvaluationConfig()
    settings.enable_parallel = False
    book = formualizer.Workbook(config=formualizer.WorkbookConfig(eval_config=settings))
    book.add_sheet("out")
    for at, grid in enumerate(grids):
        book.add_sheet(f"in_{at}")
        book.set_values_batch(f"in_{at}", 1, 1, grid)

    def reference(at: int, grid: Grid, row: int, column: int) -> str:
        if at in whole:
            return f"in_{at}!A1:{column_letters(len(grid[0]) - 1)}{len(grid)}"
        # A single row or column is repeated, and a range that is shorter has blanks.
        row, column = row * (len(grid) > 1), column * (len(grid[0]) > 1)
        return f"in_{at}!{column_letters(column)}{row + 1}"

    def formula(row: int, column: int) -> str:
        given = ",".join(reference(at, grid, row, column) for at, grid in enumerate(grids))
        return f"={name}({given})"

    formulas = [[formula(row, column) for column in range(width)] for row in range(height)]
    book.set_formulas_batch("out", 1, 1, formulas)
    book.evaluate_all()
    rows = [[book.get_value("out", r + 1, c + 1) for c in range(width)] for r in range(height)]
    return rows[0][0] if height == width == 1 else rows
