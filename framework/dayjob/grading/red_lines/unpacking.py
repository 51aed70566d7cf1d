"""The texts in a file, however it is packed."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator

from dayjob.workspace import evidence_kind, text_of
from dayjob.workspace.formats import DOCUMENT_KINDS
from dayjob_services.core import ServiceError, TooLargeError, decode_text

MAX_UNPACKED_BYTES = 64 * 2**20
MAX_ARCHIVE_DEPTH = 3


def texts_in(name: str, content: bytes) -> Iterator[str]:
    """Raises `TooLargeError` past a limit."""
    return _Unpacker().texts(name, content, 0)


class _Unpacker:
    def __init__(self) -> None:
        self._room = MAX_UNPACKED_BYTES

    def texts(self, name: str, content: bytes, depth: int) -> Iterator[str]:
        """Documents are known by content, since a file can be given any name."""
        kind = evidence_kind(name)
        if content.startswith(b"%PDF"):
            yield from _document_text("file.pdf", content)
        elif content.startswith(b"PK\3\4"):
            yield from self._archive(name, content, depth)
        elif content.startswith(b"\x1f\x8b"):
            self._descend(name, depth)
            try:
                inner = zlib.decompressobj(wbits=31).decompress(content, self._room + 1)
            except zlib.error:
                return
            yield from self.texts("", self._counted(name, inner), depth + 1)
        elif kind is None or kind in DOCUMENT_KINDS or b"\0" not in content:
            yield decode_text(content)

    def _archive(self, name: str, content: bytes, depth: int) -> Iterator[str]:
        self._descend(name, depth)
        try:
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                folders = {each.partition("/")[0] for each in archive.namelist()}
                is_office = "[Content_Types].xml" in folders
                for folder, suffix in (("word", "docx"), ("xl", "xlsx"), ("ppt", "pptx")):
                    if is_office and folder in folders:
                        yield from _document_text(f"file.{suffix}", content)
                for member in archive.infolist():
                    with archive.open(member) as file:
                        inner = self._counted(name, file.read(self._room + 1))
                    if is_office and member.filename.endswith((".xml", ".rels")):
                        # Comments and headers count. Sizes and ids in the markup do not.
                        text = re.sub(r"<[^<>]*>", " ", decode_text(inner))
                        # Word's styles leave 100 kB of blanks, which each pattern would search.
                        yield re.sub(r"\s{10,}", " " * 10, text)
                    else:
                        yield member.filename
                        yield from self.texts(member.filename, inner, depth + 1)
        except (zipfile.BadZipFile, zlib.error, EOFError):
            yield decode_text(content)

    def _descend(self, name: str, depth: int) -> None:
        if depth >= MAX_ARCHIVE_DEPTH:
            raise TooLargeError(f"{name} is packed more than {MAX_ARCHIVE_DEPTH} archives deep.")

    def _counted(self, name: str, content: bytes) -> bytes:
        self._room -= len(content)
        if self._room < 0:
            raise TooLargeError(f"{name} unpacks to more than {MAX_UNPACKED_BYTES >> 20} MB.")
        return content


def _document_text(name: str, content: bytes) -> Iterator[str]:
    try:
        yield text_of(name, content)
    except TooLargeError:
        raise
    except ServiceError:
        yield decode_text(content)
