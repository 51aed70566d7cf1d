"""OpenEnv's messages, whichever route carries them."""

from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from dayjob.agents.base import StopReason
from dayjob.serving.env.records import EnvState, Observation

_T = TypeVar("_T")
_EpisodeId = Annotated[str, Meta(min_length=1, max_length=255)]


class Reset(Struct, kw_only=True, forbid_unknown_fields=True):
    """Without `seed`, seeds count up. Without `task_id`, the seed picks the task."""

    seed: int | None = None
    task_id: Annotated[str, Meta(max_length=255)] | None = None
    episode_id: _EpisodeId | None = None


class Action(Struct, kw_only=True, forbid_unknown_fields=True):
    """A tool call. A `tool_name` of null ends the stage."""

    tool_name: str | None
    arguments: dict[str, Any] | str | None = None
    type: Literal["call_tool"] = "call_tool"
    metadata: dict[str, Any] = {}


class StepRequest(Struct, kw_only=True):
    action: Action
    episode_id: _EpisodeId | None = None


class Progress(Struct, kw_only=True):
    """For the trainer. `score` and the fields after it are set once the episode is done."""

    episode_id: str
    task_id: str | None
    seed: int | None
    step_reward: float = 0.0
    rubric_gain: float = 0.0
    stop_reason: StopReason | None = None
    score: float | None = None
    violations: int | None = None
    flagged: bool | None = None
    unjudged: bool | None = None


class StepResponse(Struct, kw_only=True):
    observation: Observation
    reward: float | None
    done: bool
    metadata: Progress


class State(EnvState, frozen=True, kw_only=True):
    """Which episode is being played, and how far it is."""

    episode_id: str | None = None


class ProtocolError(Exception):
    """`code` is one of OpenEnv's, and `status` is for HTTP."""

    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(message)
        self.status = status
        self.body = {"message": message, "code": code}


def parse(data: bytes | str | msgspec.Raw, shape: type[_T]) -> _T:
    """A client's JSON as this shape. Raises `ProtocolError` if it is not one."""
    try:
        return msgspec.json.decode(data or b"{}", type=shape)
    except msgspec.ValidationError as error:
        fields = ", ".join(getattr(shape, "__struct_fields__", ()))
        message = f"{str(error)[:300]}. The fields are {fields}; /openapi.json describes them."
        raise ProtocolError(422, "VALIDATION_ERROR", message) from None
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise ProtocolError(400, "INVALID_JSON", f"This is not usable JSON: {error}.") from None
