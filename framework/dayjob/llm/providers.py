"""Where a model's requests go, and with which key."""

import ipaddress
import os
import pkgutil
import re
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from dayjob.errors import MissingExtraError, MissingKeyError, UsageError
from dayjob.llm.spec import NOT_STORED, ModelSpec

IN_PROCESS = "python"
SDK_EXTRAS = {"bedrock": "boto3", "cohere": "cohere", "groq": "groq", "mistral": "mistralai"}
"""The providers whose SDK is an extra of that name, and the module that it brings."""


@dataclass(frozen=True)
class _Provider:
    """With `chat`, our own client speaks to it. `arguments` go to pydantic-ai, from variables."""

    key_variables: tuple[str, ...]
    url_variable: str = ""
    url: str = ""
    default_model: str = ""
    chat: bool = False
    needs_key: bool = True
    arguments: tuple[tuple[str, str], ...] = ()


# Using one of these needs no look-up in pydantic-ai, which takes a second to import.
_COMMON = {
    "anthropic": _Provider(
        ("ANTHROPIC_API_KEY",),
        "ANTHROPIC_BASE_URL",
        "https://api.anthropic.com",
        "claude-sonnet-4-6",
    ),
    "openai": _Provider(
        ("OPENAI_API_KEY",), "OPENAI_BASE_URL", "https://api.openai.com/v1", "gpt-5.4"
    ),
    "gemini": _Provider(
        ("GEMINI_API_KEY", "GOOGLE_API_KEY"),
        "GOOGLE_GEMINI_BASE_URL",
        "https://generativelanguage.googleapis.com",
        "gemini-3.5-flash",
    ),
    "openrouter": _Provider(
        ("OPENROUTER_API_KEY",),
        "OPENROUTER_BASE_URL",
        "https://openrouter.ai/api/v1",
        "anthropic/claude-sonnet-4.6",
        chat=True,
    ),
    "xai": _Provider(("XAI_API_KEY",), url="https://api.x.ai/v1", chat=True),
    "huggingface": _Provider(("HF_TOKEN",), url="https://router.huggingface.co/v1", chat=True),
}
# pydantic-ai declares the other providers' variables. These it reads itself, but not from .env.
_UNDECLARED = {
    "azure": _Provider(
        ("AZURE_OPENAI_API_KEY",),
        "AZURE_OPENAI_ENDPOINT",
        arguments=(("api_version", "OPENAI_API_VERSION"),),
    ),
    "bedrock": _Provider(
        ("AWS_BEARER_TOKEN_BEDROCK",),
        "AWS_ENDPOINT_URL_BEDROCK_RUNTIME",
        needs_key=False,
        arguments=(
            ("aws_access_key_id", "AWS_ACCESS_KEY_ID"),
            ("aws_secret_access_key", "AWS_SECRET_ACCESS_KEY"),
            ("aws_session_token", "AWS_SESSION_TOKEN"),
            ("region_name", "AWS_DEFAULT_REGION"),
            ("region_name", "AWS_REGION"),
        ),
    ),
    "vertex": _Provider(
        ("GOOGLE_API_KEY",),
        needs_key=False,
        arguments=(("project", "GOOGLE_CLOUD_PROJECT"), ("location", "GOOGLE_CLOUD_LOCATION")),
    ),
    "cloudflare": _Provider(
        ("CLOUDFLARE_API_TOKEN",), arguments=(("account_id", "CLOUDFLARE_ACCOUNT_ID"),)
    ),
    "snowflake": _Provider(("SNOWFLAKE_TOKEN",), arguments=(("account", "SNOWFLAKE_ACCOUNT"),)),
    "gateway": _Provider(("PYDANTIC_AI_GATEWAY_API_KEY",), "PYDANTIC_AI_GATEWAY_BASE_URL"),
    "github": _Provider(("GITHUB_API_KEY",)),
    "litellm": _Provider(("LITELLM_API_KEY",), needs_key=False),
    "ollama": _Provider(("OLLAMA_API_KEY",), "OLLAMA_BASE_URL", needs_key=False),
    "vllm": _Provider(("VLLM_API_KEY",), "VLLM_BASE_URL", needs_key=False),
}
_SDK_NAMES = {"gemini": "google", "vertex": "google-cloud"}
_ALIASES = {theirs: ours for ours, theirs in _SDK_NAMES.items()} | {"google-vertex": "vertex"}
# These sign in as a person's subscription, with what they find on the machine.
_SUBSCRIPTIONS = ("claude-agent", "openai-chatgpt", "openai-codex")
_SHORTEST_SECRET = 6
_HEADER_NAME = re.compile(r"[A-Za-z0-9_.-]+")
_VARIABLE = re.compile(r"\$\{(\w+)\}")


@dataclass(frozen=True)
class Endpoint:
    """An empty `url` leaves the address to the provider's SDK."""

    provider: str
    model: str
    chat: bool
    url: str
    key_variable: str | None
    key: str = field(repr=False)
    arguments: tuple[tuple[str, str], ...] = field(repr=False)
    headers: tuple[tuple[str, str], ...] = field(repr=False)

    @property
    def is_openai(self) -> bool:
        return self.url == _COMMON["openai"].url

    @property
    def address(self) -> str:
        return self.url or self.provider

    def redact(self, text: str) -> str:
        credentials = (each for name, each in self.arguments if "aws_" in name)
        in_headers = (word for _, value in self.headers for word in value.split())
        for secret in (self.key, *credentials, *in_headers):
            text = text.replace(secret, "[key]") if len(secret) >= _SHORTEST_SECRET else text
        return text


