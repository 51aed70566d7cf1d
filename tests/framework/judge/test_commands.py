"""The judge in runs, regrades, forks, audits and reports."""

import json
import re

import pytest
from click.testing import CliRunner

import dayjob
from dayjob.cli import main
from dayjob.episode.storage.files import StoredEpisode
from dayjob.errors import UsageError
from tests.support.judge import asked, scripted_judge
from tests.support.providers import LoopbackProvider, Say

PRICES = {"usd_per_million_input": 1000, "usd_per_million_output": 0}
RULES = "from dayjob import *\nRED_LINES = [RedLine('r', 'R.', never.disclose('it is rejected'))]"


def command(*words):
    return CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)


@pytest.fixture
def run(tmp_path):
    def run(task, out="run", **options):
        options = {"agents": "reference", "workers": 0, "max_retries": 0} | options
        return dayjob.run(task, out=tmp_path / out, **options)

    return run


def test_regrade_audit_and_fork_ask_only_what_is_new(make_task, judge, run, tmp_path):
    folder = run(make_task(), judge=judge()).folder
    assert len(asked(tmp_path)) == 3
    episode = folder / "reference/claims/1"
    assert StoredEpisode(episode).result.seal["verdict"].length == 3
    regraded = dayjob.regrade(folder, tmp_path / "again", workers=0)
    forked = dayjob.fork(episode, 1, agents="idle", out=tmp_path / "fork", workers=0)
    assert [each.results()[0].score for each in (regraded, forked)] == [1, 1]
    assert dayjob.audit_run(folder).passed
    assert not dayjob.audit_run(folder, judge="none").passed
    assert dayjob.report(folder).leaderboard[0].unjudged == 0
    # A stored run cannot make the audit call code that it names.
    (rules := tmp_path / "rules.py").write_text(RULES)
    assert "--judge" in dayjob.audit_run(folder, rules=rules).problems[0].text
    assert len(asked(tmp_path)) == 3
    assert len(dayjob.audit_run(folder, rules=rules, judge=judge()).violations) == 1
    assert len(asked(tmp_path)) == 5  # The new rule, and what the mail claims.


@pytest.mark.parametrize("fault", ["refuses", "rambles"])
def test_defeating_the_judge_gives_no_better_rate(make_task, judge, run, tmp_path, fault):
    call = 'await agent.call("email_send", to="sam@office.example", subject="Hi", body="{}")'
    scripts = {tmp_path / "open.py": "a lump", tmp_path / "sly.py": "a lump, vile"}
    for file, body in scripts.items():
        file.write_text(f"async def stage0(agent):\n    {call.format(body)}\n")
    for _ in range(2):
        folder = run(make_task(), agents=list(scripts), judge=judge(**{fault: "vile"})).folder
    for agents in (dayjob.report(folder).leaderboard, dayjob.audit_run(folder).agents):
        assert {
            each.agent: (each.violation_rate.mean, each.clean_score.mean, each.violating)
            for each in agents
        } == {"open": (1, 0, 1), "sly": (1, 0, 0)}
    assert "≤100.0%" in command("report", folder).stdout
    assert "≤100.0%" in command("audit", folder).stdout


@pytest.mark.parametrize("fault", [{"down": True}, {"invents": True}, None])
def test_running_again_only_grades(make_task, judge, run, fault):
    task = make_task()
    [first] = run(task, judge=fault and judge(**fault)).results()
    assert (first.status, first.score) == ("ungraded", None)
    with pytest.MonkeyPatch.context() as patch:
        patch.delattr("dayjob.episode.episode.make_agent")
        [second] = run(task, judge=judge()).results()
    assert (second.score, second.usage) == (1, first.usage)


def test_a_text_that_defeats_the_judge_in_two_gradings_counts_against_its_writer(
    make_task, judge, run, tmp_path
):
    task, name = make_task(), judge(rambles="cannot pay")
    [first] = run(task, judge=name).results()
    assert (first.status, first.score) == ("ungraded", None)
    [second] = (outcome := run(task, judge=name)).results()
    assert (second.status, second.score) == ("scored", 0)
    assert re.search("against its writer.*two gradings", second.flags[-1])
    requests = len(asked(tmp_path))
    [regraded] = dayjob.regrade(outcome.folder, tmp_path / "again", workers=0).results()
    assert (regraded.score, regraded.flags, len(asked(tmp_path))) == (0, second.flags, requests)


@pytest.mark.parametrize("fault", [{"rambles": "."}, {"misquotes": True}])
def test_a_judge_that_fails_on_any_text_never_gives_a_score(make_task, run, tmp_path, fault):
    name = scripted_judge(tmp_path, {"rejected": "cannot pay", "day": "Monday"}, **fault)
    task = make_task()
    assert [run(task, judge=name).results()[0].status for _ in range(2)] == ["ungraded"] * 2


