"""An oracle: it knows the plan, and meets each day's new demands through the agent's tools."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial

from dayjob import Hands, Setup, times_in

from .cases import Case
from .plan import plan_of

_NEWS_IS_IN = 14 * 60 + 30


def STAGES(setup: Setup) -> list[Callable[[Hands], Awaitable[None]]]:
    world = plan_of(setup)
    return [partial(work, world.cases)] * world.days


async def work(cases: Sequence[Case], agent: Hands) -> None:
    for afternoon in (False, True):
        wants = [want for case in cases for want in case.new_on(agent.stage, afternoon)]
        left = 1 if afternoon and wants else 0
        # Any news ends a wait early.
        while left > 0:
            now = times_in((await agent.call("wait", minutes=left))["time"])[0]
            left = _NEWS_IS_IN - now.hour * 60 - now.minute
        for want in wants:
            await want.meet(agent)
