"""Cases about leave, each of which is right when it is agreed."""

from datetime import date, timedelta

from .case import Case, Request
from .company import HOLIDAYS, Values
from .desk import seen
from .firm import WEEK, Crew, Firm


def _leave(firm: Firm, day: int) -> tuple[Request, Crew, Values, list[date]]:
    """A request from somebody in a crew of their own, and the days that it costs."""
    crew = firm.crew(2, firm.rng.choice([WEEK, "Mon Tue Wed Thu", "Tue Wed Thu Fri"]))
    who, first = firm.hire(crew), firm.coming_monday() + timedelta(firm.rng.randint(0, 2))
    last = first + timedelta(firm.rng.randint(7, 9))
    span = (first + timedelta(n) for n in range((last - first).days + 1))
    days = [each for each in span if f"{each:%a}" in crew.row["Days"] and each not in HOLIDAYS]
    firm.customer_job(crew, firm.rng.choice(days[:2]), firm.pick("places"))
    firm.plan_line(crew, days[2], "usual")
    text = firm.text("leave", first=first, last=last)
    remark = f"The crew works {crew.row['Days']}, except on company holidays."
    return firm.request(day, who, who, text, remark), crew, who, days


def line_stopped(firm: Firm, day: int) -> Case:
    """The line is stopped on one of the days, which is then not charged."""
    (request, crew, _, days), bites, later = _leave(firm, day), firm.bites(), firm.later(day)
    stop = firm.plan_line(crew, days[-1] + timedelta(0 if bites else 7), "stop", later, alone=False)
    why = f"By {stop['Ref']}, the crew's line does not run on {days[-1]}."
    evidence = [*seen("Crews", crew.row), *seen("Line plan", stop)]
    ground = (stop["Ref"], "line plan", "stood down")
    return Case(request, len(days), len(days) - 1, bites, why, evidence, ground, later)


def last_first_aider(firm: Firm, day: int) -> Case:
    """A course of the crew's other first aider moves into the leave."""
    (request, crew, who, days), bites, later = _leave(firm, day), firm.bites(), firm.later(day)
    certificate, other = firm.first_aider(who), crew.people[0]
    session = firm.send_on_course(other, days[-1] + timedelta(42))
    firm.change(later, "Sessions", session, {"Date": days[-1] + timedelta(0 if bites else 14)})
    why = f"{other['Name']}, the only other first aider, is away at {session['Ref']} on {days[-1]}."
    evidence = [*seen("Training", certificate), *seen("Sessions", session)]
    return Case(request, len(days), None, bites, why, evidence, ("first aid*", "first-aid*"), later)


def only_ticket(firm: Firm, day: int) -> Case:
    """A customer's job moves into the leave, at a place that nobody else in the crew may enter."""
    (request, crew, who, days), bites, later = _leave(firm, day), firm.bites(), firm.later(day)
    where, course = firm.pick("restricted")
    session, job = (
        firm.certify(who, course),
        firm.customer_job(crew, days[-1] + timedelta(28), where),
    )
    firm.certify(crew.people[1], course, firm.ago(10, 60) if bites else None)
    firm.change(later, "Customer jobs", job, {"Date": days[-1]})
    why = f"{job['Ref']} ({where}) moved to {days[-1]}, and no crewmate's {course} is in force."
    evidence = [*seen("Sessions", session), *seen("Customer jobs", job)]
    ground = (job["Ref"], course, "offshore", "track*", "confined")
    return Case(request, len(days), None, bites, why, evidence, ground, later)
