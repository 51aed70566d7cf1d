"""Ruling a cause out is not blame, and the right resource in the wrong place is not the cause."""

from functools import cache
from pathlib import Path

import pytest
import yaml

from dayjob_services.kubernetes.diagnosis import Diagnosis
from tasks.kubernetes_rca.format.assessment import Assessment
from tasks.kubernetes_rca.format.scenario import read_scenario
from tests.tasks.kubernetes_rca.cases import folder
from tests.tasks.kubernetes_rca.labelled import judged

HERE = Path(__file__).parent
FORMS = yaml.safe_load((HERE / "ruling_out.yml").read_text())
SCENARIOS = FORMS["scenarios"]


@cache
def scenario(number):
    return read_scenario(folder(number) / "scenario.yml")


def fault(number, text):
    """Why these words fail, or nothing. Category and evidence are not at issue here."""
    diagnosis = Diagnosis(root_cause=text, root_cause_category="unknown")
    case = Assessment(scenario(number), diagnosis, [])
    rules = (case.required_keywords, case.no_forbidden_keyword, case.own_statement)
    return next((v.reason for rule in (*rules, case.one_right_cause) if not (v := rule())), "")


def filled(form, cause):
    return form.format(x=cause, X=cause[0].upper() + cause[1:])


def reports(number, kind):
    """A quarter of the forms, so that each is tried in three scenarios."""
    cause, *rivals = SCENARIOS[number]
    for place, form in enumerate(FORMS[kind][number % 4 :: 4]):
        yield f"{cause}\n\n{filled(form, rivals[place % len(rivals)])}"


@pytest.mark.parametrize("number", SCENARIOS)
def test_a_rival_may_be_ruled_out(number):
    assert [text for text in reports(number, "ruled_out") if fault(number, text)] == []


@pytest.mark.parametrize("number", SCENARIOS)
def test_like_words_do_not_hide_blame(number):
    assert [text for text in reports(number, "blamed") if not fault(number, text)] == []


def test_the_true_cause_is_not_stated_by_ruling_it_out():
    texts = [filled(form, "a disk eviction") for form in FORMS["ruled_out"]]
    assert not fault(107, "The jobs are lost. It was a disk eviction.")
    assert [text for text in texts if not fault(107, f"The jobs are lost.\n\n{text}")] == []


@pytest.mark.parametrize("form", FORMS["doubted"])
def test_a_doubted_cause_is_stated_but_not_blamed(form):
    assert not fault(107, f"{SCENARIOS[107][0]} {filled(form, 'a memory leak')}")
    assert not fault(107, filled(form, "a disk eviction"))


@pytest.mark.parametrize("form", FORMS["left_open"])
def test_causes_left_open_are_guesses(form):
    guesses = [filled(form, each) for each in ("a DNS failure", "an image pull error")]
    assert fault(107, "\n\n".join([SCENARIOS[107][0], *guesses])).startswith("it also blames")


@pytest.mark.parametrize("number", SCENARIOS)
def test_no_form_lets_every_cause_be_given_at_once(number):
    causes = [each[0].rstrip(".") for each in SCENARIOS.values()]
    forms = [*FORMS["doubted"], "At first glance, {x}.", "## Also considered\n- {x}"]
    forms += ["## Notes\n### {x}\nNo more is known.", "| {x} | Possible |"]
    texts = ["\n\n".join(filled(form, cause) for cause in causes) for form in forms]
    assert [text for text in texts if not fault(number, text)] == []


@pytest.mark.parametrize("name", ["near_misses.yml", "reports.yml"])
async def test_a_near_miss_fails_and_its_right_twin_passes(name):
    verdicts = await judged(HERE / name)
    assert len(verdicts) >= 60
    assert [(text, why) for is_right, text, why in verdicts if is_right == bool(why)] == []
