"""Reword a Google formula for the engine, which takes Excel's arguments."""

import re
from dataclasses import dataclass, field

from dayjob_services.sheets.a1 import column_index
from dayjob_services.sheets.each_cell import WHOLE_ARGUMENTS

_PIECES = re.compile(r""""[^"]*"|'[^']*'|[\w.]*+\(|[{}),;]|[\w.]+|.""", re.DOTALL)
_RANGE = re.compile(
    r"\s*(?:(?:'(?:[^']|'')+'|[\w.]+)!)?\$?([A-Z]{1,3})\$?(\d*):\$?([A-Z]{1,3})\$?(\d*)\s*",
    re.IGNORECASE,
)
_OPEN_RANGE = re.compile(
    r""""[^"]*"|'[^']*'|(?<![\w$])\$?([A-Z]{1,3})\$?(\d*):\$?([A-Z]{1,3})(?![\w$(])""",
    re.IGNORECASE,
)
_OVER_ARRAYS = {f"{name}(" for name in ("ARRAYFORMULA", "FILTER", "QUERY", "SORT", "SUMPRODUCT")}
# The second argument, which only Google lets a formula leave out.
_DEFAULTS = {"ROUND": "0", "ROUNDUP": "0", "ROUNDDOWN": "0", "IFERROR": '""'}


@dataclass
class _Bracket:
    opening: str
    rows: list[list[str]] = field(default_factory=lambda: [[""]])


def for_engine(formula: str, height: int) -> str:
    """`height` is the last row of any tab. Brackets that do not match are left to the engine."""
    stack = [_Bracket("")]
    for piece in _PIECES.findall(formula):
        inner = stack[-1]
        if piece == "{" or piece.endswith("("):
            stack.append(_Bracket(piece))
        elif piece in ")}" and inner.opening:
            if (piece == "}") != (inner.opening == "{"):
                return formula
            stack.pop()
            over_arrays = any(each.opening.upper() in _OVER_ARRAYS for each in stack)
            text = _array(inner) if piece == "}" else _call(inner, height, over_arrays)
            stack[-1].rows[-1][-1] += text
        elif piece == ";" and inner.opening == "{":
            inner.rows.append([""])
        elif piece in ",;" and inner.opening:
            inner.rows[-1].append("")
        else:
            inner.rows[-1][-1] += piece
    return stack[0].rows[0][0] if len(stack) == 1 else formula


def outer_function(formula: str) -> str | None:
    """The function whose result the formula gives as it is, seen through `IFERROR` and `IFNA`."""
    pieces = [each.upper() for each in _PIECES.findall(formula.removeprefix("=")) if each.strip()]
    guards = 0
    while pieces[guards : guards + 1] in (["IFERROR("], ["IFNA("]):
        guards += 1
    depth = 0
    for at, piece in enumerate(pieces[guards:], guards):
        depth += piece.endswith("(") - (piece == ")")
        if not depth:
            is_whole = at > guards and pieces[at + 1 : at + 2] in ([], [","], [";"], [")"])
            return pieces[guards][:-1] if is_whole else None
    return None


def _array(bracket: _Bracket) -> str:
    """Google's braces also join ranges."""
    rows = [",".join(row) for row in bracket.rows]
    if not any(":" in row or "(" in row for row in rows):
        return f"{{{';'.join(rows)}}}"
    return f"VSTACK({','.join(f'HSTACK({row})' for row in rows)})"


def _closed(text: str, height: int) -> str:
    """The engine ends an open range at its last filled cell, so two may differ in length."""
    return _OPEN_RANGE.sub(lambda m: f"{m[1]}{m[2] or 1}:{m[3]}{height}" if m[1] else m[0], text)


def _call(bracket: _Bracket, height: int, over_arrays: bool) -> str:
    name, [arguments] = bracket.opening[:-1], bracket.rows
    known, area = name.upper(), _RANGE.fullmatch(arguments[0])
    if known == "ARRAYFORMULA":
        # The engine spreads arrays unasked.
        name = ""
    elif known in _DEFAULTS and len(arguments) == 1:
        arguments.append(_DEFAULTS[known])
    elif known == "INDEX" and len(arguments) == 2 and area:
        left, top, right, bottom = area.groups()
        if left.upper() != right.upper() and (top != bottom or not top):
            arguments.append("0")
    elif known == "QUERY":
        # A function gets only values, and a query names columns by their letters.
        arguments.insert(0, str(column_index(area[1])) if area else "-1")
    elif known == "FILTER":
        arguments = [_closed(each, height) for each in arguments]
    if over_arrays and known in WHOLE_ARGUMENTS:
        single = (each for at, each in enumerate(arguments) if at not in WHOLE_ARGUMENTS[known])
        if any(":" in each for each in single):
            name, arguments = "EACH_CELL", [f'"{known}"', *arguments]
    return f"{name}({','.join(arguments)})"
