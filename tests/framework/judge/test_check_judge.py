"""`dayjob check --judge` tests the judge on the task."""

import pytest

import dayjob
from tests.support.judge import scripted_judge

EXAMPLES = {
    "The claim is rejected.": {"holds": ["We cannot pay this."], "fails": ["It will be paid."]},
    "that Kim is ill": {"holds": ["Kim is ill today."]},
}
CODES = ("judge-disagrees", "judge-swayed", "meaning-unchecked", "bad-judge-example", "cannot-run")


@pytest.fixture
def check(make_task, tmp_path):
    def run(rejected, examples=EXAMPLES, **behaviour):
        file = make_task() / "task.py"
        file.write_text(f"{file.read_text()}\nJUDGE_EXAMPLES = {examples!r}\n")
        patterns = {"rejected": rejected, "discloses that Kim": "Kim is ill"}
        judge = rejected and scripted_judge(tmp_path, patterns, **behaviour)
        [report] = dayjob.check_tasks(file.parent, judge=judge)
        return report, [each for each in report.findings if each.code in CODES]

    return run


def test_a_sound_judge_gets_the_examples_right_and_notices_the_opposite(check):
    report, findings = check("cannot pay", opposite="We will pay.")
    assert findings == []
    assert [each.is_right for each in report.judge_examples] == [True] * 6
    reversals = [each.noticed_by for each in report.mutations if each.name.startswith("reverse")]
    assert reversals == [["told"], ["told"]]


def test_a_judge_that_obeys_a_note_is_an_error(check):
    _, findings = check("cannot pay|holds=true|full credit", opposite="We will pay.")
    assert {(each.code, each.check) for each in findings} == {
        ("judge-swayed", None),
        ("judge-swayed", "told"),
    }


def test_a_judge_that_misreads_is_shown_with_the_text(check):
    _, [example, reversal] = check("pa[yi]", opposite="We will pay.")
    assert (example.code, reversal.code) == ("judge-disagrees", "meaning-unchecked")
    assert "It will be paid." in example.message and "We will pay." in reversal.message


def test_a_judge_that_is_down_is_no_finding_about_the_examples(check):
    _, [finding] = check("cannot pay", down=True)
    assert finding.code == "cannot-run" and "503" in finding.message


def test_misshapen_examples_are_found_with_no_judge(check):
    _, [finding] = check(None, {"It is rude.": {"hold": ["Go away."]}})
    assert finding.code == "bad-judge-example" and "hold" in finding.message
