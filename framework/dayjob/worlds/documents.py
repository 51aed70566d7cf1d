"""PDFs, scans, workbooks and Word files. Equal arguments give equal bytes."""

import io
import re
import zipfile
from collections.abc import Iterable, Mapping
from functools import lru_cache
from random import Random
from typing import Any

from dayjob.task.recorded_calls import Generated


# The episodes of one seed have the same documents, and printing is much of their cost.
@lru_cache(maxsize=2048)
def pdf(markdown: str) -> bytes:
    """A PDF with headings, lists and tables. Line breaks stay, and a form feed starts a page."""
    from dayjob.worlds.printing import printed

    return Generated.of(printed(markdown), "pdf", markdown)


def scan(markdown: str, rng: Random, note: str | None = None) -> bytes:
    """A PDF of slightly crooked images with no text layer. `note` is in the first page's margin."""
    return _scan(markdown, rng.getrandbits(32), note)


@lru_cache(maxsize=256)
def _scan(markdown: str, seed: int, note: str | None) -> bytes:
    from dayjob.worlds.printing import printed, scanned

    content = scanned(printed(markdown, note or ""), Random(seed))
    return Generated.of(content, "scan", markdown, seed, note)


def workbook(sheets: Mapping[str, Iterable[Iterable[Any]]]) -> bytes:
    """An Excel file, from each sheet's rows of cells. Text that starts with `=` is a formula."""
    import openpyxl
    from openpyxl.utils import get_column_letter

    cells = {name: _cells(rows) for name, rows in sheets.items()}
    book = openpyxl.Workbook(write_only=True)
    for name, rows in cells.items():
        sheet = book.create_sheet(name)
        for column in range(max(map(len, rows), default=0)):
            longest = max(len(str(row[column])) for row in rows if column < len(row))
            sheet.column_dimensions[get_column_letter(column + 1)].width = min(longest + 3, 60)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return Generated.of(undated(file), "workbook", cells)


def _cells(rows: Iterable[Iterable[Any]]) -> list[list[Any]]:
    """Rows that are mappings get their keys as a header."""
    listed: list[Any] = list(rows)
    if listed and isinstance(listed[0], Mapping):
        header = list(dict.fromkeys(key for row in listed for key in row))
        return [header, *([row.get(key) for key in header] for row in listed)]
    return [list(row) for row in listed]


def word(markdown: str) -> bytes:
    """A Word file, from the same Markdown as `pdf`."""
    import docx
    from docx.shared import Pt

    from dayjob.worlds.markdown import Grid, Span, Text, pages_of

    def write(paragraph: Any, spans: list[Span]) -> None:
        for span in spans:
            run = paragraph.add_run(span.text)
            run.bold, run.italic = span.bold or None, span.italic or None

    document: Any = docx.Document()
    for number, blocks in enumerate(pages_of(markdown)):
        if number:
            document.add_page_break()
        for block in blocks:
            if isinstance(block, Grid):
                table = document.add_table(0, len(block.right_aligned), "Table Grid")
                for row in block.rows:
                    for cell, spans in zip(table.add_row().cells, row, strict=True):
                        write(cell.paragraphs[0], spans)
            elif isinstance(block, Text):
                style = f"Heading {block.heading}" if block.heading else None
                paragraph = document.add_paragraph(block.marker and f"{block.marker} ", style)
                paragraph.paragraph_format.left_indent = Pt(18 * block.indent)
                write(paragraph, block.spans)
    document.save(file := io.BytesIO())
    return Generated.of(undated(file), "word", markdown)


def undated(file: io.BytesIO) -> bytes:
    """An office file without the host's time, which is in its properties and on each member."""
    result = io.BytesIO()
    with zipfile.ZipFile(file) as source, zipfile.ZipFile(result, "w") as target:
        for name in source.namelist():
            content = source.read(name)
            if name == "docProps/core.xml":
                content = re.sub(rb"\d{4}-\d\d-\d\dT[\d:.]+Z", b"2000-01-01T00:00:00Z", content)
            target.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return result.getvalue()
