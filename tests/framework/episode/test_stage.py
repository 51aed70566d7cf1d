"""What the agent is given, and what happens to its calls."""

import re

import pytest

from dayjob import ToolError
from dayjob.episode.session import Session
from tests.support.episodes import play, spec_for, write_task

TASK = """
from dayjob_services import ServiceError

async def submit(answer: int) -> str:
    '''Hand in the answer.'''
    if answer < 0:
        raise ServiceError("The answer is not negative.")
    return f"got {10 // answer}"

async def stage0(ctx):
    await ctx.fs.write_file("SOUL.md", "Be brief.")
    ctx.offer_tool(submit, ends_stage=True)
    ctx.offer_tool(ramble)
    return "Day one."

async def stage1(ctx):
    return "Day two."

def ramble() -> str:
    return "".join(f"{number} " for number in range(40_000))

async def submitted(ctx):
    return any(action.ok for action in ctx.activity(ctx.stage).calls("submit"))

async def calls(ctx):
    return len(ctx.activity())

async def STEP_REWARD(ctx, action):
    return 1 if action.tool == "submit" and action.ok else -0.25

METRICS = {"calls": calls}
RUBRIC = {
    "stage0": [{"id": "first", "checker": submitted, "weight": 1}],
    "stage1": [{"id": "second", "checker": submitted, "weight": 1}],
}
"""


@pytest.fixture
def task(tmp_path):
    return write_task(tmp_path / "quiz", TASK, max_steps=4)


async def test_persona_files_join_the_system_prompt(task):
    system = (await play(task)).messages[0]
    assert system.role == "system"
    assert system.content.endswith("# SOUL.md\n\nBe brief.")


@pytest.mark.parametrize(
    ("tool", "arguments", "message"),
    [
        ("submt", {}, "No tool 'submt'. Did you mean 'submit'?"),
        ("submit", {}, "submit needs answer"),
        ("submit", {"answer": "many"}, "bad answer"),
        ("submit", {"answer": -1}, "not negative"),
        ("submit", {"answer": 0}, "submit failed"),
        ("write_file", {"path": "\ud800", "content": object()}, "not a JSON object"),
    ],
)
async def test_bad_call_is_refused_on_record_and_the_episode_goes_on(
    task, tmp_path, tool, arguments, message
):
    async def script(agent):
        with pytest.raises(ToolError, match=re.escape(message)):
            await agent.call(tool, **arguments)
        await agent.call("submit", answer=2)

    episode = await play(task, script, out=tmp_path)
    first = next(action for action in episode.world.journal if action.actor == "agent")
    assert (first.tool, first.outcome, first.changes) == (tool, "refused", ())
    assert episode.result.check("first").passed
    assert episode.result.step_rewards == [-0.25, 1]


async def test_submitting_or_the_step_limit_ends_the_stage(task):
    async def submits(agent):
        await agent.call("submit", answer=1)
        await agent.call("write_file", path="late.txt", content="")

    async def dawdles(agent):
        for _ in range(4):
            await agent.call("list_files")
        await agent.call("submit", answer=1)

    result = (await play(task, submits, dawdles)).result
    assert [stage.stop_reason for stage in result.stages] == ["submitted", "step_limit"]
    assert (result.score, result.metrics, result.usage.tool_calls) == (0.5, {"calls": 5}, 5)


async def test_huge_output_is_cut_and_can_be_read_on(task):
    async with Session(spec_for(task)) as session:
        whole = await session.try_call("ramble")
        text, page = "", whole.message.content
        while cut := re.search(r'\n\[Cut .*output_id="(\w+)", offset=(\d+)\)\.\]$', page):
            text += page[: cut.start()]
            arguments = {"output_id": cut[1], "offset": int(cut[2])}
            page = (await session.try_call("read_output", arguments)).value
    assert len(whole.message.content) < len(whole.value)
    assert text + page == whole.value


async def test_task_can_limit_the_tools(tmp_path):
    async with Session(spec_for(write_task(tmp_path / "few", TASK, tools=["wait"]))) as session:
        assert session.tools == ["wait", "submit", "ramble"]


async def test_session_is_an_ordinary_graded_episode(task, tmp_path):
    async with Session(spec_for(task, out=tmp_path)) as session:
        assert session.briefing.endswith("Day one.")
        assert (await session.try_call("submit", {"answer": 5})).value == "got 2"
        assert "stage is over" in (await session.try_call("submit", {"answer": 5})).error
        assert [(check.id, check.passed) for check in await session.next_stage()] == [
            ("first", True)
        ]
        assert (session.stage, session.result) == (1, None)
        assert [check.id for check in await session.next_stage()] == ["second"]
        assert (await session.try_call("list_files")).error == "The episode is over."
    assert session.result.score == 0.5
    assert (tmp_path / "episode/result.json").is_file()


async def test_session_left_early_is_interrupted(task):
    async with Session(spec_for(task)) as session:
        await session.try_call("list_files")
    assert (session.result.status, session.result.score) == ("interrupted", None)


async def test_an_event_during_a_wait_is_not_on_the_agents_clock(tmp_path, monkeypatch):
    minute_passed = tmp_path / "t" / "minute_passed"
    monkeypatch.setattr("dayjob.timing._FairClock.now", lambda _: 60 * minute_passed.exists())
    source = """
    from datetime import timedelta

    async def slow(ctx):
        (ctx.task_dir / "minute_passed").touch()
        return "Here at last."

    async def stage0(ctx):
        ctx.at(timedelta(minutes=5), slow)

    RUBRIC = {"stage0": [{"id": "a", "checker": lambda ctx: ctx.fs.exists("a"), "weight": 1}]}
    """

    async def patient(agent):
        await agent.call("wait")
        await agent.call("write_file", path="a", content="a")

    result = (await play(write_task(tmp_path / "t", source), patient, timeout=30)).result
    assert (result.stages[0].stop_reason, result.score) == ("finished", 1)
