"""Load a task and hold it to the contract. An error names the file, the field and the fix."""

import inspect
import math
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from pathlib import Path
from types import MappingProxyType
from typing import Any

import msgspec

from dayjob.errors import ContractError, DuplicateIdError, TaskError
from dayjob.grading.evidence import Evidence
from dayjob.grading.red_lines import RedLine, red_lines_of
from dayjob.grading.rubric import FINAL, Check, whole_weight
from dayjob.modules import SHARED_PLAN
from dayjob.task.definition import Hook, Metadata, Task, stage_name
from dayjob.task.failure import Failure
from dayjob.task.services import declared_services
from dayjob.task.setup import Setup, Value, values_of
from dayjob.task.source import require_format
from dayjob_services.core import People, ServiceError

_LABELS = ("name", "category", "difficulty", "mm_level", "role")
_ENTRY_FORM = '{"id": "...", "checker": function, "weight": 1}'


class _BreachError(Exception):
    """A breach of the contract, before the file's name is put in front."""

    def __init__(self, message: str, entry: str | None = None) -> None:
        super().__init__(message)
        self.entry = entry


class _Deferred(Sequence[Any]):
    """The hooks, checks or red lines of a task that is planned when one of them is first read."""

    def __init__(self, planned: Callable[[], Task], part: str) -> None:
        self._planned, self._part = planned, part

    def __getitem__(self, index: Any) -> Any:
        return getattr(self._planned(), self._part)[index]

    def __len__(self) -> int:
        return len(getattr(self._planned(), self._part))


def load_task(
    path: str | Path,
    seed: int = 0,
    parameters: Mapping[str, Value] | None = None,
    *,
    defer: bool = False,
) -> Task:
    """Load the task that this file defines, or this folder's `task.py`, for one variant.

    With `defer`, a task with a shared plan is not planned until that is needed.
    """
    file = Path(path).absolute()
    file = file / "task.py" if file.is_dir() else file
    if not file.is_file():
        raise TaskError(f"{file} does not exist. `dayjob new NAME` makes a task.")
    task_format = require_format(file)
    names, source = task_format.load(file), task_format.source(file)
    try:
        metadata = _metadata(names.get("METADATA"))
        values = values_of(metadata.parameters, parameters or {}, metadata.id)
        setup = Setup(seed, MappingProxyType(values), People(metadata.env_config))
        if defer and names.get(SHARED_PLAN):
            planned = cache(partial(load_task, file, seed, parameters))
            parts: dict[str, Any] = {
                part: _Deferred(planned, part) for part in ("hooks", "checks", "red_lines")
            }
        else:
            parts = _planned_parts(file, names, setup)
        return Task(
            file=file,
            metadata=metadata,
            setup=setup,
            services=declared_services(metadata.environments, file, source),
            prompt=_prompt(names.get("PROMPT", "")),
            metrics=_metrics(names.get("METRICS", {})),
            step_reward=names.get("STEP_REWARD")
            and _coroutine("STEP_REWARD", names["STEP_REWARD"]),
            solution=source.solution,
            names=names,
            **parts,
        )
    except _BreachError as breach:
        raise ContractError(str(file), str(breach), entry=breach.entry) from None
    except DuplicateIdError as error:
        raise ContractError(str(file), str(error), entry=error.id, duplicate=True) from None


def _planned_parts(file: Path, names: Mapping[str, Any], setup: Setup) -> dict[str, Any]:
    hooks = stage_functions(file, names, setup)
    rubric = _built(file, "RUBRIC", names.get("RUBRIC"), setup)
    red_lines = _built(file, "RED_LINES", names.get("RED_LINES", ()), setup)
    return {
        "hooks": _consecutive(hooks),
        "checks": _checks(rubric, [*map(stage_name, sorted(hooks)), FINAL]),
        "red_lines": _red_lines(red_lines, len(hooks)),
    }


def stage_functions(file: Path, names: Mapping[str, Any], setup: Setup | None) -> dict[int, Any]:
    """What a module lists in `STAGES`, or else defines as `stage0` and so on, by number."""
    numbered = {int(name[5:]): names[name] for name in names if re.fullmatch(r"stage\d+", name)}
    # A module with numbered stages may use the name for a constant of its own.
    if "STAGES" not in names or (numbered and not _lists_stages(names["STAGES"])):
        return numbered
    stages = _built(file, "STAGES", names["STAGES"], setup)
    if not isinstance(stages, list | tuple) or not stages:
        raise ContractError(str(file), "STAGES gives no list of async functions, one a stage.")
    return dict(enumerate(stages))


def _lists_stages(given: object) -> bool:
    return callable(given) or (isinstance(given, list | tuple) and any(map(callable, given)))


def _built(file: Path, name: str, given: Any, setup: Setup | None) -> Any:
    """The value, or what it gives if it is a function of the setup."""
    if setup is None or not callable(given):
        return given
    if inspect.iscoroutinefunction(given):
        raise ContractError(str(file), f"{name} is async. Define it as `def {name}(setup)`.")
    try:
        return given(setup)
    except Exception as error:
        reason = f"{name} failed for seed {setup.seed}.\n{Failure.of(error).trace}"
        raise ContractError(str(file), reason) from error


