"""Step-limited incident response. Each `*.incident.yaml` file is one task."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from dayjob.task.source import Source

# Every search for tasks loads this `TaskFormat`, so it imports the rest late.
example = "NAME.incident.yaml"


def claims(file: Path) -> bool:
    name = file.name.lower()
    return name.endswith((".incident.yaml", ".incident.yml")) and not name.startswith(".")


def source(file: Path) -> Source:
    from .reader import read_scenario

    return Source(file.parent, (file,), file if read_scenario(file).solution else None)


def load(file: Path) -> Mapping[str, Any]:
    from .module import module_for
    from .reader import read_scenario

    return module_for(read_scenario(file))
