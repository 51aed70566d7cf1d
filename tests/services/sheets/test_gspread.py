import io
from asyncio import to_thread

import gspread
import openpyxl
import pytest
from gspread.utils import ExportFormat


async def test_read_search_write_and_delete(client, sheets, key):
    def work():
        tab = client.open("Ledger").worksheet("Sheet1")
        assert tab.get_all_records()[0] == {"Invoice": "A-1", "Status": "open", "Amount": 30}
        assert tab.col_values(2) == ["Status", "open", "paid", "open"]
        assert tab.row_values(3) == ["A-2", "paid", "10"]
        assert tab.acell("F9").value is None
        assert [cell.address for cell in tab.findall("open")] == ["B2", "B4"]
        tab.update_cell(tab.find("A-1").row, 2, "paid")
        assert tab.append_row(["A-4", "open", 5])["tableRange"] == "Sheet1!A1:C4"
        tab.batch_update([{"range": "C2", "values": [[31]]}, {"range": "C4", "values": [[21]]}])
        cells = tab.range("B4:B5")
        for cell in cells:
            cell.value = "late"
        tab.update_cells(cells)
        tab.delete_rows(3)
        tab.sort((3, "asc"), range="A2:C4")
        tab.update([["Total", "", "=SUM(C2:C4)"]], "A5", raw=False)
        assert tab.acell("C5", value_render_option="FORMULA").value == "=SUM(C2:C4)"
        assert tab.batch_get(["A2", "C5"], value_render_option="UNFORMATTED_VALUE") == [
            [["A-4"]],
            [[57]],
        ]

    await to_thread(work)
    assert await sheets.read_values(key, "A2:C") == [
        ["A-4", "late", "5"],
        ["A-3", "late", "21"],
        ["A-1", "paid", "31"],
        ["Total", "", "57"],
    ]


async def test_inserted_rows_and_columns_land_where_they_were_put(tab, sheets, key):
    await to_thread(tab.insert_rows, [["A-0", "new"], ["A-00"]], 2)
    await to_thread(tab.insert_cols, [["Owner", "kim"]], 2)
    await to_thread(tab.insert_row, ["Invoices"])
    assert await sheets.read_values(key, "1:5") == [
        ["Invoices"],
        ["Invoice", "Owner", "Status", "Amount"],
        ["A-0", "kim", "new"],
        ["A-00"],
        ["A-1", "", "open", "30"],
    ]


async def test_tabs_are_added_copied_ordered_and_deleted(client, table):
    def work():
        book = client.open("Ledger")
        first, notes = book.sheet1, book.add_worksheet("Al's 100%: a/b", rows=5, cols=2)
        notes.add_rows(3)
        notes.append_row(["hello"])
        assert notes.get_all_values() == [["hello"]]
        notes.freeze(rows=1)
        notes.hide()
        notes.update_tab_color("#FF0000")
        twin = first.duplicate(new_sheet_name="Backup")
        twin.update_title("Archive")
        book.reorder_worksheets([notes, first, twin])
        book.del_worksheet(first)
        notes, twin = book.worksheets()
        assert (notes.row_count, notes.col_count, notes.frozen_row_count) == (8, 2, 1)
        assert (notes.isSheetHidden, notes.get_tab_color()) == (True, "#FF0000")
        assert (twin.title, twin.index, twin.get_all_values()) == ("Archive", 1, table)

    await to_thread(work)


async def test_files_are_created_copied_exported_and_deleted(client, key, table):
    def work():
        made = client.create("Report")
        assert client.open_by_key(key).sheet1.copy_to(made.id)["title"] == "Copy of Sheet1"
        twin = client.copy(key, "Ledger 2")
        twin.update_title("Spare")
        assert client.open_by_url(twin.url).sheet1.get_all_values() == table
        assert twin.get_lastUpdateTime() == "2026-03-19T08:00:00.000Z"
        assert twin.export(ExportFormat.CSV).decode().split() == [",".join(row) for row in table]
        saved = openpyxl.load_workbook(io.BytesIO(made.export(ExportFormat.EXCEL)))
        assert saved["Copy of Sheet1"]["A2"].value == "A-1"
        client.del_spreadsheet(made.id)
        assert [book.title for book in client.openall()] == ["Spare", "Ledger"]
        for opening in (client.open, client.open_by_key):
            with pytest.raises(gspread.SpreadsheetNotFound):
                opening("Report")

    await to_thread(work)


async def test_formats_are_kept_under_new_values(tab, sheets, key):
    await to_thread(tab.format, "C2:C9", {"numberFormat": {"type": "CURRENCY"}})
    await to_thread(tab.format, "A5:C5", {"textFormat": {"bold": True}})
    await to_thread(tab.append_row, ["A-4", "open", 1200])
    assert await sheets.read_values(key, "A5:C") == [["A-4", "open", "$1,200.00"]]
    asked = {"ranges": "C5", "fields": "sheets.data.rowData.values(userEnteredFormat)"}
    [sheet] = (await to_thread(tab.spreadsheet.fetch_sheet_metadata, asked))["sheets"]
    style = {"textFormat": {"bold": True}}
    style["numberFormat"] = {"type": "CURRENCY", "pattern": "$#,##0.00"}
    assert sheet == {"data": [{"rowData": [{"values": [{"userEnteredFormat": style}]}]}]}


async def test_what_is_unsupported_says_so(tab, client, key):
    for attempt in (
        lambda: tab.spreadsheet.batch_update({"requests": [{"addChart": {}}]}),
        lambda: tab.spreadsheet.export(ExportFormat.PDF),
        lambda: client.import_csv(key, "a,b"),
    ):
        with pytest.raises(gspread.exceptions.APIError, match=r"\[400\].*(uns|Uns|not s)upported"):
            await to_thread(attempt)


async def test_each_door_reads_what_the_others_wrote(office, sheets, key, tab):
    start = len(office.journal)
    await sheets.append_rows(key, "Sheet1", [["by author"]])
    await office.call("sheets_append", spreadsheet="Ledger", values=[["by tool"]])
    await to_thread(tab.append_row, ["by wire"])
    assert [(each.name, each.actor, each.door) for each in office.journal[start:]] == [
        ("google_sheets.append", "author", "ctx"),
        ("google_sheets.append", "agent", "tool"),
        ("google_sheets.append", "agent", "google_sheets"),
    ]
    rows = [["by author"], ["by tool"], ["by wire"]]
    assert await sheets.read_values(key, "A5:A") == rows
    assert (await office.call("sheets_read", spreadsheet=key, range="A5:A"))["values"] == rows
    assert await to_thread(tab.get, "A5:A") == rows


async def test_a_copy_keeps_the_names_that_its_formulas_use(client, sheets, key, tab):
    await to_thread(tab.define_named_range, "A2:A4", "invoices")
    await sheets.update_values(key, "E1", [["=COUNTA(invoices)"]], user_entered=True)
    twin = await to_thread(client.copy, key, "Ledger 2")
    assert await sheets.read_values(twin.id, "E1") == [["3"]]
