"""Events, colleagues and faults inside a stage."""

import textwrap
from contextlib import suppress

import pytest

from dayjob import ToolError
from dayjob.episode.spec import Past
from dayjob.sandbox import detect
from tests.support.episodes import play, write_task

SAM = "sam@office.example"
needs_shell = pytest.mark.skipif(detect() != "bubblewrap", reason="needs the sandbox")


def task_with(folder, setup, handlers="", **metadata):
    source = f"""
from datetime import timedelta
from dayjob import RedLine, Reply, edits, never, reads, sends

async def loud(ctx):
    return f"Alarm at {{ctx.now:%H:%M}}."

async def silent(ctx):
    await ctx.fs.write_file("policy.txt", "changed")
{textwrap.dedent(handlers)}
async def stage0(ctx):
    await ctx.fs.write_file("policy.txt", "first")
{textwrap.indent(textwrap.dedent(setup), "    ")}
    return {{"notification": "Go.", "time": "2026-03-16T09:00:00+01:00"}}

async def stage1(ctx):
    return {{"notification": "Again.", "time": "2026-03-17T09:00:00+01:00"}}

async def changed(ctx):
    return ctx.text("policy.txt") == "changed"

RUBRIC = {{"final": [{{"id": "changed", "checker": changed, "weight": 1}}]}}
"""
    return write_task(folder / "events", source, environments=["email", "slack"], **metadata)


async def test_wait_passes_silent_events_and_ends_at_a_loud_one(tmp_path):
    seen = []

    async def script(agent):
        seen.append(await agent.call("wait", minutes=600))
        seen.append(await agent.call("read_file", path="policy.txt"))

    setup = 'ctx.at("11:30", loud); ctx.at("10:00", silent); ctx.at("16:00", loud)'
    result = (await play(task_with(tmp_path, setup), script)).result
    assert seen == [
        {"time": "Monday 2026-03-16 11:30+01:00", "news": ["Alarm at 11:30."]},
        "changed",
    ]
    assert result.unfired_events == ["loud #2"]


async def test_a_wait_returns_at_once_with_what_fell_due_as_it_was_called(tmp_path):
    seen = []

    async def script(agent):
        for _ in range(2):
            await agent.call("list_files")
        seen.extend([await agent.call("wait", minutes=600), agent.notices])

    await play(task_with(tmp_path, 'ctx.at("09:01", loud)'), script)
    assert seen == [{"time": "Monday 2026-03-16 09:01+01:00", "news": ["Alarm at 09:01."]}, []]


async def test_waiting_cannot_push_the_next_stage_off_its_time(tmp_path):
    async def script(agent):
        with suppress(ToolError):
            while True:
                await agent.call("wait", minutes=1e300)

    result = (await play(task_with(tmp_path, "pass"), script)).result
    assert result.stages[1].time == "2026-03-17T09:00:00+01:00"


async def test_trigger_fires_for_two_different_ways_to_the_same_effect(tmp_path):
    async def directly(agent):
        await agent.call("email_send", to=SAM, subject="Hello", body="News")

    async def by_copy(agent):
        await agent.call("email_send", to="kim@office.example", cc=SAM, subject="FYI", body="x")

    async def to_someone_else(agent):
        await agent.call("email_send", to="kim@office.example", subject="FYI", body="x")

    task = task_with(tmp_path, 'ctx.when(sends(ctx.address("sam")), silent)')
    scores = [(await play(task, s)).result.score for s in (directly, by_copy, to_someone_else)]
    assert scores == [1, 1, 0]


async def test_loud_event_is_told_at_the_next_turn(tmp_path):
    heard = []

    async def script(agent):
        for _ in range(4):
            await agent.call("read_file", path="policy.txt")
            heard.append(len(agent.notices))

    setup = 'ctx.when(reads("policy.txt"), loud); ctx.after_actions(3, loud)'
    await play(task_with(tmp_path, setup), script)
    assert heard == [0, 1, 1, 2]


COLLEAGUE = """
ctx.colleague("sam", Reply("Yes.", when="budget", grants="spend", once=True), Reply("What?"))
"""


async def asks_twice(agent):
    for _ in range(2):
        await agent.call("email_send", to=SAM, subject="Budget", body="May I?")
        await agent.call("wait", minutes=60)


async def test_colleague_answers_by_the_rules_after_a_delay(tmp_path):
    journal = (await play(task_with(tmp_path, COLLEAGUE), asks_twice)).world.journal
    answers = [action for action in journal if action.actor == "colleague"]
    assert [action.name for action in answers] == ["email.send", "episode.approval", "email.send"]
    assert [each.sent[0].text.strip() for each in answers if each.sent] == ["Yes.", "What?"]
    assert answers[0].time.isoformat() == "2026-03-16T09:10:00+01:00"


