"""`ctx.fs`: how a task puts files into the workspace and looks at it."""

from collections.abc import Callable
from pathlib import Path

from dayjob.errors import Note
from dayjob.workspace.paths import child_of
from dayjob.workspace.tree import FOLDER, Entry
from dayjob.workspace.workspace import Workspace
from dayjob_services.core import decode_text
from dayjob_services.core.blobs import cached_digest_of_file


class FilesAuthor:
    def __init__(self, workspace: Workspace, warn: Callable[[Note], None]) -> None:
        self._workspace, self._tree, self._warn = workspace, workspace.tree, warn

    async def upload_dir(self, src: str | Path, dest: str | Path) -> None:
        """Merge a folder's contents into `dest`, overwriting equal names and deleting nothing."""
        source = Path(src)
        with self._workspace.action("upload", writes=True, source=source.name, path=str(dest)):
            place = self._tree.resolve(str(dest))
            if source.is_file():
                self._upload(source, child_of(place, source.name))
            else:
                self._ensure_folder(place)
                self._upload(source, place)

    async def upload_file(self, src: str | Path, dest: str | Path) -> None:
        """Copy a file to `dest`, or into it if that is a folder or ends with a slash."""
        source = Path(src)
        with self._workspace.action("upload", writes=True, source=source.name, path=str(dest)):
            place = self._tree.resolve(str(dest))
            there = self._tree.get(place)
            if str(dest).endswith("/") or (there and there.kind == "folder"):
                place = child_of(place, source.name)
            self._upload(source, place)

    async def write_file(self, path: str | Path, content: str | bytes) -> None:
        """Create or overwrite a file. Text is saved as UTF-8."""
        self._workspace.write(str(path), content.encode() if isinstance(content, str) else content)

    async def exists(self, path: str | Path) -> bool:
        """Whether the path leads to a file or folder in the workspace."""
        return self._workspace.entry(str(path)) is not None

    async def read_file(self, path: str | Path) -> str:
        """A file's text, which is empty if there is no such file."""
        return decode_text(self._workspace.peek(str(path)) or b"")

    async def delete_file(self, path: str | Path) -> None:
        """Delete a file or a folder, if it is there."""
        if self._tree.get(self._tree.resolve(str(path), follow=False)):
            self._workspace.delete(str(path), recursive=True)

    def _upload(self, source: Path, path: str) -> None:
        place = self._tree.resolve(path)
        if source.is_dir():
            self._ensure_folder(place)
            # Installers compile every .py file of a package, a task's assets among them.
            for child in sorted(each for each in source.iterdir() if each.name != "__pycache__"):
                self._upload(child, child_of(place, child.name))
        elif source.is_file():
            status = source.stat()
            self._tree.check_room(place, status.st_size)
            digest = cached_digest_of_file(source)
            self._workspace.world.blobs.put_file(source, digest)
            mode = 0o755 if status.st_mode & 0o100 else 0o644
            self._tree.put(place, Entry("file", mode, digest, status.st_size))
        else:
            shown = f"{source.parent.name}/{source.name}"
            text = f"The task has no {shown}, so nothing was uploaded to {place or '.'}."
            self._warn(Note("missing_asset", text, shown))

    def _ensure_folder(self, place: str) -> None:
        there = self._tree.get(place)
        if there is None or there.kind != "folder":
            self._tree.put(place, FOLDER)
