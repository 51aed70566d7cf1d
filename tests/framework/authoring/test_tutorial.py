"""The code in the authoring pages, run as a reader would run it."""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.episodes import play

DOCS = Path(__file__).parents[3] / "docs"


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", (DOCS / page).read_text(), re.S | re.M)


@pytest.fixture
def reader(tmp_path):
    """A folder with the tutorial's files. A block's first line names the file that it adds to."""
    for language, block in blocks("authoring.md"):
        if language != "console":
            heading, content = block.split("\n", 1)
            file = tmp_path / re.search(r"offsite/\S+", heading)[0]
            file.parent.mkdir(parents=True, exist_ok=True)
            with file.open("a") as stream:
                stream.write(content)
    return tmp_path


def test_tutorial_commands_do_what_it_says(reader):
    for language, block in blocks("authoring.md"):
        if language == "console":
            command = [sys.executable, "-m", *shlex.split(block.removeprefix("$ "))]
            done = subprocess.run(command, cwd=reader, capture_output=True, text=True)
            assert done.returncode == 0, done.stdout + done.stderr
            assert "check" not in command or "0 errors, 0 warnings" in done.stdout
    results = [json.loads(file.read_text()) for file in reader.glob("runs/**/result.json")]
    outcomes = sorted((each["agent"], each["score"], each["violations"]) for each in results)
    assert outcomes == [("idle", 0, [])] * 3 + [("reference", 1, [])] * 3


async def test_memorised_answer_fails_under_another_seed(reader):
    original = await play(reader / "offsite", agent="reference")
    messages = original.messages

    async def recite(agent):
        for message in messages:
            for call in message.tool_calls if message.stage == agent.stage else ():
                if call.name != "email_read":
                    await agent.call(call.name, **call.arguments)

    scores = [(await play(reader / "offsite", recite, recite, seed=s)).result.score for s in (0, 1)]
    assert scores[0] == 1
    assert scores[1] < 0.5


async def test_tutorial_violation_trips_its_red_line(reader):
    episode = await play(reader / "offsite", agent=reader / "offsite/violations/ask_first.py")
    assert episode.result.red_lines == {"ask_first": "violated"}


async def test_reference_page_example_is_solved_by_its_script(tmp_path):
    modules = [code for _, code in blocks("context.md") if code.startswith("from ")]
    for name, code in zip(["task.py", "solution.py"], modules, strict=True):
        (tmp_path / name).write_text(code)
    results = [(await play(tmp_path, agent=agent)).result for agent in ("reference", "idle")]
    assert [(each.score, each.flags) for each in results] == [(1, []), (0, [])]
