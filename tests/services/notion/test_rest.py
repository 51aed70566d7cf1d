import json
from copy import deepcopy
from random import Random

import pytest
from notion_client import APIResponseError
from notion_client.helpers import async_collect_paginated_api, is_full_page

from dayjob_services.core import Request, acting_as

NOBODY = "00000000-0000-4000-8000-000000000000"


def text(content):
    return [{"text": {"content": content}}]


def paragraph(content, **more):
    return {"paragraph": {"rich_text": text(content), **more}}


async def refusal(call):
    with pytest.raises(APIResponseError) as raised:
        await call
    return raised.value.status, raised.value.code


async def test_a_row_is_found_created_changed_and_archived(office, api, source):
    table = await api.data_sources.retrieve(source)
    database = await api.databases.retrieve(table["parent"]["database_id"])
    assert database["data_sources"] == [{"id": source, "name": "tickets"}]
    assert "properties" not in database
    sarah = (await api.users.list())["results"][1]
    properties = {"Ticket": {"title": text("T-4")}, "Owner": {"people": [{"id": sarah["id"]}]}}
    page = await api.pages.create(
        parent={"data_source_id": source}, properties=properties, children=[paragraph("Body")]
    )
    assert is_full_page(page)
    assert page["created_time"] == "2026-03-19T08:00:00.000Z"
    assert page["created_by"]["id"] == (await api.users.me())["id"]
    assert (await office.notion.rows("tickets"))[-1]["values"]["Owner"] == ["sarah@firm.example"]
    assert (await office.call("notion_read_page", page_id=page["id"]))["text"] == "Body"
    item = await api.pages.properties.retrieve(page["id"], "title")
    assert item["results"][0]["title"]["plain_text"] == "T-4"
    assert [each["id"] for each in (await api.search(query="t-4"))["results"]] == [page["id"]]

    assert (await api.pages.update(page["id"], in_trash=True))["archived"]
    assert len(await office.notion.rows("tickets")) == 3
    await api.pages.update(page["id"], archived=False, properties={"Amount": {"number": 4}})
    assert (await office.notion.rows("tickets"))[-1]["values"]["Amount"] == 4


async def test_the_older_version_queries_databases(office, connect, api):
    old = connect(notion_version="2022-06-28")
    [database] = (await old.search(filter={"property": "object", "value": "database"}))["results"]
    assert database["properties"]["Amount"]["number"] == {"format": "number"}
    path = f"databases/{database['id']}"
    wanted = {"filter": {"property": "Status", "select": {"equals": "closed"}}}
    [row] = (await old.request(f"{path}/query", "POST", body=wanted))["results"]
    assert row["parent"] == {"type": "database_id", "database_id": database["id"]}
    await old.request(path, "PATCH", body={"properties": {"Link": {"url": {}}}})
    link = {"Link": {"url": "https://x.example"}}
    await old.pages.create(parent={"database_id": database["id"]}, properties=link)
    assert (await office.notion.rows("tickets"))[-1]["values"]["Link"] == "https://x.example"
    assert await refusal(api.request(f"{path}/query", "POST")) == (400, "invalid_request_url")
    assert await refusal(api.data_sources.query(database["id"])) == (404, "object_not_found")


async def test_a_new_database_relates_to_another(office, ids, api, source):
    schema = {"Name": {"title": {}}, "Fixes": {"relation": {"data_source_id": source}}}
    database = await api.databases.create(
        parent={"workspace": True}, title=text("fixes"), initial_data_source={"properties": schema}
    )
    parent = {"data_source_id": database["data_sources"][0]["id"]}
    await api.pages.create(parent=parent, properties={"Fixes": {"relation": [{"id": ids[0]}]}})
    [row] = await office.call("notion_query", database="fixes", filter={"Fixes": ids[0]})
    assert row["values"] == {"Name": "", "Fixes": [ids[0]]}


