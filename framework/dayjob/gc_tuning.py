"""Python's garbage collector, set for journals: many small objects that live long."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

# The default, 700, searches running episodes several times a turn. The two small factors keep the
# full collections, which free finished episodes, nearly as frequent as they are by default.
_THRESHOLDS = 50_000, 2, 2


@contextmanager
def collecting_seldom() -> Iterator[None]:
    """For running episodes: search for cycles less often than Python does by default."""
    before = gc.get_threshold()
    gc.set_threshold(*_THRESHOLDS)
    try:
        yield
    finally:
        if before != _THRESHOLDS:
            gc.set_threshold(*before)


@contextmanager
def collector_paused() -> Iterator[None]:
    """For reading results: they hold no cycles, and searching them would take half of the time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
