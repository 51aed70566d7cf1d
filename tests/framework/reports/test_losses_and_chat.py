"""Why an agent lost, exports for trainers, and the dry run's cost, from a model's real run."""

import json
import shutil

import pytest

import dayjob
from tests.framework.reports.stored import check, dayjob_command, figures, store
from tests.support.episodes import write_task

TASK = """
async def stage0(ctx):
    return "Go."

async def stage1(ctx):
    return "Again."

RUBRIC = {"final": [
    {"id": "easy", "checker": lambda ctx: True, "weight": 3},
    {"id": "hard", "checker": lambda ctx: False, "weight": 1},
]}
"""
MODEL = """
from dayjob.models import Reply, ToolCall, Usage

class Model:
    async def reply(self, request):
        last, usage = request.messages[-1], Usage(cost_usd=0.5)
        if last.role == "tool":
            return Reply("Done.", reasoning="It is gone.", usage=usage)
        if last.content.endswith(("Go.", "Again.")):
            return Reply("<tool_call>read_file</tool_call>", usage=usage)
        return Reply(tool_calls=[ToolCall("", "read_file", {"path": "gone"})], usage=usage)
"""


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("losses")
    (home / "model.py").write_text(MODEL)
    task, model = write_task(home / "task", TASK), f"python/{home}/model.py:Model"
    for memory in ("conversation", "notes"):
        dayjob.run(task, models=model, out=home / memory, memory=memory, workers=0)
    return home


def test_a_report_counts_tool_errors_and_nudged_replies(home):
    [trouble] = figures(home / "notes")["troubles"]
    assert (trouble["tool_errors"], trouble["nudges"]) == ({"read_file": 2}, {"call_as_text": 2})
    for form in ("table", "md", "html"):
        shown = dayjob_command("report", home / "notes", "--format", form).stdout
        assert "Why it lost: costliest checks" in shown
        assert "2/6" in shown


def test_checks_are_ranked_by_how_far_behind_the_others_they_put_an_agent(tmp_path):
    def episode(own, seen):
        return {"rubric": [check("everyone", 0, 3), check("own", own, evidence_seen=seen)]}

    gated = {"rubric": [check("gate", 0, gate=True), check("fine", 1, 9)]}
    agents = {
        "a": {"t": [episode(0, True), episode(0, False)]},
        "b": {"t": [episode(1, True)], "u": [gated]},
    }
    found = dayjob.report(store(tmp_path / "run", agents)).costly_checks
    assert {(c.agent, c.check): (c.lost, c.behind, c.evidence_seen) for c in found} == {
        ("a", "own"): (0.25, 0.25, 1),
        ("a", "everyone"): (0.75, 0, None),
        ("b", "gate"): (0.5, None, None),
        ("b", "everyone"): (0.375, 0, None),
    }
    assert [c.check for c in found if c.agent == "a"] == ["own", "everyone"]


def test_chat_lines_hold_the_conversation_its_tools_and_its_reward(home, tmp_path):
    dayjob_command("export", home / "conversation", "--format=chat", "--out", tmp_path / "a.jsonl")
    [line] = map(json.loads, (tmp_path / "a.jsonl").read_text().splitlines())
    day = ["user", "assistant", "user", "assistant", "tool", "assistant"]
    assert [each["role"] for each in line["messages"]] == ["system", *day, *day]
    call, answer, done = line["messages"][4:7]
    assert call["tool_calls"][0]["id"] == answer["tool_call_id"]
    assert (done["reasoning_content"], line["reward"]) == ("It is gone.", 0.75)
    tools = {tool["function"]["name"]: tool["function"] for tool in line["tools"]}
    assert "path" in tools["read_file"]["parameters"]["properties"]
    assert dayjob.export(home / "conversation")[0]["agent"]["tool_definitions"] == line["tools"]
    days = dayjob.export(home / "notes", format="chat")
    assert [[each["role"] for each in d["messages"]] for d in days] == [["system", *day]] * 2


def test_a_forks_copied_turns_are_not_trained_on(home, tmp_path):
    [episode] = (home / "conversation").glob("*/task/1")
    model = f"python/{home}/model.py:Model"
    dayjob.fork(episode, 1, models=model, out=tmp_path / "fork", workers=0)
    [line] = dayjob.export(tmp_path / "fork", format="chat")
    weights = [each.get("weight", 1) for each in line["messages"] if each["role"] == "assistant"]
    assert weights == [0, 0, 0, 1, 1, 1]


def test_a_damaged_episode_does_not_keep_the_others_from_a_chat_file(home, tmp_path):
    run = shutil.copytree(home / "conversation", tmp_path / "run")
    dayjob.run(home / "task", agents="idle", out=run, memory="conversation", workers=0)
    (run / "idle/task/1/result.json").write_text("{")
    dayjob_command("export", run, "--format=chat", "--out", tmp_path, status=2)
    assert len((tmp_path / "chat.jsonl").read_text().splitlines()) == 1


def test_a_dry_run_is_short_and_prices_what_is_left(home, tmp_path):
    model = f"python/{home}/model.py:Model"
    flags = "--model", model, "--memory=notes", "--trials=101", "--out", home / "notes"
    shown = dayjob_command("run", home / "task", *flags, "--dry-run").stdout
    assert "100 to run, roughly $300.00" in shown
    assert len(shown.splitlines()) < 8
    priced = {"name": model, "usd_per_million_input": 0, "usd_per_million_output": 10}
    [cost] = dayjob.preview(home / "task", models=[priced], out=tmp_path / "new").costs.values()
    assert (cost.low, cost.high) == pytest.approx((2 * 8 * 0.003, 2 * 30 * 0.003))
