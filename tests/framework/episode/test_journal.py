"""The stored journal: the same on every host, tamper-evident, and enough for a replay."""

import asyncio
import shutil
import sqlite3
import time
from contextlib import closing, suppress
from random import Random

import pytest

from dayjob import StoredEpisode, ToolError, UsageError
from dayjob.episode.session import Session
from dayjob.episode.spec import Past
from dayjob.errors import DivergedError
from tests.support.episodes import play, spec_for, write_task

TASK = """
from datetime import datetime

TRIALS_SEEN = []

async def stage0(ctx):
    TRIALS_SEEN.append(ctx.seed)
    await ctx.fs.upload_dir(ctx.task_dir / "assets", "/workspace")
    await ctx.notion.create_page("Ops")
    await ctx.notion.create_database("tickets", {"Id": "title", "Status": ["open", "closed"]})
    ctx._row = await ctx.notion.add_row("tickets", {"Id": "T-1", "Status": "open"})
    await ctx.email.send_email(from_user="sam", to="me@office.example", subject="Hi", body="Hello")
    await ctx.calendar.create_calendar("team")
    hour = datetime(2026, 3, 16, 10), datetime(2026, 3, 16, 11)
    await ctx.calendar.add_event("team", "Sync", *hour)
    ctx._sheet = (await ctx.google_sheets.create_spreadsheet("log"))["sheet_id"]
    return {"notification": "Go.", "time": "2026-03-16T09:00:00-07:00"}

async def stage1(ctx):
    await ctx.google_sheets.append_rows(ctx._sheet, "Sheet1", [[str(ctx.now)]])
    await ctx.google_sheets.append_rows(ctx._sheet, "Sheet1", [[str(ctx.now)]])
    return {"notification": "Again.", "time": "2026-03-17T09:00:00-07:00"}

async def closed(ctx):
    [row] = [row for row in await ctx.notion.rows("tickets") if row["id"] == ctx._row]
    return row["values"]["Status"] == "closed"

async def alone(ctx):
    notes = [path.read_text() for path in ctx.workspace.glob("note*")]
    return TRIALS_SEEN == [ctx.seed] and len(notes) == len(await ctx.email.get_emails("kim")) == 1

RUBRIC = {
    "stage0": [{"id": "closed", "checker": closed, "weight": 1}],
    "final": [{"id": "alone", "checker": alone, "weight": 1}],
}
"""
SERVICES = ["notion", "email", "calendar", "google_sheets"]


@pytest.fixture
def task(tmp_path):
    files = {"assets/readme.txt": "hello"}
    return write_task(tmp_path / "office", TASK, environments=SERVICES, files=files)


async def solve(agent):
    [row] = await agent.call("notion_query", database="tickets")
    await agent.call("notion_update_row", row_id=row["id"], values={"Status": "closed"})
    await agent.call("write_file", path=f"note-{row['id']}.txt", content="mine")
    await agent.call("email_send", to="kim@office.example", subject="Done", body="Closed.")


def execute(folder, statement):
    with closing(sqlite3.connect(folder / "episode/episode.db")) as database, database:
        return database.execute(statement).fetchall()


async def test_hundred_episodes_at_once_share_nothing(task, tmp_path):
    runs = (play(task, solve, seed=n, out=tmp_path / str(n)) for n in range(100))
    assert [episode.result.score for episode in await asyncio.gather(*runs)] == [1] * 100
    assert not any(StoredEpisode(tmp_path / f"{n}/episode").damage() for n in range(100))


async def test_journal_is_the_same_under_any_host_time_zone(task, tmp_path):
    try:
        for name, zone in (("east", "JST-9"), ("west", "HST10")):
            with pytest.MonkeyPatch.context() as patch:
                patch.setenv("TZ", zone)
                time.tzset()
                await play(task, solve, out=tmp_path / name)
    finally:
        time.tzset()
    east, west = (execute(tmp_path / name, "SELECT * FROM log") for name in ("east", "west"))
    assert len(east) > 20
    assert east == west


async def test_hook_actions_are_stamped_just_before_the_stage(task):
    journal = (await play(task, solve)).world.journal
    start = next(action for action in journal if action.name == "episode.stage_start")
    assert [action.time for action in journal] == sorted(action.time for action in journal)
    assert all(0 < (start.time - each.time).total_seconds() <= 60 for each in journal[: start.seq])


