from asyncio import to_thread
from datetime import UTC, date, datetime, timedelta
from random import Random
from zoneinfo import ZoneInfo

import aiohttp
import caldav
import pytest
from caldav.lib import error

MARCH = {"start": datetime(2026, 3, 1, tzinfo=UTC), "end": datetime(2026, 4, 1, tzinfo=UTC)}
NAMESPACES = 'xmlns:D="DAV:" xmlns="urn:ietf:params:xml:ns:caldav"'
RANGE = 'start="20260301T000000Z" end="20260315T000000Z"'
TEAM = "/benchmark/team/"
EVENT = (
    "BEGIN:VCALENDAR\r\nBEGIN:VEVENT\r\nUID:new\r\nSUMMARY:New\r\nDTSTART:20260316T090000\r\n"
    "DURATION:PT1H\r\nEND:VEVENT\r\nEND:VCALENDAR\r\n"
)


def query(condition):
    return (
        f"<calendar-query {NAMESPACES}><D:prop><D:getetag/><calendar-data/></D:prop><filter>"
        f'<comp-filter name="VCALENDAR"><comp-filter name="VEVENT">{condition}</comp-filter>'
        "</comp-filter></filter></calendar-query>"
    )


@pytest.fixture
async def principal(office):
    async with office:
        with caldav.DAVClient(office.urls["caldav"], username="benchmark", password="") as client:
            yield await to_thread(client.principal)


@pytest.fixture
async def team(principal):
    return await to_thread(principal.calendar, name="Team")


@pytest.fixture
async def send(office):
    async with office, aiohttp.ClientSession(office.urls["caldav"]) as session:

        async def request(method, path, body="", **headers):
            named = {name.replace("_", "-"): value for name, value in headers.items()}
            async with session.request(method, path, data=body, headers=named) as reply:
                return reply.status, await reply.text()

        yield request


def writes(office):
    return [action for action in office.journal if action.writes and action.door == "caldav"]


async def test_what_the_client_writes_the_other_doors_read(office, team):
    start = datetime(2026, 3, 16, 9, tzinfo=ZoneInfo("Europe/Berlin"))
    event = await to_thread(
        team.save_event, dtstart=start, dtend=start.replace(hour=10), summary="Plan", uid="a/b c@d"
    )
    event.icalendar_component.add("attendee", "mailto:x@outside.example")
    await to_thread(event.save)
    assert (await office.calendar.get_events("Team"))[0]["dtstart"] == start.isoformat()
    shown = await office.call("calendar_get_event", uid="a/b c@d")
    assert shown["attendees"] == [{"email": "x@outside.example", "response": "needs-action"}]
    await to_thread((await to_thread(team.event_by_uid, "a/b c@d")).delete)
    assert await office.calendar.get_events("Team") == []
    assert [(a.actor, a.operation, [s.subject for s in a.sent]) for a in writes(office)] == [
        ("agent", "create_event", []),
        ("agent", "update_event", ["Invitation: Plan"]),
        ("agent", "cancel_event", ["Cancelled: Plan"]),
    ]


async def test_the_client_searches_by_time_and_text(office, weekly, team):
    await office.call("calendar_create_event", summary="Audit, part 1", start="2026-05-04")

    async def found(**conditions):
        events = await to_thread(team.search, event=True, **conditions)
        return [str(each.icalendar_component["summary"]) for each in events]

    assert await found(**MARCH) == ["Sync"]
    assert await found(**MARCH, expand=True) == ["Sync"] * 4
    assert await found(**MARCH, server_expand=True) == ["Sync"] * 4
    assert await found(start=MARCH["end"]) == ["Audit, part 1"]
    assert await found(summary="Audit, p") == ["Audit, part 1"]
    assert office.journal[-1].seen[0].labels == ("Audit, part 1",)
    assert await to_thread(team.todos) == []
    assert len(list(await to_thread(team.objects, load_objects=True))) == 2
    with pytest.raises(error.NotFoundError):
        await to_thread(team.event_by_uid, "nothing")
    busy = await to_thread(team.freebusy_request, *MARCH.values())
    assert "20260309T130000Z/20260309T140000Z" in busy.data


