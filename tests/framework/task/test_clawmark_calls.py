"""A script written for ClawMark calls `ctx` with that benchmark's methods and keywords."""

import json

from tests.support.episodes import play, write_task

TASK = """
async def stage0(ctx):
    here, sheets = ctx.task_dir, ctx.google_sheets
    await ctx.fs.upload_file(local_path=here / "seed.json", remote_path="/workspace/a.json")
    assert await ctx.fs.exists(remote_path="/workspace/a.json")

    assert await ctx.calendar.seed_data(here / "seed.json") == {"calendars": 1, "events": 1}
    [event] = await ctx.calendar.find_events(calendar_name="Desk", summary_contains="audit")
    assert event["dtstart"] == "2026-03-20T09:00:00"

    assert await ctx.email.import_backup("me", here / "seed.json") == 1
    [mail] = await ctx.email.get_emails("me")
    assert (mail["from"], mail["date"][:16]) == ("Kim <kim@x.example>", "Mon, 02 Mar 2026")

    await sheets.create_spreadsheet("Stock")
    book = await sheets.get_spreadsheet_id(name="Stock")
    await sheets.update_values(book, range_="Sheet1!A1", values=[["Item", "Left"], ["Ink", "4"]])
    assert await sheets.find_row(book, "Sheet1", 0, "Ink") == {"Item": "Ink", "Left": "4"}
    assert await sheets.find_row(book, "Sheet1", 0, "Item") is None

    await ctx.notion.create_page("Desk")
    await ctx.notion.create_database("Jobs", properties_schema={"Name": "title", "Size": "number"})
    row = await ctx.notion.add_row("Jobs", {"Name": "Count"})
    await ctx.notion.update_db_row(page_id=row, properties={"Size": {"number": 2}})
    return {"notification": "Hello.", "time": "2026-03-19T09:00:00+00:00"}


async def sized(ctx):
    return (await ctx.notion.rows("Jobs"))[0]["values"]["Size"] == 2


RUBRIC = {"stage0": [{"id": "sized", "checker": sized, "weight": 1}]}
"""
EVENT = {"summary": "Audit", "dtstart": "2026-03-20T09:00:00", "dtend": "2026-03-20T10:00:00"}
MAIL = {"from_addr": "Kim <kim@x.example>", "body_text": "Hi", "date": "2 Mar 2026 08:00 +0000"}


async def test_clawmarks_methods_and_keywords_work(tmp_path):
    services = ["filesystem", "email", "calendar", "notion", "google_sheets"]
    task = write_task(tmp_path / "ported", TASK, environments=services)
    seed = {"calendars": [{"name": "Desk", "events": [EVENT]}], "emails": [MAIL]}
    (tmp_path / "ported/seed.json").write_text(json.dumps(seed))
    result = (await play(task, agent="idle")).result
    assert result.score == 1
