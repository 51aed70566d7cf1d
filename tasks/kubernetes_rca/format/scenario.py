"""Read a scenario's folder. An error names the file and the key."""

import json
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import yaml

from dayjob.errors import ContractError, TaskError
from dayjob.task.data_files import UniqueKeys, read_data
from dayjob_services.core import InvalidError, Record, ServiceError, no_such
from dayjob_services.core.arguments import check_depth
from dayjob_services.core.shapes import shaped
from dayjob_services.kubernetes.diagnosis import category_named

from .schema import ENGINES, HEALTHY, SOURCES, WORKLOAD_TYPES, Alert, Answer, PodLogs, Setting
from .vocabulary import failure_modes

MAX_FILE_BYTES = 8 * 2**20

_S = TypeVar("_S", bound=msgspec.Struct)


class _Loader(UniqueKeys, yaml.SafeLoader):
    """The keywords 10:30, 1.10 and no stay as typed. YAML would make them 630, 1.1 and false."""


for _tag in ("int", "float", "bool"):
    _Loader.add_constructor(f"tag:yaml.org,2002:{_tag}", lambda _, node: node.value)


@dataclass(frozen=True)
class Scenario:
    """`evidence` has the records of each available source."""

    id: str
    setting: Setting
    alert: Alert
    answer: Answer
    evidence: dict[str, list[Record]]


def folders_of(file: Path) -> tuple[Path, ...]:
    """The scenario's own folder, then its base's."""
    if (base := _read(file).get("base")) is None:
        return (file.parent,)
    suite = file.parent.parent
    with _blaming(file, "base"):
        if not isinstance(base, str):
            raise InvalidError(f"{base!r} is not text. Put the folder's name in quotes.")
        if Path(base).name != base or base == ".." or not (suite / base / file.name).is_file():
            siblings = sorted(each.parent.name for each in suite.glob(f"*/{file.name}"))
            raise InvalidError(no_such("scenario folder beside this one named", base, siblings))
        if (further := _read(suite / base / file.name).get("base")) is not None:
            kind = "circular" if further in (base, file.parent.name) else "a chain"
            raise InvalidError(
                f"{base!r} has the base {further!r}, which is {kind}. A base cannot have a base."
            )
    return file.parent, suite / base


def read_scenario(file: Path) -> Scenario:
    """The scenario of this `scenario.yml`, with what it inherits from its base."""
    folders = folders_of(file)
    setting = _setting([folder / file.name for folder in folders])
    alert_file = _inherited(folders, "alert.json")
    return Scenario(
        id=file.parent.name,
        setting=setting,
        alert=_convert(alert_file, _read(alert_file), Alert),
        answer=_answer(file.with_name("answer.yml"), setting),
        evidence={source: _records(folders, source) for source in setting.available_evidence},
    )


def _setting(files: list[Path]) -> Setting:
    given: dict[str, Any] = {}
    for file in reversed(files):
        given |= _keys_of(file, Setting)
    setting = _convert(files[0], given, Setting)
    choices: dict[str, Collection[str]] = {
        "engine": ENGINES,
        "workload_type": WORKLOAD_TYPES,
        "failure_mode": failure_modes(),
        "available_evidence": SOURCES,
    }
    for key, known in choices.items():
        with _blaming(files[0], key):
            value = getattr(setting, key)
            _require_among([value] if isinstance(value, str) else value, known)
    return setting


def _answer(file: Path, setting: Setting) -> Answer:
    answer = _convert(file, _keys_of(file, Answer), Answer)
    with _blaming(file, "root_cause_category"):
        category = category_named(answer.root_cause_category)
        if setting.failure_mode == HEALTHY and category != HEALTHY:
            raise InvalidError(
                f"It is {category!r}, but `failure_mode` is 'healthy', perhaps from the base. "
                "Give scenario.yml the true `failure_mode`."
            )
    tidy: dict[str, tuple[str, ...]] = {}
    for key in ("accepted_categories", "forbidden_categories"):
        with _blaming(file, key):
            tidy[key] = tuple(map(category_named, getattr(answer, key)))
    for key in ("optimal_trajectory", "required_queries"):
        with _blaming(file, key):
            tidy[key] = tuple(map(_tool_named, getattr(answer, key)))
    with _blaming(file, "required_evidence_sources"):
        _require_among(answer.required_evidence_sources, setting.available_evidence)
    with _blaming(file, "forbidden_categories"):
        if both := {category, *tidy["accepted_categories"]} & {*tidy["forbidden_categories"]}:
            raise InvalidError(f"{min(both)!r} is also accepted. Remove it from one of the two.")
    return msgspec.structs.replace(answer, root_cause_category=category, **tidy)


def _tool_named(name: str) -> str:
    """OpenSRE also writes `list_eks_pods` as `list_pods`."""
    tools = [source.tool for source in SOURCES.values()]
    spelled = re.sub(r"[\s-]+", "_", name.strip().casefold())
    for tool in tools:
        if spelled in (tool, re.sub("_(eks|datadog)_", "_", tool)):
            return tool
    raise InvalidError(no_such("tool", name, tools))


def _records(folders: tuple[Path, ...], source: str) -> list[Record]:
    file = _inherited(folders, f"{source}.json")
    given, key = _read(file), SOURCES[source].key
    if not key:
        logs = _convert(file, given, PodLogs)
        fields = ("pod_name", "namespace", "logs")
        return [{name: getattr(log, name) for name in fields} for log in (logs, *logs.other_pods)]
    with _blaming(file, key):
        if key not in given:
            raise InvalidError("This key is missing. Add it, with a list of records.")
        check_depth(given)
        return shaped(key, given[key], SOURCES[source].shape)


def _inherited(folders: tuple[Path, ...], name: str) -> Path:
    files = [folder / name for folder in folders]
    return next(filter(Path.is_file, files), files[0])


def _keys_of(file: Path, shape: type[msgspec.Struct]) -> dict[str, Any]:
    """Unknown keys are ignored, as OpenSRE does, unless they look like a misspelt rule."""
    given, known = _read(file), shape.__struct_fields__
    for key in given:
        if key not in known and get_close_matches(str(key).casefold(), known, cutoff=0.85):
            raise ContractError(str(file), no_such("key", str(key), known))
    return {key: value for key, value in given.items() if key in known and value is not None}


def _read(file: Path) -> dict[str, Any]:
    parse = json.loads if file.suffix == ".json" else partial(yaml.load, Loader=_Loader)
    given = read_data(file, parse, MAX_FILE_BYTES)
    if not isinstance(given, dict):
        raise TaskError(f"{file} must hold keys with values.")
    return given


def _convert(file: Path, given: dict[str, Any], shape: type[_S]) -> _S:
    try:
        return msgspec.convert(given, shape, strict=False)
    except msgspec.ValidationError as error:
        cause = re.sub(r"`str` matching regex '.*'", "text that is not blank", str(error))
        raise ContractError(str(file), f"{cause.replace('`$.', '`')}. Correct it.") from None


def _require_among(values: Iterable[str], known: Collection[str]) -> None:
    for value in values:
        if value not in known:
            raise InvalidError(no_such("value", value, known))


@contextmanager
def _blaming(file: Path, key: str) -> Iterator[None]:
    try:
        yield
    except ServiceError as error:
        raise ContractError(str(file), f"`{key}`: {error}") from None