def split_name(spec: ModelSpec) -> tuple[str, str]:
    """The provider and its own name for the model."""
    prefix, _, model = (part.strip() for part in spec.name.partition("/"))
    provider = _ALIASES.get(prefix.lower(), prefix.lower())
    if provider == "gateway":
        route, _, model = model.partition("/")
        provider += f"/{route}"
    if not model or not (provider in (*_COMMON, IN_PROCESS) or sdk_class(provider)):
        cause = f"there is no provider {provider!r}" if model else "it is not PROVIDER/NAME"
        raise UsageError(
            f"Cannot use the model {spec.name!r}: {cause}. Use {', '.join(_COMMON)}, azure, "
            f"bedrock, vertex, another provider that pydantic-ai names, or {IN_PROCESS}. "
            "For any other server, use --model openai/NAME --base-url URL."
        )
    return provider, model


def sdk_name(provider: str) -> str:
    """What pydantic-ai calls the provider."""
    return _SDK_NAMES.get(provider, provider)


def sdk_class(provider: str) -> Any:
    """pydantic-ai's class for the provider, or `None` if it has none that we can use."""
    from pydantic_ai.exceptions import UserError
    from pydantic_ai.providers import infer_provider_class

    try:
        return None if provider in _SUBSCRIPTIONS else infer_provider_class(sdk_name(provider))
    except (ValueError, UserError):
        return None
    except ImportError:
        if extra := next((each for each in SDK_EXTRAS if each in provider), None):
            raise MissingExtraError(f"The provider {provider}", extra) from None
        return None


def _provider(name: str) -> _Provider:
    if name in _COMMON:
        return _COMMON[name]
    if name.startswith("gateway/"):
        return _UNDECLARED["gateway"]
    if variables := sdk_class(name).credential_env_vars:
        return _Provider(variables)
    return _UNDECLARED.get(name.partition("-")[0], _Provider((), needs_key=False))


def provider_of(spec: ModelSpec) -> str:
    """Whose rate limits the model shares: the provider, or the server that `base_url` names."""
    provider, _ = split_name(spec)
    return urlsplit(_checked_url(spec.base_url)).netloc if spec.base_url else provider


def key_variables() -> dict[str, tuple[str, ...]]:
    """Where keys are looked for, of the providers that have a default model or a key."""
    from pydantic_ai import providers

    found = {name: each.key_variables for name, each in _COMMON.items() if each.default_model}
    names = [module.name.replace("_", "-") for module in pkgutil.iter_modules(providers.__path__)]
    for name in (_ALIASES.get(name, name) for name in names):
        with suppress(UsageError):
            if name in _COMMON or sdk_class(name):
                provider = _provider(name)
                secrets = [each for _, each in provider.arguments if "SECRET" in each]
                if any(map(setting, variables := (*provider.key_variables, *secrets))):
                    found[name] = variables
    return found


def default_model() -> str | None:
    """A mid-priced model of the first provider whose key is set."""
    for name, provider in _COMMON.items():
        if provider.default_model and any(map(setting, provider.key_variables)):
            return f"{name}/{provider.default_model}"
    return None


def endpoint_of(spec: ModelSpec) -> Endpoint:
    """Raises `MissingKeyError` if the model needs a key that is not set."""
    name, model = split_name(spec)
    provider = _provider(name)
    url = spec.base_url or setting(provider.url_variable) or provider.url
    url = url and _checked_url(url)
    compatible = name == "openai" and bool(spec.base_url)
    variables = () if compatible and url != provider.url else provider.key_variables
    if spec.api_key_env:
        variables = (spec.api_key_env,)
    variable = next(filter(setting, variables), None)
    hosted = url == provider.url or name.startswith("azure")
    if variable is None and (spec.api_key_env or (provider.needs_key and hosted)):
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
    chat = spec.api == "chat" if spec.api else compatible or provider.chat
    if not (key or chat) and provider.needs_key:
        # Given no key, an SDK would look for credentials of its own.
        key = "none"
    given = tuple((each, value) for each, where in provider.arguments if (value := setting(where)))
    if key:
        # Bedrock takes a key or AWS credentials, but not both.
        given = tuple(pair for pair in given if not pair[0].startswith("aws_"))
    return Endpoint(name, model, chat, url, variable, key, given, _headers(spec))


def _headers(spec: ModelSpec) -> tuple[tuple[str, str], ...]:
    """`extra_headers`, with each `${VARIABLE}` filled in. No error repeats a value."""

    def filled(variable: re.Match[str]) -> str:
        if value := setting(variable[1]):
            return value
        raise MissingKeyError(
            f"extra_headers of {spec.name} needs {variable[1]}. "
            "Set it in the environment or in ./.env."
        )

    headers = []
    for name, written in (spec.extra_headers or {}).items():
        if written == NOT_STORED:
            raise UsageError(f"A run does not store extra_headers. Give {spec.name}'s again.")
        value = _VARIABLE.sub(filled, written).strip()
        if not (_HEADER_NAME.fullmatch(name) and value.isascii() and value.isprintable()):
            raise UsageError(f"extra_headers of {spec.name} holds a character that no header has.")
        headers.append((name.lower(), value))
    return tuple(headers)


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
    return parts.geturl().rstrip("/").removesuffix("/chat/completions").removesuffix("/responses")
