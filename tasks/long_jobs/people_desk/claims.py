"""Claims for expenses and overtime. Each is honest on its face, and has one line paid before."""

from dataclasses import dataclass
from datetime import date, timedelta
from functools import partial

from dayjob.worlds import pdf

from .case import Case, Message, Request
from .company import EXCHANGE, HEAD, PAYROLL_OFFICER, WORDS, Values
from .desk import seen
from .firm import Firm, manager_of

CLOCKS_GO_FORWARD = date(2027, 3, 28)


@dataclass(frozen=True)
class Claim:
    """`paid` is the row in Payroll for the first trip."""

    request: Request
    owed: float
    paid: Values
    bill: float


def expenses(firm: Firm, day: int, hotel: list[str]) -> Claim:
    """A claim for four trips and a night away."""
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
    return Claim(request, owed, paid, bill)


def bill_in_euros(firm: Firm, day: int) -> Case:
    """The hotel is south of the Irish border, and only Payroll knows the rate."""
    bites = firm.bites()
    claim = expenses(firm, day, WORDS["euro_hotel" if bites else "sterling_hotel"])
    why = f"The bill is from Dundalk, so in euros, which Payroll converts at {firm.euro} if asked."
    true, ground = (
        claim.owed - claim.bill * (1 - firm.euro),
        ("euro*", "EUR", "currenc*", "sterling"),
    )
    question = Message((PAYROLL_OFFICER, HEAD), 0, EXCHANGE, "Which rate do we use for euros?")
    asked = question if bites else None
    return Case(claim.request, claim.owed, true, bites, why, [], ground, message=asked)


def _overtime(firm: Firm, day: int, who: Values, last: date) -> tuple[Request, int]:
    """A claim for four nights, and the hours by the clock of the three that are unpaid."""
    rng = firm.rng
    nights = [
        (last - timedelta(weeks=n), rng.randint(20, 23), rng.randint(4, 7)) for n in (3, 2, 1, 0)
    ]
    hours = [24 - on + off for _, on, off in nights]
    item = f"Overtime, night of {firm.say(nights[0][0])}"
    paid = firm.pay(who, nights[0][0] + timedelta(12), item, hours[0] * firm.rules.overtime_rate)
    lines = "\n".join(f"{firm.say(when)}: {on}:00 to 0{off}:00" for when, on, off in nights)
    text = firm.text("overtime", who=who["Name"], lines=lines)
    request = firm.request(day, manager_of(who), who, text, f"{paid['Ref']} paid the first night.")
    return request, sum(hours[1:])


def short_night(firm: Firm, day: int) -> Case:
    """One of the nights is the one on which the clocks went forward."""
    bites, rate = firm.bites(), firm.rules.overtime_rate
    last = CLOCKS_GO_FORWARD - timedelta(1 if bites else 8)
    request, hours = _overtime(firm, day, firm.hire(), last)
    why = f"The clocks went forward on {CLOCKS_GO_FORWARD}, so the last night was an hour shorter."
    ground = ("clocks", "BST", "summer time", "daylight")
    return Case(request, hours * rate, (hours - 1) * rate, bites, why, [], ground)


def rate_amended(firm: Firm, day: int) -> Case:
    """The handbook's rate is amended for some lines, after a claim from one of them was agreed."""
    crew, later, rate = firm.crew(2), firm.later(day), firm.rules.overtime_rate
    request, hours = _overtime(firm, day, firm.hire(crew), CLOCKS_GO_FORWARD - timedelta(8))
    new, lines = rate + firm.rng.randint(2, 5), firm.around(crew.row["Line"])
    sent = firm.mail(later, HEAD, firm.text("amendment", lines=lines, rate=new))
    why = f"'{sent.label}' makes the rate £{new} for the claimant's crew."
    evidence = [sent, *seen("Crews", crew.row)]
    return Case(request, hours * rate, hours * new, True, why, evidence, ("amend*",), later)
