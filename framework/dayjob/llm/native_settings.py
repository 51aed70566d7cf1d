"""A model's settings as pydantic-ai takes them, and whether a request really carries them.

pydantic-ai drops or changes one that the model would not take, and results would still name it.
"""

from collections.abc import Iterator
from typing import Any, cast

import msgspec
from pydantic_ai.profiles import ModelProfile
from pydantic_ai.settings import ModelSettings

from dayjob.llm.providers import Endpoint
from dayjob.llm.spec import ModelSpec

# Field names on the wire, in lower case and without underscores.
_CONTENT = {"messages", "contents", "input", "system", "systeminstruction", "tools", "toolconfig"}
_SAMPLING = {"temperature": ("temperature",), "top_p": ("topp", "p")}
_OUTPUT_LIMITS = ("maxtokens", "maxoutputtokens", "maxcompletiontokens")
_LEVELS = ("effort", "reasoningeffort", "thinkinglevel", "reasoningconfig")
_TOKEN_BUDGETS = ("budgettokens", "thinkingbudget", "tokenbudget")
_MAKERS = ("anthropic", "openai", "gemini")


def write_settings(spec: ModelSpec, endpoint: Endpoint, profile: ModelProfile) -> ModelSettings:
    """Each provider reads the settings that have its prefix, and ignores the others."""
    provider, headers = endpoint.provider, dict(endpoint.headers)
    settings: dict[str, Any] = {
        "top_p": spec.top_p,
        "extra_body": spec.extra_body or None,
        "extra_headers": headers or None,
        "max_retries": 0,
        "temperature": spec.temperature,
        "max_tokens": spec.max_output_tokens,
    }
    if effort := spec.reasoning_effort:
        settings["thinking"] = effort != "none" and effort
        if not _is_known(provider, profile):
            settings["openai_reasoning_effort"] = effort
    if provider.endswith("anthropic"):
        settings["anthropic_cache_instructions"] = settings["anthropic_cache_messages"] = True
        if (spec.temperature, spec.top_p) != (None, None):
            # Later versions of the API have neither.
            settings["extra_headers"] = {"anthropic-version": "2023-06-01"} | headers
    elif provider.endswith("bedrock"):
        settings["bedrock_cache_instructions"] = settings["bedrock_cache_messages"] = True
        del settings["max_retries"]
    elif provider.endswith(("openai", "-responses")):
        # The transcript is the only state, so that a fork works months later.
        settings["openai_store"] = False
    return cast(ModelSettings, {name: each for name, each in settings.items() if each is not None})


def lost_setting(spec: ModelSpec, provider: str, profile: ModelProfile, body: bytes) -> str | None:
    """What to tell the user, if this request body lacks a setting or holds another value."""
    asked = spec.temperature, spec.top_p, spec.max_output_tokens, spec.reasoning_effort
    if all(each is None for each in asked) and not spec.extra_body:
        return None
    whole = msgspec.json.decode(body)
    if lost := [name for name, each in (spec.extra_body or {}).items() if whole.get(name) != each]:
        return f"does not take {lost[0]} from extra_body. Leave it out"
    sent = dict(_fields(whole))
    for name, fields in _SAMPLING.items():
        if getattr(spec, name) not in (None, *map(sent.get, fields)):
            return (
                f"takes no {name} with these settings. "
                "Leave it out, or set reasoning_effort to none if the model allows that"
            )
    if spec.max_output_tokens not in (None, *map(sent.get, _OUTPUT_LIMITS)):
        return f"does not take max_output_tokens {spec.max_output_tokens}. Change or remove it"
    if wanted := spec.reasoning_effort:
        effort = _effort(sent, wanted, _is_known(provider, profile) and not _thinks(profile))
        if effort != wanted:
            instead = f"Use {effort}" if effort else "Try another"
            return f"does not take reasoning_effort {wanted}. {instead}, or leave it out"
    return None


def _effort(sent: dict[str, Any], wanted: str, off_by_default: bool) -> str | None:
    if level := next(filter(None, map(sent.get, _LEVELS)), None):
        return str(level).lower()
    tokens = next((sent[name] for name in _TOKEN_BUDGETS if name in sent), None)
    if tokens == 0 or sent.get("type") in ("disabled", "between_tools"):
        return "none"
    if tokens:
        # An older model gets its effort as a number of tokens. Gemini's has nothing above high.
        if "thinkingbudget" in sent and wanted in ("xhigh", "max"):
            return "high"
        return "minimal" if wanted == "none" else wanted
    return "none" if off_by_default and sent.get("type") not in ("enabled", "adaptive") else None


def _is_known(provider: str, profile: ModelProfile) -> bool:
    """Whether pydantic-ai knows how the model reasons. It cannot for an Azure deployment's name."""
    return provider in _MAKERS or bool(profile.get("supports_thinking"))


def _thinks(profile: ModelProfile) -> bool:
    return any(map(profile.get, ("thinking_always_enabled", "thinking_enabled_by_default")))


def _fields(body: dict[str, Any], parent: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in body.items():
        name = key.lower().replace("_", "")
        if isinstance(value, dict) and name not in _CONTENT:
            yield from _fields(value, name)
        elif name != "type" or parent in ("thinking", "reasoningconfig"):
            yield name, value
