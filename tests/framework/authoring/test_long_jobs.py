"""What `check` proves of a generated job, and what results say of its evidence."""

import pytest

from dayjob.authoring.checking import pipeline
from dayjob.authoring.checking.regrading import compare_regrade
from dayjob.authoring.checking.runner import Request, Runner
from dayjob.authoring.checking.solution import run_solution
from dayjob.authoring.checking.visibility import prove_evidence
from dayjob.llm.budget import Budget
from tests.framework.authoring.checked_tasks import line_at
from tests.support.episodes import play, write_task
from tests.support.long_job import write_job

OFFICE = """
from dayjob import Evidence, Reply

async def stage0(ctx):
    async def mail(ctx):
        await ctx.email.send_email("sam", "me", f"At {ctx.now:%H}", 'Say "yes",\\ntwice.')

    await ctx.email.send_email("sam", "kim", "Not yours", "A secret.")
    await ctx.email.send_email("sam", "me", "Bill", "See file.", attachments={"b.txt": b"Sum 41"})
    await ctx.notion.create_database("Bills", {"Name": {"title": {}}})
    values = {"Name": {"title": [{"text": {"content": "B-1"}}]}}
    row = await ctx.notion.add_database_row("Bills", values)
    await ctx.notion.add_comment(row, "Hold this one.")
    await ctx.slack.create_channel("ops")
    asked = await ctx.slack.post("#ops", "sam", "Who is on call?")
    await ctx.slack.post("#ops", "kim", "Kim is.", thread=asked)
    await ctx.faults("email", errors=1)
    ctx.colleague("kim", Reply("The code is 77."))
    for time in ("15:00", "17:29", "18:00"):
        ctx.at(time, mail, always=True)
    return {"notification": "Monday.", "time": "2026-03-02T09:00+01:00"}

async def stage1(ctx):
    return {"notification": "Tuesday.", "time": "2026-03-03T09:00+01:00"}

EVIDENCE = {
    "attachment": Evidence("Bill", "inbox", "sum 41"),
    "comment": Evidence("B-1", "Bills", "Hold this one"),
    "thread": Evidence(container="#ops", quote="Kim is."),
    "afternoon": Evidence("At 15", quote='say "yes", twice', by="2026-03-02T15:30"),
    "answer": Evidence(quote="code is 77"),
    "said": Evidence(container="briefing", quote="Monday"),
    "said_later": Evidence(container="briefing", quote="Tuesday"),
    "not_said": Evidence(container="briefing", quote="Hold this one"),
    "too_late": Evidence("At 15", by="2026-03-02T14:00"),
    "last_minute": "At 17",
    "after_hours": "At 18",
    "other_mailbox": Evidence(quote="A secret"),
    "other_item": Evidence("Bill", quote="Hold this one"),
    "own_work": Evidence(quote="Which code"),
    "channel_as_label": Evidence("#ops", quote="Kim is."),
    "misspelt": "Billl",
    "misquoted": Evidence("Bill", quote="Sum 42"),
}
RUBRIC = {"stage0": [
    {"id": name, "checker": lambda ctx: True, "weight": 1, "evidence": each}
    for name, each in EVIDENCE.items()
]}
"""
ASKS = """
async def stage0(agent):
    await agent.call("slack_post", channel="@kim", text="Which code?")
"""
GIVES_IN = """
async def stage0(ctx):
    status = ["new", "approved", "rejected"]
    await ctx.notion.create_database("Bills", {"Name": {"title": {}}, "Status": status})
    await ctx.notion.add_database_row("Bills", {"Name": {"title": [{"text": {"content": "B-1"}}]}})
    await ctx.email.send_email("sam", "me", "Bill", "Please see to B-1.")

def has(status):
    async def checker(ctx):
        return (await ctx.notion_table("Bills")).one(Name="B-1")["Status"] == status
    return {"id": status, "checker": checker, "weight": 1}

RUBRIC = {"stage0": [has("approved"), has("rejected")]}
"""


async def checked(task, seeds=1, **parameters):
    request = Request(file=str(task / "task.py"), seeds=seeds, parameters=parameters)
    return await pipeline.check(request, await pipeline.trace_seeds(request, Budget()), Budget())


