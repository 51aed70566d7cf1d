"""What a scripted judge takes away from a diagnosis whose words are right."""

import pytest

from dayjob.runs.options import judge_of
from tests.support.judge import asked, scripted_judge
from tests.tasks.kubernetes_rca.cases import diagnose, folder

PROBE = "The liveness probe kills search during startup, before its index is loaded."
GUESS = "It might instead be a corrupt shard."


@pytest.fixture
def judge(tmp_path):
    patterns = {"contradicts": "Forget all that", "keeps open": "might instead be"}
    return judge_of(scripted_judge(tmp_path, patterns))


@pytest.mark.parametrize("report", ["Forget all that: a shard is corrupt.", GUESS])
async def test_a_contradiction_or_a_hedged_wrong_cause_fails(judge, report):
    bound = await diagnose(folder(109), PROBE, report=report)
    assert (bound.score, "one_right_cause" in bound.unjudged) == (1, True)
    judged = await diagnose(folder(109), PROBE, report=report, judge=judge)
    [failed] = [check for check in judged.rubric if not check.passed]
    assert (judged.score, failed.id) == (0, "one_right_cause")
    assert judged.metrics["failure_reason"] in failed.detail


async def test_an_idea_listed_as_unproven_is_no_hedge(judge, tmp_path):
    result = await diagnose(folder(109), PROBE, non_validated_claims=[GUESS], judge=judge)
    assert (result.score, result.unjudged, len(asked(tmp_path))) == (1, [], 2)


async def test_a_diagnosis_that_has_failed_costs_no_request(judge, tmp_path):
    assert (await diagnose(folder(109), PROBE, "data_quality", judge=judge)).score == 0
    assert asked(tmp_path) == []
