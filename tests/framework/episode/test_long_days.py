"""Events that do not wait for the agent, the working day, lost replies and `notes` memory."""

import asyncio
import smtplib

import pytest

import dayjob
from dayjob import ToolError
from dayjob.agents.base import AgentSpec
from dayjob.agents.script import ScriptAgent
from dayjob.episode.episode import Episode
from dayjob.episode.spec import Past
from dayjob.models import Reply
from dayjob.serving.mcp.episode import McpEpisode
from tests.framework.serving.two_days import two_days
from tests.support.episodes import play, python_model, spec_for, write_task
from tests.support.long_job import write_job

LATE_MAIL = """
async def stage0(ctx):
    async def certain(ctx):
        await ctx.email.send_email("sam", "me", "Certain", "It came.")
        return "Sam wrote at four."

    async def optional(ctx):
        await ctx.email.send_email("sam", "me", "Optional", "It came.")

    ctx.at("16:00", certain, always=True)
    ctx.at("15:00", optional)
    return {"notification": "Monday.", "time": "2026-03-02T09:00+01:00"}

async def stage1(ctx):
    return {"notification": "Tuesday.", "time": "2026-03-03T09:00+01:00"}

async def came(ctx):
    return [mail["subject"] for mail in await ctx.email.get_emails("me")] == ["Certain"]

RUBRIC = {"stage0": [{"id": "came", "checker": came, "weight": 1}]}
"""
ONE_DAY = """
async def stage0(ctx):
    await ctx.notion.create_database("Bills", {"Name": {"title": {}}, "Sum": {"number": {}}})
    await ctx.faults("email", first_lost=1)
    return {"notification": "Monday.", "time": "2026-03-02T09:00+01:00"}

RUBRIC = {"stage0": [{"id": "any", "checker": lambda ctx: True, "weight": 1}]}
"""


def one_day(folder, **metadata):
    return write_task(folder / "day", ONE_DAY, environments=["email", "notion"], **metadata)


def briefings(episode):
    return [message.content for message in episode.messages if message.role == "user"]


async def test_a_certain_event_fires_after_the_agent_left_and_opens_the_next_briefing(tmp_path):
    task = write_task(tmp_path / "late", LATE_MAIL, environments=["email"])
    played = await play(task, agent="idle", out=tmp_path / "first")
    assert (played.result.score, played.result.unfired_events) == (1, ["optional"])
    assert briefings(played)[1].endswith("Sam wrote at four.\n\nTuesday.")
    past = Past(folder=str(tmp_path / "first/episode"), stage=1)
    forked = await play(task, agent="idle", past=past)
    assert (forked.result.score, briefings(forked)) == (1, briefings(played))


async def test_each_call_takes_its_time_and_the_stage_ends_with_the_day(tmp_path):
    async def busy(agent):
        for number in range(9):
            await agent.call("write_file", path=f"{number}.txt", content="x")

    hours = {"ends": "10:00", "seconds_per_action": 900}
    played = await play(one_day(tmp_path, working_day=hours), busy)
    times = [f"{each.time:%H:%M}" for each in played.world.journal if each.actor == "agent"]
    assert times == ["09:00", "09:15", "09:30", "09:45"]
    assert played.result.stages[0].stop_reason == "day_ended"
    assert "ends at 10:00" in briefings(played)[0]
    assert briefings(played)[1].endswith("It is 09:30. Your day ends at 10:00.")


async def test_a_wait_stops_at_the_end_of_the_day(tmp_path):
    answers = []

    async def patient(agent):
        answers.append(await agent.call("wait", minutes=9999))

    played = await play(one_day(tmp_path, working_day={"ends": "17:30"}), patient)
    assert "2026-03-02 17:30" in answers[0]["time"]
    assert played.result.stages[0].stop_reason == "day_ended"


async def test_a_write_whose_reply_is_lost_has_taken_effect_once(tmp_path):
    async def send_twice(agent):
        mail = {"to": ["sam@office.example"], "subject": "Paid", "body": "Done."}
        await agent.call("email_list")
        with pytest.raises(ToolError, match="timed out"):
            await agent.call("email_send", **mail)
        await agent.call("email_send", **mail)

    played = await play(one_day(tmp_path), send_twice)
    sends = [each for each in played.world.journal if each.tool == "email_send"]
    assert [(each.ok, bool(each.error)) for each in sends] == [(True, True), (True, False)]


