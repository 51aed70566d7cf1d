"""The body of a Chat Completions response, with the liberties that compatible servers take."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from dayjob.llm.calls import parse_arguments
from dayjob.llm.interface import Ending, Reply
from dayjob.llm.providers import Endpoint
from dayjob.llm.transcript import ToolCall, Usage

_ENDINGS: dict[str | None, Ending] = {
    "length": "cut_off",
    "model_length": "cut_off",
    "content_filter": "refused",
}
_FAILURES = ("error", "abort", "insufficient_system_resource", "network_error")
_REASONING_TEXTS = ("reasoning_content", "reasoning", "reasoning_text", "thinking")
_REASONING_BLOCKS = ("reasoning_details", "thinking_blocks")
_THINKING_OPENS = re.compile(r"\s*(<(think|thinking|thought)>|\[THINK\])")
_THINKING_CLOSES = re.compile(r"</(think|thinking|thought)>|\[/THINK\]")


class _Function(Struct, frozen=True):
    name: str | None = None
    arguments: Any = None


class _Call(Struct):
    id: str | int | None = None
    function: _Function = _Function()
    extra_content: Any = None


class _Part(Struct):
    type: str = "text"
    text: str = ""
    thinking: Any = None


class _Message(Struct):
    content: str | list[_Part] | None = None
    refusal: str | None = None
    tool_calls: list[_Call] | None = None
    reasoning: Any = None
    reasoning_content: Any = None
    reasoning_text: Any = None
    thinking: Any = None
    reasoning_details: Any = None
    thinking_blocks: Any = None
    extra_content: Any = None


class _Choice(Struct):
    message: _Message | None = None
    finish_reason: str | None = None
    native_finish_reason: str | None = None
    error: Any = None


class _Cached(Struct):
    cached_tokens: int | None = None
    cache_write_tokens: int | None = None


class _Usage(Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    total_tokens: int | None = None
    prompt_tokens_details: _Cached | None = None
    cost: Any = None
    is_byok: bool | None = None


class Completion(Struct):
    choices: list[_Choice] | None = None
    usage: _Usage | None = None
    error: Any = None
    model: Any = None
    provider: Any = None
    timings: Any = None
    """Only llama.cpp sends these."""

    @property
    def failure(self) -> Any:
        """Gateways send 200 before the model has answered, and then an error in the body."""
        return self.error or (self.choices[0].error if self.choices else None)

    @property
    def error_status(self) -> int | None:
        code = str(self.failure.get("code")) if isinstance(self.failure, dict) else ""
        return int(code) if len(code) == 3 and code.isdecimal() and code[0] in "45" else None


def read_reply(completion: Completion, endpoint: Endpoint) -> Reply | None:
    """`None` if the response holds a failure instead of the model's answer."""
    if completion.failure or not completion.choices:
        return None
    choice = completion.choices[0]
    usage = _usage(completion.usage or _Usage(), endpoint)
    if choice.native_finish_reason == "MALFORMED_FUNCTION_CALL":
        return Reply(ending="malformed", usage=usage)
    ending = _ENDINGS.get(choice.finish_reason, "complete")
    if choice.finish_reason in _FAILURES or (choice.message is None and ending != "refused"):
        return None
    message = choice.message or _Message()
    content, reasoning = _answer_and_reasoning(message)
    if not (content or reasoning or message.tool_calls or choice.finish_reason):
        return None
    if choice.finish_reason == "tool_calls" and not message.tool_calls and content.strip():
        # The server saw a call and could not parse it. The text before it must not end the day.
        ending = "malformed"
    opaque = _opaque(message)
    return Reply(
        content=content,
        tool_calls=[
            ToolCall(str(c.id or ""), c.function.name or "", parse_arguments(c.function.arguments))
            for c in message.tool_calls or ()
        ],
        reasoning=reasoning,
        opaque=opaque or None,
        ending="refused" if message.refusal else ending,
        usage=usage,
        model=completion.model if isinstance(completion.model, str) else "",
        upstream=completion.provider if isinstance(completion.provider, str) else "",
    )


def _answer_and_reasoning(message: _Message) -> tuple[str, str]:
    content = message.refusal or message.content or ""
    # A server may send the same reasoning in several of these forms.
    forms = [getattr(message, name) for name in (*_REASONING_TEXTS, *_REASONING_BLOCKS)]
    if not isinstance(content, str):
        thoughts = [part for part in content if part.type in ("thinking", "reasoning")]
        forms.append([part.thinking or part.text for part in thoughts])
        content = "".join(part.text for part in content if part.type == "text")
    if reasoning := next(filter(None, ("\n".join(_texts(form)) for form in forms)), ""):
        return content, reasoning
    # Some templates write the opening tag into the prompt, so that the reply lacks it.
    opens, closes = _THINKING_OPENS.match(content), _THINKING_CLOSES.search(content)
    if not (opens or closes):
        return content, ""
    start, (end, rest) = opens.end() if opens else 0, closes.span() if closes else (None, None)
    return content[rest:].strip() if closes else "", content[start:end].strip()


def _texts(form: object) -> Iterator[str]:
    if isinstance(form, dict):
        form = [form.get(name) for name in ("text", "thinking", "summary", "content")]
    if isinstance(form, list):
        for each in form:
            yield from _texts(each)
    elif isinstance(form, str) and form:
        yield form


def _opaque(message: _Message) -> dict[str, Any]:
    opaque: dict[str, Any] = {}
    if named := [name for name in _REASONING_TEXTS if isinstance(getattr(message, name), str)]:
        opaque["reasoning_field"] = max(named, key=lambda name: bool(getattr(message, name)))
    for name in (*_REASONING_BLOCKS, "extra_content"):
        if value := getattr(message, name):
            opaque.setdefault("fields", {})[name] = value
    extras = [call.extra_content for call in message.tool_calls or ()]
    if any(extras):
        opaque["calls"] = extras
    return opaque


def _usage(usage: _Usage, endpoint: Endpoint) -> Usage:
    cached = usage.prompt_tokens_details or _Cached()
    read = max(usage.prompt_tokens or 0, 0)
    # Some servers count reasoning tokens only in the total.
    written = max(usage.completion_tokens or 0, (usage.total_tokens or 0) - read, 0)
    # With the user's own upstream key, OpenRouter's figure is only its fee.
    billed = endpoint.provider == "openrouter" and not usage.is_byok
    return Usage(
        input_tokens=read,
        output_tokens=written,
        cache_read_tokens=cached.cached_tokens or 0,
        cache_write_tokens=cached.cache_write_tokens or 0,
        cost_usd=float(usage.cost) if billed and isinstance(usage.cost, int | float) else None,
    )
