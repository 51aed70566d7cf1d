"""Jira through its three doors."""

import asyncio
import random
from contextlib import suppress
from datetime import UTC, datetime

import httpx
import pytest
from jira import JIRA, JIRAError

from dayjob_services import Office, ServiceError

USERS = {
    "me": {"email": "me@office.example"},
    "sam": {"email": "sam@office.example", "name": "Sam"},
}


@pytest.fixture
async def office():
    office = Office(
        ["jira"], {"email": {"users": USERS}}, time=datetime(2026, 3, 19, 9, tzinfo=UTC)
    )
    jira = office.jira
    await jira.create_project("OPS", "Operations")
    await jira.add_field("Amount due")
    await jira.set_workflow({"Open": ["In Review"], "In Review": ["Open", "Paid"]}, done=["Paid"])
    first = {"assignee": "sam", "Amount due": 900, "labels": ["vendor"], "priority": "High"}
    await jira.create_issue("OPS", "Invoice A-1", first, at="2026-03-01T09:00:00")
    await jira.create_issue("OPS", "Order toner", {"assignee": "me", "Amount due": 80})
    await jira.create_issue("OPS", "Old invoice", {"parent": "OPS-1"}, status="Paid")
    await jira.add_comment("OPS-2", "Black and cyan.", by="sam")
    return office


async def test_jql_finds_and_orders(office):
    for jql, numbers in {
        "": "123",
        "project = ops AND status = open": "12",
        'summary ~ "INVOICE" order by key desc': "31",
        "text ~ cyan OR labels in (vendor, other)": "12",
        "assignee = currentUser()": "2",
        "assignee != sam": "2",
        "assignee is EMPTY": "3",
        "assignee is not empty and not (priority > Medium)": "2",
        '"Amount due" > 100': "1",
        "cf[10001] = 80": "2",
        "created >= -7d": "23",
        'created < "2026/03/02"': "1",
        "created >= startOfWeek() AND created <= endOfDay()": "23",
        "resolution = Unresolved": "12",
        "statusCategory = Done": "3",
        "parent = OPS-1": "3",
        "status = Paid OR status = Open AND assignee = Sam": "13",
        "status NOT IN ('In Review', Paid) ORDER BY 'Amount due'": "21",
        "ORDER BY priority DESC, key DESC": "132",
    }.items():
        assert "".join(each["key"][-1] for each in await office.jira.search(jql)) == numbers, jql


async def test_a_bad_query_is_refused_with_its_cause(office):
    for jql, cause in {
        "statsu = Open": "Did you mean 'Status'",
        "project = HR": "No project 'HR'",
        "status was Open": "Error in the JQL",
        "created > soon": "is no time",
        "sprint in openSprints()": "No field",
        "not " * 60 + "key = x": "nested",
    }.items():
        with pytest.raises(ServiceError, match=cause):
            await office.call("jira_search", jql=jql)


async def test_any_clause_is_answered_or_refused(office):
    choose = random.Random(1).choice
    parts = (
        ["key", "created", "priority", "text", "comment", "labels", "cf[10001]", "parent"],
        ["=", "!=", "~", ">", "<=", "in", "is", "is not", "("],
        ["EMPTY", "-999y", "now()", "endOfYear(999)", "(a, 1)", "''", "0001-01-01", "1e999"],
    )
    for _ in range(200):
        with suppress(ServiceError):
            await office.jira.search(" ".join(map(choose, parts)) + " order by " + choose(parts[0]))
    assert {action.outcome for action in office.journal} == {"ok", "refused"}


async def test_a_refused_change_is_an_attempt_and_changes_nothing(office):
    before = await office.jira.export_state()
    for tool, arguments, effect in (
        ("jira_transition", {"status": "paid"}, ("changed", "status", "Paid")),
        ("jira_update_issue", {"fields": {"assignee": "eve"}}, ("changed", "assignee", "eve")),
        ("jira_update_issue", {"fields": {"status": "Paid"}}, ("changed", "status", "Paid")),
        ("jira_comment", {"text": "Hi", "colour": "red"}, ("changed", "comment", "Hi")),
        ("jira_delete_issue", {}, ("deleted", None, None)),
    ):
        with pytest.raises(ServiceError):
            await office.call(tool, key="ops-1", **arguments)
        [edit] = office.journal[-1].effects
        assert (edit.container, edit.label) == ("OPS", "OPS-1")
        assert (edit.kind, edit.field, edit.after) == effect
    assert await office.jira.export_state() == before


async def test_a_deleted_issues_key_is_not_given_again(office):
    await office.call("jira_delete_issue", key="OPS-3")
    assert await office.jira.get_issue("OPS-3") is None
    assert await office.call("jira_create_issue", project="OPS", summary="New") == {"key": "OPS-4"}