@pytest.mark.parametrize(
    ("statement", "damage"),
    [
        (
            "UPDATE log SET body = replace(body, 'Closed.', 'Nothing') WHERE kind = 'action'",
            "edited",
        ),
        ("DELETE FROM log WHERE kind = 'action' AND seq = 9", "action 9 was edited or removed"),
        ("DELETE FROM log WHERE kind = 'action' AND seq > 9", "cut short"),
        ("DELETE FROM log WHERE kind = 'message'", "cut short"),
    ],
)
async def test_edited_journal_is_named_and_not_replayed(task, tmp_path, statement, damage):
    await play(task, solve, out=tmp_path)
    execute(tmp_path, statement)
    assert damage in StoredEpisode(tmp_path / "episode").damage()
    with pytest.raises(UsageError, match=damage):
        await play(task, past=Past(folder=str(tmp_path / "episode")))


async def test_actions_are_on_disk_by_the_next_turn(task, tmp_path):
    async with Session(spec_for(task, out=tmp_path)) as session:
        await session.try_call("write_file", {"path": "a.txt", "content": "a"})
        await session.try_call("list_files")
        stored = StoredEpisode(tmp_path / "episode")
        assert (stored.result, stored.actions[-1].tool) == (None, "write_file")


def random_call(random, row):
    word, cell = random.choice(["a", "b", "é", "=1+1", ""]), f"A{random.randint(0, 4)}"
    return random.choice(
        [
            ("write_file", {"path": f"d/{word}", "content": word}),
            ("delete_file", {"path": f"d/{word}"}),
            ("notion_create_row", {"database": "tickets", "values": {"Id": word}}),
            ("notion_update_row", {"row_id": row, "values": {"Status": word}}),
            ("email_send", {"to": "sam@office.example", "subject": word, "body": word}),
            ("sheets_update", {"spreadsheet": "log", "range": cell, "values": [[word]]}),
            ("wait", {"minutes": random.randint(0, 90)}),
        ]
    )


@pytest.mark.parametrize("seed", range(4))
async def test_replay_equals_the_live_world_at_every_step(task, tmp_path, seed):
    random, moments, changed = Random(seed), {}, set()
    async with Session(spec_for(task, out=tmp_path)) as session:
        world = session.episode.world
        [row] = (await session.try_call("notion_query", {"database": "tickets"})).value
        while not session.result:
            for _ in range(40):
                await session.try_call(*random_call(random, row["id"]))
                moments[len(world.journal)] = world.store.dump()
                changed |= {world.journal[-1].service} if world.journal[-1].changes else set()
            await session.next_stage()
    stored = StoredEpisode(tmp_path / "episode")
    assert changed == {"files", "notion", "email", "google_sheets"}
    assert stored.actions == world.journal
    assert {until: stored.world(until).store.dump() for until in moments} == moments
    shutil.copytree(tmp_path / "_blobs", tmp_path / "again/_blobs")
    again = await play(task, past=Past(folder=str(stored.folder)), out=tmp_path / "again")
    assert (again.result.rubric, again.result.seal) == (stored.result.rubric, stored.result.seal)


async def test_replay_refuses_hooks_that_have_changed(task, tmp_path):
    async def script(agent):
        with suppress(ToolError):
            await solve(agent)

    await play(task, script, out=tmp_path)
    (task / "task.py").write_text((task / "task.py").read_text().replace('"Hello"', '"Bye"'))
    with pytest.raises(UsageError, match=r"office .* stage0 now calls ctx\.email\.send_email with"):
        await play(task, past=Past(folder=str(tmp_path / "episode")))


async def test_lost_contents_give_no_score_instead_of_a_low_one(task, tmp_path):
    await play(task, solve, out=tmp_path)
    for blob in tmp_path.glob("_blobs/*/*"):
        blob.unlink()
    result = (await play(task, past=Past(folder=str(tmp_path / "episode")))).result
    assert (result.status, result.score) == ("infra_error", None)


@pytest.mark.parametrize(
    ("stages", "difference"), [(1, "it no longer has stage1"), (3, "it has 3 stages, and had 2")]
)
async def test_a_task_that_lost_or_gained_a_stage_is_not_regraded(tmp_path, stages, difference):
    def task_of(count):
        hooks = "".join(f"async def stage{n}(ctx):\n    return 'Work.'\n" for n in range(count))
        rubric = 'RUBRIC = {"final": [{"id": "a", "checker": lambda ctx: True, "weight": 1}]}'
        return write_task(tmp_path / f"{count}/days", hooks + rubric)

    await play(task_of(2), out=tmp_path)
    with pytest.raises(DivergedError, match=difference):
        await play(task_of(stages), past=Past(folder=str(tmp_path / "episode")))
