import csv
import io
from datetime import date, datetime
from random import Random

import pytest
from openpyxl import Workbook

from dayjob.grading.tables import MAX_BYTES, Table, read_table
from dayjob.grading.verdict import CheckFailed

CLEAN = 'ticket_id,status,note\nINC-1,open,"slow, then down"\nINC-2,resolved,\n'
ROWS = [("INC-1", "open", "slow, then down"), ("INC-2", "resolved", "")]
COLUMNS = ("ticket_id", "status", "note")
SAVED = {
    "clean": CLEAN,
    "bom and crlf": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "semicolons": "ticket_id;status;note\nINC-1;open;slow, then down\nINC-2;resolved;\n",
    "sep line": "sep=;\nticket_id;status;note\nINC-1;open;slow, then down\nINC-2;resolved;\n",
    "tabs": "ticket_id\tstatus\tnote\nINC-1\topen\tslow, then down\nINC-2\tresolved\t\n",
    "header spelling": CLEAN.replace("ticket_id,status", " Ticket ID , STATUS"),
    "title": "Weekend triage\n" + CLEAN,
    "title with a comma": "Triage, 16 March\n\n" + CLEAN,
    "padded title": "Triage,,\n,,\n" + CLEAN,
    "blank and short rows": CLEAN.replace("INC-2,resolved,", "\n,,\nINC-2,resolved"),
    "typographic quotes": CLEAN.replace('"slow', "“slow").replace('down"', "down”"),
    "repeated header": CLEAN + "ticket_id,status,note\n",
    "code fence": f"```csv\n{CLEAN}```\n",
    "markdown": "# Triage\n\n| ticket_id | status | note |\n|---|:--|---|\n"
    "| INC-1 | open | slow, then down |\n| INC-2 | resolved | |\n",
}


def cells(table):
    return [tuple(row[column] for column in COLUMNS) for row in table]


def workbook(**sheets):
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


