"""Build the agent that a spec describes."""

from pathlib import Path

from dayjob.agents.base import Agent, AgentSpec
from dayjob.agents.command import require_mcp
from dayjob.agents.script import ScriptAgent, reference_stages, script_stages
from dayjob.errors import UsageError
from dayjob.task.definition import Task


def make_agent(spec: AgentSpec, task: Task, max_retries: int) -> Agent:
    if spec.kind == "idle":
        return ScriptAgent({})
    if spec.kind == "script":
        return ScriptAgent(script_stages(Path(spec.name), task.setup))
    if spec.kind == "reference":
        return ScriptAgent(reference_stages(task))
    if spec.kind == "model":
        from dayjob.agents.model import ModelAgent

        return ModelAgent(spec, max_retries=max_retries)
    if spec.kind == "command":
        require_mcp("An outside agent")
        from dayjob.agents.command.agent import CommandAgent

        return CommandAgent(spec.name)
    raise UsageError(f"An agent of the kind {spec.kind!r} drives its episode itself.")
