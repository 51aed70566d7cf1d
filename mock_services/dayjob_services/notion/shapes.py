"""Check the shape of what a caller sent."""

from collections.abc import Collection, Sized
from typing import Any

import msgspec

from dayjob_services.core import InvalidError, Record, TooLargeError

MAX_ITEMS = 100
MAX_CHARACTERS = 2000


def shaped(value: Any, shape: Any, where: str) -> Any:
    try:
        return msgspec.convert(value, shape)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise InvalidError(f"{where[:200]} failed validation: {str(error)[:300]}.") from None


def at_most(limit: int, value: Sized, where: str) -> None:
    if len(value) > limit:
        raise TooLargeError(f"{where}.length should be ≤ `{limit}`, instead was `{len(value)}`.")


def type_key(value: Record, kinds: Collection[str], where: str) -> str:
    """Notion names the type of an object by the one key that holds its body."""
    found = [key for key in value if key in kinds]
    if len(found) != 1:
        raise InvalidError(f"{where} should have exactly one of: {', '.join(kinds)}.")
    return found[0]
