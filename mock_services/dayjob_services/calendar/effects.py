"""What a change to an event means to people: its edits, and the notices to its attendees."""

from collections.abc import Iterator
from datetime import date, tzinfo
from typing import Any

from dayjob_services.calendar import times
from dayjob_services.calendar.events import Event
from dayjob_services.core import Edit, Sent


def _fields(event: Event, home: tzinfo) -> dict[str, Any]:
    """Times are on the office's clocks, so that another spelling of one time is no change."""
    given = {name: times.wall_clock(x, home).isoformat() for name, x in event.given_times.items()}
    return {
        **({} if event.kind == "VEVENT" else {"kind": event.kind}),
        "summary": event.summary,
        **given,
        # The zone moves a series' later occurrences, and means nothing to a single event.
        "timezone": event.timezone if event.is_series else "",
        "description": event.description,
        "location": event.location,
        "organizer": event.organizer,
        "attendees": sorted(each.email for each in event.attendees),
        "responses": {a.email: a.response for a in event.attendees if a.response != "needs-action"},
        "attendee_names": {each.email: each.name for each in event.attendees if each.name},
        "optional_attendees": sorted(each.email for each in event.attendees if each.optional),
        "recurrence": event.recurrence,
        "added_occurrences": [day.isoformat() for day in event.added_days],
        "cancelled_occurrences": [day.isoformat() for day in event.cancelled_days],
        "private": event.private,
        "busy": event.busy,
        "status": event.status,
        "other": "\n".join(event.other),
    }


def _whole(event: Event, home: tzinfo) -> dict[str, Any]:
    changed = {day.isoformat(): _fields(each, home) for day, each in event.overrides.items()}
    return _fields(event, home) | ({"changed_occurrences": changed} if changed else {})


def _differences(before: Event, after: Event, home: tzinfo) -> list[tuple[str, Any, Any]]:
    old, new = _fields(before, home), _fields(after, home)
    if not (before.is_series and after.is_series):
        old["timezone"] = new["timezone"]
    pairs = ((name, old.get(name), new.get(name)) for name in old | new)
    return [(name, was, now) for name, was, now in pairs if was != now]


def _overridden_days(before: Event, after: Event) -> list[date]:
    days = (before.overrides.keys() | after.overrides.keys()) - set(after.cancelled_days)
    return sorted(day for day in days if before.overrides.get(day) != after.overrides.get(day))


def _occurrence_differences(
    before: Event, after: Event, home: tzinfo
) -> Iterator[tuple[str, Any, Any]]:
    """A changed occurrence that moved along with its series is still the same occurrence."""
    shift = after.first_day - before.first_day
    arrived = after.overrides.keys() - before.overrides.keys()
    left = before.overrides.keys() - after.overrides.keys()
    moved = {day: day + shift for day in left if day + shift in arrived}
    stayed = set(_overridden_days(before, after)) - {*moved, *moved.values()}
    for day in sorted({*stayed, *moved}):
        new_day = moved.get(day, day)
        along = _differences(before.planned(day), after.planned(new_day), home)
        own = _differences(before.on(day), after.on(new_day), home)
        yield from (difference for difference in own if difference not in along)


def edits(calendar: str, before: Event | None, after: Event | None, home: tzinfo) -> Iterator[Edit]:
    if before and after:
        of_series = _differences(before, after, home)
        of_occurrences = [
            each for each in _occurrence_differences(before, after, home) if each not in of_series
        ]
        for field, old, new in of_series + of_occurrences:
            place: dict[str, Any] = {
                "container": calendar,
                "item": before.uid,
                "label": before.summary,
            }
            yield Edit(kind="changed", **place, field=field, before=old, after=new)
    elif event := before or after:
        yield Edit(
            kind="deleted" if before else "created",
            container=calendar,
            item=event.uid,
            label=event.summary,
            before=before and _whole(before, home),
            after=after and _whole(after, home),
        )


def notices(sender: str, before: Event | None, after: Event | None, home: tzinfo) -> Iterator[Sent]:
    """Invitations, updates and cancellations. An attendee's own reply sends none."""
    if before is None or after is None:
        yield from _notices(sender, before, after)
        return
    changed = {field for field, _, _ in _differences(before, after, home)} - {"responses"}
    newly_cancelled = sorted(set(after.cancelled_days) - set(before.cancelled_days))
    if changed == {"cancelled_occurrences"} and {*before.cancelled_days} < {*after.cancelled_days}:
        for day in newly_cancelled:
            yield from _notices(sender, before.on(day), None)
    elif changed:
        yield from _notices(sender, before, after)
        return
    for day in _overridden_days(before, after):
        yield from notices(sender, before.on(day), after.on(day), home)


def _notices(sender: str, before: Event | None, after: Event | None) -> Iterator[Sent]:
    """One notice for each group of people who are shown the same parts of a series."""
    was, now = _audience(before, sender), _audience(after, sender)
    groups: dict[tuple[str, tuple[int, ...]], list[str]] = {}
    for address in was | now:
        if after and address in now and after.status != "cancelled":
            kind = "Updated invitation" if address in was else "Invitation"
        else:
            kind = "Cancelled"
        # Negative for the old parts: someone who was taken off never sees the new text.
        shown = now[address] if address in now else [~index for index in was[address]]
        groups.setdefault((kind, tuple(shown)), []).append(address)
    every = [*(after.parts if after else ()), *reversed(before.parts if before else ())]
    for (kind, indexes), recipients in groups.items():
        parts = [every[index] for index in indexes]
        yield Sent(
            sender=sender,
            recipients=tuple(recipients),
            subject=f"{kind}: {parts[0].summary}",
            text="\n\n".join(map(_text, parts)),
            id=parts[0].uid,
        )


def _audience(event: Event | None, sender: str) -> dict[str, list[int]]:
    """For each address, the parts of the event that it is on."""
    audience: dict[str, list[int]] = {}
    for index, part in enumerate(event.parts if event else ()):
        for address in part.people if part.attendees else ():
            if address != sender:
                audience.setdefault(address, []).append(index)
    return audience


def _text(event: Event) -> str:
    span = " to ".join(moment.isoformat() for moment in event.given_times.values())
    who = ", ".join(f"{each.name} {each.email}".strip() for each in event.attendees)
    lines = (
        event.summary,
        span and f"When: {span} {event.timezone}".strip(),
        event.recurrence and f"Repeats: {event.recurrence}",
        event.location and f"Where: {event.location}",
        f"Who: {who}",
        event.description,
        *event.other,
    )
    return "\n".join(filter(None, lines))
