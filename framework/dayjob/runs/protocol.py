"""What a pool and its worker processes say to each other.

Messages are pickled, so a job names its own function and the pool need not import it. Both ends
are processes of one user, on a socket that no agent's command inherits.
"""

import asyncio
import pickle
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress
from typing import Any, TypeVar

from msgspec import Struct

from dayjob.llm.budget import Budget
from dayjob.runs.remote_budget import BudgetCall

_LENGTH_BYTES = 8
_T = TypeVar("_T")

Job = Callable[[Budget], Awaitable[_T]]
"""A module's async function, or a `partial` of one."""


class Start(Struct):
    """`limits` is that of the job's budget."""

    job: int
    work: Job[Any]
    limits: bool


class Cancel(Struct):
    job: int


class Permission(Struct):
    job: int
    request: int
    refusal: str | None


class Heartbeat(Struct):
    """The worker is alive. `load` is the share of one core that it has lately used."""

    load: float


class ToBudget(Struct):
    job: int
    call: BudgetCall


class Done(Struct):
    job: int
    value: Any


class Failed(Struct):
    """`kind` is one of `dayjob.errors`, or `None` for an error that nobody expected."""

    job: int
    kind: type[Exception] | None
    message: str


Message = Start | Cancel | Permission | Heartbeat | ToBudget | Done | Failed


def send(writer: asyncio.StreamWriter, message: Message) -> None:
    if not writer.is_closing():
        data = pickle.dumps(message)
        writer.write(len(data).to_bytes(_LENGTH_BYTES) + data)


async def receive(reader: asyncio.StreamReader) -> AsyncIterator[Any]:
    """Messages until the other side is gone."""
    with suppress(ConnectionError, asyncio.IncompleteReadError):
        while True:
            length = int.from_bytes(await reader.readexactly(_LENGTH_BYTES))
            yield pickle.loads(await reader.readexactly(length))
