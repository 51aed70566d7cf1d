"""The unmodified clients reach every service from the sandbox, at their default addresses."""

import os

import pytest

from dayjob.sandbox import detect, unavailable_reason
from tests.support.episodes import play, write_task

TASK = """
from datetime import datetime

PROMPT = "Settle invoice A-1 everywhere."


async def stage0(ctx):
    for subject in ("Invoice A-1", "Newsletter"):
        await ctx.email.send_email(from_user="sam", to="me", subject=subject, body="Pay 30.")
    await ctx.calendar.create_calendar("Finance")
    start, end = datetime(2026, 3, 20, 10), datetime(2026, 3, 20, 11)
    await ctx.calendar.add_event("Finance", "Chase A-1", start, end)
    await ctx.notion.create_page("Finance")
    await ctx.notion.create_database("invoices", {"Invoice": "title", "Status": ["open", "paid"]})
    for invoice in ("A-1", "A-2"):
        await ctx.notion.add_row("invoices", {"Invoice": invoice, "Status": "open"})
    await ctx.google_sheets.create_spreadsheet("Ledger")
    rows = [["Invoice", "Paid"], ["A-0", 5], ["A-1", 0], ["A-2", 0]]
    await ctx.google_sheets.update_values("Ledger", "Sheet1!A1", rows)
    await ctx.slack.create_channel("finance")
    await ctx.slack.post("#finance", "sam", "Is A-1 paid?")
    await ctx.jira.create_project("PAY")
    await ctx.jira.create_issue("PAY", "Invoice A-1")
    return {"notification": "Good morning.", "time": "2026-03-19T09:00:00+01:00"}


async def smtplib_replied(ctx):
    [mail] = await ctx.email.get_emails("sam")
    return (mail["subject"], mail["body"].strip()) == ("Re: Invoice A-1", "Done: Pay 30.")


async def imap_emptied_the_inbox(ctx):
    filed = [mail["subject"] for mail in await ctx.email.get_emails("me", "Settled")]
    return filed == ["Invoice A-1"] and await ctx.email.get_emails("me") == []


async def caldav_replaced_the_event(ctx):
    events = await ctx.calendar.get_occurrences("Finance", "2026-03-01", "2026-04-01")
    return [(each["summary"], each["local_start"][:16]) for each in events] == [
        ("Review A-1", "2026-03-23T14:00")
    ]


async def notion_client_marked_it_paid(ctx):
    rows = await ctx.notion.rows("invoices")
    return [row["values"] for row in rows] == [{"Invoice": "A-1", "Status": "paid"}]


async def google_clients_totalled_the_ledger(ctx):
    rows = await ctx.google_sheets.read_values("Ledger", "A2:B")
    return rows == [["A-0", "5"], ["A-1", "30"], ["Total", "35"]]


async def slack_sdk_answered_in_the_thread(ctx):
    question, answer = await ctx.slack.get_messages("#finance")
    return (answer["from"], answer["text"], answer["thread"]) == ("me", "Yes.", question["ts"])


async def jira_closed_the_issue(ctx):
    old, new = await ctx.jira.search()
    return (old["status"], old["comments"][0]["text"], new["summary"]) == ("Done", "Paid.", "A-2")


CHECKERS = (
    jira_closed_the_issue,
    smtplib_replied,
    imap_emptied_the_inbox,
    caldav_replaced_the_event,
    notion_client_marked_it_paid,
    google_clients_totalled_the_ledger,
    slack_sdk_answered_in_the_thread,
)
RUBRIC = {"stage0": [{"id": each.__name__, "checker": each, "weight": 1} for each in CHECKERS]}
"""

