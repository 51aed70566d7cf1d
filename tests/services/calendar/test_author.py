import subprocess
import sys
from datetime import date, datetime
from zoneinfo import ZoneInfo

import pytest

from dayjob_services import Office
from dayjob_services.core import NotFoundError, World

NINE, TEN = datetime(2026, 3, 16, 9), datetime(2026, 3, 16, 10)


async def test_wall_clock_times_stay_naive_and_empty_fields_are_left_out(office):
    uid = await office.calendar.add_event("Team", "Review", NINE, TEN)
    await office.calendar.add_event(
        "Team", summary="Due", dtstart=NINE, dtend=NINE, description="d", location="l", uid="due"
    )
    nine = "2026-03-16T09:00:00"
    assert await office.calendar.get_events("Team") == [
        {"uid": uid, "summary": "Review", "dtstart": nine, "dtend": "2026-03-16T10:00:00"},
        {"uid": "due", "summary": "Due", "dtstart": nine, "dtend": nine}
        | {"description": "d", "location": "l"},
    ]
    assert [each["uid"] for each in await office.calendar.find_events("Team", "REV")] == [uid]


async def test_range_needs_both_bounds_and_copes_with_offsets(office):
    await office.calendar.add_event("Team", "Point", NINE, NINE)
    await office.calendar.add_event("Team", "Touches", TEN, datetime(2026, 3, 16, 11))
    await office.call(
        "calendar_create_event", summary="UTC", start="2026-03-16T01:15Z", end="2026-03-16T01:45Z"
    )
    found = await office.calendar.get_events("Team", NINE, TEN)
    assert [each["summary"] for each in found] == ["Point", "UTC"]
    assert found[1]["dtstart"] == "2026-03-16T09:15:00+08:00"
    assert len(await office.calendar.get_events("Team", start=datetime(2030, 1, 1))) == 3
    occurrences = await office.calendar.get_occurrences("Team", NINE, TEN)
    assert occurrences[1]["local_start"] == "2026-03-16T09:15:00"


async def test_repeated_names_and_deletions_are_harmless(office):
    await office.calendar.add_event("Team", "Old", NINE, TEN, uid="a")
    await office.calendar.create_calendar("Team")
    await office.calendar.add_event("Team", "New", NINE, TEN, uid="a")
    assert await office.calendar.list_calendars() == [
        {"name": "Team", "url": "http://radicale:5232/benchmark/team/"}
    ]
    assert [each["summary"] for each in await office.calendar.get_events("Team")] == ["New"]
    assert await office.calendar.delete_event("Team", "a") is True
    assert await office.calendar.delete_event("Team", "a") is False
    with pytest.raises(ValueError, match="Did you mean 'Team'"):
        await office.calendar.get_events("Teem")


async def test_names_without_latin_letters_get_calendars_of_their_own(office):
    for name in ("会议", "假期"):
        await office.calendar.create_calendar(name)
    await office.calendar.add_event("会议", "x", NINE, TEN)
    assert await office.calendar.get_events("假期") == []


async def test_deleting_a_calendar_is_one_edit_for_each_event(office, weekly):
    await office.calendar.add_event("Team", "Leave", date(2026, 3, 5), date(2026, 3, 5), uid="off")
    await office.calendar.delete_calendar("Team")
    assert [(e.kind, e.container, e.item, e.label) for e in office.journal[-1].edits] == [
        ("deleted", "Team", "sync", "Sync"),
        ("deleted", "Team", "off", "Leave"),
    ]
    assert office.journal[-1].sent == []
    assert office.world.store.dump() == {}


async def test_checkers_see_each_occurrence_with_its_responses(office, weekly):
    await office.calendar.respond("Team", weekly, "ada", "accepted")
    await office.calendar.respond("Team", weekly, "ada", "declined", occurrence=date(2026, 3, 9))
    await office.calendar.update_event("Team", weekly, location="Room 2")
    found = await office.calendar.get_occurrences("Team", date(2026, 3, 1), date(2026, 3, 15))
    assert [(e["occurrence"], e["location"], e["attendees"][1]["response"]) for e in found] == [
        ("2026-03-02", "Room 2", "accepted"),
        ("2026-03-09", "Room 2", "declined"),
    ]
    with pytest.raises(ValueError, match="not invited"):
        await office.calendar.respond("Team", weekly, "bo", "accepted")


async def test_the_office_zone_can_be_named(new_office):
    office = await new_office(timezone="Europe/Berlin")
    start = datetime(2026, 7, 1, 9, tzinfo=ZoneInfo("America/New_York"))
    await office.calendar.add_event("Team", "Call", start, start)
    [found] = await office.calendar.get_occurrences("Team", "2026-07-01", "2026-07-02")
    assert (found["timezone"], found["local_start"]) == ("America/New_York", "2026-07-01T15:00:00")


async def test_adding_journals_only_that_event_and_replays(office, weekly):
    await office.calendar.delete_event("Team", weekly, occurrence="2026-03-09")
    await office.calendar.add_event("Team", "One more", NINE, TEN, uid="more")
    assert [change.key for change in office.journal[-1].changes] == ["more", "more.ics"]
    world = World()
    world.replay(office.journal)
    replayed = Office(["calendar"], world=world)
    assert await replayed.calendar.export_ics("Team") == await office.calendar.export_ics("Team")


def test_loading_the_service_does_not_import_icalendar():
    code = "import sys, dayjob_services.calendar; print('icalendar' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


async def test_commitments_are_what_makes_one_person_busy(office):
    calendar = office.calendar
    await calendar.create_calendar("Ada", owner="ada")
    await calendar.add_event("Ada", "Own", NINE, TEN)
    await calendar.add_event("Ada", "Reminder", NINE, TEN, busy=False)
    await calendar.add_event("Ada", "Next", TEN, datetime(2026, 3, 16, 11))
    await calendar.add_event("Team", "Invited", NINE, TEN, attendees=["ada"])
    await calendar.add_event("Team", "Others", NINE, TEN, attendees=["bo"])
    declined = await calendar.add_event("Team", "Declined", NINE, TEN, attendees=["ada"])
    await calendar.respond("Team", declined, "ada", "declined")
    found = await calendar.get_commitments("ada", NINE, TEN)
    assert {each["summary"] for each in found} == {"Own", "Invited"}
    with pytest.raises(NotFoundError, match="ada"):
        await calendar.get_commitments("adda", NINE, TEN)
