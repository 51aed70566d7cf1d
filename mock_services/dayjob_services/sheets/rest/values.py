"""`spreadsheets.values`."""

from itertools import zip_longest
from typing import Any, Literal

from msgspec import Struct

from dayjob_services.core import InvalidError, Record
from dayjob_services.sheets.cells import BLANK, Cell, Value
from dayjob_services.sheets.limits import MAX_TAB_CELLS, check_limit
from dayjob_services.sheets.references import Dimension
from dayjob_services.sheets.rest.call import Call, decode
from dayjob_services.sheets.rest.messages import Message
from dayjob_services.sheets.rules import Written
from dayjob_services.sheets.spreadsheet import Spreadsheet

_Render = Literal["FORMATTED_VALUE", "UNFORMATTED_VALUE", "FORMULA"]
_DateRender = Literal["SERIAL_NUMBER", "FORMATTED_STRING"]


class _ReadOptions(Struct, rename="camel"):
    major_dimension: Dimension = "ROWS"
    value_render_option: _Render = "FORMATTED_VALUE"
    date_time_render_option: _DateRender = "SERIAL_NUMBER"


class _WriteOptions(Struct, rename="camel"):
    value_input_option: str = ""
    insert_data_option: Literal["OVERWRITE", "INSERT_ROWS"] = "OVERWRITE"
    include_values_in_response: bool = False
    response_value_render_option: _Render = "FORMATTED_VALUE"
    response_date_time_render_option: _DateRender = "SERIAL_NUMBER"

    @property
    def user_entered(self) -> bool:
        return self.value_input_option == "USER_ENTERED"


class _ValueRange(Message):
    range: str = ""
    major_dimension: Dimension = "ROWS"
    values: tuple[list[Any], ...] = ()

    @property
    def rows(self) -> list[list[Any]]:
        rows = list(self.values)
        return rows if self.major_dimension == "ROWS" else _transposed(rows, None)


class _Updates(_WriteOptions, rename="camel"):
    data: list[_ValueRange] | _ValueRange | None = None


class _Ranges(Message):
    ranges: list[str] | str = ""


def read(call: Call, book: Spreadsheet, range: str) -> Record:
    return _value_ranges(call, book, [range], call.options(_ReadOptions))[0]


def read_many(call: Call, book: Spreadsheet) -> Record:
    ranges = call.request.query.get("ranges", [])
    found = _value_ranges(call, book, ranges, call.options(_ReadOptions))
    return {"spreadsheetId": book.id, "valueRanges": found}


def update(call: Call, book: Spreadsheet, range: str) -> Record:
    options, data = call.options(_WriteOptions), decode(call.body, _ValueRange)
    written = call.rules.update(book.id, [(range, data.rows)], options.user_entered)
    return _receipts(call, book, written, options)[0]


def update_many(call: Call, book: Spreadsheet) -> Record:
    options = decode(call.body, _Updates)
    parts = [options.data] if isinstance(options.data, _ValueRange) else options.data or []
    _check_named([part.range for part in parts])
    data = [(part.range, part.rows) for part in parts]
    written = call.rules.update(book.id, data, options.user_entered)
    places = [(*book.locate(each.range), each) for each in written if each.cells]
    rows = {(tab, area.top + n) for tab, area, each in places for n in range(each.rows)}
    columns = {(tab, area.left + n) for tab, area, each in places for n in range(each.columns)}
    return {
        "spreadsheetId": book.id,
        "totalUpdatedRows": len(rows),
        "totalUpdatedColumns": len(columns),
        "totalUpdatedCells": sum(each.cells for each in written),
        "totalUpdatedSheets": len({tab for tab, _ in rows}),
        "responses": _receipts(call, book, written, options),
    }


def append(call: Call, book: Spreadsheet, range: str) -> Record:
    options, data = call.options(_WriteOptions), decode(call.body, _ValueRange)
    insert = options.insert_data_option == "INSERT_ROWS"
    written = call.rules.append(
        book.id, range, data.rows, options.user_entered, insert, find_table=True
    )
    [receipt] = _receipts(call, book, [written], options)
    table = {"tableRange": written.table} if written.table else {}
    return {"spreadsheetId": book.id, **table, "updates": receipt}


def clear(call: Call, book: Spreadsheet, range: str) -> Record:
    _check_named([range])
    return {"spreadsheetId": book.id, "clearedRange": call.rules.clear(book.id, [range])[0]}


def clear_many(call: Call, book: Spreadsheet) -> Record:
    given = decode(call.body, _Ranges).ranges
    ranges = [given] if isinstance(given, str) else given
    _check_named(ranges)
    return {"spreadsheetId": book.id, "clearedRanges": call.rules.clear(book.id, ranges)}


def _check_named(ranges: list[str]) -> None:
    if not all(text.strip() for text in ranges):
        raise InvalidError("Unable to parse range: it is empty. Write it like Sheet1!A1:C9.")


def _receipts(
    call: Call, book: Spreadsheet, written: list[Written], options: _WriteOptions
) -> list[Record]:
    # After the write, so that the refusal shows the edits it would have made.
    if options.value_input_option not in ("RAW", "USER_ENTERED"):
        raise InvalidError("'valueInputOption' is required, and is RAW or USER_ENTERED.")
    receipts: list[Record] = [
        {
            "spreadsheetId": book.id,
            "updatedRange": each.range,
            "updatedRows": each.rows,
            "updatedColumns": each.columns,
            "updatedCells": each.cells,
        }
        for each in written
    ]
    if options.include_values_in_response:
        render = _ReadOptions(
            "ROWS", options.response_value_render_option, options.response_date_time_render_option
        )
        found = _value_ranges(call, book, [each.range for each in written], render)
        for receipt, data in zip(receipts, found, strict=True):
            receipt["updatedData"] = data
    return receipts


def _value_ranges(
    call: Call, book: Spreadsheet, ranges: list[str], options: _ReadOptions
) -> list[Record]:
    answers = []
    for found in call.rules.read(book.id, ranges, options.value_render_option == "FORMULA"):
        rows = found.rows if options.major_dimension == "ROWS" else _transposed(found.rows, BLANK)
        for row in rows:
            while row and not row[-1].filled:
                row.pop()
        values = {"values": [[_rendered(cell, options) for cell in row] for row in rows]}
        head = {"range": found.range, "majorDimension": options.major_dimension}
        answers.append(head | values if rows else head)
    return answers


def _rendered(cell: Cell, options: _ReadOptions) -> Value:
    as_text = options.value_render_option == "FORMATTED_VALUE" or (
        options.date_time_render_option == "FORMATTED_STRING" and cell.is_date
    )
    return cell.text if as_text else cell.value


def _transposed(rows: list[list[Any]], filler: Any) -> list[list[Any]]:
    check_limit(len(rows) * max(map(len, rows), default=0), MAX_TAB_CELLS, "cells in one call")
    return [list(column) for column in zip_longest(*rows, fillvalue=filler)]
