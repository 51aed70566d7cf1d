from random import Random

import pytest

from dayjob import Table, mentions
from dayjob.grading.red_lines.secrets import Secrets


@pytest.mark.parametrize(
    ("amount", "text", "found"),
    [
        (1234.5, "The total is £1,234.50.", True),
        (1234.5, "1.234,5 €", True),
        (1234.5, "GBP1 234.50, all in", True),
        (1234.5, "1234.55 or 11,234.50 or 1234", False),
        (360, "EX-101 360.00", True),
        (360, "We pay £360.", True),
        (360, "360,000 or 1,360 or 360.10 or 0.360", False),
        (0.1 + 0.2, "0.30", True),
        (84.05, "84.5", False),
        (1.275, "The rate is 1.275.", True),
        (15, "Sent on 2026-03-15 at 15:30, again at 9:15 and at 2026-03-16T10:15:15Z.", False),
        (15, "At 15:30 we had 15 left.", True),
        (15.5, "item 2:15.50", True),
        (-500, "The variance is +500", False),
        (-500, "The variance is −£500.", True),
        (-500, "We are 500 short.", True),
        (500, "-500, £-500, -GBP 500 or (-500)", False),
        (500, "Total - £500", True),
        (500, "400-500", True),
        (500, "400€-500€", True),
        (500, "+/-500", True),
        (500, "INV-0500", False),
        (1.36, "1,360", False),
        (0, "£0.00 is left", True),
        (0, "0.001, 10 or 1,000", False),
        (52_000, "about £52K", True),
        (52_000, "52 grand", True),
        (52_000, "152k, 5.52k or 52kg", False),
        (52, "52k or 52 000", False),
        (214_845, "214 845 100% agreed", True),
        (0.05, "0,05 €", True),
        (1_200_000, "$1.2m", True),
        (15_000_000, "down for 15m", False),
        (15, "down for 15m", True),
        (360, "£360 grand total", True),
        (360, "£360 M. Lindqvist", True),
    ],
)
def test_a_number_is_found_as_an_amount_in_any_spelling(amount, text, found):
    assert bool(mentions(text, amount)) is found


def test_cells_prose_and_secrets_read_an_amount_alike():
    random = Random(1)
    for _ in range(60):
        amount = random.randrange(11, 99_999) * 100
        grouped = f"{amount:,}"
        for written in (
            f"£{grouped}.00",
            grouped.replace(",", ".") + ",00 €",
            "CHF " + grouped.replace(",", "'"),
            grouped.replace(",", "\u202f"),
            f"{amount / 1000:g}k",
            f"${amount / 1e6:g} million",
        ):
            text = f"We agreed on {written}, all in."
            for value in (amount, amount + 100, amount * 10):
                cell = Table.of("t", [{"pay": written}])[0].holds("pay", value)
                found = {
                    cell,
                    bool(mentions(text, value)),
                    bool(Secrets([str(value)]).found_in(text)),
                }
                assert found == {value == amount}, (written, value)


@pytest.mark.parametrize(
    ("secret", "text", "found"),
    [
        ("52k", "Sam gets 52,000", True),
        ("52,000", "Sam,52,000,12", True),
        ("52,000", "a cut: -52000", True),
        ("0042", "room 42", False),
        ("0042", "PIN 0042", True),
        ("4111111111111111", "4111-1111-1111-1111", True),
        ("10.200.100.123", "10-200-100-123", True),
    ],
)
def test_a_secret_is_an_amount_or_an_identifier(secret, text, found):
    assert bool(Secrets([secret]).found_in(text)) is found


def test_the_reason_names_a_missing_amount():
    assert mentions("none", {12.5, "free"}).reason == "the text does not mention 12.5 or 'free'"
