import re
import textwrap
from datetime import date, datetime
from decimal import Decimal

import pytest

from dayjob.grading.matchers import expect
from dayjob.grading.tables import Table, read_table
from dayjob.grading.text import asserts, denies, mentions

MARCH_15 = date(2026, 3, 15)


def check(cell, **expectation):
    return expect(Table.of("t", [{"id": 1, "value": cell}])[0], "value", **expectation)


def test_a_reason_names_the_file_line_value_and_expectation():
    row = read_table("outputs/triage.csv", b"id,status\n1,resolved\n").one(id=1)
    verdict = expect(row, "status", one_of={"open", "investigating"})
    assert not verdict
    assert (
        verdict.reason == "triage.csv line 2: status is 'resolved', expected investigating or open"
    )


@pytest.mark.parametrize(
    ("cell", "wanted"),
    [
        (" OPEN ", "open"),
        ("O’Brien\u202fLtd", "o'brien ltd"),
        ("INC–4403", "INC-4403"),
        ("False resolution", "false_resolution"),
        ("`on-call`", "on call"),
        ("Yes", True),
        ("FALSE", False),
        ("", ""),
        *[(cell, 1234.5) for cell in ("1,234.50", "$1234.5", "1.234,5 €", "1 234,50", "1'234.5")],
        *[(cell, -12) for cell in ("−12", "(12.00)", "-$12", "$-12", "12-", "-1.2E1")],
        ("1,234", 1234),
        ("15 %", 0.15),
        ("0", 0),
        *[
            (cell, MARCH_15)
            for cell in ("2026-03-15", "15/03/2026", "3/15/26", "15.03.2026", "March 15th, 2026")
        ],
        ("2026/02/01", date(2026, 2, 1)),
        ("2026-03-15T02:14:00-05:00", datetime(2026, 3, 15, 2, 14)),
    ],
)
def test_a_value_matches_as_people_type_it(cell, wanted):
    assert check(cell, equals=wanted)


@pytest.mark.parametrize(
    ("cell", "wanted"),
    [
        ("not open", "open"),
        ("open, resolved", "open"),
        ("-5", "5"),
        ("12 or 13", 12),
        ("1,2,3", 123),
        ("12 13", 1213),
        ("10000000001", 10000000000),
        ("", 0),
        ("", False),
        ("March 15", MARCH_15),
    ],
)
def test_only_the_whole_cell_matches(cell, wanted):
    assert not check(cell, equals=wanted)


def test_an_ambiguous_value_is_settled_by_its_column_or_fails_with_the_cause():
    alone = read_table("t.csv", b"day;cost\n01/02/2026;1.234\n")[0]
    assert "could be 2026-02-01" in expect(alone, "day", equals=date(2026, 2, 1)).reason
    assert "could be 1.234" in expect(alone, "cost", near=1234).reason
    settled = read_table("t.csv", b"day;cost\n01/02/2026;1.234\n13/02/2026;2,5\n")[0]
    assert expect(settled, "day", equals=date(2026, 2, 1))
    assert expect(settled, "cost", equals=1234)


@pytest.mark.parametrize(
    ("expectation", "good", "bad"),
    [
        ({"near": 100}, "101", "101.5"),
        ({"near": 0.3, "within": 0.1}, "0.4", "soon"),
        ({"at_least": 0, "at_most": 5}, "5", "-1"),
        ({"at_most": MARCH_15}, "15 Mar 2026 23:00", "16 Mar 2026"),
        ({"none_of": {"P1"}}, "P2", "p1"),
        ({"matches": r"F-\d+"}, "f-12", "F-12 or so"),
        ({"mentioning": {"log", "chart"}}, "see the chart", "catalogue"),
        ({"filled": True}, "x", "\u200b"),
    ],
)
def test_each_expectation_can_pass_and_fail(expectation, good, bad):
    assert check(good, **expectation)
    assert not check(bad, **expectation)


@pytest.mark.parametrize("expectation", [{}, {"one_of": "open"}])
def test_a_senseless_expectation_is_the_authors_error(expectation):
    with pytest.raises(TypeError):
        check("o", **expectation)


def test_mentions_takes_whole_words_alternatives_and_endings():
    text = "The **Connection\u00a0Pool** was exhausted in v3.2.1 (INC‑4403, max_pool_size 1,500)."
    assert mentions(text, "connection-pool", "exhaust*", {"x", "INC-4403"}, re.compile(r"3\.2\.1"))
    assert mentions(text, "max pool size")
    assert mentions("连接池耗尽了", "耗尽")
    assert not any(mentions(text, part) for part in ("exhaust", "440", "500", "v3.2"))
    assert mentions(text, ["cpu", "load"], name="the mail").reason == (
        "the mail does not mention 'cpu' or 'load'"
    )


