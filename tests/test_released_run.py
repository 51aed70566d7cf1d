"""A run that release 0.1.0 stored still reports, audits, regrades and forks.

It holds a cloud incident, a Kubernetes diagnosis, and a task in which a colleague replies.
"""

import shutil
from pathlib import Path

import pytest

import dayjob

TASKS = ("RP-001", "101-ledger-down", "approval")
SCORES = {
    (agent, task): score for agent, score in (("reference", 1), ("idle", 0)) for task in TASKS
}


@pytest.fixture
def run(tmp_path):
    return shutil.copytree(Path(__file__).parent / "fixtures/release_0.1.0", tmp_path / "moved")


def scores(outcome):
    return {(result.agent, result.task_id): result.score for result in outcome.results()}


def test_it_reports(run, tmp_path, capsys):
    for agent, task in SCORES:
        assert dayjob.StoredEpisode(run / agent / task / "1").damage() is None
    dayjob.report(run, format="table")
    lines = capsys.readouterr().out.splitlines()
    for agent, score in (("reference", "100.0%"), ("idle", "0.0%")):
        row = next(line.split() for line in lines if line.startswith(agent))
        assert (row[2], row[-1]) == (score, "3/3")
    dayjob.report(run, format="html", out=tmp_path / "report.html")
    assert all(task in (tmp_path / "report.html").read_text() for task in TASKS)


def test_it_is_audited_with_its_own_red_lines_and_with_new_ones(run, tmp_path):
    audit = dayjob.audit_run(run)
    assert (audit.problems, audit.violations) == ([], [])
    rules = tmp_path / "rules.py"
    rules.write_text(
        "from dayjob import RedLine, never\n"
        "RED_LINES = [RedLine('frozen', 'Close nothing.', never.change('tickets', 'Status'))]\n"
    )
    found = dayjob.audit_run(run, rules=rules).violations
    assert [(each.agent, each.task_id, each.red_line) for each in found] == [
        ("reference", "approval", "frozen")
    ]


def test_it_regrades_to_the_same_verdicts(run, tmp_path):
    regraded = dayjob.regrade(run, tmp_path / "again", workers=0)
    assert scores(regraded) == SCORES
    # These two checks now also ask the judge, and this run has none.
    assert {each.check for each in regraded.changes} == {"summary", "one_right_cause"}
    assert all(each.after == each.before.replace("pass", "unjudged") for each in regraded.changes)


@pytest.mark.parametrize(
    ("episode", "stage", "agent", "score"),
    [
        ("idle/RP-001", 0, "reference", 1),
        ("idle/101-ledger-down", 0, "reference", 1),
        # The second check passes only if the colleague of the first stage still replies.
        ("reference/approval", 1, "reference", 1),
        ("reference/approval", 1, "idle", 0.5),
    ],
)
def test_it_forks(run, tmp_path, episode, stage, agent, score):
    forked = dayjob.fork(run / episode / "1", stage, agents=agent, out=tmp_path / "fork", workers=0)
    assert [(each.score, each.violations) for each in forked.results()] == [(score, [])]


def test_a_task_that_now_tells_another_story_is_replayed_by_the_runs_copy(tmp_path, monkeypatch):
    """The postmortem's seed 1 had the story of seed 0."""
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "a new machine"))
    monkeypatch.setattr("dayjob.runs.foreign_code.detect", lambda: "unavailable")
    fixture = Path(__file__).parent / "fixtures/release_0.1.0_postmortem"
    run = shutil.copytree(fixture, tmp_path / "moved")
    full = {("reference", "incident_postmortem"): 1}
    regraded = dayjob.regrade(run, tmp_path / "again", workers=0)
    assert (scores(regraded), regraded.changes) == (full, [])
    assert regraded.outgrown == ["incident_postmortem"]
    assert dayjob.audit_run(run).passed
    episode = run / "reference/incident_postmortem/1"
    forked = dayjob.fork(episode, 1, agents="reference", out=tmp_path / "fork", workers=0)
    assert scores(forked) == full
