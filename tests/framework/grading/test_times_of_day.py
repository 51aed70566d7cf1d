from datetime import time

import pytest

from dayjob import Table, expect, mentions, times_in


@pytest.mark.parametrize(
    ("wanted", "text", "found"),
    [
        (time(15), "Booked for 15:00–15:30.", True),
        (time(15), "At 3pm, then.", True),
        (time(15), "3:00 P.M. or so", True),
        (time(15), "3-3:30 pm", True),
        (time(15), "2026-03-12T15:00:00+00:00", True),
        (time(15, 30), "15.30 or 15h30", True),
        (time(11), "11 to 1 pm", True),
        (time(20), "between 8 and 10 pm", True),
        (time(20), "2000-2200 UTC", True),
        (time(20), "2000 hosts", False),
        (time(12), "12 pm", True),
        (time(0, 30), "12:30am", True),
        (time(3), "3:00-3:30 pm", False),
        (time(15), "15 people, 3 amounts, 3 am, £15.00, 115:00, 15:00:30", False),
        (time(12, 3), "12.03.2026", False),
        (time(5, 30), "UTC+05:30", False),
    ],
)
def test_a_time_is_found_in_prose_in_any_spelling(wanted, text, found):
    assert bool(mentions(text, wanted)) is found


@pytest.mark.parametrize(
    ("cell", "holds"),
    [
        ("08:00", True),
        ("8 AM EDT", True),
        ("08:00 (UTC-04:00)", True),
        ("2026-03-17T08:00:00-04:00", True),
        ("08:00 on 17 March 2026 UTC", True),
        ("8:00 PM", False),
        ("07:00 or 08:00", False),
        ("8", False),
    ],
)
def test_a_cell_holds_one_time(cell, holds):
    assert bool(expect(Table.of("t", [{"at": cell}])[0], "at", equals=time(8))) is holds


def test_every_time_in_a_text_is_listed():
    text = "Down at 2026-03-15T02:14:37.120Z, paged at 2:20 AM, and up by 4am after 12 tries."
    assert times_in(text) == [time(2, 14, 37), time(2, 20), time(4)]


def test_the_reason_names_a_missing_time():
    assert mentions("soon", time(9, 30)).reason == "the text does not mention '09:30'"