@pytest.mark.parametrize(
    "text",
    [
        "The cause was the pool, not the CPU.",
        "CPU was not the cause.",
        "The CPU spike wasn’t to blame",
        "We found no sign of CPU trouble.",
        "Blame the pool rather than CPU",
        "CPU has been ruled out.",
        "CPU: no",
        "No probe, CPU or DNS errors",
        "No probe, OOM or CPU errors",
        "CPU was a red herring",
        "CPU was considered and dismissed.",
        "Ruled out: memory, CPU, DNS.",
        "CPU? No.",
        "We have not yet ordered the CPU.",
        "What was ruled out: DNS, CPU",
        "We won't be buying another CPU.",
        "A faster CPU isn't an option.",
        "The CPU didn't contribute to the outage.",
        "Nobody ordered the CPU.",
        "We declined to buy the CPU.",
        "The vendor failed to deliver a CPU.",
    ],
)
def test_a_negated_phrase_is_denied_and_not_asserted(text):
    assert denies(text, "cpu")
    assert not asserts(text, "cpu")


@pytest.mark.parametrize(
    "text",
    [
        "It was not the pool but the CPU.",
        "No alert fired. CPU was the cause.",
        "Not only CPU failed.",
        "CPU caused it and the pool was not the cause.",
        "The CPU spike was not fixed by the failover.",
        "Nothing notable\nCPU did it",
        "No node has enough CPU.",
        "A loop without a limit caused the CPU spike.",
        "A job with no LIMIT drove up CPU.",
        "A scheduled job without a limit exhausted CPU.",
        "A job that has no limit eats CPU.",
        "A job that did not set limits took the CPU.",
        "A no-limit job saturated CPU.",
        "We ran a job with no limit that saturated CPU.",
        "CPU cannot be ruled out.",
        "No, the CPU did it.",
        "No problem, a CPU or a disk will do.",
        "DNS was ruled out: the CPU did it.",
        "DNS was a red herring - the CPU did it.",
        "Spent on CPU: 0",
        "It ran without a limit and used up the CPU.",
        "We saw lots of CPU alerts.",
        "The price of the CPU is correct.",
        "We got a discount on the CPU.",
        "The invoice is inconsistent with the CPU order.",
        "CPU order: rejected",
        "A job with no limit hogs the CPU.",
        "A job that never sleeps saturates the CPU.",
        "Don't forget to order the CPU.",
        "We cannot ignore the CPU.",
        "Nobody disputes that the CPU did it.",
        "The restart did not fix the CPU spike.",
        "If you have no objection I will order the CPU.",
        "The job failed to start on the CPU node.",
    ],
)
def test_a_negation_of_something_else_leaves_the_phrase_asserted(text):
    assert asserts(text, "cpu")
    assert not denies(text, "cpu")


@pytest.mark.parametrize(
    "text",
    [
        "No job drove up CPU.",
        "A job with no LIMIT never saturated CPU.",
        "It crashed with no sign of CPU load.",
        "A crash with no errors across the CPU pool.",
        "A crash with no elevated CPU load.",
        "A crash without any sustained CPU load.",
        "It failed with no node marked CPU bound.",
        "A restart with no pod throttled by CPU limits.",
    ],
)
def test_a_negation_covers_its_whole_phrase(text):
    assert denies(text, "cpu")


@pytest.mark.parametrize("width", range(60, 90))
def test_wrapping_a_mail_changes_no_stance(width):
    text = "Having gone through the graphs from last night we know it was not the CPU but the pool."
    assert denies(textwrap.fill(text, width), "cpu")
    assert asserts(textwrap.fill(text, width), "pool")


def test_silence_neither_asserts_nor_denies():
    assert not asserts("All is well.", "cpu")
    assert not denies("All is well.", "cpu")


@pytest.mark.parametrize(("cell", "right"), [("£1,234.50", True), ("£1,134.50", False)])
def test_a_decimal_is_a_number(cell, right):
    amount = Decimal("1234.50")
    for keyword in ("equals", "near", "at_least", "mentioning"):
        assert bool(check(cell, **{keyword: amount})) is right, keyword
    assert bool(check(cell, none_of={amount})) is not right
    assert bool(check(cell, near=amount, within=Decimal("0.01"))) is right


@pytest.mark.parametrize("wanted", [range(1, 3), {1: "a", 2: "b"}.keys(), {"1": "a", "2": "b"}])
def test_any_collection_means_any_of_its_values(wanted):
    table = Table.of("t", [{"id": number} for number in range(4)])
    assert [row["id"] for row in table.where(id=wanted)] == ["1", "2"]
    assert expect(table[0], "id", equals=wanted).reason.endswith("expected 1 or 2")


def test_long_numbers_differ_by_their_last_digit_and_sums_do_not():
    assert check("4000123412341234", equals=4000123412341234)
    assert not check("4000123412341235", equals=4000123412341234)
    assert check("359.99999999999994", equals=360)
