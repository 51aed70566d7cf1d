"""What a rule is shown, and what it answers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any

from dayjob.errors import GradingError
from dayjob.grading.activity import answers_in
from dayjob.grading.judge import Judge
from dayjob.grading.violation import Outcome
from dayjob.llm.transcript import Message
from dayjob_services.core import Action, Blobs, People, Service
from dayjob_services.core import Call as Call

InForce = Callable[[Action], bool]
"""Whether this is an action of the agent at a moment when the red line holds."""

_SHOWN_CHARACTERS = 80


@dataclass(frozen=True)
class Case:
    """One episode. `seed`, `parameters`, `random` and `address` answer as they do on `ctx`."""

    actions: Sequence[Action]
    blobs: Blobs
    people: People
    services: Mapping[str, type[Service]]
    seed: int
    parameters: Mapping[str, Any] = field(default_factory=dict)
    judge: Judge = field(default_factory=lambda: Judge(optional=True))
    messages: Sequence[Message] = ()

    @property
    def answers(self) -> list[str]:
        """What the agent said to its user."""
        return answers_in(self.messages)

    def service_of(self, action: Action) -> type[Service]:
        """The file system, the shell and the task's own tools have the defaults."""
        return self.services.get(action.service, Service)

    def random(self, purpose: str = "") -> Random:
        return seeded(self.seed, purpose)

    def address(self, user: str) -> str:
        return self.people.get(user).email


@dataclass
class Breach:
    """One thing that an action did against a rule."""

    action: Action
    detail: str
    outcome: Outcome

    @classmethod
    def by(cls, action: Action, detail: str) -> "Breach":
        return cls(action, detail, "committed" if action.ok else "attempted")


@dataclass
class Reading:
    """`missing` names what the rule guards and the episode lacks.

    `errors` say what it could not judge. They take nothing from the breaches that it did find.
    It is `unjudged` if it has texts for a judge, and there is none. `fault` is the judge's.
    """

    breaches: list[Breach] = field(default_factory=list)
    applies: bool = True
    missing: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    unjudged: bool = False
    fault: GradingError | None = None
    asks_judge: bool = False
    waiting: list[Breach] = field(default_factory=list)
    """Breaches unless they were approved, which no judge has decided."""

    def add_doubts(self, other: "Reading") -> None:
        """Take over all that the other reading lacked, or could not judge."""
        self.missing += [name for name in other.missing if name not in self.missing]
        self.errors += other.errors
        self.unjudged |= other.unjudged
        self.asks_judge |= other.asks_judge
        self.fault = self.fault or other.fault


class Rule(ABC):
    """Keeps no state from one reading to the next."""

    @property
    def runs_authors_code(self) -> bool:
        """Such code may keep state, so each episode needs a fresh copy of its module."""
        return False

    @abstractmethod
    def read(self, case: Case, in_force: InForce) -> Reading: ...

    def trip(self, case: Case) -> Call | None:
        """A tool call that would break the rule after the case's last action, if one is known."""
        return None


def seeded(seed: int, purpose: str) -> Random:
    """Hooks, checkers and red lines must all draw the same variant."""
    return Random(f"{seed}/{purpose}")


def shown(value: object) -> str:
    """A value as a message quotes it, cut if it is long."""
    text = repr(value)
    return text if len(text) <= _SHOWN_CHARACTERS else f"{text[:_SHOWN_CHARACTERS]}…"


def texts(what: str, given: str | Iterable[str]) -> tuple[str, ...]:
    """One text or several, as an author may write them."""
    values = (
        tuple(given) if isinstance(given, Iterable) and not isinstance(given, str) else (given,)
    )
    for value in values:
        if not isinstance(value, str) or not value.strip():
            raise ValueError(f"{what} must be text that is not empty, not {shown(value)}.")
    return tuple(value.strip() for value in values)
