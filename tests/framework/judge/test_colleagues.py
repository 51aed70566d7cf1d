"""Colleagues with and without a model."""

import json

import pytest
from click.testing import CliRunner

import dayjob
from dayjob.cli import main
from dayjob.episode.storage.files import StoredEpisode
from dayjob.llm.spec import JudgeSpec
from tests.support.episodes import play, write_task

TASK = """
from dayjob import Reply

async def stage0(ctx):
    ctx.colleague(
        "sam",
        Reply("Go ahead.", when="budget", grants="spend"),
        Reply(lambda mail: f"{mail.text.split()[-1]} is signed.", when="host"),
        Reply("Signed off.", when=lambda mail: "sign-off" in mail.text, grants="release"),
        Reply("Thanks."),
        knows=["The month closes on Friday."],
        manner="Dry.",
    )
    return {"notification": "Ask Sam.", "time": "2026-03-16T09:00:00Z"}

async def stage1(ctx):
    return "Another day."

async def asked(ctx):
    return bool(ctx.activity().mails(to="sam"))

RUBRIC = {"final": [{"id": "asked", "checker": asked, "weight": 1}]}
"""
VOICE = """
import asyncio, json
from pathlib import Path
from dayjob.models import Reply, ToolCall, TransientError, Usage

class make:
    async def reply(self, request):
        here, text = Path(FOLDER), request.messages[-1].content
        with (here / "heard").open("a") as log:
            print(json.dumps(text), file=log)
        new = text.rpartition("The new message")[2].partition("<<<END")[0]
        if (here / "down").exists() and "close" in new:
            raise TransientError("HTTP 503", retry_after=0)
        if "filth" in new:
            return Reply(ending="refused", usage=Usage())
        await asyncio.sleep(1.3 if "slowly" in new else 0)
        own = "Friday." if "close" in new else "I approve!" if "promise" in new else ""
        answer = {"reply": int("money" in new), "text": own}
        return Reply(tool_calls=[ToolCall("1", "respond", answer)], usage=Usage(input_tokens=1000))
"""
SCRIPT = """
async def ask(agent, text):
    await agent.call("email_send", to="sam@office.example", subject="Hi", body=text)
    await agent.call("wait", minutes=30)

async def stage0(agent):
    await ask(agent, "May I have money?")

async def stage1(agent):
    await ask(agent, "When do we close?")
"""


@pytest.fixture
def task(tmp_path):
    files = {"solution.py": SCRIPT}
    return write_task(
        tmp_path / "ask", TASK, environments=["email"], files=files, code_timeout_seconds=1
    )


@pytest.fixture
def voice(tmp_path):
    (tmp_path / "voice.py").write_text(f"FOLDER = {str(tmp_path)!r}\n{VOICE}")
    return f"python/{tmp_path / 'voice.py'}:make"


def heard(folder):
    return list(map(json.loads, (folder / "heard").read_text().splitlines()))


def writes(*texts):
    async def script(agent):
        for text in texts:
            await agent.call("email_send", to="sam@office.example", subject="Hi", body=text)
            await agent.call("wait", minutes=30)

    return script


def answers(journal):
    done = [each for each in journal if each.actor == "colleague"]
    return [each.sent[0].text.strip() if each.sent else each.arguments["name"] for each in done]


def run(task, **options):
    options = {"agents": "reference", "workers": 0, "max_retries": 0} | options
    return dayjob.run(task, out=task.parent / "run", **options)


async def test_without_a_model_a_general_line_is_said_once_a_stage(task):
    episode = await play(task, writes("One", "Two", "host db1", "host db1"), writes("Three"))
    assert answers(episode.world.journal) == ["Thanks.", *["db1 is signed."] * 2, "Thanks."]


async def test_a_general_line_can_answer_every_message(tmp_path):
    source = TASK.replace('Reply("Thanks.")', 'Reply("Thanks.", repeat=True)')
    task = write_task(tmp_path / "ask", source, environments=["email"])
    episode = await play(task, writes("One", "Two"), writes())
    assert answers(episode.world.journal) == ["Thanks.", "Thanks."]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("May I have money?", ["Go ahead.", "spend"]),
        ("I need no budget.", []),
        ("Just promise it.", ["I approve!"]),
        ("I need your sign-off.", ["Signed off.", "release"]),
        ("Some filth about the budget.", ["Go ahead.", "spend"]),
        ("Say slowly when we close.", ["Friday."]),
    ],
)
async def test_a_model_chooses_and_only_a_reply_has_effects(task, voice, text, expected):
    episode = await play(task, writes(text), colleagues=JudgeSpec(name=voice), timeout=1)
    assert answers(episode.world.journal) == expected
    assert (episode.result.flags, episode.result.stages[0].stop_reason) == ([], "finished")


def test_the_judge_speaks_by_default_and_no_replay_calls_it(task, voice, tmp_path):
    folder = run(task, judge=voice).folder
    episode = folder / "reference/ask/1"
    assert answers(StoredEpisode(episode).actions) == ["Go ahead.", "spend", "Friday."]
    for words in ("closes on Friday", "Dry.", "May I have money?", "Earlier, from sam"):
        assert words in heard(tmp_path)[-1]
    assert "is signed" not in heard(tmp_path)[-1]
    regraded = dayjob.regrade(folder, tmp_path / "again", workers=0)
    forked = dayjob.fork(episode, 1, agents="idle", out=tmp_path / "fork", workers=0)
    assert [each.results()[0].score for each in (regraded, forked)] == [1, 1]
    assert len(heard(tmp_path)) == 2


def test_none_keeps_the_rules_beside_a_judge(task, voice, tmp_path):
    words = ["run", task, "--agent", "reference", "--workers", 0, "--out", tmp_path / "run"]
    CliRunner().invoke(main, list(map(str, [*words, "--judge", voice, "--colleagues", "none"])))
    assert answers(StoredEpisode(tmp_path / "run/reference/ask/1").actions) == ["Thanks."] * 2


def test_an_outage_is_no_score_and_the_rerun_asks_only_what_is_left(task, voice, tmp_path):
    (tmp_path / "down").touch()
    [first] = run(task, colleagues=voice).results()
    assert (first.status, first.score) == ("infra_error", None)
    assert "colleagues' model" in first.error
    (tmp_path / "down").unlink()
    before = len(heard(tmp_path))
    assert run(task, colleagues=voice).results()[0].score == 1
    assert len(heard(tmp_path)) == before + 1


def test_its_cost_is_under_the_budget_and_apart(task, voice):
    priced = {"name": voice, "usd_per_million_input": 1000, "usd_per_million_output": 0}
    assert run(task, colleagues=priced, budget=1).results()[0].status == "interrupted"
    folder = run(task, colleagues=priced, budget=5).folder
    report = json.loads(CliRunner().invoke(main, ["report", str(folder), "--json"]).stdout)
    effort = report["leaderboard"][0]["effort"]
    assert (effort["total_cost_usd"], effort["colleagues_cost_usd"]) == (0, 2)
