"""A model's name and settings, whichever role it has."""

from msgspec import Struct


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


class JudgeSpec(ModelSpec, frozen=True, kw_only=True, omit_defaults=True):
    """`by_default` says that nobody named it. With `only_stored` it is never called."""

    by_default: bool = False
    only_stored: bool = False

    @property
    def identity(self) -> tuple[str, float | None, str | None]:
        """Equal for two judges whose verdicts stand for each other."""
        return self.name, self.temperature, self.reasoning_effort
