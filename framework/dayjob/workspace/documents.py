"""The text of plain, PDF and office files."""

import io
import zipfile
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from datetime import datetime, time
from typing import Any, TypeVar

from dayjob.workspace.formats import evidence_kind
from dayjob_services.core import (
    InvalidError,
    ServiceError,
    TooLargeError,
    UnsupportedError,
    decode_text,
)
from dayjob_services.core.limited import run_limited

MAX_UNPACKED_BYTES = 256 * 2**20
MAX_XML_BYTES = 64 * 2**20
MAX_TAGS = 2_000_000
MAX_SHEET_TAGS = 10_000_000
MAX_CHARACTERS = 20_000_000
MAX_CELLS = 5_000_000
MAX_PDF_PAGES = 2000

_T = TypeVar("_T")
_BEFORE_XML = b"\0\t\n\r \xef\xbb\xbf\xfe\xff"
_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_MARKS = {f"{_WORD}tab": "\t", f"{_WORD}br": "\n", f"{_WORD}cr": "\n", f"{_WORD}noBreakHyphen": "-"}
# A text box is stored twice, the second time as a fallback for older programs.
_UNSHOWN = {
    *(f"{_WORD}{name}" for name in ("del", "moveFrom", "pPr", "rt")),
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",
}


def text_of(name: str, content: bytes) -> str:
    """The text of a plain, PDF, xlsx, docx or pptx file. Raises `ServiceError` if it has none."""
    kind = evidence_kind(name)
    if kind is None:
        if b"\0" in content:
            raise UnsupportedError(f"{name} is binary, or text that is not UTF-8.")
        return decode_text(content)
    if kind not in _READERS:
        raise UnsupportedError(f"{name} is {kind}, which has no text to read.")
    return decode(name, _text, kind, content)


def decode(name: str, decoder: Callable[..., _T], *arguments: Any) -> _T:
    """`decoder(*arguments)`, under limits of its own. Whatever the file does to it is a refusal."""
    try:
        decoded: _T = run_limited(_refusing, decoder, *arguments)
        return decoded
    except ServiceError as error:
        raise type(error)(f"{name} cannot be read: {error}.") from None


def _refusing(decoder: Callable[..., _T], *arguments: Any) -> _T:
    """Decoders raise all manner of errors on a damaged file."""
    try:
        return decoder(*arguments)
    except (ServiceError, MemoryError, ImportError):
        raise
    except Exception as error:
        # Only the type: some messages hold a memory address, which would make journals differ.
        raise InvalidError(
            f"it is damaged, locked, or not what its name says ({type(error).__name__})"
        ) from None


def _text(kind: str, content: bytes) -> str:
    lines, length = [], 0
    with closing(_READERS[kind](content)) as source:
        for line in source:
            length += len(line) + 1
            if length > MAX_CHARACTERS:
                raise TooLargeError(f"it has more than {MAX_CHARACTERS:,} characters")
            lines.append(line)
    return "\n".join(lines)


@contextmanager
def opened_pdf(content: bytes) -> Iterator[Any]:
    """A pypdfium2 document. Use it only under `decode`."""
    import pypdfium2

    with closing(pypdfium2.PdfDocument(content)) as document:
        if len(document) > MAX_PDF_PAGES:
            raise TooLargeError(f"it has more than {MAX_PDF_PAGES:,} pages")
        yield document


def _pdf(content: bytes) -> Generator[str, None, None]:
    with opened_pdf(content) as document:
        for index in range(len(document)):
            with closing(document[index]) as page, closing(page.get_textpage()) as text:
                yield f"[page {index + 1} of {len(document)}]"
                yield text.get_text_bounded().replace("\r\n", "\n")


def _check_package(content: bytes, most_tags: int) -> None:
    # zipfile unpacks no more than the sizes that are declared here.
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = archive.infolist()
        if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
            raise TooLargeError(f"it unpacks to over {MAX_UNPACKED_BYTES >> 20} MB")
        markup = tags = 0
        for part in parts:
            # Any part may be parsed as XML, whatever its name. A tag costs far more than its bytes.
            unpacked = archive.read(part)
            if unpacked.lstrip(_BEFORE_XML).startswith(b"<"):
                markup, tags = markup + len(unpacked), tags + unpacked.count(b"<")
    if markup > MAX_XML_BYTES or tags > most_tags:
        raise TooLargeError(
            f"it unpacks to over {MAX_XML_BYTES >> 20} MB of XML, or {most_tags:,} tags"
        )


