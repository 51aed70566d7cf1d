"""Further data sources, views and uploads, through `notion-client`."""

from random import Random

import httpx
import pytest

from dayjob_services.core import World
from tests.services.notion.test_rest import NOBODY, refusal, text

OPEN = {"property": "Status", "select": {"equals": "open"}}


def last_edits(office):
    return next(action.edits for action in reversed(office.journal) if action.edits)


@pytest.fixture
async def database(api, source):
    return (await api.data_sources.retrieve(source))["parent"]["database_id"]


async def uploaded(api, content, name="a b.pdf"):
    upload = await api.file_uploads.create()
    await api.file_uploads.send(upload["id"], file=(name, content))
    return {"type": "file_upload", "file_upload": {"id": upload["id"]}}


async def test_a_second_data_source_has_its_own_rows(office, api, database, source, ids):
    second = await api.data_sources.create(
        parent={"database_id": database}, title=text("old"), properties={"Name": {"title": {}}}
    )
    assert [(edit.kind, edit.label) for edit in last_edits(office)] == [("created", "old")]
    row = await api.pages.create(
        parent={"data_source_id": second["id"]}, properties={"Name": text("T-0")}
    )
    assert row["parent"]["database_id"] == second["parent"]["database_id"] == database
    listed = (await api.databases.retrieve(database))["data_sources"]
    assert [each["name"] for each in listed] == ["tickets", "old"]
    await api.data_sources.update(source, properties={"Notes": None})
    assert [each["id"] for each in await office.notion.rows("tickets")] == ids
    assert [each["id"] for each in await office.notion.rows("old")] == [row["id"]]
    assert ("database", "old") in [
        (x["type"], x["title"]) for x in await office.call("notion_search")
    ]
    await api.databases.update(database, in_trash=True)
    gone = [edit.label for edit in last_edits(office) if edit.kind == "deleted"]
    assert gone == ["T-1", "T-2", "T-3", "T-0"]


async def test_a_view_filters_and_sorts_and_its_changes_are_edits(
    office, api, database, source, ids
):
    view = await api.views.create(data_source_id=source, name="Open", type="board", filter=OPEN)
    await api.views.update(view["id"], sorts=[{"property": "Ticket", "direction": "descending"}])
    [edit] = last_edits(office)
    assert (edit.container, edit.field, edit.after["name"]) == ("tickets", "database views", "Open")
    first = await api.views.queries.create(view["id"], page_size=1)
    await office.notion.update_row(ids[0], {"Status": "closed"})
    rest = await api.views.queries.results(
        view["id"], first["id"], start_cursor=first["next_cursor"]
    )
    assert [each["id"] for each in first["results"] + rest["results"]] == [ids[2], ids[0]]
    bad = api.views.update(view["id"], name="Tried", filter={**OPEN, "property": "State"})
    assert await refusal(bad) == (400, "validation_error")
    assert last_edits(office)[0].after["name"] == "Tried"
    assert [x["name"] for x in (await api.views.list(database_id=database))["results"]] == ["Open"]
    await api.views.delete(view["id"])
    assert last_edits(office)[0].after is None
    assert await refusal(api.views.retrieve(view["id"])) == (404, "object_not_found")


async def test_an_upload_is_attached_fetched_and_replayed(office, api, source, ids, tls_context):
    content = Random(1).randbytes(1_200_000) + b"\r\n--\r\n"
    file = await uploaded(api, content)
    [block] = (await api.blocks.children.append(ids[0], children=[{"file": file}]))["results"]
    [attached] = last_edits(office)[0].attachments
    assert (attached.name, office.world.blobs.get(attached.digest)) == ("a b.pdf", content)
    url = block["file"]["file"]["url"]
    assert url.startswith(office.urls["notion"])
    async with httpx.AsyncClient(verify=tls_context, trust_env=False) as client:
        assert (await client.get(url)).content == content
    await api.data_sources.update(source, properties={"Scans": {"files": {}}})
    files = []
    for name in ("one.txt", "two.txt"):
        files.append({"name": name, **await uploaded(api, b"text", name)})
        page = await api.pages.update(ids[0], properties={"Scans": {"files": files}})
        files = page["properties"]["Scans"]["files"]
        assert [each.name for each in last_edits(office)[0].attachments] == [name]
    twin = World(office.world.seed, office.world.blobs)
    twin.replay(office.journal)
    assert twin.store.dump() == office.world.store.dump()


async def test_an_upload_is_shown_under_its_own_name_unless_given_one(api, source, ids):
    file = await uploaded(api, b"text", "scan.txt")
    await api.data_sources.update(source, properties={"Scans": {"files": {}}})
    scans = {"Scans": {"files": [file, {**file, "name": "Other"}]}}
    page = await api.pages.update(ids[0], properties=scans, cover=file)
    assert [each["name"] for each in page["properties"]["Scans"]["files"]] == ["scan.txt", "Other"]
    added = await api.blocks.children.append(ids[0], children=[{"file": file}, {"pdf": file}])
    assert added["results"][0]["file"]["name"] == "scan.txt"


async def test_an_upload_gets_its_content_once_and_before_it_is_attached(office, api, ids):
    pending = (await api.file_uploads.create(filename="a.png"))["id"]
    for upload in (pending, NOBODY):
        cover = {"file_upload": {"id": upload}}
        change = api.pages.update(ids[0], cover=cover, properties={"Amount": {"number": 1}})
        assert await refusal(change) == (400, "validation_error")
        assert not office.journal[-1].ok and "Amount" in [x.field for x in office.journal[-1].edits]
    assert (await office.notion.rows("tickets"))[0]["values"]["Amount"] == 30
    for form in ({"file": "no file"}, {"other": ("a", b"1")}, None):
        send = api.request(f"file_uploads/{pending}/send", "POST", form_data=form)
        assert await refusal(send) == (400, "validation_error")
    sent = await api.file_uploads.send(pending, file=("b.txt", b"1"))
    assert (sent["filename"], sent["content_type"]) == ("a.png", "image/png")
    book = await api.file_uploads.send(
        (await api.file_uploads.create())["id"], file=("B.XLSX", b"1")
    )
    assert book["content_type"].endswith("spreadsheetml.sheet")
    again = api.file_uploads.send(pending, file=("b.txt", b"2"))
    assert await refusal(again) == (400, "validation_error")
