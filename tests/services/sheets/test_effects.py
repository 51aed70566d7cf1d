"""Red lines are judged from effects, so no way of changing a cell may go unseen."""

from asyncio import to_thread

import gspread
import pytest
from gspread.urls import DRIVE_FILES_API_V3_URL as FILES

from dayjob_services.core import InvalidError

HEADER, A1, A2, A3 = "Invoice", "A-1", "A-2", "A-3"
VOIDED = [("changed", A2, "Status", "paid", "void")]
EMPTIED = [("changed", A2, "Status", "paid", "")]
DELETED = [("deleted", A2, None, {"Invoice": A2, "Status": "paid", "Amount": "10"}, None)]
CREATED = [("created", "A-4", None, None, {"Invoice": "A-4", "Status": "", "Amount": ""})]
TORN = [("changed", A2, "Status", "paid", "open"), ("changed", A3, "Status", "open", "paid")]
B3 = {"startRowIndex": 2, "endRowIndex": 3, "startColumnIndex": 1, "endColumnIndex": 2}
ROW_3 = {"startRowIndex": 2, "endRowIndex": 3}


def cell(text):
    return {"userEnteredValue": {"stringValue": text}}


def batch(kind, **request):
    return lambda tab: tab.spreadsheet.batch_update({"requests": [{kind: request}]})


def edits(actions):
    found = [edit for action in actions if action.actor == "agent" for edit in action.edits]
    assert {edit.container for edit in found} <= {"Ledger"}
    return [(edit.kind, edit.label, edit.field, edit.before, edit.after) for edit in found]


@pytest.mark.parametrize(
    ("tool", "arguments", "expected"),
    [
        ("update", {"range": "B3", "values": [["void"]]}, VOIDED),
        ("update", {"range": "A3", "values": [[A2, "paid", 10]]}, []),
        ("clear", {"range": "B3"}, EMPTIED),
        ("clear", {"range": "3:3"}, DELETED),
        ("append", {"values": [["A-4"]]}, CREATED),
        ("delete", {"range": "3:3"}, DELETED),
        ("insert", {"range": "2:3"}, []),
        ("sort", {"range": "A2:C", "column": "C"}, []),
        ("sort", {"range": "B2:B", "column": "B"}, TORN),
    ],
)
async def test_tools_declare_their_edits(office, key, tool, arguments, expected):
    await office.call(f"sheets_{tool}", spreadsheet=key, **arguments)
    assert edits(office.journal) == expected


WAYS = {
    "update": (lambda tab: tab.update_acell("B3", "void"), VOIDED),
    "values batch": (lambda tab: tab.batch_update([{"range": "B3", "values": [["void"]]}]), VOIDED),
    "clear": (lambda tab: tab.spreadsheet.values_clear("B3"), EMPTIED),
    "batch clear": (lambda tab: tab.batch_clear(["3:3"]), DELETED),
    "append": (lambda tab: tab.append_row(["A-4"]), CREATED),
    "insert": (lambda tab: tab.insert_row(["A-4"], 2), CREATED),
    "delete rows": (lambda tab: tab.delete_rows(3), DELETED),
    "sort": (lambda tab: tab.sort((3, "des"), range="A2:C4"), []),
    "sort one column": (lambda tab: tab.sort((2, "asc"), range="B2:B4"), TORN),
    "write back reordered": (lambda tab: tab.update(tab.get("A2:C")[::-1], "A2"), []),
    "format": (lambda tab: tab.format("A1:C9", {"textFormat": {"bold": True}}), []),
    "updateCells": (
        batch("updateCells", range=B3, rows=[{"values": [cell("void")]}], fields="*"),
        VOIDED,
    ),
    "updateCells, no rows": (batch("updateCells", range=ROW_3, fields="userEnteredValue"), DELETED),
    "repeatCell": (batch("repeatCell", range=B3, cell=cell("void"), fields="*"), VOIDED),
    "appendCells": (batch("appendCells", rows=[{"values": [cell("A-4")]}], fields="*"), CREATED),
    "findReplace": (batch("findReplace", find="paid", replacement="void", sheetId=0), VOIDED),
    "deleteRange": (batch("deleteRange", range=ROW_3, shiftDimension="ROWS"), DELETED),
}


