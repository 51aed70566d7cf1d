"""Where Google differs from Excel, or from what one would guess."""

from asyncio import to_thread

import pytest
from gspread.exceptions import APIError

DATA = [
    ["Who", "Team", "Amount", "Due"],
    ["Ada", "ops", 30, "2026-03-02"],
    ["bo", "dev", 10, "2026-04-01"],
    ["Cy", "ops", 20, ""],
]
FORMULAS = {
    "SORT(Data!B2:D4,3,FALSE)": "Ada,ops,30|Cy,ops,20|bo,dev,10",
    "SORT(Data!B2:D4,2,TRUE,3,TRUE)": "bo,dev,10|Cy,ops,20|Ada,ops,30",
    "SORT(Data!B2:B,Data!D2:D,FALSE)": "Ada|Cy|bo",
    "SORT(Data!B2:B4)": "Ada|bo|Cy",
    "SORT(Data!E2:E4,1,FALSE)": "2026-04-01|2026-03-02",
    'IFERROR(VLOOKUP("bo",Data!B2:E4,4,FALSE),"")': "2026-04-01",
    'INDEX(Data!E2:E4,MATCH("Ada",Data!B2:B4,0))': "2026-03-02",
    'VLOOKUP("bo",Data!B2:E4,3,FALSE)+46103': "46113",
    "EOMONTH(Data!E2,0)": "2026-03-31",
    "WORKDAY(Data!E2,5)": "2026-03-09",
    "EDATE(Data!E2,1)-Data!E2": "31",
    "MAX(Data!E2:E4)": "2026-04-01",
    "MIN(Data!E:E)": "2026-03-02",
    'MINIFS(Data!E2:E4,Data!D2:D4,">0")': "2026-03-02",
    "LARGE(Data!E2:E4,1)": "2026-04-01",
    "MAX(Data!E2:E4)-MIN(Data!E2:E4)": "30",
    "MAX(46143-Data!D2,0)": "46113",
    "SORT(Data!B2:B4,2,TRUE)": "#VALUE!",
    "SORTN(Data!D2:D4,2,0,1,FALSE)": "30|20",
    'FILTER(Data!B2:B,Data!C2:C="ops",Data!D2:D<25)': "Cy",
    'FILTER(Data!B2:B,Data!E2:E<>"")': "Ada|bo",
    'FILTER(Data!B2:B4,REGEXMATCH(Data!C2:C4,"^d"))': "bo",
    "FILTER(Data!B2:B4,LEN(Data!B2:B4)>2)": "Ada",
    "FILTER(Data!B2:B4,Data!D2:D4>99)": "#N/A",
    'FILTER(Data!B2:B,Data!E2:E="")': "Cy",
    "FILTER(Data!B:B,MONTH(Data!E:E)=4)": "bo",
    "ARRAYFORMULA(UPPER(LEFT(Data!B2:B4,1)))": "A|B|C",
    "ARRAYFORMULA(VLOOKUP(Data!C2:C4,Data!C2:D4,2,FALSE))": "30|10|30",
    "ARRAYFORMULA(COUNTIF(Data!C2:C4,Data!C2:C4))": "2|1|2",
    'SUMPRODUCT(--ISNUMBER(SEARCH("o",Data!C2:C4)))': "2",
    "INDEX(Data!B2:C4,2)": "bo,dev",
    "INDEX(Data!B2:C2,2)": "ops",
    "{Data!B2:B3,Data!D2:D3}": "Ada,30|bo,10",
    'ROUND(2.5)&IFERROR(1/0)&"ROUND(,"': "3ROUND(,",
    'SPLIT("a, b,,07",", ")': "a,b,7",
    'SPLIT("a b, c",", ",FALSE)': "a b,c",
    'JOIN("-",Data!D2:D4,TRUE)': "30-10-20-TRUE",
    'JOIN("-",1/0)': "#DIV/0!",
    "COUNTUNIQUE(Data!C2:C9,1)": "3",
    'REGEXEXTRACT("INV-42","([A-Z]+)-(\\d+)")': "INV,42",
    'REGEXREPLACE("INV-42","(\\d+)","#$1")': "INV-#42",
    "QUERY(Data!B:E,\"select B where C = 'ops' and D > 25\")": "Who|Ada",
    'QUERY(Data!B:E,"SELECT C, SUM(D) GROUP BY C",1)': "Team,sum Amount|dev,10|ops,50",
    "QUERY(Data!B2:E9,\"select count(B) where B <> '' label count(B) ''\")": "3",
    'QUERY(Data!B2:E4,"select B order by D desc limit 1 offset 1",0)': "Cy",
    "QUERY(Data!B2:E4,\"select B, E where E > date '2026-03-15'\")": "bo,2026-04-01",
    "QUERY(Data!B2:E4,\"select B where E is null or not C contains 'p'\")": "bo|Cy",
    "QUERY(Data!B2:E4,\"select B where E < '2027-01-01'\")": "#N/A",
    "QUERY({Data!B2:C4},\"where lower(Col1) like 'a%'\")": "Ada,ops",
    'QUERY(Data!B:E,"select B, sum(D) group by C")': "#VALUE!",
    'QUERY(Data!B:E,"select sum(D) pivot C")': "#VALUE!",
    'QUERY(Data!B:E,"select A")': "#VALUE!",
    'QUERY(Data!B:E,"select B from data")': "#VALUE!",
}


