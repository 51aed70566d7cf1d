"""What a run is asked to do, from arguments and from a TOML file."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from dayjob.agents.base import AgentSpec
from dayjob.episode.settings import Settings
from dayjob.errors import UsageError
from dayjob.llm.spec import NOBODY, Api, JudgeSpec, ModelSpec
from dayjob.llm.validation import validate
from dayjob.runs.judges import as_stored, default_judge
from dayjob.runs.ownership import fresh_folder
from dayjob_services.core import no_such

MAX_TRIALS = 1_000_000
MAX_CONCURRENCY = 10_000

_Concurrency = Annotated[int, Meta(ge=1, le=MAX_CONCURRENCY)]
_PLACE_KEYS = ("base_url", "api_key_env", "api", "extra_headers")
_SAMPLING_KEYS = ("temperature", "top_p", "reasoning_effort")
_FOR_EVERY_MODEL = ("base_url", "api", "api_key_env", *_SAMPLING_KEYS)
_MODEL_KEYS = ("alias", *(key for key in AgentSpec.__struct_fields__ if key != "kind"))
JudgeChoice = str | Path | Mapping[str, Any] | None
"""A model's name, its settings, a TOML file with a `[judge]` table, or `"none"`."""
_ROLES = ("judge", "colleagues")
_LISTS = ("tasks", "labels", "models", "agents", "pressures")


class Options(Settings, frozen=True, kw_only=True):
    """The settings, and what to run and where. `concurrency` is for each provider, or a table."""

    tasks: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    models: tuple[str | dict[str, Any], ...] = ()
    agents: tuple[str, ...] = ()
    pressures: tuple[str, ...] = ()
    base_url: str | None = None
    api: Api | None = None
    api_key_env: str | None = None
    temperature: float | None = None
    top_p: float | None = None
    reasoning_effort: str | None = None
    trials: Annotated[int, Meta(ge=1, le=MAX_TRIALS)] = 1
    concurrency: _Concurrency | dict[str, _Concurrency] | None = None
    budget: Annotated[float, Meta(ge=0)] | None = None
    scheduler: str | None = None
    workers: Annotated[int, Meta(ge=0)] | None = None
    out: str | None = None
    allow_incomplete: bool = False

    def __post_init__(self) -> None:
        if math.inf in (self.timeout, self.budget):
            raise ValueError("timeout and budget are finite; leave them out for no limit")

    @property
    def settings(self) -> Settings:
        """The part that episodes get."""
        fields = {name: getattr(self, name) for name in Settings.__struct_fields__}
        models = [model_of(each, self.for_every_model)[0] for each in self.models]
        judge = _placed(self.judge, models) if self.judge else default_judge(models)
        fields["judge"] = None if judge is None or judge.is_nobody else judge
        if self.colleagues:
            fields["colleagues"] = _placed(self.colleagues, [*models, judge or ModelSpec()])
        return Settings(**fields)

    @property
    def for_every_model(self) -> dict[str, Any]:
        """The settings that hold for each model that has none of its own."""
        given = {key: getattr(self, key) for key in _FOR_EVERY_MODEL}
        return {key: value for key, value in given.items() if value is not None}

    def folder(self) -> Path:
        """The run's folder: `out`, or else a new one."""
        return Path(self.out).expanduser() if self.out else fresh_folder()

    @classmethod
    def of(
        cls,
        given: Mapping[str, Any],
        config: str | Path | None = None,
        inherited: Settings | None = None,
    ) -> "Options":
        """`given` overrides the file, except for `None` and empty lists; the file, `inherited`.

        The sandbox is never inherited, since a stored run must not be able to turn it off.
        """
        fields: dict[str, Any] = {}
        if inherited:
            fields = inherited.recorded
            fields.update(sandbox=Settings().sandbox, judge=as_stored(inherited.judge))
            fields.update(colleagues=as_stored(inherited.colleagues))
        fields |= _read_config(Path(config).expanduser()) if config else {}
        arguments = {key: value for key, value in given.items() if value not in (None, (), [])}
        arguments = _normalised(arguments, "The run")
        for role in _ROLES:
            table = fields.get(role)
            if isinstance(table, dict) and arguments.get(role) == {"name": table["name"]}:
                del arguments[role]
        # A key or an address stays with its model, so that no key goes to another's server.
        if flags := {key: arguments[key] for key in _SAMPLING_KEYS if key in arguments}:
            fields["models"] = [
                _known(each, _MODEL_KEYS, "A model") | flags if isinstance(each, dict) else each
                for each in fields.get("models", ())
            ]
        options = _convert(fields | arguments, "The run")
        parameters = fields.get("parameters", {}) | options.parameters
        return msgspec.structs.replace(options, parameters=parameters)


