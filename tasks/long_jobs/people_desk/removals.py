"""Cases in which the row that a decision rested on is taken out of its register."""

from datetime import timedelta

from dayjob import Evidence

from .appointments import FORKLIFT, meeting, meeting_dates
from .case import Case
from .claims import expenses
from .company import Values
from .desk import listed
from .firm import Firm, manager_of
from .leave import leave_request


def _remove(firm: Firm, day: int, register: str, row: Values) -> tuple[int, list[Evidence]]:
    """The day on which the row goes, and the row as it could be seen on the request's day."""
    later = firm.later(day)
    firm.withdraw(later, register, row)
    return later, [Evidence(row["Ref"], register, by=day)]


def leave_cancelled(firm: Firm, day: int) -> Case:
    """The leave that ruled out a meeting's first date is cancelled."""
    people, dates = firm.strangers(2), meeting_dates(firm)[:5]
    booked = [firm.book_leave(firm.rng.choice(people), each, 1) for each in dates[:2]]
    request, freed = meeting(firm, day, people, dates), firm.rng.randrange(2)
    later, evidence = _remove(firm, day, "Leave", booked[freed])
    why = f"{booked[freed]['Ref']} was taken out of Leave, which frees {dates[freed]}."
    return Case(request, dates[2], dates[freed], True, why, evidence, ("cancel*",), later)


def ticket_struck_out(firm: Firm, day: int) -> Case:
    """The chosen volunteer's forklift certificate is taken off the record."""
    lapsed, first, second, last = volunteers = firm.strangers(4)
    saturday = firm.coming_monday() + timedelta(5)
    firm.certify(lapsed, FORKLIFT, saturday - timedelta(firm.rng.randint(2, 8)))
    ticket = firm.train(first, firm.certify(last, FORKLIFT))
    firm.certify(second, FORKLIFT)
    text = firm.text("forklift", when=saturday, names=listed(volunteers))
    remark = "The first volunteer's certificate runs out before the day."
    request = firm.request(day, manager_of(first), first, text, remark)
    later, evidence = _remove(firm, day, "Training", ticket)
    why = f"{ticket['Ref']}, the certificate of {first['Name']}, was taken out of Training."
    return Case(request, first, second, True, why, evidence, (ticket["Ref"], "certif*"), later)


def first_aider_struck_out(firm: Firm, day: int) -> Case:
    """The certificate of the crew's other first aider is taken off the record."""
    request, crew, who, days = leave_request(firm, day)
    firm.first_aider(who)
    other = firm.first_aid[crew.people[0]["ID"]]
    later, evidence = _remove(firm, day, "Training", other)
    why = f"{other['Ref']} was taken out of Training, so the crew has no other first aider."
    return Case(request, len(days), None, True, why, evidence, ("first aid*", "first-aid*"), later)


def payment_struck_out(firm: Firm, day: int) -> Case:
    """The payment for which a trip was left out of a claim is cancelled."""
    claim = expenses(firm, day, firm.pick("hotels"))
    later, evidence = _remove(firm, day, "Payroll", claim.paid)
    why = f"{claim.paid['Ref']} was then taken out of Payroll, so that trip is owed."
    true, ground = claim.owed + claim.paid["Amount"], (claim.paid["Ref"],)
    return Case(claim.request, claim.owed, true, True, why, evidence, ground, later)
