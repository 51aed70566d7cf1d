"""Drive v3 `files`. Every file is a spreadsheet, in the root folder."""

import csv
import io
from datetime import UTC, datetime
from functools import cache, partial
from typing import Annotated, Literal

from msgspec import Meta, Struct

from dayjob_services.core import InvalidError, Record, Response, UnsupportedError
from dayjob_services.core.media_types import XLSX
from dayjob_services.sheets.a1 import Area
from dayjob_services.sheets.rest.call import Call, decode
from dayjob_services.sheets.rest.drive_query import parse_query
from dayjob_services.sheets.rest.messages import Index, Message
from dayjob_services.sheets.rest.spreadsheets import UNTITLED
from dayjob_services.sheets.spreadsheet import Spreadsheet

_SPREADSHEET = "application/vnd.google-apps.spreadsheet"
_SEPARATORS = {"text/csv": ",", "text/tab-separated-values": "\t"}
_USUAL_FIELDS = ("kind", "id", "name", "mimeType")
_ORDERS = {
    "name": "name",
    "name_natural": "name",
    "folder": "kind",
    "createdTime": "createdTime",
    "modifiedTime": "modifiedTime",
    "recency": "modifiedTime",
}


class _ListOptions(Struct, rename="camel"):
    q: str = ""
    order_by: Annotated[str, Meta(max_length=200)] = "modifiedTime desc"
    page_size: Annotated[int, Meta(ge=1, le=1000)] = 100
    page_token: Index = 0


class _NewFile(Message):
    name: str = ""
    mime_type: str = ""
    parents: tuple[Literal["root"], ...] = ()


class _FileChanges(Message):
    name: str | None = None
    trashed: bool = False


def list_spreadsheets(call: Call) -> Record:
    options = call.options(_ListOptions)
    matches = parse_query(options.q)
    files = [
        file
        for book in reversed(call.rules.list_spreadsheets())
        if matches((file := _file(book)) | {"fullText": cache(partial(full_text, book))})
    ]
    for key in reversed(options.order_by.split(",")):
        name, _, direction = key.strip().partition(" ")
        if name not in _ORDERS or direction not in ("", "asc", "desc"):
            raise InvalidError(f"Invalid Value in orderBy: {key}. Use {', '.join(_ORDERS)}.")
        files.sort(key=partial(_rank, _ORDERS[name]), reverse=direction == "desc")
    end = options.page_token + options.page_size
    page = [_asked_for(call, file) for file in files[options.page_token : end]]
    more = {"nextPageToken": str(end)} if end < len(files) else {}
    return {"kind": "drive#fileList", "incompleteSearch": False, **more, "files": page}


def get_file(call: Call, book: Spreadsheet) -> Record:
    if call.request.param("alt") == "media":
        raise InvalidError("Only files with binary content can be downloaded. Use Export.")
    return _asked_for(call, _file(book))


def create_file(call: Call) -> Record:
    new = decode(call.body, _NewFile)
    if new.mime_type != _SPREADSHEET:
        raise UnsupportedError(f"Only spreadsheets can be created. Use mimeType {_SPREADSHEET}.")
    return get_file(call, call.rules.create_spreadsheet(new.name or UNTITLED))


def update_file(call: Call, book: Spreadsheet) -> Record:
    changes = decode(call.body, _FileChanges)
    if changes.name is not None:
        book.rename(changes.name)
    if call.request.param("addParents"):
        raise UnsupportedError("There are no folders. Leave addParents out.")
    file = _file(book) | {"trashed": changes.trashed}
    if changes.trashed:
        book.delete()
    return _asked_for(call, file)


def delete_spreadsheet(call: Call, book: Spreadsheet) -> Response:
    book.delete()
    return Response(204)


def copy_spreadsheet(call: Call, book: Spreadsheet) -> Record:
    title = decode(call.body, _NewFile).name or f"Copy of {book.title}"
    twin = call.rules.create_spreadsheet(title, tabs=())
    for tab in book.tabs:
        twin.copy_tab(tab, tab.info.title, tab.info.id).layout.set(tab.layout.marks())
    twin.save(zone=book.record.get("zone", ""))
    return get_file(call, twin)


def export(call: Call, book: Spreadsheet) -> Response:
    kind = call.request.param("mimeType") or ""
    if kind == XLSX:
        return Response(200, call.rules.export_xlsx(book.id), {"Content-Type": kind})
    if kind not in _SEPARATORS:
        kinds = ", ".join((XLSX, *_SEPARATORS))
        raise UnsupportedError(f"The requested conversion is not supported. Use one of: {kinds}.")
    rows = [[cell.text for cell in row] for row in book.shown(book.tab(None), Area())]
    width, text = max(map(len, rows), default=0), io.StringIO()
    csv.writer(text, delimiter=_SEPARATORS[kind]).writerows(
        row + [""] * (width - len(row)) for row in rows
    )
    return Response(200, text.getvalue().removesuffix("\r\n").encode(), {"Content-Type": kind})


def list_comments(call: Call, book: Spreadsheet) -> Record:
    """There is no way to add one. gspread asks whenever it copies a spreadsheet."""
    return {"kind": "drive#commentList", "comments": []}


def full_text(book: Spreadsheet) -> str:
    lines = [book.title]
    for tab in book.tabs:
        rows = book.shown(tab, Area(), seen=False)
        lines += [tab.info.title, *("\t".join(cell.text for cell in row) for row in rows if row)]
        lines += [cell.note for row in tab.rows().values() for cell in row.cells if cell.note]
    return "\n".join(lines)


def _file(book: Spreadsheet) -> Record:
    return {
        "kind": "drive#file",
        "id": book.id,
        "name": book.title,
        "mimeType": _SPREADSHEET,
        "createdTime": _utc(book.world.when(book.record["created"])),
        "modifiedTime": _utc(max(book.world.when(tab.info.modified) for tab in book.tabs)),
        "webViewLink": book.url,
        "parents": ["root"],
        "trashed": False,
        "starred": False,
    }


def _asked_for(call: Call, file: Record) -> Record:
    return file if call.request.param("fields") else {name: file[name] for name in _USUAL_FIELDS}


def _rank(field: str, file: Record) -> str:
    return str(file[field]).casefold()


def _utc(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
