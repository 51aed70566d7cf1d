"""Find what is wrong with a model's settings before any episode starts."""

import math

import msgspec

from dayjob.errors import UsageError
from dayjob.llm.client import request_timeout
from dayjob.llm.in_process import find_factory
from dayjob.llm.providers import IN_PROCESS, endpoint_of, split_name
from dayjob.llm.spec import ModelSpec

_EFFORTS = ("none", "minimal", "low", "medium", "high", "xhigh", "max")
_MINIMUMS = {
    "temperature": 0,
    "top_p": 0,
    "usd_per_million_cached_input": 0,
    "max_output_tokens": 1,
    "context_tokens": 1,
    "usd_per_million_input": 0,
    "usd_per_million_output": 0,
}
_OWN_FIELDS = ("model", "messages", "input", "tools", "stream")
_SETTING_FIELDS = {
    "temperature": ("temperature",),
    "top_p": ("top_p",),
    "reasoning_effort": ("reasoning_effort", "reasoning"),
    "max_output_tokens": ("max_tokens", "max_completion_tokens", "max_output_tokens"),
}


def validate(spec: ModelSpec) -> None:
    """Raise `UsageError` if the model cannot be used. Nothing is sent to the provider."""
    provider, name = split_name(spec)
    _check_numbers(spec)
    _check_extra_body(spec)
    if spec.api and provider != "openai":
        raise UsageError(f"api is only for openai/NAME. Leave it out for {spec.name}.")
    request_timeout()
    if provider == IN_PROCESS:
        find_factory(name)
    elif not endpoint_of(spec).chat and spec.reasoning_effort not in (None, *_EFFORTS):
        raise UsageError(
            f"{spec.name} has no reasoning effort {spec.reasoning_effort!r}. "
            f"Use one of {', '.join(_EFFORTS)}."
        )


def _check_extra_body(spec: ModelSpec) -> None:
    body, where = spec.extra_body or {}, f"extra_body of {spec.name}"
    try:
        is_json = msgspec.json.decode(msgspec.json.encode(body)) == body
    except (TypeError, ValueError, RecursionError):
        is_json = False
    if not is_json:
        raise UsageError(f"{where} holds a value that JSON has not, such as a date. Quote it.")
    if "api_key" in body:
        raise UsageError(f"{where} is stored, so it cannot hold api_key. Use api_key_env.")
    if own := next((name for name in _OWN_FIELDS if name in body), None):
        raise UsageError(f"{where} cannot set {own}, which dayjob writes itself.")
    for name, fields in _SETTING_FIELDS.items():
        if getattr(spec, name) is not None and body.keys() & fields:
            raise UsageError(f"{where} would override {name}. Keep one of them.")


def _check_numbers(spec: ModelSpec) -> None:
    for name, least in _MINIMUMS.items():
        value = getattr(spec, name)
        if value is not None and not least <= value < math.inf:
            raise UsageError(f"{name} of {spec.name} is {value}. Give a number from {least} up.")
    if (spec.usd_per_million_input is None) != (spec.usd_per_million_output is None):
        raise UsageError(
            f"{spec.name} has only one price. "
            "Give both usd_per_million_input and usd_per_million_output."
        )
    if spec.usd_per_million_cached_input is not None and spec.usd_per_million_input is None:
        raise UsageError(
            f"{spec.name} has a price only for cached input. "
            "Give usd_per_million_input and usd_per_million_output too."
        )
    if (spec.top_p or 0) > 1:
        raise UsageError(f"top_p of {spec.name} is {spec.top_p}. Give a number from 0 to 1.")
    if spec.context_tokens and (spec.max_output_tokens or 0) >= spec.context_tokens:
        raise UsageError(
            f"max_output_tokens of {spec.name} leaves no room for input. "
            "Make it smaller than context_tokens."
        )
