"""The errors that decide an exit status or an episode's status, and typed warnings."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Note:
    """A warning that code acts on. `name` is the missing file, or the stage of a failed command."""

    kind: Literal["missing_asset", "failed_command", "not_isolated", "never_connected"]
    text: str
    name: str = ""


class UsageError(Exception):
    """Bad usage or input. The message names the thing, the cause and the way out."""


class TaskError(UsageError):
    """A task module breaks the contract, or its own code failed."""


class DivergedError(UsageError):
    """A task's hooks no longer do what a stored episode recorded."""


class MissingExtraError(UsageError):
    def __init__(self, purpose: str, extra: str) -> None:
        super().__init__(
            f"{purpose} needs the '{extra}' extra. In a dayjob clone: pip install '.[{extra}]'"
        )


class MissingKeyError(UsageError):
    """A model's key is not set where the model would be called."""


class ToolError(Exception):
    """A tool refused a scripted agent's call. Nothing changed."""


class InfraError(Exception):
    """The provider, the sandbox or the disk failed. The episode is left unscored."""


class AgentSetupError(InfraError):
    """Every episode of this agent would fail alike, as with a wrong key or model name."""


class BudgetSpentError(Exception):
    """The run's budget is used up. The episode is left interrupted."""