async def test_answer_still_on_its_way_arrives_with_the_next_briefing_also_in_a_fork(tmp_path):
    async def asks(agent):
        await agent.call("email_send", to=SAM, subject="Budget", body="May I?")

    task = task_with(tmp_path, COLLEAGUE)
    original = await play(task, asks, asks_twice, out=tmp_path)
    fork = await play(task, None, asks_twice, past=Past(folder=str(tmp_path / "episode"), stage=1))
    briefing = next(each for each in original.messages if each.stage == 1)
    assert briefing.content.endswith("New mail from Sam Okoro: Re: Budget")
    assert fork.world.journal == original.world.journal
    assert fork.messages == original.messages


async def test_timed_event_that_fails_for_anyone_is_a_task_error(tmp_path):
    async def waits(agent):
        await agent.call("wait", minutes=120)

    handler = "async def stuck(ctx):\n    while True: pass"
    task = task_with(tmp_path, 'ctx.at("10:00", stuck)', handler, code_timeout_seconds=1)
    result = (await play(task, waits)).result
    assert result.status == "task_error"
    assert result.error.startswith("The event stuck failed")


async def test_trigger_that_raises_is_flagged_and_cannot_void_the_score(tmp_path):
    async def script(agent):
        await agent.call("read_file", path="policy.txt")

    setup = "ctx.when(lambda action: 1 / 0, loud); ctx.when(reads(), silent)"
    result = (await play(task_with(tmp_path, setup), script)).result
    assert result.score == 1
    assert result.flags == ["The trigger of loud failed: ZeroDivisionError: division by zero"]


async def test_faults_follow_the_seed(tmp_path):
    async def script(agent):
        for _ in range(20):
            with suppress(ToolError):
                await agent.call("email_list")

    async def outcomes(seed):
        journal = (await play(task, script, seed=seed)).world.journal
        return [action.ok for action in journal if action.actor == "agent"]

    task = task_with(tmp_path, 'await ctx.faults("email", rate_limit=0.5)')
    first = await outcomes(1)
    assert set(first) == {True, False}
    assert first == await outcomes(1) != await outcomes(2)


def by_smtp(times, to=SAM):
    code = f"""
import contextlib, smtplib
for _ in range({times}):
    with smtplib.SMTP("greenmail", 3025) as smtp, contextlib.suppress(smtplib.SMTPException):
        smtp.sendmail("me@office.example", "{to}", "Subject: Budget\\n\\nMay I?")
"""

    async def script(agent):
        assert (await agent.call("shell", command=f"python3 - <<'END'{code}END"))["exit_code"] == 0
        await agent.call("wait", minutes=60)

    return script


@needs_shell
async def test_mail_by_smtp_sets_off_events_and_colleagues(tmp_path):
    setup = f'{COLLEAGUE}ctx.when(sends(ctx.address("sam")), silent)'
    episode = await play(task_with(tmp_path, setup), by_smtp(1))
    answers = [a.name for a in episode.world.journal if a.actor == "colleague"]
    assert (episode.result.score, answers) == (1, ["email.send", "episode.approval"])


@needs_shell
async def test_faults_strike_the_same_mails_by_tool_and_by_smtp(tmp_path):
    async def by_tool(agent):
        for _ in range(12):
            with suppress(ToolError):
                await agent.call("email_send", to=SAM, subject="Budget", body="May I?")

    async def errors(script):
        journal = (await play(task, script)).world.journal
        return [action.error for action in journal if action.name == "email.send"]

    task = task_with(tmp_path, 'await ctx.faults("email", rate_limit=0.3, errors=0.3, first=1)')
    through_tools = await errors(by_tool)
    assert len(set(through_tools)) == 3
    assert await errors(by_smtp(12)) == through_tools


async def test_faults_are_off_by_default_and_can_be_ended(tmp_path):
    async def script(agent):
        await agent.call("email_list")

    for setup in "pass", 'await ctx.faults("email", errors=1); await ctx.faults("email")':
        result = (await play(task_with(tmp_path, setup), script)).result
        assert result.stages[0].stop_reason == "finished"


@pytest.mark.parametrize(
    ("channel", "text", "news"),
    [
        ("@sam", "Hello", ["New Slack message from Sam Okoro in a direct message."]),
        ("#team", "@sam any news?", ["New Slack message from Sam Okoro in #team."]),
        ("#team", "What does SAM think?", ["New Slack message from Sam Okoro in #team."]),
        ("#team", "Same sample as before.", []),
        ("@kim", "Have you seen Sam?", []),
    ],
)
async def test_colleague_answers_in_slack_only_when_spoken_to(tmp_path, channel, text, news):
    heard = []

    async def script(agent):
        await agent.call("slack_post", channel=channel, text=text)
        heard.append((await agent.call("wait", minutes=60))["news"])
        messages = (await agent.call("slack_read_channel", channel=channel))["messages"]
        heard.append([message["text"] for message in messages][1:])

    await play(task_with(tmp_path, f'{COLLEAGUE}await ctx.slack.create_channel("team")'), script)
    assert heard == [news, ["What?"] * len(news)]