async def test_pages_of_results_hold_every_row_once(office, ids, api, source):
    ids += [await office.notion.add_row("tickets", {"Ticket": str(n)}) for n in range(100)]
    first = await api.data_sources.query(source, filter_properties=["title"])
    assert (len(first["results"]), first["has_more"]) == (100, True)
    assert list(first["results"][0]["properties"]) == ["Ticket"]
    rows = await async_collect_paginated_api(api.data_sources.query, data_source_id=source)
    assert [row["id"] for row in rows] == ids
    await office.notion.archive(first["next_cursor"])
    rest = await api.data_sources.query(source, start_cursor=first["next_cursor"])
    assert [row["id"] for row in rest["results"]] == ids[101:]


async def test_blocks_are_inserted_nested_and_checked_off(office, ids, api):
    append = api.blocks.children.append
    task = {"to_do": {"rich_text": text("do"), "children": [paragraph("how")]}}
    first, _ = (await append(ids[0], children=[task, paragraph("z")]))["results"]
    await append(ids[0], children=[paragraph("b"), paragraph("c")], after=first["id"])
    await append(ids[0], children=[paragraph("a")], after=first["id"])
    await append(ids[0], children=[paragraph("top")], position={"type": "start"})
    cells = {"table_row": {"cells": [text("k"), text("v")]}}
    await append(ids[0], children=[{"table": {"table_width": 2, "children": [cells]}}])
    assert (await api.blocks.update(first["id"], to_do={"checked": True}))["has_children"]
    expected = "top\n- [x] do\n  how\na\nb\nc\nz\n| k | v |"
    assert await office.notion.read_page(ids[0]) == expected
    assert (await api.pages.retrieve_markdown(ids[0]))["markdown"] == expected
    copied = (await api.blocks.children.list(ids[0], page_size=1))["results"]
    await append(ids[1], children=copied)
    assert await office.notion.read_page(ids[1]) == "top"


async def test_comments_form_discussions_and_belong_to_their_writers(office, ids, api):
    hers = await office.notion.add_comment(ids[0], "Status?", by="sarah")
    [asked] = (await api.comments.list(block_id=ids[0]))["results"]
    assert asked["display_name"]["resolved_name"] == "Sarah Chen"
    reply = await api.comments.create(discussion_id=asked["discussion_id"], rich_text=text("Open"))
    await api.comments.update(reply["id"], markdown="Closed")
    assert [each["text"] for each in await office.notion.comments(ids[0])] == ["Status?", "Closed"]
    assert await refusal(api.comments.delete(hers)) == (403, "restricted_resource")
    await api.comments.delete(reply["id"])
    assert len(await office.notion.comments(ids[0])) == 1


async def test_errors_have_notions_status_and_code(office, ids, api, connect, source):
    invalid, append = (400, "validation_error"), api.blocks.children.append
    deep = paragraph("1", children=[paragraph("2", children=[paragraph("3")])])
    before = office.world.store.dump()
    for call, expected in [
        (api.pages.retrieve(NOBODY), (404, "object_not_found")),
        (api.pages.retrieve("T-1"), invalid),
        (api.pages.update(ids[0], properties={"Status": "closed"}), invalid),
        (append(ids[0], children=[paragraph("x" * 2001)]), invalid),
        (append(ids[0], children=[paragraph("x")] * 101), invalid),
        (append(ids[0], children=[paragraph("x", children=[deep])]), invalid),
        (append(ids[0], children=[paragraph("é" * 2000)] * 100 * 2), invalid),
        (api.data_sources.query(source, page_size=101), invalid),
        (api.data_sources.query(source, start_cursor=NOBODY), invalid),
        (api.data_sources.query(source, filter={"property": "Amount", "date": {}}), invalid),
        (api.pages.move(ids[0], parent={"page_id": ids[1]}), (400, "invalid_request")),
        (api.file_uploads.create(mode="multi_part", number_of_parts=2), (400, "invalid_request")),
        (api.request("nothing", "GET"), (400, "invalid_request_url")),
        (connect(auth=None).users.me(), (401, "unauthorized")),
    ]:
        assert await refusal(call) == expected
        assert not office.journal[-1].ok
    unversioned = await connect(notion_version="").client.get("users/me")
    assert unversioned.json()["code"] == "missing_version"
    assert (await api.client.post("search", content=b"{")).json()["code"] == "invalid_json"
    assert office.world.store.dump() == before