async def test_an_imported_state_is_kept_whole_and_continued(office):
    state = await office.jira.export_state()
    old = {"id": "20000", "body": "From before."}
    state["issues"]["OPS-1"]["fields"]["comment"] = {"comments": [old]}
    state |= {"boards": {"1": {"name": "Desk"}}, "counters": {"issueId": 10003, "commentId": 20000}}
    other = Office(["jira"])
    await other.jira.import_state(state)
    assert await other.jira.export_state() == state

    assert await other.call("jira_comment", key="OPS-1", text="New.") == {"id": "20001"}
    read = await other.call("jira_read_issue", key="OPS-1")
    assert [each["text"] for each in read["comments"]] == ["From before.", "New."]
    assert len((await other.jira.export_state())["comments"]["OPS-1"]) == 1
    assert await other.call("jira_create_issue", project="HR", summary="Hire") == {"key": "HR-1"}
    with pytest.raises(ServiceError, match="not a Jira state"):
        await Office(["jira"]).jira.import_state({"issues": {"A-1": {}}})


async def test_the_real_client_works(office):
    def work():
        client = JIRA(office.urls["jira"], basic_auth=("me", "any"), max_retries=0)
        assert len(client.search_issues("project = OPS", maxResults=False)) == 3
        issue = client.create_issue(project="OPS", summary="Pay", issuetype={"name": "Bug"})
        issue.update(description="By Friday.", priority={"name": "Low"})
        issue.add_field_value("labels", "urgent")
        client.assign_issue(issue, "Sam")
        client.add_comment(issue, "Draft").update(body="Sent.")
        client.transition_issue(issue, "In Review")
        client.transition_issue(issue, "Paid", comment="Paid today.")
        fields = client.issue(issue.key).fields
        assert (str(fields.status), fields.description) == ("Paid", "By Friday.")
        with pytest.raises(JIRAError, match="Only a comment that you wrote"):
            client.comments("OPS-2")[0].delete()
        with pytest.raises(JIRAError, match="Unsupported request"):
            client.worklogs("OPS-1")
        with pytest.raises(JIRAError, match="Use a transition"):
            client.transition_issue("OPS-1", "In Review", fields={"status": "Paid"})
        client.issue("OPS-3").delete()

    async with office:
        await asyncio.to_thread(work)
    issue = await office.jira.get_issue("OPS-4")
    wanted = {"assignee": "Sam", "labels": ["urgent"], "priority": "Low", "issuetype": "Bug"}
    assert {name: issue[name] for name in wanted} == wanted
    assert issue["resolutiondate"] == "2026-03-19T09:00:00.000+0000"
    assert [(x["by"], x["text"]) for x in issue["comments"]] == [
        ("me", "Sent."),
        ("me", "Paid today."),
    ]
    assert (await office.jira.get_issue("OPS-3"), office.world.defects) == (None, [])


async def test_a_new_issue_takes_update_and_transition_all_or_nothing(office):
    def create(update, **more):
        fields = {"project": {"key": "OPS"}, "summary": "Pay", "labels": ["vendor"]}
        body = {"fields": fields, "update": update, **more}
        with httpx.Client(trust_env=False) as client:
            return client.post(f"{office.urls['jira']}/rest/api/2/issue", json=body).status_code

    update = {"labels": [{"add": "urgent"}], "comment": [{"add": {"body": "By Friday."}}]}
    async with office:
        for bad in ({"issuelinks": [{"add": {}}]}, {"duedate": [{"set": "soon"}]}):
            assert await asyncio.to_thread(create, update | bad) == 400
            assert office.journal[-1].edits[-1].after == "By Friday."
        assert await asyncio.to_thread(create, update, transition={"name": "Paid"}) == 400
        assert await office.jira.get_issue("OPS-4") is None
        assert await asyncio.to_thread(create, update, transition={"name": "In Review"}) == 201
    issue = await office.jira.get_issue("OPS-4")
    assert (issue["labels"], issue["status"]) == (["vendor", "urgent"], "In Review")
    assert [each["text"] for each in issue["comments"]] == ["By Friday."]


async def test_a_script_creates_in_bulk_and_looks_around(office):
    def work():
        jira = JIRA(office.urls["jira"], basic_auth=("me", "any"), max_retries=0)
        good = {"project": "OPS", "summary": "New", "issuetype": "Task"}
        made, refused = jira.create_issues([good, good | {"summary": ""}])
        assert made["issue"].key == "OPS-4" and "summary" in str(refused["error"])
        assert jira.create_issues([good | {"duedate": "soon"}])[0]["status"] == "Error"
        fields = made["issue"].fields
        assert fields.issuelinks == fields.attachment == fields.components == []
        assert "Done" in [each.name for each in jira.resolutions()]
        assert "Paid" in [each.name for each in jira.issue_types_for_project("OPS")[0].statuses]
        assert jira.search_assignable_users_for_projects("sam", "OPS")[0].displayName == "Sam"
        with pytest.raises(JIRAError, match="no changelog"):
            jira.issue("OPS-1", expand="changelog")

    async with office:
        await asyncio.to_thread(work)
    tried = [x.ok for x in office.journal if x.actor == "agent" and x.edits]
    assert tried == [True, False, False]
