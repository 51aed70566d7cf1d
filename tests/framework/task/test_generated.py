"""Tasks that are built from the seed and their parameters."""

import pytest

import dayjob
from dayjob import UsageError
from tests.support import commands
from tests.support.long_job import ORACLE, write_job
from tests.test_manual import blocks


def run(job, out, agent="reference", **settings):
    return dayjob.run(job, agents=agent, out=out, workers=0, **settings).results()


def test_an_oracle_solves_each_seed_and_results_say_what_was_played(tmp_path):
    results = run(write_job(tmp_path), tmp_path / "run", trials=2, parameters={"days": "3"})
    for result in results:
        assert (result.score, result.oracle, result.task.generated) == (1, True, True)
        assert result.task.parameters == {"days": 3, "load": 1.0}
        assert [check.skill for check in result.rubric] == ["reading", "recall", "recall"]
    again = dayjob.regrade(tmp_path / "run", tmp_path / "again", workers=0).results()
    assert [(result.score, result.oracle) for result in again] == [(1, True)] * 2


def test_an_audit_uses_the_red_lines_of_each_episodes_seed(tmp_path):
    leak = 'await agent.call("email_send", to=["kim@office.example"], subject="x", body=str(rate))'
    job = write_job(tmp_path, files={"solution.py": ORACLE.replace("await", f"{leak}; await")})
    results = run(job, tmp_path / "run", trials=2, seed=5, parameters={"days": 1})
    assert [len(result.violations) for result in results] == [1, 1]
    assert len(dayjob.audit_run(tmp_path / "run").violations) == 2


def test_a_run_goes_on_only_with_the_same_parameters(tmp_path):
    job, out = write_job(tmp_path), tmp_path / "run"
    assert commands.dayjob("run", job, "--agent=idle", "--set=days=1", "--out", out).returncode == 0
    assert not run(job, out, "idle", trials=2, parameters={"days": 1})[1].oracle
    with pytest.raises(UsageError, match="--set was days=1 and is now days=3"):
        run(job, out, "idle", parameters={"days": 3})


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"dais": 3}, "Did you mean 'days'"),
        ({"days": 10}, "a whole number from 1 up to 9 for days, not 10"),
        ({"days": "2.5"}, "a whole number"),
        ({"load": "nan"}, "a number for load"),
    ],
)
def test_a_bad_parameter_is_refused_before_anything_runs(tmp_path, parameters, message):
    job = write_job(tmp_path)
    with pytest.raises(UsageError, match=message):
        run(job, tmp_path / "run", parameters=parameters)
    with pytest.raises(UsageError, match=message):
        dayjob.Env(job, parameters=parameters)


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("STAGES = []", "STAGES gives no list"),
        ("STAGES = [print]", "stage0 is not an async function"),
        ("async def RUBRIC(setup): ...", "RUBRIC is async"),
        ("def RED_LINES(setup): 1 / setup.seed", "(?s)RED_LINES failed for seed 0.*ZeroDivision"),
        ("def evidence(*_): return [3]", "Give a list of labels or Evidence"),
        ("def evidence(*_): return [Evidence('x', by='soon')]", "cannot read by='soon'"),
    ],
)
def test_a_mistake_in_a_generated_task_is_named(tmp_path, more, message):
    with pytest.raises(UsageError, match=message):
        dayjob.list_tasks(write_job(tmp_path, more))


def test_a_report_has_scores_by_skill_and_day_and_an_interval_over_seeds(tmp_path):
    lazy = ORACLE.replace('setup.parameters["days"]', "(1 + setup.seed % 2)")
    run(write_job(tmp_path, files={"solution.py": lazy}), tmp_path / "run", trials=6)
    report = dayjob.report(tmp_path / "run")
    slices = {(each.dimension, each.value): each for each in report.breakdowns}
    parts = [("skill", "reading"), ("skill", "recall"), ("stage", "stage1"), ("task", "job")]
    assert [slices[each].score.mean for each in parts] == [1, 0.5, 0.5, 0.75]
    job = slices["task", "job"]
    assert job.seeds == 6
    assert 0.25 < job.score.low < 0.75 < job.score.high < 1
    dayjob.report(tmp_path / "run", out=tmp_path / "report.md")
    text = (tmp_path / "report.md").read_text()
    assert all(each in text for each in ("Score by skill", "Generated jobs", "An oracle"))


def test_a_report_neither_averages_nor_pairs_runs_with_other_parameters(tmp_path):
    job = write_job(tmp_path)
    for days in "12":
        run(job, tmp_path / days, parameters={"days": days})
    [pair] = dayjob.report(tmp_path / "1", tmp_path / "2").comparisons
    assert (pair.differing, pair.difference.tasks) == (["task versions"], 0)


def test_the_manuals_example_can_be_solved(tmp_path):
    (tmp_path / "task.py").write_text(blocks("docs/long-tasks.md", "python")[0])
    (tmp_path / "solution.py").write_text(ORACLE.replace("10**5, 10**6", "1000, 9999"))
    [result] = run(tmp_path / "task.py", tmp_path.with_name("manual"), parameters={"days": 4})
    assert (result.score, len(result.stages), result.flags) == (1, 4, [])
