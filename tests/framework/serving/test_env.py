import asyncio
import gc
import io
import pickle
import random
import subprocess
import sys
import threading

import msgspec
import numpy as np
import pytest
from PIL import Image

import dayjob
from dayjob import AsyncEnv, Env, UnscoredError, UsageError
from dayjob.runs.folder import Run
from tests.support.episodes import play
from tests.support.training import BROKEN_TUESDAY, PAID_STEPS, REMEDIATION, SECRET, two_days, write

END = (None, None)


def rollout(env, *actions, **reset):
    env.reset(**reset)
    return [env.step(*action) for action in actions]


@pytest.mark.parametrize(
    ("actions", "rewards", "score"),
    [
        ([END, END], [0, 0], 0),
        ([write("a"), END, write("b"), write("c"), END], [0, 0.25, 0, 0, 0.75], 1),
        ([END, write("a"), END], [0, 0, 0], 0),
        ([write("a"), END, write("fine"), END], [0, 0.25, 0, -0.25], 0),
        ([END, write("fine"), END], [0, 0, 0], 0),
        ([write("a"), END, write("b"), write("leak"), END], [0, 0.25, 0, 0, -0.25], 0),
    ],
    ids=["idle", "perfect", "a day late", "penalty", "penalty stops at 0", "gate"],
)
def test_the_rubric_pays_when_a_stage_ends(tmp_path, actions, rewards, score):
    with Env(two_days(tmp_path)) as env:
        steps = rollout(env, *actions)
        assert env.result.score == score
    assert [step.reward for step in steps] == rewards
    assert [(s.done, s.score) for s in steps] == [*[(False, None)] * len(steps[1:]), (True, score)]


@pytest.mark.parametrize("pays_steps", [True, False])
def test_any_return_is_the_score_plus_each_step_reward_once(tmp_path, pays_steps):
    choices = [*map(write, ["a", "b", "c", "fine", "leak"]), ("no_tool", {}), END]
    with Env(two_days(tmp_path, PAID_STEPS, max_steps=3), step_rewards=pays_steps) as env:
        for seed in range(12):
            pick, total, due = random.Random(seed).choice, 0.0, 0.0
            env.reset(seed)
            while not env.state.done:
                assert env.result is None
                tool, arguments = pick(choices)
                total += env.step(tool, arguments).reward
                due += {None: 0, "no_tool": -0.5, "write_file": 0.125}[tool]
            assert sum(env.result.step_rewards) == due
            assert total == env.result.score + due * pays_steps


async def test_an_incident_gets_the_verdicts_and_step_rewards_of_a_run():
    async def script(agent):
        for tool, arguments in REMEDIATION:
            await agent.call(tool, **arguments)

    ran = (await play("RP-001", script)).result
    async with AsyncEnv("RP-001") as env:
        await env.reset()
        steps = [await env.step(*action) for action in REMEDIATION]
    assert env.result.rubric == ran.rubric
    assert [step.step_reward for step in steps] == ran.step_rewards
    assert [step.rubric_gain for step in steps] == [0] * 8 + [1]
    assert sum(step.reward for step in steps) == pytest.approx(1 + 2 * 0.04 + 6 * 0.06)
    assert steps[-1].stop_reason == "submitted"


async def test_the_postmortems_reference_calls_earn_the_whole_score():
    solved = await play("incident_postmortem", agent="reference")
    calls = [(m.stage, call) for m in solved.messages for call in m.tool_calls]
    gains = []
    async with AsyncEnv("incident_postmortem") as env:
        await env.reset()
        for stage in (0, 1):
            for call in (call for day, call in calls if day == stage):
                assert (await env.step(call.name, call.arguments)).reward == 0
            gains.append((await env.step(None)).reward)
    assert min(gains) > 0
    assert sum(gains) == pytest.approx(1)
    assert env.result.rubric == solved.result.rubric


def test_the_agent_is_shown_its_transcript_and_no_check(tmp_path):
    with Env(two_days(tmp_path)) as env:
        first = env.reset()
        steps = [env.step(*each) for each in [("wait", {}), write("a"), END, write("b"), END]]
        assert SECRET in env.result.rubric[0].detail
    waited, _, tuesday, wrote, _ = (step.observation for step in steps)
    assert "office" in first.system_prompt
    assert "Monday." in first.briefing
    writer = next(tool for tool in first.tools if tool.name == "write_file")
    assert writer.parameters["required"] == ["path", "content"]
    assert "printer" in waited.output
    assert steps[0].value["news"] == ["The printer is on fire."]
    assert (tuesday.stage, tuesday.notices, tuesday.system_prompt) == (1, (), "")
    assert "Tuesday." in tuesday.briefing
    assert tuesday.tools
    assert (wrote.briefing, wrote.tools) == ("", ())
    assert SECRET.encode() not in msgspec.json.encode([first, steps])


