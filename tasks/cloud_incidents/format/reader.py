"""Read a scenario file. An error names the file and the key."""

from functools import lru_cache
from pathlib import Path
from typing import Any

import msgspec
import yaml

from dayjob.errors import TaskError
from dayjob.task.yaml_keys import doubled_key
from dayjob_services.ops.estate import Component

from .scenario import Scenario, Step
from .validation import FlawError, validate

MAX_FILE_BYTES = 256 * 1024
_NAMED_ENTRIES: dict[str, Any] = {"services": Component, "steps": Step, "wrong_actions": str}


class _Loader(yaml.BaseLoader):
    """Keeps every scalar as text, so that a log line or a version is never a date or a number."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        if doubled := doubled_key(node):
            raise FlawError(*doubled)
        return super().construct_mapping(node, deep)


def read_scenario(file: Path) -> Scenario:
    try:
        if file.stat().st_size > MAX_FILE_BYTES:
            raise TaskError(f"{file} is larger than {MAX_FILE_BYTES >> 10} KB. Shorten its logs.")
        return _parse(file.read_bytes())
    except FlawError as flaw:
        raise TaskError(f"{file}: {flaw}") from None
    except yaml.MarkedYAMLError as error:
        where = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise TaskError(
            f"{file}{where}: {error.problem}. Indent with spaces, and quote text that holds ': '."
        ) from None
    except yaml.YAMLError:
        raise TaskError(f"{file} is not UTF-8 text. Save it as UTF-8.") from None
    except RecursionError:
        raise TaskError(f"{file} is nested far deeper than any scenario. Flatten it.") from None
    except OSError as error:
        raise TaskError(f"{file} cannot be read: {error.strerror}.") from None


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
