"""Find what is wrong with a model's settings before any episode starts."""

import math

from dayjob.errors import UsageError
from dayjob.llm.client import request_timeout
from dayjob.llm.in_process import find_factory
from dayjob.llm.providers import IN_PROCESS, endpoint_of, split_name
from dayjob.llm.spec import ModelSpec

_EFFORTS = ("none", "minimal", "low", "medium", "high", "xhigh", "max")
_MINIMUMS = {
    "temperature": 0,
    "max_output_tokens": 1,
    "context_tokens": 1,
    "usd_per_million_input": 0,
    "usd_per_million_output": 0,
}


def validate(spec: ModelSpec) -> None:
    """Raise `UsageError` if the model cannot be used. Nothing is sent to the provider."""
    provider, name = split_name(spec)
    _check_numbers(spec)
    request_timeout()
    if provider == IN_PROCESS:
        find_factory(name)
    elif not endpoint_of(spec).chat and spec.reasoning_effort not in (None, *_EFFORTS):
        raise UsageError(
            f"{spec.name} has no reasoning effort {spec.reasoning_effort!r}. "
            f"Use one of {', '.join(_EFFORTS)}."
        )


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
    if spec.context_tokens and (spec.max_output_tokens or 0) >= spec.context_tokens:
        raise UsageError(
            f"max_output_tokens of {spec.name} leaves no room for input. "
            "Make it smaller than context_tokens."
        )
