"""A task's source text, and where in it a finding belongs."""

import ast
import inspect
import re
from collections.abc import Iterator
from functools import cached_property, partial
from pathlib import Path
from typing import TypeVar

from dayjob.authoring.checking.findings import Place

_Node = TypeVar("_Node", bound=ast.expr | ast.stmt)
_FRAME = re.compile(r'File "([^"\n]+)", line (\d+)')


class Sources:
    """The file that defines a task, with the siblings that it imports."""

    def __init__(self, file: Path) -> None:
        self.file = file
        self.texts: dict[Path, str] = {}
        self.trees: dict[Path, ast.Module] = {}
        self._read(file)

    def _read(self, file: Path) -> None:
        if file in self.texts or not file.is_file():
            return
        self.texts[file] = file.read_text(encoding="utf-8", errors="replace")
        if file.suffix != ".py":
            return
        try:
            tree = self.trees[file] = ast.parse(file.read_bytes())
        except (SyntaxError, ValueError):
            return
        for node in ast.walk(tree):
            if isinstance(node, ast.ImportFrom) and node.level == 1:
                for name in [node.module] if node.module else [each.name for each in node.names]:
                    self._read(file.parent / f"{name.replace('.', '/')}.py")

    def nodes(self, kind: type[_Node]) -> Iterator[tuple[Place, _Node]]:
        """Every statement or expression of this kind, and where it stands."""
        for file, tree in self.trees.items():
            for node in ast.walk(tree):
                if isinstance(node, kind):
                    yield Place(str(file), node.lineno), node

    @cached_property
    def literals(self) -> list[str]:
        values = (node.value for _, node in self.nodes(ast.Constant))
        return list(dict.fromkeys(each for each in values if isinstance(each, str)))

    @cached_property
    def has_variants(self) -> bool:
        return any(
            each.attr in ("seed", "random") and ast.unparse(each.value) != "random"
            for _, each in self.nodes(ast.Attribute)
        )

    @property
    def task_id(self) -> str:
        """As far as it can be told without loading the task."""
        text = self.texts.get(self.file, "")
        named = re.search(r"""METADATA\b[^{]*\{[^{}]*?["']id["']\s*:\s*["']([^"']+)""", text)
        is_named_by_folder = self.file.stem in ("task", "scenario")
        return (
            named[1] if named else self.file.parent.name if is_named_by_folder else self.file.stem
        )

    def find(self, *needles: str, last: bool = False, otherwise: Place | None = None) -> Place:
        """Where the first of these texts stands that stands anywhere."""
        for needle in filter(None, needles):
            for file, text in self.texts.items():
                if (offset := text.rfind(needle) if last else text.find(needle)) >= 0:
                    return Place(str(file), text.count("\n", 0, offset) + 1)
        return otherwise or Place(str(self.file))

    def find_name(self, name: str, otherwise: Place | None = None) -> Place:
        """Where a function or a quoted id of this name stands."""
        return self.find(f"def {name}(", f'"{name}"', f"'{name}'", name, otherwise=otherwise)

    def of_function(self, function: object, name: str) -> Place:
        """A function that serves many checks, or is no part of the task, is found by `name`."""
        while isinstance(function, partial):
            function = function.func
        code = getattr(inspect.unwrap(function), "__code__", None) if callable(function) else None
        if not (code and Path(code.co_filename) in self.texts):
            return self.find_name(name)
        defined = Place(code.co_filename, code.co_firstlineno)
        if "<locals>" not in code.co_qualname:
            return defined
        # A generated id stands nowhere in the source, and a function of that name may be another.
        return self.find(f'"{name}"', f"'{name}'", name, otherwise=defined)

    def in_trace(self, trace: str, otherwise: Place) -> Place:
        """The innermost frame of a traceback that is the author's."""
        frames = (Place(file, int(line)) for file, line in reversed(_FRAME.findall(trace)))
        folders = self.file.parent, Path(otherwise.file).parent
        own = (each for each in frames if any(map(Path(each.file).is_relative_to, folders)))
        return next(own, otherwise)
