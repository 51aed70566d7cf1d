"""The workspace as a real folder for the sandbox, kept in step both ways."""

import os
import stat
from pathlib import Path

from msgspec.structs import replace

from dayjob.workspace import disk
from dayjob.workspace.paths import check_place, check_text, folders_above, name_of, parent_of
from dayjob.workspace.replica import Placed, Replica, signature
from dayjob.workspace.tree import MAX_ENTRIES, Entry, Kind
from dayjob.workspace.workspace import Workspace
from dayjob_services.core import InvalidError, Record, ServiceError, TooLargeError, UnsupportedError

_MAX_WARNINGS = 10
_KINDS: dict[int, Kind] = {stat.S_IFREG: "file", stat.S_IFDIR: "folder", stat.S_IFLNK: "link"}


class Mirror:
    """Each direction carries only what changed on its side, so neither undoes the other."""

    def __init__(self, workspace: Workspace, folder: Path) -> None:
        self._workspace, self._tree = workspace, workspace.tree
        self._replica = Replica(folder, workspace.world.blobs)
        self._pushed: object = None
        self._forms: dict[str, tuple[Record, Placed]] = {}
        """How each record stands on a disk, so that a push converts only the changed ones."""
        self._warned: set[str] = set()
        self._refused: object = None
        self._refusals: list[ServiceError] = []
        self.overflow: str | None = None
        """The limit for which the last `pull` left something out, if it did."""

    def push(self) -> None:
        """Bring the store's changes to the folder."""
        tree, world = self._tree, self._workspace.world
        # A hook's files get their final time only when it returns.
        hook = world.settled if world.settled < len(world.journal) else None
        if (version := (tree.totals, hook)) == self._pushed:
            return
        wanted = {}
        for path, record in tree.records():
            source, placed = self._forms.get(path, (None, None))
            if placed is None or source is not record:
                placed = Placed.of(entry := Entry(**record), tree.modified_ns(entry))
                if hook is None:
                    self._forms[path] = record, placed
            wanted[path] = placed
        self._pushed = version if self._replica.apply(wanted) else None

    def pull(self) -> list[str]:
        """Journal the folder's changes. Returns a warning, once, for what cannot be kept."""
        drift = self._replica.drift()
        refusals: list[ServiceError] = []
        if drift.crowded:
            crowded = f"The workspace keeps only {MAX_ENTRIES:,} files and folders. Delete some."
            refusals.append(TooLargeError(crowded))
        keepable, lost = {}, set(drift.gone)
        for path, status in drift.changed.items():
            before, kind = self._replica.placed.get(path), _KINDS.get(stat.S_IFMT(status.st_mode))
            if before and before.kind != kind:
                lost.add(path)
            elif before and (kind, _mode(status)) == ("folder", before.mode):
                self._pushed = None
                self._replica.remember(path, before._replace(modified_ns=0), status)
                continue
            try:
                _check_keepable(path, kind)
                keepable[path] = status
            except ServiceError as error:
                refusals.append(error)
        # What was refused is refused again until it or the workspace changes, so is no new action.
        if lost or (keepable and self._attempt(keepable) != self._refused):
            self._pushed = None
            with self._workspace.action("sync", writes=True):
                self._drop(*lost)
                self._refusals = self._take_all(keepable)
            left = {path: s for path, s in keepable.items() if path not in self._replica.placed}
            self._refused = self._attempt(left)
        refusals += self._refusals if keepable else []
        self.overflow = next((str(e) for e in refusals if isinstance(e, TooLargeError)), None)
        return self._unheard([*map(str, refusals)])

    def _attempt(self, changed: dict[str, os.stat_result]) -> object:
        return self._tree.totals, {path: signature(status) for path, status in changed.items()}

    def _take_all(self, changed: dict[str, os.stat_result]) -> list[ServiceError]:
        def writing_order(path: str) -> tuple[int, int, str]:
            status = changed[path]
            if stat.S_ISDIR(status.st_mode):
                return 0, 0, path
            return 1, status.st_mtime_ns, path

        refusals = []
        with disk.tolerating_races(), disk.opened_folder(self._replica.folder) as root:
            for path in sorted(changed, key=writing_order):
                try:
                    with disk.tolerating_races(), disk.descended(root, parent_of(path)) as parent:
                        self._take(path, changed[path], parent)
                except ServiceError as error:
                    self._drop(path)
                    refusals.append(error)
        return refusals

    def _take(self, path: str, status: os.stat_result, parent: int) -> None:
        name, tree = name_of(path), self._tree
        kind = _KINDS[stat.S_IFMT(status.st_mode)]
        # Tools may have changed the store since the last push. What is on the disk wins.
        for place, needed in (*((above, "folder") for above in folders_above(path)), (path, kind)):
            if (there := tree.get(place)) and there.kind != needed:
                tree.remove(place)
        for above in folders_above(path):
            tree.check_room(above, 0)
        tree.check_room(path, status.st_size if kind == "file" else 0)
        if kind == "file":
            with disk.opened_file(name, parent) as descriptor:
                self._take_file(path, descriptor)
            return
        target = os.readlink(name, dir_fd=parent) if kind == "link" else ""
        try:
            check_text(target)
        except ServiceError as error:
            raise InvalidError(f"The link {path!r} has a bad target. {error}") from None
        entry = Entry(kind, _mode(status), target=target)
        self._replica.remember(path, Placed.of(tree.put(path, entry), 0), status)

    def _take_file(self, path: str, descriptor: int) -> None:
        tree, found = self._tree, os.fstat(descriptor)
        known, stored = self._replica.placed.get(path), tree.get(path)
        untouched = known is not None and known.modified_ns == found.st_mtime_ns
        base = stored if stored and untouched else tree.stamped(Entry("file", 0))
        modified_ns = tree.modified_ns(base)
        # Story time goes on before the reading, so any later write shows as a new time. Hard
        # links share one time, and would look changed to each other for ever.
        if found.st_nlink == 1:
            os.utime(descriptor, ns=(modified_ns, modified_ns))
        status = os.fstat(descriptor)
        tree.check_room(path, status.st_size)
        with os.fdopen(descriptor, "rb", closefd=False) as file:
            content = file.read(status.st_size)
        digest = tree.keep(path, content)
        entry = replace(base, mode=_mode(status), digest=digest, size=len(content))
        if digest != base.digest:
            entry = tree.stamped(entry)
        if entry != stored:
            tree.put(path, entry)
        self._replica.remember(path, Placed.of(entry, modified_ns), status)

    def _drop(self, *paths: str) -> None:
        self._tree.remove(*paths)
        for path in paths:
            self._replica.forget(path)

    def _unheard(self, warnings: list[str]) -> list[str]:
        new = [text for text in dict.fromkeys(warnings) if text not in self._warned]
        self._warned = set(warnings)
        if len(new) > _MAX_WARNINGS:
            new[_MAX_WARNINGS:] = [f"{len(new) - _MAX_WARNINGS} more like these."]
        return [f"Not kept: {text}" for text in new]


def _check_keepable(path: str, kind: Kind | None) -> None:
    check_place(path)
    if kind is None:
        raise UnsupportedError(f"{path!r} is a FIFO, socket or device.")


def _mode(status: os.stat_result) -> int:
    return status.st_mode & 0o777
