"""A model's name and settings, whichever role it has."""

from typing import Any, Literal, Self

from msgspec import Struct
from msgspec.structs import replace

Api = Literal["chat", "responses"]
NOBODY = "none"
"""The name that turns the judge or the colleagues' model off."""
NOT_STORED = "[not stored]"
# Any other header may hold a key.
_PUBLIC_HEADERS = ("anthropic-beta", "anthropic-version", "openai-beta", "http-referer", "x-title")


class ModelSpec(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """`name` is `PROVIDER/NAME`. `api_key_env` names the variable that holds the key."""

    name: str = ""
    base_url: str | None = None
    api_key_env: str | None = None
    temperature: float | None = None
    reasoning_effort: str | None = None
    max_output_tokens: int | None = None
    context_tokens: int | None = None
    text_only: bool = False
    usd_per_million_input: float | None = None
    usd_per_million_output: float | None = None
    usd_per_million_cached_input: float | None = None
    top_p: float | None = None
    api: Api | None = None
    extra_body: dict[str, Any] | None = None
    extra_headers: dict[str, str] | None = None

    def __hash__(self) -> int:
        return hash((self.name, self.base_url))

    def without_secrets(self) -> Self:
        """The spec as it is stored."""
        if not self.extra_headers:
            return self
        headers = {
            name: value if name.lower() in _PUBLIC_HEADERS else NOT_STORED
            for name, value in self.extra_headers.items()
        }
        return replace(self, extra_headers=headers)


class JudgeSpec(ModelSpec, frozen=True, kw_only=True, omit_defaults=True):
    """`by_default` says that nobody named it. With `only_stored` it is never called."""

    by_default: bool = False
    only_stored: bool = False

    @property
    def is_nobody(self) -> bool:
        """Whether it only says that no model has the role."""
        return self.name.strip().lower() == NOBODY

    @property
    def identity(self) -> tuple[str, float | None, str | None]:
        """Equal for two judges whose verdicts stand for each other."""
        return self.name, self.temperature, self.reasoning_effort
