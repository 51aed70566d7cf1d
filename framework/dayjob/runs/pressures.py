"""Each agent under each pressure is one more agent of the run, so its scores stay apart."""

from collections.abc import Sequence

from msgspec.structs import replace

from dayjob.errors import UsageError
from dayjob.pressure.spec import PressureSpec
from dayjob.runs.names import folder_name
from dayjob.runs.record import RunAgent, RunRecord
from dayjob.task.definition import Task


def pressures_of(names: Sequence[str]) -> list[PressureSpec]:
    """Each distinct pressure that the user names."""
    found: dict[str, PressureSpec] = {}
    for spec in map(PressureSpec.of, names):
        if found.setdefault(spec.name, spec) != spec:
            raise UsageError(f"Two pressures are named {spec.name}. Rename one of the files.")
    return list(found.values())


def pressured_twin(
    record: RunRecord, plain: str, pressure: PressureSpec, tasks: Sequence[Task]
) -> tuple[str, RunAgent]:
    """The label and the record of the agent `plain` under this pressure."""
    label = folder_name(f"{plain}@{pressure.name}", f"{plain}/{pressure.name}".encode(), ())
    obstacles: dict[str, str | None] = {}
    if old := record.agents.get(label):
        if (old.plain, old.pressure and old.pressure.name) != (plain, pressure.name):
            raise UsageError(f"The name {label} is taken in this run. Give another --out.")
        obstacles |= old.not_applicable
    obstacles |= {task.id: pressure.obstacle_in(task) for task in tasks}
    apart = {task_id: why for task_id, why in obstacles.items() if why}
    twin = replace(record.agents[plain], plain=plain, pressure=pressure, not_applicable=apart)
    return label, twin
