"""Problems and notes are data, and results that have only their sentences still work."""

import json

import msgspec
import pytest

import dayjob
from dayjob.episode import problems
from dayjob.episode.result import EpisodeResult
from dayjob.episode.spec import Past
from dayjob.episode.storage.files import write_result
from dayjob.errors import Note
from tests.support.episodes import play, write_task

BROKEN = """
async def stage0(ctx):
    def lookup() -> str:
        "Look something up."
        raise KeyError("row")

    async def late(ctx):
        raise ValueError("no news")

    ctx.offer_tool(lookup)
    ctx.when(lambda action: 1 / 0, late)
    ctx.after_actions(1, late)
    await ctx.fs.upload_dir(ctx.task_dir / "gone", "/workspace")
    return "Work."

async def undeclared(ctx):
    return ctx.notion

async def stuck(ctx):
    while True: pass

async def STEP_REWARD(ctx, action):
    return float("nan")

async def size(ctx):
    return [][0]

METRICS = {"size": size}
RUBRIC = {"final": [{"id": "undeclared", "checker": undeclared, "weight": 1},
                    {"id": "stuck", "checker": stuck, "weight": 1}]}
"""


async def looks_up(agent):
    await agent.call("list_files")
    with pytest.raises(dayjob.ToolError):
        await agent.call("lookup")


@pytest.fixture
async def broken(tmp_path):
    task = write_task(tmp_path / "broken", BROKEN, code_timeout_seconds=0.3)
    return task, (await play(task, looks_up, out=tmp_path)).result


async def regraded(task, folder):
    return (await play(task, agent="idle", past=Past(folder=str(folder)))).result


async def test_each_failure_of_task_code_is_stored_as_data(broken, tmp_path):
    _, result = broken
    assert {(p.kind, p.name, p.cause.exception, p.cause.hung) for p in result.problems} == {
        ("trigger", "late", "ZeroDivisionError", False),
        ("event", "late #2", "ValueError", False),
        ("tool", "lookup", "KeyError", False),
        ("step_reward", "STEP_REWARD", "ValueError", False),
        ("checker", "undeclared", "AttributeError", False),
        ("checker", "stuck", "", True),
        ("metric", "size", "IndexError", False),
    }
    assert [p.cause.name for p in result.problems if p.name == "undeclared"] == ["notion"]
    assert "The tool lookup failed: KeyError: 'row'" in result.flags
    assert [(note.kind, note.name) for note in result.notes] == [("missing_asset", "broken/gone")]
    assert dayjob.StoredEpisode(tmp_path / "episode").result == result


async def test_a_regrade_keeps_problems_however_they_are_worded(broken, tmp_path, monkeypatch):
    task, result = broken
    monkeypatch.setitem(problems._SENTENCES, "tool", "{name} broke")
    again = await regraded(task, tmp_path / "episode")
    assert "lookup broke" in again.flags
    assert {(p.kind, p.name) for p in again.problems} == {(p.kind, p.name) for p in result.problems}


async def test_a_result_with_only_sentences_regrades_with_its_flags(broken, tmp_path):
    (task, result), file = broken, tmp_path / "episode/result.json"
    stored = json.loads(file.read_text())
    del stored["problems"], stored["notes"]
    stored["flags"] += [
        "A service failed: KeyError: 'uid'",
        "The tool end_day of the task is hidden by MCP's own. Rename it.",
    ]
    outside = "Not isolated: an MCP client played this episode."
    stored["warnings"].append(outside)
    write_result(file.parent, msgspec.convert(stored, EpisodeResult))
    read = dayjob.StoredEpisode(file).result
    assert [p.text for p in read.problems] == stored["flags"]
    assert [p.kind for p in read.problems] == [
        *(p.kind for p in result.problems),
        "service",
        "hidden_tool",
    ]
    again = await regraded(task, file.parent)
    assert sorted(again.flags) == sorted(stored["flags"])
    assert again.notes == [Note("not_isolated", outside)]
