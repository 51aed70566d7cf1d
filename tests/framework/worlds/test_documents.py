import time
from datetime import date
from random import Random

import pytest

from dayjob.errors import TaskError
from dayjob.workspace import text_of
from dayjob.worlds import documents, pdf, scan, word, workbook

LETTER = """# Invoice <7> & co
Müller's, £1,200.50 ≥ €3

| Item | Total |
|---|--:|
| **Bolts** | 12,345.60 |

4. fourth
5. fifth
\fOverleaf"""
MAKERS = {
    "a.pdf": lambda: pdf(LETTER),
    "a.docx": lambda: word(LETTER),
    "scan.pdf": lambda: scan(LETTER, Random(1), note="Paid"),
    "a.xlsx": lambda: workbook({"Open": [{"id": "A-1", "due": date(2026, 3, 2)}, {"sum": 5.5}]}),
}


@pytest.mark.parametrize("name", ["a.pdf", "a.docx"])
def test_every_fact_can_be_read_back(name):
    text = " ".join(text_of(name, MAKERS[name]()).split())
    for fact in ("<7> & co", "Müller's, £1,200.50 ≥ €3", "Bolts 12,345.60", "5. fifth", "Overleaf"):
        assert fact in text


def test_a_long_table_keeps_each_figure_whole():
    rows = [f"| {'many words ' * 15} | GB{n:020} |" for n in range(60)]
    text = text_of("a.pdf", pdf("\n".join(["| What | IBAN |", "|-|-|", *rows])))
    assert "[page 2 of" in text
    assert all(f"GB{n:020}" in text for n in range(60))


def test_a_scan_has_pages_and_no_text_and_shows_its_note():
    content = MAKERS["scan.pdf"]()
    text = text_of("scan.pdf", content)
    assert "2 of 2" in text
    assert "Bolts" not in text
    assert content != scan(LETTER, Random(1), note="Void")


def test_a_workbook_takes_its_header_from_mappings():
    lines = text_of("a.xlsx", MAKERS["a.xlsx"]()).splitlines()
    assert lines[1].split() == ["id", "due", "sum"]
    assert lines[2].startswith("A-1\t2026-03-02")


@pytest.mark.parametrize("name", MAKERS)
def test_bytes_do_not_depend_on_the_clock(name, monkeypatch):
    first = MAKERS[name]()
    pdf.cache_clear()
    documents._scan.cache_clear()
    monkeypatch.setattr(time, "time", lambda: 2_000_000_000.0)
    assert MAKERS[name]() == first


@pytest.mark.parametrize(
    ("markdown", "cause"),
    [("Łukasz", "cannot show 'Ł'"), ("![](a.png)", "image"), (f"|{'W' * 90}|\n|-|", "too wide")],
)
def test_what_a_page_would_lose_is_refused(markdown, cause):
    with pytest.raises(TaskError, match=cause):
        pdf(markdown)