def _spreadsheet(content: bytes) -> Generator[str, None, None]:
    from openpyxl import load_workbook

    _check_package(content, MAX_SHEET_TAGS)
    # A formula that no spreadsheet program has computed has no value, so it is shown as written.
    values, formulas = (
        load_workbook(io.BytesIO(content), read_only=True, data_only=computed)
        for computed in (True, False)
    )
    cells = 0
    for sheet, written in zip(values.worksheets, formulas.worksheets, strict=True):
        yield f"[sheet {sheet.title}]"
        for row, raw in zip(_rows(sheet), _rows(written), strict=True):
            cells += len(row) + 1
            if cells > MAX_CELLS:
                raise TooLargeError(f"it has more than {MAX_CELLS:,} cells")
            pairs = zip(row, raw, strict=True)
            yield _row(formula if value is None else value for value, formula in pairs)


def _rows(sheet: Any) -> Any:
    # Some programs declare a wrong size, which would cut rows off.
    sheet.reset_dimensions()
    return sheet.iter_rows(values_only=True)


def _row(values: Iterable[Any]) -> str:
    return "\t".join(map(_cell, values)).rstrip("\t")


def _cell(value: Any) -> str:
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    # An array formula is an object that holds its text.
    text = "" if value is None else str(getattr(value, "text", value))
    return text.replace("\t", " ").replace("\n", " ")


def _document(content: bytes) -> Generator[str, None, None]:
    from docx import Document
    from docx.oxml.parser import parse_xml

    _check_package(content, MAX_TAGS)
    document = Document(io.BytesIO(content))
    yield from _blocks(document.element)
    for link in document.part.rels.values():
        kind = link.reltype.rpartition("/")[2]
        if kind in ("header", "footer"):
            yield from filter(None, _blocks(parse_xml(link.target_part.blob)))
        elif kind in ("footnotes", "endnotes"):
            for note in parse_xml(link.target_part.blob):
                if text := " ".join(_blocks(note)).strip():
                    yield f"[{kind[:-1]} {note.get(f'{_WORD}id')}] {text}"
    for comment in document.comments:
        yield f"[comment by {comment.author}] {comment.text}"


def _blocks(container: Any) -> Iterator[str]:
    """python-docx's own text leaves out content controls, text boxes and tracked insertions."""
    for child in container:
        if child.tag == f"{_WORD}p":
            yield "".join(_inline(child))
        elif child.tag == f"{_WORD}tr":
            yield _row(" ".join(_blocks(cell)) for cell in _cells(child))
        elif child.tag not in _UNSHOWN:
            yield from _blocks(child)


def _cells(row: Any) -> Iterator[Any]:
    for child in row:
        yield from [child] if child.tag == f"{_WORD}tc" else _cells(child)


def _inline(element: Any) -> Iterator[str]:
    for child in element:
        if child.tag == f"{_WORD}t":
            yield child.findtext(".") or ""
        elif child.tag in _MARKS:
            yield _MARKS[child.tag]
        elif child.tag == f"{_WORD}txbxContent":
            yield f"[text box: {' '.join(_blocks(child))}]"
        elif child.tag in (f"{_WORD}footnoteReference", f"{_WORD}endnoteReference"):
            kind = child.tag.removeprefix(_WORD).removesuffix("Reference")
            yield f"[{kind} {child.get(f'{_WORD}id')}]"
        elif child.tag not in _UNSHOWN:
            yield from _inline(child)


def _slides(content: bytes) -> Generator[str, None, None]:
    from pptx import Presentation

    _check_package(content, MAX_TAGS)
    for number, slide in enumerate(Presentation(io.BytesIO(content)).slides, start=1):
        yield f"[slide {number}]"
        yield from _shapes(slide.shapes)
        if slide.has_notes_slide and (notes := slide.notes_slide.notes_text_frame):
            yield f"[notes] {notes.text}"


def _shapes(shapes: Any) -> Iterator[str]:
    for shape in shapes:
        if hasattr(shape, "shapes"):
            yield from _shapes(shape.shapes)
        elif shape.has_text_frame and shape.text_frame.text:
            yield shape.text_frame.text.replace("\v", "\n")
        elif getattr(shape, "has_table", False):
            yield from (_row(cell.text for cell in row.cells) for row in shape.table.rows)
        elif getattr(shape, "has_chart", False):
            for plot in shape.chart.plots:
                yield _row(["[chart]", *plot.categories])
                yield from (_row([series.name, *series.values]) for series in plot.series)
        elif hasattr(type(shape), "image"):
            yield f"[picture {shape.name}]"


_READERS = {"pdf": _pdf, "spreadsheet": _spreadsheet, "document": _document, "slides": _slides}
