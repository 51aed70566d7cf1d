"""Who is calling, and through which door. Doors set it; rules and the journal read it."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from dayjob_services.core.journal import Actor


class Caller(NamedTuple):
    actor: Actor
    door: str
    tool: str | None = None


_AUTHOR = Caller("author", "ctx")
_caller: ContextVar[Caller] = ContextVar("caller", default=_AUTHOR)


def current_caller() -> Caller:
    """Who acts now. Outside any door, that is the task's author."""
    return _caller.get()


@contextmanager
def acting_as(actor: Actor, door: str, tool: str | None = None) -> Iterator[None]:
    """Journal the block's operations as this actor's, through this door."""
    token = _caller.set(Caller(actor, door, tool))
    try:
        yield
    finally:
        _caller.reset(token)
