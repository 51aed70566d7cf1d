"""Add a paragraph to the end of a document. Equal arguments give equal bytes.

Workbooks are left out: openpyxl drops the values of their formulas when it saves them.
"""

import io
import re
from collections.abc import Callable
from html import escape
from pathlib import PurePosixPath

from dayjob.task.recorded_calls import Generated
from dayjob.workspace.documents import decode, opened_pdf
from dayjob.worlds.documents import pdf, undated
from dayjob_services.core import ServiceError, decode_text

_PDF_ID = re.compile(rb"/ID\s*\[<\w*><\w*>\](?=[^\[]*$)")
_HTML_END = re.compile(r"(?=</body>)|\Z", re.I)


def with_paragraph(name: str, content: bytes, text: str) -> bytes | None:
    """The file with `text` at its end, or `None` if it is damaged or of another kind."""
    if not (append := _APPENDERS.get(PurePosixPath(name).suffix.lower())):
        return None
    try:
        return Generated.of(decode(name, append, content, text), "with_paragraph", text)
    except ServiceError:
        return None


def _plain(content: bytes, text: str) -> bytes:
    return f"{decode_text(content)}\n\n{text}\n".encode()


def _html(content: bytes, text: str) -> bytes:
    # Latin-1 keeps every byte as it is, whatever encoding the page declares.
    page = _HTML_END.sub(lambda _: f"<p>{escape(text)}</p>\n", content.decode("latin-1"), count=1)
    return page.encode("latin-1", "xmlcharrefreplace")


def _pdf(content: bytes, text: str) -> bytes:
    with opened_pdf(content) as document, opened_pdf(bytes(pdf(text))) as page:
        document.import_pages(page)
        document.save(file := io.BytesIO())
    # PDFium draws a new id for the trailer each time.
    return _PDF_ID.sub(lambda found: b" " * len(found[0]), file.getvalue())


def _word(content: bytes, text: str) -> bytes:
    from docx import Document

    document = Document(io.BytesIO(content))
    document.add_paragraph(text)
    document.save(file := io.BytesIO())
    return undated(file)


def _slides(content: bytes, text: str) -> bytes:
    from pptx import Presentation

    deck = Presentation(io.BytesIO(content))
    deck.slides[-1].notes_slide.notes_text_frame.add_paragraph().text = text
    deck.save(file := io.BytesIO())
    return undated(file)


_APPENDERS: dict[str, Callable[[bytes, str], bytes]] = {
    ".txt": _plain,
    ".md": _plain,
    ".html": _html,
    ".pdf": _pdf,
    ".docx": _word,
    ".pptx": _slides,
}
