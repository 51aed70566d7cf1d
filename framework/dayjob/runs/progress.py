"""How far a command has come, and what it has spent."""

import asyncio
import time
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from dayjob.errors import BudgetSpentError
from dayjob.llm.budget import Budget, Role
from dayjob.llm.transcript import Usage
from dayjob.runs.spending import Spent, spent_on


@dataclass
class Progress:
    """`planned` counts the command's episodes, and `earlier` those that had a score before it.

    `cost_usd` is what this command has spent, as far as prices are known. Under a budget,
    `earlier_cost_usd` is what the run had spent before. `stops` says why episodes were left out,
    and `errors` why others have no score. `refused` is set if one was left out for bad input,
    such as a task that no longer replays.
    """

    planned: int
    earlier: int = 0
    scored: int = 0
    unscored: int = 0
    skipped: int = 0
    running: int = 0
    refused: bool = False
    cost_usd: float = 0.0
    earlier_cost_usd: float = 0.0
    cost_by_role: defaultdict[Role, float] = field(default_factory=lambda: defaultdict(float))
    cost_is_known: bool = True
    stops: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    """What to tell the user before the first episode."""
    errors: Counter[str] = field(default_factory=Counter)
    started: float = field(default_factory=time.monotonic)

    @property
    def complete(self) -> bool:
        return self.earlier + self.scored == self.planned

    @property
    def seconds_left(self) -> float | None:
        if not (ended := self.scored + self.unscored):
            return None
        left = self.planned - self.earlier - ended - self.skipped
        return (time.monotonic() - self.started) / ended * left


class RunBudget(Budget):
    """The budget of every model in one run. `width` gives a provider's concurrency."""

    def __init__(
        self, progress: Progress, budget: float | None, width: Callable[[str], int]
    ) -> None:
        self._progress, self._budget = progress, budget
        self._slots = cache(lambda provider: asyncio.Semaphore(width(provider)))
        self.limits = budget is not None

    @property
    def refusal(self) -> str | None:
        if self._budget is None:
            return None
        if not self._progress.cost_is_known:
            return "A model did not report its usage, so the budget cannot be kept."
        if self._progress.earlier_cost_usd + self._progress.cost_usd >= self._budget:
            return f"The budget of ${self._budget:g} is spent. Raise --budget to go on."
        return None

    @asynccontextmanager
    async def slot(self, provider: str, role: Role) -> AsyncIterator[None]:
        # Held for one request only, so roles that share a provider cannot deadlock.
        async with self._slots(provider):
            if refusal := self.refusal:
                raise BudgetSpentError(refusal)
            yield

    def charge(self, usage: Usage, role: Role) -> None:
        self._progress.cost_by_role[role] += usage.cost_usd or 0.0
        self._progress.cost_usd += usage.cost_usd or 0.0
        self._progress.cost_is_known &= usage.cost_usd is not None


class TrialBudget(Budget):
    """One trial's use of the run's budget. It keeps the trial's cost in the trial's folder."""

    def __init__(self, budget: Budget, folder: Path) -> None:
        self._budget, self._folder, self._spent = budget, folder, spent_on(folder)
        self.limits = budget.limits
        self._written: Spent | None = None

    @asynccontextmanager
    async def slot(self, provider: str, role: Role) -> AsyncIterator[None]:
        async with self._budget.slot(provider, role):
            yield

    def charge(self, usage: Usage, role: Role) -> None:
        self._budget.charge(usage, role)
        self._spent.add(usage, role)
        # A model that is free, or has no price, leaves the totals as they were.
        if self._spent != self._written and self._spent.write(self._folder):
            self._written = Spent(dict(self._spent.usd), set(self._spent.unpriced))
