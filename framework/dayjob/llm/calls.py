"""Tool calls as models write them, and as providers accept them back."""

import itertools
import re
from collections.abc import Sequence
from typing import Any

import msgspec

from dayjob.llm.transcript import ToolCall
from dayjob_services.core.errors import TooLargeError
from dayjob_services.core.tools import check_depth

_PORTABLE_ID = re.compile(r"[A-Za-z0-9_-]{1,40}")
_NOT_IN_A_NAME = re.compile(r"[^A-Za-z0-9_-]")
_MAX_NAME = 64
_MAX_ECHOED = 2000


def parse_arguments(given: object) -> dict[str, Any] | str:
    """The JSON object that a model meant, or else the text that it wrote."""
    text = given if isinstance(given, str) else msgspec.json.encode(given).decode()
    if text.strip() in ("", "null"):
        return {}
    try:
        arguments = msgspec.json.decode(text, type=dict[str, Any])
        check_depth(arguments)
    except (msgspec.DecodeError, UnicodeError, RecursionError, TooLargeError):
        return text
    return arguments


def with_unique_ids(calls: Sequence[ToolCall], taken: set[str]) -> tuple[ToolCall, ...]:
    """Some servers give no ids, or the same one every time."""
    return tuple(ToolCall(_claim(call.id, taken), call.name, call.arguments) for call in calls)


def acceptable(call: ToolCall, taken: set[str], *, own: bool) -> ToolCall:
    """The call in a form that no provider rejects, however the model garbled it."""
    arguments = call.arguments
    if isinstance(arguments, str):
        arguments = {"invalid_arguments": arguments[:_MAX_ECHOED]}
    name = _NOT_IN_A_NAME.sub("_", call.name[:_MAX_NAME]) or "unnamed"
    wanted = call.id if own or _PORTABLE_ID.fullmatch(call.id) else ""
    return ToolCall(_claim(wanted, taken), name, arguments)


def _claim(wanted: str, taken: set[str]) -> str:
    numbers = itertools.count(len(taken))
    while not wanted or wanted in taken:
        # Nine letters and digits, which is the only form that Mistral takes.
        wanted = f"call{next(numbers):05}"
    taken.add(wanted)
    return wanted
