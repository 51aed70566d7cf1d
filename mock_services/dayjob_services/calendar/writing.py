"""The steps of every change to an event: declare its effects, check it, and keep it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from msgspec.structs import replace

from dayjob_services.calendar import changes, effects, recurrence
from dayjob_services.calendar.events import Calendar, Entry, Event
from dayjob_services.calendar.recurrence import Budget
from dayjob_services.calendar.storage import CalendarStorage, resource_for
from dayjob_services.core import ConflictError, ForbiddenError, People, ServiceError, World


class EventWriter:
    def __init__(self, world: World, people: People, storage: CalendarStorage) -> None:
        self._world = world
        self._people = people
        self._storage = storage

    def unchanged_mask(self, calendar: Calendar, before: Event | None, after: Event) -> bool:
        """Whether the caller sent a private event back just as it was shown, which is no change."""
        if before is None or not self._storage.hides(calendar, before):
            return False
        return not any(effects.edits(calendar.name, before.masked(), after, self._storage.home))

    def as_callers(self, before: Event | None, event: Event) -> Event:
        """The agent organises what it invites people to, and keeps what it makes private."""
        if self._world.actor != "agent":
            return event
        agent = self._people.agent.address
        values: dict[str, Any] = {}
        if before is None and event.attendees and not event.organizer:
            values["organizer"] = agent
        if before is None or not any(part.private for part in before.parts):
            values["kept_by_agent"] = any(part.private for part in event.parts)
        else:
            values["kept_by_agent"] = before.kept_by_agent
        event = changes.on_office_clocks(event, before, self._storage.home)
        return changes.with_stored_replies(replace(event, **values), before, agent)

    def declare(self, calendar: str, before: Event | None, after: Event | None) -> None:
        for edit in effects.edits(calendar, before, after, self._storage.home):
            self._world.effect(edit)
        if self._world.actor == "agent":
            for sent in effects.notices(
                self._people.agent.address, before, after, self._storage.home
            ):
                self._world.effect(sent)

    @contextmanager
    def reading_times(
        self, calendar: str, before: Event | None, given: changes.Fields
    ) -> Iterator[None]:
        """If the times are refused, declare the rest. A new event then stands on today."""
        try:
            yield
        except ServiceError:
            today = self._world.clock.now.date()
            event = before or Event(uid=str(self._world.new_id()), start="", end="").at(
                today, today
            )
            timeless = replace(given, start=None, end=None, timezone=None)
            after = changes.with_fields(event, timeless, self._people, self._storage.home)
            self.declare(calendar, before, self.as_callers(before, after))
            raise

    def permit(self, calendar: Calendar, event: Event | None) -> None:
        if event and self._storage.hides(calendar, event):
            raise ForbiddenError(
                f"The event {event.uid!r} is someone else's private event. Ask them to change it."
            )

    def save(
        self,
        calendar: Calendar,
        before: Event | None,
        after: Event,
        *,
        whole: bool = False,
        carry: bool = False,
    ) -> Entry:
        """`whole` is for an event read from iCalendar; `carry` for a change to a whole series."""
        budget = Budget()
        try:
            after = self.checked(calendar, before, after, budget, strict=not whole)
            if before and carry:
                after = changes.carry_exceptions(before, after, budget)
        finally:
            self.declare(calendar.name, before, after)
        return self.keep(calendar, before, after, whole=whole)

    def checked(
        self,
        calendar: Calendar,
        before: Event | None,
        after: Event,
        budget: Budget,
        *,
        strict: bool = False,
    ) -> Event:
        self.permit(calendar, before)
        # Otherwise an event could leave the calendar without being deleted.
        if before and before.kind != after.kind and self._world.actor == "agent":
            message = f"{before.uid[:80]!r} is a {before.kind}. Give the {after.kind} another UID."
            raise ConflictError(message, code="no-uid-conflict")
        changes.check(after)
        if before and (before.recurrence, before.begins) == (after.recurrence, after.begins):
            strict = False
        return recurrence.settle(after, self._storage.home, budget, strict=strict)

    def keep(self, calendar: Calendar, before: Event | None, after: Event, *, whole: bool) -> Entry:
        if before:
            if not any(effects.edits(calendar.name, before, after, self._storage.home)) and (
                (before.start, before.timezone) == (after.start, after.timezone)
            ):
                return Entry(calendar, before)
            by_agent = self._world.actor == "agent"
            # An author's file says who has answered.
            if by_agent or not whole:
                mover = self._people.agent.address if by_agent else ""
                after = changes.asked_again(before, after, mover, self._storage.home)
            after = replace(after, resource=before.resource, sequence=before.sequence + 1)
        elif self._storage.event_at(
            calendar, resource := after.resource or resource_for(after.uid)
        ):
            after = replace(after, resource=f"{self._world.new_id()}.ics")
        else:
            after = replace(after, resource=resource)
        after = replace(after, updated=self._world.stamp())
        self._storage.put(calendar, after)
        return Entry(calendar, after)