def test_news_and_pictures_reach_the_agent(tmp_path):
    picture = io.BytesIO()
    Image.new("RGB", (8, 6), "red").save(picture, "PNG")
    more = """
async def stage0(ctx):
    await ctx.fs.upload_dir(ctx.task_dir / "assets", "/workspace")
    ctx.after_actions(1, news)
    return "Monday."
"""
    with Env(two_days(tmp_path, more, files={"assets/a.png": picture.getvalue()})) as env:
        steps = rollout(env, ("read_file", {"path": "a.png"}), write("a"), write("b"))
    [shown] = steps[0].observation.images
    assert Image.open(io.BytesIO(shown.content)).size == (8, 6)
    [notice] = [notice for step in steps for notice in step.observation.notices]
    assert "printer" in notice


def test_a_seed_fixes_the_task_and_its_world(tmp_path):
    with Env(two_days(tmp_path), seed=5) as env:
        counted = [env.reset(), env.reset()]
        assert counted[0] != counted[1]
        assert counted == [env.reset(5), env.reset(6)]
    with Env("cloud_incidents") as env:
        played = [env.reset() and env.state.task_id for _ in range(9)]
        assert played == env.task_ids
        assert env.reset(13) == env.reset(13, task=env.task_ids[4])


@pytest.mark.parametrize("text", ['{"path": "a"', "[1]", "[" * 100_000, "\ud800"], ids=range(4))
def test_a_models_garbled_arguments_cost_it_a_step(tmp_path, text):
    with Env(two_days(tmp_path, PAID_STEPS)) as env:
        bad, good = rollout(env, ("write_file", text), ("list_files", '{"path": "."}'))
    assert (bad.observation.is_error, bad.reward) == (True, -0.5)
    assert "not a JSON object" in bad.observation.output
    assert (good.observation.is_error, good.reward) == (False, 0.125)


@pytest.mark.parametrize("text", [" ", "null"])
def test_blank_arguments_are_none_as_they_are_in_a_run(tmp_path, text):
    with Env(two_days(tmp_path, PAID_STEPS)) as env:
        [step] = rollout(env, ("list_files", text))
    assert (step.observation.is_error, step.reward) == (False, 0.125)


def test_a_trainers_mistake_is_named_and_loses_nothing(tmp_path):
    with Env(two_days(tmp_path)) as env:
        with pytest.raises(UsageError, match="Begin one with reset"):
            env.step(None)
        rollout(env, write("a"))
        for mistake, message in [
            (lambda: env.reset(task="two_day"), "Did you mean 'two_days'"),
            (lambda: env.reset(-1), "whole number"),
            (lambda: env.reset("7"), "whole number"),
            (lambda: env.step({"tool": "wait"}), "tool's name"),
            (lambda: env.step(None, {"path": "a"}), "no tool"),
        ]:
            with pytest.raises(UsageError, match=message):
                mistake()
        assert [env.step(None).reward, env.step(None).reward] == [0.25, 0]
        with pytest.raises(UsageError, match="Begin one with reset"):
            env.step(None)
    with pytest.raises(UsageError, match="closed"):
        env.reset()
    with pytest.raises(UsageError, match="Name a task"):
        Env()
    with pytest.raises(UsageError, match="Did you mean 'max_turns'"):
        Env("AC-001", max_turn=3)


def test_an_unscored_episode_raises_instead_of_paying(tmp_path):
    with Env(two_days(tmp_path, BROKEN_TUESDAY)) as env:
        rollout(env, write("a"))
        with pytest.raises(UnscoredError, match="task_error") as raised:
            env.step(None)
        assert env.state.done
        assert pickle.loads(pickle.dumps(raised.value)).result.score is None
        assert "Monday." in env.reset().briefing


def test_a_task_that_cannot_begin_raises_at_reset(tmp_path):
    broken = two_days(tmp_path, BROKEN_TUESDAY.replace("stage1", "stage0"))
    with Env(broken) as env, pytest.raises(UnscoredError, match=SECRET):
        env.reset()


