"""File contents, each stored once under its SHA-256 digest."""

import hashlib
import re
import shutil
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

_DIGEST = re.compile(r"[0-9a-f]{64}")


def digest_of_file(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def cached_digest_of_file(path: Path) -> str:
    """A file's digest, for which it is read again only once its size or change time differs."""
    status = path.stat()
    return _digest_of_version(path.absolute(), status.st_size, status.st_ctime_ns)


@lru_cache(maxsize=65_536)
def _digest_of_version(path: Path, _size: int, _changed_ns: int) -> str:
    return digest_of_file(path)


class Blobs:
    """Contents held in memory. With a `base`, it reads through to that and never writes to it."""

    def __init__(self, base: "Blobs | None" = None) -> None:
        self._base = base
        self._contents: dict[str, bytes] = {}
        self._counted: set[str] = set()
        self.bytes_put = 0
        """The size of all distinct contents that were given to `put`."""

    @property
    def failure(self) -> OSError | None:
        """A disk error that some call met. It is kept, because task code may swallow it."""
        return self._base.failure if self._base else None

    def __contains__(self, digest: str) -> bool:
        return digest in self._contents or (self._base is not None and digest in self._base)

    def put(self, content: bytes) -> str:
        digest = self._count(content)
        self._contents[digest] = content
        return digest

    def _count(self, content: bytes) -> str:
        if (digest := hashlib.sha256(content).hexdigest()) not in self._counted:
            self._counted.add(digest)
            self.bytes_put += len(content)
        return digest

    def put_file(self, source: Path, digest: str | None = None) -> str:
        """Store a file. With its `digest` known, one that is already here is not read."""
        return digest if digest and digest in self else self.put(source.read_bytes())

    def get(self, digest: str) -> bytes:
        if digest not in self._contents and self._base is not None:
            return self._base.get(digest)
        return self._contents[digest]

    def copy_to(self, digest: str, destination: Path) -> None:
        destination.write_bytes(self.get(digest))


class FolderBlobs(Blobs):
    """Contents in a folder that many episodes and processes share."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.folder = folder
        self._failure: OSError | None = None

    @property
    def failure(self) -> OSError | None:
        return self._failure

    def __contains__(self, digest: str) -> bool:
        return self.path(digest).exists()

    def path(self, digest: str) -> Path:
        if not _DIGEST.fullmatch(digest):
            raise KeyError(digest)
        return self.folder.joinpath(digest[:2], digest)

    def put(self, content: bytes) -> str:
        digest = self._count(content)
        self._store(digest, lambda draft: draft.write_bytes(content))
        return digest

    def put_file(self, source: Path, digest: str | None = None) -> str:
        digest = digest or digest_of_file(source)
        self._store(digest, lambda draft: shutil.copyfile(source, draft))
        return digest

    def get(self, digest: str) -> bytes:
        with self._watched():
            return self.path(digest).read_bytes()

    def copy_to(self, digest: str, destination: Path) -> None:
        with self._watched():
            source = self.path(digest)
            source.stat()
        shutil.copyfile(source, destination)

    def _store(self, digest: str, write: Callable[[Path], object]) -> None:
        path = self.path(digest)
        if path.exists():
            return
        draft = path.with_name(f"{uuid.uuid4().hex}.part")
        with self._watched():
            path.parent.mkdir(parents=True, exist_ok=True)
            try:
                write(draft)
                draft.replace(path)
            finally:
                draft.unlink(missing_ok=True)

    @contextmanager
    def _watched(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self._failure = error
            raise