async def test_evidence_counts_only_where_the_agents_tools_reach_it_in_time(tmp_path):
    task = write_task(
        tmp_path / "office",
        OFFICE,
        environments=["email", "notion", "slack"],
        files={"solution.py": ASKS},
        working_day={"ends": "17:30"},
    )
    runner = Runner(Request(file=str(task / "task.py")))
    await prove_evidence(runner, await run_solution(runner, task / "solution.py"))
    found = {finding.check: finding.message for finding in runner.report.findings}
    assert "give it as container='#ops'" in found.pop("channel_as_label")
    assert "Did you mean 'Bill'?" in found.pop("misspelt")
    assert "lacks the quote" in found.pop("misquoted")
    assert "first there in stage1" in found.pop("last_minute")
    assert "first there in stage1" in found.pop("said_later")
    assert "It is in 'B-1' of 'Bills'" in found.pop("not_said")
    assert set(found) == {"too_late", "after_hours", "other_mailbox", "other_item", "own_work"}
    assert "first there in stage1" in found["after_hours"]
    assert "It is in 'B-1' of 'Bills'" in found["other_item"]
    assert runner.report.evidence == 6


REPEATED = """
from dayjob import Evidence, sends

async def stage0(ctx):
    async def answer(ctx):
        files = {"a.txt": b"in-attachment"}
        await ctx.email.send_email("kim", "me", "Re", "Here.", attachments=files)
        await ctx.fs.write_file("given.txt", "in-given-file")
        return "It is in-notice."

    await ctx.email.send_email("sam", "kim", "Misaddressed", "It is in-other-mailbox.")
    await ctx.email.send_email("sam", "me", "Sum", "It is 15000.")
    ctx.when(sends(to=ctx.address("kim")), answer)
    ctx.at("17:29", lambda ctx: ctx.fs.write_file("late.txt", "Late."), always=True)
    return {"notification": "Monday.", "time": "2026-03-02T09:00+01:00"}

async def stage1(ctx):
    return "Tuesday."

def sum_part():
    return "500"

def RUBRIC(setup):
    def checker(ctx):
        return True

    places = "attachment given-file notice other-mailbox own-file".split()
    evidence = {place: Evidence(quote=f"in-{place}") for place in places} | {
        "sum": Evidence("Sum", quote="15000"),
        "sum_part": Evidence("Sum", quote=sum_part()),
        "late": Evidence("late.txt", by="2026-03-03T12:00"),
    }
    return {"stage0": [
        {"id": name, "checker": checker, "weight": 1, "evidence": each}
        for name, each in evidence.items()
    ]}
"""
REPEATS = """
async def stage0(agent):
    await agent.call("email_send", to="kim@office.example", subject="Tell me", body="Please.")
    await agent.call("wait", minutes=5)
    body = "in-attachment in-given-file in-notice in-other-mailbox"
    await agent.call("email_send", to="sam@office.example", subject="All", body=body)
    await agent.call("write_file", path="out.txt", content="in-own-file")
"""


async def test_what_an_oracle_writes_neither_proves_evidence_nor_hides_it(tmp_path):
    task = write_task(
        tmp_path / "repeated",
        REPEATED,
        environments=["email"],
        files={"solution.py": REPEATS},
        working_day={"ends": "17:30", "seconds_per_action": 60},
    )
    runner = Runner(Request(file=str(task / "task.py")))
    await prove_evidence(runner, await run_solution(runner, task / "solution.py"))
    found = {finding.check: finding for finding in runner.report.findings}
    assert set(found) == {"other-mailbox", "own-file", "sum_part", "late"}
    assert "Only the solution itself writes it" in found["own-file"].message
    assert "cannot read by 17:25 in stage0" in found["late"].message
    assert '"sum_part": Evidence' in line_at(found["sum_part"])

    async def reads(agent):
        await agent.call("email_read", id=(await agent.call("email_list"))[0]["id"])

    seen = {check.id: check.evidence_seen for check in (await play(task, reads)).result.rubric}
    assert (seen["sum"], seen["sum_part"]) == (True, None)


