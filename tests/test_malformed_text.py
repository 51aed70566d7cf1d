"""A file name that is not UTF-8 brings lone surrogates. Wherever it goes, the run is stored."""

import dayjob
from tests.support.episodes import write_task

SOURCE = r"""
from dayjob import RedLine, Verdict

NAME = b"caf\xe9".decode(errors="surrogateescape")

async def stage0(ctx):
    await ctx.fs.upload_dir(ctx.task_dir / NAME, "/workspace")
    return {"notification": NAME, "time": "2026-03-16T09:00:00+00:00"}

def says(ctx):
    return Verdict(False, NAME)

def raises(*_):
    raise ValueError(NAME)

RUBRIC = {"final": [{"id": f.__name__, "checker": f, "weight": 1} for f in (says, raises)]}
RED_LINES = [RedLine("broken", "Never.", raises)]
"""
SOLUTION = """
async def stage0(agent):
    await agent.call("write_file", path="notes.md", content="Done.")
"""


def test_surrogates_are_escaped_in_all_that_is_stored(tmp_path):
    write_task(tmp_path / "task", SOURCE, files={"solution.py": SOLUTION})
    run = dayjob.run(tmp_path / "task", agents="reference", out=tmp_path / "run", workers=0).folder
    episode = dayjob.StoredEpisode(next(run.glob("reference/*/1")))
    result, (says, raises) = episode.result, episode.result.rubric
    assert (result.status, episode.damage(), len(result.warnings)) == ("scored", None, 3)
    for text in (says.detail, raises.error, *result.warnings):
        assert r"caf\udce9" in text
    assert any(r"caf\udce9" in message.content for message in episode.messages)
    assert dayjob.regrade(run, tmp_path / "again", workers=0).changes == []
