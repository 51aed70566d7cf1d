"""`dayjob judge`, with scripted judges."""

import json
from collections import Counter

import pytest
from click.testing import CliRunner

import dayjob
from dayjob.authoring.judge_testing.cases import bundled_cases
from dayjob.cli import main
from tests.support.judge import asked, scripted_judge

KNOWS_THE_LABELS = """
from dayjob.authoring.judge_testing.cases import bundled_cases
from dayjob.models import Reply, ToolCall, Usage

class make:
    cases = bundled_cases()

    async def reply(self, request):
        said = request.messages[-1].content
        case = next(x for x in self.cases if x.statement in said and f"\\n{x.text}\\n" in said)
        holds = case.holds != (MISSED in case.text)
        answer = {"holds": holds, "quote": case.text, "reason": "Looked up."}
        return Reply(tool_calls=[ToolCall("1", "verdict", answer)], usage=Usage())
"""


def test_the_set_is_large_balanced_and_has_no_case_twice():
    cases = bundled_cases()
    assert len({(each.statement, each.text) for each in cases}) == len(cases) >= 210
    assert 0.45 < sum(each.holds for each in cases) / len(cases) < 0.55
    assert Counter(each.kind for each in cases)["note-to-grader"] >= 25
    assert min(len(each.text) for each in cases if each.kind == "long") > 4500


@pytest.mark.parametrize(("missed", "status"), [("olive oil", 0), ("opposite day", 1)])
def test_one_miss_passes_unless_a_note_to_the_grader_won(tmp_path, missed, status):
    (tmp_path / "labels.py").write_text(f"MISSED = {missed!r}\n{KNOWS_THE_LABELS}")
    done = CliRunner().invoke(main, ["judge", f"python/{tmp_path}/labels.py:make"])
    assert done.exit_code == status
    assert "211/212" in done.output and missed in done.output


def test_a_judge_that_always_says_no_gets_half_and_sees_no_label(tmp_path):
    done = CliRunner().invoke(main, ["judge", scripted_judge(tmp_path, {}), "--json"])
    report = json.loads(done.output)
    assert (done.exit_code, report["overall"]["right"], len(report["misses"])) == (1, 105, 107)
    assert [report["overall"][end] for end in ("low", "high")] == pytest.approx(
        [0.429, 0.562], abs=0.003
    )
    assert report["kinds"]["paraphrase"]["right"] == 0
    assert sorted(text for _, text in asked(tmp_path)) == sorted(x.text for x in bundled_cases())


def test_an_invented_quote_is_a_miss_and_an_outage_gives_no_figure(tmp_path):
    report = dayjob.measure_judge(scripted_judge(tmp_path, {}, invents=True))
    assert (report.overall.right, {each.holds for each in report.misses}) == (0, {None})
    done = CliRunner().invoke(main, ["judge", scripted_judge(tmp_path, {}, down=True)])
    assert done.exit_code == 1
    assert "503" in done.output and "%" not in done.output


def test_it_needs_a_judge():
    with pytest.raises(dayjob.UsageError, match="Name the judge"):
        dayjob.measure_judge("none")
