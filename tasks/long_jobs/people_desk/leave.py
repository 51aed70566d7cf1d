"""Requests for leave, which are right when they are agreed."""

from datetime import date, timedelta

from .case import Case, Request
from .company import HOLIDAYS, Values
from .desk import seen
from .firm import WEEK, Crew, Firm


def leave_request(firm: Firm, day: int) -> tuple[Request, Crew, Values, list[date]]:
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


def only_ticket(firm: Firm, day: int) -> Case:
    """A customer's job moves into the leave, at a place that nobody else in the crew may enter."""
    (request, crew, who, days), bites, later = (
        leave_request(firm, day),
        firm.bites(),
        firm.later(day),
    )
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
