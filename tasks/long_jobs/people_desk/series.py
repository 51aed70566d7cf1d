"""Cases that a long series of rows decides, and on which its plain count or sum is wrong."""

from datetime import timedelta

from .appointments import driving
from .case import Case
from .company import Values
from .desk import seen
from .firm import RADIO, Firm
from .pay import leaver
from .request import Request

_TIPPING = 140  # The minutes of a call-out that comes once the driver has been named.


def stayed_away(firm: Firm, day: int) -> Case:
    """The clock has a row for each of a leaver's days, but one old row has no times."""
    who, away = firm.hire(), -firm.rng.randint(6, 20)
    (request, owed), blank = leaver(firm, day, who), firm.clock(who, away)[away]
    why = f"{blank['Ref']} has no times for the leaver's badge, and no leave was booked that day."
    evidence = [*seen("Equipment", firm.badges[who["ID"]]), *seen("Clockings", blank)]
    return Case(request, owed, owed - who["Salary"] / firm.rules.divisor, True, why, evidence)


def _round(firm: Firm, day: int) -> tuple[Request, Values, Values, int]:
    """A request, its first two volunteers, and the most minutes that leave room for the round."""
    first, second = firm.strangers(2)
    request = driving(firm, day, firm.coming_monday() + timedelta(5), [first, second])
    _history(firm, firm.handset(second), firm.rng.randint(400, 600), 4)
    return request, first, second, (firm.rules.extra_hours - 6) * 60


def _history(firm: Firm, handset: Values, minutes: int, number: int = 12) -> list[Values]:
    """Call-outs of like length that add up to `minutes`, spread over the year, oldest first."""
    weights, gap = [firm.rng.uniform(2, 3) for _ in range(number)], 48 // number
    parts = [int(minutes * each / sum(weights)) for each in weights]
    parts[0] += minutes - sum(parts)
    days = (gap * n - 49 + firm.rng.randrange(gap) for n in range(number))
    return [firm.call_out(handset, *call) for call in zip(parts, days, strict=True)]


def logged_by_tag(firm: Firm, day: int) -> Case:
    """A call-out passes the limit, but only with the older ones that give the radio's tag."""
    (request, first, second, room), later = _round(firm, day), firm.later(day)
    radio = firm.handset(first, RADIO)
    rows = [*_history(firm, radio, room - _TIPPING // 2), firm.call_out(radio, _TIPPING, later)]
    why = (
        f"{first['Name']}'s radio is logged first as {radio['Tag']} and then by its serial. With "
        f"{rows[-1]['Ref']} its call-outs leave less than six hours of the year's limit."
    )
    evidence = [*seen("Equipment", radio), *seen("Call-outs", *rows)]
    return Case(request, first, second, True, why, evidence, later)


def handset_inherited(firm: Firm, day: int) -> Case:
    """A call-out seems to pass the limit, but the phone's first ones were somebody else's."""
    (request, first, _, room), later = _round(firm, day), firm.later(day)
    phone = firm.handset(first)
    rows = [*_history(firm, phone, room - _TIPPING // 2), firm.call_out(phone, _TIPPING, later)]
    before = firm.pass_on(phone, firm.hire(), rows[3]["Date"] - timedelta(1))
    why = f"By {before['Tag']}, {first['Name']} has had that phone only since {phone['From']}."
    return Case(request, first, first, True, why, seen("Equipment", phone, before), later)


def paged_twice(firm: Firm, day: int) -> Case:
    """A call-out seems to pass the limit, but some are logged on both of a person's handsets."""
    (request, first, _, room), later = _round(firm, day), firm.later(day)
    phone, pager = firm.handset(first), firm.handset(first, "Pager")
    rows = _history(firm, phone, room * 3 // 4)
    twins = [firm.call_out(pager, row["Minutes"], 0) for row in rows[1:8:3]]
    for twin, row in zip(twins, rows[1:8:3], strict=True):
        twin |= {"Date": row["Date"], "Start": row["Start"]}
    logged = sum(row["Minutes"] for row in [*rows, *twins])
    firm.call_out(pager, room - logged + _TIPPING, later)
    why = f"Three call-outs of {first['Name']} are on both handsets at one time, and count once."
    evidence = [*seen("Equipment", phone, pager), *seen("Call-outs", *rows, *twins)]
    return Case(request, first, first, True, why, evidence, later)


def saturdays_worked(firm: Firm, day: int) -> Case:
    """The call-outs leave room for the round, but not with two Saturdays that the clock shows."""
    request, first, second, room = _round(firm, day)
    calls = _history(firm, firm.handset(first), room - firm.rng.randint(300, 480))
    firm.clock(first)
    rows = [firm.clock_saturday(first, weeks) for weeks in (3, 4)]
    why = f"With the Saturdays in {rows[0]['Ref']} and {rows[1]['Ref']}, the round passes 2.2."
    evidence = [*seen("Clockings", *rows), *seen("Call-outs", *calls)]
    return Case(request, first, second, True, why, evidence)
