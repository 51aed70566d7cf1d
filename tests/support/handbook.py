"""A small task of our own in HANDBOOK.md's format."""

import json

SERVICES = "environment/initial_external_services"


def mail(id, folder, subject, **more):
    return {
        "email_id": id,
        "folder": folder,
        "subject": subject,
        "from_addr": "ivo@mill.example",
        "to_addr": "all@mill.example",
        "date": "2026-04-02T10:15:00-05:00",
        "message_id": f"<{id}@mill.example>",
        "body_text": "Is the flour in?",
        "is_read": False,
        "is_important": False,
        **more,
    }


MAIL = {
    "mailbox": {"email": "desk@mill.example", "name": "Front Desk"},
    "contacts": [{"email": "ivo@mill.example", "name": "Ivo Marsh"}],
    "folders": [{"name": "Orders"}, {"name": "Unused"}],
    "emails": [
        mail("3", "INBOX", "Flour"),
        mail("7", "Orders", "Yeast", is_read=True, is_important=True),
        mail("8", "Drafts", "Notes", from_addr="desk@mill.example", to_addr=""),
    ],
    "next_email_id": 20,
}
SLACK = {
    "users": {"U002": {"name": "ivo", "profile": {"email": "ivo@mill.example", "title": "Baker"}}},
    "channels": {
        "C001": {"id": "C001", "name": "stock", "is_private": True},
        "D004": {"id": "D004", "name": "dm-ivo", "is_im": True, "user": "U002"},
    },
    # It is dated two days after the task's day.
    "messages": {"C001": [{"user": "U002", "text": "Count it.", "ts": "1775300000.000900"}]},
}
EVENT = {"summary": "Audit", "start": {"date": "2026-04-03"}, "end": {"date": "2026-04-04"}}
CALENDAR = {"events": {"e1": {"id": "e1", "colour": "red", **EVENT}}}
IVO = {"accountId": "ivo", "displayName": "Ivo Marsh"}
PROJECT = {"id": "1", "key": "OPS", "name": "Operations"}
FIELDS = {"summary": "Oven", "project": PROJECT, "status": {"name": "To Do"}, "assignee": None}
JIRA = {
    "users": {"una": {"accountId": "una", "displayName": "Una Reed"}, "ivo": IVO},
    "projects": {"OPS": PROJECT},
    "issues": {"OPS-6": {"id": "6", "key": "OPS-6", "fields": {**FIELDS, "reporter": IVO}}},
}
SHOP = {"orders": {"1": {"buyer": "Ivo"}, "2": {"buyer": "Una"}}}


def write_task(folder, *checks):
    """Each check is the body of `verify`, which has `workspace` and `state(file name)`."""
    head = (
        "import json, pathlib\n"
        "def verify(workspace, services):\n"
        "    state = lambda name: json.loads(pathlib.Path(services, name).read_text())\n    "
    )
    rubrics = [
        {"id": f"c{number}", "rubric_text": "It holds.", "verifier_code": head + body}
        for number, body in enumerate(checks or ["return False"])
    ]
    files = {
        "task.toml": '[task]\nname = "sop-tasks/logistics_mill_1"\n',
        "instruction.md": "Answer Ivo.",
        "system_prompt.md": "Today's date is, April, 2, 9am CT. Your files are in /workdir.",
        "environment/initial_workspace/stock.txt": "flour 4",
        f"{SERVICES}/google_mail/inbox.json": json.dumps(MAIL),
        f"{SERVICES}/slack/slack.json": json.dumps(SLACK),
        f"{SERVICES}/google_calendar/calendar_data.json": json.dumps(CALENDAR),
        f"{SERVICES}/jira/jira_state.json": json.dumps(JIRA),
        f"{SERVICES}/shopify/shopify_data.json": json.dumps(SHOP),
        "tests/rubrics.json": json.dumps(rubrics),
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder
