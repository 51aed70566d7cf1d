"""Where a model's requests go, and with which key."""

import ipaddress
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

from dayjob.agents.base import AgentSpec
from dayjob.errors import MissingKeyError, UsageError

IN_PROCESS = "python"
Api = Literal["chat", "responses", "anthropic", "gemini"]


@dataclass(frozen=True)
class _Provider:
    api: Api
    url: str
    url_variable: str
    key_variables: tuple[str, ...]
    default_model: str


_PROVIDERS = {
    "anthropic": _Provider(
        "anthropic",
        "https://api.anthropic.com",
        "ANTHROPIC_BASE_URL",
        ("ANTHROPIC_API_KEY",),
        "claude-sonnet-4-6",
    ),
    "openai": _Provider(
        "responses", "https://api.openai.com/v1", "OPENAI_BASE_URL", ("OPENAI_API_KEY",), "gpt-5.4"
    ),
    "gemini": _Provider(
        "gemini",
        "https://generativelanguage.googleapis.com",
        "GOOGLE_GEMINI_BASE_URL",
        ("GEMINI_API_KEY", "GOOGLE_API_KEY"),
        "gemini-3.5-flash",
    ),
    "openrouter": _Provider(
        "chat",
        "https://openrouter.ai/api/v1",
        "OPENROUTER_BASE_URL",
        ("OPENROUTER_API_KEY",),
        "anthropic/claude-sonnet-4.6",
    ),
}
_ALIASES = {"google": "gemini"}
_SHORTEST_SECRET = 6


@dataclass(frozen=True)
class Endpoint:
    provider: str
    model: str
    api: Api
    url: str
    key_variable: str | None
    key: str = field(repr=False)

    @property
    def is_openai(self) -> bool:
        return self.url == _PROVIDERS["openai"].url

    def redact(self, text: str) -> str:
        return text.replace(self.key, "[key]") if len(self.key) >= _SHORTEST_SECRET else text


def split_name(spec: AgentSpec) -> tuple[str, str]:
    """The provider and its own name for the model."""
    prefix, _, model = (part.strip() for part in spec.name.partition("/"))
    provider = _ALIASES.get(prefix.lower(), prefix.lower())
    if not model or provider not in (*_PROVIDERS, IN_PROCESS):
        cause = f"there is no provider {prefix!r}" if model else "it is not PROVIDER/NAME"
        raise UsageError(
            f"Cannot use the model {spec.name!r}: {cause}. The providers are "
            f"{', '.join(_PROVIDERS)} and {IN_PROCESS}. For any other server, use "
            "--model openai/NAME --base-url URL."
        )
    return provider, model


def provider_of(spec: AgentSpec) -> str:
    """Whose rate limits the model shares: the provider, or the server that `base_url` names."""
    provider, _ = split_name(spec)
    return urlsplit(_checked_url(spec.base_url)).netloc if spec.base_url else provider


def key_variables() -> dict[str, tuple[str, ...]]:
    """Where each provider's key is looked for."""
    return {name: provider.key_variables for name, provider in _PROVIDERS.items()}


def default_model() -> str | None:
    """A mid-priced model of the first provider whose key is set."""
    for name, provider in _PROVIDERS.items():
        if any(map(setting, provider.key_variables)):
            return f"{name}/{provider.default_model}"
    return None


def endpoint_of(spec: AgentSpec) -> Endpoint:
    name, model = split_name(spec)
    provider = _PROVIDERS[name]
    url = _checked_url(spec.base_url or setting(provider.url_variable) or provider.url)
    compatible = name == "openai" and bool(spec.base_url)
    variables = () if compatible and url != provider.url else provider.key_variables
    if spec.api_key_env:
        variables = (spec.api_key_env,)
    variable = next(filter(setting, variables), None)
    if variable is None and (spec.api_key_env or url == provider.url):
        if not variables[0].isidentifier():
            # Do not repeat it: it may be the key itself.
            raise UsageError(f"api_key_env of {spec.name} must be the name of a variable.")
        raise MissingKeyError(
            f"{spec.name} needs a key. Set {variables[0]} in the environment or in ./.env."
        )
    key = setting(variable) if variable else ""
    if not (key.isascii() and key.isprintable()) or " " in key:
        raise UsageError(f"{variable} holds a space or a character that no key has. Copy it again.")
    if name == "anthropic":
        url = url.removesuffix("/v1")
    elif name == "gemini":
        url = url.removesuffix("/v1beta")
    return Endpoint(name, model, "chat" if compatible else provider.api, url, variable, key)


def setting(variable: str) -> str:
    """From the environment or `./.env`. The file is not exported, so no child inherits it."""
    if value := os.environ.get(variable, "").strip():
        return value
    path = Path(".env")
    if not path.is_file():
        return ""
    from dotenv import dotenv_values

    try:
        return (dotenv_values(path, encoding="utf-8-sig").get(variable) or "").strip()
    except (OSError, UnicodeError) as error:
        cause = error.strerror if isinstance(error, OSError) else "it is not saved as UTF-8"
        raise UsageError(f"Cannot read {path.resolve()}: {cause}.") from None


def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _checked_url(url: str) -> str:
    try:
        parts = urlsplit(url.strip())
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable:
        raise UsageError("The base URL is not an HTTP address, such as http://localhost:8000/v1.")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise UsageError(
            "The base URL is stored with the results, so it cannot hold a password or a query. "
            "Put the key in a variable, and name that with api_key_env."
        )
    return parts.geturl().rstrip("/").removesuffix("/chat/completions")
