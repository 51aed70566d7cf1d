"""The texts in a file, however it is packed. What cannot be searched cannot be sent."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import IO, Any

from dayjob.workspace import text_of
from dayjob_services.core import ServiceError, TooLargeError, UnsupportedError, decode_text
from dayjob_services.core.limited import run_limited
from dayjob_services.core.waiting import off_the_clock

MAX_UNPACKED_BYTES = 128 * 2**20
MAX_ARCHIVE_DEPTH = 8
_SEARCH_CPU_SECONDS = 1800
_PIECE_BYTES = 2**20
_SHORT_TEXT_BYTES = 2**16
_OVERLAP_BYTES = 4096
_ZIP_END_BYTES = 2**16 + 22
_COMPRESSED: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ\0": lzma.open,
}
_UNREAD_ARCHIVES = (b"7z\xbc\xaf\x27\x1c", b"Rar!\x1a\x07", b"\x28\xb5\x2f\xfd")
_PACKED = (b"%PDF", b"PK\3\4", *_COMPRESSED, *_UNREAD_ARCHIVES)
_MEDIA = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8|RIFF|OggS|fLaC|ID3|\x1aE\xdf\xa3|(?s:....)ftyp")
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError)


def first_found_in(content: bytes, find: Callable[[str], str | None]) -> str | None:
    """What `find` first gives for the file's texts. Raises `ServiceError` where it cannot tell."""
    if len(content) <= _SHORT_TEXT_BYTES and not _is_packed(content):
        return _search(content, find)
    # The agent chose the file, so its size must not use up a red line's time.
    with off_the_clock():
        return run_limited(_search, content, find, cpu_seconds=_SEARCH_CPU_SECONDS)


def all_text_in(content: bytes) -> str:
    """Every text in the file. Raises `ServiceError` past a limit."""
    if _is_packed(content):
        return run_limited(_joined, content)
    return "" if _MEDIA.match(content) else decode_text(content)


def screen(content: bytes) -> None:
    """Refuse an attachment that could not be searched for a secret, as mail gateways do."""
    if _is_packed(content):
        try:
            run_limited(_read_through, content)
        except ServiceError as error:
            raise type(error)(
                f"An attachment was blocked, because it cannot be scanned: {error}. "
                "Attach the files themselves, or a plain zip."
            ) from None


def _is_packed(content: bytes) -> bool:
    return content.startswith(_PACKED) or _is_zip(content)


def _is_zip(content: bytes) -> bool:
    # A zip is read from its end, so anything may come before it.
    return b"PK\5\6" in content[-_ZIP_END_BYTES:]


def _search(content: bytes, find: Callable[[str], str | None]) -> str | None:
    return next(filter(None, map(find, _Unpacker().texts(content, 0))), None)


def _joined(content: bytes) -> str:
    return "\n".join(_Unpacker().texts(content, 0))


def _read_through(content: bytes) -> None:
    for _ in _Unpacker().texts(content, 0):
        pass


class _Unpacker:
    def __init__(self) -> None:
        self._room = MAX_UNPACKED_BYTES

    def texts(self, content: bytes, depth: int) -> Iterator[str]:
        """Files are known by content, since they can be given any name."""
        if content.startswith(_UNREAD_ARCHIVES):
            raise UnsupportedError("it is a 7z, RAR or Zstandard archive")
        if depth >= MAX_ARCHIVE_DEPTH and _is_packed(content):
            raise TooLargeError(f"it is packed more than {MAX_ARCHIVE_DEPTH} archives deep")
        if _is_zip(content):
            yield from self._archive(content, depth)
        opener = next(
            (each for mark, each in _COMPRESSED.items() if content.startswith(mark)), None
        )
        if opener:
            yield from self.texts(self._unpack(opener, io.BytesIO(content)), depth + 1)
        if content.startswith(b"%PDF"):
            yield from self._document("file.pdf", content)
        elif not (_MEDIA.match(content) or (_is_packed(content) and b"\0" in content)):
            yield from _pieces(content)

    def _archive(self, content: bytes, depth: int) -> Iterator[str]:
        try:
            archive = zipfile.ZipFile(io.BytesIO(content))
        except (*_DAMAGE, NotImplementedError):
            yield from _pieces(content)
            return
        folders = {each.partition("/")[0] for each in archive.namelist()}
        is_office = "[Content_Types].xml" in folders
        for member in archive.infolist():
            inner = self._unpack(archive.open, member)
            if is_office and member.filename.endswith((".xml", ".rels")):
                # Comments and headers count. Sizes and ids in the markup do not.
                text = re.sub(rb"<[^<>]*>", b" ", inner)
                # Word's styles leave 100 kB of blanks, which each pattern would search.
                yield from _pieces(re.sub(rb"\s{10,}", b" " * 10, text))
            else:
                yield member.filename
                yield from self.texts(inner, depth + 1)
        for folder, suffix in (("word", "docx"), ("xl", "xlsx"), ("ppt", "pptx")):
            if is_office and folder in folders:
                yield from self._document(f"file.{suffix}", content)

    def _unpack(self, opener: Callable[[Any], Any], source: object) -> bytes:
        """As much as can be read, since a recipient can also read up to the damage."""
        unpacked = bytearray()
        try:
            with suppress(*_DAMAGE), opener(source) as file:
                while len(unpacked) <= self._room and (piece := file.read1(_PIECE_BYTES)):
                    unpacked += piece
        except RuntimeError:
            raise UnsupportedError("it has a password, or an unknown compression") from None
        self._count(len(unpacked))
        return bytes(unpacked)

    def _document(self, name: str, content: bytes) -> Iterator[str]:
        try:
            content = text_of(name, content).encode(errors="replace")
        except TooLargeError:
            raise
        except ServiceError:
            pass
        self._count(len(content))
        yield from _pieces(content)

    def _count(self, size: int) -> None:
        self._room -= size
        if self._room < 0:
            raise TooLargeError(f"it unpacks to more than {MAX_UNPACKED_BYTES >> 20} MB")


def _pieces(content: bytes) -> Iterator[str]:
    """Overlapping pieces, cut between lines or words so that no part passes for a whole number."""
    start, last = 0, b""
    while True:
        end = _gap_before(content, start + _PIECE_BYTES)
        if (piece := content[start:end]) != last:
            yield decode_text(last := piece)
        if end == len(content):
            return
        start = _gap_before(content, end - _OVERLAP_BYTES)


def _gap_before(content: bytes, place: int) -> int:
    if place >= len(content):
        return len(content)
    gaps = (content.rfind(gap, place - _OVERLAP_BYTES, place) for gap in (b"\n", b" "))
    return next((gap for gap in gaps if gap >= 0), place)