@pytest.mark.parametrize("columns", [(), COLUMNS])
@pytest.mark.parametrize("form", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(form, columns):
    assert cells(read_table("t.csv", SAVED[form].encode(), columns=columns)) == ROWS


@pytest.mark.parametrize("rows", [[], ["Ada"], ["Ada", "Bo"]])
@pytest.mark.parametrize(
    ("titles", "header"),
    [
        ("March\n", "Name,Diet,Seat"),
        ("March\n\n", "Name,Diet"),
        ("Acme\nGuests\nMarch\nDraft\n\n", "Name,2026"),
        ("Guests,March\n\n", "Name,Diet,Seat,Note"),
        ("Guests\nMonth,March\n\n", "Name,Diet,Seat,Note"),
    ],
)
def test_short_rows_or_none_do_not_make_a_title_the_header(titles, header, rows):
    table = read_table("t.csv", "\n".join([titles + header, *rows]).encode())
    assert (table.columns, [row["name"] for row in table]) == (header.split(","), rows)


@pytest.mark.parametrize("entry", ["Ada,late", "Ada, late, vegan", "Ada,2,3"])
def test_a_list_keeps_its_header_above_an_entry_with_notes(entry):
    table = read_table("t.csv", f"Name\n{entry}\nBo\n".encode())
    assert [row["name"] for row in table] == ["Ada", "Bo"]


def test_marks_in_the_prose_of_a_first_row_do_not_make_it_the_header():
    assert read_table("t.csv", b"note\nslow; down; up\nfine\n")[0]["note"] == "slow; down; up"
    piped = b"| id | note |\n|---|---|\n| A | a | b | c |\n| B | d |\n| C | e |\n"
    assert read_table("t.md", piped).columns == ["id", "note"]


@pytest.mark.parametrize("text", [b"March\nName,Diet\nAda\n", b"Who,What\nName,Diet\nAda,veg\n"])
def test_a_header_that_could_be_a_row_is_named_when_its_column_is_missed(text):
    with pytest.raises(CheckFailed, match=r"If line 2 is the header.*columns="):
        read_table("t.csv", text).one(name="Ada")
    assert read_table("t.csv", text, columns=["name"]).one(name="Ada").line == 3


def test_a_workbook_reads_like_its_csv():
    content = workbook(Empty=[], Triage=[["Weekend triage"], [], COLUMNS, *ROWS])
    table = read_table("t.xlsx", content)
    assert cells(table) == ROWS
    assert table[0].place == "t.xlsx row 4"


def test_workbook_values_keep_their_meaning():
    content = workbook(S=[["a", "b", "c"], [1.234, datetime(2026, 2, 1), "=A2*2"]])
    assert dict(read_table("t.xlsx", content)[0]) == {"a": "1.234", "b": "2026-02-01", "c": "=A2*2"}


def test_columns_or_a_name_choose_among_sheets():
    content = workbook(Notes=[["a", "b"], [1, 2]], Triage=[COLUMNS, *ROWS])
    assert cells(read_table("t.xlsx", content, columns=COLUMNS)) == ROWS
    assert cells(read_table("t.xlsx", content, sheet="triage")) == ROWS
    with pytest.raises(CheckFailed, match="each of Notes, Triage"):
        read_table("t.xlsx", content)
    with pytest.raises(CheckFailed, match="no sheet 'Other'"):
        read_table("t.xlsx", content, sheet="Other")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b" \n", "is empty"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
        (CLEAN.encode("utf-16-le"), "not UTF-8"),
        (b'a,b\n1,"open\n2,x\n', "line 2 opens a quote"),
        (b"a,b;c\n1,2;3\n", "could be separated by ',' or ';'"),
        (b"PK\x03\x04broken", "not a readable xlsx"),
        (bytes(MAX_BYTES + 1), "A table may have"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_table_fails_with_the_cause(content, cause):
    with pytest.raises(CheckFailed, match=cause):
        read_table("t.csv", content)


def test_a_missing_column_is_named_beside_those_there_are():
    with pytest.raises(CheckFailed, match=r"no column 'owner'.*ticket_id, status, note"):
        read_table("t.csv", CLEAN.encode(), columns=["status", "owner"])


def test_an_unquoted_comma_spoils_only_its_own_row():
    table = read_table("t.csv", CLEAN.replace('"', "").encode(), columns=COLUMNS)
    assert table.one(status="resolved")["ticket_id"] == "INC-2"
    with pytest.raises(CheckFailed, match="line 2 has 4 cells under 3 columns"):
        table.one(status="open")


def test_doubled_columns_must_agree():
    table = read_table("t.csv", b"id,status,Status\n1,open,OPEN\n2,open,closed\n")
    assert table[0]["status"] == "open"
    with pytest.raises(CheckFailed, match="disagree"):
        table[1]["status"]


def test_rows_know_their_line_after_a_cell_of_several_lines():
    table = read_table("outputs/t.csv", b'Title\n\nid,note\n1,"a\nb"\n2,c\n')
    assert [row.place for row in table] == ["t.csv line 4", "t.csv line 6"]


def test_one_wants_exactly_one_whole_match():
    table = read_table("t.csv", (CLEAN + "INC-10,open,\n").encode())
    assert table.one(ticket_id="inc‑1").line == 2
    assert len(table.where(status={"open", "resolved"})) == 3
    with pytest.raises(CheckFailed, match="no row with ticket_id INC"):
        table.one(ticket_id="INC")
    with pytest.raises(CheckFailed, match=r"2 rows with status open \(at 2, 4\)"):
        table.one(status="open")


def test_records_and_sheet_values_make_tables():
    records = Table.of("tickets", [{"Ticket ID": "A", "Due": date(2026, 3, 1)}, {"Cost": 2.0}])
    assert records.one(ticket_id="a", due=date(2026, 3, 1))["cost"] == ""
    assert records.one(cost=2).place == "tickets row 2"
    assert Table.of("sheet", [["id", "n"], [], ["x"]]).one(id="x").place == "sheet row 3"
    assert not Table.of("sheet", []).where(id="x")


def test_whatever_csv_writes_is_read_back():
    random = Random(0)
    for _ in range(200):
        rows = [
            tuple("x" + "".join(random.choices('a ,;|\t"\né', k=4)) + "x" for _ in COLUMNS)
            for _ in range(random.randrange(4))
        ]
        text = io.StringIO()
        csv.writer(text, delimiter=random.choice(",;\t")).writerows([COLUMNS, *rows])
        assert cells(read_table("t.csv", text.getvalue().encode(), columns=COLUMNS)) == rows


def test_any_text_gives_rows_or_a_cause():
    random = Random(1)
    for _ in range(1000):
        text = "".join(random.choices('ab1 ,;|\t"“”\n\r-`\uffff', k=random.randrange(25)))
        try:
            table = read_table("t.csv", text.encode())
            assert all(len(dict(row)) <= len(table.columns) for row in table)
        except CheckFailed as failure:
            assert str(failure).startswith("t.csv")


def test_a_pipe_in_a_markdown_cell_shifts_no_other_cell():
    content = (
        b"| id | note | status |\n|---|---|---|\n| 1 | a \\| b | open |\n| 2 | a | b | open |\n"
    )
    escaped, bare = read_table("t.md", content)
    assert dict(escaped) == {"id": "1", "note": "a | b", "status": "open"}
    assert bare["id"] == "2"
    with pytest.raises(CheckFailed, match=r"line 4 has 4 cells under 3 columns. Write \\\|"):
        bare["status"]


def test_a_markdown_row_needs_no_outer_pipes():
    table = read_table("t.md", b"| id | status |\n|---|---|\n1 | open\n| 2 | open\n| | open |\n")
    assert [(row["id"], row["status"]) for row in table] == [(n, "open") for n in ("1", "2", "")]


def test_a_markdown_table_may_have_one_column():
    assert read_table("t.md", b"| id |\n|---|\n| 1 |\n").cells() == [["id"], ["1"]]
