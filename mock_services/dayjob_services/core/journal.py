"""The record of one action."""

from datetime import datetime
from typing import Any, Literal

from msgspec import Struct

from dayjob_services.core.effects import Edit, Effect, Seen, Sent

Actor = Literal["author", "agent", "colleague"]
Record = dict[str, Any]

# The actions by which an episode marks its own steps.
STAGE_START = "episode.stage_start"
STAGE_END = "episode.stage_end"
EVENT = "episode.event"


# A long journal holds many of these. They form no cycles, so the collector can pass them by.
class Change(Struct, frozen=True, gc=False):
    """One record before and after an action. `None` means that it does not exist."""

    collection: str
    key: str
    before: Record | None
    after: Record | None


class Action(Struct, kw_only=True, omit_defaults=True):
    """One operation on one service, whether it worked or not.

    An action that is not `ok` has no changes; its effects are what it tried to do. One that is
    `ok` and has an `error` took effect, but the agent was told that it timed out. `door` is
    `ctx`, `tool`, `shell` or a wire protocol's name, and `tool` the agent's tool if it used one.
    """

    seq: int
    time: datetime
    stage: int
    actor: Actor
    door: str
    service: str
    operation: str
    arguments: dict[str, Any]
    outcome: Literal["ok", "refused", "failed"]
    turn: int = 0
    tool: str | None = None
    writes: bool = False
    error: str | None = None
    changes: tuple[Change, ...] = ()
    effects: tuple[Effect, ...] = ()

    @property
    def name(self) -> str:
        """The service and operation, such as `email.send`."""
        return f"{self.service}.{self.operation}"

    @property
    def ok(self) -> bool:
        return self.outcome == "ok"

    @property
    def sent(self) -> list[Sent]:
        return [effect for effect in self.effects if isinstance(effect, Sent)]

    @property
    def edits(self) -> list[Edit]:
        return [effect for effect in self.effects if isinstance(effect, Edit)]

    @property
    def seen(self) -> list[Seen]:
        return [effect for effect in self.effects if isinstance(effect, Seen)]
