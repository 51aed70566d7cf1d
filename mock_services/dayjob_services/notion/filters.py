"""The filters and sorts of a database query."""

import operator
from collections.abc import Callable
from datetime import date, datetime, timedelta
from functools import partial
from typing import Any, Literal

from msgspec import Struct

from dayjob_services.core import InvalidError, Record, TooLargeError, World, no_such
from dayjob_services.notion.cells import Cells, is_blank
from dayjob_services.notion.columns import (
    CHOICES,
    EDITORS,
    STRINGS,
    TEXTS,
    TIMES,
    Columns,
    column_named,
)
from dayjob_services.notion.dates import has_time, read_date
from dayjob_services.notion.plain_values import api_form
from dayjob_services.notion.shapes import MAX_ITEMS, at_most, shaped
from dayjob_services.notion.tree import as_id
from dayjob_services.notion.users import Users

MAX_CONDITIONS = 500
MAX_NESTING = 2

Test = Callable[[Record], bool]
_Compare = Callable[[Any, Any], bool]

_NEGATIONS = {"does_not_equal": "equals", "does_not_contain": "contains"}
_TEXT: dict[str, _Compare] = {
    "equals": operator.eq,
    "contains": lambda text, part: part.casefold() in text.casefold(),
    "starts_with": lambda text, part: text.casefold().startswith(part.casefold()),
    "ends_with": lambda text, part: text.casefold().endswith(part.casefold()),
}
_NUMBER: dict[str, _Compare] = {
    "equals": operator.eq,
    "greater_than": operator.gt,
    "less_than": operator.lt,
    "greater_than_or_equal_to": operator.ge,
    "less_than_or_equal_to": operator.le,
}
_DATE: dict[str, _Compare] = {
    "equals": operator.eq,
    "after": operator.gt,
    "before": operator.lt,
    "on_or_after": operator.ge,
    "on_or_before": operator.le,
}
_PERIODS = {"week": 7, "month": 30, "year": 365}
_WINDOWS = ("this_week", *(f"{side}_{period}" for side in ("past", "next") for period in _PERIODS))


class _Sort(Struct, forbid_unknown_fields=True):
    property: str | None = None
    timestamp: Literal["created_time", "last_edited_time"] | None = None
    direction: Literal["ascending", "descending"] = "ascending"


def expand_filter(columns: list[Record], short: Record) -> Record:
    """`{column: value}` as a Notion filter. A Notion filter passes through."""
    names_target = "property" in short or "timestamp" in short
    if short.keys() & {"and", "or"} or (names_target and dict in map(type, short.values())):
        return short
    return {"and": [_expand(column_named(columns, name), value) for name, value in short.items()]}


def _expand(column: Record, value: Any) -> Record:
    kind = column["type"]
    if isinstance(value, list) and value:
        return {"or": [_expand(column, each) for each in value]}
    if isinstance(value, dict):
        condition = value.get(kind, value)
    elif is_blank(value):
        condition = {"is_empty": True}
    elif kind in ("number", "checkbox"):
        condition = {"equals": api_form(column, value)[kind]}
    else:
        is_list = kind in ("multi_select", "people", "relation", *EDITORS)
        condition = {"contains" if is_list else "equals": str(value)}
    return {"property": column["name"], kind: condition}


