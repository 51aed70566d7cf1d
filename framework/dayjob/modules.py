"""Run a user's Python file as a module that shares no state with any other copy of it."""

import itertools
import sys
import traceback
from functools import lru_cache
from pathlib import Path
from types import CodeType, ModuleType

from dayjob.errors import ContractError

_numbers = itertools.count()


def fresh_module(path: Path, source: str | None = None) -> ModuleType:
    """At its top level, the file may import its siblings as `from . import name`.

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
        exec(_compile(content, str(path)), module.__dict__)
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


def _forget(name: str) -> None:
    """Drop a module from `sys.modules`, with the siblings that importing bound to it."""
    for attribute in list(vars(sys.modules.pop(name))):
        if f"{name}.{attribute}" in sys.modules:
            _forget(f"{name}.{attribute}")


@lru_cache(maxsize=256)
def _compile(source: bytes, filename: str) -> CodeType:
    return compile(source, filename, "exec", dont_inherit=True)
