"""The `checksums` in `result.json`, which cover that file and the files beside it."""

import hashlib
import os
import stat
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec

from dayjob_services.core.blobs import digest_of_file

KEY = "checksums"


class FileChecksum(msgspec.Struct, frozen=True):
    """A file that still has this `size` and time of change need not be read to list its score."""

    sha256: str
    size: int
    modified: str

    @classmethod
    def of(cls, path: Path) -> "FileChecksum":
        """The checksum of a file as it is now."""
        status = path.stat()
        return cls(digest_of_file(path), status.st_size, str(status.st_mtime_ns))

    def fits(self, path: str, *, quickly: bool) -> bool:
        """Whether the file is as it was. One that is gone says nothing false, so it fits."""
        try:
            status = os.stat(path)  # noqa: PTH116 (a Path for each file slows a large report)
        except (FileNotFoundError, NotADirectoryError):
            return True
        if not stat.S_ISREG(status.st_mode):
            return True
        untouched = (status.st_size, str(status.st_mtime_ns)) == (self.size, self.modified)
        return (quickly and untouched) or digest_of_file(Path(path)) == self.sha256


class Checksums(msgspec.Struct, frozen=True):
    """`result` is the digest of all the other keys of `result.json`."""

    result: str
    files: dict[str, FileChecksum]

    def cover(self, content: bytes) -> bool:
        """Whether this `result.json` says what it did. One as we wrote it needs no parsing."""
        ending = b"," + msgspec.json.encode({KEY: self})[1:]
        compact = msgspec.json.format(content, indent=-1)
        as_written = hashlib.sha256(compact.removesuffix(ending) + b"}").hexdigest()
        return self.result == as_written or self.result == _digest(msgspec.json.decode(content))


def _digest(fields: dict[str, Any]) -> str:
    """The same however the file is indented, and whatever its line ends."""
    covered = {key: value for key, value in fields.items() if key != KEY}
    return hashlib.sha256(msgspec.json.encode(covered)).hexdigest()


def with_checksums(result: object, beside: Iterable[Path]) -> dict[str, Any]:
    """The keys of `result.json`."""
    fields: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(result))
    files = {path.name: FileChecksum.of(path) for path in beside if path.is_file()}
    return fields | {KEY: Checksums(_digest(fields), files)}