class Query:
    def __init__(
        self, world: World, users: Users, columns: Columns, cells: Cells, database: Record
    ) -> None:
        self._world = world
        self._users = users
        self._columns = columns
        self._cells = cells
        self._schema = database["columns"]
        self._conditions = 0

    def test(self, wanted: Any, depth: int = 0) -> Test:
        wanted = shaped(wanted, dict[str, Any], "filter")
        self._conditions += 1
        if self._conditions > MAX_CONDITIONS:
            raise TooLargeError(f"A filter has at most {MAX_CONDITIONS} conditions.")
        for word, combine in (("and", all), ("or", any)):
            if word in wanted:
                if len(wanted) > 1 or depth >= MAX_NESTING:
                    raise InvalidError(f"filter.{word} stands alone, and nests two levels at most.")
                parts = shaped(wanted[word], list, f"filter.{word}")
                return _combined(combine, [self.test(part, depth + 1) for part in parts])
        column = self._target(shaped(_only(wanted, "property", "timestamp"), _Sort, "filter"))
        keys = [key for key in wanted if key not in ("property", "timestamp", "type")]
        if len(keys) != 1 or _family(keys[0]) != _family(column["type"]):
            kind = column["type"]
            raise InvalidError(f"{column['name']} is a {kind}, so its filter needs the key {kind}.")
        where = f"filter.{keys[0]}"
        conditions = shaped(wanted[keys[0]], dict[str, Any], where)
        if not conditions:
            raise InvalidError(f"{where} needs a condition, such as equals or is_empty.")
        tests = [self._condition(column, name, each, where) for name, each in conditions.items()]
        return _combined(all, tests)

    def sort(self, rows: list[Record], sorts: Any) -> list[Record]:
        """Empty values come last in either direction, and ties stay in order of creation."""
        rules: list[_Sort] = shaped(sorts, list[_Sort], "sorts")
        at_most(MAX_ITEMS, rules, "sorts")
        for rule in reversed(rules):
            column = self._target(rule)
            blank = [row for row in rows if is_blank(self._cells.plain(row, column))]
            filled = [row for row in rows if not is_blank(self._cells.plain(row, column))]
            filled.sort(key=self._sort_key(column), reverse=rule.direction == "descending")
            rows = filled + blank
        return rows

    def _target(self, named: _Sort) -> Record:
        if named.timestamp:
            return {"name": named.timestamp, "type": named.timestamp}
        if named.property is None:
            raise InvalidError("Each filter and sort needs a property or a timestamp.")
        return column_named(self._schema, named.property)

    def _sort_key(self, column: Record) -> Callable[[Record], Any]:
        kind, plain = column["type"], partial(self._cells.plain, column=column)
        if _family(kind) == "date":
            return partial(self._start, column)
        if kind in CHOICES:
            rank = {each["name"]: place for place, each in enumerate(self._columns.options(column))}
            return lambda row: [rank[name] for name in _listed(plain(row))]
        return (lambda row: plain(row).casefold()) if _family(kind) == "text" else plain

    def _condition(self, column: Record, name: str, operand: Any, where: str) -> Test:
        plain = partial(self._cells.plain, column=column)
        if name in ("is_empty", "is_not_empty"):
            if operand is not True:
                raise InvalidError(f"{where}.{name} should be `true`.")
            return lambda row: is_blank(plain(row)) == (name == "is_empty")
        if name in _NEGATIONS:
            positive = self._condition(column, _NEGATIONS[name], operand, where)
            return lambda row: not positive(row)
        family, place = _family(column["type"]), f"{where}.{name[:80]}"
        if family == "date":
            within = self._date_test(name, operand, place)
            return lambda row: plain(row) is not None and within(self._start(column, row))
        if family == "text":
            compare, text = _pick(_TEXT, name), shaped(operand, str, place)
            return lambda row: compare(plain(row) or "", text)
        if family in ("number", "checkbox"):
            compare = _pick(_NUMBER if family == "number" else {"equals": operator.eq}, name)
            number = shaped(operand, int | float if family == "number" else bool, place)
            return lambda row: plain(row) is not None and compare(plain(row), number)
        _pick({"equals" if family in ("select", "status") else "contains": operator.eq}, name)
        names = _listed(shaped(operand, str | list[str], place))
        wanted = {self._member(family, each).strip().casefold() for each in names}
        return lambda row: any(each.strip().casefold() in wanted for each in _listed(plain(row)))

    def _member(self, family: str, name: str) -> str:
        if family == "people" and (person := self._users.find(name)):
            return person.address
        return as_id(name) or name if family == "relation" else name

    def _start(self, column: Record, row: Record) -> datetime:
        value = self._cells.stored(row, column)
        if column["type"] in TIMES:
            return self._world.when(value)
        return self._world.clock.localise(read_date(value["start"], "date", value["time_zone"]))

    def _date_test(self, name: str, operand: Any, where: str) -> Callable[[datetime], bool]:
        if name in _WINDOWS:
            first, last = _window(name, self._world.clock.now.date())
            return lambda time: first <= time.date() <= last
        compare = _pick(_DATE, name)
        limit = self._world.clock.localise(read_date(shaped(operand, str, where), where))
        if has_time(operand):
            return lambda time: compare(time, limit)
        return lambda time: compare(time.date(), limit.date())


def _combined(combine: Callable[[Any], bool], tests: list[Test]) -> Test:
    return tests[0] if len(tests) == 1 else lambda row: combine(test(row) for test in tests)


def _only(record: Record, *keys: str) -> Record:
    return {key: record[key] for key in keys if key in record}


def _family(kind: str) -> str:
    if kind in TEXTS or kind in STRINGS:
        return "text"
    return "date" if kind in TIMES else "people" if kind in EDITORS else kind


def _listed(value: Any) -> list[str]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _pick(conditions: dict[str, _Compare], name: str) -> _Compare:
    if name not in conditions:
        raise InvalidError(no_such("filter condition", name, [*conditions, "is_empty"]))
    return conditions[name]


def _window(name: str, today: date) -> tuple[date, date]:
    side, _, period = name.partition("_")
    if side == "this":
        monday = today - timedelta(days=today.weekday())
        return monday, monday + timedelta(days=6)
    length = timedelta(days=_PERIODS[period])
    return (today - length, today) if side == "past" else (today, today + length)
