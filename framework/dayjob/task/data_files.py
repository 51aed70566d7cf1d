"""Read the YAML and JSON files of tasks that are written as data. An error names the file."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import yaml

from dayjob.errors import ContractError, TaskError

_T = TypeVar("_T")


class UniqueKeys(yaml.constructor.BaseConstructor):
    """YAML lets the second of two equal keys win, which would drop a rule without a word."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        seen = set()
        for key, _ in node.value:
            if (name := str(key.value)) in seen:
                line = key.start_mark.line + 1
                raise ValueError(f"`{name}`: It is given twice, again on line {line}.")
            seen.add(name)
        return super().construct_mapping(node, deep)


def read_data(file: Path, parse: Callable[[bytes], _T], max_bytes: int) -> _T:
    """Parse a file. Its faults, and a `ValueError` of `parse`, become a `TaskError`."""
    try:
        if file.stat().st_size <= max_bytes:
            return parse(file.read_bytes())
        fault = f" is larger than {max_bytes >> 10:,} KB. Shorten it."
    except FileNotFoundError:
        fault = " is missing. The task needs it, so add it."
    except yaml.MarkedYAMLError as error:
        reason = f"{error.problem}. Indent with spaces, and quote text that holds ': '."
        line = error.problem_mark.line + 1 if error.problem_mark else None
        raise ContractError(str(file), reason, line) from None
    except (yaml.YAMLError, UnicodeError):
        fault = " is not UTF-8 text. Save it as UTF-8."
    except RecursionError:
        fault = " is nested far deeper than any task. Flatten it."
    except (OSError, ValueError) as error:
        fault = f" cannot be read: {error}"
    raise TaskError(f"{file}{fault}")
