from datetime import date

import pytest

from dayjob_services.core import ServiceError
from dayjob_services.office import Office


def text(content):
    return [{"text": {"content": content}}]


async def test_rows_in_the_api_form_read_back_as_task_scripts_expect():
    notion = Office(["notion"]).notion
    assert set(await notion.create_page("Case")) == {"page_id", "page_url"}
    schema = {
        "Name": {"title": {}},
        "Note": {"rich_text": {}},
        "State": {"select": {"options": [{"name": "new, unread", "color": "red"}]}},
        "Fee": {"number": {"format": "dollar"}},
        "Mail": {"email": {}},
        "Tags": {"multi_select": {"options": []}},
        "Day": {"date": {}},
    }
    await notion.create_database("Claims 2026", schema)
    row_id = await notion.add_database_row(
        "claims", {"Name": {"title": text("C-1")}, "Note": {"rich_text": text("")}}
    )
    [row] = await notion.query_db("CLAIMS")
    cells = {name: cell[cell["type"]] for name, cell in row["properties"].items()}
    assert row["id"] == row_id
    assert [cells.pop(name)[0]["plain_text"] for name in ("Name", "Note")] == ["C-1", ""]
    assert cells == {"State": None, "Fee": None, "Mail": None, "Tags": [], "Day": None}

    changes = {"State": {"select": {"name": "paid"}}, "Note": {"rich_text": text("x" * 5000)}}
    await notion.update_db_row(row_id, changes)
    [row] = await notion.query_db("claims")
    assert row["properties"]["State"]["select"]["name"] == "paid"
    assert row["properties"]["Name"]["title"][0]["text"]["content"] == "C-1"


async def test_an_unknown_database_is_empty_to_read_and_an_error_to_write(office):
    assert await office.notion.query_db("tikets") == []
    with pytest.raises(RuntimeError, match="Did you mean 'tickets'") as raised:
        await office.notion.add_database_row("tikets", {})
    assert isinstance(raised.value, ServiceError)


async def test_an_exact_title_wins_and_a_longer_one_does_not_replace_an_archived_database(office):
    await office.notion.create_database("tick", {"Name": "title"})
    assert await office.notion.rows("tick") == []
    await office.call("notion_archive", page_id="tick")
    assert await office.notion.rows("tick") == []


async def test_the_agent_cannot_put_its_own_database_in_front_of_a_checker(office):
    await office.call("notion_update_database", database="tickets", title="old")
    await office.call("notion_create_database", title="tickets", columns={"Ticket": "title"})
    assert len(await office.notion.rows("tickets")) == 3


async def test_the_current_page_is_the_authors_last(office):
    await office.call("notion_create_page", title="Mine", text="other")
    await office.notion.append_blocks([{"type": "quote", "quote": {"rich_text": text("Said")}}])
    await office.notion.update_property({"title": {"title": text("Home")}})
    assert await office.notion.read_page() == "# Rules\nBe kind.\n> Said"
    assert (await office.call("notion_read_page", page_id="Home"))["text"].endswith("Said")
    with pytest.raises(ServiceError, match="create_page first"):
        await Office(["notion"]).notion.read_page()
    with pytest.raises(ServiceError, match="live Notion account"):
        await office.notion.copy_page("abc")


async def test_plain_values_and_comments(office, ids):
    await office.notion.update_row(ids[0], {"Due": date(2026, 4, 1), "Amount": None})
    await office.notion.add_comment(ids[0], "Look again", by="sarah")
    await office.call("notion_comment", page_id=ids[0], text="Will do")
    assert (await office.notion.rows("tickets"))[0]["values"] == {
        "Ticket": "T-1",
        "Status": "open",
        "Amount": None,
        "Due": "2026-04-01",
        "Tags": ["db", "web"],
        "Notes": "",
        "Paid": False,
        "Owner": [],
    }
    assert [(each["by"], each["text"]) for each in await office.notion.comments(ids[0])] == [
        ("sarah@firm.example", "Look again"),
        ("alex@firm.example", "Will do"),
    ]


async def test_changing_a_result_changes_no_record(office):
    before = await office.notion.query_db("tickets")
    (await office.notion.query_db("tickets"))[0]["properties"]["Due"]["date"]["start"] = "x"
    (await office.notion.rows("tickets"))[0]["values"]["Tags"].clear()
    assert await office.notion.query_db("tickets") == before


async def test_a_new_row_journals_only_itself_and_its_new_option(office):
    await office.notion.add_row("tickets", {"Ticket": "T-4", "Status": "waiting"})
    touched = [change.collection.partition("/")[0] for change in office.journal[-1].changes]
    assert sorted(touched) == ["notion.children", "notion.options", "notion.pages"]


@pytest.mark.parametrize(
    ("schema", "message"),
    [
        ({"A": "number"}, "exactly one property of the type title"),
        ({"A": "title", "B": "title"}, "exactly one property of the type title"),
        ({"A": "title", "B": "money"}, "should have exactly one of"),
        ({"A": "title", "B": "formula"}, "formula properties are not supported"),
    ],
)
async def test_a_bad_schema_is_refused(office, schema, message):
    with pytest.raises(ServiceError, match=message):
        await office.notion.create_database("other", schema)


async def test_a_page_has_the_comments_on_its_blocks_but_not_on_its_rows(office, api, ids):
    hub = (await office.call("notion_read_page", page_id="Hub"))["id"]
    block = (await api.blocks.children.list(hub))["results"][0]["id"]
    for text, parent in [("1", hub), ("2", block), ("row", ids[0]), ("3", hub)]:
        place = {"block_id" if parent == block else "page_id": parent}
        await api.comments.create(parent=place, rich_text=[{"text": {"content": text}}])
    comments = await office.notion.comments("Hub")
    assert [each["text"] for each in comments] == ["1", "2", "3"]
    assert (await office.call("notion_read_page", page_id=hub))["comments"] == comments
    assert len((await api.comments.list(block_id=hub))["results"]) == 2
    await api.blocks.delete(block)
    assert await office.notion.comments("Hub") == comments
