"""For every kind of failure: whose fault it is, what status it gives, and what is repeated."""

import asyncio
import traceback
from typing import Literal, NamedTuple

from dayjob.episode.result import Status
from dayjob.errors import (
    AgentSetupError,
    BudgetSpentError,
    GradingError,
    InfraError,
    TaskError,
    UsageError,
)


class Blame(NamedTuple):
    """What running again does with an episode is `repeated`.

    That is only its `grading`, or the `last_turn`: the work after the last checkpoint. For the
    `failed_code` of a task it goes back to the checkpoint before that code ran. With `fatal`,
    every episode of the agent would fail alike.
    """

    fault: Literal["agent", "task", "grader", "setup", "machine", "user"]
    status: Status
    repeated: Literal["nothing", "grading", "last_turn", "failed_code"]
    fatal: bool = False


BLAME: dict[type[BaseException | None], Blame] = {
    # What the agent causes is never raised: a limit, a refusal or a bad call is a `Stop`, and
    # task code that it breaks is a `Problem`. So it can neither void a score nor try again.
    type(None): Blame("agent", "scored", "nothing"),
    GradingError: Blame("grader", "ungraded", "grading"),
    TaskError: Blame("task", "task_error", "failed_code"),
    BudgetSpentError: Blame("user", "interrupted", "last_turn"),
    asyncio.CancelledError: Blame("user", "interrupted", "last_turn"),
    AgentSetupError: Blame("setup", "infra_error", "last_turn", fatal=True),
    UsageError: Blame("setup", "infra_error", "last_turn"),
    InfraError: Blame("machine", "infra_error", "last_turn"),
    OSError: Blame("machine", "infra_error", "last_turn"),
}
"""By what ended the episode. The row of its nearest class applies."""

_UNFORESEEN = Blame("machine", "infra_error", "last_turn")


def blame(failure: BaseException | None) -> tuple[Blame, str | None]:
    """The row for what ended an episode, and the `error` of its result."""
    row = next((BLAME[kind] for kind in type(failure).__mro__ if kind in BLAME), None)
    if row is None:
        return _UNFORESEEN, "".join(traceback.format_exception(failure))
    return row, None if failure is None else str(failure) or "The run was stopped."


def repeated_after(status: Status) -> str:
    """What running again repeats of an episode that was stored with this status."""
    return next(row.repeated for row in BLAME.values() if row.status == status)
