"""Hold one cell to an expectation, and say why it fell short."""

import re
from collections.abc import Collection
from datetime import date, datetime
from decimal import Decimal

from dayjob.grading.rows import Row, describe, shorten
from dayjob.grading.spelling import label
from dayjob.grading.text import Phrase, mentions
from dayjob.grading.verdict import CheckFailed, Verdict

_Bound = float | Decimal | date
_ROUNDING = 1e-9


def expect(
    row: Row,
    column: str,
    *,
    equals: object = None,
    one_of: Collection[object] | None = None,
    none_of: Collection[object] | None = None,
    near: float | Decimal | None = None,
    within: float | Decimal | None = None,
    at_least: _Bound | None = None,
    at_most: _Bound | None = None,
    matches: str | None = None,
    mentioning: Phrase | None = None,
    filled: bool | None = None,
) -> Verdict:
    """Whether the whole cell meets every expectation given. `within` defaults to 1% of `near`."""
    if isinstance(one_of, str) or isinstance(none_of, str):
        raise TypeError("one_of and none_of take a set of values. For one value use equals.")
    tests: list[tuple[bool, str]] = []
    try:
        cell = row[column]
        if equals is not None:
            tests.append((row.holds(column, equals), describe(equals)))
        if one_of is not None:
            tests.append((row.holds(column, [*one_of]), describe(set(one_of))))
        if none_of is not None:
            tests.append((not row.holds(column, [*none_of]), f"not {describe(set(none_of))}"))
        if near is not None:
            margin = abs(float(near)) / 100 if within is None else float(within)
            close = abs(row.number(column) - float(near)) <= margin + _ROUNDING
            tests.append((close, f"{describe(near)} ± {margin:g}"))
        if at_least is not None:
            tests.append((_excess(row, column, at_least) >= 0, f"at least {describe(at_least)}"))
        if at_most is not None:
            tests.append((_excess(row, column, at_most) <= 0, f"at most {describe(at_most)}"))
    except CheckFailed as failure:
        return Verdict(False, str(failure))
    if matches is not None:
        fits = any(re.fullmatch(matches, text, re.IGNORECASE) for text in (cell, label(cell)))
        tests.append((fits, f"the form {matches}"))
    if mentioning is not None:
        tests.append((bool(mentions(cell, mentioning)), f"a mention of {describe(mentioning)}"))
    if filled is not None:
        tests.append((bool(label(cell)) == filled, "a value" if filled else "empty"))
    if not tests:
        raise TypeError("expect() has nothing to expect. Give it equals=, one_of= or another.")
    found = f"{row.place}: {column} is {repr(shorten(cell)) if cell else 'empty'}"
    missed = " and ".join(expected for met, expected in tests if not met)
    return Verdict(not missed, f"{found}, expected {missed}" if missed else found)


def _excess(row: Row, column: str, bound: _Bound) -> float:
    if isinstance(bound, datetime):
        return row._time_after(column, bound).total_seconds()
    if isinstance(bound, date):
        return (row.date(column).date() - bound).days
    return row.number(column) - float(bound)