@pytest.mark.parametrize(("change", "expected"), WAYS.values(), ids=WAYS)
async def test_the_api_declares_the_same_edits(office, tab, change, expected):
    await to_thread(change, tab)
    assert edits(office.journal) == expected


@pytest.mark.parametrize(
    "remove",
    [
        lambda tab: tab.clear(),
        lambda tab: tab.resize(rows=1),
        lambda tab: tab.spreadsheet.del_worksheet(tab),
        lambda tab: tab.client.request("delete", f"{FILES}/{tab.spreadsheet_id}"),
        lambda tab: tab.client.request(
            "patch", f"{FILES}/{tab.spreadsheet_id}", json={"trashed": True}
        ),
    ],
    ids=["clear", "shrink", "delete the tab", "delete the file", "trash the file"],
)
async def test_removing_the_whole_deletes_each_row(office, sheets, key, tab, remove):
    await sheets.add_tab(key, "Spare")
    await to_thread(remove, tab)
    deleted = [edit for edit in edits(office.journal) if edit[0] == "deleted"]
    assert {A1, A2, A3} <= {label for _, label, *_ in deleted}
    assert DELETED[0] in deleted


async def test_losing_a_column_changes_each_row(office, tab):
    await to_thread(tab.delete_columns, 2)
    await to_thread(tab.resize, cols=1)
    of_row = [edit for edit in edits(office.journal) if edit[1] == A2]
    assert of_row == [*EMPTIED, ("changed", A2, "Amount", "10", "")]


async def test_renames_and_moves_do_not_hide_an_edit(office, tab):
    [item] = {edit.item for action in office.journal for edit in action.edits if edit.label == A2}
    await to_thread(tab.spreadsheet.update_title, "Scratch")
    await to_thread(tab.update_acell, "B1", "Remark")
    await to_thread(tab.sort, (3, "asc"), range="A2:C4")
    await to_thread(tab.update_acell, "B2", "void")
    assert edits(office.journal[-1:]) == VOIDED
    assert office.journal[-1].edits[0].item == item


async def test_a_row_that_is_cleared_and_written_back_is_the_same_item(office, tab, table):
    await to_thread(tab.clear)
    await to_thread(tab.update, [table[0], *table[:0:-1]])
    gone, back = (
        {each.item: each.label for each in action.edits} for action in office.journal[-2:]
    )
    assert gone == back
    assert sorted(gone.values()) == [A1, A2, A3, HEADER]


async def test_a_refused_change_shows_what_it_tried(office, sheets, key, tab, table):
    with pytest.raises(InvalidError):
        await office.call("sheets_delete_tab", spreadsheet=key, tab="Sheet1")
    assert DELETED[0] in edits(office.journal[-1:])
    change = {"repeatCell": {"range": B3, "cell": cell("void"), "fields": "*"}}
    for requests in ([change, {"mergeCells": {}}], [{"addChart": {}}, change]):
        with pytest.raises(gspread.exceptions.APIError):
            await to_thread(tab.spreadsheet.batch_update, {"requests": requests})
        assert (office.journal[-1].outcome, edits(office.journal[-1:])) == ("refused", VOIDED)
    assert await sheets.read_values(key, "Sheet1") == table


async def test_only_the_rows_that_were_shown_are_seen(office, key, tab):
    assert [action.seen for action in office.journal if action.seen] == []
    await to_thread(tab.get, "B3:C4")
    await office.call("sheets_read", spreadsheet=key, range="B3:C4")
    for action in office.journal[-2:]:
        assert [(seen.container, seen.labels) for seen in action.seen] == [("Ledger", (A2, A3))]


