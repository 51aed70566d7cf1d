from datetime import datetime, timedelta
from random import Random
from zoneinfo import ZoneInfo

import pytest
from dateutil.rrule import rrulestr

from dayjob_services.core import ServiceError, TooLargeError

SLOT = {"summary": "x", "start": "2026-03-02T09:00", "end": "2026-03-02T10:00"}


async def test_a_series_keeps_its_wall_clock_time_when_the_clocks_change(weekly, starts):
    assert (await starts())[:2] == ["2026-03-02T09:00:00-05:00", "2026-03-09T09:00:00-04:00"]


async def test_an_occurrence_in_the_skipped_hour_moves_on_and_keeps_its_length(office):
    night = ("2026-03-28T02:30", "2026-03-28T03:30")
    await office.calendar.add_event(
        "Team", "Backup", *night, recurrence="FREQ=DAILY;COUNT=3", timezone="Europe/Berlin"
    )
    found = await office.calendar.get_occurrences("Team", "2026-03-01", "2026-04-01")
    assert [(each["dtstart"][8:], each["dtend"][11:]) for each in found] == [
        ("28T02:30:00+01:00", "03:30:00+01:00"),
        ("29T03:30:00+02:00", "04:30:00+02:00"),
        ("30T02:30:00+02:00", "03:30:00+02:00"),
    ]


async def test_a_moved_occurrence_is_found_where_it_now_is(office, weekly, starts):
    move = {"uid": weekly, "occurrence": "2026-03-09", "start": "2026-05-05T11:00"}
    await office.call("calendar_update_event", **move)
    assert await starts("2026-03-08", "2026-03-15") == []
    assert await starts("2026-05-01", "2026-06-01") == ["2026-05-05T11:00:00-04:00"]
    await office.call("calendar_cancel_event", uid=weekly, occurrence="2026-05-05")
    assert len(await starts()) == 3
    with pytest.raises(ServiceError, match="no occurrence on 2026-03-09"):
        await office.call("calendar_update_event", **move)


async def test_moving_a_series_takes_its_exceptions_along(office, weekly):
    await office.call("calendar_cancel_event", uid=weekly, occurrence="2026-03-09")
    await office.call("calendar_update_event", uid=weekly, occurrence="2026-03-16", summary="Demo")
    await office.call("calendar_update_event", uid=weekly, start="2026-03-03T11:00")
    edited = [edit.field for edit in office.journal[-1].edits]
    assert edited == ["start", "end", "cancelled_occurrences"]
    found = await office.calendar.get_occurrences("Team", "2026-03-01", "2026-04-01")
    assert [(each["dtstart"][5:16], each["summary"]) for each in found] == [
        ("03-03T11:00", "Sync"),
        ("03-17T11:00", "Demo"),
        ("03-24T11:00", "Sync"),
    ]


async def test_a_change_to_an_occurrence_is_not_hidden_by_moving_its_series(office, weekly):
    await office.calendar.update_event("Team", weekly, occurrence="2026-03-16", summary="Demo")
    text = (await office.calendar.export_ics("Team")).replace("Demo", "Party")
    text = text.replace("20260302T", "20260303T").replace("20260316T", "20260317T")
    office.files["a.ics"] = text.encode()
    await office.call("calendar_import_ics", path="a.ics")
    edits = office.journal[-1].edits
    assert [edit.field for edit in edits] == ["start", "end", "summary"]
    assert (edits[-1].before, edits[-1].after) == ("Demo", "Party")


@pytest.mark.parametrize(
    ("rule", "count"),
    [
        ("rrule: freq=daily; until=2026-03-04", 3),
        ("FREQ=DAILY;UNTIL=20260304T010000Z", 3),
        ("FREQ=DAILY;UNTIL=20260304T005959Z", 2),
        ("FREQ=DAILY;COUNT=1", 1),
        ("FREQ=MONTHLY;BYDAY=+1MO;BYHOUR=9;BYMINUTE=0;", 10),
        ("FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=1;UNTIL=99991231T000000Z", 10),
    ],
)
async def test_rules_as_people_write_them(office, starts, rule, count):
    await office.call("calendar_create_event", recurrence=rule, **SLOT)
    assert len(await starts()) == count


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("FREQ=SECONDLY", "at most once a day"),
        ("FREQ=DAILY;BYHOUR=1,2,3", "at most once a day"),
        ("FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30", "never repeats"),
        ("FREQ=DAILY;INTERVAL=7;BYDAY=TU", "never repeats"),
        ("FREQ=WEEKLY;BYSETPOS=9;COUNT=2", "never repeats"),
        ("FREQ=MONTHLY;BYDAY=53MO", "never repeats"),
        ("FREQ=DAILY;INTERVAL=0", "cannot have INTERVAL=0"),
        ("FREQ=DAILY;COUNT=999999999", "COUNT is over 5000"),
        ("FREQ=DAILY;UNTIL=20250101", "ends before the start"),
        ("FREQ=WEEKLY;BYDAY=TU", "Monday 2026-03-02, is not a day of the rule"),
        ("weekly", "Write a rule such as"),
    ],
)
async def test_hostile_and_mistaken_rules_are_refused(office, rule, message):
    with pytest.raises(ServiceError, match=message):
        await office.call("calendar_create_event", recurrence=rule, **SLOT)


async def test_an_endless_series_is_not_expanded_without_bound(office, monkeypatch):
    monkeypatch.setattr("dayjob_services.calendar.recurrence.MAX_STEPS", 20_000)
    await office.call("calendar_create_event", recurrence="FREQ=DAILY", **SLOT)
    assert len(await office.calendar.get_events("Team", "1900-01-01", "2199-01-01")) == 1
    with pytest.raises(TooLargeError, match="shorter range"):
        await office.call("calendar_list_events", start="1900-01-01", end="2199-01-01")


async def test_occurrences_agree_with_dateutil(office, starts):
    random = Random(2)
    for _ in range(40):
        zone = ZoneInfo(random.choice(["Pacific/Auckland", "America/Los_Angeles", "Asia/Kolkata"]))
        pattern = random.choice(["DAILY", "WEEKLY;BYDAY=MO,SU", "MONTHLY;BYMONTHDAY=31", "YEARLY"])
        rule = f"FREQ={pattern};INTERVAL={random.choice([1, 5])};COUNT={random.randint(1, 40)}"
        seed = datetime(2026, random.randint(1, 12), 9, random.randint(4, 23), tzinfo=zone)
        start, low = rrulestr(rule, dtstart=seed)[0], seed + timedelta(random.randint(-9, 40))
        high = low + timedelta(random.randint(1, 400))
        await office.calendar.add_event("Team", "x", start, start, uid="x", recurrence=rule)
        expected = [each for each in rrulestr(rule, dtstart=start) if low <= each < high]
        assert await starts(low, high) == [each.isoformat() for each in expected], rule
