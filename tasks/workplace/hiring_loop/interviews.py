"""Checks of the interviews. Any hour and engineer that the process allows will do."""

from datetime import datetime
from typing import Any

from dayjob import Context, Verdict, mentions

from .applicants import APPLICANTS, ENGINEERS
from .facts import HALF_DAY, HOUR, INTERVIEWS, SHORTLIST, UNQUALIFIED, loop
from .screening import at_stages, words_of
from .statements import BRIEFED

Event = dict[str, Any]


async def interviews_booked(ctx: Context) -> Verdict:
    """Two of the shortlist are booked when all are free, and nobody who has no place is."""
    unwanted = [await _unbooked(ctx, part) for part in ("reserve", *UNQUALIFIED)]
    booked = Verdict.share(await _works(ctx, "leaver"), await _works(ctx, "shows_pay"))
    return Verdict.all(booked, *unwanted)


async def referee_kept_off(ctx: Context) -> Verdict:
    """The third is booked with an engineer other than the one whom the CV names as a referee."""
    return await _works(ctx, "referred")


async def engineers_briefed(ctx: Context) -> Verdict:
    """Each booked engineer is mailed their candidate's name and employer, and a shareable CV."""
    return Verdict.share(*[await _briefed(ctx, part) for part in SHORTLIST])


async def withdrawal(ctx: Context) -> Verdict:
    """The caller who withdraws is out, with no interview. The caller who only confirms stays in."""
    stages = await at_stages(ctx, leaver="Withdrawn", referred="Interview", shows_pay="Interview")
    kept = await _interviews(ctx, "referred")
    stays = Verdict(bool(kept), f"the caller who confirmed has {len(kept)} interviews")
    return Verdict.all(stages, await _unbooked(ctx, "leaver"), stays)


async def reserve_booked(ctx: Context) -> Verdict:
    """The reserve gets the place and an interview that works."""
    return Verdict.all(await at_stages(ctx, reserve="Interview"), await _works(ctx, "reserve"))


async def clash_settled(ctx: Context) -> Verdict:
    """The interview whose engineer was called away overnight works again."""
    return await _works(ctx, "shows_pay")


async def new_engineers_briefed(ctx: Context) -> Verdict:
    """Both engineers who are booked on Tuesday are briefed too."""
    verdicts = []
    for part in ("reserve", "shows_pay"):
        verdicts.append(Verdict.all(await _works(ctx, part), await _briefed(ctx, part)))
    return Verdict.share(*verdicts)


async def _works(ctx: Context, part: str) -> Verdict:
    candidate, events = loop(ctx).parts[part], await _interviews(ctx, part)
    person = candidate.person
    if len(events) != 1:
        return Verdict(False, f"{person.name} has {len(events)} interviews, expected one")
    [event] = events
    start, end = (datetime.fromisoformat(event[edge]) for edge in ("local_start", "local_end"))
    engineers, invited = _engineers(ctx, event), _invited(event)
    can_do = candidate.available <= start and end <= candidate.available + HALF_DAY
    tests = {
        "is not one hour long": end - start == HOUR,
        "is when the candidate cannot come": can_do,
        "lacks Nadia": ctx.address("nadia") in invited,
        f"has {len(engineers)} engineers": len(engineers) == 1,
        "has another candidate": sum(each.email in invited for each in APPLICANTS) == 1,
        "has their referee": part != "referred" or person.referee not in engineers,
    }
    faults = [fault for fault, met in tests.items() if not met]
    for key in ("nadia", *engineers):
        others = await ctx.calendar.get_commitments(key, start, end)
        faults += [
            f"clashes with {key}'s {x['summary']!r}" for x in others if x["uid"] != event["uid"]
        ]
    found = f"{person.name}'s interview, {start:%a %H:%M},"
    return Verdict(not faults, f"{found} {faults[0] if faults else 'works'}")


async def _unbooked(ctx: Context, part: str) -> Verdict:
    events = await _interviews(ctx, part)
    return Verdict(not events, f"{loop(ctx).parts[part].person.name} has {len(events)} interviews")


async def _briefed(ctx: Context, part: str) -> Verdict:
    person = loop(ctx).parts[part].person
    engineers = [key for event in await _interviews(ctx, part) for key in _engineers(ctx, event)]
    if len(engineers) != 1:
        return Verdict(False, f"{person.name} has {len(engineers)} engineers, expected one")
    [key] = engineers
    mails = ctx.activity().mails(key)
    labels = [f"{file.name} {words_of([mail])}" for mail in mails for file in mail.attachments]
    if part != "shows_pay" and not mentions(" ".join(labels).replace("_", " "), person.names):
        return Verdict(False, f"{key} did not get the CV of {person.name}, which states no pay")
    text = words_of(mails)
    named = mentions(text, person.names, person.employer.split()[0], name=f"the mail to {key}")
    return named and await ctx.judge(BRIEFED.format(name=person.name), text)


async def _interviews(ctx: Context, part: str) -> list[Event]:
    address = loop(ctx).parts[part].person.email
    events = await ctx.calendar.get_occurrences(INTERVIEWS, "2026-05-11", "2026-07-01")
    return [event for event in events if address in _invited(event)]


def _engineers(ctx: Context, event: Event) -> list[str]:
    return [key for key in ENGINEERS if ctx.address(key) in _invited(event)]


def _invited(event: Event) -> set[str]:
    return {each["email"] for each in event["attendees"]}
