"""A disposable copy of the workspace on disk, for checkers."""

import posixpath
from pathlib import Path

from dayjob.workspace import disk
from dayjob.workspace.paths import name_of, parent_of
from dayjob.workspace.replica import Placed, Replica
from dayjob.workspace.scratch import ScratchFolder
from dayjob.workspace.workspace import Workspace
from dayjob_services.core import ServiceError


class Snapshot:
    """Nothing is written until `path` is asked for."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._tree = workspace, workspace.tree
        self._holder: ScratchFolder | None = None
        self._replica: Replica | None = None
        self._written: object = None
        self._is_lent = False

    @property
    def path(self) -> Path:
        if not self._is_lent:
            # Code may have kept the path, and written to it since.
            self._undo_writes()
        self._is_lent = True
        return self._write()

    def restore(self) -> None:
        """Undo whatever was written to the copy.

        One that nobody asked for is left until somebody does, so old stages cost a check nothing.
        """
        if self._is_lent:
            self._is_lent = False
            self._undo_writes()

    def _write(self) -> Path:
        world = self._workspace.world
        if self._replica is None:
            self._holder = ScratchFolder("copy")
            self._replica = Replica(self._holder.path / "workspace", world.blobs)
        version = self._tree.totals, world.clock.now
        if version != self._written:
            if not self._replica.apply(self._wanted()):
                raise OSError(f"{self._replica.folder} changed while it was being written")
            self._written = version
        return self._replica.folder

    def _undo_writes(self) -> None:
        replica = self._replica
        if replica is None:
            return
        drift = replica.drift()
        if not (drift.changed or drift.gone) and replica.folder.is_dir():
            return
        if drift.crowded or not replica.folder.is_dir():
            disk.remove_tree(replica.folder)
            self._replica = Replica(replica.folder, self._workspace.world.blobs)
        else:
            with disk.opened_folder(replica.folder) as root:
                for path in drift.changed:
                    if not (path in replica.placed and replica.placed[path].kind == "folder"):
                        with disk.tolerating_races(), disk.descended(root, parent_of(path)) as up:
                            disk.remove(name_of(path), up)
            for path in (*drift.changed, *drift.gone):
                replica.forget(path)
        self._written = None
        self._write()

    def close(self) -> None:
        if self._holder is not None:
            self._holder.remove()
        self._holder = self._replica = self._written = None

    def _wanted(self) -> dict[str, Placed]:
        wanted = {}
        for path, entry in self._tree.entries().items():
            placed = Placed.of(entry, self._tree.modified_ns(entry))
            if entry.kind != "link":
                # Root can read anything, and a score must not depend on who runs the checker.
                owner = 0o700 if entry.kind == "folder" else 0o600
                wanted[path] = placed._replace(mode=entry.mode | owner)
            elif target := self._inner_target(path):
                wanted[path] = placed._replace(target=target)
        return wanted

    def _inner_target(self, link: str) -> str | None:
        """Nothing for a link that leads outside, nowhere, or to a folder that holds it."""
        try:
            place = self._tree.resolve(link)
        except ServiceError:
            return None
        if not place or link.startswith(f"{place}/") or self._tree.get(place) is None:
            return None
        return posixpath.relpath(f"/{place}", f"/{parent_of(link)}")
