"""Tool calls as models write them, and as providers accept them back."""

import itertools
import json
import re
from collections.abc import Collection, Sequence
from typing import Any

import msgspec

from dayjob.llm.transcript import ToolCall
from dayjob_services.core.arguments import check_depth
from dayjob_services.core.errors import TooLargeError

_PORTABLE_ID = re.compile(r"[A-Za-z0-9_-]{1,40}")
_NOT_IN_A_NAME = re.compile(r"[^A-Za-z0-9_-]")
_MAX_NAME = 64
_MAX_ECHOED = 2000
# How the chat templates of open models begin a call. A server with the wrong parser leaves it in.
_CALL_MARKUP = re.compile(
    r"<(\w{1,20}:)?(tool_?call|function_call|tool_use)s?>|<function[= ]|<(\w{1,20}:)?invoke name="
    r"|\[TOOL_(CALLS|REQUEST)\]|<\|(python_tag|tool_call)|<\W(tool\Wcall|DSML)|to=functions\."
    r"|```tool_(code|call)",
    re.IGNORECASE,
)
_NAMED_IN_JSON = re.compile(r"""["'](?:name|tool|function)["']: ?["']([\w-]+)["']""")
_ARGUMENTS_IN_JSON = re.compile(r"""["'](arguments|parameters|args|input)["']:""")
_CALL_AS_CODE = re.compile(r"(?:```\w*\s)?\[?([\w-]+)\(.*\)\]?\s?(?:```)?", re.DOTALL)


def has_call_markup(text: str) -> bool:
    """Whether a text holds the tags of a tool call that the server did not take for one."""
    return bool(_CALL_MARKUP.search(text))


def spells_a_call(text: str, tools: Collection[str]) -> bool:
    """Whether a text holds a call: in a template's tags, as JSON, or as nothing but code."""
    named = _NAMED_IN_JSON.findall(text) if _ARGUMENTS_IN_JSON.search(text) else []
    if code := _CALL_AS_CODE.fullmatch(text.strip()):
        named.append(code[1])
    return has_call_markup(text) or any(name in tools for name in named)


def mended_json(value: object) -> str:
    """JSON in which half of a surrogate pair, as in a broken emoji, has become U+FFFD."""
    text = json.dumps(value, ensure_ascii=False)
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def parse_arguments(given: object) -> dict[str, Any] | str:
    """The JSON object that a model meant, or else the text that it wrote."""
    text = given if isinstance(given, str) else mended_json(given)
    if text.strip() in ("", "null"):
        return {}
    try:
        # Some models encode the object twice.
        meant = json.loads(text)
        meant = json.loads(meant) if isinstance(meant, str) else meant
        arguments = msgspec.json.decode(mended_json(meant), type=dict[str, Any])
        check_depth(arguments)
    except (ValueError, msgspec.DecodeError, RecursionError, TooLargeError):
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
