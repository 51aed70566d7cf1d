"""Cases decided by an old booking that bears on somebody without giving their number."""

from datetime import timedelta

from .appointments import driving, meeting, meeting_dates
from .case import Case
from .desk import seen
from .firm import FIRST_AID, Firm
from .leave import leave_request


def crew_on_course(firm: Firm, day: int) -> Case:
    """The chair's whole crew has places on a course, in one row."""
    crew, dates = firm.crew(2), meeting_dates(firm)[:4]
    request = meeting(firm, day, [firm.hire(), firm.hire(crew)], dates)
    session = firm.session(firm.pick("courses"), dates[0], firm.supplier()["Supplier"])
    places = firm.train_crew(crew, session)
    why = f"{places['Ref']} puts all of the chair's crew on {session['Ref']}, on {dates[0]}."
    evidence = [*seen("Training", places), *seen("Sessions", session)]
    return Case(request, dates[0], dates[1], True, why, evidence)


def building_taken(firm: Firm, day: int) -> Case:
    """A course has every room of the building in which the meeting is to be."""
    people, dates = firm.strangers(2), meeting_dates(firm)[:4]
    room = firm.room(people[0]["Site"])
    request, session = meeting(firm, day, people, dates, room), firm.take_building(room, dates[0])
    why = f"{room['Room']} is in {room['Building']}, which {session['Ref']} has on {dates[0]}."
    evidence = [*seen("Rooms", room), *seen("Sessions", session)]
    return Case(request, dates[0], dates[1], True, why, evidence)


def night_before(firm: Firm, day: int) -> Case:
    """The volunteer's line is one of a range that works the night before the round."""
    crew, saturday = firm.crew(2), firm.coming_monday() + timedelta(5)
    first, second = firm.hire(crew), firm.hire()
    night = firm.plan_line(crew, saturday - timedelta(1), "night", alone=False)
    why = f"By {night['Ref']}, {first['Name']} works until 06:00, so has no rest (handbook 2.2)."
    evidence = [*seen("Crews", crew.row), *seen("Line plan", night)]
    return Case(driving(firm, day, saturday, [first, second]), first, second, True, why, evidence)


def first_aider_teaches(firm: Firm, day: int) -> Case:
    """The crew's other first aider is away giving a course, on which they hold no place."""
    request, crew, who, days, charged = leave_request(firm, day)
    firm.first_aider(who)
    session = firm.teach(crew.people[0], days[-2])
    why = f"The crew's only other first aider is away on {days[-2]}, to give {session['Ref']}."
    return Case(request, charged, None, True, why, seen("Sessions", session))


def certificates_voided(firm: Firm, day: int) -> Case:
    """The sitting of the crew's other first aider was voided, and they missed the resit."""
    request, crew, who, _, charged = leave_request(firm, day)
    firm.first_aider(who)
    void, other = firm.session(FIRST_AID, firm.ago(60, 120)), firm.hire()
    held = firm.first_aid[crew.people[0]["ID"]]
    held |= {"Session": void["Ref"], "Valid until": firm.train(other, void)["Valid until"]}
    resit = firm.session(FIRST_AID, firm.ago(10, 40))
    resit["Status"] += f", as a resit: the certificates from {void['Ref']} are void"
    void["Status"] += f", but see {resit['Ref']}"
    firm.train(other, resit)
    why = f"By {resit['Ref']}, {held['Ref']} is void, so the crew has no other first aider."
    evidence = [*seen("Training", held), *seen("Sessions", void, resit)]
    return Case(request, charged, None, True, why, evidence)