def _placed(spec: JudgeSpec, models: Sequence[ModelSpec]) -> JudgeSpec:
    """A model of the run that is named for another role is on the same server."""
    twin = next((model for model in models if model.name == spec.name), ModelSpec())
    place = {key: getattr(spec, key) or getattr(twin, key) for key in _PLACE_KEYS}
    return spec if spec.base_url else msgspec.structs.replace(spec, **place)


def model_of(
    entry: str | Mapping[str, Any], usual: Mapping[str, Any]
) -> tuple[AgentSpec, str | None]:
    """A model's spec, and its alias if it has one. Its own settings win over the `usual`."""
    fields = {"name": entry} if isinstance(entry, str) else _known(entry, _MODEL_KEYS, "A model")
    if not isinstance(name := fields.get("name"), str):
        raise UsageError('A model has no name. Give it one, as name = "PROVIDER/NAME".')
    alias = fields.pop("alias", None)
    try:
        spec = msgspec.convert({"kind": "model", **usual, **fields}, AgentSpec)
    except msgspec.ValidationError as error:
        raise UsageError(f"The model {name} has a bad setting: {_readable(error)}.") from error
    return spec, None if alias is None else str(alias)


def judge_of(choice: JudgeChoice, stored: Settings | None = None) -> JudgeSpec | None:
    """The judge of a command that has no agents: the one named, checked, or else a stored run's."""
    judge = Options.of({"judge": choice}, inherited=stored).settings.judge
    if judge and choice:
        validate(judge)
    return judge


def _read_config(path: Path) -> dict[str, Any]:
    import tomllib

    try:
        fields = _normalised(tomllib.loads(path.read_text(encoding="utf-8-sig")), str(path))
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeError as error:
        raise UsageError(f"Cannot read {path}: it is not saved as UTF-8.") from error
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise UsageError(f"{path} is not valid TOML: {error}.") from error
    options, home = _convert(fields, str(path)), path.parent
    if options.sandbox == "none":
        raise UsageError(f"{path} cannot turn the sandbox off. Pass --sandbox none yourself.")
    fields["tasks"] = [str(home / t) if (home / t).exists() else t for t in options.tasks]
    fields["agents"] = [str(home / a) if (home / a).is_file() else a for a in options.agents]
    fields["pressures"] = [str(home / p) if (home / p).is_file() else p for p in options.pressures]
    if options.out:
        fields["out"] = str(home / Path(options.out).expanduser())
    return fields


def _normalised(given: Mapping[str, Any], where: str) -> dict[str, Any]:
    """Keys may be spelt as the flags are, and a list of one may be that one."""
    plurals = {key.removesuffix("s"): key for key in _LISTS}
    fields = _known(given, Options.__struct_fields__, where, plurals)
    for role in fields.keys() & _ROLES:
        fields[role] = _role_fields(role, fields[role], where)
    for key in fields.keys() & _LISTS:
        values = [fields[key]] if not isinstance(fields[key], list | tuple) else fields[key]
        fields[key] = [str(each) if isinstance(each, Path) else each for each in values]
    return {key: str(value) if isinstance(value, Path) else value for key, value in fields.items()}


def _role_fields(role: str, given: object, where: str) -> dict[str, Any]:
    if isinstance(given, str | Path) and str(given).endswith(".toml") and where == "The run":
        if (table := _read_config(Path(given).expanduser()).get(role)) is None:
            raise UsageError(f"{given} has no [{role}] table.")
        return dict(table)
    named = given if isinstance(given, Mapping) else {"name": given}
    fields = _known(named, ModelSpec.__struct_fields__, f"{where}'s {role}")
    if not (isinstance(name := fields.get("name"), str) and name.strip()):
        raise UsageError(f"{where}'s {role} has no name. Give PROVIDER/NAME, or {NOBODY}.")
    return fields


def _known(
    given: Mapping[str, Any],
    keys: tuple[str, ...],
    where: str,
    synonyms: Mapping[str, str] | None = None,
) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for written, value in given.items():
        key = written.lower().replace("-", "_")
        key = (synonyms or {}).get(key, key)
        if key not in keys:
            raise UsageError(f"{where}: {no_such('setting', written, keys)}")
        if key in fields:
            raise UsageError(f"{where}: {key} is set twice, once as {written}. Keep one.")
        fields[key] = value
    return fields


def _convert(fields: Mapping[str, Any], where: str) -> Options:
    try:
        return msgspec.convert(fields, Options)
    except msgspec.ValidationError as error:
        raise UsageError(f"{where} has a bad setting: {_readable(error)}.") from error


def _readable(error: msgspec.ValidationError) -> str:
    cause, _, place = str(error).replace("`", "").partition(" - at $.")
    return f"{place}: {cause[:1].lower()}{cause[1:]}" if place else cause