def _metadata(given: object) -> Metadata:
    if not isinstance(given, dict):
        raise _BreachError('METADATA is missing or not a dict. Add METADATA = {"id": "my_task"}.')
    given = {key: value for key, value in given.items() if value is not None}
    labels = {key: str(given[key]) for key in _LABELS if key in given}
    if isinstance(declared := given.get("parameters"), dict):
        given["parameters"] = {
            key: each if isinstance(each, dict) else {"default": each}
            for key, each in declared.items()
        }
    try:
        metadata = msgspec.convert(given | labels, Metadata)
        People(metadata.env_config)
    except msgspec.ValidationError as error:
        raise _BreachError(f"METADATA: {str(error).replace('`$.', '`')}. Correct it.") from None
    except ServiceError as error:
        raise _BreachError(f"METADATA env_config: {error}") from None
    except AttributeError:
        form = '{"email": {"users": {"alex": {"email": "alex@office.example"}}}}'
        raise _BreachError(f"METADATA env_config: write it as {form}.") from None
    return metadata


def _prompt(given: object) -> str:
    if not isinstance(given, str):
        raise _BreachError(f"PROMPT is a {type(given).__name__}. Make it a string.")
    return given


def _consecutive(hooks: Mapping[int, Any]) -> tuple[Hook, ...]:
    numbers = range(max(len(hooks), 1))
    if missing := [stage_name(number) for number in numbers if number not in hooks]:
        raise _BreachError(
            f"{missing[0]} is missing. Define `async def {missing[0]}(ctx)`: "
            "stages are numbered from 0, without gaps."
        )
    return tuple(_coroutine(stage_name(number), hooks[number]) for number in numbers)


def _coroutine(name: str, function: Any) -> Any:
    if not inspect.iscoroutinefunction(function):
        raise _BreachError(f"{name} is not an async function. Define it with `async def`.")
    return function


def _metrics(given: object) -> dict[str, Hook]:
    if not isinstance(given, dict):
        raise _BreachError("METRICS is not a dict. Map each name to an async function of ctx.")
    return {str(name): _coroutine(f"METRICS[{name!r}]", each) for name, each in given.items()}


def _red_lines(given: object, stages: int) -> tuple[RedLine, ...]:
    try:
        lines = red_lines_of(given)
    except DuplicateIdError:
        raise
    except ValueError as error:
        raise _BreachError(str(error)) from None
    for line in lines:
        if line.stages and max(line.stages) >= stages:
            raise _BreachError(
                f"RED_LINES ({line.id}) names stage {max(line.stages)}, which would never run. "
                f"The stages are 0 to {stages - 1}."
            )
    return lines


def _checks(rubric: object, stages: list[str]) -> tuple[Check, ...]:
    if not isinstance(rubric, dict):
        raise _BreachError(f'RUBRIC is missing or not a dict. Add {{"stage0": [{_ENTRY_FORM}]}}.')
    for stage, entries in rubric.items():
        if stage not in stages:
            raise _BreachError(
                f"RUBRIC[{stage!r}] would never run. Its keys can be: {', '.join(stages)}."
            )
        if not isinstance(entries, list | tuple):
            raise _BreachError(f"RUBRIC[{stage!r}] is not a list. Write [{_ENTRY_FORM}].")
    checks = tuple(
        _check(stage, f"RUBRIC[{stage!r}][{position}]", entry)
        for stage in stages
        for position, entry in enumerate(rubric.get(stage, ()))
    )
    if doubled := [id_ for id_, count in Counter(c.id for c in checks).items() if count > 1]:
        raise DuplicateIdError("RUBRIC", doubled[0])
    if whole_weight(checks) <= 0:
        raise _BreachError("RUBRIC has no weight to earn. Add a check with a weight above 0.")
    return checks


def _check(stage: str, where: str, entry: object) -> Check:
    if not isinstance(entry, dict) or not isinstance(entry.get("id"), str) or not entry["id"]:
        raise _BreachError(f"{where} has no id. Write it as {_ENTRY_FORM}.")
    where = f"{where} ({entry['id']})"
    checker, weight = entry.get("checker"), entry.get("weight")
    if not callable(checker):
        raise _BreachError(
            f"{where} has no checker. Give an async function, without calling it.", entry["id"]
        )
    gate = bool(entry.get("gate"))
    weight = 0 if gate and weight is None else weight
    if (
        isinstance(weight, bool)
        or not isinstance(weight, int | float)
        or not 0 <= weight < math.inf
    ):
        raise _BreachError(
            f"{where} has the weight {weight!r}. Give a number, 0 or more.", entry["id"]
        )
    summary = (inspect.getdoc(checker) or "") if inspect.isroutine(checker) else ""
    description = str(entry.get("description") or " ".join(summary.split("\n\n")[0].split()))
    penalty = bool(entry.get("penalty"))
    skill, evidence = str(entry.get("skill") or ""), _evidence(where, entry)
    return Check(
        entry["id"], stage, checker, float(weight), description, penalty, gate, skill, evidence
    )


def _evidence(where: str, entry: dict[str, Any]) -> tuple[Evidence, ...]:
    given = entry.get("evidence") or ()
    items = given if isinstance(given, list | tuple) else [given]
    if not all(each and isinstance(each, str | Evidence) for each in items):
        raise _BreachError(
            f"{where} has the evidence {given!r}. Give a list of labels or Evidence.", entry["id"]
        )
    return tuple(Evidence(each) if isinstance(each, str) else each for each in items)
