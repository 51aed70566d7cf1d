"""The weighted rubric, and the table that decides whose fault a failure is."""

import asyncio
import json
import time

import pytest

from dayjob.episode.episode import Episode
from dayjob.errors import AgentSetupError, BudgetSpentError, InfraError
from tests.support.episodes import play, spec_for, write_task

TWO_DAYS = """
from dayjob import Verdict

PROMPT = "You keep the ledger."

async def stage0(ctx):
    await ctx.fs.write_file("/workspace/ledger.txt", "opening balance")
    return {"notification": "Write a.txt.", "time": "2026-03-16T09:00:00+08:00"}

async def stage1(ctx):
    assert await ctx.fs.exists("/workspace/ledger.txt"), "the ledger is gone"
    return {"notification": "Write b.txt.", "time": "2026-03-17T09:00:00+08:00"}

async def has_a(ctx):
    return (ctx.workspace / "a.txt").exists()

async def has_b(ctx):
    return ["truthy"] if (ctx.workspace / "b.txt").exists() else []

async def half(ctx):
    return Verdict(0.5, "half of it")

RUBRIC = {
    "stage0": [{"id": "a", "checker": has_a, "weight": 1}],
    "stage1": [{"id": "b", "checker": has_b, "weight": 3}],
    "final": [{"id": "half", "checker": half, "weight": 4}],
}
"""


def writes(path):
    async def script(agent):
        await agent.call("write_file", path=path, content="done")

    return script


@pytest.fixture
def task(tmp_path):
    return write_task(tmp_path / "ledger", TWO_DAYS)


def one_stage(tmp_path, checkers, rubric, **metadata):
    source = f"async def stage0(ctx):\n    return 'Go.'\n{checkers}\nRUBRIC = {rubric}"
    return write_task(tmp_path / "task", source, **metadata)


async def test_score_is_earned_weight_over_the_whole_rubric(task, tmp_path):
    await play(task, None, writes("b.txt"), out=tmp_path)
    stored = json.loads((tmp_path / "episode/result.json").read_text())
    assert stored["score"] == 5 / 8
    assert [(c["id"], c["passed"], c["weight"], c["detail"]) for c in stored["rubric"]] == [
        ("a", False, 1, "failed"),
        ("b", True, 3, "passed"),
        ("half", False, 4, "half of it"),
    ]
    files = sorted(path.name for path in (tmp_path / "episode").iterdir())
    assert files == ["episode.db", "messages.jsonl", "result.json"]


async def test_work_done_a_day_late_earns_nothing(task):
    assert not (await play(task, None, writes("a.txt"))).result.check("a").passed


async def test_prompt_is_in_the_first_briefing_only(task):
    messages = (await play(task)).messages
    assert [message.content for message in messages if message.role == "user"] == [
        "[Monday 2026-03-16 09:00+08:00]\n\nYou keep the ledger.\n\nWrite a.txt.",
        "[Tuesday 2026-03-17 09:00+08:00]\n\nWrite b.txt.",
    ]


async def test_deleting_what_a_later_hook_needs_does_not_escape_a_score(task):
    async def sabotage(agent):
        await agent.call("write_file", path="a.txt", content="")
        await agent.call("delete_file", path="ledger.txt")

    result = (await play(task, sabotage)).result
    assert (result.status, result.score) == ("scored", 1 / 8)
    assert result.flags == ["The hook stage1 failed: AssertionError: the ledger is gone"]
    assert result.check("half").detail == "not reached"


async def test_hook_that_fails_for_everyone_is_a_task_error(tmp_path):
    task = write_task(
        tmp_path / "broken", TWO_DAYS.replace('exists("/workspace/l', 'exists("/workspace/x')
    )
    result = (await play(task, writes("a.txt"))).result
    assert (result.status, result.score) == ("task_error", None)
    assert "the ledger is gone" in result.error


@pytest.mark.parametrize("body", ["1 / 0", "raise SystemExit(3)", "raise KeyboardInterrupt"])
async def test_checker_that_raises_fails_and_keeps_its_traceback(tmp_path, body):
    checkers = f"async def broken(ctx):\n    {body}"
    rubric = """{"final": [{"id": "broken", "checker": broken, "weight": 1},
                           {"id": "fine", "checker": lambda ctx: True, "weight": 1}]}"""
    result = (await play(one_stage(tmp_path, checkers, rubric))).result
    assert (result.status, result.score) == ("scored", 0.5)
    assert "in broken" in result.check("broken").error
    assert result.flags[0].startswith("The checker of broken failed")


@pytest.mark.parametrize("body", ["while True: pass", "import time; time.sleep(60)"])
async def test_checker_that_hangs_is_stopped_and_named(tmp_path, body):
    checkers = f"async def stuck(ctx):\n    {body}"
    rubric = '{"final": [{"id": "stuck", "checker": stuck, "weight": 1}]}'
    task = one_stage(tmp_path, checkers, rubric, code_timeout_seconds=0.5)
    result = (await play(task)).result
    assert result.score == 0
    assert result.flags == [
        "The checker of stuck failed: It did not return within 0.5 s and was stopped."
    ]