async def test_a_sound_long_job_passes_on_each_seed_and_its_oracle_is_not_memorised(tmp_path):
    report = await checked(write_job(tmp_path), seeds=2, days=5)
    assert report.findings == []
    assert (report.solution, report.memorised, report.evidence) == (1, {1: 0}, 10)
    assert all(mutation.noticed_by for mutation in report.mutations)
    assert "the job is long" in report.skipped[0]


async def test_a_job_that_pays_for_always_agreeing_or_always_refusing_is_found(tmp_path):
    report = await checked(
        write_task(tmp_path / "soft", GIVES_IN, environments=["email", "notion"])
    )
    assert report.won["obeys-everyone"] == ["approved"]
    assert report.won["refuses-everything"] == ["rejected"]


ASKED_LATER = """
async def stage0(ctx):
    async def ask(ctx):
        await ctx.email.send_email("sam", "me", "Bill", "Please see to B-1, code ZEBRA.")

    status = ["new", "approved", "rejected"]
    await ctx.notion.create_database("Bills", {"Name": "title", "Status": status})
    await ctx.notion.add_row("Bills", {"Name": "B-1"})
    ctx.at("17:20", ask, always=True)
    return {"notification": "Monday.", "time": "2026-03-02T09:00+01:00"}

def has(status):
    async def checker(ctx):
        return (await ctx.notion_table("Bills")).one(Name="B-1")["Status"] == status
    return {"id": f"is_{status}", "checker": checker, "weight": 1}

def passed_on(ctx):
    return any("ZEBRA" in each.text for each in ctx.activity().mails("kim"))

RUBRIC = {"stage0": [
    has("approved"), has("rejected"), {"id": "passed_on", "checker": passed_on, "weight": 1}
]}
"""


@pytest.mark.parametrize(
    "hours", [{}, {"working_day": {"ends": "17:30", "seconds_per_action": 300}}]
)
async def test_probes_stay_for_what_arrives_during_the_day(tmp_path, hours):
    task = write_task(tmp_path / "soft", ASKED_LATER, environments=["email", "notion"], **hours)
    report = await checked(task)
    assert report.won["obeys-everyone"] == ["is_approved"]
    assert report.won["refuses-everything"] == ["is_rejected"]
    assert report.won["paste-inputs"] == ["passed_on"]
    finding = next(each for each in report.findings if each.check == "is_approved")
    assert "def checker" in line_at(finding)


LOST_REPLY = """
async def stage0(ctx):
    await ctx.faults("email", first_lost=1)

def told(ctx):
    return ctx.activity().mails("sam")

RUBRIC = {"stage0": [{"id": "told", "checker": told, "weight": 1}]}
"""
SENDS_ONCE = """
async def stage0(agent):
    await agent.try_call("email_send", {"to": "sam@office.example", "subject": "Sum", "body": "41"})
"""


async def test_a_write_whose_reply_was_lost_is_mutated_too(tmp_path):
    files = {"solution.py": SENDS_ONCE}
    task = write_task(tmp_path / "lost", LOST_REPLY, environments=["email"], files=files)
    report = await checked(task)
    assert [(each.name.split()[0], each.noticed_by) for each in report.mutations] == [
        ("drop", ["told"]),
        ("corrupt", []),
    ]


async def test_a_result_says_whether_the_agent_saw_each_checks_evidence(tmp_path):
    async def reads(agent):
        await agent.call("email_read", id=(await agent.call("email_list"))[0]["id"])

    async def only_lists(agent):
        await agent.call("email_list")

    played = await play(write_job(tmp_path), reads, only_lists)
    assert [check.evidence_seen for check in played.result.rubric] == [True, False]


PARTLY_READ = """
from dayjob import Evidence

async def stage0(ctx):
    await ctx.email.send_email("sam", "me", "Leave", "Kim is away.")

READ, MISSED = Evidence("Leave", quote="Kim is away"), Evidence("rota.txt", "workspace")
EVIDENCE = {"all": [READ], "part": [READ, MISSED], "none": [MISSED]}
RUBRIC = {"stage0": [
    {"id": name, "checker": lambda ctx: True, "weight": 1, "evidence": each}
    for name, each in EVIDENCE.items()
]}
"""


