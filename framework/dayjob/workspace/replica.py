"""A real folder, and what is known to be in it."""

import os
import stat
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, filterfalse, islice
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from dayjob.workspace import disk
from dayjob.workspace.paths import MAX_DEPTH, child_of, name_of, parent_of
from dayjob.workspace.tree import MAX_ENTRIES, Entry, Kind
from dayjob_services.core import Blobs

_name = attrgetter("name")
_file_signature = attrgetter("st_mode", "st_mtime_ns", "st_ctime_ns", "st_size", "st_ino")


class Placed(NamedTuple):
    """An entry as it stands on a disk."""

    kind: Kind
    mode: int
    digest: str
    target: str
    modified_ns: int

    @classmethod
    def of(cls, entry: Entry, modified_ns: int) -> "Placed":
        return cls(entry.kind, entry.mode, entry.digest, entry.target, modified_ns)


@dataclass
class Drift:
    """How a folder differs from what is known. `crowded` if not all new names were looked at."""

    changed: dict[str, os.stat_result] = field(default_factory=dict)
    gone: list[str] = field(default_factory=list)
    crowded: bool = False


class Replica:
    def __init__(self, folder: Path, blobs: Blobs) -> None:
        self.folder, self._blobs = folder, blobs
        self.placed: dict[str, Placed] = {}
        self._signatures: defaultdict[str, dict[str, tuple[int, ...]]] = defaultdict(dict)
        """By folder and name."""

    def remember(self, path: str, placed: Placed, status: os.stat_result) -> None:
        self.placed[path] = placed
        self._signatures[parent_of(path)][name_of(path)] = signature(status)

    def forget(self, path: str) -> None:
        self.placed.pop(path, None)
        self._signatures[parent_of(path)].pop(name_of(path), None)

    def apply(self, wanted: Mapping[str, Placed]) -> bool:
        """Write what differs from what is known. False if a racing process spoilt some of it."""
        surplus = [path for path in self.placed if path not in wanted]
        due = [path for path, placed in wanted.items() if self.placed.get(path) != placed]
        self.folder.mkdir(parents=True, exist_ok=True)
        with disk.opened_folder(self.folder) as root:
            for path in sorted(surplus, reverse=True):
                self.forget(path)
                with disk.tolerating_races(), disk.descended(root, parent_of(path)) as parent:
                    disk.remove(name_of(path), parent)
            # Writing in a folder moves its time, so folders come after what they hold.
            parents = {parent_of(path) for path in (*surplus, *due)} & wanted.keys()
            folders = parents | {path for path in due if wanted[path].kind == "folder"}
            for path in (*sorted(set(due) - folders), *sorted(folders, reverse=True)):
                with (
                    disk.tolerating_races(),
                    disk.descended(root, parent_of(path), create=True) as parent,
                ):
                    self._place(path, wanted[path], parent)
        return all(self.placed.get(path) == wanted[path] for path in due)

    def drift(self) -> Drift:
        """Known paths are always looked at, so a flood of new ones hides no change to them."""
        drift, unscanned = Drift(), dict(self._signatures)

        def scan(folder: int, path: str) -> None:
            known = self._signatures.get(path, {})
            room = max(0, MAX_ENTRIES - len(drift.changed))
            with os.scandir(folder) as listing:
                new = list(islice(filterfalse(known.__contains__, map(_name, listing)), room + 1))
            drift.crowded |= len(new) > room
            unscanned.pop(path, None)
            for name, before in chain(known.items(), dict.fromkeys(new[:room]).items()):
                # This runs for each file after each command, so it does the least for most.
                try:
                    status = os.lstat(name, dir_fd=folder)
                except OSError:
                    drift.gone += [child_of(path, name)] if before else []
                    with disk.tolerating_races():
                        raise
                    continue
                if _file_signature(status) == before:
                    continue
                child = child_of(path, name)
                if signature(status) != before:
                    drift.changed[child] = status
                if stat.S_ISDIR(status.st_mode) and child.count("/") < MAX_DEPTH:
                    with disk.tolerating_races(), disk.opened_folder(name, folder) as inner:
                        scan(inner, child)

        with disk.tolerating_races(), disk.opened_folder(self.folder) as root:
            scan(root, "")
        drift.gone += [child_of(path, name) for path, known in unscanned.items() for name in known]
        return Drift(dict(sorted(drift.changed.items())), sorted(drift.gone), drift.crowded)

    def _place(self, path: str, placed: Placed, parent: int) -> None:
        name, before = name_of(path), self.placed.get(path)
        times = placed.modified_ns, placed.modified_ns
        if before and placed.kind != "folder" and before[:-1] == placed[:-1]:
            status = os.lstat(name, dir_fd=parent)
            if signature(status) != self._signatures[parent_of(path)][name]:
                return
        else:
            self.forget(path)
            self._create(name, placed, parent)
        os.utime(name, ns=times, dir_fd=parent, follow_symlinks=False)
        self.remember(path, placed, os.lstat(name, dir_fd=parent))

    def _create(self, name: str, placed: Placed, parent: int) -> None:
        if placed.kind == "folder":
            disk.ensure_folder(name, parent)
            disk.set_mode(name, parent, placed.mode)
            return
        # Unlinked first: writing in place would also change the file's other hard links.
        disk.remove(name, parent)
        if placed.kind == "link":
            os.symlink(placed.target, name, dir_fd=parent)
            return
        content = self._blobs.get(placed.digest)
        descriptor = os.open(name, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600, dir_fd=parent)
        try:
            with os.fdopen(descriptor, "wb") as file:
                file.write(content)
                os.fchmod(descriptor, placed.mode)
        except OSError:
            with suppress(OSError):
                os.unlink(name, dir_fd=parent)
            raise


def signature(status: os.stat_result) -> tuple[int, ...]:
    if stat.S_ISDIR(status.st_mode):
        return status.st_mode, status.st_mtime_ns
    return tuple(_file_signature(status))
