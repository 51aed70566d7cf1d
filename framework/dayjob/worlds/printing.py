"""Lays Markdown out as a PDF, and turns a PDF into what a scanner would make of it."""

import io
import threading
import time
from contextlib import closing
from html import escape
from random import Random
from typing import Any

from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.platypus import (
    Flowable,
    HRFlowable,
    PageBreak,
    Paragraph,
    SimpleDocTemplate,
    Spacer,
    Table,
)

from dayjob.errors import TaskError
from dayjob.worlds.markdown import Block, Grid, Span, Text, pages_of

# PDFium is not safe to call from two threads.
_PDFIUM = threading.Lock()
_MARGIN = 56
_WIDTH = A4[0] - 2 * _MARGIN - 12
_SIZES = {0: 10, 1: 17, 2: 13}
_CELL_SIZE, _CELL_PADDING = 9, 13
_SIGNS = set("→←≤≥≠≈−✓✔✗")
_SCAN_DPI = 120
_NOTE = ParagraphStyle("note", fontName="Times-BoldItalic", fontSize=13, leading=15)


def printed(markdown: str, note: str = "") -> bytes:
    """The PDF. A `note` stands at a slant below the first page's text."""
    pages = pages_of(markdown)
    story: list[Flowable] = [Spacer(0, 0)]
    for number, blocks in enumerate(pages):
        story += [PageBreak()] * bool(number) + [_flowable(block) for block in blocks]
    remark = Paragraph(_markup([Span(note)]), _NOTE)
    room = remark.wrap(_WIDTH - 60, A4[1])[1] + 20 if note else 0

    def annotate(canvas: Any, _: object) -> None:
        if note:
            canvas.saveState()
            canvas.rotate(2)
            remark.drawOn(canvas, _MARGIN + 40, 30)
            canvas.restoreState()

    margins: dict[str, Any] = dict.fromkeys(["leftMargin", "rightMargin", "topMargin"], _MARGIN)
    file = io.BytesIO()
    document = SimpleDocTemplate(
        file, pagesize=A4, invariant=True, bottomMargin=_MARGIN + room, **margins
    )
    document.build(story, onFirstPage=annotate)
    return file.getvalue()


def _flowable(block: Block) -> Flowable:
    if isinstance(block, Grid):
        return _table(block)
    if not isinstance(block, Text):
        return HRFlowable(width="100%", spaceBefore=4, spaceAfter=8)
    size = _SIZES.get(block.heading, 11)
    style = ParagraphStyle(
        "text",
        fontSize=size,
        leading=size * 1.35,
        spaceBefore=8 if block.heading else 0,
        spaceAfter=6,
        leftIndent=20 * block.indent,
        bulletIndent=20 * block.indent - 18,
        keepWithNext=bool(block.heading),
    )
    return Paragraph(_markup(block.spans), style, bulletText=block.marker or None)


def _table(grid: Grid) -> Table:
    styles = [
        ParagraphStyle("cell", fontSize=_CELL_SIZE, alignment=2 if right else 0)
        for right in grid.right_aligned
    ]
    rows = [
        [Paragraph(_markup(cell), style) for cell, style in zip(row, styles, strict=True)]
        for row in grid.rows
    ]
    lines: list[Any] = [
        ("GRID", (0, 0), (-1, -1), 0.4, "grey"),
        ("BACKGROUND", (0, 0), (-1, 0), "whitesmoke"),
        ("VALIGN", (0, 0), (-1, -1), "TOP"),
    ]
    return Table(rows, _widths(grid), style=lines, repeatRows=1, spaceAfter=10, hAlign="LEFT")


def _widths(grid: Grid) -> list[float]:
    """Each column has room for its longest word, so that no figure is broken across lines."""
    least, most = [], []
    for column in zip(*grid.rows, strict=True):
        texts = ["".join(span.text for span in cell) for cell in column]
        least.append(max(map(_width, " ".join(texts).split()), default=_width("")))
        most.append(max(map(_width, texts)))
    if sum(least) > _WIDTH:
        raise TaskError("A table is too wide for the page. Give it fewer columns or shorter words.")
    share = min(1, (_WIDTH - sum(least)) / max(sum(most) - sum(least), 1))
    return [low + (high - low) * share for low, high in zip(least, most, strict=True)]


def _width(text: str) -> float:
    return stringWidth(text, "Helvetica-Bold", _CELL_SIZE) + _CELL_PADDING


def _markup(spans: list[Span]) -> str:
    parts = []
    for text, bold, italic in spans:
        # The standard fonts print any other character as a box, and the fact would be lost.
        if unknown := [c for c in text if c not in _SIGNS and not c.encode("cp1252", "ignore")]:
            raise TaskError(f"A PDF cannot show {unknown[0]!r}. Use Western European letters.")
        text = escape(text, quote=False).replace("\n", "<br/>")
        text = f"<b>{text}</b>" if bold else text
        parts.append(f"<i>{text}</i>" if italic else text)
    return "".join(parts)


def scanned(content: bytes, rng: Random) -> bytes:
    """The PDF's pages as grey images, each a little turned and specked."""
    import pypdfium2
    from PIL import Image, ImageDraw

    with _PDFIUM, closing(pypdfium2.PdfDocument(content)) as document:
        images = [
            page.render(scale=_SCAN_DPI / 72, grayscale=True).to_pil().copy() for page in document
        ]
    pages = []
    for image in images:
        turned = image.rotate(rng.uniform(-1.2, 1.2), Image.Resampling.BILINEAR, fillcolor=255)
        paper = rng.randint(232, 248)
        page = turned.point([20 + (paper - 20) * level // 255 for level in range(256)])
        # Specks are pale, so that none can be taken for a decimal point.
        specks = [(rng.randrange(page.width), rng.randrange(page.height)) for _ in range(900)]
        ImageDraw.Draw(page).point(specks, fill=185)
        pages.append(page)
    file, never = io.BytesIO(), time.gmtime(946_684_800)
    options = {"resolution": _SCAN_DPI, "quality": 60, "creationDate": never, "modDate": never}
    pages[0].save(file, "PDF", save_all=True, append_images=pages[1:], **options)
    return file.getvalue()
