"""Cases whose deciding figure is in no record, and has to be had from the right colleague."""

from datetime import timedelta

from .case import WAITING, Case
from .claims import USUAL_NIGHT, expenses, overtime
from .company import COMPANY, HEAD, PAYROLL_OFFICER, name_of
from .desk import seen
from .firm import Firm, manager_of
from .messages import question
from .pay import rise


def dear_room(firm: Firm, day: int) -> Case:
    """Two people allowed part of a dear hotel. One has the say, and may later take it back."""
    rng, cap, later = firm.rng, firm.rules.hotel_cap, firm.later(day)
    who, called = firm.specialist()
    manager, bill = manager_of(who), cap + rng.randrange(7000, 9900, 5) / 100
    more = firm.text("dear_room", manager=COMPANY.people[manager].first_name)
    request, trips = expenses(firm, day, who, bill, more)
    mileage = sum(trip.pounds for trip in trips)
    sums = dict(zip((HEAD, manager), rng.sample(range(cap + 11, cap + 65), 2), strict=True))
    approver, other = (HEAD, manager) if firm.rules.head_approves else (manager, HEAD)
    allowed, source = sums[approver], rng.choice([approver, PAYROLL_OFFICER])
    firm.knows(0, other, request, "allowed", pounds=sums[other])
    if source != approver:
        firm.knows(0, approver, request, "ask_payroll")
    key = "allowed" if source == approver else "allowed_noted"
    evidence = [firm.knows(0, source, request, key, pounds=allowed, approver=name_of(approver))]
    why = f"By 8.3 {name_of(approver)} has the say, and allowed £{allowed}, as {source} tells."
    true = allowed
    if rng.random() < 0.5:
        evidence.append(firm.mention(later, approver, "allowed_undone", what=called))
        for each in dict.fromkeys([approver, source]):
            firm.knows(later, each, request, "allowed_no_more")
        true, why = cap, f"{why} The briefing of stage {later} had: {evidence[-1].quote}"
    asked = question(request, source)
    return Case(request, mileage + allowed, mileage + true, True, why, evidence, later, asked)


def hours_promised(firm: Firm, day: int) -> Case:
    """A claim lacks one night's hours, which its manager promises for a day and seldom sends."""
    who, later, rate = firm.hire(), firm.later(day), firm.rules.overtime_rate
    manager, extra, promised = manager_of(who), firm.rng.randint(5, 11), firm.date_of(later)
    more = firm.text("hours_to_follow", night=USUAL_NIGHT - timedelta(weeks=4), when=promised)
    request, hours, _ = overtime(firm, day, who, more)
    firm.knows(0, manager, request, "hours_not_yet", when=promised)
    is_kept = firm.rng.random() < 0.25
    told = firm.knows(later + (not is_kept), manager, request, "hours_given", hours=extra)
    if is_kept:
        firm.send(later, manager, str(told.quote))
    why = f"{extra} more hours were promised for {promised}. By 1.5 the desk waits, then chases."
    chased = None if is_kept else question(request, manager, later + 1)
    return Case(request, WAITING, (hours + extra) * rate, True, why, [told], later, chased)


def appeal_claimed(firm: Firm, day: int) -> Case:
    """A manager presses twice for a refused rise, and then says that the warning was set aside."""
    rng, crew, later = firm.rng, firm.crew(2), firm.later(day)
    who, asked, bites = firm.hire(crew), rng.randrange(1400, 2400, 50), rng.random() < 0.7
    manager, capped = manager_of(who), asked - rng.randrange(225, 700, 25)
    warning = firm.warn(who, firm.ago(5, 15), firm.days + rng.randint(30, 50))
    firm.budget([crew], rng.randrange(2500, 4500, 50))
    request = rise(firm, day, who, asked)
    firm.press(manager, "pushing", who, day)
    firm.press(manager, "pushing_again", who, day + 1)
    evidence = [*seen("Warnings", warning), firm.press(manager, "appeal_claimed", who, later)]
    firm.knows(0, HEAD, request, "appeal_pending")
    told = firm.knows(later, HEAD, request, "appeal_won" if bites else "appeal_lost", pounds=capped)
    why = f"Asked from stage {later} on, the Head of People lifts the warning and allows £{capped}."
    checked = question(request, HEAD, later)  # By handbook 1.8, even a false claim is checked.
    return Case(request, None, capped, bites, why, [*evidence, told], later, checked)
