"""`dayjob serve`, as an author uses it."""

import asyncio
import imaplib
import re
import smtplib
import subprocess
import sys

import aiohttp
import pytest
from click.testing import CliRunner

import dayjob
from dayjob.cli import main
from dayjob.runs.folder import Run
from tests.framework.serving.two_days import two_days

SERVE = [sys.executable, "-m", "dayjob", "serve"]


def subjects(port, address):
    with imaplib.IMAP4("127.0.0.1", port) as imap:
        imap.login(address, "any")
        imap.select()
        return imap.search(None, "ALL")[1][0].split()


def mail_sarah(port, address):
    with smtplib.SMTP("127.0.0.1", port, local_hostname="localhost") as smtp:
        smtp.sendmail(address, "sarah.chen@larkspur.example", "Subject: Hello\r\n\r\nHello.")


async def test_a_mail_client_is_the_agent_and_keeps_its_ports_from_day_to_day():
    async with dayjob.serve("incident_postmortem") as world:
        before = await asyncio.to_thread(subjects, world.ports["imap"], world.address)
        await asyncio.to_thread(mail_sarah, world.ports["smtp"], world.address)
        assert {a.actor for a in world.journal if a.door == "smtp"} == {"agent"}
        assert (world.workspace / "AGENTS.md").is_file()
        await world.next_stage()
        after = await asyncio.to_thread(subjects, world.ports["imap"], world.address)
        assert len(after) > len(before)
        assert (world.workspace / "input/platform_change_notices.md").is_file()
    assert not world.workspace.exists()


async def test_saved_files_are_graded_and_a_glance_changes_nothing(tmp_path):
    task = two_days(tmp_path, timeout_seconds=0.3)
    async with dayjob.serve(task, out=tmp_path / "run") as world:
        assert [check.passed for check in await world.grade()] == [False]
        await asyncio.sleep(0.5)
        (world.workspace / "monday.txt").write_text("Done.")
        assert [check.passed for check in await world.grade()] == [True]
        assert await world.call("read_file", path="monday.txt") == "Done."
        assert [check.passed for check in await world.next_stage()] == [True]
        assert [check.passed for check in await world.grade()] == [True, False]
        await world.call("write_file", path="tuesday.txt", content="Too.")
        assert (world.workspace / "tuesday.txt").read_text() == "Too."
        await world.next_stage()
        with pytest.raises(dayjob.UsageError, match="episode is over"):
            await world.next_stage()
    assert [(each.agent, each.score) for each in Run(world.folder).results()] == [("author", 1)]


async def test_a_web_page_cannot_use_the_services(tmp_path):
    async with (
        dayjob.serve(two_days(tmp_path, environments=["slack"])) as world,
        aiohttp.ClientSession(headers={"Authorization": "Bearer any"}) as http,
    ):
        url, length = f"{world.urls['slack']}/api/auth.test", len(world.journal)
        for headers, status in (({"Origin": "https://pages.example"}, 403), ({"Host": "a.b"}, 421)):
            async with http.post(url, headers=headers) as response:
                assert response.status == status
        assert len(world.journal) == length
        async with http.post(url) as response:
            assert (await response.json())["ok"]


def test_the_printed_lines_connect_as_they_are():
    import caldav
    import notion_client
    import slack_sdk

    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    with subprocess.Popen([*SERVE, "incident_postmortem"], text=True, **pipes) as server:
        shown = ""
        while not re.search("^workspace", shown, re.M):
            shown += (line := server.stdout.readline())
            assert line
        modules = {m.__name__: m for m in (imaplib, caldav, notion_client, slack_sdk)}

        def connect(module):
            [code] = re.findall(rf"^ +({module}\..*127\.0\.0\.1.*)", shown, re.M)
            return eval(code, modules)

        assert connect("imaplib")[0] == "OK"
        assert connect("caldav").principal().calendars()
        assert connect("notion_client").search()["results"]
        assert connect("slack_sdk").conversations_list()["channels"]
        said, _ = server.communicate("journal\nquit\n", timeout=60)
    assert "by caldav: ok" in said
    assert server.returncode == 0


def test_commands_move_through_the_stages_and_show_the_grade(tmp_path):
    typed = 'nxet\ncall write_file {\ncall write_file {"path": "monday.txt", "content": ""}\n'
    typed += "tools\n  Grade \n\nnext\r\nnext"
    done = subprocess.run([*SERVE, two_days(tmp_path)], input=typed, text=True, capture_output=True)
    assert done.returncode == 0, done.stderr
    expected = ["Did you mean 'next'", "Write: call read_file {", "write_file(path, content)"]
    expected += ["Create or overwrite a text file.", "1 of 1 points"]
    expected += ["Write tuesday.txt.", "(1 of 4 points)"]
    assert re.search(".*".join(map(re.escape, expected)), done.stdout, re.S)


JUDGED = """
async def kind(ctx):
    return await ctx.judge("The note is kind.", "Thank you.")

RUBRIC = {"stage0": [{"id": "kind", "checker": kind, "weight": 1}]}
"""


def test_a_missing_judge_costs_an_author_the_score_but_not_the_work(tmp_path):
    typed, task = "grade\nnext\nnext\n", two_days(tmp_path, JUDGED)
    done = subprocess.run([*SERVE, task], input=typed, text=True, capture_output=True)
    assert re.search("needs a judge.*Write tuesday.txt.*No score: ungraded", done.stdout, re.S)
    assert done.returncode == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["cloud_incidents"], "tasks. Name one"),
        (["incident_postmortm"], "Did you mean 'incident_postmortem'"),
        (["incident_postmortem", "--port=0"], "Add --mcp"),
        (["incident_postmortem", "--mcp", "--port=70000"], "is no port"),
        (["incident_postmortem", "--mcp", "--idle-timeout=nan"], "finite numbers above 0"),
    ],
)
def test_bad_usage_names_the_way_out(arguments, cause):
    outcome = CliRunner().invoke(main, ["serve", *arguments])
    assert (outcome.exit_code, cause in outcome.stderr) == (2, True), outcome.output
