"""Where a run hears of spending."""

from typing import Any

from dayjob.llm.transcript import Usage

EpisodeState = Any


class Budget:
    """Where a run hears of spending and stops it. This one allows everything."""

    limits = False
    """Whether `before_turn` may ever refuse. If not, another process need not ask."""

    async def before_turn(self) -> None:
        """Raises `BudgetSpentError` to interrupt the episode."""

    def charge(self, usage: Usage) -> None:
        """One answer from a model has cost this much."""
