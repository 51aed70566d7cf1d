"""HANDBOOK.md's tasks. Each folder with a `task.toml` and a `tests/rubrics.json` is one."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from dayjob.task.source import Source


def claims(file: Path) -> bool:
    """Whether this file marks a task of the benchmark."""
    return file.name == "task.toml" and (file.parent / "tests" / "rubrics.json").is_file()


def source(file: Path) -> Source:
    """The task's files, which are its whole folder."""
    return Source(file.parent, (file.parent,), None)


def load(file: Path) -> Mapping[str, Any]:
    """What a task module would define. Raises `TaskError` for a folder in another format."""
    # Every search for tasks loads this `TaskFormat`, so it imports the rest late.
    from .module import module_for
    from .reader import read_folder

    try:
        return module_for(read_folder(file.parent))
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        from dayjob.errors import TaskError

        raise TaskError(
            f"{file.parent} is not in HANDBOOK.md's format ({type(error).__name__}: {error}). "
            "Compare its task.toml and its services' seeds with a published task's."
        ) from error
