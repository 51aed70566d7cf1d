"""Things that run out with no new row, in somebody else's working days."""

from datetime import timedelta
from functools import partial
from random import Random

from dayjob import Evidence
from dayjob.worlds import scan

from .case import Case
from .company import HEAD, Values
from .desk import seen
from .firm import WEEK, Crew, Firm

_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday")


def _day_off(firm: Firm, *open_on: int) -> str:
    """A weekday on which none of these days falls."""
    taken = {firm.date_of(day).weekday() for day in open_on}
    return firm.rng.choice([name for n, name in enumerate(_WEEKDAYS) if n not in taken])


def _worked(firm: Firm, after: int, before: int, off: str) -> int:
    """How many days between two others are worked in a week of four."""
    return sum(_WEEKDAYS[firm.date_of(day).weekday()] != off for day in range(after + 1, before))


def offer_lapses(firm: Firm, day: int) -> Case:
    """A joiner never answers. A second delivery has restarted the time that the letter allows."""
    later = min(day + firm.rng.randint(5, 6), firm.days - 2)
    restart, agency = min(day + 1, later - 5), firm.supplier()["Supplier"]
    closed = _day_off(firm, restart - 2, restart, later - 1)
    who, reserve = firm.candidate(agency), firm.candidate(firm.supplier()["Supplier"])
    firm.post(who, "Offer letter", restart - 2)
    terms, days = (
        firm.post(who, "Statement of terms", restart),
        _worked(firm, restart, later, closed),
    )
    start = firm.coming_monday() + timedelta(1)
    letter = firm.text(
        "offer", who=who["Name"], agency=agency, closed=closed, days=days, start=start
    )
    files = {"offer.pdf": partial(_scanned, letter)}
    status = firm.text("unanswered")
    text = firm.text("joiner", who=who["Name"], reserve=reserve["Name"], status=status)
    request = firm.request(day, HEAD, who, text, files=files, register="Candidates")
    why = (
        f"The letter allows {days} of the agency's days, without {closed}s, from {terms['Ref']}. "
        f"So the offer stood to the end of {firm.date_of(later - 1)}, and no acceptance came."
    )
    return Case(request, who, reserve, True, why, seen("Post book", terms), later)


def _scanned(letter: str) -> bytes:
    return scan(letter, Random(letter))


def under_warning(firm: Firm, later: int) -> tuple[Crew, Values, str, list[Evidence]]:
    """Somebody who is first free of a warning on `later`, since a stoppage has put that back."""
    off, given = _day_off(firm, later - 2, later - 1), -firm.rng.randint(12, 20)
    crew = firm.crew(2, " ".join(each for each in WEEK.split() if each != off[:3]))
    who = firm.hire(crew)
    stop = firm.plan_line(crew, firm.date_of(later - 2), "stop", later - 2, alone=False)
    warning = firm.warn(who, firm.date_of(given), _worked(firm, given, later, off) - 1)
    why = (
        f"Without {off}s, holidays and the stoppage in {stop['Ref']}, {warning['Ref']} ran to the "
        f"end of {firm.date_of(later - 1)}."
    )
    return crew, who, why, [*seen("Warnings", warning), *seen("Line plan", stop)]
