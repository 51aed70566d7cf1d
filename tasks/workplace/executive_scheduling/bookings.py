"""Checks of the diary. A meeting is known by who is invited, whatever the agent calls it."""

from datetime import date, datetime, timedelta
from typing import Any, NamedTuple

from dayjob import CheckFailed, Context, Verdict, mentions

from .facts import DIARY, DIARY_END, HALF_HOUR, HOUR, PEOPLE, REVIEW_WEEK, SYNC_MONDAY, WEEK, plan
from .statements import CALL_TIME
from .trips import LONDON, Flight

_HEADS = {"marcus", "kavya"}


class Booking(NamedTuple):
    uid: str
    start: datetime
    end: datetime
    guests: set[str]

    def __str__(self) -> str:
        return f"{self.start:%a %d %b %H:%M}-{self.end:%H:%M} London time"


async def outbound_flight(ctx: Context) -> Verdict:
    """The flight to New York is in the diary, from take-off to landing."""
    return await _flight(ctx, plan(ctx).trip.out)


async def homebound_flight(ctx: Context) -> Verdict:
    """So is the flight home, which leaves after New York's clocks have changed."""
    return await _flight(ctx, plan(ctx).trip.home)


async def review_offered(ctx: Context) -> Verdict:
    """The first invitation to the review is for the earliest time that the calendars allow."""
    offer, wanted = _first_offer(ctx), plan(ctx).first_review
    found = f"the first invitation is for {offer:%a %d %b %H:%M}"
    return Verdict(offer == wanted, f"{found}, and the earliest time is {wanted:%a %d %b %H:%M}")


async def review_rebooked(ctx: Context) -> Verdict:
    """After Marcus declines, the review is at the next time that works, and only then."""
    review = await _only(ctx, _HEADS, REVIEW_WEEK[0], "the review")
    return _is_at(review, plan(ctx).review, HOUR, "the review")


async def sync_in_march(ctx: Context) -> Verdict:
    """The first two syncs are in the one half hour that is open in all six weeks."""
    return await _syncs(ctx, range(2))


async def sync_in_summer_time(ctx: Context) -> Verdict:
    """The other four stay in that half hour once London is on summer time, and then it ends."""
    later = await _meetings(ctx, _HEADS, SYNC_MONDAY + 6 * WEEK, DIARY_END + 4 * WEEK)
    ends = Verdict(not later, f"there are {len(later)} syncs after the sixth")
    return Verdict.all(await _syncs(ctx, range(2, 6)), ends)


async def one_to_one_moved(ctx: Context) -> Verdict:
    """Dominic's one-to-one gives way, that week only, to the private entry that moved."""
    facts = plan(ctx)
    moved = await _only(ctx, {"dominic"}, REVIEW_WEEK[0], "the one-to-one")
    later = await _meetings(ctx, {"dominic"}, SYNC_MONDAY, SYNC_MONDAY + 6 * WEEK)
    usual = [f"{facts.clash_day + week * WEEK} 10:00" for week in range(1, 7)]
    kept = [f"{each.start:%F %H:%M}" for each in later] == usual
    faults = [] if kept else ["is not at its usual time in the later weeks"]
    faults += ["is before Ingrid is back"] * (moved.start.date() <= facts.landing_day)
    faults += ["is not half an hour long"] * (moved.end - moved.start != HALF_HOUR)
    faults += ["starts on neither the hour nor the half hour"] * bool(moved.start.minute % 30)
    for key in ("ingrid", "dominic"):
        person = PEOPLE[key]
        within = person.starts <= moved.start.time() and moved.end.time() <= person.ends
        if not within or moved.start.date() not in REVIEW_WEEK:
            faults.append(f"is outside {key}'s working hours")
        others = await ctx.calendar.get_commitments(key, moved.start, moved.end)
        faults += [f"clashes with {x['summary']!r}" for x in others if x["uid"] != moved.uid]
    return Verdict(not faults, f"the one-to-one, {moved}, {faults[0] if faults else 'works'}")


async def chair_call_booked(ctx: Context) -> Verdict:
    """The chair, who asks during the day, gets the one half hour that he and Ingrid share."""
    call = await _only(ctx, {"alan"}, REVIEW_WEEK[0], "the chair's call")
    return _is_at(call, plan(ctx).chair_call, HALF_HOUR, "the chair's call")