async def test_many_rows_are_written_all_or_none(tmp_path):
    seen = []

    async def write(agent):
        rows = [{"values": {"Name": name, "Sum": 1}} for name in "AB"]
        first, _ = await agent.call("notion_write_rows", database="Bills", rows=rows)
        more = [{"id": first["id"], "values": {"Sum": 5}}, {"values": {"Name": "C", "Sum": 2}}]
        with pytest.raises(ToolError, match="Row 3: Columns go in values"):
            await agent.call("notion_write_rows", database="Bills", rows=[*more, {"Sum": 1}])
        await agent.call("notion_write_rows", database="Bills", rows=more)
        seen.extend(await agent.call("notion_query", database="Bills"))

    await play(one_day(tmp_path), write)
    assert {row["values"]["Name"]: row["values"]["Sum"] for row in seen} == {"A": 5, "B": 1, "C": 2}


@pytest.mark.parametrize(("memory", "remembers"), [(None, False), ("conversation", True)])
async def test_a_model_with_notes_memory_sees_only_today(tmp_path, memory, remembers, monkeypatch):
    requests = []

    class Model:
        async def reply(self, request):
            requests.append("\n".join(message.content for message in request.messages))
            return Reply(content="Done.")

    agent = python_model(Model(), monkeypatch)
    episode = await play(write_job(tmp_path, memory="notes"), agent=agent, memory=memory)
    assert ("Day 0" in requests[1], "keep notes" in requests[1]) == (remembers, not remembers)
    assert all(each in requests[1] for each in ("You work in an office", "rate.txt", "Day 1"))
    assert "Day 0" in episode.messages[1].content


async def test_an_mcp_client_with_notes_memory_is_briefed_only_on_today(tmp_path):
    async with McpEpisode(spec_for(write_job(tmp_path), memory="notes")) as episode:
        for tool in ("read_briefing", "end_day", "read_briefing"):
            [text] = (await episode.answer(tool, {})).texts
    assert all(each in text for each in ("call end_day", "rate.txt", "keep notes", "Day 1"))
    assert "Day 0" not in text


def test_a_policy_with_notes_memory_begins_each_day_with_the_system_prompt(tmp_path):
    with dayjob.Env(write_job(tmp_path), memory="notes") as env:
        first, second = env.reset(), env.step(None).observation
    assert second.system_prompt == first.system_prompt
    assert "rate.txt" in second.briefing


async def test_the_agents_own_code_meets_lost_replies_and_the_end_of_the_day(tmp_path):
    def send(port):
        with smtplib.SMTP("127.0.0.1", port, local_hostname="localhost") as smtp:
            try:
                smtp.sendmail("me@office.example", "sam@office.example", "Subject: Paid\n\nDone.")
            except smtplib.SMTPResponseException as error:
                return error.smtp_error.decode()
        return "sent"

    hours = {"ends": "10:00", "seconds_per_action": 1800}
    async with dayjob.serve(one_day(tmp_path, working_day=hours)) as world:
        port = world.ports["smtp"]
        lost, sent, late = [await asyncio.to_thread(send, port) for _ in range(3)]
        delivered = [each for each in world.episode.world.journal if each.ok and each.sent]
    assert ("timed out" in lost, sent, "day is over" in late) == (True, "sent", True)
    assert [f"{each.time:%H:%M}" for each in delivered] == ["09:00", "09:30"]


async def test_a_command_with_notes_gets_only_today_and_a_new_scratch_folder(tmp_path):
    command = 'cat; cd "$DAYJOB_SCRATCH"; echo "had:[$(ls)]"; touch memory'
    agent = AgentSpec(kind="command", name=command)
    episode = await play(two_days(tmp_path, memory="notes"), agent=agent, sandbox="none")
    monday, tuesday = (each.content for each in episode.messages if each.usage)
    assert "monday.txt" in monday
    assert "monday.txt" not in tuesday
    assert all(words in tuesday for words in ("Keep the notes.", "tuesday.txt", "had:[]"))


async def test_a_working_day_with_no_time_of_its_own_begins_the_next_morning(tmp_path):
    async def stays(agent):
        began.append(f"{episode.world.clock.now:%a %H:%M}")
        await agent.call("wait", minutes=200)

    source = ONE_DAY.replace("03-02", "03-05") + "async def stage1(ctx): ...\nstage2 = stage1"
    task = write_task(
        tmp_path / "days", source, environments=["email", "notion"], working_day={"ends": "17:30"}
    )
    began, episode = [], Episode(spec_for(task, "script"))
    await episode.run(ScriptAgent(dict.fromkeys(range(3), stays)))
    assert began == ["Thu 09:00", "Fri 09:00", "Mon 09:00"]