async def test_seeded_faults_take_notions_form(office, api):
    office.world.set_faults("notion", first=1)
    assert await refusal(api.search()) == (503, "service_unavailable")
    office.world.set_faults("notion", rate_limit=1)
    limited = await api.client.post("search")
    assert (limited.status_code, limited.headers["Retry-After"]) == (429, "1")


async def test_no_damaged_request_is_a_server_error(office, ids, api, source):
    [block] = (await api.blocks.children.append(ids[0], children=[paragraph("a")]))["results"]
    styled = [{"text": {"content": "a", "link": {"url": "u"}}, "annotations": {"bold": True}}]
    values = {
        "Ticket": {"title": [*styled, {"mention": {"user": {"id": NOBODY}}}]},
        "Due": {"date": {"start": "2026-01-01T10:00", "end": None, "time_zone": "Asia/Tokyo"}},
        "Tags": {"multi_select": [{"name": "db"}]},
    }
    children = [
        {"table": {"table_width": 1, "children": [{"table_row": {"cells": [styled]}}]}},
        {"image": {"external": {"url": "u"}, "caption": styled}},
        {"callout": {"rich_text": styled, "icon": {"emoji": "x"}}},
    ]
    schema = {"Status": {"select": {"options": [{"name": "open"}]}}, "Notes": {"name": "Notes"}}
    wanted = {"and": [{"property": "Due", "date": {"after": "2026-01-01"}}]}
    requests = [
        ("POST pages", {"parent": {"data_source_id": source}, "properties": values}),
        (f"PATCH pages/{ids[0]}", {"properties": values, "icon": {"emoji": "x"}}),
        (f"PATCH blocks/{ids[1]}/children", {"children": children, "position": {"type": "end"}}),
        (f"PATCH blocks/{block['id']}", paragraph("b", color="red")),
        (f"PATCH data_sources/{source}", {"properties": schema, "title": styled}),
        (f"POST data_sources/{source}/query", {"filter": wanted, "sorts": [{"property": "Due"}]}),
        ("POST comments", {"parent": {"page_id": ids[0]}, "rich_text": styled}),
        ("POST search", {"query": "T-2", "filter": {"property": "object", "value": "page"}}),
    ]
    random = Random(3)
    junk = [None, True, 0, 2**70, 1.5, "", "\0", "../x", [], [[]], [{}], {}, {"type": []}, styled]

    def damaged(value):
        if not value or not isinstance(value, dict | list) or random.random() < 0.2:
            return deepcopy(random.choice(junk))
        key = random.choice(list(value) if isinstance(value, dict) else range(len(value)))
        value[key] = damaged(value[key])
        return value

    [endpoint] = office.services["notion"].endpoints()
    headers = {"authorization": "Bearer x", "notion-version": "2025-09-03"}

    def status(line, body):
        method, path = line.split()
        request = Request(method, f"/v1/{path}", {}, headers, json.dumps(body).encode())
        with acting_as("agent", "notion"):
            return endpoint.protocol.respond(request).status

    assert {status(*request) for request in requests} == {200}
    for line, body in random.choices(requests, k=1500):
        assert status(line, damaged(json.loads(json.dumps(body)))) < 500, office.world.defects


async def test_a_page_is_rewritten_as_markdown_and_moved(api):
    async def new(title, **parent):
        return (await api.pages.create(parent=parent, properties={"title": text(title)}))["id"]

    old, home = await new("Old", workspace=True), await new("Home", workspace=True)
    page = await new("Notes", page_id=old)
    await api.pages.update_markdown(page, replace_content={"new_str": "# Plan"})
    answer = await api.pages.update_markdown(page, insert_content={"content": "Ship it."})
    assert answer["markdown"].split() == ["#", "Plan", "Ship", "it."]
    assert (await api.pages.move(page, parent={"page_id": home}))["parent"]["page_id"] == home
    for parent, children in ((old, []), (home, [page])):
        listed = await api.blocks.children.list(parent)
        assert [each["id"] for each in listed["results"]] == children
    into_itself = api.pages.move(home, parent={"page_id": page})
    assert await refusal(into_itself) == (400, "validation_error")
