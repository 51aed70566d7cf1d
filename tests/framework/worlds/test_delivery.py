import shutil

import pytest

import dayjob
from dayjob.worlds import documents, printing
from tests.support.episodes import play, write_task

HEAD = """
from datetime import date, timedelta
from random import Random
from dayjob.worlds import *
PROMPT = "Work."
RUBRIC = {"final": [{"id": "ran", "checker": lambda ctx: True, "weight": 1}]}

def at(day, clock):
    return Workdays(date(2026, 3, 16)).at(day, clock, "Europe/London")

def morning(day, *items, **options):
    async def hook(ctx):
        await deliver(ctx, items, now=at(day, "09:00"), **options)
        return {"notification": "Hello.", "time": at(day, "09:00")}
    return hook
"""


def task_with(folder, *stages):
    source = f"{HEAD}\nSTAGES = [{', '.join(stages)}]"
    return write_task(folder / "job", source, environments=["email", "slack", "calendar"])


def notices(episode):
    events = (each for each in episode.world.journal if each.name == "episode.event")
    return [each.arguments["notice"] for each in events]


async def test_history_is_read_and_filed_but_later_mail_never_is(tmp_path):
    first = """morning(0,
        Mail(at(-1, "16:00"), "sam", "Friday", "x"),
        Mail(at(-30, "10:00"), "sam", "Old", "x"),
        Mail(at(-29, "10:00"), "sam", "Missed", "x", read=False),
        Mail(at(-28, "10:00"), "sam", "Kept", "x", folder="Rules"),
        Mail(at(-27, "10:00"), "me", "Mine", "x", to="sam"),
        Mail(at(-5, "10:00"), "sam", "Recent", "x"))"""
    second = 'morning(9, Mail(at(1, "10:00"), "sam", "Meanwhile", "x"))'
    found = {}

    async def look(agent):
        for folder in ("INBOX", "Archive", "Rules", "Sent"):
            found[folder] = [x["subject"] for x in await agent.call("email_list", folder=folder)]
        found["unread"] = [x["subject"] for x in await agent.call("email_list", unread_only=True)]

    await play(task_with(tmp_path, first, second), None, look)
    assert found == {
        "INBOX": ["Meanwhile", "Friday", "Recent", "Missed"],
        "Archive": ["Old"],
        "Rules": ["Kept"],
        "Sent": ["Mine"],
        "unread": ["Meanwhile", "Friday", "Missed"],
    }


async def test_threads_carry_across_days_and_arrive_after_the_agent_left(tmp_path):
    def day(n):
        return f"""morning({n},
            Mail(at({n}, "11:00"), "sam", "Plan", "x", thread="t"),
            Chat(at({n}, "12:00"), "#ops", "kim", "day {n}", thread="t"),
            Chat(at({n}, "13:00"), "@sam", "sam", "psst"))"""

    episode = await play(task_with(tmp_path, day(0), day(1)), None, None)
    first, second = episode.world.store.scan("email.messages")
    assert second["references"] == [first["message_id"]]
    posts = [x for x in episode.world.journal if x.name == "slack.post"]
    assert posts[2].arguments["thread"] == posts[0].effects[0].id
    assert posts[1].effects[0].recipients == ("me@office.example",)
    told = [
        "New mail from Sam Okoro: Plan",
        None,
        "New Slack message from sam in a direct message.",
    ]
    assert notices(episode) == told * 2


async def test_no_notice_tells_of_what_the_agent_cannot_read(tmp_path):
    stage = """morning(0,
        Change(at(0, "08:00"), lambda ctx: ctx.slack.create_channel("hr", ["sam"], private=True)),
        Chat(at(0, "10:00"), "#hr", "sam", "About @me"),
        Chat(at(0, "11:00"), "@kim", "sam", "About @me"),
        Mail(at(0, "12:00"), "sam", "Secret", "x", to="kim"),
        Chat(at(0, "13:00"), "#ops", "sam", "Hello"),
        notify=lambda item: True)"""
    episode = await play(task_with(tmp_path, stage), None)
    assert notices(episode) == [None, None, None, "New Slack message from sam in #ops."]


FILES = """morning(0,
    *background(Company("O", "office.example", {k: Employee(k) for k in ("me", "sam", "kim")}),
        Random(1), at(-8, "09:00"), at(0, "17:00"), 3),
    Mail(at(0, "08:00"), "sam", "A", "x", attachments={"a.pdf": pdf("Total 5")}),
    Mail(at(0, "10:00"), "sam", "B", "x", attachments={"b.pdf": lambda: scan("6", Random(1))}))"""


def test_a_run_regrades_with_another_pdf_writer_but_not_with_another_text(tmp_path, monkeypatch):
    task = task_with(tmp_path, FILES)
    dayjob.run(task, agents="idle", out=tmp_path / "run", workers=0)
    monkeypatch.setattr(printing, "_MARGIN", 40)
    monkeypatch.setattr("dayjob.worlds.pdf", documents.pdf.__wrapped__)
    monkeypatch.setattr(documents, "_scan", documents._scan.__wrapped__)
    moved = shutil.copytree(task, tmp_path / "moved/job")
    again = dayjob.regrade(tmp_path / "run", tmp_path / "again", tasks=[moved], workers=0)
    assert [each.score for each in again.results()] == [1]

    changed = task_with(tmp_path / "changed", FILES.replace("Total 5", "Total 7"))
    with pytest.raises(dayjob.UsageError, match="other arguments"):
        dayjob.regrade(tmp_path / "run", tmp_path / "no", tasks=[changed], workers=0)