async def test_saving_again_edits_only_what_changed(office, weekly, team):
    await office.calendar.update_event(
        "Team", weekly, recurrence="freq=monthly;byday=+1MO;until=20261231", description="a;\nb,"
    )
    await office.calendar.respond("Team", weekly, "ada", "declined", occurrence="2026-04-06")
    await office.calendar.add_event(
        "Team", "Pune", "2026-04-01T09:00+05:30", "2026-04-01T10:00+05:30"
    )
    await office.calendar.add_event("Team", "Naive", "2026-04-01T09:00", "2026-04-01T10:00")
    for event in await to_thread(team.events):
        event.icalendar_component.add("location", "Hall")
        await to_thread(event.save)
    assert [[edit.field for edit in each.edits] for each in writes(office)] == [["location"]] * 3


async def test_the_client_moves_one_occurrence_and_accepts(office, weekly, team, starts):
    second = (await to_thread(team.search, event=True, expand=True, **MARCH))[1]
    for name in ("dtstart", "dtend"):
        second.icalendar_component[name].dt = second.icalendar_component[name].dt.replace(day=10)
    await to_thread(second.save)
    assert [each[8:10] for each in await starts()] == ["02", "10", "16", "23"]
    event = await to_thread(team.event_by_uid, weekly)
    event.change_attendee_status("sam@firm.example", partstat="ACCEPTED")
    await to_thread(event.save)
    assert [edit.field for edit in writes(office)[-1].edits] == ["responses"]
    assert writes(office)[-1].sent == []


async def test_the_client_makes_and_deletes_calendars(office, weekly, principal, team):
    await to_thread(principal.make_calendar, name="Trips")
    assert [each["name"] for each in await office.calendar.list_calendars()] == ["Team", "Trips"]
    await to_thread(team.delete)
    deletion = writes(office)[-1]
    assert [(edit.kind, edit.item) for edit in deletion.edits] == [("deleted", "sync")]
    assert deletion.sent[0].recipients == ("ada@firm.example",)


RENAME = (
    f"<D:propertyupdate {NAMESPACES}><D:set><D:prop><D:displayname>Mine</D:displayname></D:prop>"
    "</D:set></D:propertyupdate>"
)
MULTIGET = (
    f"<calendar-multiget {NAMESPACES}><D:prop><calendar-data><expand {RANGE}/></calendar-data>"
    f"</D:prop><D:href>{TEAM}sync.ics</D:href><D:href>{TEAM}no.ics</D:href></calendar-multiget>"
)


async def test_refusals_have_the_protocols_status_and_change_nothing(office, weekly, send):
    before, sync = office.world.store.dump(), EVENT.replace("UID:new", "UID:sync")
    for status, text, method, path, body, headers in [
        (412, "Fetch it again", "PUT", f"{TEAM}sync.ics", sync, {"If_Match": '"old"'}),
        (412, "Fetch it again", "PUT", f"{TEAM}sync.ics", sync, {"If_None_Match": "*"}),
        (412, "Fetch it again", "DELETE", f"{TEAM}sync.ics", "", {"If_Match": '"old"'}),
        (409, "no-uid-conflict", "PUT", f"{TEAM}copy.ics", sync, {}),
        (409, "no-uid-conflict", "PUT", f"{TEAM}sync.ics", EVENT, {}),
        (409, "No calendar", "PUT", "/benchmark/nowhere/new.ics", EVENT, {}),
        (403, "rename", "PROPPATCH", TEAM, RENAME, {}),
        (405, "resource-must-be-null", "MKCALENDAR", TEAM, "", {}),
    ]:
        reply = await send(method, path, body, **headers)
        assert (reply[0], text in reply[1]) == (status, True), reply
        assert office.journal[-1].edits
    for status, text, method, path, body in [
        (403, "supported-calendar-component", "PUT", f"{TEAM}a", EVENT.replace("VEVENT", "VPOLL")),
        (403, "supported-report", "REPORT", TEAM, f"<D:expand-property {NAMESPACES}/>"),
        (403, "supported-filter", "REPORT", TEAM, query('<comp-filter name="VLOCATION"/>')),
        (404, "has no", "GET", f"{TEAM}no.ics", ""),
        (405, "Send this to a calendar", "DELETE", "/benchmark/", ""),
        (501, "MOVE is not supported", "MOVE", f"{TEAM}sync.ics", ""),
    ]:
        reply = await send(method, path, body)
        assert (reply[0], text in reply[1]) == (status, True), reply
        assert office.journal[-1].outcome == "refused"
    assert office.world.store.dump() == before


