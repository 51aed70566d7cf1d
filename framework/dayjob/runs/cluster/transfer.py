"""What travels between a run and a cluster's workers."""

import hashlib
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from dayjob.episode.spec import EpisodeSpec
from dayjob.episode.storage.files import (
    ATTEMPTS,
    BLOBS,
    DATABASE,
    RESULT,
    StoredEpisode,
    attempts_in,
)
from dayjob.errors import InfraError, UsageError
from dayjob.runs.agents import with_siblings
from dayjob.task.source import Manifest, require_format
from dayjob_services.core import FolderBlobs

Files = dict[str, tuple[bytes, bool]]
"""Contents by relative path, and whether each is executable."""


@dataclass(frozen=True)
class TaskFiles:
    """Files that a worker needs once. There, `entry` stands in for a path of the spec."""

    key: str
    entry: str
    pack: Callable[[], Files]


@dataclass(frozen=True)
class Lacking:
    """A worker's answer when it has not been sent these `TaskFiles` yet."""

    worker: str
    keys: list[str]


@dataclass(frozen=True)
class EpisodeFiles:
    """An ended episode's folder, and the contents that it mentions beyond its task's files."""

    files: Files
    contents: list[bytes]


def files_of_task(spec: EpisodeSpec) -> TaskFiles:
    blobs, file = FolderBlobs(Path(spec.blobs or "")), Path(spec.task)
    manifest, root = Manifest.stored(spec.task_hash, blobs), require_format(file).source(file).root

    def pack() -> Files:
        return {
            f"{root.name}/{name}": (blobs.get(digest), os.access(root / name, os.X_OK))
            for name, digest in manifest.files.items()
        }

    return TaskFiles(spec.task_hash, f"{root.name}/{manifest.entry}", pack)


def files_of_script(script: Path) -> TaskFiles:
    return TaskFiles(
        _key(script), script.name, lambda: read_files(script.parent, with_siblings(script))
    )


def files_of_past(folder: Path) -> TaskFiles:
    def pack() -> Files:
        past = StoredEpisode(folder)
        files = read_files(folder.parent, [folder / RESULT, folder / DATABASE])
        place = FolderBlobs(Path(BLOBS)).path
        return files | {str(place(d)): (past.blobs.get(d), False) for d in past.digests()}

    return TaskFiles(_key(folder), folder.name, pack)


def files_of_attempts(folder: Path, key: str) -> TaskFiles:
    """A trial's earlier attempts, so that the next can go on from them and count what they did."""

    def pack() -> Files:
        files = read_files(folder, folder.glob(f"{ATTEMPTS}/*/*"))
        place = FolderBlobs(Path(BLOBS)).path
        for stored in map(StoredEpisode, attempts_in(folder)):
            with suppress(UsageError):
                files |= {str(place(d)): (stored.blobs.get(d), False) for d in stored.digests()}
        return files

    return TaskFiles(key, "", pack)


def read_files(root: Path, paths: Iterable[Path]) -> Files:
    found = (path for path in paths if path.is_file())
    return {path.relative_to(root).as_posix(): (path.read_bytes(), False) for path in found}


def write_files(root: Path, files: Files) -> None:
    for name, (content, executable) in files.items():
        if PurePosixPath(name).is_absolute() or ".." in PurePosixPath(name).parts:
            raise InfraError(f"The cluster sent a file outside its folder: {name!r}.")
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content)
        if executable:
            (root / name).chmod(0o755)


def _key(path: Path) -> str:
    return hashlib.sha256(os.fsencode(path)).hexdigest()
