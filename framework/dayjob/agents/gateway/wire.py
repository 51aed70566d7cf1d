"""What the gateway must know of any provider's API."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, Protocol

from dayjob.llm.interface import Reply
from dayjob.llm.transcript import ToolCall

Json = dict[str, Any]
# What is under these keys is a tool's data or schema, which no provider acts on.
_DATA_KEYS = ("tools", "args", "functionResponse", "schema", "responseJsonSchema")
_GROUP_KEYS = ("tools", "functionDeclarations", "function_declarations")
_SCHEMA_KEYS = ("input_schema", "parameters", "parametersJsonSchema")


class NotAllowedError(Exception):
    """The request asks the provider for more than a model's answer."""


class Result(NamedTuple):
    """A tool's result in a request. `extend` adds text to it there.

    `name` is given where an API may have no ids, for the results that end the request.
    """

    id: str
    text: str
    extend: Callable[[str], None]
    is_error: bool = False
    name: str = ""


class Api(Protocol):
    """A module that reads one API. A body of another shape raises one of `MALFORMED`."""

    PROVIDER: str
    PATH: re.Pattern[str]
    """Matches what follows the provider's base URL. It may have the groups `model` and `stream`."""

    def key_headers(self, key: str) -> dict[str, str]: ...

    def confine(self, body: Json) -> None:
        """Take out the tools that the provider would run. Raises `NotAllowedError`."""

    def results(self, body: Json) -> Iterator[Result]: ...

    def reply(self, events: list[Json]) -> Reply:
        """From a stream's events or a whole response. An unfinished one is malformed."""


MALFORMED = (LookupError, TypeError, ValueError, AttributeError, RecursionError, StopIteration)


def events_in(response: bytes) -> list[Json]:
    """The events of a stream, or else the one JSON document."""
    if response.lstrip().startswith((b"{", b"[")):
        whole = json.loads(response)
        return whole if isinstance(whole, list) else [whole]
    data = (line[5:].strip() for line in response.splitlines() if line.startswith(b"data:"))
    return [json.loads(each) for each in data if each != b"[DONE]"]


def objects_in(value: object) -> Iterator[Json]:
    """Every object of a request that the provider interprets."""
    if isinstance(value, list):
        for each in value:
            yield from objects_in(each)
    elif isinstance(value, dict):
        yield value
        if value.get("type") != "tool_use":
            yield from objects_in([each for key, each in value.items() if key not in _DATA_KEYS])


def refuse_fields(holder: Json, *names: str) -> None:
    """Raise `NotAllowedError` if one of these is set."""
    if name := next(filter(holder.get, names), None):
        raise NotAllowedError(f"{name} reaches outside the conversation")


def keep_tools(holder: Json, allowed: Callable[[Json], object]) -> None:
    """Drop the other tools, and with them any order to use one."""
    tools = holder.get("tools") or []
    if len(kept := list(filter(allowed, tools))) < len(tools):
        holder["tools"] = kept
        holder.pop("tool_choice", None)


def tools_in(body: Json) -> list[Json]:
    """The tools that a request offers, in any API, as the functions of Chat Completions."""
    return [each for holder in objects_in(body) for each in _functions(holder.get("tools"), "")]


def _functions(tools: object, prefix: str) -> Iterator[Json]:
    for tool in tools if isinstance(tools, list) else ():
        own = tool.get("function", tool)
        name = prefix + own.get("name", "")
        if inner := next(filter(None, map(own.get, _GROUP_KEYS)), None):
            yield from _functions(inner, name and f"{name.rstrip('_')}__")
        elif name:
            schema = next(filter(None, map(own.get, _SCHEMA_KEYS)), {"type": "object"})
            yield {"name": name, "description": own.get("description", ""), "parameters": schema}


def result_at(holder: Json, key: str, call_id: str, text_type: str) -> Result:
    """A result that is held as text, or as a list of blocks."""
    content = holder.get(key) or ""

    def extend(text: str) -> None:
        if isinstance(content, str):
            holder[key] = f"{content}\n\n{text}"
        else:
            content.append({"type": text_type, "text": text})

    text = content if isinstance(content, str) else "\n".join(b.get("text", "") for b in content)
    return Result(str(call_id), text, extend, bool(holder.get("is_error")))


def call_of(call_id: str, name: str, arguments: str) -> ToolCall:
    """A call whose arguments came as text."""
    try:
        parsed = json.loads(arguments or "{}")
    except ValueError:
        parsed = None
    return ToolCall(call_id, name, parsed if isinstance(parsed, dict) else arguments)
