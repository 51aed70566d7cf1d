"""Which files make up a task, and keeping a copy of them with a run."""

import hashlib
import os
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from importlib.metadata import entry_points
from importlib.util import find_spec
from pathlib import Path, PurePosixPath
from types import ModuleType
from typing import Any, Protocol

import msgspec

from dayjob.errors import TaskError, UsageError
from dayjob.modules import fresh_module
from dayjob_services.core import Blobs
from dayjob_services.core.blobs import cached_digest_of_file

RUN_MARKER = "run.json"
"""Marks a run's folder, which is never part of a task or searched for one."""
RUN_LOCK = ".run.lock"
_FAMILIES = "_dayjob_families"


@dataclass(frozen=True)
class Source:
    """A task's files: all of `parts`, which are files or folders under `root`.

    `solution` is a script. A data file that holds its own solution names itself, and its format's
    `load` gives the script's functions by stage number as `SOLUTION`.
    """

    root: Path
    parts: tuple[Path, ...]
    solution: Path | None


class TaskFormat(Protocol):
    """A way to write tasks. It may have an `example` of a file's name, for error messages.

    A built-in family's is its `format` package. Other packages add theirs under the
    entry point `dayjob.task_formats`.
    """

    def claims(self, file: Path) -> bool:
        """Whether this file defines a task. It is asked of every file searched, so be quick."""

    def source(self, file: Path) -> Source:
        """All the files that make up the task which this one defines."""

    def load(self, file: Path) -> Mapping[str, Any]:
        """A fresh copy of what a task module defines: `METADATA`, `stage0`, `RUBRIC` and so on."""


class _ModuleFormat:
    def claims(self, file: Path) -> bool:
        return file.name == "task.py"

    def source(self, file: Path) -> Source:
        solution = file.with_name("solution.py")
        return Source(file.parent, (file.parent,), solution if solution.is_file() else None)

    def load(self, file: Path) -> Mapping[str, Any]:
        return vars(fresh_module(file))


@cache
def builtin_folder() -> Path:
    """`tasks/` in a checkout, or the copy that a wheel installs."""
    installed = find_spec("dayjob_tasks")
    if installed and installed.submodule_search_locations:
        return Path(next(iter(installed.submodule_search_locations))).resolve()
    return Path(__file__).resolve().parents[3] / "tasks"


@cache
def _plugged_formats() -> list[TaskFormat]:
    # A checkout's `tasks/` is on no import path, so the folder is made a package by hand.
    package = sys.modules[_FAMILIES] = ModuleType(_FAMILIES)
    package.__path__ = [str(root := builtin_folder())]
    families = sorted(file.parts[-3] for file in root.glob("*/format/__init__.py"))
    built_in: list[Any] = [import_module(f"{_FAMILIES}.{family}.format") for family in families]
    return built_in + [entry.load() for entry in entry_points(group="dayjob.task_formats")]


def what_a_task_is() -> str:
    """A sentence for an error about a path that holds no task."""
    examples = " or ".join(each.example for each in _plugged_formats() if hasattr(each, "example"))
    return f"A task is a folder with a task.py, or a scenario such as {examples}."


def format_of(file: Path) -> TaskFormat | None:
    """The format of the task that this file defines, if it defines one."""
    if (modules := _ModuleFormat()).claims(file):
        return modules
    return next((each for each in _plugged_formats() if each.claims(file)), None)


def require_format(file: Path) -> TaskFormat:
    """As `format_of`, but raises `TaskError` if there is none."""
    if found := format_of(file):
        return found
    raise TaskError(f"{file} defines no task. {what_a_task_is()}")


class Manifest(msgspec.Struct, frozen=True):
    """A task's files by digest. `entry` is the one that defines it."""

    entry: str
    files: dict[str, str]

    @classmethod
    def of(cls, file: Path) -> "Manifest":
        source = require_format(file).source(file)
        paths = sorted({path for part in source.parts for path in _files_in(part)})
        files = {
            path.relative_to(source.root).as_posix(): cached_digest_of_file(path) for path in paths
        }
        return cls(file.relative_to(source.root).as_posix(), files)

    @classmethod
    def stored(cls, task_hash: str, blobs: Blobs) -> "Manifest":
        if task_hash not in blobs:
            raise UsageError(f"The run lacks its copy of the task ({task_hash[:12]}).")
        return msgspec.json.decode(blobs.get(task_hash), type=cls)

    @property
    def hash(self) -> str:
        return hashlib.sha256(msgspec.json.encode(self)).hexdigest()

    def restore(self, blobs: Blobs, folder: Path) -> Path:
        """Write the task's files into `folder`, and return the one that defines it."""
        for name, digest in self.files.items():
            if PurePosixPath(name).is_absolute() or ".." in PurePosixPath(name).parts:
                raise UsageError(f"The stored task names a file outside its folder: {name!r}.")
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            blobs.copy_to(digest, folder / name)
        return folder / self.entry


def store_source(file: Path, blobs: Blobs) -> str:
    """Copy a task's files into `blobs`. Returns its content hash, which finds its manifest."""
    manifest, root = Manifest.of(file), require_format(file).source(file).root
    for name, digest in manifest.files.items():
        blobs.put_file(root / name, digest)
    return blobs.put(msgspec.json.encode(manifest))


def is_run(folder: Path) -> bool:
    """A run that is just beginning has only its lock."""
    return any((folder / name).exists() for name in (RUN_MARKER, RUN_LOCK))


def _files_in(part: Path) -> Iterator[Path]:
    if part.is_file():
        yield part
    for folder, folders, names in os.walk(part, followlinks=True):
        # Hidden names beside the task are its author's (.env, .git); deeper ones are assets.
        skipped = (".", "__pycache__") if folder == str(part) else ("__pycache__",)
        folders[:] = [
            name
            for name in folders
            if not name.startswith(skipped) and not is_run(Path(folder, name))
        ]
        paths = (Path(folder, name) for name in names if not name.startswith(skipped))
        yield from (path for path in paths if path.is_file())
