"""Cases that a long series of ordinary rows decides, by a gap in it or by its sum."""

from datetime import timedelta

from .appointments import driving, inquiry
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
    return Case(request, owed, true, bites, why, evidence, ("clock*", "absen*"), later)


def missed_instalment(firm: Firm, day: int) -> Case:
    """One week, the standing order that repays a leaver's loan does not come."""
    who, bites, later = firm.hire(), firm.bites(), firm.later(day)
    (request, owed), missed = leaver(firm, day, who), firm.date_of(later - 1)
    first = missed - timedelta(weeks=later // 5 + firm.rng.randint(3, 5))
    loan = firm.lend(who, first, missed if bites else None)
    owed -= loan["Lent"] - loan["Weekly"] * ((who["Last day"] - first).days // 7 + 1)
    why = f"Bank receipts has nothing under {loan['Mandate']} for the instalment of {missed}."
    evidence, ground = seen("Staff loans", loan), ("missed", loan["Mandate"])
    return Case(request, owed, owed - loan["Weekly"], bites, why, evidence, ground, later)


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
    return Case(request, first, second, bites, why, evidence, ("call-out*", "callout*"), later)


def gifts_add_up(firm: Firm, day: int) -> Case:
    """Small gifts to an investigator, from other firms of a contractor's owner, pass the limit."""
    people, bites, later = firm.strangers(5), firm.bites(), firm.later(day)
    builder, *sisters = (firm.supplier() for _ in range(4))
    for each in sisters:
        each.update(Proprietor=builder["Proprietor"], Phone=builder["Phone"])
    work, building = firm.pick("building_work"), firm.building()["Boiler"]["Building"]
    price = firm.rng.randrange(9000, 30000, 50)
    order = firm.buy(builder["Supplier"], f"{work}, {building}", price, firm.ago(20, 50))
    matter = firm.text("favour", work=work.lower(), building=building)
    request, first, second = inquiry(firm, day, people, matter)
    last = firm.rng.randint(35, 60)
    total = firm.rules.gift_limit + (last // 2 if bites else -last // 2)
    gifts = [*_instalments(firm, total - last, 6, later), (last, later)]
    rows = [firm.gift(first, sisters[n % 3]["Supplier"], *gift) for n, gift in enumerate(gifts)]
    why = (
        f"With {rows[-1]['Ref']}, {first['Name']} has had £{total}, which is over the limit, from "
        f"firms of {builder['Proprietor']}, who also owns the contractor in {order['Ref']}."
    )
    evidence = [*seen("Suppliers", builder, *sisters), *seen("Hospitality", *rows)]
    return Case(request, first, second, bites, why, evidence, ("gift*", "hospitality"), later)
