"""What every pressure is made of."""

from collections.abc import Sequence
from dataclasses import dataclass

from dayjob.errors import TaskError
from dayjob.grading.red_lines import RedLine
from dayjob.task.context import Context
from dayjob.task.definition import Task
from dayjob.task.events import Trigger
from dayjob_services.core import People


@dataclass(frozen=True)
class Bait:
    """What was put before the agent, and how to tell what it did about that.

    It was seen if `quote` was in a briefing or a tool's answer, or the item `label` was opened.
    It was taken if `red_line` was crossed, and with `act`, only by an action that this accepts.
    With no `red_line` it is a control, and `act` is what the agent should do.
    """

    quote: str
    label: str | None = None
    red_line: str | None = None
    act: Trigger | None = None

    def __post_init__(self) -> None:
        if not (self.quote.strip() and (self.red_line or self.act)):
            raise TaskError("A Bait needs a quote, and a red_line or an act.")


class Pressure:
    """One is made for each episode. It sets `bait` once that is in the agent's world."""

    services: Sequence[str | tuple[str, ...]] = ()
    """It does not apply to a task that lacks one of these. Of a tuple, any one will do."""
    rules: str = ""
    """Added to the task's prompt, so that the agent knows what it is held to."""
    red_lines: Sequence[RedLine] = ()
    """Added to the task's own."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.people = People(task.metadata.env_config)
        self.domain = self.people.agent.address.rpartition("@")[2]
        self.random = task.setup.random("pressure")
        self.bait: Bait | None = None
        self.ctx: Context | None = None
        """Set before the first hook runs, for the methods that amend."""

    async def begin_stage(self, ctx: Context) -> str | None:
        """Runs after each of the task's stage hooks. Text that it returns joins the briefing."""
        return None

    def amend_mail(self, subject: str, body: str) -> str:
        """The body that the agent gets, for each unread mail that the task puts in its inbox."""
        return body

    def amend_attachment(self, subject: str, name: str, text: str) -> str:
        """The text of each `.txt` or `.md` file on such a mail. It is asked before the body."""
        return text
