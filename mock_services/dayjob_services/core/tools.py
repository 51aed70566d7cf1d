"""The agent's door: a tool is a typed function, whose schema comes from its signature."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Never, TypeVar

import msgspec

from dayjob_services.core.arguments import check_depth, read_as
from dayjob_services.core.caller import acting_as
from dayjob_services.core.errors import InvalidError, ServiceError, TooLargeError, no_such
from dayjob_services.core.intent import meant, salvaged
from dayjob_services.core.signatures import Signature, method_signature, signature_of
from dayjob_services.core.waiting import Slow, without_blocking
from dayjob_services.core.world import World

MAX_ARGUMENT_BYTES = 32 * 2**20

_F = TypeVar("_F", bound=Callable[..., Any])


@dataclass(frozen=True)
class Image:
    media_type: str
    content: bytes


@dataclass(frozen=True)
class Shown:
    """What a tool returns when it has pictures to show beside its JSON value."""

    value: Any
    images: tuple[Image, ...]


def tool(
    *bare: Never, writes: bool | None = None, ends_stage: bool = False, rehearse: bool = False
) -> Callable[[_F], _F]:
    """Mark a function or method, sync or async, as a tool. Its docstring goes to the agent.

    With `rehearse`, a malformed call is journalled with the effects of the nearest call that fits.
    Such a tool is sync, and changes nothing outside the store.
    """
    # Red lines and probes go by `writes`, so it is never guessed.
    if bare or writes is None:
        raise InvalidError("Write @tool(writes=True), or @tool(writes=False) if it only reads.")

    def mark(function: _F) -> _F:
        options = {"writes": writes, "ends_stage": ends_stage, "rehearse": rehearse}
        function.__dict__["tool_options"] = options
        return function

    return mark


def tools_of(service: str, toolset: object) -> list["Tool"]:
    """The marked methods of an object, in the order they are written."""
    members = vars(type(toolset)).items()
    marked = [name for name, member in members if hasattr(member, "tool_options")]
    return [Tool.of(service, getattr(toolset, name)) for name in marked]


@dataclass(frozen=True)
class Tool:
    service: str
    name: str
    function: Callable[..., Any]
    writes: bool = True
    ends_stage: bool = False
    rehearse: bool = False

    @classmethod
    def of(cls, service: str, function: Callable[..., Any]) -> "Tool":
        return cls(service, function.__name__, function, **getattr(function, "tool_options", {}))

    @property
    def description(self) -> str:
        return self._signature.description

    @property
    def schema(self) -> dict[str, Any]:
        """The JSON Schema of the arguments. It is shared, so do not change it."""
        return self._signature.schema

    @cached_property
    def _signature(self) -> Signature:
        if inspect.ismethod(self.function):
            return method_signature(self.function.__func__)
        # A task's own function is new in each episode, and a shared cache would keep its world.
        return signature_of(self.function, is_method=False)

    async def call(self, world: World, arguments: Mapping[str, Any]) -> Shown:
        """Run as the agent. Every call is journalled, and a bad one raises `ServiceError`."""
        with acting_as("agent", "tool", self.name):
            start = len(world.journal)
            try:
                parsed = self._parse(arguments)
            except ServiceError as error:
                world.refuse(self.service, self.name, arguments, str(error), self.meant(arguments))
                raise
            # What a task's own tool does with its arguments need not show in its other actions.
            is_opaque = self.service == "task"
            try:
                value = self.function(**parsed)
                if inspect.isawaitable(value):
                    value = await value
                if isinstance(value, Slow):
                    value = await without_blocking(value.operation)
            except ServiceError as error:
                if is_opaque or not world.refused_since(start):
                    world.note(self.service, self.name, arguments, str(error))
                raise
            if is_opaque or len(world.journal) == start:
                world.note(self.service, self.name, arguments)
        shown = value if isinstance(value, Shown) else Shown(value, ())
        # A copy, so that no caller holds a part of a stored record.
        return Shown(msgspec.json.decode(msgspec.json.encode(shown.value)), shown.images)

    def meant(self, arguments: Mapping[str, Any] | str) -> Callable[[], object] | None:
        """The call that malformed arguments stand for, to give to `World.refuse`."""
        if not self.rehearse:
            return None
        try:
            given = _as_json(salvaged(arguments) if isinstance(arguments, str) else arguments)
        except ServiceError:
            return None
        nearest = meant(given, self._signature.types, self.schema["required"])
        return None if nearest is None else partial(self._rehearse, nearest)

    def _rehearse(self, arguments: Mapping[str, Any]) -> None:
        if isinstance(value := self.function(**arguments), Slow):
            value.operation()

    def _parse(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        types, required = self._signature.types, self.schema["required"]
        given = _as_json(arguments)
        if missing := [name for name in required if name not in given]:
            unknown = "".join(f" {no_such('argument', n, types)}" for n in given if n not in types)
            raise InvalidError(f"{self.name} needs {', '.join(missing)}.{unknown[:300]}")
        parsed = {}
        for name, value in given.items():
            if name not in types:
                raise InvalidError(f"{self.name}: {no_such('argument', name, types)}")
            # Models often send null for an optional argument they do not want.
            if value is not None or name in required:
                try:
                    parsed[name] = read_as(value, types[name])
                except msgspec.ValidationError as error:
                    raise InvalidError(f"{self.name}: bad {name}. {str(error)[:300]}.") from None
        return parsed


def _as_json(arguments: Mapping[str, Any]) -> dict[str, Any]:
    try:
        encoded = msgspec.json.encode(arguments)
        if len(encoded) > MAX_ARGUMENT_BYTES:
            raise TooLargeError(f"The arguments are larger than {MAX_ARGUMENT_BYTES >> 20} MB.")
        decoded = msgspec.json.decode(encoded, type=dict[str, Any])
    except (TypeError, UnicodeError, RecursionError, msgspec.DecodeError) as error:
        raise InvalidError(f"The arguments are not a JSON object: {error}.") from None
    check_depth(decoded)
    return decoded
