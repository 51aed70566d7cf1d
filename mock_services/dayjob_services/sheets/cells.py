"""What a cell holds and how it reads."""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

Value = str | int | float | bool

_EPOCH = datetime(1899, 12, 30)
_LAYOUT = re.compile(r'("[^"]*"|\\.)|\[\$([^\[\]-]*)[^\[\]]*\]|[_*].|\[[A-Za-z]{3,}\]')
_LONGEST_PATTERN = 255
_LITERAL_IN_PATTERN = re.compile(r'"[^"]*"|\[[^\[\]]*\]|[\\_*].')


class Cell(Struct, frozen=True, omit_defaults=True):
    """With `formula`, the value is its source. `pattern` is a number format.

    `typed` is how a date or an amount was typed. Its pattern came from that text, and goes when
    the cell is overwritten; any other pattern stays. So do `style`, the JSON of its font,
    colours and the like, `validation`, the JSON of its dropdown or other rule, and `note`.
    """

    value: Value = ""
    formula: bool = False
    pattern: str = ""
    typed: str = ""
    style: str = ""
    validation: str = ""
    note: str = ""

    @property
    def filled(self) -> bool:
        return self.value != ""

    @property
    def number(self) -> float | None:
        return None if isinstance(self.value, str | bool) else self.value

    @property
    def is_date(self) -> bool:
        codes = _LITERAL_IN_PATTERN.sub("", self.pattern).lower()
        return self.number is not None and any(code in codes for code in "ymdhs")

    @property
    def text(self) -> str:
        if isinstance(self.value, str):
            return self.value
        if isinstance(self.value, bool):
            return str(self.value).upper()
        if self.typed:
            return self.typed
        formatted = self.pattern not in ("", "@") and format_number(self.value, self.pattern)
        return formatted or f"{self.value:.15g}".upper()

    def over(self, old: "Cell") -> "Cell":
        """This cell, once it is written where `old` was."""
        if not old.pattern or old.typed or (self.pattern and not self.typed):
            if not (old.style or old.validation or old.note):
                return self
            return replace(self, style=old.style, validation=old.validation, note=old.note)
        return replace(old, value=self.value, formula=self.formula)

    def same_as(self, other: "Cell") -> bool:
        """Whether a person would say so: the text "5" and the number 5 are the same."""
        if self.number is not None and other.number is not None:
            return self.number == other.number
        return self.formula == other.formula and self.text == other.text


BLANK = Cell()


def cell_at(cells: Sequence[Cell], column: int) -> Cell:
    return cells[column] if column < len(cells) else BLANK


def any_filled(cells: Iterable[Cell]) -> bool:
    return any(cell.filled for cell in cells)


def trimmed(cells: Sequence[Cell]) -> tuple[Cell, ...]:
    end = len(cells)
    while end and cells[end - 1] == BLANK:
        end -= 1
    return tuple(cells[:end])


def whole(number: float) -> float:
    """3.0 as 3, which is how JSON clients get it from Sheets."""
    return int(number) if abs(number) < 1e15 and number == int(number) else float(number)


def serial_of(moment: datetime) -> float:
    return whole((moment.replace(tzinfo=None) - _EPOCH) / timedelta(days=1))


def moment_of(serial: float) -> datetime | None:
    """`None` outside the years on which all spreadsheet programs agree."""
    return _EPOCH + timedelta(days=serial) if 61 <= serial < 2_958_465 else None


@lru_cache(maxsize=2**16, typed=True)
def format_number(number: float, pattern: str) -> str | None:
    """A number in a format such as `$#,##0.00` or `d mmm yyyy`; `None` if that cannot show it."""
    # The engine drops the exponent of a scientific format.
    if len(pattern) > _LONGEST_PATTERN or "E+" in pattern.upper():
        return None
    import formualizer

    # Padding, colours and locales only affect how a cell is drawn.
    pattern = _LAYOUT.sub(lambda match: match[1] or (f'"{match[2]}"' if match[2] else ""), pattern)
    for_numbers = ";".join(pattern.split(";")[:2]).replace('"', '""')
    settings = formualizer.EvaluationConfig()
    settings.enable_parallel = False
    workbook = formualizer.Workbook(config=formualizer.WorkbookConfig(eval_config=settings))
    workbook.add_sheet("s")
    workbook.set_formula("s", 1, 1, f'=TEXT({number!r},"{for_numbers}")')
    text = workbook.evaluate_cell("s", 1, 1)
    return text.strip() if isinstance(text, str) else None
