"""The oracle. It knows the seed's plan, and does each step on the day that it is due."""

from collections.abc import Awaitable, Callable
from functools import partial

from dayjob import Hands, Setup

from .plan import Plan, plan_of


def STAGES(setup: Setup) -> list[Callable[[Hands], Awaitable[None]]]:
    plan = plan_of(setup)
    return [partial(_work, plan, day) for day in range(plan.firm.days)]


async def _work(plan: Plan, day: int, agent: Hands) -> None:
    for _, case in plan.cases.values():
        await case.do(agent, day)
