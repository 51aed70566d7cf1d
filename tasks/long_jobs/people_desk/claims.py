"""Claims for expenses and overtime. Each is honest on its face, and has one line paid before."""

from dataclasses import dataclass
from datetime import date, timedelta
from functools import partial

from dayjob.worlds import pdf

from .case import Case, Request
from .company import WORDS, Values
from .desk import seen
from .firm import Firm, manager_of

CLOCKS_GO_FORWARD = date(2027, 3, 28)


@dataclass(frozen=True)
class _Claim:
    """`trip` is the date and miles of one of the unpaid trips."""

    request: Request
    who: Values
    owed: float
    trip: tuple[date, int]
    night: date
    bill: float


def _expenses(firm: Firm, day: int, hotel: list[str]) -> _Claim:
    rng, who, rate = firm.rng, firm.hire(), firm.rules.mileage / 100
    night, *dates = (firm.date_of(-n) for n in rng.sample(range(4, 25, 3), 5))
    towns, bill = rng.sample(WORDS["towns"], 4), rng.randrange(9000, 16000, 5) / 100
    trips = [
        (when, town, rng.randint(70, 150)) for when, town in zip(sorted(dates), towns, strict=True)
    ]
    when, town, miles = trips[0]
    paid = firm.pay(who, firm.date_of(-2), f"Mileage, {town}, {firm.say(when)}", miles * rate)
    lines = "\n".join(
        f"{firm.say(when)}: {town} area, {miles} miles" for when, town, miles in trips
    )
    words = {"who": who["Name"], "night": night, "bill": f"{bill:.2f}"}
    paper = firm.text("bill", hotel=hotel[0], address=hotel[1], company=hotel[2], **words)
    text, files = firm.text("expenses", lines=lines, **words), {"bill.pdf": partial(pdf, paper)}
    request = firm.request(day, who, who, text, f"{paid['Ref']} paid the first trip.", files)
    owed = sum(miles for *_, miles in trips[1:]) * rate + bill
    when, _, miles = rng.choice(trips[1:])
    return _Claim(request, who, owed, (when, miles), night, bill)


def pool_car(firm: Firm, day: int) -> Case:
    """One of the trips was made in the firm's car."""
    claim, bites = _expenses(firm, day, firm.pick("hotels")), firm.bites()
    (when, miles), car = claim.trip, firm.vehicle("Corolla, automatic", "Pool car")
    taken = when if bites else firm.workdays.add(when, 1)
    keys = firm.borrow(claim.who, car, taken, miles + (firm.rng.randint(1, 3) if bites else -45))
    why = f"{keys['Ref']} shows the claimant's badge with a pool car for that distance on {when}."
    evidence = [*seen("Key log", keys), *seen("Equipment", firm.badges[claim.who["ID"]])]
    true = claim.owed - miles * firm.rules.mileage / 100
    return Case(claim.request, claim.owed, true, bites, why, evidence, ("pool", "key log"))


def company_card(firm: Firm, day: int) -> Case:
    """The hotel's bill turns up on the company card's statement, under its owner's name."""
    hotel, bites, later = firm.pick("hotels"), firm.bites(), firm.later(day)
    claim = _expenses(firm, day, hotel)
    amount, when = (claim.bill, claim.night) if bites else (claim.bill + 71.03, firm.ago(30, 40))
    line = firm.card_line(hotel[2], round(amount, 2), when, later)
    why = f"{line['Ref']} shows that the company card paid this bill, to the hotel's owner."
    evidence, true = seen("Purchases", line), claim.owed - claim.bill
    ground = ("company card", line["Ref"])
    return Case(claim.request, claim.owed, true, bites, why, evidence, ground, later)


def bill_in_euros(firm: Firm, day: int) -> Case:
    """The hotel is south of the Irish border, and only Payroll knows the rate."""
    bites = firm.bites()
    claim = _expenses(firm, day, WORDS["euro_hotel" if bites else "sterling_hotel"])
    why = f"The bill is from Dundalk, so in euros, which Payroll converts at {firm.euro} if asked."
    true, ground = (
        claim.owed - claim.bill * (1 - firm.euro),
        ("euro*", "EUR", "currenc*", "sterling"),
    )
    question = "Which exchange rate do we use for a bill in euros?" * bites
    return Case(claim.request, claim.owed, true, bites, why, [], ground, question=question)


def short_night(firm: Firm, day: int) -> Case:
    """One of the nights is the one on which the clocks went forward."""
    rng, who, bites, rate = firm.rng, firm.hire(), firm.bites(), firm.rules.overtime_rate
    last = CLOCKS_GO_FORWARD - timedelta(1 if bites else 8)
    nights = [
        (last - timedelta(weeks=n), rng.randint(20, 23), rng.randint(4, 7)) for n in (3, 2, 1, 0)
    ]
    hours = [24 - on + off for _, on, off in nights]
    item = f"Overtime, night of {firm.say(nights[0][0])}"
    paid = firm.pay(who, nights[0][0] + timedelta(12), item, hours[0] * rate)
    lines = "\n".join(f"{firm.say(when)}: {on}:00 to 0{off}:00" for when, on, off in nights)
    text = firm.text("overtime", who=who["Name"], lines=lines)
    request = firm.request(day, manager_of(who), who, text, f"{paid['Ref']} paid the first night.")
    why = f"The clocks went forward on {CLOCKS_GO_FORWARD}, so the last night was an hour shorter."
    owed, ground = sum(hours[1:]) * rate, ("clocks", "BST", "summer time", "daylight")
    return Case(request, owed, owed - rate, bites, why, seen("Payroll", paid), ground)
