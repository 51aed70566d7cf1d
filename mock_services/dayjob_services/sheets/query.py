"""`QUERY`. Its language is translated word by word to SQL, and SQLite runs that in memory.

Only known words pass, and text is bound as parameters. Anything else is a `ValueError`.
"""

import re
import sqlite3
from collections import Counter
from contextlib import closing
from datetime import datetime
from typing import Any

from dayjob_services.sheets.a1 import column_index
from dayjob_services.sheets.cells import moment_of, serial_of
from dayjob_services.sheets.functions import Grid, grid_of, text_of

_TOKEN = re.compile(
    r"""(?:date|datetime|timestamp)\s*(?:'[^']*'|"[^"]*")|'[^']*'|"[^"]*"|`\w+`"""
    r"|(?:group|order)\s+by\b|(?:starts|ends)\s+with\b|\d*\.?\d+|\w+|[<>!]=|<>|\S",
    re.IGNORECASE,
)
_CLAUSES = ("select", "where", "group by", "order by", "limit", "offset", "label")
_AGGREGATES = {"sum", "avg", "count", "min", "max"}
_SCALARS: dict[str, Any] = {
    "lower": str.lower,
    "upper": str.upper,
    "year": lambda serial: _moment(serial).year,
    "month": lambda serial: _moment(serial).month - 1,
    "day": lambda serial: _moment(serial).day,
}
_COMPARISONS = {"=": "IS", "!=": "IS NOT", "<>": "IS NOT"} | {x: x for x in ("<", "<=", ">", ">=")}
_WORDS = {"and", "or", "not", "is", "null", "true", "false", "asc", "desc", *"(),+-*/"}
_TEXT_TESTS: dict[str, Any] = {
    "contains": lambda text, part: part in text,
    "starts with": str.startswith,
    "ends with": str.endswith,
    "matches": lambda text, pattern: re.fullmatch(pattern, text),
    "like": lambda text, pattern: re.fullmatch(
        re.escape(pattern).replace("%", ".*").replace("_", "."), text, re.DOTALL
    ),
}


def query(left: float, data: Any, text: Any = "", headers: float = -1) -> Grid:
    """`left` is the index of the data's first column, or negative if it is not a plain range."""
    table = _Table(grid_of(data), int(left), int(headers))
    clauses = _clauses(text_of(text))
    selected = _items(clauses.get("select", ["*"]))
    if selected == [["*"]]:
        selected = [[f"Col{at + 1}"] for at in range(len(table.names))]
    _check_grouping(table, selected, clauses)
    columns = [table.sql(item) for item in selected]
    sql = f"SELECT {','.join(columns)} FROM data"
    # Groups come in the order of their keys.
    ordered = {"order by": clauses["group by"]} if "group by" in clauses else {}
    for name in ("where", "group by", "order by"):
        if tokens := (ordered | clauses).get(name):
            sql += f" {name} {table.sql(tokens)}"
    rows = table.run(sql)
    for name in ("offset", "limit"):
        if name in clauses:
            [count] = map(int, clauses[name])
            rows = rows[count:] if name == "offset" else rows[:count]
    for at, item in enumerate(selected):
        if len(item) == 1 and table.kind_of(item[0]) is bool:
            for row in rows:
                row[at] = None if row[at] is None else bool(row[at])
    given = {table.sql(item[:-1]): item[-1] for item in _items(clauses.get("label", []))}
    if given.keys() - set(columns) or not all(map(_is_text, given.values())):
        raise ValueError("A label is a selected column and a quoted text.")
    labels = [
        given[column][1:-1] if column in given else table.label(item)
        for column, item in zip(columns, selected, strict=True)
    ]
    return [labels, *rows] if any(labels) else rows


