"""Kubernetes root-cause scenarios, in the folder format of OpenSRE's synthetic EKS suite."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from dayjob.task.source import Source

# Every search for tasks loads this `TaskFormat`, so it imports the rest late.
example = "NAME/scenario.yml"


def claims(file: Path) -> bool:
    return file.name == "scenario.yml" and (
        file.parent.name[:3].isdigit() or file.with_name("answer.yml").is_file()
    )


def source(file: Path) -> Source:
    from .scenario import folders_of

    suite = file.parent.parent
    scripts = (folder / "solution.py" for folder in (file.parent, suite))
    solution = next(filter(Path.is_file, scripts), None)
    return Source(suite, (*folders_of(file), *([solution] if solution else [])), solution)


def load(file: Path) -> Mapping[str, Any]:
    from .definition import task_of
    from .scenario import read_scenario

    return task_of(read_scenario(file))
