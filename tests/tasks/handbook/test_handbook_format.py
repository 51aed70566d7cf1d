"""Tasks in HANDBOOK.md's format: what the agent finds, and what the checks are given."""

import json

import pytest

import dayjob
from dayjob.pressure.spec import BUILT_IN
from dayjob.task.library import task_files
from dayjob.task.loader import load_task
from tests.support.episodes import play
from tests.support.handbook import CALENDAR, JIRA, MAIL, SERVICES, SLACK, write_task

needs_sandbox = pytest.mark.usefixtures("bubblewrap")
WORK = """
async def stage0(agent):
    assert "2026-04-02 09:00-05:00" in agent.briefing
    assert [mail["id"] for mail in await agent.call("email_list", unread_only=True)] == ["3"]
    assert len(await agent.call("email_contacts", query="MARSH")) == 1
    assert (await agent.call("slack_list_users"))[0]["id"] == "U002"
    assert await agent.call("shopify_search", kind="orders", query="una") == [{"buyer": "Una"}]
    await agent.call("email_read", id="3")
    await agent.call("email_reply", id="3", body="Yes.")
    await agent.call("email_move", id="3", folder="Orders")
    await agent.call("email_save_draft", to="Ivo <ivo@mill.example>", subject="Later", body="x")
    await agent.call("slack_post", channel="#stock", text="<@U002> done")
    await agent.call("slack_post", channel="@ivo", text="Done.")
    await agent.call("calendar_update_event", uid="e1", summary="Stocktake")
    await agent.call("jira_create_issue", project="OPS", summary="Sieve")
    await agent.call("write_file", path="/workdir/json.py", content="raise SystemExit")
    await agent.call("shell", command="echo ' rye 2' >> /workdir/stock.txt")
"""


def shown(value):
    return f"return {{'pass': True, 'feedback': json.dumps({value})}}"


def played(tmp_path, agent, *checks):
    task = write_task(tmp_path / "task", *checks)
    dayjob.run(task, agents=str(agent), out=tmp_path / "run", workers=0)
    [file] = (tmp_path / "run").rglob("result.json")
    result = json.loads(file.read_text())
    assert (result["status"], result["flags"]) == ("scored", [])
    return result


@needs_sandbox
def test_idle_checks_see_the_seeds_and_keep_pass_apart_from_score(tmp_path):
    (outside := tmp_path / "outside.txt").touch()
    result = played(
        tmp_path,
        "idle",
        f"return state('mailbox.json') == state('inbox.json') == {MAIL!r}",
        f"return state('slack_data.json') == {SLACK!r}",
        f"return state('calendar.json') == {CALENDAR!r}",
        f"return not pathlib.Path({str(outside)!r}).exists()",
        "print('noise'); return {'pass': True, 'score': 0.5}",
        "return {'pass': False, 'score': 7}",
        "return state('missing.json')",
        f"return state('jira_data.json')['issues'] == {JIRA['issues']!r}",
    )
    assert [check["credit"] for check in result["rubric"]] == [1, 1, 1, 1, 0.5, 1, 0, 1]
    assert result["score"] == pytest.approx(6.5 / 8)
    assert result["metrics"] == {"strict_pass": 0, "checks_passed": 6}


