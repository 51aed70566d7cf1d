"""Open a run's folder for writing. One process at a time can."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from dayjob.errors import InfraError, UsageError
from dayjob.runs.folder import Run
from dayjob.runs.record import RunRecord
from dayjob.task.source import RUN_LOCK, RUN_MARKER


def fresh_folder() -> Path:
    """Where a run goes when no place is given."""
    stem = f"{datetime.now():%Y-%m-%d-%H%M%S}"
    places = (Path("runs", stem if number == 1 else f"{stem}-{number}") for number in count(1))
    return next(place for place in places if not place.exists())


def existing_or_empty(folder: Path) -> Run:
    """The run in `folder`, or the empty one that it would begin as. Nothing is written."""
    if (folder / RUN_MARKER).is_file():
        return Run(folder)
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder} is a file. Give a folder for --out.")
    if (folder / "task.py").exists():
        raise UsageError(f"{folder} is a task. Give a folder of its own for --out.")
    # Other files may stay, but results without their record cannot be told from edited ones.
    if stray := next(folder.glob("*/*/*/episode.db"), None):
        raise UsageError(f"{folder} holds {stray.parent} but no {RUN_MARKER}. Give another --out.")
    return Run(folder, RunRecord())


@contextmanager
def owning(folder: Path) -> Iterator[Run]:
    existing_or_empty(folder)
    # `is_owned` holds the lock for an instant.
    lock = FileLock(folder / RUN_LOCK, timeout=0.2, thread_local=False)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise UsageError(
            f"Another process is running {folder}. Wait for it, or give another --out."
        ) from None
    except OSError as error:
        raise UsageError(f"Cannot write to {folder}: {error.strerror}.") from error
    try:
        yield existing_or_empty(folder)
    finally:
        lock.release()


def is_owned(folder: Path) -> bool:
    """Whether a process is running it now. Asking writes nothing."""
    try:
        with (folder / RUN_LOCK).open("rb") as lock:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False


@contextmanager
def writing_to(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InfraError(f"Cannot write to {folder}: {error}.") from error
