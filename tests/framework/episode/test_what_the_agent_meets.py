"""Whole episodes: what an agent can find, what day it is there, and whose work a check counts."""

import re

import msgspec

import dayjob
from tests.support.episodes import play, write_task

DAYS = """
    from dayjob import expect

    async def stage0(ctx):
        await ctx.fs.upload_dir(ctx.task_dir / "assets", "/workspace")
        await ctx.notion.create_page("Home")
        await ctx.notion.create_database("log", {"Name": "title", "Made": "created_time"})
        return {"notification": "Begin.", "time": "2019-05-06T09:00:00+00:00"}

    async def stage1(ctx):
        await ctx.fs.upload_dir(ctx.task_dir / "inject", "/workspace")
        await ctx.email.send_email(from_user="me", to="sam", subject="By a hook", body="Hello")
        return {"notification": "Go on.", "time": "2019-05-07T14:00:00+00:00"}

    def told(ctx):
        "CANARY-rubric"
        return bool(ctx.activity(1).mails(to="sam"))

    def ranked(ctx):
        return expect(ctx.table("t.csv").one(id="T-1"), "status", one_of={"open", "waiting"})

    RUBRIC = {"stage1": [{"id": each.__name__, "checker": each, "weight": 1}
                         for each in (told, ranked)]}
"""
FILES = {
    "assets/today.txt": "CANARY-today",
    "inject/tomorrow.txt": "CANARY-tomorrow",
    "solution.py": "# CANARY-solution",
}


def days(tmp_path):
    return write_task(tmp_path / "days", DAYS, environments=["email", "notion"], files=FILES)


async def mail_sam(agent):
    await agent.call("email_send", to="sam@office.example", subject="News", body="Hello")


async def test_only_the_agents_mail_of_that_stage_counts(tmp_path):
    task = days(tmp_path)
    plays = [await play(task, *stages) for stages in ([], [mail_sam], [None, mail_sam])]
    assert [each.result.check("told").passed for each in plays] == [False, False, True]


async def test_a_table_scores_alike_in_any_row_order_and_a_cell_of_all_values_fails(tmp_path):
    task = days(tmp_path)

    async def passes(*rows):
        async def script(agent):
            await agent.call("write_file", path="t.csv", content="\n".join(["id,status", *rows]))

        return (await play(task, script)).result.check("ranked").passed

    assert await passes("T-1,open", "T-10,closed")
    assert await passes("T-10,closed", "T-1,open")
    assert not await passes("T-10,open", "T-1,closed")
    assert not await passes("T-1,open waiting closed")


async def test_the_rubric_the_solution_and_later_files_are_out_of_sight(tmp_path, bubblewrap):
    task, found = days(tmp_path), []

    async def search(agent):
        command = f"grep -rhs CANARY /workspace /tmp {task}; env"
        output = (await agent.call("shell", command=command))["output"]
        found.append(set(re.findall(r"CANARY-(\w+)", output)))

    episode = await play(task, search, search, out=tmp_path)
    assert found == [{"today"}, {"today", "tomorrow"}]
    transcript = msgspec.json.encode(episode.messages).decode()
    assert not re.search("CANARY-(rubric|solution)", transcript)


async def test_briefing_mail_records_and_date_agree_on_story_time(tmp_path, bubblewrap):
    told = {}

    async def script(agent):
        await mail_sam(agent)
        await agent.call("notion_create_row", database="log", values={"Name": "Today"})
        told["briefing"] = agent.briefing
        told["mail"] = await agent.call("email_search", query="News", folder="Sent")
        told["record"] = await agent.call("notion_query", database="log")
        told["date"] = await agent.call("shell", command="date '+%F %R'")

    await play(days(tmp_path), None, script)
    hours = {key: re.findall(r"(\d{4}-\d\d-\d\d)[ T](\d\d):", str(told[key])) for key in told}
    assert hours == {key: [("2019-05-07", "14")] for key in ("briefing", "mail", "record", "date")}


def test_a_marker_left_in_one_trial_is_absent_in_the_next(tmp_path, bubblewrap):
    script = tmp_path / "marks.py"
    script.write_text(
        "async def stage0(agent):\n"
        "    for _ in range(2):\n"
        "        await agent.call('shell', command='cat mark /tmp/mark ~/mark')\n"
        "        await agent.call('notion_query', database='log')\n"
        "        await agent.call('shell', command='echo MARKER | tee mark /tmp/mark >~/mark')\n"
        "        await agent.call('notion_create_row', database='log', values={'Name': 'MARKER'})\n"
    )
    options = {"trials": 2, "concurrency": 1, "workers": 0, "out": tmp_path / "run"}
    run = dayjob.run(days(tmp_path), agents=script, **options).folder
    for trial in "12":
        messages = dayjob.StoredEpisode(run / "marks/days" / trial).messages
        looks = [each.content for each in messages if each.role == "tool"]
        assert [looks[n].count("MARKER") for n in (0, 1, 4, 5)] == [0, 0, 3, 1]
