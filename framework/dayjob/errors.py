"""The errors that decide an exit status or an episode's status, and typed warnings."""

import re
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Note:
    """A warning that code acts on. `name` is the missing file, or the stage of a failed command."""

    kind: Literal[
        "missing_asset",
        "missing_program",
        "unreadable_recording",
        "failed_command",
        "not_isolated",
        "never_connected",
    ]
    text: str
    name: str = ""

    @property
    def is_gap(self) -> bool:
        """Whether the agent lacked a part of the task, so its score is not like the others."""
        return self.kind in ("missing_asset", "missing_program", "unreadable_recording")


class UsageError(Exception):
    """Bad usage or input. The message names the thing, the cause and the way out."""


class TaskError(UsageError):
    """A task module breaks the contract, or its own code failed."""


@dataclass(eq=False)
class ContractError(TaskError):
    """A file does not load. The fault is on `line`, or in the `entry` with this id.

    Otherwise `reason` opens with the name or key that is at fault.
    """

    file: str
    reason: str
    line: int | None = None
    entry: str | None = None
    duplicate: bool = False

    @property
    def name(self) -> str:
        return re.split(r"\W", self.reason)[0]

    def __str__(self) -> str:
        return f"{self.file}{f', line {self.line}' if self.line else ''}: {self.reason}"


class DuplicateIdError(ValueError):
    def __init__(self, where: str, id: str) -> None:
        super().__init__(f"{where} has a duplicate id, {id!r}. Give each its own.")
        self.id = id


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


class GradingError(InfraError):
    """The agent's work is whole, but cannot be graded. The episode is left ungraded."""


class MissingPackageError(GradingError):
    """Task code imports a package that is not installed."""

    def __init__(self, message: str, module: str = "") -> None:
        super().__init__(message)
        self.module = module


class BudgetSpentError(Exception):
    """The run's budget is used up. The episode is left interrupted."""
