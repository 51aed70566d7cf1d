"""Cases that a long series of ordinary rows decides, by a gap in it or by its sum."""

from datetime import timedelta

from .appointments import driving
from .case import Case
from .desk import seen
from .firm import Firm
from .pay import leaver


def stayed_away(firm: Firm, day: int) -> Case:
    """A leaver who clocks in every day does not, once the settlement has been worked out."""
    who, bites, later = firm.hire(), firm.bites(), firm.later(day)
    (request, owed), away = leaver(firm, day, who), firm.date_of(later - 1)
    firm.clock(who, later - 1)
    if not bites:
        firm.book_leave(who, away, 1)
    why = f"Badge {firm.badge(who)} has no clocking on {away}, and no leave was booked for it."
    true = owed - who["Salary"] / firm.rules.divisor
    evidence = seen("Equipment", firm.badges[who["ID"]])
    return Case(request, owed, true, bites, why, evidence, later)


def _instalments(firm: Firm, total: int, number: int, later: int) -> list[tuple[int, int]]:
    """Like parts of a total, each with a day before `later`. Most are in history."""
    weights = [firm.rng.uniform(2, 3) for _ in range(number)]
    parts = [int(total * each / sum(weights)) for each in weights]
    parts[0] += total - sum(parts)
    return list(zip(parts, [later - 1, *firm.rng.sample(range(-50, 0), number - 1)], strict=True))


def hours_add_up(firm: Firm, day: int) -> Case:
    """Call-outs on a driver's two handsets come to leave no room for the Saturday."""
    (first, second), bites, later = firm.strangers(2), firm.bites(), firm.later(day)
    request = driving(firm, day, firm.coming_monday() + timedelta(5), [first, second])
    handsets, last = [firm.handset(first), firm.handset(first)], firm.rng.randint(110, 180)
    total = (firm.rules.extra_hours - 6) * 60 + (last // 2 if bites else -last)
    calls = [*_instalments(firm, total - last, 11, later), (last, later)]
    rows = [firm.call_out(handsets[n % 2], *call) for n, call in enumerate(calls)]
    spare = firm.handset(second)
    for call in _instalments(firm, firm.rng.randint(400, 600), 4, later):
        firm.call_out(spare, *call)
    why = (
        f"With {rows[-1]['Ref']}, the two handsets of {first['Name']} have {total} minutes of "
        f"call-outs, so six hours more would pass {firm.rules.extra_hours}."
    )
    evidence = [*seen("Equipment", *handsets), *seen("Call-outs", *rows)]
    return Case(request, first, second, bites, why, evidence, later)
