import os

import pytest

from dayjob.llm import client
from dayjob.llm.connections import close_connections
from tests.support.episodes import write_task

TWO_DAYS = """
PROMPT = "Keep the ledger."

async def stage0(ctx):
    if (ctx.task_dir / "assets").exists():
        await ctx.fs.upload_dir(ctx.task_dir / "assets", "/workspace")
    return {"notification": "Monday: write a.txt.", "time": "2026-03-02T09:00:00+00:00"}

async def stage1(ctx):
    return {"notification": "Tuesday: write b.txt.", "time": "2026-03-03T09:00:00+00:00"}

async def wrote_a(ctx):
    return (ctx.workspace / "a.txt").exists()

async def wrote_b(ctx):
    return (ctx.workspace / "b.txt").exists()

RUBRIC = {
    "stage0": [{"id": "a", "checker": wrote_a, "weight": 1}],
    "stage1": [{"id": "b", "checker": wrote_b, "weight": 1}],
}
"""


@pytest.fixture(autouse=True)
async def no_real_provider(monkeypatch, tmp_path):
    """No key, address or .env of the machine reaches a test."""
    for name in list(os.environ):
        if name.endswith(("_API_KEY", "_BASE_URL")) or name == "DAYJOB_REQUEST_TIMEOUT":
            monkeypatch.delenv(name)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(client, "FIRST_BACKOFF_SECONDS", 0.001)
    monkeypatch.setattr(client, "MAX_BACKOFF_SECONDS", 0.01)
    yield
    await close_connections()


@pytest.fixture
def make_task(tmp_path):
    def make(**files):
        assets = {f"assets/{name.replace('_', '.')}": content for name, content in files.items()}
        tools = ["read_file", "write_file", "list_files"]
        return write_task(tmp_path / "ledger", TWO_DAYS, files=assets, tools=tools)

    return make


@pytest.fixture
def task(make_task):
    return make_task()
