"""Read a scenario file. An error names the file and the key."""

from functools import lru_cache
from pathlib import Path
from typing import Any

import msgspec
import yaml

from dayjob.errors import ContractError
from dayjob.task.data_files import UniqueKeys, read_data
from dayjob_services.ops.estate import Component

from .scenario import Scenario, Step
from .validation import FlawError, validate

MAX_FILE_BYTES = 256 * 1024
_NAMED_ENTRIES: dict[str, Any] = {"services": Component, "steps": Step, "wrong_actions": str}


class _Loader(UniqueKeys, yaml.BaseLoader):
    """Keeps every scalar as text, so that a log line or a version is never a date or a number."""


def read_scenario(file: Path) -> Scenario:
    try:
        return read_data(file, _parse, MAX_FILE_BYTES)
    except FlawError as flaw:
        raise ContractError(str(file), str(flaw)) from None


@lru_cache(maxsize=256)
def _parse(content: bytes) -> Scenario:
    document = yaml.load(content, _Loader)
    if not isinstance(document, dict):
        raise FlawError(
            "id", "It is missing. A scenario is a mapping that starts like `id: AC-004`."
        )
    # msgspec's errors leave a mapping's keys out, so each named entry is tried alone first.
    for section, shape in _NAMED_ENTRIES.items():
        entries = document.get(section)
        for name, entry in entries.items() if isinstance(entries, dict) else ():
            _convert(entry, shape, f"{section}.{name}")
    scenario: Scenario = _convert(document, Scenario, "")
    validate(scenario)
    return scenario


def _convert(value: object, shape: Any, key: str) -> Any:
    try:
        return msgspec.convert(value, shape, strict=False)
    except msgspec.ValidationError as error:
        problem, _, place = str(error).partition(" - at `$")
        hint = next((hint for sign, hint in _HINTS.items() if sign in problem), "Correct it.")
        raise FlawError(f"{key}{place.rstrip('`')}".lstrip("."), f"{problem}. {hint}") from None


_HINTS = {
    "missing required": "Add it.",
    "unknown field": "Check its spelling and indentation.",
    "enum value": "Choose from: P1, P2, P3, P4.",
    "`float": "Write a number, such as 0.8.",
    "Expected `object`": "Indent its entries below it, or write {} for none.",
    "datetime": "Write it as 2024-03-15T10:08:00Z.",
    "`str`, got `object`": "Quote text that holds ': '.",
    "Expected `array`": "Write a list, such as [a, b].",
}
