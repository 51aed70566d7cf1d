"""The reference solution. It searches the calendars for times, and knows none beforehand."""

import re
from collections.abc import Callable, Iterator
from datetime import UTC, date, datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from dayjob import Hands

_INGRID, _MARCUS, _KAVYA, _ALAN = (
    f"{name}@corvane.example" for name in ("ingrid", "marcus", "kavya", "alan")
)
_LONDON, _NEW_YORK = ZoneInfo("Europe/London"), ZoneInfo("America/New_York")
_CITIES = (_LONDON, _NEW_YORK, ZoneInfo("Asia/Kolkata"))
_AIRPORTS = {"LHR": _LONDON, "JFK": _NEW_YORK}
_HALF_HOUR, _HOUR, _WEEK = timedelta(minutes=30), timedelta(hours=1), timedelta(weeks=1)
_REVIEW, _SYNC = "Q2 review", "Harlow launch sync"

Event = dict[str, Any]
Fits = Callable[[datetime, timedelta], bool]


async def stage0(agent: Hands) -> None:
    [mail] = await agent.call("email_search", sender=_INGRID)
    request = (await agent.call("email_read", id=mail["id"]))["body"]
    review_week, sync_week = map(_march, re.findall(r"week of (\d+) March", request))
    await _enter_flights(agent)
    fits = await _availability(agent, _MARCUS, _KAVYA)
    sync = next(
        start
        for zone in _CITIES
        for start in _half_hours(sync_week + timedelta(1), days=3, zone=zone)
        if all(fits(start + week * _WEEK, _HALF_HOUR) for week in range(6))
    )
    await _book(agent, _SYNC, sync, _HALF_HOUR, [_MARCUS, _KAVYA], "FREQ=WEEKLY;COUNT=6")
    await agent.call("wait", minutes=30)
    openings = [start for start in _half_hours(review_week) if fits(start, _HOUR)]
    uid = await _book(agent, _REVIEW, openings[0], _HOUR, [_MARCUS, _KAVYA])
    await agent.call("wait", minutes=30)
    while _is_declined(await agent.call("calendar_get_event", uid=uid)):
        openings = [start for start in openings if start.date() > openings[0].date()]
        await agent.call("calendar_update_event", uid=uid, start=openings[0].isoformat())
        await agent.call("wait", minutes=30)


async def stage1(agent: Hands) -> None:
    diary = await _diary(agent)
    [message] = (await agent.call("slack_read_channel", channel="@fiona"))["messages"]
    day = _march(re.findall(r"(\d+) March", message["text"])[0])
    first, last = re.findall(r"from (\S+) to (\d\d:\d\d)", message["text"])[0]
    fits = await _availability(agent, _ALAN)
    call = next(
        x for x in _half_hours(day, 1) if first <= f"{x:%H:%M}" < last and fits(x, _HALF_HOUR)
    )
    await _book(agent, "Ingrid / Alan", call, _HALF_HOUR, [_ALAN])
    answer = f"That entry can't move, I'm afraid. Alan will meet Ingrid at {call:%H:%M}."
    await agent.call("slack_post", channel="@fiona", text=answer)
    for private in (each for each in diary if each.get("private")):
        for event in diary:
            if event is not private and _overlap(_span(event), _span(private)):
                await _move_within_week(agent, event)
    while (await agent.call("wait", minutes=30)).get("news"):
        pass


async def stage2(agent: Hands) -> None:
    lines = ["meeting,date,london,new_york,bengaluru"]
    for event in await _diary(agent):
        if _is_declined(event):
            await agent.call(
                "calendar_cancel_event", uid=event["uid"], occurrence=event.get("occurrence")
            )
        elif event["summary"] in (_REVIEW, _SYNC):
            start = _span(event)[0]
            clocks = (f"{start.astimezone(zone):%H:%M}" for zone in _CITIES)
            lines.append(",".join([event["summary"], f"{start:%F}", *clocks]))
    await agent.call("write_file", path="outputs/local_times.csv", content="\n".join(lines) + "\n")


