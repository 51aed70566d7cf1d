"""A run's budget, used from another process. The pool and the cluster carry these messages."""

import asyncio
import itertools
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from msgspec import Struct

from dayjob.errors import BudgetSpentError
from dayjob.llm.budget import Budget, Role
from dayjob.llm.transcript import Usage


class Acquire(Struct, tag=True):
    request: int
    provider: str
    role: Role


class Release(Struct, tag=True):
    """The request has ended, or no longer waits."""

    request: int


class Charge(Struct, tag=True):
    usage: Usage
    role: Role


BudgetCall = Acquire | Release | Charge


class RemoteBudget(Budget):
    """One job's end. Calls travel in one stream, so an answer counts every earlier charge."""

    def __init__(self, send: Callable[[BudgetCall], None], *, limits: bool) -> None:
        self._send, self.limits = send, limits
        self._numbers = itertools.count()
        self._answers: asyncio.Queue[tuple[int, str | None]] = asyncio.Queue()
        # With one request at a time, a limit on episodes also limits those that never ask.
        self._turn = asyncio.Lock()
        self._told: set[tuple[Role, float | None]] = set()

    @asynccontextmanager
    async def slot(self, provider: str, role: Role) -> AsyncIterator[None]:
        async with self._turn:
            if role == "agent" and not self.limits:
                yield
                return
            self._send(Acquire(request := next(self._numbers), provider, role))
            try:
                answered, refusal = await self._answers.get()
                # A request that was cancelled may have been answered all the same.
                while answered != request:
                    answered, refusal = await self._answers.get()
                if refusal:
                    raise BudgetSpentError(refusal)
                yield
            finally:
                self._send(Release(request))

    def charge(self, usage: Usage, role: Role) -> None:
        # A run counts dollars. That a model is free, or has no price, it needs to hear only once.
        if not usage.cost_usd:
            if (role, usage.cost_usd) in self._told:
                return
            self._told.add((role, usage.cost_usd))
        self._send(Charge(usage, role))

    def hear(self, request: int, refusal: str | None) -> None:
        self._answers.put_nowait((request, refusal))


class BudgetServer:
    """The run's end, for one job. `answer` must lead to that job's `RemoteBudget.hear`."""

    def __init__(self, budget: Budget, answer: Callable[[int, str | None], None]) -> None:
        self._budget, self._answer = budget, answer
        self._held: dict[int, asyncio.Task[None]] = {}

    def handle(self, call: BudgetCall) -> None:
        if isinstance(call, Charge):
            self._budget.charge(call.usage, call.role)
        elif isinstance(call, Acquire):
            self._held[call.request] = asyncio.create_task(self._hold(call))
        elif held := self._held.pop(call.request, None):
            held.cancel()

    def close(self) -> None:
        """Free the slots of a job that has ended, or whose process was lost."""
        for held in self._held.values():
            held.cancel()

    async def _hold(self, call: Acquire) -> None:
        try:
            async with self._budget.slot(call.provider, call.role):
                self._answer(call.request, None)
                await asyncio.Event().wait()
        except BudgetSpentError as error:
            self._answer(call.request, str(error))
