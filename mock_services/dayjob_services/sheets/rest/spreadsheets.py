"""`spreadsheets` and `spreadsheets.sheets`."""

from msgspec import Struct

from dayjob_services.core import Record
from dayjob_services.sheets import limits
from dayjob_services.sheets.limits import check_limit
from dayjob_services.sheets.rest import messages
from dayjob_services.sheets.rest.batch import Batch, add_sheet
from dayjob_services.sheets.rest.call import Call, decode
from dayjob_services.sheets.rest.cell_data import write_cells
from dayjob_services.sheets.rest.masks import part_of
from dayjob_services.sheets.rest.objects import sheet_properties, spreadsheet_object
from dayjob_services.sheets.spreadsheet import Spreadsheet

UNTITLED = "Untitled spreadsheet"


class _GetOptions(Struct, rename="camel"):
    include_grid_data: bool = False


def get_spreadsheet(call: Call, book: Spreadsheet) -> Record:
    if call.request.param("fields"):
        data = part_of(part_of(call.mask, "sheets"), "data") is not None
    else:
        data = call.options(_GetOptions).include_grid_data
    return spreadsheet_object(book, call.request.query.get("ranges", []), data)


def create_spreadsheet(call: Call) -> Record:
    new = decode(call.body, messages.NewSpreadsheet)
    check_limit(sum(len(sheet.data) for sheet in new.sheets), limits.MAX_CALL_PARTS, "ranges")
    book = call.rules.create_spreadsheet(new.properties.title or UNTITLED, tabs=())
    if new.properties.time_zone:
        book.set_zone(new.properties.time_zone)
    for sheet in new.sheets or [messages.Sheet()]:
        tab = add_sheet(book, sheet.properties)
        for grid in sheet.data:
            rows = [row.values for row in grid.row_data]
            write_cells(tab, grid.start_row, grid.start_column, rows, "*")
    return spreadsheet_object(book)


def batch_update(call: Call, book: Spreadsheet) -> Record:
    body = decode(call.body, messages.BatchUpdate)
    requests = [body.requests] if isinstance(body.requests, dict) else body.requests
    answer = {"spreadsheetId": book.id, "replies": Batch(book).apply(requests)}
    if not body.include_spreadsheet_in_response:
        return answer
    updated = spreadsheet_object(
        call.open(book.id), body.response_ranges, body.response_include_grid_data
    )
    return answer | {"updatedSpreadsheet": updated}


def copy_tab(call: Call, book: Spreadsheet, tab: str) -> Record:
    destination = call.open(decode(call.body, messages.CopyTo).destination_spreadsheet_id)
    return sheet_properties(destination.copy_tab(book.tab(int(tab))))
