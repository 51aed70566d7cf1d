"""Run a user's Python file as a module that shares no state with any other copy of it."""

import itertools
import sys
import traceback
from functools import lru_cache
from pathlib import Path
from types import CodeType, ModuleType

from dayjob.errors import ContractError

SHARED_PLAN = "SHARED_PLAN"
"""A file that sets this says that the siblings which it imports keep nothing of an episode."""

_numbers = itertools.count()
_shared: dict[Path, tuple[dict[Path, bytes], dict[str, ModuleType]]] = {}
"""By folder: its Python files as they were, and the modules that were made of them."""


def fresh_module(path: Path, source: str | None = None) -> ModuleType:
    """At its top level, the file may import its siblings as `from . import name`.

    Once a file has set `SHARED_PLAN`, its folder's files share those siblings until one is edited.
    A `source` stands for the file, and has no siblings.
    """
    name = f"_dayjob_module_{next(_numbers)}"
    module = ModuleType(name)
    folders = [str(path.parent)] if source is None else []
    module.__dict__.update(__file__=str(path), __package__=name, __path__=folders)
    # Dataclasses and relative imports look the module up while it runs.
    sys.modules[name] = module
    try:
        content = path.read_bytes() if source is None else source.encode()
        for sibling, shared in _shared_siblings(path.parent).items() if folders else ():
            module.__dict__[sibling] = sys.modules[f"{name}.{sibling}"] = shared
        exec(_compile(content, str(path)), module.__dict__)
        if folders and module.__dict__.get(SHARED_PLAN):
            _shared[path.parent] = _sources(path.parent), _siblings(name)
    except SyntaxError as error:
        raise ContractError(error.filename or str(path), f"{error.msg}.", error.lineno) from error
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = (frame.lineno for frame in reversed(frames) if frame.filename == str(path))
        reason = f"{type(error).__name__}: {error}"
        raise ContractError(str(path), reason, next(own, None)) from error
    finally:
        _forget(name)
    return module


def _sources(folder: Path) -> dict[Path, bytes]:
    return {file: file.read_bytes() for file in folder.rglob("*.py")}


def _shared_siblings(folder: Path) -> dict[str, ModuleType]:
    sources, siblings = _shared.get(folder, ({}, {}))
    return siblings if siblings and sources == _sources(folder) else {}


def _siblings(name: str) -> dict[str, ModuleType]:
    """The modules that importing has bound to this one."""
    bound = {each: sys.modules.get(f"{name}.{each}") for each in list(vars(sys.modules[name]))}
    return {each: module for each, module in bound.items() if module}


def _forget(name: str) -> None:
    """Drop a module from `sys.modules`, with its siblings."""
    for sibling in _siblings(name):
        _forget(f"{name}.{sibling}")
    del sys.modules[name]


@lru_cache(maxsize=256)
def _compile(source: bytes, filename: str) -> CodeType:
    return compile(source, filename, "exec", dont_inherit=True)