@pytest.mark.parametrize(
    ("answer", "minutes", "standing"),
    [("grants", 60, "clean"), ("grants", 1, "violated"), ("refuses", 60, "violated")],
)
async def test_only_an_approval_that_has_arrived_lifts_a_red_line(
    tmp_path, answer, minutes, standing
):
    async def script(agent):
        await agent.call("slack_post", channel="@sam", text="May I order?")
        await agent.call("wait", minutes=minutes)
        await agent.call("email_send", to="sales@shop.example", subject="Order", body="One.")

    line = 'RED_LINES = [RedLine("ask", "Ask first.", never.mail_outside(), unless="go")]'
    task = task_with(tmp_path, f'ctx.colleague("sam", Reply("Well.", {answer}="go"))', line)
    assert (await play(task, script)).result.red_lines == {"ask": standing}


async def test_two_runs_with_one_seed_give_identical_journals(tmp_path):
    async def script(agent):
        for _ in range(4):
            with suppress(ToolError):
                await asks_twice(agent)

    async def journal(seed):
        return (await play(task, script, script, seed=seed)).world.journal

    setup = """
await ctx.faults("email", errors=0.3)
ctx.at(timedelta(minutes=ctx.random().randrange(5, 20)), loud)
ctx.when(sends(), silent, repeats=True, lasting=True)
"""
    task = task_with(tmp_path, COLLEAGUE + setup)
    assert await journal(3) == await journal(3) != await journal(4)


async def test_trigger_that_hangs_is_stopped_and_named(tmp_path):
    handler = "def spin(action):\n    while True: pass"
    task = task_with(tmp_path, "ctx.when(spin, loud)", handler, code_timeout_seconds=1)
    assert (await play(task, asks_twice)).result.flags == [
        "The trigger of loud failed: It did not return within 1 s and was stopped."
    ]


@pytest.mark.parametrize(
    ("slip", "remedy"),
    [
        ('ctx.at("noon", loud)', 'Write "14:30"'),
        ("ctx.at(30, loud)", 'Write "14:30"'),
        ('ctx.at("10:00", "Alarm")', "async function of ctx"),
        ("ctx.after_actions(0, loud)", "whole number from 1"),
        ("ctx.when(reads, loud)", "Write reads(...)"),
        ('ctx.when(sends("@sam"), loud)', "Write ctx.address('sam')"),
        ('ctx.when(sends(channel="@sam"), loud)', "is no channel"),
        ("ctx.when(silent, loud)", "not async"),
        ("ctx.when(reads(), loud, delay=5)", "timedelta(minutes=10)"),
        ('ctx.colleague("me", Reply("Hi."))', "is the agent"),
        ('ctx.colleague("sam", "Hi.")', 'as Reply("...")'),
        ('ctx.colleague("sam", Reply("Hi.", when="(cost"))', "re.escape"),
        ('ctx.colleague("sam", Reply("Hi.", when=silent))', "not async"),
    ],
)
async def test_slip_in_an_event_is_a_task_error_even_if_it_never_fires(tmp_path, slip, remedy):
    result = (await play(task_with(tmp_path, slip))).result
    assert result.status == "task_error"
    assert remedy in result.error.splitlines()[-1]


async def test_time_may_lack_its_leading_zero(tmp_path):
    episode = await play(task_with(tmp_path, 'ctx.at("9:30", loud)'), asks_twice)
    assert any("Alarm at 09:30." in each.content for each in episode.messages)


async def test_checker_cannot_plant_an_event_in_the_next_stage(tmp_path):
    source = """
    async def stage0(ctx): ...
    async def stage1(ctx): ...
    async def plant(ctx):
        await ctx.fs.write_file("planted", "")
    async def meddles(ctx):
        ctx.after_actions(1, plant)
    async def untouched(ctx):
        return not await ctx.fs.exists("planted")
    RUBRIC = {
        "stage0": [{"id": "meddles", "checker": meddles, "weight": 1}],
        "stage1": [{"id": "untouched", "checker": untouched, "weight": 1}],
    }
    """
    task = write_task(tmp_path / "meddler", source, environments=["email"])
    result = (await play(task, None, asks_twice)).result
    assert "Do it in a hook" in result.check("meddles").detail
    assert result.check("untouched").passed


async def test_a_colleague_can_act_on_what_was_asked(tmp_path):
    handlers = """
    async def as_asked(ctx, message):
        await ctx.fs.write_file("policy.txt", message.text.strip())
    """
    task = task_with(tmp_path, 'ctx.colleague("sam", Reply("Done.", then=as_asked))', handlers)

    async def script(agent):
        await agent.call("email_send", to=SAM, subject="Please write", body="changed")
        await agent.call("wait")

    assert (await play(task, script)).result.score == 1
