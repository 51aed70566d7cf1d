"""The workspace's entries as records in a world's store."""

import hashlib
from datetime import UTC, datetime, timedelta
from typing import Any, Literal

import msgspec

from dayjob.workspace.paths import check_place, folders_above, resolve
from dayjob_services.core import ConflictError, Edit, Record, Stamp, TooLargeError, World

SERVICE = "files"
CONTAINER = "workspace"
MAX_FILE_BYTES = 256 * 2**20
MAX_TOTAL_BYTES = 2**30
MAX_ENTRIES = 20_000
MAX_STORED_BYTES = 512 * 2**20
"""All that the agent writes in an episode. The run keeps every version of a file."""

_ENTRIES = "files.entries"
_TOTALS = "files.totals"
_STORED = "files.stored"
_LARGE_BYTES = 2**20
_NOTHING = {"writes": 0, "entries": 0, "bytes": 0}
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)

Kind = Literal["file", "folder", "link"]


class Entry(msgspec.Struct, frozen=True, omit_defaults=True):
    """A file, folder or link. `order` counts writes, as story time alone may tie."""

    kind: Kind
    mode: int
    digest: str = ""
    size: int = 0
    target: str = ""
    stamp: Stamp = ""
    order: int = 0


FOLDER = Entry("folder", 0o755)


class Tree:
    """Takes resolved, relative paths. Its changes need an open transaction."""

    def __init__(self, world: World) -> None:
        self._world, self._store = world, world.store

    @property
    def totals(self) -> Record:
        """Differs after every change."""
        return self._store.get(_TOTALS, "all") or _NOTHING

    @property
    def stored_by_agent(self) -> int:
        """The bytes of all the versions of files that the agent has written."""
        return int((self._store.get(_STORED, "all") or _NOTHING)["bytes"])

    def get(self, path: str) -> Entry | None:
        if not path:
            return FOLDER
        record = self._store.get(_ENTRIES, path)
        return None if record is None else Entry(**record)

    def records(self) -> list[tuple[str, Record]]:
        """The entries as they are stored. One that has not changed is still the same object."""
        return self._store.items(_ENTRIES)

    def entries(self) -> dict[str, Entry]:
        return {path: Entry(**record) for path, record in self.records()}

    def under(self, folder: str) -> dict[str, Entry]:
        prefix = f"{folder}/" if folder else ""
        return {path: Entry(**record) for path, record in self.records() if path.startswith(prefix)}

    def resolve(self, path: str, *, follow: bool = True) -> str:
        return resolve(path, self._target_of, follow=follow)

    def modified_ns(self, entry: Entry) -> int:
        """Story time, plus a microsecond for each write so far to keep the order of writing."""
        return ((self._world.when(entry.stamp) - _EPOCH) // _MICROSECOND + entry.order) * 1000

    def stamped(self, entry: Entry) -> Entry:
        order = self.totals["writes"] + 1
        return msgspec.structs.replace(entry, stamp=self._world.stamp(), order=order)

    def put(self, path: str, entry: Entry) -> Entry:
        """Create or overwrite an entry, and the folders above it. A new one is stamped now."""
        check_place(path)
        for folder in folders_above(path):
            above = self.get(folder)
            if above is None:
                self._set(folder, FOLDER)
            elif above.kind != "folder":
                raise ConflictError(f"{folder!r} is a {above.kind}, so it cannot hold {path!r}.")
        before = self.get(path)
        if before and before.kind != entry.kind:
            raise ConflictError(f"{path or '.'!r} is a {before.kind}. Choose another name.")
        return self._set(path, entry) if path else FOLDER

    def remove(self, *paths: str) -> None:
        """Delete entries with all that they hold."""
        doomed = {path: entry for path in paths if (entry := self.get(path))}
        if any(entry.kind == "folder" for entry in doomed.values()):
            for path, entry in self.entries().items():
                if any(folder in doomed for folder in folders_above(path)):
                    doomed[path] = entry
        for path in sorted(doomed, reverse=True):
            self._world.effect(_edit("deleted", path, before=_fields(doomed[path])))
            self._store.delete(_ENTRIES, path)
        if doomed:
            self._count(-len(doomed), -sum(entry.size for entry in doomed.values()))

    def check_room(self, path: str, size: int) -> None:
        before, totals = self.get(path), self.totals
        if size > MAX_FILE_BYTES:
            raise TooLargeError(f"{path!r} is over {MAX_FILE_BYTES >> 20} MB. Split it.")
        if totals["bytes"] + size - (before.size if before else 0) > MAX_TOTAL_BYTES:
            raise _full(f"{MAX_TOTAL_BYTES >> 20} MB")
        if before is None and totals["entries"] >= MAX_ENTRIES:
            raise _full(f"{MAX_ENTRIES:,} files and folders")

    def keep(self, path: str, content: bytes) -> str:
        """Store the content for a file, within the limits, and return its digest."""
        self.check_room(path, len(content))
        digest, before = hashlib.sha256(content).hexdigest(), self.get(path)
        is_new = not (before and before.digest == digest) and not self._store.get(_STORED, digest)
        if is_new and self._world.actor == "agent":
            self._charge(path, len(content))
            if len(content) > _LARGE_BYTES:
                # So that moving or copying it costs nothing.
                self._store.put(_STORED, digest, {"bytes": len(content)})
        return self._world.blobs.put(content)

    def _charge(self, path: str, size: int) -> None:
        stored = self.stored_by_agent
        if stored + size > MAX_STORED_BYTES:
            raise TooLargeError(
                f"{path!r} cannot be saved. You may write {MAX_STORED_BYTES >> 20} MB in all, "
                f"counting every version of a file, and {(MAX_STORED_BYTES - stored) >> 20} MB "
                "are left. Keep large working files in /tmp."
            )
        self._store.put(_STORED, "all", {"bytes": stored + size})

    def _set(self, path: str, entry: Entry) -> Entry:
        before = self.get(path)
        if before is None:
            self._world.effect(_edit("created", path, after=_fields(entry)))
        else:
            old = _fields(before)
            for field, value in _fields(entry).items():
                if value != old[field]:
                    self._world.effect(
                        _edit("changed", path, field=field, before=old[field], after=value)
                    )
        self.check_room(path, entry.size)
        entry = entry if entry.order else self.stamped(entry)
        self._store.put(_ENTRIES, path, msgspec.to_builtins(entry))
        self._count(before is None, entry.size - (before.size if before else 0))
        return entry

    def _count(self, entries: int, size: int) -> None:
        added = {"writes": 1, "entries": entries, "bytes": size}
        self._store.put(_TOTALS, "all", {key: n + added[key] for key, n in self.totals.items()})

    def _target_of(self, path: str) -> str | None:
        record = self._store.get(_ENTRIES, path)
        return record.get("target") if record else None


def _fields(entry: Entry) -> dict[str, Any]:
    contents = {
        "file": {"digest": entry.digest, "size": entry.size},
        "link": {"target": entry.target},
        "folder": None,
    }
    return {"kind": entry.kind, "content": contents[entry.kind], "mode": f"{entry.mode:03o}"}


def _edit(kind: Literal["created", "changed", "deleted"], path: str, **values: Any) -> Edit:
    return Edit(kind=kind, container=CONTAINER, item=path, label=path, **values)


def _full(limit: str) -> TooLargeError:
    return TooLargeError(f"The workspace is full: it holds at most {limit}. Delete something.")