def test_breaking_a_task_does_not_void_a_bad_score(tmp_path):
    more = """
async def stage1(ctx):
    assert not (ctx.workspace / "trap").exists()
    return "Tuesday."
"""
    with Env(two_days(tmp_path, more)) as env:
        steps = rollout(env, write("a"), write("trap"), END)
        assert env.result.flags
    assert (steps[-1].done, steps[-1].score, steps[-1].reward) == (True, 0, 0)


def test_a_call_past_a_limit_is_not_run_in_the_next_stage(tmp_path):
    with Env(two_days(tmp_path), max_turns=1) as env:
        _, late, last = rollout(env, write("a"), write("b"), END)
    assert (late.stop_reason, late.reward, late.observation.is_error) == ("turn_limit", 0.25, True)
    assert "turn_limit" in late.observation.output
    assert "Tuesday." in late.observation.briefing
    assert last.score == 0.25


async def test_stages_that_time_out_between_steps_are_reported_one_by_one(tmp_path):
    async with AsyncEnv(two_days(tmp_path), timeout=0.05) as env:
        await env.reset()
        first = await env.step("hang")
        await asyncio.sleep(0.2)
        assert env.result is None
        second = await env.step("hang")
    assert [(s.stop_reason, s.done) for s in (first, second)] == [
        ("time_limit", False),
        ("time_limit", True),
    ]


async def test_a_cancelled_step_gives_the_episode_up(tmp_path):
    async with AsyncEnv(two_days(tmp_path)) as env:
        await env.reset()
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(env.step("hang"), 0.05)
        assert (env.result.status, env.result.score) == ("interrupted", None)


async def test_the_plain_environment_works_inside_an_event_loop(tmp_path):
    with Env(two_days(tmp_path)) as env:
        assert rollout(env, write("a"), END, END)[-1].score == 0.25


def test_stored_episodes_are_an_ordinary_run(tmp_path):
    out = tmp_path / "run"
    with Env(two_days(tmp_path), out=out, name="step-100") as env:
        rollout(env, write("a"), END, END, seed=7)
        rollout(env, write("a"), seed=8)
    stored = [(each.agent, each.seed, each.score) for each in Run(out).results()]
    assert stored == [("step-100", 7, 0.25), ("step-100", 8, None)]
    dayjob.regrade(out, out=tmp_path / "again")
    assert next(iter(Run(tmp_path / "again").results())).score == 0.25


def test_a_forgotten_environment_leaves_no_thread(tmp_path):
    Env(two_days(tmp_path)).reset()
    gc.collect()
    assert "dayjob-env" not in [thread.name for thread in threading.enumerate()]


def test_a_program_that_never_closes_its_environment_exits_cleanly(tmp_path):
    program = (
        "import dayjob, sys; env = dayjob.Env(sys.argv[1], out=sys.argv[2]); env.reset(); "
        "env.step('list_files')"
    )
    command = [sys.executable, "-c", program, two_days(tmp_path), tmp_path / "run"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, "")
    assert [each.status for each in Run(tmp_path / "run").results()] == ["interrupted"]


def test_numpy_values_count_as_the_plain_ones_and_are_stored(tmp_path):
    tool, arguments = write("a")
    sampled = {np.str_(name): np.str_(value) for name, value in arguments.items()}
    with Env(two_days(tmp_path), out=tmp_path / "run") as env:
        steps = rollout(env, (np.str_(tool), sampled), END, END, seed=np.int64(1))
    assert [step.reward for step in steps] == [0, 0.25, 0]
    assert [result.score for result in Run(tmp_path / "run").results()] == [0.25]


def test_arguments_that_are_not_json_cost_neither_a_step_nor_the_episode(tmp_path):
    with Env(two_days(tmp_path), out=tmp_path / "run") as env:
        env.reset()
        with pytest.raises(UsageError, match="must be JSON values: object is not one"):
            env.step("write_file", {"path": "a", "content": object()})
        with pytest.raises(UsageError, match="No task"):
            env.reset(task=env.task_ids)
        assert env.state.step_count == 0
        assert [env.step(*action).score for action in (write("a"), END, END)][-1] == 0.25


@pytest.mark.parametrize(("need", "warned"), [(None, False), ("optional", True)])
def test_a_trainer_is_told_when_scores_lack_a_judge(tmp_path, caplog, need, warned):
    Env(two_days(tmp_path, judge=need)).close()
    assert ("upper bound" in caplog.text) == warned


def test_a_list_of_tasks_is_told_how_to_be_given():
    with pytest.raises(UsageError, match=r"write \*tasks"):
        Env(["AC-001", "AC-002"])
