"""Sums that an old row changes, though the person's own rows in Payroll look complete."""

from .case import Case
from .claims import Trip, expenses, overtime
from .company import Values
from .desk import seen
from .firm import Firm
from .pay import resignation
from .request import Request


def payment_returned(firm: Firm, day: int) -> Case:
    """The payment for one night of a claim came back from the bank, and was not made again."""
    request, hours, paid = overtime(firm, day, firm.hire())
    back, plain = firm.return_unpaid(paid), hours * firm.rules.overtime_rate
    why = f"By {back['Ref']} that payment came back, so the first night is still unpaid."
    return Case(request, plain, plain + paid["Amount"], True, why, seen("Payroll", paid, back))


def repaid_by_transfer(firm: Firm, day: int) -> Case:
    """A leaver repaid part of an advance from their own bank, which gives a name and no number."""
    who, left = firm.hire(), firm.rng.randrange(250, 400, 10)
    rows, part = firm.advance(who, left), firm.rng.randrange(80, 200, 5)
    received = firm.receive(who, part)
    request, owed = resignation(firm, day, who)
    why = f"By {received['Ref']} the leaver has repaid £{part} more of {rows[0]['Ref']}."
    evidence = seen("Payroll", *rows, received)
    return Case(request, owed - left, owed - left + part, True, why, evidence)


def _claim(firm: Firm, day: int, who: Values) -> tuple[Request, float, Trip]:
    """A claim with a modest hotel, what it comes to, and an early trip that is in time."""
    bill = firm.rng.randrange(9000, 15500, 5) / 100
    request, trips = expenses(firm, day, who, bill)
    return request, bill + sum(trip.pounds for trip in trips), trips[-3]


def went_by_hire_car(firm: Firm, day: int) -> Case:
    """One of the trips was made in a car that the firm had hired for it."""
    who = firm.hire()
    request, total, trip = _claim(firm, day, who)
    car = firm.hire_car(who, trip.town, trip.day)
    why = f"By {car['Tag']} the trip to {trip.town} was in the firm's hire car (handbook 8.1)."
    return Case(request, total, total - trip.pounds, True, why, seen("Equipment", car))


def went_as_passenger(firm: Firm, day: int) -> Case:
    """One of the trips has been repaid to the colleague who drove."""
    who, driver = firm.strangers(2)
    request, total, trip = _claim(firm, day, who)
    paid = firm.pay_driver(driver, who, trip.town, trip.day, trip.pounds)
    why = f"By {paid['Ref']} the claimant was a passenger to {trip.town}, and the driver was paid."
    return Case(request, total, total - trip.pounds, True, why, seen("Payroll", paid))
