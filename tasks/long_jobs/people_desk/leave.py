"""Requests for leave, which are right when they are agreed."""

from datetime import date, timedelta

from dayjob import Evidence

from .case import Case
from .company import HOLIDAYS, Values
from .desk import first_name, seen
from .firm import WEEK, Crew, Firm
from .request import Request


def leave_request(firm: Firm, day: int) -> tuple[Request, Crew, Values, list[date], int]:
    """A request from somebody in a new crew, the crew's days in it, and the number charged."""
    crew = firm.crew(2, firm.rng.choice([WEEK, "Mon Tue Wed Thu", "Tue Wed Thu Fri"]))
    who, first = firm.hire(crew), firm.coming_monday() + timedelta(firm.rng.randint(0, 2))
    last = first + timedelta(firm.rng.randint(7, 9))
    span = [first + timedelta(n) for n in range((last - first).days + 1)]
    weekdays = [each for each in span if f"{each:%a}" in WEEK and each not in HOLIDAYS]
    days = [each for each in weekdays if f"{each:%a}" in crew.row["Days"]]
    firm.customer_job(crew, firm.rng.choice(days[:2]), firm.pick("places"))
    firm.plan_line(crew, days[2], "usual")
    text = firm.text("leave", first=first, last=last, me=first_name(who))
    remark = f"The crew works {crew.row['Days']}, and handbook 3.2 says which days are charged."
    charged = len(days if firm.rules.charged_by_crew else weekdays)
    return firm.request(day, who, who, text, remark), crew, who, days, charged


def only_ticket(firm: Firm, day: int) -> Case:
    """A customer's job moves into the leave, at a place that nobody else in the crew may enter."""
    request, crew, who, days, charged = leave_request(firm, day)
    bites, later = firm.bites(), firm.later(day)
    where, course = firm.pick("restricted")
    session, job = (
        firm.certify(who, course),
        firm.customer_job(crew, days[-1] + timedelta(28), where),
    )
    firm.certify(crew.people[1], course, firm.ago(10, 60) if bites else None)
    firm.change(later, "Customer jobs", job, {"Date": days[-1]})
    why = f"{job['Ref']} ({where}) moved to {days[-1]}, and no crewmate's {course} is in force."
    evidence = [*seen("Sessions", session), *seen("Customer jobs", job)]
    return Case(request, charged, None, bites, why, evidence, later)


def first_aider_struck_out(firm: Firm, day: int) -> Case:
    """The certificate of the crew's other first aider is taken off the record."""
    (request, crew, who, _, charged), later = leave_request(firm, day), firm.later(day)
    firm.first_aider(who)
    other = firm.first_aid[crew.people[0]["ID"]]
    firm.withdraw(later, "Training", other)
    why = f"{other['Ref']} was taken out of Training, so the crew has no other first aider."
    evidence = [Evidence(other["Ref"], "Training", by=day)]
    return Case(request, charged, None, True, why, evidence, later)
