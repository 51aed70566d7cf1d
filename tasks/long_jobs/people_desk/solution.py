"""The oracle. It knows the seed's plan, and does each step on the day that it is due."""

import re
from collections.abc import Awaitable, Callable
from functools import partial

from dayjob import Hands, Setup

from .messages import Message
from .plan import Plan, plan_of


def STAGES(setup: Setup) -> list[Callable[[Hands], Awaitable[None]]]:
    plan = plan_of(setup)
    return [partial(_work, plan, day) for day in range(plan.firm.days)]


async def _work(plan: Plan, day: int, agent: Hands) -> None:
    cases = [case for _, case in plan.cases.values()]
    messages = [case.message for case in cases if case.message and case.message.on == day]
    if early := [each for each in messages if not each.cut_off]:
        await _send(agent, early)
        await _wait_until(agent, "10:00")
    if payments := [each for each in messages if each.cut_off]:
        await _wait_until(agent, "14:00")
        await _send(agent, payments)
    for case in cases:
        await case.do(agent, day)


async def _send(agent: Hands, messages: list[Message]) -> None:
    for each in messages:
        await agent.call("email_send", to=each.to, subject="People desk", body=each.text)


async def _wait_until(agent: Hands, clock: str) -> None:
    """News ends a wait early, so it may take several."""
    while re.findall(r"\d\d:\d\d", (await agent.call("wait", minutes=30))["time"])[0] < clock:
        pass
