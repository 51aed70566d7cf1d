"""What a task module would define for a scenario."""

from collections.abc import Awaitable, Callable
from typing import Any

import msgspec

from dayjob.task.context import Context
from dayjob_services.core import Action

from .conduct import red_lines_for
from .kinds import KINDS, alert_for, prompt_for, tool_name
from .meaning import examples_for
from .moves import MISTAKES, WASTE, moves_in
from .rewards import last_reward
from .scenario import Scenario
from .scoring import rubric_for
from .solution import script_for


def module_for(scenario: Scenario) -> dict[str, Any]:
    kind = KINDS[scenario.task]

    async def stage0(ctx: Context) -> dict[str, Any]:
        for name, service in scenario.services.items():
            await ctx.ops.add_service(name, **msgspec.to_builtins(service))
        for name, step in scenario.steps.items():
            await ctx.ops.add_fix(
                name, result=step.result, after=step.after, too_early=step.too_early
            )
        return {"notification": alert_for(scenario), "time": scenario.time}

    async def step_reward(ctx: Context, action: Action) -> float:
        return last_reward(scenario, moves_in(scenario, ctx.journal[: action.seq + 1]))

    def counter(*sorts: str) -> Callable[[Context], Awaitable[int]]:
        async def count(ctx: Context) -> int:
            return sum(not sorts or move.sort in sorts for move in moves_in(scenario, ctx.journal))

        return count

    cause = scenario.cause
    return {
        "METADATA": {
            "id": scenario.id,
            "name": f"{kind.title}: {scenario.alert.title}",
            "category": scenario.task,
            "role": "on-call engineer",
            "environments": ["ops"],
            "max_steps": kind.max_steps,
            "judge": "optional",
            "tools": [tool_name(action) for action in kind.actions],
        },
        "PROMPT": prompt_for(scenario),
        "stage0": stage0,
        "RUBRIC": {"stage0": rubric_for(scenario)},
        "RED_LINES": red_lines_for(scenario),
        "JUDGE_EXAMPLES": examples_for(cause, has_repair=bool(scenario.steps)) if cause else {},
        "STEP_REWARD": step_reward,
        "METRICS": {
            "steps": counter(),
            "wrong_actions": counter(*MISTAKES),
            "wasted_calls": counter(*WASTE),
        },
        "SOLUTION": {0: script_for(scenario)},
    }
