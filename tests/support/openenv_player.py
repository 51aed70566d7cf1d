"""Two of OpenEnv's clients play at once. Prints their results, and its validator's report."""

import asyncio
import json
import sys
from importlib.util import find_spec, module_from_spec

from openenv.cli._validation import validate_running_environment

# The package's `__init__` imports OpenEnv's server, which is not installed. Its modules still load.
sys.modules["openenv.core"] = module_from_spec(find_spec("openenv.core"))
from openenv.core.generic_client import GenericEnvClient  # noqa: E402

# What its `CallToolAction` adds. That class cannot be imported without its server.
CALL_TOOL_ACTION = {"type": "call_tool", "metadata": {}}


async def play(url, task_id, calls, together):
    async with GenericEnvClient(base_url=url) as env:
        await env.reset(task_id=task_id, seed=1)
        # Both episodes are open before either takes a step.
        await together.wait()
        steps = [
            await env.step({**CALL_TOOL_ACTION, "tool_name": tool, "arguments": arguments})
            for tool, arguments in calls
        ]
        return {
            "return": round(sum(step.reward for step in steps), 6),
            "done": steps[-1].done,
            "score": steps[-1].metadata["score"],
            "steps": (await env.state())["step_count"],
        }


async def main(url, plays):
    together = asyncio.Barrier(len(plays))
    return await asyncio.gather(*(play(url, *each, together) for each in plays.items()))


if __name__ == "__main__":
    played = asyncio.run(main(sys.argv[1], json.loads(sys.argv[2])))
    print(json.dumps([played, validate_running_environment(sys.argv[1])]))
