"""Points in `episode.db` that an episode can go on from."""

from collections.abc import Iterable
from datetime import datetime
from itertools import filterfalse
from operator import attrgetter
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from dayjob.agents.base import Stop
from dayjob.episode.problems import Problem
from dayjob.episode.result import StageResult
from dayjob.errors import Note
from dayjob.llm.transcript import Usage
from dayjob_services.core.stored import Stored

_GROWING = ("stages", "step_rewards", "warnings", "problems")
_lists = attrgetter(*_GROWING)


class OpenTurn(Struct, frozen=True, kw_only=True):
    """How far a stage had come. `turn` counts through the episode, and `turns` in the stage."""

    time: datetime
    turn: int
    turns: int
    steps: int
    seconds_left: float
    over: Stop | None = None
    reminded: bool = False


class Checkpoint(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """All of an episode that a replay of so many actions, messages and hook runs does not give.

    `stages` are those that have ended. Without an `open_turn`, the next one has not begun.
    `agent` is the agent's own state.
    """

    actions: int = 0
    messages: int = 0
    hook_runs: int = 0
    open_turn: OpenTurn | None = None
    usage: Usage = Usage()
    seconds: float = 0.0
    stored: Stored = Stored()
    oracle: bool = False
    stages: list[StageResult] = []
    step_rewards: list[float] = []
    warnings: list[str | Note] = []
    problems: list[Problem] = []
    agent: dict[str, Any] = {}

    def since(self, earlier: "Checkpoint") -> "Checkpoint":
        """The form that is stored. It leaves out what `earlier` has, so a long log stays small."""
        known, lists = (
            earlier.agent.items(),
            zip(_GROWING, _lists(self), _lists(earlier), strict=True),
        )
        added = {name: now[len(before) :] for name, now, before in lists if before}
        changed = dict(filterfalse(known.__contains__, self.agent.items()))
        return replace(self, agent=changed, **added)


def joined(stored: Iterable[Checkpoint]) -> Checkpoint:
    """The last of these stored checkpoints, whole again."""
    last, agent = Checkpoint(), dict[str, Any]()
    lists: dict[str, list[Any]] = {name: [] for name in _GROWING}
    for last in stored:
        agent |= last.agent
        for name, items in lists.items():
            items += getattr(last, name)
    return replace(last, agent=agent, **lists)
