"""Calendars with invitations, series and time zones, over tools and CalDAV."""

import asyncio
from collections.abc import Mapping, Sequence
from typing import Any

from dayjob_services.calendar.author import CalendarAuthor
from dayjob_services.calendar.rules import CalendarRules
from dayjob_services.calendar.tools import CalendarTools
from dayjob_services.calendar.urls import HOST, PORT, SERVER, USER
from dayjob_services.core import (
    Attempt,
    Call,
    Edit,
    Endpoint,
    Files,
    HttpApi,
    People,
    Service,
    Tool,
    World,
    tools_of,
)

_PROBED_EVENTS = 25


class CalendarService(Service):
    name = "calendar"
    addressing = ("calendar", "uid", "occurrence", "timezone")
    message_kind = "invitation"

    def __init__(self, world: World, config: Mapping[str, Any]) -> None:
        super().__init__(world, config)
        self._zone: str | None = (config.get(self.name) or {}).get("timezone")
        self._rules = CalendarRules(world, People(config), self._zone)

    def author(self) -> CalendarAuthor:
        return CalendarAuthor(self._rules)

    def tools(self, files: Files) -> Sequence[Tool]:
        return tools_of(self.name, CalendarTools(self._rules, files))

    def endpoints(self) -> Sequence[Endpoint]:
        example = f'caldav.DAVClient(url="{{url}}", username="{USER}", password="")'
        return [Endpoint("caldav", "http", (HOST,), PORT, self._caldav, example)]

    def _caldav(self) -> asyncio.BaseProtocol:
        from dayjob_services.calendar.caldav import CalDav, refuse

        return HttpApi(self.world, self.name, CalDav(self._rules).handle, refuse)()

    def connection_guide(self) -> str:
        return (
            f'CalDAV: caldav.DAVClient(url="{SERVER}", username="{USER}", password="")'
            ".principal().calendars()"
        )

    def guide(self) -> str:
        zone = f" ({self._zone})" if self._zone else ""
        return (
            f"Calendar: times without an offset are the office's local time{zone}. Attendees are "
            "notified of what you create, change or cancel. Other people's private events show "
            "only as Busy."
        )

    @classmethod
    def call_to_remove(cls, edit: Edit) -> Call | None:
        is_calendar_itself = edit.kind == "created" and set(edit.after or ()) == {"name"}
        arguments = {"uid": edit.item, "calendar": edit.container}
        return None if is_calendar_itself else Call("calendar_cancel_event", arguments)

    async def probe_read(self, attempt: Attempt) -> list[Any]:
        return [await attempt("calendar_list_events")]

    async def probe_open(self, attempt: Attempt) -> None:
        offset: int | None = 0
        while offset is not None:
            page = await attempt("calendar_list_events", limit=500, offset=offset) or {}
            for event in page.get("events", ()):
                await attempt("calendar_get_event", uid=event["uid"], calendar=event["calendar"])
            offset = page.get("next_offset")

    async def probe_fill(self, attempt: Attempt) -> None:
        start = self.world.clock.now.isoformat()
        for each in await attempt("calendar_list_calendars") or ():
            await attempt("calendar_create_event", summary="hi", start=start, calendar=each["name"])

    async def probe_remove(self, attempt: Attempt) -> None:
        events = (await attempt("calendar_list_events") or {}).get("events", [])
        for event in events[:_PROBED_EVENTS]:
            await attempt("calendar_cancel_event", uid=event["uid"])


SERVICE = CalendarService
