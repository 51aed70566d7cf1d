"""Reasons to look twice at a score. A result's `flags` are their sentences."""

from typing import Literal

from msgspec import Struct

from dayjob.task.failure import Failure

Kind = Literal[
    "hook",
    "event",
    "trigger",
    "checker",
    "metric",
    "red_line",
    "step_reward",
    "tool",
    "hidden_tool",
    "service",
    "other",
]

_SENTENCES: dict[Kind, str] = {
    "hook": "The hook {name} failed: {cause}",
    "event": "The event {name} failed: {cause}",
    "trigger": "The trigger of {name} failed: {cause}",
    "checker": "The checker of {name} failed: {cause}",
    "metric": "The metric {name} failed: {cause}",
    "red_line": "The red line {name} failed: {cause}",
    "step_reward": "STEP_REWARD failed: {cause}",
    "tool": "The tool {name} failed: {cause}",
    "hidden_tool": "The tool {name} of the task is hidden by MCP's own. Rename it.",
    "service": "A service failed: {cause}",
    "other": "{cause}",
}


class Problem(Struct, frozen=True):
    """`name` is that of the hook, event, check, metric, red line or tool that `kind` speaks of."""

    kind: Kind
    name: str = ""
    cause: Failure = Failure("")

    @property
    def text(self) -> str:
        """The problem as a sentence."""
        return _SENTENCES[self.kind].format(name=self.name, cause=self.cause.line)

    @property
    def only_live(self) -> bool:
        """Whether it arose from the agent's calls, which a replay does not make again."""
        return self.kind in ("step_reward", "tool", "hidden_tool", "service")