async def test_multiget_expands_and_names_what_is_missing(weekly, send):
    status, text = await send("REPORT", TEAM, MULTIGET)
    assert (status, text.count("BEGIN:VEVENT"), text.count("404 Not Found")) == (207, 2, 1)
    assert "RECURRENCE-ID:20260309T130000Z" in text


async def test_a_private_event_is_hidden_from_every_request(office, send):
    await office.calendar.add_event("Team", "Layoffs", *MARCH.values(), uid="p", private=True)
    for request in [("GET", TEAM), ("GET", f"{TEAM}p.ics"), ("REPORT", TEAM, query(""))]:
        _, text = await send(*request)
        assert "SUMMARY:Busy" in text and "Layoffs" not in text
    guess = query('<prop-filter name="SUMMARY"><text-match>Lay</text-match></prop-filter>')
    assert "p.ics" not in (await send("REPORT", TEAM, guess))[1]
    assert [(await send("DELETE", path))[0] for path in (f"{TEAM}p.ics", TEAM)] == [403, 403]


async def test_seeded_faults_take_their_http_form(office, send):
    office.world.set_faults("calendar", first=1)
    assert [(await send("PUT", f"{TEAM}new.ics", EVENT))[0] for _ in range(2)] == [503, 201]
    office.world.set_faults("calendar", rate_limit=1)
    assert (await send("PROPFIND", TEAM))[0] == 429


async def test_xml_entities_are_not_expanded(office, send, tmp_path):
    (tmp_path / "name.txt").write_text("canary")
    for entity in ('"canary"', f'SYSTEM "{(tmp_path / "name.txt").as_uri()}"'):
        body = f"<!DOCTYPE a [<!ENTITY e {entity}>]>{RENAME.replace('Mine', '&e;')}"
        status, text = await send("MKCALENDAR", "/benchmark/new/", body)
        assert (status, "DOCTYPE" in text, "canary" in text) == (400, True, False)
    assert len(await office.calendar.list_calendars()) == 1


async def test_no_bytes_crash_the_server(office, weekly, send):
    await office.calendar.update_event("Team", weekly, occurrence="2026-03-09", summary="Demo")
    series = await office.calendar.export_ics("Team")
    match = '<prop-filter name="ATTENDEE"><text-match>ada</text-match></prop-filter>'
    requests = [
        ("PUT", f"{TEAM}sync.ics", series),
        ("PUT", f"{TEAM}sync.ics", series.replace("America/New_York", "Ours")),
        ("PUT", f"{TEAM}new.ics", EVENT),
        ("REPORT", TEAM, query(f"<time-range {RANGE}/>{match}")),
        ("REPORT", TEAM, MULTIGET),
        ("REPORT", TEAM, f"<free-busy-query {NAMESPACES}><time-range {RANGE}/></free-busy-query>"),
        (
            "PROPFIND",
            TEAM,
            f"<D:propfind {NAMESPACES}><D:prop><calendar-data/></D:prop></D:propfind>",
        ),
        ("PROPPATCH", TEAM, RENAME),
        ("MKCALENDAR", "/benchmark/%ff%20/", RENAME),
    ]
    pieces = [bytes([each]) for each in b'\x00\xff\n\r\\";:,=<>&-/^ 0199TZ']
    pieces += [b"9" * 30, b";VALUE=DATE", b";TZID=a,b", b';CN="^n"', b"\nEND:VEVENT", b""]
    random, statuses = Random(4), set()
    for _ in range(500):
        method, path, text = random.choice(requests)
        body = bytearray(text.encode())
        for _ in range(random.randint(1, 2)):
            at = random.randrange(len(body))
            body[at : at + random.choice([0, 1, 1, 9])] = random.choice(pieces)
        sent = random.randbytes(40) if random.random() < 0.05 else bytes(body)
        statuses.add((await send(method, path, sent))[0])
    assert office.world.defects == []
    assert statuses >= {204, 207, 400}
    assert (await send("GET", TEAM))[0] == 200


