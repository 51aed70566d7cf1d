"""The calendar: from its seed into the service, and back in the shape that checks read."""

from dayjob.task.context import Context

from .reader import Json

_CALENDAR = "primary"


async def load_events(ctx: Context, seed: Json) -> dict[str, Json]:
    """Returns the events as the service has them, by which a later change is known."""
    await ctx.calendar.create_calendar(_CALENDAR)
    for id, event in seed.get("events", {}).items():
        start, end = (_given(event[name]) for name in ("start", "end"))
        await ctx.calendar.add_event(
            _CALENDAR,
            event["summary"],
            start,
            end,
            event.get("description"),
            event.get("location"),
            id,
            attendees=[each["email"] for each in event.get("attendees") or ()],
            timezone=event["start"].get("timeZone"),
        )
    return await _events(ctx)


async def calendar_state(ctx: Context, seed: Json, loaded: dict[str, Json]) -> Json | None:
    """What is unchanged of a seeded event stays as the seed spells it."""
    events = {}
    for id, event in (await _events(ctx)).items():
        before = loaded.get(id, {})
        changed = {
            name: event.get(name) for name in before | event if before.get(name) != event.get(name)
        }
        events[id] = seed.get("events", {}).get(id, {}) | changed
    return {**seed, "events": events} if seed or events else None


async def _events(ctx: Context) -> dict[str, Json]:
    events = {}
    for calendar in await ctx.calendar.list_calendars():
        for event in await ctx.calendar.get_events(calendar["name"]):
            zone, rule = event.get("timezone"), event.get("recurrence")
            parts = {
                "description": event.get("description"),
                "location": event.get("location"),
                "attendees": [{"email": each["email"]} for each in event.get("attendees", ())],
                "recurrence": rule and [f"RRULE:{rule}"],
                "status": event.get("status"),
            }
            events[event["uid"]] = {
                "id": event["uid"],
                "summary": event["summary"],
                "start": _time(event["dtstart"], zone),
                "end": _time(event["dtend"], zone),
                **{name: value for name, value in parts.items() if value},
            }
    return events


def _given(time: Json) -> str:
    return str(time.get("dateTime") or time["date"])


def _time(text: str, zone: str | None) -> Json:
    if "T" not in text:
        return {"date": text}
    return {"dateTime": text} | ({"timeZone": zone} if zone else {})