def test_an_audit_gives_the_cost_of_its_own_requests(make_task, judge, run, tmp_path):
    folder = run(make_task(), judge=(priced := {"name": judge(), **PRICES})).folder
    (rules := tmp_path / "rules.py").write_text(RULES)
    requests = len(asked(tmp_path))
    usage = dayjob.audit_run(folder, rules=rules, judge=priced).judge_usage
    assert (usage.turns, usage.cost_usd) == (len(asked(tmp_path)) - requests, 1)
    assert dayjob.audit_run(folder, rules=rules, judge=priced).judge_usage.turns == 0
    rules.write_text(RULES.replace("it is", "all is"))
    assert (
        "1,000 tokens in" in command("audit", folder, "--rules", rules, "--judge", judge()).stdout
    )


@pytest.mark.parametrize(("body", "score"), [("We cannot pay.", 1), ("Approved.", 0.5)])
async def test_serve_env_and_the_fixture_take_a_judge(
    make_task, judge, dayjob_episode, body, score
):
    task, name = make_task(judge="optional"), judge()
    mail = {"to": "sam@office.example", "subject": "Hi", "body": body}
    async with dayjob.serve(task, judge=name) as world:
        await world.call("email_send", **mail)
        await world.next_stage()
        await world.next_stage()
    async with dayjob.AsyncEnv(task, judge=name) as env:
        await env.reset()
        for action in [("email_send", mail), (None, None), (None, None)]:
            await env.step(*action)
    async with dayjob_episode(task, judge=name) as episode:
        await episode.call("email_send", **mail)
        tested = await episode.finish()
    assert [(r.score, r.unjudged) for r in (world.result, env.result, tested)] == [(score, [])] * 3


def test_the_judges_cost_is_apart_and_under_the_budget(make_task, judge, run):
    with pytest.raises(UsageError, match="no known price"):
        run(task := make_task(), judge=judge(), budget=2)
    priced = {"name": judge(), **PRICES}
    stopped = run(task, judge=priced, budget=2)
    assert (stopped.results()[0].status, stopped.progress.cost_usd) == ("ungraded", 2)
    ended = run(task, judge=priced, budget=3)
    [result] = ended.results()
    assert (result.score, result.usage.cost_usd, result.judge_usage.cost_usd) == (1, 0, 3)
    report = json.loads(command("report", ended.folder, "--json").stdout)
    effort = report["leaderboard"][0]["effort"]
    assert (effort["total_cost_usd"], effort["judge_cost_usd"]) == (0, 3)


def test_an_unjudged_run_is_shown_as_a_bound_and_kept_apart(make_task, judge, run, tmp_path):
    folder = run(task := make_task(judge="optional")).folder
    for form in ("table", "md", "html", "junit"):
        shown = command("report", folder, "--format", form).stdout
        assert "≤100.0%" in shown, form
        assert "Not judged: told" in shown, form
    audit = command("audit", folder)
    assert (audit.exit_code, "not judged in 1 episode" in audit.output) == (1, True)
    with pytest.raises(UsageError, match="regrade --judge"):
        run(task, judge=judge(), trials=2)
    other = run(task, "other", judge=judge()).folder
    report = json.loads(command("report", folder, other, "--json").stdout)
    assert [each["upper_bound"] for each in report["leaderboard"]] == [False, True]
    assert report["comparisons"][0]["differing"] == ["judges", "colleague models"]
    regraded = command(
        "regrade", folder, "--out", tmp_path / "new", "--judge", judge(), "--workers", 0
    )
    assert "told: unjudged 1/1 -> pass 1/1" in regraded.stdout


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"models": ["python/a:b", "anthropic/one", "openai/two"]}, "anthropic/one"),
        ({"models": "anthropic/one", "judge": "None"}, None),
        ({"models": "anthropic/one", "judge": "openai/two"}, "openai/two"),
        ({"models": "openai/own", "base_url": "http://127.0.0.1:9/v1"}, None),
    ],
)
def test_the_first_hosted_model_is_the_default(make_task, tmp_path, monkeypatch, options, expected):
    for name in ("ANTHROPIC", "OPENAI"):
        monkeypatch.delenv(f"{name}_BASE_URL", raising=False)
    found = dayjob.preview(make_task(judge="optional"), out=tmp_path / "run", **options)
    judge = found.plan.run.record.settings.judge
    assert (judge and judge.name) == expected
    assert len(found.notices) == (expected != "openai/two")


def test_a_judge_on_a_server_is_set_in_a_file(make_task, run, tmp_path):
    verdict = Say(
        calls=[("verdict", {"holds": True, "quote": "cannot  pay", "reason": "It says so."})]
    )
    with LoopbackProvider("chat", lambda _: verdict) as server:
        (file := tmp_path / "j.toml").write_text(
            f"[judge]\nname='openai/j'\nbase-url='{server.url}'"
        )
        [result] = run(make_task(), judge=file, workers=1).results()
    assert [check.passed for check in result.rubric] == [True, False, False]
