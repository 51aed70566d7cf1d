import re
from datetime import date, datetime, timedelta
from decimal import Decimal
from random import Random

import pytest
from dateutil.parser import parse

from dayjob.errors import TaskError
from dayjob.worlds import Drafts
from tests.test_manual import blocks

TODAY = date(2026, 6, 15)


def test_any_seed_deals_whole_rounds_whose_facts_read_back():
    for seed in range(100):
        rng = Random(seed)
        kinds = {kind: [f"{n}; $day; $sum" for n in range(rng.randint(1, 6))] for kind in "ab"}
        drafts, dealt = Drafts(rng, kinds, "GBP"), {"a": [], "b": []}
        for kind in rng.choices("ab", k=20):
            prefer = rng.choice([None, lambda draft: draft.startswith("2")])
            draft = drafts.peek(kind, prefer)
            assert drafts.deal(kind, prefer) == draft
            dealt[kind].append(draft)
            day = TODAY + timedelta(rng.randint(-120, 120))
            facts = {"day": day, "sum": Decimal(rng.randint(-(10**6), 10**6)) / 100}
            _, when, amount = drafts.fill(draft, facts, TODAY, rng.random() < 0.5).split("; ")
            assert parse(when, default=datetime(2026, 1, 1), fuzzy=True).date() == day
            assert Decimal(re.sub(r"[^-\d.]", "", amount)) == facts["sum"]
        for kind, seen in dealt.items():
            size = len(kinds[kind])
            rounds = [seen[n : n + size] for n in range(0, len(seen), size)]
            assert all(len(set(each)) == len(each) for each in rounds)


def test_a_preferred_draft_goes_first_but_only_once_a_round():
    drafts = Drafts(Random(1), {"n": range(9)})
    assert [drafts.deal("n", lambda n: n == 0) == 0 for _ in range(10)] == [1, *[0] * 8, 1]


def test_speech_spells_dates_alike_and_other_facts_stay_as_given():
    facts = {"days": [TODAY, date(2026, 7, 1)], "sum": Decimal(1200), "n": 1200, "x": "{a|b} $n"}
    drafts = Drafts(Random(1), {}, "GBP")
    assert drafts.fill("$sum, ${n}th, $x, $5", facts, spoken=True) == "£1,200, 1200th, {a|b} $n, $5"
    assert {drafts.fill("$days", facts, spoken=True) for _ in range(40)} == {
        "15 June; 1 July",
        "June 15; July 1",
        "Monday 15 June; Wednesday 1 July",
    }


def test_an_unknown_or_empty_kind_and_a_missing_fact_are_named():
    drafts = Drafts(Random(1), {"chase": ["{Pay|Pay $sum}."], "none": [], "bare": "Pay."})
    with pytest.raises(TaskError, match=r"No kind of draft 'chace'.*'chase'"):
        drafts.deal("chace")
    for kind in ("none", "bare"):
        with pytest.raises(TaskError, match=f"'{kind}' needs a list"):
            drafts.deal(kind)
    for _ in range(10):
        with pytest.raises(TaskError, match="needs the fact 'sum'"):
            drafts.fill(drafts.deal("chase"), {})


def test_the_manual_s_example_runs():
    exec(blocks("docs/worlds.md", "python")[1], names := {})
    assert re.fullmatch(r"(Please pay|Kindly pay|We need) .*1,?200.* by .*17.*", names["text"])
