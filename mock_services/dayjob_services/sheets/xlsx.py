"""Excel workbooks in and out: values, formulas and number formats."""

import io
import re
import zipfile
from collections.abc import Iterable
from datetime import date, time, timedelta
from typing import Any

from dayjob_services.core import InvalidError, ServiceError
from dayjob_services.core.limited import OverLimitError, run_limited
from dayjob_services.core.waiting import result_of
from dayjob_services.sheets import limits
from dayjob_services.sheets.cells import BLANK, Cell, trimmed, whole
from dayjob_services.sheets.entry import Block, temporal_cell
from dayjob_services.sheets.limits import check_limit
from dayjob_services.sheets.references import after_rename
from dayjob_services.sheets.spreadsheet import Spreadsheet

# Excel shows its two built-in date formats in the reader's locale.
_PATTERNS = {"General": "", "mm-dd-yy": "", "m/d/yy h:mm": ""}
_FUNCTION_PREFIX = re.compile(r'("[^"]*")|_xl(?:fn|ws|pm)\.')
_NOT_IN_TAB_TITLE = re.compile(r"[\\/*?:\[\]\x00-\x1f\ufffe\uffff]|^'|'$")
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_LONGEST_TAB_TITLE = 31
_LONGEST_TEXT = 32_767
_ZIP_EPOCH = (1980, 1, 1, 0, 0, 0)


def read_xlsx(content: bytes) -> dict[str, Block]:
    """Each sheet's cells, read under limits of time and memory."""
    try:
        return result_of(_read_in_helper, content)
    except OverLimitError as error:
        raise OverLimitError(f"The workbook cannot be read: {error}. Split it.") from None


def _read_in_helper(content: bytes) -> dict[str, Block]:
    return run_limited(_read, content)


def _read(content: bytes) -> dict[str, Block]:
    from openpyxl import load_workbook

    try:
        unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist())
        check_limit(unpacked, limits.MAX_XLSX_BYTES, "bytes in an unpacked xlsx file")
        sheets = load_workbook(io.BytesIO(content), read_only=True).worksheets
        check_limit(len(sheets), limits.MAX_TABS, "tabs")
        return {sheet.title: _block(sheet) for sheet in sheets}
    except (ServiceError, MemoryError, ImportError):
        raise
    except Exception as error:
        # openpyxl passes on whatever its zip and XML readers raise.
        raise InvalidError(
            f"The file is not an xlsx workbook ({str(error)[:200]}). Save it as .xlsx."
        ) from None


def write_xlsx(spreadsheet: Spreadsheet) -> bytes:
    from openpyxl import Workbook
    from openpyxl.writer.excel import ExcelWriter

    workbook = Workbook()
    workbook.remove(workbook.worksheets[0])
    now = spreadsheet.world.clock.now.replace(tzinfo=None)
    workbook.properties.created = workbook.properties.modified = now
    titles = _excel_titles(tab.info.title for tab in spreadsheet.tabs)
    for tab in spreadsheet.tabs:
        sheet = workbook.create_sheet(titles[tab.info.title])
        for at, row in tab.rows().items():
            for column, cell in enumerate(row.cells):
                if cell != BLANK:
                    _fill(sheet.cell(at + 1, column + 1), cell, titles)
    draft, output = io.BytesIO(), io.BytesIO()
    ExcelWriter(workbook, zipfile.ZipFile(draft, "w")).save()
    # A zip holds the host's time, which would make two journals differ.
    with zipfile.ZipFile(draft) as parts, zipfile.ZipFile(output, "w") as archive:
        for name in parts.namelist():
            entry = zipfile.ZipInfo(name, _ZIP_EPOCH)
            archive.writestr(entry, parts.read(name), zipfile.ZIP_DEFLATED)
    return output.getvalue()


def _block(sheet: Any) -> Block:
    # The size that a file declares is often wrong.
    sheet.reset_dimensions()
    block: Block = []
    count = 0
    for at, row in enumerate(sheet.iter_rows()):
        count += len(row)
        check_limit(count, limits.MAX_TAB_CELLS, "cells in a tab")
        check_limit(at, 2**20, "rows in an xlsx file")
        cells = [_cell(source) for source in row]
        if any(cell.filled for cell in cells):
            block += [[] for _ in range(at - len(block))]
            block.append(list(trimmed(cells)))
    return block


def _cell(source: Any) -> Cell:
    value = source.value
    if value is None:
        return BLANK
    pattern = _PATTERNS.get(source.number_format, source.number_format)
    if source.data_type == "f":
        text = value if isinstance(value, str) else getattr(value, "text", None) or "=#N/A"
        return Cell(_FUNCTION_PREFIX.sub(lambda match: match[1] or "", text), True, pattern)
    if isinstance(value, date | time | timedelta):
        return temporal_cell(value, pattern)
    return Cell(value if isinstance(value, str | bool) else whole(value), pattern=pattern)


def _fill(target: Any, cell: Cell, titles: dict[str, str]) -> None:
    if cell.pattern:
        target.number_format = _NOT_IN_XML.sub("", cell.pattern)
    if not isinstance(cell.value, str):
        target.value = cell.value
    elif cell.filled:
        text = _NOT_IN_XML.sub("\ufffd", cell.value)
        if len(text) > _LONGEST_TEXT:
            raise InvalidError(
                f"Cell {target.coordinate} is longer than the {_LONGEST_TEXT:,} characters that "
                "an xlsx cell holds. Shorten it."
            )
        for old, new in titles.items() if cell.formula else ():
            text = text if old == new else after_rename(text, old, new)
        target.value = text
        # openpyxl takes any text that starts with "=" for a formula.
        target.data_type = "f" if cell.formula else "s"


def _excel_titles(titles: Iterable[str]) -> dict[str, str]:
    """Excel allows shorter titles and fewer characters than Sheets does."""
    allowed: dict[str, str] = {}
    for title in titles:
        name = stem = _NOT_IN_TAB_TITLE.sub("_", title[:_LONGEST_TAB_TITLE])
        number = 1
        while name.casefold() in {taken.casefold() for taken in allowed.values()}:
            number += 1
            name = f"{stem[: _LONGEST_TAB_TITLE - 4]} {number}"
        allowed[title] = name
    return allowed
