"""A check's source code, for a reader and as a hint of what the check looks at."""

import ast
import inspect
import re
from contextlib import suppress
from functools import cached_property, partial
from typing import Any

from dayjob.grading.rubric import Check

_LONGEST_VALUE = 40


class CheckSource:
    def __init__(self, check: Check) -> None:
        self._checker = check.checker

    @cached_property
    def text(self) -> str:
        """The checker, and then the functions and constants of its module that it uses."""
        return "\n\n".join(self._parts)

    @cached_property
    def values(self) -> list[str]:
        """The short strings in the checker itself."""
        with suppress(SyntaxError, IndexError):
            nodes = ast.walk(ast.parse(self._parts[0].strip()))
            found = (node.value for node in nodes if isinstance(node, ast.Constant))
            strings = (each for each in found if isinstance(each, str) and each.strip())
            return list(dict.fromkeys(x for x in strings if len(x) <= _LONGEST_VALUE))
        return []

    def names(self, name: str) -> bool:
        """Whether it has this name of a file, table or field in a string."""
        pattern = rf"""["'/]{re.escape(name.rpartition("/")[2])}["']"""
        return bool(name and re.search(pattern, self.text, re.IGNORECASE))

    @cached_property
    def _parts(self) -> list[str]:
        checker, given, parts = self._checker, list[Any](), []
        while isinstance(checker, partial):
            given += [*checker.args, *checker.keywords.values()]
            checker = checker.func
        functions: list[Any] = [checker] if inspect.isfunction(checker) else []
        for function in functions:
            with suppress(OSError):
                parts.append(source := inspect.getsource(function).rstrip())
                given += inspect.getclosurevars(function).nonlocals.values()
                for name in dict.fromkeys(re.findall(r"\b[A-Za-z_]\w*", source)):
                    used = function.__globals__.get(name)
                    if inspect.isfunction(used) and used.__globals__ is function.__globals__:
                        functions += [used] * (used not in functions)
                    elif name.isupper() and used is not None:
                        shown = (
                            sorted(used, key=repr) if isinstance(used, set | frozenset) else used
                        )
                        parts.append(f"{name} = {shown!r}")
        if plain := [each for each in given if isinstance(each, str | int | float | list | tuple)]:
            parts.append(f"# It is given {', '.join(map(repr, plain))}")
        return list(dict.fromkeys(parts))
