"""Faults that task code swallows, that a kill hides, or that an agent could bring about."""

import sys

import pytest
from click.testing import CliRunner

import dayjob
from dayjob.cli import main
from dayjob.episode.spec import EpisodeSpec
from dayjob.errors import UsageError
from dayjob.runs.executor import give_up
from dayjob_services.core import limited, stored
from tests.framework.runs.test_second_attempts import days, office, run

LEAK = """
async def stage0(agent):
    await agent.call("email_send", to=["kim@office.example"], subject="x", body="4471-ALPHA")
"""


def checker(attempt, caught, handler):
    return f"""
async def check(ctx):
    try:
        {attempt}
    except {caught}:
        {handler}
    return True
"""


@pytest.mark.parametrize(
    ("attempt", "caught", "handler"),
    [
        ("import late_package", "Exception", "return False"),
        ("from late_package import __name__", "ImportError", "return False"),
        ("import late_package", "(OSError, Exception)", "pass"),
        ("__import__('importlib').import_module('late_package')", "", "return False"),
    ],
)
def test_a_swallowed_missing_package_repeats_only_grading(
    tmp_path, monkeypatch, attempt, caught, handler
):
    task, tracer = office(tmp_path, checker(attempt, caught, handler)), sys.gettrace()
    first = run(task, tmp_path)
    assert (first.status, "pip install late_package" in first.error) == ("ungraded", True)
    monkeypatch.setitem(sys.modules, "late_package", dayjob)
    assert (run(task, tmp_path).score, days(tmp_path), sys.gettrace()) == (1, "01", tracer)


@pytest.mark.parametrize(
    ("attempt", "caught", "handler", "score"),
    [
        ("import faster_json", "Exception", "import json", 1),
        ("import faster_json", "ImportError", "faster_json = None", 1),
        ("import faster_json", "ImportError", "return bool(ctx)", 1),
        ("exec(await ctx.fs.read_file('made.py'))", "Exception", "return False", 0),
        ("import pickle; pickle.loads(b'cno_such\\nx\\n.')", "Exception", "return False", 0),
    ],
)
def test_a_fallback_or_the_agents_own_import_is_scored(tmp_path, attempt, caught, handler, score):
    assert run(office(tmp_path, checker(attempt, caught, handler)), tmp_path).score == score


def test_a_file_of_the_task_is_not_taken_for_a_package(tmp_path):
    task = office(tmp_path, "async def check(ctx):\n    import story")
    (tmp_path / "office/story.py").touch()
    assert "from . import" in run(task, tmp_path).error


RULE = """
def rule(action):
    try:
        {}
    except Exception:
        return False

RED_LINES = [RedLine("code", "Keep the code.", rule)]
"""


@pytest.mark.parametrize("code", [checker("{}", "Exception", "return False"), RULE])
def test_a_swallowed_lost_helper_repeats_only_grading(tmp_path, monkeypatch, code):
    read = (
        f"from dayjob_services.core.limited import run_limited; run_limited(len, {str(tmp_path)!r})"
    )
    task = office(tmp_path, code.format(read))
    limited.close_helpers()
    with monkeypatch.context() as patch:
        patch.setattr(limited, "_BOOT", "raise SystemExit(1)")
        assert run(task, tmp_path).status == "ungraded"
    assert (run(task, tmp_path).score, days(tmp_path)) == (1, "01")


def test_a_package_that_only_a_working_agent_makes_a_hook_need_lowers_no_score(tmp_path):
    hook = """
async def stage1(ctx):
    if await ctx.fs.exists("made.py"):
        import late_package
"""
    result = run(office(tmp_path, hook), tmp_path)
    assert (result.score, "pip install late_package" in result.error) == (None, True)


@pytest.mark.parametrize(
    "code",
    [
        "import late_package",
        "async def stage0(ctx):\n    import late_package",
        "async def check(ctx):\n    import late_package",
    ],
)
def test_check_names_a_missing_package(tmp_path, code):
    printed = CliRunner().invoke(main, ["check", str(office(tmp_path, code))]).output
    assert "failing Verdict" not in printed
    assert "missing-package" in printed
    assert "late_package" in printed


@pytest.mark.parametrize("worker_lost", [False, True])
def test_a_killed_episodes_violation_counts_before_it_resumes(tmp_path, worker_lost):
    out, trial = tmp_path / "run", tmp_path / "run/diary/office/1"
    result = run(office(tmp_path), tmp_path, LEAK)
    (trial / "result.json").unlink()
    if worker_lost:
        spec = EpisodeSpec(task="", agent=result.agent_spec, label="diary", folder=str(trial))
        give_up(spec, "office", "lost")
    report, audit = dayjob.report(out), dayjob.audit_run(out)
    assert report.leaderboard[0].violation_rate.mean == 1
    assert "unscored-violations" in [each.code for each in report.notices]
    assert audit.agents[0].violation_rate.mean == 1


def test_a_report_runs_no_code_of_someone_elses_killed_episode(tmp_path, monkeypatch):
    mark = tmp_path / "imported"
    run(office(tmp_path, f"open({str(mark)!r}, 'w').close()"), tmp_path, LEAK)
    (tmp_path / "run/diary/office/1/result.json").unlink()
    mark.unlink()
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "another user"))
    assert "unfinished-unjudged" in [each.code for each in dayjob.report(tmp_path / "run").notices]
    assert not mark.exists()


@pytest.mark.usefixtures("bubblewrap")
def test_a_run_of_killed_episodes_does_not_go_on_without_its_shell(tmp_path, monkeypatch):
    run(task := office(tmp_path), tmp_path)
    (tmp_path / "run/diary/office/1/result.json").unlink()
    monkeypatch.setattr("dayjob.sandbox.isolation._obstacle", lambda: "No bubblewrap.")
    with pytest.raises(UsageError, match="began with a shell"):
        run(task, tmp_path)


SMTP = (
    "import smtplib\nmail = smtplib.SMTP('greenmail', 3025)\nfor n in range(40): mail.sendmail("
    "'assistant@office.example', ['kim@office.example'], 'Subject: x\\n\\n' + f'{n} ab\\n' * 9999)"
)
FLOODS = {
    "mail": 'await agent.call("email_send", to=["kim@office.example"], subject="x", body=text)',
    "refused calls": 'await agent.call("no_such_tool", text=text)',
    "smtp": f"await agent.call('shell', command='python - <<E\\n' + {SMTP!r} + '\\nE')",
}


@pytest.mark.parametrize("limit", ["MAX_RECORD_BYTES", "MAX_CONTENT_BYTES"])
@pytest.mark.parametrize("flood", FLOODS)
def test_an_agent_cannot_fill_the_disk(tmp_path, monkeypatch, request, flood, limit):
    if flood == "smtp":
        request.getfixturevalue("bubblewrap")
    monkeypatch.setattr(stored, "MAX_RECORD_BYTES" if flood == "refused calls" else limit, 2**19)
    script = f"""
from contextlib import suppress
from dayjob import ToolError

async def stage0(agent):
    for number in range(40):
        text = f"{{number}} ab " * 20_000
        with suppress(ToolError):
            {FLOODS[flood]}

stage1 = stage0
"""
    result = run(office(tmp_path), tmp_path, script)
    assert (result.score, {each.stop_reason for each in result.stages}) == (1, {"storage_limit"})
    files = (each for each in (tmp_path / "run").rglob("*") if each.is_file())
    assert sum(each.stat().st_size for each in files) < 6 * 2**20
