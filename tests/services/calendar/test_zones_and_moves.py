"""What an event means does not depend on the zone that its client wrote it in."""

from asyncio import to_thread
from datetime import UTC, datetime

import caldav
import pytest

from dayjob_services.core import acting_as


def ics(*events, head=""):
    body = "".join(f"BEGIN:VEVENT\nUID:e\n{each}\nEND:VEVENT\n" for each in events)
    return f"BEGIN:VCALENDAR\n{head}\n{body}END:VCALENDAR\n"


@pytest.mark.parametrize("more", [{}, {"rrule": {"FREQ": "WEEKLY", "COUNT": 2}}])
async def test_a_clients_booking_reads_back_on_the_offices_clocks(office, more):
    start, end = (datetime.fromisoformat(f"2026-03-16T{at}:00+08:00") for at in (14, 15))

    def book():
        with caldav.DAVClient(office.urls["caldav"], username="benchmark", password="") as client:
            team = client.principal().calendar(name="Team")
            utc = {"dtstart": start.astimezone(UTC), "dtend": end.astimezone(UTC)}
            team.save_event(summary="Call", **utc, **more)

    async with office:
        await to_thread(book)
    [event] = await office.calendar.get_events("Team")
    assert (event["dtstart"], event["dtend"]) == (start.isoformat(), end.isoformat())


@pytest.mark.parametrize("zone", ["UTC", "America/New_York", "Pacific/Auckland"])
@pytest.mark.parametrize(
    "day", [";TZID=GMT Standard Time:20260416T000000", ":20260415T230000Z", ":20260416T000000Z"]
)
async def test_a_whole_day_is_the_same_day_in_every_office(new_office, zone, day):
    series = "RRULE:FREQ=WEEKLY;COUNT=3\nDTSTART;VALUE=DATE:20260409"
    moved = ics(series, f"RECURRENCE-ID{day}\nDTSTART;VALUE=DATE:20260417")
    calendar = (await new_office(timezone=zone)).calendar
    for content, days in (
        (moved, ["09", "17", "23"]),
        (ics(f"{series}\nEXDATE{day}"), ["09", "23"]),
    ):
        await calendar.import_ics("Team", content)
        found = await calendar.get_occurrences("Team", "2026-04-01", "2026-05-01")
        assert [each["dtstart"][-2:] for each in found] == days


@pytest.mark.parametrize(
    ("start", "expected"),
    [
        (":20260316T090000", "2026-03-16T09:00:00-04:00"),
        (";TZID=Europe/Paris:20260316T090000", "2026-03-16T09:00:00+01:00"),
        (";VALUE=DATE:20260316", "2026-03-16"),
    ],
)
async def test_a_calendars_zone_applies_to_times_without_one(office, starts, start, expected):
    content = ics(f"DTSTART{start}", head="X-WR-TIMEZONE:America/New_York")
    await office.calendar.import_ics("Team", content)
    assert await starts() == [expected]


@pytest.mark.parametrize(
    ("change", "answers"),
    [
        ({"location": "Room 2"}, ["accepted"] * 4),
        ({"dtstart": "2026-03-02T11:00"}, ["needs-action"] * 4),
        (
            {"dtstart": "2026-03-09T11:00", "occurrence": "2026-03-09"},
            ["accepted", "needs-action", "accepted", "accepted"],
        ),
    ],
)
async def test_attendees_are_asked_again_about_what_moved(office, weekly, change, answers):
    for who in ("sam", "ada"):
        await office.calendar.respond("Team", weekly, who, "accepted")
    with acting_as("agent", "tool"):
        await office.calendar.update_event("Team", weekly, **change)
    found = await office.calendar.get_occurrences("Team", "2026-03-01", "2026-04-01")
    responses = [[each["response"] for each in event["attendees"]] for event in found]
    assert responses == [["accepted", answer] for answer in answers]