SCRIPTS = {
    "jira": """
from jira import JIRA

jira = JIRA("https://office.atlassian.net", basic_auth=("me", "any"))
[issue] = jira.search_issues('project = PAY AND summary ~ "A-1"')
jira.add_comment(issue, "Paid.")
jira.transition_issue(issue, "Done")
jira.create_issue(project="PAY", summary="A-2", issuetype="Task")
""",
    "imaplib and smtplib": """
import email, email.policy, imaplib, smtplib

with imaplib.IMAP4("greenmail", 3143) as imap:
    imap.login("me@office.example", "any")
    imap.select()
    [number] = imap.search(None, "SUBJECT", "Invoice")[1][0].split()
    raw = imap.fetch(number, "(RFC822)")[1][0][1]
    imap.create("Settled")
    imap.copy(number, "Settled")
    imap.store(number, "+FLAGS", "\\\\Deleted")
    imap.expunge()
mail = email.message_from_bytes(raw, policy=email.policy.default)
reply = email.message.EmailMessage()
reply["From"], reply["To"], reply["Subject"] = mail["To"], mail["From"], "Re: " + mail["Subject"]
reply.set_content("Done: " + mail.get_content())
with smtplib.SMTP("greenmail", 3025) as smtp:
    smtp.send_message(reply)
""",
    "IMAPClient": """
from imapclient import IMAPClient

with IMAPClient("greenmail", 3143, ssl=False) as imap:
    imap.login("me@office.example", "")
    imap.select_folder("INBOX")
    [(uid, mail)] = imap.fetch(imap.search(["UNSEEN"]), ["ENVELOPE"]).items()
    assert mail[b"ENVELOPE"].subject == b"Newsletter"
    imap.delete_messages([uid])
    imap.expunge()
""",
    "caldav": """
from datetime import datetime
import caldav

client = caldav.DAVClient(url="http://radicale:5232", username="benchmark", password="")
[calendar] = client.principal().calendars()
[event] = calendar.search(start=datetime(2026, 3, 20), end=datetime(2026, 3, 21), event=True)
assert event.vobject_instance.vevent.summary.value == "Chase A-1"
summary = event.icalendar_component["summary"].replace("Chase", "Review")
start, end = datetime(2026, 3, 23, 14), datetime(2026, 3, 23, 15)
calendar.save_event(summary=summary, dtstart=start, dtend=end)
event.delete()
""",
    "notion-client": """
from notion_client import Client

notion = Client(auth="any")
[source] = notion.search(filter={"property": "object", "value": "data_source"})["results"]
first, second = notion.data_sources.query(source["id"])["results"]
notion.pages.update(first["id"], properties={"Status": {"select": {"name": "paid"}}})
notion.pages.update(second["id"], in_trash=True)
""",
    "gspread": """
import gspread

tab = gspread.oauth().open("Ledger").sheet1
tab.update_cell(tab.find("A-1").row, 2, 30)
tab = gspread.service_account().open("Ledger").sheet1
tab.delete_rows(tab.find("A-2").row)
""",
    "google-api-python-client": """
import os
from google.auth.transport.requests import Request
from google.oauth2 import service_account
from google.oauth2.credentials import Credentials
from googleapiclient.discovery import build

path = "/root/.google/credentials.json"
assert os.environ["GOOGLE_APPLICATION_CREDENTIALS"] == path
credentials = Credentials.from_authorized_user_file(path)
credentials.refresh(Request())
robot = service_account.Credentials.from_service_account_file(path)
drive = build("drive", "v3", credentials=robot)
[file] = drive.files().list(q="name = 'Ledger'").execute()["files"]
build("sheets", "v4", credentials=credentials).spreadsheets().values().append(
    spreadsheetId=file["id"],
    range="Sheet1",
    valueInputOption="USER_ENTERED",
    body={"values": [["Total", "=SUM(B2:B3)"]]},
).execute()
""",
    "slack_sdk": """
from slack_sdk import WebClient

slack = WebClient(token="any")
[channel] = [c["id"] for c in slack.conversations_list()["channels"] if c["name"] == "finance"]
[question] = slack.search_messages(query="A-1")["messages"]["matches"]
slack.chat_delete(channel=channel, ts=slack.chat_postMessage(channel=channel, text="Oops")["ts"])
slack.chat_postMessage(channel=channel, text="Yes.", thread_ts=question["ts"])
""",
}


async def test_checkers_read_what_the_real_clients_wrote(tmp_path):
    if detect("auto") != "bubblewrap":
        (pytest.fail if os.getenv("CI") else pytest.skip)(unavailable_reason())
    services = ["email", "calendar", "notion", "google_sheets", "slack", "jira"]
    task = write_task(tmp_path / "clients", TASK, environments=services)
    outcomes = {}

    async def work(agent):
        for client, script in SCRIPTS.items():
            outcomes[client] = await agent.call("shell", command=f"python <<'END'{script}END")

    assert (await play(task, agent="idle")).result.score == 0
    episode = await play(task, work)
    assert {name: each["output"] for name, each in outcomes.items() if each["exit_code"]} == {}
    assert [check.id for check in episode.result.rubric if not check.passed] == []
    assert episode.result.score == 1
    world = episode.world
    assert world.defects == []
    assert {(each.actor, each.door) for each in world.journal if each.changes} >= {
        ("agent", door) for door in ("imap", "smtp", "caldav", "notion", "google_sheets", "slack")
    }
