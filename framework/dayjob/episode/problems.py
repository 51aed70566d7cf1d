"""Reasons to look twice at a score. A result's `flags` are their sentences."""

import re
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

_FORMAT_1_FLAGS: dict[Kind, str] = {
    "hook": r"The hook (.*?) failed: (.*)",
    "event": r"The event (.*?) failed: (.*)",
    "trigger": r"The trigger of (.*?) failed: (.*)",
    "checker": r"The checker of (.*?) failed: (.*)",
    "metric": r"The metric (.*?) failed: (.*)",
    "red_line": r"The red line (.*?) failed: (.*)",
    "step_reward": r"(STEP_REWARD) failed: (.*)",
    "tool": r"The tool (.*?) failed: (.*)",
    "hidden_tool": r"The tool (.*?) of the task is hidden by MCP's own\. Rename it\.()",
    "service": r"A service failed: ()(.*)",
}
"""What was stored before problems were. These never change, however the sentences are reworded."""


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

    @classmethod
    def of_stored_flag(cls, flag: str) -> "Problem":
        """The problem behind a flag of a result that has only flags."""
        for kind, pattern in _FORMAT_1_FLAGS.items():
            if found := re.fullmatch(pattern, flag, re.DOTALL):
                return cls(kind, found[1], Failure(found[2]))
        return cls("other", cause=Failure(flag))
