"""The logs that grow by a row a day, in which a gap or a nought is the only sign of trouble."""

from collections.abc import Container
from datetime import timedelta

from .case import Case
from .records import Row

# The logs run through the billed period and the job's first ten days.
_LAST = 46
_CORRECTED = 0.03


def daily(
    case: Case,
    tab: str,
    key: str,
    gap: Container[int] = (),
    last: int = _LAST,
    idle: Container[int] = (),
) -> list[Row]:
    """A figure for each day of the period and since: none in the `gap`, and 0 when `idle`."""
    rng, rows = case.rng, []
    usual = rng.randint(900, 2400) if tab == "Till uploads" else rng.randint(50, 140)
    for offset in (each for each in range(last + 1) if each not in gap):
        figure = 0 if offset in idle else round(usual * rng.uniform(0.7, 1.3))
        rows.append(row := case.record(tab, case.on(offset), key, figure))
        # Everyday corrections, so that one which matters is one of many.
        if figure and row.entered >= case.rules.date(0) and rng.random() < _CORRECTED:
            case.correct(row, 3, figure + rng.randint(1, 9), row.entered + timedelta(4))
    return rows


def from_offset(first: int) -> range:
    """The offsets from this one to the end of a log."""
    return range(first, _LAST + 1)