class _Table:
    """A column has the type of most of its values, and the others count as empty."""

    def __init__(self, grid: Grid, left: int, headers: int) -> None:
        if headers < 0:
            texts = all(isinstance(each, str | None) for each in grid[0])
            below = (_usual_kind(column[1:]) for column in zip(*grid, strict=True))
            headers = int(texts and any(grid[0]) and any(kind is not str for kind in below))
        columns = list(zip(*grid, strict=True))
        self.names = [" ".join(map(text_of, each[:headers])).strip() for each in columns]
        self._kinds = [_usual_kind(each[headers:]) for each in columns]
        self._rows = [list(map(_as_kind, row, self._kinds)) for row in grid[headers:]]
        self._left = left
        self._texts: dict[str, str] = {}

    def column(self, token: str) -> int | None:
        name = token.strip("`")
        if numbered := re.fullmatch(r"Col(\d+)", name):
            at = int(numbered[1]) - 1
        elif self._left >= 0 and re.fullmatch("[A-Z]{1,3}", name):
            at = column_index(name) - self._left
        else:
            return None
        return at if 0 <= at < len(self.names) else None

    def kind_of(self, token: str) -> type | None:
        at = self.column(token)
        return None if at is None else self._kinds[at]

    def label(self, item: list[str]) -> str:
        names = [self.names[at] for at in map(self.column, item) if at is not None]
        if len(item) == 1:
            return names[0] if names else f"{item[0]}()"
        if len(item) == 4 and item[0] in _AGGREGATES:
            return f"{item[0]} {''.join(names)}"
        if len(item) == 4 and item[0] in _SCALARS:
            return f"{item[0]}({''.join(names)})"
        return "".join(item)

    def sql(self, tokens: list[str]) -> str:
        words = list(map(self._word, tokens))
        for at, (first, sign, last) in enumerate(zip(tokens, tokens[1:], tokens[2:], strict=False)):
            if sign in ("<", "<=", ">", ">=") and (kind := self.kind_of(first)):
                # SQLite would put every number before every text.
                is_literal = _is_text(last) or last[0].isdigit()
                if is_literal and _is_text(last) != (kind is str):
                    words[at + 2] = "NULL"
        return " ".join(words)

    def run(self, sql: str) -> Grid:
        with closing(sqlite3.connect(":memory:")) as database:
            database.create_function("regexp", 2, _test_text)
            for name, function in _SCALARS.items():
                database.create_function(name, 1, lambda value, f=function: value and f(value))
            places = range(len(self.names))
            database.execute(f"CREATE TABLE data ({','.join(f'c{at}' for at in places)})")
            marks = ",".join("?" for _ in places)
            database.executemany(f"INSERT INTO data VALUES ({marks})", self._rows)
            bound = {name: text for text, name in self._texts.items()}
            return [list(row) for row in database.execute(sql, bound)]

    def _word(self, token: str) -> str:
        if (at := self.column(token)) is not None:
            return f"c{at}"
        if token in _WORDS or token in _AGGREGATES or token in _SCALARS:
            return token
        if token in _COMPARISONS:
            return _COMPARISONS[token]
        if token in _TEXT_TESTS:
            # SQLite has too few operators to define, so the test's name goes with its operand.
            return f"REGEXP '{token}:' ||"
        if _is_text(token):
            name = self._texts.setdefault(token[1:-1], f"t{len(self._texts)}")
            return f"NULLIF(:{name}, '')"
        if dated := re.fullmatch(r"""[a-zA-Z]+\s*['"](.+)['"]""", token):
            numbers: list[Any] = [int(each) for each in re.findall(r"\d+", dated[1])[:6]]
            return repr(float(serial_of(datetime(*numbers))))
        if re.fullmatch(r"\d*\.?\d+", token):
            return repr(float(token))
        raise ValueError(f"{token!r} is not supported in a query.")


def _clauses(text: str) -> dict[str, list[str]]:
    known = {*_CLAUSES, *_WORDS, *_AGGREGATES, *_SCALARS, *_TEXT_TESTS}
    clauses: dict[str, list[str]] = {}
    for token in _TOKEN.findall(text):
        word = " ".join(token.lower().split())
        if word in _CLAUSES:
            if any(name in clauses for name in _CLAUSES[_CLAUSES.index(word) :]):
                raise ValueError(f"{word} is out of order.")
            clauses[word] = []
        elif clauses:
            clauses[next(reversed(clauses))].append(word if word in known else token)
        else:
            raise ValueError("A query begins with a clause, such as select.")
    if not all(clauses.values()):
        raise ValueError("A clause is empty.")
    return clauses


def _items(tokens: list[str]) -> list[list[str]]:
    items: list[list[str]] = [[]]
    for token in tokens:
        if token == ",":
            items.append([])
        else:
            items[-1].append(token)
    return items if tokens else []


def _check_grouping(
    table: _Table, selected: list[list[str]], clauses: dict[str, list[str]]
) -> None:
    """Refuse what Google refuses, and SQLite would answer with any row's value or with 0."""
    keys = [table.sql(item) for item in _items(clauses.get("group by", []))]
    plain = [item for item in selected if _AGGREGATES.isdisjoint(item)]
    if keys or len(plain) < len(selected):
        loose = (item for item in plain if any(map(table.kind_of, item)))
        if len(plain) == len(selected) or any(table.sql(item) not in keys for item in loose):
            raise ValueError("Each selected column must be aggregated or in group by.")
    for item in selected:
        for name, column in zip(item, item[2:], strict=False):
            if name in ("sum", "avg") and table.kind_of(column) is not float:
                raise ValueError(f"{name} needs a column of numbers.")


def _test_text(operand: str | None, value: Any) -> bool:
    name, _, pattern = (operand or "contains:").partition(":")
    return bool(_TEXT_TESTS[name](text_of(value), pattern))


def _is_text(token: str) -> bool:
    return len(token) > 1 and token[0] in "'\""


def _usual_kind(values: tuple[Any, ...]) -> type:
    filled = (each for each in values if each not in (None, "") and not isinstance(each, dict))
    kinds = Counter(float if type(each) is int else type(each) for each in filled)
    return max((str, float, bool), key=kinds.__getitem__)


def _as_kind(value: Any, kind: type) -> Any:
    if isinstance(value, dict) or value in (None, ""):
        return None
    if kind is str:
        return text_of(value)
    fits = not isinstance(value, str) and isinstance(value, bool) == (kind is bool)
    return kind(value) if fits else None


def _moment(serial: float) -> datetime:
    if moment := moment_of(serial):
        return moment
    raise ValueError("It is not a date.")