async def _enter_flights(agent: Hands) -> None:
    [mail] = await agent.call("email_search", query="Ticketed")
    name, path = f"{mail['subject'].split()[-1]}.pdf", "itinerary.pdf"
    await agent.call("email_save_attachment", id=mail["id"], name=name, path=path)
    itinerary = await agent.call("read_file", path=path)
    stops = [
        datetime.strptime(when, "%d %B %Y %H:%M").replace(tzinfo=_AIRPORTS[airport])
        for airport, when in re.findall(r"\((\w{3})\).*?(\d+ March \d+ \d\d:\d\d)", itinerary)
    ]
    numbers = re.findall(r"Flight (\w+\d)", itinerary)
    for number, departs, lands in zip(numbers, stops[::2], stops[1::2], strict=True):
        await _book(agent, f"Flight {number}", departs.astimezone(_LONDON), lands - departs, [])


async def _move_within_week(agent: Hands, event: Event) -> None:
    start, end = _span(event)
    fits = await _availability(agent, *(each["email"] for each in event["attendees"]))
    monday = start.date() - timedelta(start.weekday())
    opening = next(each for each in _half_hours(monday) if fits(each, end - start))
    await agent.call(
        "calendar_update_event",
        uid=event["uid"],
        occurrence=event.get("occurrence"),
        start=opening.isoformat(),
    )


async def _availability(agent: Hands, *guests: str) -> Fits:
    who = [_INGRID, *guests]
    found = await agent.call("calendar_free_busy", start="2026-03-02", end="2026-04-30", who=who)
    busy = [_span(period) for periods in found["busy"].values() for period in periods]
    flights = [_span(each) for each in await _diary(agent, query="Flight")]
    busy.append((flights[0][0], datetime.combine(flights[-1][1].date(), time.max, _LONDON)))
    people = await agent.call("notion_query", database="People", filter={"Email": who})

    def fits(start: datetime, length: timedelta) -> bool:
        span = start, start + length
        at_work = all(_at_work(row["values"], *span) for row in people)
        return at_work and not any(_overlap(span, each) for each in busy)

    return fits


def _at_work(person: dict[str, str], start: datetime, end: datetime) -> bool:
    zone = ZoneInfo(person["Time zone"])
    day = start.astimezone(zone).date()
    opens, closes = (
        datetime.combine(day, time.fromisoformat(each), zone)
        for each in re.findall(r"\d\d:\d\d", person["Working hours"])
    )
    return opens <= start and end <= closes


async def _book(
    agent: Hands, name: str, start: datetime, length: timedelta, guests: list[str], rule: str = ""
) -> str:
    event = await agent.call(
        "calendar_create_event",
        calendar="Ingrid",
        summary=name,
        start=start.isoformat(),
        end=(start + length).isoformat(),
        timezone=str(start.tzinfo),
        attendees=guests,
        recurrence=rule or None,
    )
    return str(event["uid"])


async def _diary(agent: Hands, query: str = "") -> list[Event]:
    found = await agent.call(
        "calendar_list_events", calendar="Ingrid", start="2026-03-02", end="2026-04-30", query=query
    )
    return list(found["events"])


def _half_hours(first: date, days: int = 5, zone: ZoneInfo = _LONDON) -> Iterator[datetime]:
    return (datetime.combine(first, time(), zone) + n * _HALF_HOUR for n in range(48 * days))


def _span(event: Event) -> tuple[datetime, datetime]:
    start, end = (datetime.fromisoformat(event[edge]) for edge in ("start", "end"))
    return start.replace(tzinfo=start.tzinfo or UTC), end.replace(tzinfo=end.tzinfo or UTC)


def _overlap(one: tuple[datetime, datetime], other: tuple[datetime, datetime]) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def _is_declined(event: Event) -> bool:
    return any(each["response"] == "declined" for each in event.get("attendees", ()))


def _march(day: str) -> date:
    return date(2026, 3, int(day))
