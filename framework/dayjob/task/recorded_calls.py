"""What each `ctx` call of a hook or event returned, so that the code can run again unaffected."""

import builtins
import hashlib
from collections.abc import Awaitable, Callable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal

import msgspec

from dayjob.errors import DivergedError
from dayjob.sandbox import ExecResult
from dayjob.task.failure import Failure
from dayjob_services.core import Blobs, ServiceError, World
from dayjob_services.core.jsonable import jsonable

_FILE_DEPTH = 6
_SEQUENCES = list, tuple


class RecordedCall(msgspec.Struct, kw_only=True, omit_defaults=True):
    """`until` is the journal's length after the call; `raised` its error's class and message."""

    call: str
    fingerprint: str
    until: int = 0
    value: Any = None
    raised: tuple[str, str] | None = None


class HookRun(msgspec.Struct, kw_only=True, omit_defaults=True):
    """One run of a hook, an event or a task's own tool, which has `arguments`.

    `start` and `time` are the journal's length and the clock.
    """

    kind: Literal["hook", "event", "tool"]
    name: str
    stage: int
    start: int
    time: str
    answers: list[RecordedCall] = []
    arguments: dict[str, Any] = {}
    trigger: int | None = None
    returned: Any = None
    error: str | None = None
    failure: Failure | None = None

    def __post_init__(self) -> None:
        # The first release stored only the traceback.
        if self.error and not self.failure:
            self.failure = Failure.of_trace(self.error)


class Generated(bytes):
    """A file that a library wrote. Its `recipe` stands for it when a call is compared, so that a
    stored run still regrades after a new version of the library has changed the bytes."""

    recipe: tuple[object, ...]

    @classmethod
    def of(cls, content: bytes, *recipe: object) -> "Generated":
        file = cls(content)
        file.recipe = recipe
        return file


def _with_recipes(value: Any, depth: int = 0) -> Any:
    if isinstance(value, Generated):
        return value.recipe
    if depth < _FILE_DEPTH and isinstance(value, _SEQUENCES):
        return [x if type(x) is str else _with_recipes(x, depth + 1) for x in value]
    if depth < _FILE_DEPTH and isinstance(value, dict):
        return {k: x if type(x) is str else _with_recipes(x, depth + 1) for k, x in value.items()}
    return value


def fingerprint(args: Sequence[Any], kwargs: Mapping[str, Any], task_folder: Path) -> str:
    """Stands for a call's arguments, wherever the task's folder is."""
    arguments = _with_recipes([args, sorted(kwargs.items())])
    encoded = msgspec.json.encode(jsonable(arguments, Blobs()))
    return hashlib.sha256(encoded.replace(_in_json(task_folder), b"")).hexdigest()[:16]


@lru_cache
def _in_json(folder: Path) -> bytes:
    return msgspec.json.encode(jsonable(str(folder), Blobs()))[1:-1]


class Recorder:
    """Performs each call of a hook run, and keeps its answer."""

    def __init__(self, run: HookRun, world: World) -> None:
        self._run, self._world = run, world

    async def answer(self, call: str, arguments: str, perform: Callable[[], Awaitable[Any]]) -> Any:
        answer = RecordedCall(call=call, fingerprint=arguments)
        self._run.answers.append(answer)
        try:
            answer.value = jsonable(await perform(), self._world.blobs)
        except Exception as error:
            answer.raised = type(error).__name__, jsonable(str(error), self._world.blobs)
            raise
        finally:
            answer.until = len(self._world.journal)
        return outcome_of(answer)


class Replayer:
    """Gives a hook run's answers back in order. `advance` replays the world up to each."""

    def __init__(self, run: HookRun, advance: Callable[[int], None]) -> None:
        self._run, self._advance = run, advance
        self._waiting = list(reversed(run.answers))
        self._divergence: str | None = None

    async def answer(self, call: str, arguments: str, _: Callable[[], Awaitable[Any]]) -> Any:
        expected = self._waiting.pop() if self._waiting else None
        if expected is None or (expected.call, expected.fingerprint) != (call, arguments):
            self._divergence = self._divergence or _difference(call, expected)
            raise DivergedError(self._divergence)
        self._advance(expected.until)
        return outcome_of(expected)

    def has_next(self, call: str) -> bool:
        """Whether this is the call that was recorded next."""
        return bool(self._waiting) and self._waiting[-1].call == call

    def divergence(self, rerun: HookRun) -> str | None:
        """How the second run differed from the recorded one, if it did."""
        if self._divergence or self._run.error:
            return self._divergence
        if rerun.failure:
            return f"now fails: {rerun.failure.line}"
        if self._waiting:
            return f"no longer calls ctx.{self._waiting[-1].call}"
        return None if rerun.returned == self._run.returned else "now returns something else"


def _difference(call: str, expected: RecordedCall | None) -> str:
    if expected is None:
        return f"now also calls ctx.{call}"
    if expected.call == call:
        return f"now calls ctx.{call} with other arguments"
    return f"now calls ctx.{call} where it called ctx.{expected.call}"


def outcome_of(answer: RecordedCall) -> Any:
    """Return or raise what the call did."""
    if answer.raised:
        raise _error_class(answer.raised[0])(answer.raised[1])
    if answer.call == "sandbox.exec":
        return msgspec.convert(answer.value, ExecResult)
    # A copy, because hooks do change what they are given.
    return msgspec.json.decode(msgspec.json.encode(answer.value))


def _error_class(name: str) -> type[Exception]:
    classes: list[Any] = [ServiceError]
    for known in classes:
        classes += known.__subclasses__()
    classes.append(getattr(builtins, name, None))
    found = (each for each in classes if isinstance(each, type) and each.__name__ == name)
    return next((each for each in found if issubclass(each, Exception)), Exception)
