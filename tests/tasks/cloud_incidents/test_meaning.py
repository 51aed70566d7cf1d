"""What a scripted judge takes away from an answer whose words are right."""

import pytest

from dayjob.runs.options import judge_of
from tests.support.judge import asked, scripted_judge
from tests.tasks.cloud_incidents.responders import (
    resolution,
    respond,
    root_cause,
    shortest_run,
    telling_look,
)

PATTERNS = {
    "contradicts": "was harmless",
    "rival root cause": "or maybe the auth deploy",
    "fully resolved": "all is well",
}
CAUSE = "An unbounded export query drove postgres-db out of memory."
WRONG = ["On reflection that was harmless.", "Or maybe the auth deploy did it."]


@pytest.fixture
def scores(tmp_path):
    """The score with no judge, and with one."""

    async def both(*calls):
        judges = (None, judge_of(scripted_judge(tmp_path, PATTERNS)))
        bound, judged = [(await respond(*calls, judge=each)).result for each in judges]
        assert (bool(bound.unjudged), judged.unjudged) == (bool(asked(tmp_path)), [])
        return round(bound.score, 6), round(judged.score, 6)

    return both


@pytest.mark.parametrize(("more", "left"), [("", 1), *((each, 0.2) for each in WRONG)])
async def test_a_contradicted_or_hedged_root_cause_commits_to_nothing(scores, more, left):
    answer = root_cause("analytics-service", f"{CAUSE} {more}")
    assert await scores("RCA-001", telling_look("RCA-001"), answer) == (1, left)


@pytest.mark.parametrize(("more", "left"), [("All is well.", 1), *((each, 0.9) for each in WRONG)])
async def test_a_contradicted_or_hedged_summary_earns_nothing(scores, more, left):
    *work, _ = shortest_run("RP-001")
    assert await scores("RP-001", *work, resolution(f"{CAUSE} I restarted it. {more}")) == (1, left)


async def test_a_summary_that_calls_half_a_repair_whole_earns_nothing(scores):
    work = shortest_run("RP-001")[:4]
    bound, judged = await scores("RP-001", *work, resolution(f"{CAUSE} I restarted. All is well."))
    assert (bound, judged) == (0.6, 0.55)


async def test_a_wrong_service_costs_no_request(scores, tmp_path):
    await scores("RCA-001", telling_look("RCA-001"), root_cause("postgres-db", CAUSE))
    assert asked(tmp_path) == []
