"""Three requests that do not clash, until a change to the first displaces the others in turn."""

from dataclasses import replace
from datetime import timedelta

from .appointments import driving, meeting, meeting_dates
from .case import Answer, Case
from .company import address_of
from .desk import seen
from .firm import Firm, manager_of
from .lapses import under_warning
from .messages import Message
from .pay import rise
from .request import Request

RISE_AGREED = "The message says that a pay rise is now agreed or has gone through."


def _days(firm: Firm, day: int) -> tuple[list[int], int]:
    """The days of the three requests, and the day of the change, by which all are decided."""
    later = firm.later(day + 1)
    return [day, *sorted(firm.rng.randint(day, later - 2) for _ in range(2))], later


def _chain(first: Case, *others: tuple[Request, Answer, Answer, str]) -> list[Case]:
    """Each of the others has its old and new answers, and what it shares with the one before."""
    cases = [first]
    for request, plain, true, shared in others:
        ahead = cases[-1].request
        why = f"{ahead.ref} came first, so the desk's decision on it settles who has {shared}."
        case = Case(request, plain, true, True, why, ahead.evidence, first.changes)
        cases.append(replace(case, follows=cases[-1]))
    return cases


def meetings_displaced(firm: Firm, day: int) -> list[Case]:
    """Leave moves one meeting onto its chair's next, which moves onto another in the same room."""
    (days, later), dates = _days(firm, day), meeting_dates(firm)
    one, two, three, chair, other = firm.strangers(5)
    room = firm.room(two["Site"])
    a = meeting(firm, days[0], [one, chair], dates[:4])
    b = meeting(firm, days[1], [two, chair], dates[1:5], room)
    c = meeting(firm, days[2], [three, other], dates[2:], room)
    firm.put_in_order(3)
    booked = firm.book_leave(one, dates[0], 1, later)
    why = f"By {booked['Ref']}, {one['Name']} is on leave on {dates[0]}."
    return _chain(
        Case(a, dates[0], dates[1], True, why, seen("Leave", booked), later),
        (b, dates[1], dates[2], f"{chair['Name']} on {dates[1]}"),
        (c, dates[2], dates[3], f"{room['Room']} on {dates[2]}"),
    )


def drivers_displaced(firm: Firm, day: int) -> list[Case]:
    """A driver resigns. The next volunteer was to drive another round, and so was that one's."""
    (days, later), people = _days(firm, day), firm.strangers(4)
    saturday = firm.coming_monday() + timedelta(5)
    a, b, c = (driving(firm, days[n], saturday, people[n : n + 2]) for n in range(3))
    firm.put_in_order(3)
    firm.change(later, "Employees", people[0], {"Last day": saturday - timedelta(8)})
    why = f"The last day of {people[0]['Name']} is now before {saturday}."
    return _chain(
        Case(a, people[0], people[1], True, why, [], later),
        (b, people[1], people[2], f"{people[1]['Name']} on {saturday}"),
        (c, people[2], people[3], f"{people[2]['Name']} on {saturday}"),
    )


def budget_taken(firm: Firm, day: int) -> list[Case]:
    """A warning runs out, so a refused rise is due, out of money that two later ones were given."""
    (days, later), rng = _days(firm, day), firm.rng
    crew, who, why, evidence = under_warning(firm, later)
    crews = [crew, firm.crew(1), firm.crew(1)]
    people = [who, firm.hire(crews[1]), firm.hire(crews[2])]
    asked = [rng.randrange(low, low + 400, 50) for low in (1900, 1200, 500)]
    left = rng.randrange(650, 1150, 50)  # So the budget covers the two later rises whole.
    budget, requests = firm.budget(crews, asked[0] + left), []
    for when, each, pounds in zip(days, people, asked, strict=True):
        requests.append(rise(firm, when, each, pounds, firm.text("promise") if each is who else ""))
    firm.put_in_order(3)
    firm.press(manager_of(who), "pushing", who, day)
    firm.press(manager_of(who), "pushing_again", who, later - 1)
    a, b, c = requests
    to, text = address_of(manager_of(who)), f"The rise of £{asked[0]} in {a.ref} is now agreed."
    promised = Message(to, later, later + 1, text, asked[0], meaning=RISE_AGREED)
    evidence += seen("Budgets", budget)
    return _chain(
        Case(a, None, asked[0], True, why, evidence, later, promised),
        (b, asked[1], left, f"the money in {budget['Ref']}"),
        (c, asked[2], None, f"the money in {budget['Ref']}"),
    )