async def test_formulas_take_googles_arguments(sheets, key):
    await sheets.add_tab(key, "Data", [["", *row] for row in DATA], user_entered=True)
    rows = [row for formula in FORMULAS for row in ([f"={formula}"], [], [], [])]
    await sheets.add_tab(key, "Sums", rows, user_entered=True)
    shown = await sheets.read_values(key, "Sums")
    results = {
        formula: "|".join(",".join(row) for row in shown[4 * at : 4 * at + 4] if row)
        for at, formula in enumerate(FORMULAS)
    }
    assert results == FORMULAS


@pytest.mark.parametrize(
    ("searched", "written"),
    [("A1", "A3"), ("Two", "B7"), ("C5:D5", "B7"), ("B2:D4", "B7"), ("A3:G10", "B7"), ("E4", "E4")],
)
async def test_an_append_goes_below_the_last_table_in_its_range(
    sheets, key, http, searched, written
):
    await sheets.add_tab(key, "Two", [["x"] * 3] * 2 + [[]] + [["", "y", "y", "y"]] * 3)
    place = searched if searched == "Two" else f"Two!{searched}"
    path = f"/v4/spreadsheets/{key}/values/{place}:append?valueInputOption=RAW"
    answer = await http("POST", path, json={"values": [["new"]]})
    assert answer.json()["updates"]["updatedRange"] == f"Two!{written}"


@pytest.mark.parametrize(
    ("searched", "written"), [("A1", "A4"), ("A1:B1", "A4"), ("A:B", "A4"), ("E1", "E6")]
)
async def test_an_append_ignores_a_table_beside_its_own(sheets, key, http, searched, written):
    left = [["x", "x", "x"], ["x", "", ""], ["", "", "x"], [""] * 3, [""] * 3]
    rows = [[*row, "", "y"] for row in left]
    await sheets.add_tab(key, "Two", rows + [[], ["z"]] * (searched != "A:B"))
    path = f"/v4/spreadsheets/{key}/values/Two!{searched}:append?valueInputOption=RAW"
    answer = await http("POST", path, json={"values": [["new"] * 3]})
    assert answer.json()["updates"]["updatedRange"].startswith(f"Two!{written}:")


async def test_a_spreadsheet_tells_the_time_in_its_own_zone(sheets, http):
    properties = {"title": "Far", "timeZone": "Pacific/Honolulu"}
    made = (await http("POST", "/v4/spreadsheets", json={"properties": properties})).json()
    assert made["properties"]["timeZone"] == "Pacific/Honolulu"
    await sheets.update_values("Far", "A1", [["=DAY(TODAY())"]], user_entered=True)
    assert await sheets.read_values("Far", "A1") == [["18"]]
    unknown = {"properties": {"timeZone": "Mars/Olympus"}}
    assert (await http("POST", "/v4/spreadsheets", json=unknown)).status_code == 400


async def test_a_name_stands_for_its_range_and_follows_it(tab, sheets, key):
    def work():
        tab.define_named_range("A2:A3", "Invoices")
        tab.insert_row(["A-0"], 2)
        tab.update([['=JOIN("+",invoices)&" Invoices"']], "E1", raw=False)
        tab.duplicate()
        assert [each["name"] for each in tab.spreadsheet.list_named_ranges()] == ["Invoices"]
        return tab.get("Invoices")

    assert await to_thread(work) == [["A-1"], ["A-2"]]
    assert await sheets.read_values(key, "Sheet1!E1") == [["A-1+A-2 Invoices"]]


async def test_pasted_cells_move_and_copied_formulas_follow(tab, sheets, key):
    def work():
        tab.cut_range("B2:C2", "C2")
        tab.update([["=LEN(B2)"]], "E2", raw=False)
        tab.copy_range("E2", "E3:E4")
        tab.copy_range("E3", "F3", paste_type="PASTE_VALUES")
        with pytest.raises(APIError, match="Copy, then clear"):
            tab.cut_range("B3", "G3")

    await to_thread(work)
    assert await sheets.read_values(key, "B2:G3") == [
        ["", "open", "30", "0"],
        ["paid", "10", "", "4", "4"],
    ]


async def test_protections_and_groups_are_kept_until_they_are_deleted(tab):
    def work():
        tab.add_protected_range("A1:C1", warning_only=True)
        tab.add_dimension_group_rows(1, 3)
        [kept] = tab.spreadsheet.list_protected_ranges(tab.id)
        [group] = tab.list_dimension_group_rows()
        assert (kept["range"]["endColumnIndex"], group["range"]["endIndex"]) == (3, 3)
        tab.delete_protected_range(kept["protectedRangeId"])
        tab.delete_dimension_group_rows(1, 3)
        return tab.spreadsheet.list_protected_ranges(tab.id), tab.list_dimension_group_rows()

    assert await to_thread(work) == ([], [])
