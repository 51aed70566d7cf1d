"""What a request cost, in US dollars."""

import re
from contextlib import suppress
from functools import lru_cache

from dayjob.llm.providers import IN_PROCESS, is_loopback, sdk_name, split_name
from dayjob.llm.spec import ModelSpec
from dayjob.llm.transcript import Usage

_CLOSED_MODELS = {
    "openai": re.compile(r"gpt-\d|o\d"),
    "anthropic": re.compile("claude-"),
    "google": re.compile("gemini-"),
}


def has_price(spec: ModelSpec) -> bool:
    """Whether the cost of this model's requests will be known."""
    reports_its_cost = split_name(spec)[0] == "openrouter" and not spec.base_url
    return reports_its_cost or cost_of(spec, Usage(input_tokens=1, cost_usd=None)) is not None


def cost_of(spec: ModelSpec, usage: Usage) -> float | None:
    """By the spec's own prices, else as the model reported it, else by genai-prices."""
    per_input, per_output = spec.usd_per_million_input, spec.usd_per_million_output
    if per_input == per_output == 0:
        return 0.0
    if not usage.input_tokens and not usage.output_tokens:
        return usage.cost_usd
    if per_input is not None and per_output is not None:
        per_cached = spec.usd_per_million_cached_input
        cached = min(max(usage.cache_read_tokens, 0), usage.input_tokens)
        read = (usage.input_tokens - cached) * per_input
        read += cached * (per_input if per_cached is None else per_cached)
        return (read + usage.output_tokens * per_output) / 1e6
    if usage.cost_usd is not None:
        return usage.cost_usd
    seller = _seller(spec)
    return _list_price(split_name(spec)[1], seller, usage) if seller else None


@lru_cache(maxsize=256)
def _seller(spec: ModelSpec) -> str | None:
    """The catalogue's id for whoever sends the bill."""
    provider, name = split_name(spec)
    if provider == IN_PROCESS:
        return None
    if provider != "openai" or not spec.base_url:
        return (
            sdk_name(provider)
            .removeprefix("gateway/")
            .removesuffix("-responses")
            .removesuffix("-chat")
        )
    # The catalogue is slow to load, and has no seller on this machine.
    if not is_loopback(spec.base_url):
        from genai_prices.data_snapshot import get_snapshot

        with suppress(LookupError):
            return get_snapshot().find_provider(None, None, spec.base_url).id
    # Nobody can host these models, so the server is a proxy and its maker sends the bill.
    return next((maker for maker, names in _CLOSED_MODELS.items() if names.match(name)), None)


def _list_price(model: str, seller: str, usage: Usage) -> float | None:
    import genai_prices

    tokens = genai_prices.Usage(
        input_tokens=usage.input_tokens,
        output_tokens=usage.output_tokens,
        cache_read_tokens=usage.cache_read_tokens,
        cache_write_tokens=usage.cache_write_tokens,
    )
    try:
        return float(genai_prices.calc_price(tokens, model, provider_id=seller).total_price)
    except (LookupError, ValueError):
        return None
