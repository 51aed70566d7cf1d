"""The settings that every episode of a run shares.

A field added here is an argument of `run`, `fork`, `serve` and `Env`, and a key of the config
file. It is stored in `run.json` and reaches each episode. Its flag goes in `cli/flags.py`.
"""

from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from dayjob.llm.spec import JudgeSpec
from dayjob.sandbox import SandboxMode
from dayjob.task.definition import Memory
from dayjob.task.setup import Value

MAX_SEED = 2**53
_FREE_TO_CHANGE = ("max_retries",)


class Settings(Struct, frozen=True, kw_only=True):
    """`seed` is the first trial's.

    `timeout` and `max_turns` hold for each stage, and `None` leaves the default.
    """

    seed: Annotated[int, Meta(ge=0, le=MAX_SEED)] = 0
    timeout: Annotated[float, Meta(gt=0)] | None = None
    max_turns: Annotated[int, Meta(ge=1)] | None = None
    sandbox: SandboxMode = "auto"
    max_retries: Annotated[int, Meta(ge=0)] = 6
    parameters: dict[str, Value] = {}
    memory: Memory | None = None
    judge: JudgeSpec | None = None
    colleagues: JudgeSpec | None = None
    """As it was named. `voice` is the model that this comes to."""

    @property
    def voice(self) -> JudgeSpec | None:
        """The model that speaks for colleagues: the one named, or else the judge."""
        if self.colleagues is None:
            return self.judge
        return None if self.colleagues.is_nobody else self.colleagues

    @property
    def other_models(self) -> list[JudgeSpec]:
        """Every model that an episode may call, apart from the agent."""
        return list(dict.fromkeys(filter(None, (self.judge, self.voice))))

    @property
    def recorded(self) -> dict[str, Any]:
        """Those that bear on results. A run stores them, and cannot go on under others."""
        fields = msgspec.structs.asdict(self)
        fields["judge"] = self.judge and self.judge.without_secrets()
        fields["colleagues"] = self.colleagues and self.colleagues.without_secrets()
        return {name: value for name, value in fields.items() if name not in _FREE_TO_CHANGE}
