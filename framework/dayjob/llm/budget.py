"""What a run lets its models do: how much they spend, and how many requests are open at once."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Literal

from dayjob.llm.transcript import Usage

Role = Literal["agent", "judge", "colleague"]


class Budget:
    """Where a run hears of spending and stops it. This one allows everything."""

    limits = False
    """Whether an agent's request may be refused or held up. If not, a worker need not ask."""

    @asynccontextmanager
    async def slot(self, provider: str, role: Role) -> AsyncIterator[None]:
        """Wait until one more request may go to the provider. Raises `BudgetSpentError`."""
        yield

    def charge(self, usage: Usage, role: Role) -> None:
        """One answer from a model has cost this much."""
