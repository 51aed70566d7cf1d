"""Models written in Python, named as `python/MODULE:FACTORY` or `python/FILE.py:FACTORY`."""

import pkgutil
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from types import ModuleType

from dayjob.errors import UsageError
from dayjob.llm.interface import Model
from dayjob.modules import fresh_module


def find_factory(name: str) -> Callable[[], Model]:
    source, _, attribute = name.rpartition(":")
    try:
        if source.endswith(".py"):
            path = Path(source).resolve()
            factory = getattr(_load(path, path.read_bytes()), attribute)
        else:
            factory = pkgutil.resolve_name(name)
        if not callable(factory):
            raise TypeError("it is not a function or a class")
    except Exception as error:
        raise UsageError(
            f"Cannot load the model python/{name}: {str(error).rstrip('.')}. Write "
            "python/MODULE:FACTORY for an importable module, or python/FILE.py:FACTORY."
        ) from error
    found: Callable[[], Model] = factory
    return found


@lru_cache(maxsize=16)
def _load(path: Path, source: bytes) -> ModuleType:
    """Once per process and version of the file, since it may load a policy's weights."""
    return fresh_module(path)
