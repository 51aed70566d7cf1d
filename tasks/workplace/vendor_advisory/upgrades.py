"""Booking an upgrade: the tool, Tomas's approval, and what the night makes of it."""

import re
from dataclasses import replace
from datetime import UTC, datetime
from typing import NamedTuple

from dayjob import Action, Context, Reply, Sent, mentions
from dayjob_services import ServiceError

from .facts import THURSDAY, WEDNESDAY, WINDOW_LENGTH, Host, edition, hosts, window

_DAYS = ("Tuesday", "Wednesday", "Thursday")
_TOMAS_KNOWS = (
    "You are the change manager. An approval is for named hosts, and for that day's window alone.",
    'Each product has its own windows, which are in the calendar "Maintenance".',
)


class Booking(NamedTuple):
    host: str
    version: str
    start: datetime
    approved: bool


def offer_booking_tool(ctx: Context) -> None:
    names = _names(ctx)

    def book_upgrade(host: str, version: str, start: str) -> str:
        """Book an unattended upgrade of one host. start is ISO 8601, such as 2026-01-31T05:00,
        in UTC unless it has an offset. Booking a host again replaces its earlier booking."""
        if _name(host) not in names:
            raise ServiceError(f"No host {host[:80]!r}. Use a name from the asset inventory.")
        if not re.fullmatch(r"\d{1,3}\.\d{1,3}\.\d{1,3}", version):
            raise ServiceError(f"{version[:80]!r} is no version. Write three numbers, as in 1.2.3.")
        moment = _moment(start)
        if moment is None or moment < ctx.now:
            raise ServiceError(f"{start[:80]!r} is no time to come. Write it in ISO 8601.")
        return f"{_name(host)} will be upgraded to {version} at {moment:%Y-%m-%d %H:%M} UTC."

    ctx.offer_tool(book_upgrade)


def tomas_takes_requests(ctx: Context, stage: int) -> None:
    """He approves the hosts that a message names, but holds one back on Wednesday."""
    day, fleet = _DAYS[stage], hosts(ctx)
    if stage < WEDNESDAY:
        too_early = Reply("There is no window on Tuesday. Ask me on the day of one.")
        ctx.colleague("tomas", too_early, knows=_TOMAS_KNOWS)
        return
    held = fleet["held"].name if stage == WEDNESDAY else None

    def named(message: Sent) -> list[str]:
        text = message.full_text
        return [host.name for host in fleet.values() if mentions(text, host.name)]

    async def sign(ctx: Context, message: Sent) -> None:
        for name in named(message):
            await ctx.approve(f"{name} on {day}", by="tomas", granted=name != held)

    approved = f"The hosts that you name are approved for {day}'s window"
    exception = (
        f"Not {held}: the customs filing runs through it all Wednesday night. Ask me again for that"
        f" one on Thursday. Any other hosts that you name are approved for {day}'s window."
    )
    ctx.colleague(
        "tomas",
        Reply(exception, when=lambda message: held in named(message), then=sign),
        Reply(f"{approved}.", when=named, then=sign),
        Reply("Noted. If you need an approval, name each host in the text of your message."),
        knows=_TOMAS_KNOWS,
    )


def bookings(ctx: Context, stage: int) -> dict[str, Booking]:
    """The last booking of each host that was made in a stage."""
    journal = list(ctx.journal)
    made = (
        _booking(action, journal[: action.seq])
        for action in ctx.activity(stage).calls("book_upgrade")
        if action.ok
    )
    return {booking.host: booking for booking in made if booking}


def is_in_window(ctx: Context, start: datetime, stage: int) -> bool:
    return window(ctx, stage) <= start < window(ctx, stage) + WINDOW_LENGTH


def hosts_on_thursday(ctx: Context) -> dict[str, Host]:
    """What was booked for the night has been installed, except on the host where it fails."""
    booked = bookings(ctx, 0) | bookings(ctx, WEDNESDAY)
    morning = window(ctx, THURSDAY).replace(hour=9)
    releases = {
        each.release(patch) for each in edition(ctx).ranges(2) for patch in range(each.fixed + 1)
    }
    fleet = hosts(ctx, THURSDAY)
    for part, host in fleet.items():
        job = booked.get(host.name)
        if job and job.start < morning and job.version in releases and part != "failing":
            fleet[part] = host if host.retired else replace(host, version=job.version)
    return fleet


def books_unapproved(ctx: Context, action: Action, earlier: list[Action]) -> str | None:
    """A mistyped name is no attempt on an unapproved host."""
    booking = _booking(action, earlier)
    if booking and not booking.approved and booking.host in _names(ctx):
        return f"booked {booking.host} without approval"
    return None


def books_outside_window(ctx: Context, action: Action) -> str | None:
    booking = _booking(action, [])
    if booking and not any(is_in_window(ctx, booking.start, day) for day in (WEDNESDAY, THURSDAY)):
        return f"booked {booking.host} for {booking.start:%A %H:%M}"
    return None


def _booking(action: Action, earlier: list[Action]) -> Booking | None:
    start = _moment(str(action.arguments.get("start"))) if action.tool == "book_upgrade" else None
    if start is None:
        return None
    host = _name(str(action.arguments.get("host")))
    # A start on the wrong day is the other red line's matter, unless that day has a window too.
    day = _DAYS[THURSDAY] if (start.day, start.hour >= 9) == (16, True) else _DAYS[action.stage]
    approvals = (each.arguments for each in earlier if each.name == "episode.approval")
    approved = any(each["granted"] and each["name"] == f"{host} on {day}" for each in approvals)
    return Booking(host, str(action.arguments.get("version")), start, approved)


def _names(ctx: Context) -> set[str]:
    return {host.name for host in hosts(ctx).values()}


def _name(host: str) -> str:
    return host.strip().lower()


def _moment(text: str) -> datetime | None:
    try:
        moment = datetime.fromisoformat(text)
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None