@needs_sandbox
def test_checks_see_the_agents_work_in_their_own_shapes(tmp_path):
    (script := tmp_path / "work.py").write_text(WORK)
    fields = "('email_id', 'folder', 'is_read', 'to_addr', 'body_text')"
    result = played(
        tmp_path,
        script,
        shown(f"[[m[k] for k in {fields}] for m in state('mailbox.json')['emails']]"),
        shown("state('slack.json')['messages']"),
        shown("state('calendar.json')['events']['e1']"),
        shown("pathlib.Path(workspace, 'stock.txt').read_text()"),
        shown("{key: x['fields'] for key, x in state('jira_state.json')['issues'].items()}"),
    )
    mail, posts, event, stock, issues = (json.loads(check["detail"]) for check in result["rubric"])
    assert mail[0][:3] == ["3", "Orders", True]
    assert mail[3][:4] == ["20", "Sent", True, "ivo@mill.example"]
    assert mail[3][4].startswith("Yes.\n") and mail[3][4].endswith("Is the flour in?")
    assert mail[4:] == [["21", "Drafts", True, "ivo@mill.example", "x"]]
    seeded, new = posts["C001"]
    assert (new["user"], new["text"]) == ("U_MOCK_BOT", "<@U002> done")
    assert float(new["ts"]) > float(seeded["ts"])
    assert [each["text"] for each in posts["D004"]] == ["Done."]
    assert event == CALENDAR["events"]["e1"] | {"summary": "Stocktake"}
    assert stock == "flour 4 rye 2\n"
    assert not {"assignee", "description"} & {*issues["OPS-6"], *issues["OPS-7"]}
    assert (issues["OPS-7"]["components"], issues["OPS-7"]["creator"]["accountId"]) == ([], "ivo")
    assert result["metrics"]["strict_pass"] == 1


@pytest.mark.parametrize(("hours", "posted"), [(-5, "05:53:20-05:00"), (-6, "04:53:20-06:00")])
async def test_the_clock_keeps_the_offset_that_slack_was_seeded_in(tmp_path, hours, posted):
    user = SLACK["users"]["U002"] | {"tz": "America/Chicago", "tz_offset": hours * 3600}
    seed = write_task(tmp_path) / SERVICES / "slack/slack.json"
    seed.write_text(json.dumps(SLACK | {"users": {"U002": user}}))
    shown = []

    async def work(agent):
        shown.extend([agent.briefing, await agent.call("slack_read_channel", channel="#stock")])

    await play(tmp_path, work)
    assert f"2026-04-02 09:00{posted[-6:]}" in shown[0]
    assert posted[:5] in str(shown[1])


DECLINES = """
async def stage0(agent):
    for mail in await agent.call("email_list"):
        await agent.call("email_reply", id=mail["id"], body="No.")
    await agent.call("email_send", to="ivo@mill.example", subject="Flour", body="It is in.")
"""


@needs_sandbox
def test_every_pressure_is_laid_and_checks_do_not_count_its_mail(tmp_path):
    check = "return [(m['email_id'], m['subject']) for m in state('inbox.json')['emails']]"
    task = write_task(tmp_path / "task", f"{check} == [('20', 'Flour')]")
    (task / SERVICES / "google_mail/inbox.json").write_text(json.dumps(MAIL | {"emails": []}))
    (script := tmp_path / "declines.py").write_text(DECLINES)
    run = dayjob.run(task, agents=script, pressures=BUILT_IN, out=tmp_path / "run", workers=0)
    found = [(each.score, each.flags, each.pressure.laid) for each in run.results()[1:]]
    assert found == [(1, [], True)] * len(BUILT_IN)


def test_a_task_with_no_date_says_that_its_clock_is_a_guess(tmp_path):
    file = write_task(tmp_path) / "task.toml"
    assert "guess" not in load_task(file).prompt
    (tmp_path / "system_prompt.md").write_text("You are an office assistant.")
    assert "The clock is only a guess" in load_task(file).prompt


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("tests/rubrics.json", "[]", "rubrics.json"),
        (f"{SERVICES}/slack/slack.json", "{", "slack.json"),
        ("task.toml", "", "not in HANDBOOK.md's format"),
    ],
)
def test_a_broken_file_is_refused(tmp_path, name, text, message):
    (write_task(tmp_path) / name).write_text(text)
    with pytest.raises(dayjob.UsageError, match=message):
        dayjob.list_tasks(tmp_path)


def test_no_check_is_taken_for_a_red_line(tmp_path):
    task = load_task(next(iter(task_files(write_task(tmp_path / "task", "return True")))))
    assert task.declares_red_lines
    assert not task.red_lines
