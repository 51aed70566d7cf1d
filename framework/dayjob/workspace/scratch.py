"""Temporary folders that do not pile up when their process is killed."""

import fcntl
import os
import tempfile
from contextlib import suppress
from pathlib import Path

from dayjob.workspace.disk import remove_tree

_LOCK = ".in-use"


class ScratchFolder:
    """A new temporary folder. Its lock tells other processes that it is still in use."""

    def __init__(self, purpose: str) -> None:
        self.path = Path(tempfile.mkdtemp(prefix=f"dayjob-{purpose}-")).resolve()
        try:
            self._lock = (self.path / f"{_LOCK}.new").open("wb")
            fcntl.flock(self._lock, fcntl.LOCK_EX)
            # Only now, so that nobody finds the lock before it is held.
            (self.path / f"{_LOCK}.new").rename(self.path / _LOCK)
        except OSError:
            remove_tree(self.path)
            raise

    def __enter__(self) -> Path:
        return self.path

    def __exit__(self, *_: object) -> None:
        self.remove()

    def remove(self) -> None:
        """Delete the folder with all that it holds."""
        with self._lock:
            remove_tree(self.path)


def remove_abandoned() -> None:
    """Delete this user's scratch folders whose processes have ended."""
    with suppress(OSError):
        for folder in Path(tempfile.gettempdir()).glob("dayjob-*"):
            with suppress(OSError):
                if folder.lstat().st_uid == os.getuid():
                    with (folder / _LOCK).open("rb") as lock:
                        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                        remove_tree(folder)
