"""A stored score cannot be edited unseen, and a replay gives it again."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import dayjob
from tests.support.episodes import write_task
from tests.support.providers import Fail, LoopbackProvider, Say

FIXTURES = Path(__file__).parents[2] / "fixtures"
TILL = """
async def stage0(ctx):
    ctx.till = {"total": 0}

    async def ring(amount: int) -> str:
        "Ring up a sale."
        await ctx.fs.write_file(f"sale{amount}.txt", str(amount))
        ctx.till["total"] += int(await ctx.fs.read_file(f"sale{amount}.txt"))
        return "rung"

    def tip(amount: int) -> str:
        "Add a tip."
        ctx.till["total"] += amount
        return "thanks"

    ctx.offer_tool(ring)
    ctx.offer_tool(tip)
    return {"notification": "Sell.", "time": "2026-03-16T09:00:00Z"}

async def stage1(ctx):
    return {"notification": f"The till holds {ctx.till['total']}.", "time": "2026-03-17T09:00:00Z"}

async def seven(ctx):
    return ctx.till["total"] == 7

RUBRIC = {"final": [{"id": "seven", "checker": seven, "weight": 1}]}
"""
SELLER = """
async def stage0(agent):
    await agent.call("ring", amount=5)
    await agent.call("tip", amount=2)
"""


def run(*tasks, **options):
    return dayjob.run(*tasks, **{"agents": "reference", "workers": 0} | options)


def scores(outcome):
    return [result.score for result in outcome.results()]


@pytest.fixture
def till(tmp_path):
    return write_task(tmp_path / "till", TILL, files={"solution.py": SELLER})


def test_regrade_and_fork_bring_back_what_a_tasks_tools_changed(till, out, tmp_path):
    assert scores(run(till, out=out)) == [1]
    once = dayjob.regrade(out, tmp_path / "once", workers=0)
    twice = dayjob.regrade(once.folder, tmp_path / "twice", workers=0)
    fork = dayjob.fork(out / "reference/till/1", 1, agents="idle", out=tmp_path / "f", workers=0)
    assert scores(once) == scores(twice) == scores(fork) == [1]


def test_format_1_gets_it_back_from_its_journal_and_transcript(till, tmp_path):
    once = dayjob.regrade(FIXTURES / "release_0.1.0_till", tmp_path / "a", tasks=till, workers=0)
    assert scores(once) == scores(dayjob.regrade(once.folder, tmp_path / "b", workers=0)) == [1]


def test_a_resume_in_mid_stage_brings_it_back_too(till, out):
    steps = [Say(calls=[("ring", {"amount": 5})]), Fail(500), Say(calls=[("tip", {"amount": 2})])]
    with LoopbackProvider(steps=steps) as provider:
        options = {"agents": [], "models": "openai/x", "base_url": provider.url, "max_retries": 0}
        assert scores(run(till, out=out, **options)) == [None]
        assert scores(run(till, out=out, **options)) == [1]


def test_a_checker_that_returns_nan_fails_with_a_flag(make_task, out):
    nan = "async def nan(ctx): return float('nan')\nRUBRIC['stage1'][0]['checker'] = nan"
    (result,) = run(make_task(extra=nan), out=out).results()
    assert (result.score, "not nan" in result.flags[0]) == (0.75, True)


def edit_result(episode, **fields):
    path = episode / "result.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | fields))


def edit_transcript(episode):
    path = episode / "messages.jsonl"
    path.write_text(path.read_text().replace("e", "a", 1))


EDITS = {
    "7.5": lambda episode: edit_result(episode, score=7.5),
    "1.0": lambda episode: edit_result(episode, score=1.0, earned=4.0),
    "as format 1": lambda episode: edit_result(episode, format=1, checksums=None, flags=["x"]),
    "message": edit_transcript,
}


@pytest.mark.parametrize("edit", EDITS)
def test_an_edit_is_named_and_left_out_until_the_journal_gives_the_score_back(
    edit, task, out, tmp_path, capsys
):
    options = {"agents": ["reference", "idle"], "out": out}
    run(task, **options)
    EDITS[edit](out / "idle/copying/1")
    dayjob.report(out, format="table")
    assert "was edited" in " ".join(capsys.readouterr().out.split())
    assert any("was edited" in each.text for each in dayjob.audit_run(out).problems)
    again = dayjob.regrade(out, tmp_path / "again", workers=0)
    assert (scores(again), "was edited" in again.progress.stops[0]) == ([1], True)
    resumed = run(task, **options)
    assert (scores(resumed), "was edited" in resumed.progress.notices[0]) == ([1, 0], True)


def test_a_copy_is_no_edit_but_a_message_changed_in_the_journal_is(task, out, tmp_path):
    outcome = run(task, out=out)
    copy = shutil.copytree(out, tmp_path / "copy", copy_function=shutil.copyfile)
    edit_result(copy / "reference/copying/1")
    assert scores(dayjob.regrade(copy, tmp_path / "again", workers=0)) == [1]
    with closing(sqlite3.connect(out / "reference/copying/1/episode.db")) as log, log:
        log.execute("UPDATE log SET body = replace(body, 'Copy', 'Keep') WHERE kind = 'message'")
    assert scores(outcome) == []


@pytest.mark.parametrize("edit", ["7.5", "1.0", "message"])
def test_format_1_is_checked_as_far_as_it_can_be(edit, tmp_path):
    episode = shutil.copytree(FIXTURES / "release_0.1.0/idle/approval/1", tmp_path / "1")
    EDITS[edit](episode)
    assert "was edited" in dayjob.StoredEpisode(episode).damage()


def test_the_regrade_of_a_write_protected_run_is_writable(make_task, out, tmp_path):
    run(make_task(), out=out)
    for path in out.rglob("*"):
        path.chmod(0o555 if path.is_dir() else 0o444)
    make_task(extra="RUBRIC['stage1'][0]['weight'] = 2")
    again = dayjob.regrade(out, tmp_path / "again", workers=0)
    assert scores(again) == [1]
    assert all(path.stat().st_mode & 0o200 for path in again.folder.rglob("*"))