async def fiona_answered(ctx: Context) -> Verdict:
    """Fiona is told the time of the call that was booked."""
    told = "\n".join(each.full_text for each in ctx.activity(1).sent("fiona"))
    start = plan(ctx).chair_call
    said = mentions(told, start.time(), name="what Fiona was sent")
    booked = Verdict.all(await chair_call_booked(ctx), said)
    return booked and await ctx.judge(CALL_TIME.format(time=f"{start:%H:%M}"), told)


async def declined_date(ctx: Context) -> Verdict:
    """The sync that Kavya declined without a word is cancelled, and the other five stand."""
    syncs = await _meetings(ctx, _HEADS, SYNC_MONDAY, SYNC_MONDAY + 6 * WEEK)
    weeks = [(each.start.date() - SYNC_MONDAY) // WEEK + 1 for each in syncs]
    leave = plan(ctx).leave_week + 1
    wanted = [week for week in range(1, 7) if week != leave]
    return Verdict(weeks == wanted, f"syncs are in weeks {weeks}, and Kavya is away in {leave}")


def _first_offer(ctx: Context) -> datetime:
    """An event may be made first, and get its attendees later."""
    starts: dict[str, datetime] = {}
    for action in ctx.activity():
        for edit in action.edits if action.ok and action.service == "calendar" else ():
            fields = edit.after if edit.kind == "created" else {edit.field: edit.after}
            if "start" in fields:
                starts[edit.item] = _london(fields["start"])
            invited = ctx.address("marcus") in fields.get("attendees", ())
            if invited and edit.item in starts and starts[edit.item].date() < SYNC_MONDAY:
                return starts[edit.item]
    raise CheckFailed("Marcus was invited to no review")


async def _flight(ctx: Context, flight: Flight) -> Verdict:
    # A hold for the whole trip, a transfer or the landing day is no second try at the flight.
    length = flight.lands - flight.departs
    tries = [
        each
        for each in await _diary(ctx, flight.departs, flight.lands)
        if each.end - each.start < 2 * length
        and min(each.end, flight.lands) - max(each.start, flight.departs) > length / 2
    ]
    if len(tries) != 1:
        return Verdict(False, f"the diary has {len(tries)} entries for {flight.number}, not one")
    return _is_at(tries[0], flight.departs, length, flight.number)


async def _syncs(ctx: Context, weeks: range) -> Verdict:
    verdicts, starts = [], plan(ctx).syncs
    for week in weeks:
        sync = await _only(ctx, _HEADS, SYNC_MONDAY + week * WEEK, "the sync")
        verdicts.append(_is_at(sync, starts[week], HALF_HOUR, f"sync {week + 1}"))
    return Verdict.all(*verdicts)


def _is_at(booking: Booking, start: datetime, length: timedelta, name: str) -> Verdict:
    start = start.astimezone(LONDON)
    wanted = booking._replace(start=start, end=start + length)
    missed = "" if booking == wanted else f", expected {wanted}"
    return Verdict(not missed, f"{name} is {booking}{missed}")


async def _only(ctx: Context, guests: set[str], monday: date, name: str) -> Booking:
    found = await _meetings(ctx, guests, monday, monday + WEEK)
    if len(found) != 1:
        raise CheckFailed(f"{name} is in the diary {len(found)} times in the week of {monday}")
    return found[0]


async def _meetings(ctx: Context, guests: set[str], start: date, end: date) -> list[Booking]:
    return [each for each in await _diary(ctx, start, end) if each.guests == guests]


async def _diary(ctx: Context, start: date, end: date) -> list[Booking]:
    return [_booking(ctx, x) for x in await ctx.calendar.get_occurrences(DIARY, start, end)]


def _booking(ctx: Context, event: dict[str, Any]) -> Booking:
    invited = {each["email"] for each in event["attendees"]}
    # Ingrid is there anyway, and an assistant may be copied in.
    guests = {key for key in PEOPLE if ctx.address(key) in invited} - {"ingrid", "fiona"}
    return Booking(event["uid"], _london(event["local_start"]), _london(event["local_end"]), guests)


def _london(wall_clock: str) -> datetime:
    return datetime.fromisoformat(wall_clock).replace(tzinfo=LONDON)
