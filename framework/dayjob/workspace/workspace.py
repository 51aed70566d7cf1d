"""The workspace's operations. Each is one action in the journal."""

from contextlib import AbstractContextManager
from typing import Any

from dayjob.workspace.paths import child_of, name_of, parent_of
from dayjob.workspace.tree import CONTAINER, SERVICE, Entry, Tree
from dayjob_services.core import (
    ConflictError,
    InvalidError,
    NotFoundError,
    Seen,
    ServiceError,
    World,
    no_such,
)

_MAX_SUGGESTED_FROM = 2000


class Workspace:
    """The files of one world. Paths are relative to, or under, `/workspace`."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.tree = Tree(world)

    def entries(self) -> dict[str, Entry]:
        """Everything, by relative path. Not journalled."""
        return self.tree.entries()

    def entry(self, path: str) -> Entry | None:
        """What a path leads to, if that is in the workspace. Not journalled."""
        try:
            return self.tree.get(self.tree.resolve(path))
        except ServiceError:
            return None

    def peek(self, path: str) -> bytes | None:
        """A file's content, or `None` if the path leads to no file. Not journalled."""
        entry = self.entry(path)
        return self.world.blobs.get(entry.digest) if entry and entry.kind == "file" else None

    def action(
        self, operation: str, *, writes: bool, **arguments: Any
    ) -> AbstractContextManager[None]:
        """Journal the block as one action on the files."""
        return self.world.transaction(SERVICE, operation, arguments, writes=writes)

    def read(self, path: str) -> bytes:
        """A file's content, journalled as seen."""
        with self.action("read", writes=False, path=path):
            place, content = self.file(path)
            self.world.effect(Seen(container=CONTAINER, labels=(place,)))
            return content

    def file(self, path: str) -> tuple[str, bytes]:
        """A file's resolved path and content, or the reason why there is none. Not journalled."""
        place, entry = self._existing(path)
        if entry.kind != "file":
            raise InvalidError(f"{path!r} is a folder. Name a file in it.")
        return place, self.world.blobs.get(entry.digest)

    def list(self, path: str) -> dict[str, Entry]:
        """Everything under a folder at any depth, or the one file that `path` names."""
        with self.action("list", writes=False, path=path):
            place, entry = self._existing(path)
            return self.tree.under(place) if entry.kind == "folder" else {place: entry}

    def write(self, path: str, content: bytes) -> None:
        """Create or overwrite a file, and create the folders above it."""
        with self.action("write", writes=True, path=path):
            place = self.tree.resolve(path)
            if path.endswith("/"):
                raise InvalidError(f"{path!r} names a folder. Add the file's name.")
            before = self.tree.get(place)
            mode = before.mode if before else 0o644
            self.tree.put(place, Entry("file", mode, self.tree.keep(place, content), len(content)))

    def edit(self, path: str, old: str, new: str, *, everywhere: bool = False) -> int:
        """Replace text in a file, and return how often."""
        with self.action("edit", writes=True, path=path, old=old, new=new):
            place, content = self.file(path)
            sought, replacement = old.encode(), new.encode()
            count = content.count(sought) if sought else 0
            if not count:
                raise InvalidError(f"{path!r} does not hold that text. Copy it exactly.")
            if count > 1 and not everywhere:
                raise InvalidError(
                    f"{path!r} holds that text {count} times. Give more of it, or set replace_all."
                )
            self.tree.check_room(place, len(content) + count * (len(replacement) - len(sought)))
            self.write(path, content.replace(sought, replacement))
            return count

    def move(self, source: str, destination: str) -> str:
        """Rename, or move into a folder. Nothing is overwritten. Returns the new path."""
        with self.action("move", writes=True, source=source, destination=destination):
            old, entry = self._removable(source)
            new = self.tree.resolve(destination)
            there = self.tree.get(new)
            if destination.endswith("/") or (there and there.kind == "folder"):
                new = child_of(new, name_of(old))
            if self.tree.get(new):
                raise ConflictError(f"{new!r} exists. Delete it first, or choose another name.")
            if new.startswith(f"{old}/"):
                raise InvalidError(f"{source!r} cannot move into itself.")
            moved = {old: entry, **(self.tree.under(old) if entry.kind == "folder" else {})}
            self.tree.remove(old)
            for path in sorted(moved):
                self.tree.put(new + path[len(old) :], moved[path])
            return new

    def delete(self, path: str, *, recursive: bool = False) -> None:
        """Delete a file, a link itself, or a folder."""
        with self.action("delete", writes=True, path=path):
            place, entry = self._removable(path)
            if entry.kind == "folder" and not recursive and self.tree.under(place):
                raise ConflictError(f"{path!r} is not empty. Set recursive to delete all in it.")
            self.tree.remove(place)

    def _removable(self, path: str) -> tuple[str, Entry]:
        place, entry = self._existing(path, follow=False)
        if not place:
            raise InvalidError("The workspace itself stays. Name a file or folder in it.")
        return place, entry

    def _existing(self, path: str, *, follow: bool = True) -> tuple[str, Entry]:
        place = self.tree.resolve(path, follow=follow)
        if entry := self.tree.get(place):
            return place, entry
        folder, name = parent_of(place), name_of(place)
        near = [each for each in self.entries() if parent_of(each) == folder or each.endswith(name)]
        raise NotFoundError(no_such("file", place, near[:_MAX_SUGGESTED_FROM]))
