"""Build the agent that a spec describes."""

from pathlib import Path

from dayjob.agents.base import Agent, AgentSpec
from dayjob.agents.command import require_mcp
from dayjob.agents.script import ScriptAgent, reference_stages, script_stages
from dayjob.errors import AgentSetupError, UsageError
from dayjob.sandbox import Terminal, unavailable_reason
from dayjob.task.definition import Task


def make_agent(spec: AgentSpec, task: Task, max_retries: int, terminal: Terminal) -> Agent:
    """The agent for one episode. A program goes into the sandbox of `terminal`."""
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
        from dayjob.agents.command.sandboxed import SandboxedAgent
        from dayjob.agents.command.unsandboxed import UnsandboxedAgent

        if terminal.isolation == "bubblewrap":
            return SandboxedAgent(spec, terminal, max_retries)
        if terminal.isolation == "none" and not spec.program:
            return UnsandboxedAgent(spec.name)
        raise AgentSetupError(f"An agent program runs in the sandbox. {unavailable_reason()}")
    raise UsageError(f"An agent of the kind {spec.kind!r} drives its episode itself.")
