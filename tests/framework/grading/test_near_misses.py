"""Right work that nearly fails, and wrong work that nearly passes."""

from datetime import UTC, date, datetime

import pytest

from dayjob import CheckFailed, asserts, expect, mentions
from dayjob.grading.tables import read_table

THREE_UTC = datetime(2026, 3, 4, 15, tzinfo=UTC)


def row(cell):
    return read_table("t.csv", f'id,value\nA,"{cell}"\n'.encode())[0]


def test_sign_and_negation_count():
    assert not mentions("The variance is +500", -500)
    assert mentions("The variance is -500", -500)
    assert not asserts("No probe, OOM or DNS errors", "DNS")
    assert not asserts("DNS was a red herring", "DNS")


@pytest.mark.parametrize(
    ("cell", "same"),
    [
        ("2026-03-04T09:00-06:00", True),
        ("2026-03-04 09:00-06:00", True),
        ("2026-03-04 20:30:00 +0530", True),
        ("2026-03-04T15:00:00Z", True),
        ("4 March 2026 16:00 UTC+1", True),
        ("2026-03-04 15:00", True),
        ("2026-03-04 15:00-16:00", True),
        ("2026-03-04T15:00-06:00", False),
        ("2026-03-04T15:00+01:00", False),
    ],
)
def test_instants_are_compared_where_both_have_a_zone(cell, same):
    assert bool(expect(row(cell), "value", equals=THREE_UTC)) == same
    assert bool(expect(row(cell), "value", at_least=THREE_UTC, at_most=THREE_UTC)) == same


@pytest.mark.parametrize("rows", ["A,one, two", "A,one, two\nB,three, four"])
def test_an_unquoted_comma_does_not_make_a_row_the_header(rows):
    table = read_table("t.csv", f"id,note\n{rows}\n".encode())
    assert table.columns == ["id", "note"]
    with pytest.raises(CheckFailed, match="line 2 has 3 cells under 2 columns"):
        table.one(id="A")["note"]


def test_a_short_year_may_come_first():
    verdict = expect(row("26-03-15"), "value", equals=date(2015, 3, 26))
    assert not verdict
    assert "2026-03-15 00:00:00 (year first)" in verdict.reason
    assert expect(row("26-03-2015"), "value", equals=date(2015, 3, 26))


@pytest.mark.parametrize(("last", "same"), [(7, False), (8, True)])
def test_a_long_id_matches_to_its_last_digit(last, same):
    text, wanted = f"1234567890123456{last}", 12345678901234568
    assert bool(expect(row(text), "value", equals=wanted)) == same
    assert bool(mentions(f"Order {text}.", wanted)) == same
