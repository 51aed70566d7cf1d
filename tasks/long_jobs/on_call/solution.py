"""An oracle: it knows the plan, and meets each day's new demands through the agent's tools."""

from collections.abc import Awaitable, Callable

from dayjob import Hands, Setup

from .plan import plan_of


def STAGES(setup: Setup) -> list[Callable[[Hands], Awaitable[None]]]:
    world = plan_of(setup)

    async def work(agent: Hands) -> None:
        for case in world.cases:
            for want in case.new_on(agent.stage):
                await want.meet(agent)

    return [work] * world.days
