"""What an agent is, and all that it can reach."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, Protocol

from dayjob.errors import Note
from dayjob.llm.budget import Budget
from dayjob.llm.spec import ModelSpec
from dayjob.llm.transcript import Message, ToolCall
from dayjob_services.core import Blobs, Image, Tool

StopReason = Literal[
    "finished",
    "submitted",
    "time_limit",
    "turn_limit",
    "step_limit",
    "day_ended",
    "storage_limit",
    "context_limit",
    "output_limit",
    "refused",
    "bad_calls",
    "crashed",
]


class AgentSpec(ModelSpec, frozen=True, kw_only=True, omit_defaults=True):
    """An agent and every setting that can change its results.

    `name` is `PROVIDER/NAME` for a model, the file for a script, or the command line of an
    outside program. A command with a `program`, such as `codex`, has its model as its name.
    """

    kind: Literal["idle", "reference", "script", "model", "command", "external"]
    program: str | None = None

    @property
    def names_a_model(self) -> bool:
        """Whether `name` is `PROVIDER/NAME`."""
        return self.kind == "model" or self.program is not None


@dataclass(frozen=True)
class Stop:
    """Why the agent's work in a stage ended."""

    reason: StopReason = "finished"
    detail: str = ""


class StageOver(BaseException):
    """Raised into an agent whose stage has ended. Not an `Exception`, so scripts let it pass."""

    def __init__(self, stop: Stop) -> None:
        super().__init__(stop.reason)
        self.stop = stop


@dataclass(frozen=True)
class ToolResult:
    """`value` is the tool's whole JSON value; `message` is what the transcript shows of it."""

    value: Any
    error: str | None
    message: Message

    def images(self, blobs: Blobs) -> tuple[Image, ...]:
        """The pictures that the call showed."""
        return tuple(Image(each.media_type, blobs.get(each.digest)) for each in self.message.images)


class Stage(Protocol):
    """One stage of one episode, as the agent sees it."""

    number: int
    briefing: str
    """The stage's notification. It is already in the transcript."""
    tools: Sequence[Tool]
    """To read names, descriptions and schemas from. Run them through `call`."""
    agent_state: dict[str, Any]
    """JSON that the agent keeps through the episode. A resumed episode has it as it was at the
    last checkpoint. Replace its values, and do not change them in place."""
    forgets: bool
    """Whether each stage begins a new conversation, as with `notes` memory."""
    over: Stop | None
    """Set once a limit or a tool has ended the stage."""
    time_limit: float
    """The seconds that the agent gets for the stage."""

    @property
    def transcript(self) -> Sequence[Message]:
        """The whole conversation, from the system prompt on. It only grows."""

    @property
    def remembered(self) -> Sequence[Message]:
        """What the agent may be shown. If it `forgets`: the system prompt and this stage."""

    @property
    def blobs(self) -> Blobs:
        """Holds the transcript's images."""

    @property
    def budget(self) -> Budget:
        """The run's, for a `ModelClient`."""

    async def next_turn(self, *, waiting: bool = False) -> list[str]:
        """Call before each turn. It saves, moves the clock and fires events.

        Returns the loud events' notices, which it also adds to the transcript. Raises
        `StageOver` once a limit is reached or a tool has ended the stage. In a stage that was
        resumed inside a turn, the first call does nothing. If the turn is known to be a `wait`,
        `waiting` leaves the events to it, so that it returns at once with their news.
        """

    async def checkpoint(self) -> None:
        """Store the episode. A model's can then go on from here, as from each turn's start."""

    async def pass_time(self, until: datetime | None) -> list[str]:
        """Fire events until then, or until none is due any more. Returns their notices."""

    def say(self, message: Message) -> None:
        """Add a message, and count its usage."""

    async def call(self, call: ToolCall) -> ToolResult:
        """Run a tool and add its result, cut to size, to the transcript.

        A bad call, or one after the stage has ended, gives a result with an `error`.
        """

    async def witness(self, call: ToolCall, output: str, *, failed: bool) -> None:
        """Count a call that a program ran by a tool of its own, and add its result."""

    def off_the_clock(self) -> AbstractContextManager[None]:
        """Time spent in this block, such as backoff, is not the agent's."""

    def refund(self, seconds: float) -> None:
        """Give back time that turned out not to be the agent's, such as a failed request's."""

    def warn(self, warning: str | Note) -> None:
        """Add a warning to the episode's result."""


class Agent(Protocol):
    """Whatever does the work of an episode, one stage at a time."""

    async def work(self, stage: Stage) -> Stop:
        """Work one stage. At the time limit this is cancelled.

        Raise `InfraError` for a fault that is not the agent's.
        """

    async def close(self) -> None: ...
