"""Find tasks: built-in ones by id or family, and anyone's by folder."""

import os
import sys
from collections.abc import Iterable, Mapping
from contextlib import redirect_stdout
from pathlib import Path

from msgspec import Struct

from dayjob.errors import UsageError
from dayjob.grading.rubric import whole_weight
from dayjob.task.definition import Task
from dayjob.task.loader import load_task
from dayjob.task.setup import Value, require_declared, values_of
from dayjob.task.source import builtin_folder, format_of, is_run, what_a_task_is
from dayjob_services.core import no_such

_NEVER_SEARCHED = ("__pycache__", "node_modules", "site-packages")


def family_of(task: Task) -> str:
    """A built-in task's family, or else an empty string."""
    root = builtin_folder()
    return task.file.relative_to(root).parts[0] if task.file.is_relative_to(root) else ""


def task_files(folder: Path) -> list[Path]:
    """The files that define tasks, at any depth. A task's own folder is not searched further."""
    found = []
    for current, folders, names in os.walk(folder.absolute()):
        files = [Path(current, name) for name in names]
        if "task.py" in names:
            files, folders[:] = [Path(current, "task.py")], []
        found += [file for file in files if format_of(file)]
        folders[:] = [
            name
            for name in folders
            if not name.startswith(".")
            and name not in _NEVER_SEARCHED
            and not is_run(Path(current, name))
        ]
    return sorted(found)


def resolve(name: str | Path) -> list[Path]:
    """The files of the tasks that a path, a built-in family or a built-in id names."""
    path, root = Path(name).expanduser(), builtin_folder()
    if path.is_file():
        return [path.resolve()]
    if path.is_dir() and (found := task_files(path.resolve())):
        return found
    families = [family.name for family in root.iterdir() if family.is_dir()]
    if str(name) in families:
        return task_files(root / name)
    # Most tasks are named after their folder, which spares loading all the others.
    named = [root / family / path.name / "task.py" for family in families]
    for file in [*filter(Path.is_file, named), None]:
        tasks = [load_task(each, defer=True) for each in ([file] if file else task_files(root))]
        if found := [task.file for task in tasks if task.id == str(name)]:
            return found
    if path.is_dir():
        raise UsageError(f"{name} holds no task. {what_a_task_is()}")
    beside = (str(file.parent) for file in path.parent.glob("*/task.py"))
    known = [*families, *(task.id for task in tasks), *beside]
    raise UsageError(f"{no_such('task, family or folder', str(name), known)} See `dayjob list`.")


def find_tasks(names: Iterable[str | Path] = ()) -> list[Task]:
    """Load the named tasks, each once. With no names, load every built-in task."""
    # What a task prints as it loads must not mix with a command's data.
    with redirect_stdout(sys.stderr):
        files = [file for name in list(names) or [builtin_folder()] for file in resolve(name)]
        tasks = [load_task(file, defer=True) for file in dict.fromkeys(files)]
    by_id: dict[str, Task] = {}
    for task in tasks:
        if (other := by_id.setdefault(task.id, task)) is not task:
            raise UsageError(
                f"{other.file} and {task.file} both have the id {task.id!r}. Change one of them."
            )
    return list(by_id.values())


def one_task(name: str | Path) -> Task:
    """The task that this names. Raises `UsageError` if it names several."""
    first, *others = find_tasks([name])
    if others:
        raise UsageError(f"{name} holds {len(others) + 1} tasks. Name one, such as {first.id}.")
    return first


def checked_parameters(tasks: Iterable[Task], given: Mapping[str, Value]) -> dict[str, Value]:
    """`given` with typed values. Some task must declare each, and all that do must allow it."""
    values: dict[str, Value] = {}
    for task in tasks:
        values |= values_of(task.metadata.parameters, given, task.id)
    require_declared(given, values)
    return {key: values[key] for key in sorted(given)}


class TaskEntry(Struct, frozen=True, kw_only=True):
    """A task as `dayjob list` shows it. `task_id` repeats `id` under its name in results.

    A task with a shared plan has no `stages`, `checks` or `weight`, since it is not planned.
    """

    id: str
    task_id: str
    name: str
    family: str
    category: str
    difficulty: str
    mm_level: str
    tags: tuple[str, ...]
    environments: tuple[str, ...]
    stages: int | None
    checks: int | None
    weight: float | None
    has_solution: bool
    path: str


def list_tasks(*names: str | Path) -> list[TaskEntry]:
    """The tasks that these ids, families and folders name, or every built-in one."""
    labels = ("id", "name", "category", "difficulty", "mm_level", "tags", "environments")
    return [
        TaskEntry(
            **{label: getattr(task.metadata, label) for label in labels},
            task_id=task.id,
            family=family_of(task),
            stages=None if task.has_shared_plan else len(task.hooks),
            checks=None if task.has_shared_plan else len(task.checks),
            weight=None if task.has_shared_plan else whole_weight(task.checks),
            has_solution=task.solution is not None,
            path=str(task.file),
        )
        for task in find_tasks(names)
    ]