async def test_a_search_finds_the_principal_and_needs_no_kind_of_component(principal, team, weekly):
    assert len(await to_thread(principal.client.search_principals, name="SAM")) == 1
    assert await to_thread(principal.client.search_principals, name="ada") == []
    assert len(await to_thread(team.search, **MARCH)) == 1


@pytest.mark.parametrize(
    "given",
    [
        {},
        {"due": date(2026, 3, 9)},
        {"dtstart": date(2026, 3, 9)},
        {"dtstart": date(2026, 3, 9), "due": date(2026, 3, 9)},
        {"due": datetime(2026, 3, 9, 8, tzinfo=UTC)},
    ],
)
async def test_a_to_do_keeps_its_times_and_is_no_event(office, team, given):
    todo = await to_thread(team.save_todo, summary="Call Bo", uid="bo", **given)
    [created] = next(each.edits for each in reversed(office.journal) if each.edits)
    assert (created.kind, created.label, created.after["kind"]) == ("created", "Call Bo", "VTODO")
    [found] = await to_thread(team.search, todo=True, post_filter=False, **MARCH)
    stored = found.icalendar_component
    assert {name: stored[name].dt for name in ("dtstart", "due") if name in stored} == given
    april = {"start": MARCH["end"], "end": MARCH["end"] + timedelta(days=9)}
    assert len(await to_thread(team.search, todo=True, post_filter=False, **april)) == (not given)
    assert await to_thread(team.events) == await office.calendar.get_events("Team") == []
    assert await office.calendar.get_commitments("sam", "2026-03-01", "2026-04-01") == []
    assert not await office.calendar.delete_event("Team", "bo")
    await to_thread(todo.complete)
    assert await to_thread(team.todos) == []
    assert len(await to_thread(team.todos, include_completed=True)) == 1


async def test_an_event_cannot_be_hidden_as_a_to_do(office, send):
    await send("PUT", f"{TEAM}a", EVENT)
    assert (await send("PUT", f"{TEAM}a", EVENT.replace("VEVENT", "VTODO")))[0] == 409
    assert len(await office.calendar.get_events("Team")) == 1


@pytest.mark.parametrize(
    ("alarm", "ringing"),
    [
        ("TRIGGER:-PT15M", ["0045"]),
        ("TRIGGER;RELATED=END:PT0S", ["0200"]),
        ("TRIGGER:-PT15M\r\nREPEAT:1\r\nDURATION:PT15M", ["0045", "0100"]),
        ("TRIGGER;VALUE=DATE-TIME:20260323T010000Z", ["0100"]),
        ("TRIGGER:soon", []),
        ("TRIGGER:-P99999999D", []),
    ],
)
async def test_a_series_is_found_by_when_its_alarm_goes_off(send, alarm, ringing):
    more = f"RRULE:FREQ=WEEKLY\r\nBEGIN:VALARM\r\n{alarm}\r\nEND:VALARM\r\nEND:VEVENT"
    await send("PUT", f"{TEAM}a", EVENT.replace("END:VEVENT", more))
    for at in ("0030", "0045", "0100", "0200"):
        span = f'<time-range start="20260323T{at}00Z" end="20260323T{at}59Z"/>'
        condition = f'<comp-filter name="VALARM">{span}</comp-filter>'
        status, body = await send("REPORT", TEAM, query(condition))
        assert (status, "UID:new" in body) == (207, at in ringing)


async def test_a_sync_gives_what_changed_through_any_door(office, team, weekly):
    await office.calendar.add_event("Team", "Stays", "2026-03-03", "2026-03-04", uid="stays")
    known = await to_thread(team.objects, load_objects=True, disable_fallback=True)
    assert await to_thread(known.sync) == ([], [])
    await office.calendar.add_event("Team", "New", "2026-03-03", "2026-03-04", uid="new")
    await office.call("calendar_cancel_event", uid=weekly)
    names = [[str(x.url).split("/")[-1] for x in each] for each in await to_thread(known.sync)]
    assert names == [["new.ics"], ["sync.ics"]]
    with pytest.raises(error.AuthorizationError):
        await to_thread(team.objects, sync_token="other", disable_fallback=True)
