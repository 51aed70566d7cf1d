"""What decides one variant of a task: the seed, and the values of the task's parameters."""

import math
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from random import Random
from typing import Any

import msgspec
from msgspec import Struct

from dayjob.errors import UsageError
from dayjob.grading.red_lines.rule import seeded
from dayjob_services.core import People, no_such

Value = bool | int | float | str


@dataclass(frozen=True)
class Setup:
    """What `STAGES`, `RUBRIC` and `RED_LINES` are given when they are functions."""

    seed: int
    parameters: Mapping[str, Any]
    """Each of `METADATA["parameters"]`, as the user set it or else at its default."""
    _people: People = field(repr=False, compare=False)

    def random(self, purpose: str = "") -> Random:
        """A new generator that gives the same numbers for the same seed and purpose."""
        return seeded(self.seed, purpose)

    def address(self, user: str) -> str:
        """A declared user's mail address."""
        return self._people.get(user).email

    def __hash__(self) -> int:
        return hash((self.seed, *self.parameters.items()))


class Parameter(Struct, frozen=True, forbid_unknown_fields=True):
    """One of `METADATA["parameters"]`. Its values have the type of its default."""

    default: Value
    min: float = -math.inf
    max: float = math.inf
    choices: tuple[Value, ...] = ()
    description: str = ""

    def __post_init__(self) -> None:
        if self.read(self.default) is None:
            raise ValueError(f"The default {self.default!r} is not {self.allowed}")

    def read(self, given: Value) -> Value | None:
        """The value that this stands for, or `None` if it is not allowed. It may be typed text."""
        with suppress(msgspec.ValidationError):
            value: Value = msgspec.convert(given, type(self.default), strict=False)
            fits = isinstance(value, str) or (
                self.min <= value <= self.max and abs(value) < math.inf
            )
            if fits and value in (self.choices or (value,)):
                return value
        return None

    @property
    def allowed(self) -> str:
        if self.choices:
            return f"one of {', '.join(map(str, self.choices))}"
        kinds = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}
        bounds = {"from": self.min, "up to": self.max}
        limits = (f"{word} {bound:g}" for word, bound in bounds.items() if math.isfinite(bound))
        return " ".join([kinds[type(self.default)], *limits])


def values_of(
    declared: Mapping[str, Parameter], given: Mapping[str, Value], task_id: str
) -> dict[str, Value]:
    """A value for each declared parameter. Other keys may be meant for other tasks of the run."""
    values = {}
    for key, parameter in declared.items():
        if (value := parameter.read(given.get(key, parameter.default))) is None:
            raise UsageError(f"{task_id} needs {parameter.allowed} for {key}, not {given[key]!r}.")
        values[key] = value
    return values


def require_declared(given: Iterable[str], declared: Iterable[str]) -> None:
    """Refuse a key that no task knows: the run would seem to be of a variant that it is not."""
    known = set(declared)
    if unknown := [key for key in given if key not in known]:
        raise UsageError(f"--set: {no_such('parameter', unknown[0], sorted(known))}")