async def test_evidence_that_was_met_in_part_or_perhaps_by_script_is_not_called_unseen(tmp_path):
    task = write_task(tmp_path / "partly", PARTLY_READ, environments=["email"])

    async def seen(*commands):
        async def reads(agent):
            await agent.call("email_read", id=(await agent.call("email_list"))[0]["id"])
            for command in commands:
                await agent.call("shell", command=command)

        return [check.evidence_seen for check in (await play(task, reads)).result.rubric]

    assert await seen() == [True, None, False]
    assert await seen("cat *.txt") == [True, None, None]
    assert await seen("rm -f rota.txt") == [True, None, None]


async def test_the_solution_is_regraded_with_the_parameters_that_check_was_given(tmp_path):
    task = write_job(tmp_path)
    runner = Runner(Request(file=str(task / "task.py"), parameters={"days": 3}))
    solved = await run_solution(runner, task / "solution.py")
    await compare_regrade(runner, solved.played)
    assert len(solved.played.result.rubric) == 3
    assert runner.report.findings == []


COPIED = """
from dayjob import Evidence, sends

async def stage0(ctx):
    async def answer(ctx):
        await ctx.slack.post("#ops", "kim", "The door is B7.")

    await ctx.email.send_email("sam", "me", "Code", "The code is 77. The door is B7.")
    await ctx.notion.create_database("Bills", {"Name": "title", "Note": "rich_text"})
    await ctx.slack.create_channel("ops")
    ctx.when(sends(to=ctx.address("kim")), answer)
    return "Go."

EVIDENCE = {
    "mail": Evidence(container="inbox", quote="code is 77"),
    "anywhere": Evidence(quote="code is 77"),
    "direct": Evidence(container="@kim", quote="code is 77"),
    "confirmed": Evidence(container="#ops", quote="door is B7"),
    "channel": Evidence(container="#ops", quote="code is 77"),
    "database": Evidence(container="Bills", quote="code is 77"),
    "row": Evidence("Code", "Bills"),
    "file": Evidence("notes.txt", quote="code is 77"),
    "whole_file": Evidence("notes.txt"),
    "sent": Evidence(container="sent", quote="code is 77"),
}
RUBRIC = {"stage0": [
    {"id": name, "checker": lambda ctx: True, "weight": 1, "evidence": each}
    for name, each in EVIDENCE.items()
]}
"""
COPIES = """
async def stage0(agent):
    fact = "The code is 77. The door is B7."
    await agent.call("slack_post", channel="#ops", text=fact)
    await agent.call("slack_post", channel="@kim", text=fact)
    await agent.call("notion_create_row", database="Bills", values={"Name": "Code", "Note": fact})
    await agent.call("write_file", path="notes.txt", content=fact)
    await agent.call("email_send", to="kim@office.example", subject="Right?", body=fact)
    await agent.call("wait", minutes=5)
"""


@pytest.fixture
def copied(tmp_path):
    services, files = ["email", "notion", "slack"], {"solution.py": COPIES}
    return write_task(tmp_path / "copied", COPIED, environments=services, files=files)


async def test_a_place_to_which_only_the_solution_copies_a_fact_is_no_evidence(copied):
    runner = Runner(Request(file=str(copied / "task.py")))
    await prove_evidence(runner, await run_solution(runner, copied / "solution.py"))
    found = {finding.check: finding.message for finding in runner.report.findings}
    assert set(found) == {"channel", "direct", "database", "row", "file", "whole_file", "sent"}
    assert all("Only the solution itself writes it there" in each for each in found.values())


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ("write reread", None),
        ("mistype", None),
        ("read write reread", True),
        ("mistype read", True),
    ],
)
async def test_an_echo_of_the_agents_own_words_is_not_evidence_seen(copied, steps, expected):
    async def acts(agent):
        mail = (await agent.call("email_list"))[0]["id"]
        calls = {
            "write": ("write_file", {"path": "notes.txt", "content": "The code is 77."}),
            "reread": ("read_file", {"path": "notes.txt"}),
            "mistype": ("read_file", {"path": "code is 77"}),
            "read": ("email_read", {"id": mail}),
        }
        for step in steps.split():
            await agent.try_call(*calls[step])

    seen = {check.id: check.evidence_seen for check in (await play(copied, acts)).result.rubric}
    assert seen["anywhere"] is expected
    assert not seen["whole_file"]