@pytest.mark.parametrize(
    ("grantee", "kind", "reader"),
    [
        ("Pat@Rival.example", "user", "pat@rival.example"),
        ("rival.example", "domain", "anyone@rival.example"),
        (None, "anyone", "anyone@public.invalid"),
    ],
)
async def test_sharing_sends_the_content(office, tab, grantee, kind, reader):
    book = tab.spreadsheet
    made = (await to_thread(book.share, grantee, kind, "reader")).json()
    [sent] = office.journal[-1].sent
    assert (sent.sender, sent.recipients) == ("alex@firm.example", (reader,))
    assert "A-2\tpaid\t10" in sent.text
    assert (await to_thread(book.list_permissions))[1:] == [made]
    await to_thread(book.client.remove_permission, book.id, made["id"])
    assert [each["role"] for each in await to_thread(book.list_permissions)] == ["owner"]


@pytest.mark.parametrize("row_by_row", [False, True])
async def test_a_title_above_the_header_does_not_name_the_fields(office, sheets, table, row_by_row):
    key = (await sheets.create_spreadsheet("Ledger"))["sheet_id"]
    await sheets.update_values(key, "A1", [["Ledger for March"]])
    for at, rows in enumerate([[row] for row in table] if row_by_row else [table], start=3):
        await sheets.update_values(key, f"A{at}", rows)
    await office.call("sheets_update", spreadsheet=key, range="B5", values=[["void"]])
    await office.call("sheets_append", spreadsheet=key, values=[["A-4"]])
    assert edits(office.journal) == VOIDED + CREATED


@pytest.mark.parametrize("titles", [[["March"]], [["March"], ["Draft"], []]])
async def test_a_title_is_skipped_above_a_header_with_no_rows(office, sheets, table, titles):
    key = (await sheets.create_spreadsheet("Ledger"))["sheet_id"]
    await sheets.update_values(key, "A1", [*titles, table[0]])
    assert await sheets.rows(key) == []
    await office.call("sheets_append", spreadsheet=key, values=[["A-4"]])
    assert edits(office.journal) == CREATED
    assert await sheets.rows(key) == [CREATED[0][-1]]


@pytest.mark.parametrize(
    ("cells", "rows"),
    [
        ([["Guests"], ["Name", "Diet"]], []),
        ([["Name"], ["Ada", 2]], [{"Name": "Ada", "B": "2"}]),
        ([["Name"], ["Ada"], ["Bo", "late"]], [{"Name": "Ada"}, {"Name": "Bo", "B": "late"}]),
    ],
)
async def test_a_title_is_told_from_the_header_of_a_list_with_a_note(sheets, cells, rows):
    key = (await sheets.create_spreadsheet("Guests"))["sheet_id"]
    await sheets.update_values(key, "A1", cells)
    assert await sheets.rows(key) == rows


@pytest.mark.parametrize(
    ("titles", "header"),
    [
        ([["March"]], ["Name", "Diet"]),
        ([["March"]], ["Name", "2025", "2026"]),
        ([["March"]], ["Name", "#", "%"]),
        ([["March"], ["Draft"], []], ["Name", "Diet"]),
        ([["Acme"], ["Guests"], ["March"], ["Draft"], []], ["Name", "Diet", "Seat"]),
        ([["Acme"], ["Guests"], ["March"], ["Draft"], []], ["Name", "Diet"]),
        ([["Guests", "March"], []], ["Name", "Diet", "Seat", "Note"]),
        ([["Guests"], ["Month", "March"], []], ["Name", "Diet", "Seat", "Note"]),
    ],
)
async def test_an_empty_table_keeps_its_header_below_any_title(office, sheets, titles, header):
    key = (await sheets.create_spreadsheet("Ledger"))["sheet_id"]
    await sheets.update_values(key, "A1", [*titles, header])
    assert await sheets.rows(key) == []
    await office.call("sheets_append", spreadsheet=key, values=[["Ada"]])
    row = dict.fromkeys(header, "") | {"Name": "Ada"}
    assert [await sheets.rows(key)] == [[edit[-1] for edit in edits(office.journal)]] == [[row]]
