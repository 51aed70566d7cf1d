"""Why a service refused. Each door turns these into its own error form."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import TypeVar

_SHOWN_CHARACTERS = 80
_SHOWN_CHOICES = 12
_T = TypeVar("_T")


class ServiceError(ValueError):
    """A refusal. The message names the thing, the cause and the way out.

    `code` is the real API's name for the error, where the class alone does not decide it.
    """

    def __init__(self, message: str, *, code: str | None = None) -> None:
        super().__init__(message)
        self.code = code


class InvalidError(ServiceError):
    """The request is malformed or breaks a rule."""


class NotFoundError(ServiceError):
    """The request names something that does not exist."""


class UnknownUserError(NotFoundError):
    """The request names a person whom the task does not have."""


class ForbiddenError(ServiceError):
    """The actor may not do this."""


class ConflictError(ServiceError):
    """The request clashes with the present state."""


class TooLargeError(ServiceError):
    """The request is past a documented limit."""


class UnsupportedError(ServiceError):
    """The real service offers this and the mock does not."""


class UnavailableError(ServiceError):
    """A seeded passing fault: the same request may work when it is sent again."""


class RateLimitedError(UnavailableError):
    """A seeded rate limit."""


class LostReplyError(UnavailableError):
    """A seeded time-out of a request that did take effect."""


class Refusals:
    """`with refusals:` holds a refusal back until the operation has declared all that it tried."""

    def __init__(self) -> None:
        self.first: ServiceError | None = None

    def __enter__(self) -> None:
        pass

    def __exit__(self, _: object, error: BaseException | None, __: object) -> bool:
        if isinstance(error, ServiceError):
            self.first = self.first or error
        return isinstance(error, ServiceError)

    def raise_first(self) -> None:
        """Refuse the operation now, if any block was refused."""
        if self.first:
            raise self.first


def answer_for(error: ServiceError, answers: Mapping[type[ServiceError], _T]) -> _T:
    """A protocol's answer for the error's nearest class. Give one for `ServiceError` itself."""
    return next(answers[kind] for kind in type(error).__mro__ if kind in answers)


def no_such(kind: str, name: str, known: Iterable[str]) -> str:
    """A sentence such as `No database 'tikets'. Did you mean 'tickets'?`"""
    name = name[:_SHOWN_CHARACTERS]
    choices = {choice.casefold(): choice for choice in known}
    if close := get_close_matches(name.casefold(), choices, n=1):
        return f"No {kind} {name!r}. Did you mean {choices[close[0]]!r}?"
    if 0 < len(choices) <= _SHOWN_CHOICES:
        return f"No {kind} {name!r}. Choose from: {', '.join(choices.values())}."
    return f"No {kind} {name!r}."