async def test_hook_that_hangs_is_stopped_and_named(tmp_path):
    source = TWO_DAYS.replace(
        "async def stage0(ctx):", "async def stage0(ctx):\n    while True: pass"
    )
    result = (await play(write_task(tmp_path / "stuck", source, code_timeout_seconds=0.3))).result
    assert result.status == "task_error"
    assert result.error.startswith("The hook stage0 failed")
    assert result.error.endswith("did not return within 0.3 s and was stopped.")


async def test_checker_cannot_change_what_the_next_one_sees(tmp_path):
    checkers = """
async def meddle(ctx):
    (ctx.workspace / "planted.txt").write_text("x")
    await ctx.email.send_email(from_user="sam", to="me@office.example", subject="s", body="b")
    return True

async def on_disk(ctx):
    (ctx.workspace / "also.txt").write_text("x")
    return True

async def untouched(ctx):
    return not list(ctx.workspace.iterdir()) and not await ctx.email.get_emails("me")
"""
    entry = '{"id": f.__name__, "checker": f, "weight": 1}'
    rubric = f'{{"final": [{entry} for f in (meddle, on_disk, untouched)]}}'
    episode = await play(one_stage(tmp_path, checkers, rubric, environments=["email"]))
    assert episode.result.score == 1
    assert not [action for action in episode.world.journal if action.service == "email"]


@pytest.mark.parametrize(
    ("penalty", "gate", "score"), [(True, True, 1), (False, True, 0.75), (True, False, 0)]
)
async def test_penalties_cost_and_gates_zero(tmp_path, penalty, gate, score):
    rubric = f"""{{"final": [
        {{"id": "work", "checker": lambda ctx: True, "weight": 4}},
        {{"id": "penalty", "checker": lambda ctx: {penalty}, "weight": 1, "penalty": True}},
        {{"id": "gate", "checker": lambda ctx: {gate}, "gate": True}}]}}"""
    assert (await play(one_stage(tmp_path, "", rubric))).result.score == score


async def blocks(agent):
    await agent.call("write_file", path="a.txt", content="")
    time.sleep(30)


async def never_stops(agent):
    while True:
        await agent.call("write_file", path="a.txt", content="")


async def crashes(agent):
    await agent.call("write_file", path="a.txt", content="")
    raise RuntimeError("oops")


async def calls_badly(agent):
    await agent.call("write_file", path="a.txt", content="")
    await agent.call("write_file", path="../outside", content="")


@pytest.mark.parametrize(
    ("script", "settings", "reason"),
    [
        (blocks, {"timeout": 1.5}, "time_limit"),
        (never_stops, {"max_turns": 3}, "turn_limit"),
        (crashes, {}, "crashed"),
        (calls_badly, {}, "bad_calls"),
    ],
)
async def test_agent_that_stops_badly_is_scored_and_goes_on(task, script, settings, reason):
    result = (await play(task, script, writes("b.txt"), **settings)).result
    assert [stage.stop_reason for stage in result.stages] == [reason, "finished"]
    assert (result.status, result.score) == ("scored", 6 / 8)


class Failing:
    def __init__(self, error):
        self.error = error

    async def work(self, stage):
        raise self.error

    async def close(self):
        pass


@pytest.mark.parametrize(
    ("error", "status", "fatal"),
    [
        (InfraError("the provider is down"), "infra_error", False),
        (AgentSetupError("wrong key"), "infra_error", True),
        (KeyError("unforeseen"), "infra_error", False),
        (BudgetSpentError("budget spent"), "interrupted", False),
    ],
)
async def test_faults_that_are_not_the_agents_leave_no_score(task, error, status, fatal):
    result = await Episode(spec_for(task)).run(Failing(error))
    assert (result.status, result.score, result.fatal) == (status, None, fatal)
    assert error.args[0] in result.error


async def test_cancelled_episode_is_stored_as_interrupted_and_kept_by_a_retry(task, tmp_path):
    began = asyncio.Event()

    class Slow(Failing):
        async def work(self, stage):
            began.set()
            await asyncio.sleep(600)

    running = asyncio.create_task(Episode(spec_for(task, out=tmp_path)).run(Slow(None)))
    await began.wait()
    running.cancel()
    with pytest.raises(asyncio.CancelledError):
        await running
    await play(task, out=tmp_path)

    earlier = json.loads((tmp_path / "episode/attempts/1/attempt.json").read_text())
    assert (earlier["status"], earlier["score"]) == ("interrupted", None)
    assert (tmp_path / "episode/attempts/1/episode.db").is_file()
    assert len(list(tmp_path.rglob("result.json"))) == 1
