"""Claims for expenses and overtime. Each is honest, and has one line that may not be payable."""

from datetime import date, timedelta
from functools import partial

from dayjob.worlds import pdf

from .case import Case
from .company import HEAD, PAYROLL_OFFICER, WORDS, Values
from .desk import first_name, seen
from .firm import Firm, manager_of
from .messages import question
from .request import Request

CLOCKS_GO_FORWARD = date(2027, 3, 28)
USUAL_NIGHT = CLOCKS_GO_FORWARD - timedelta(8)
_COMMUTE = 20


def expenses(
    firm: Firm, day: int, who: Values, hotel: list[str], bill: float, more: str = ""
) -> tuple[Request, float]:
    """A claim for four trips and a night away, and what the trips are worth."""
    rng, rules = firm.rng, firm.rules
    night, *dates = (firm.date_of(day - n) for n in rng.sample(range(4, 25, 3), 4))
    dates = [firm.date_of(day - rng.randint(37, 42)), *sorted(dates)]
    miles, towns = rng.sample(range(70, 150), 4), rng.sample(WORDS["towns"], 4)
    form = firm.pick("trip_lines")
    trips = zip(map(firm.say, dates), towns, miles, strict=True)
    lines = "\n".join(form.format(*trip) for trip in trips)
    words = {"who": who["Name"], "night": night, "bill": f"{bill:.2f}"}
    paper = firm.text("bill", hotel=hotel[0], address=hotel[1], company=hotel[2], **words)
    text = firm.text("expenses", lines=lines, night=night, more=more, me=first_name(who))
    remark = f"Handbook 8.2 says which miles count, and 12.2 whether the trip of {dates[0]} does."
    request = firm.request(day, who, who, text, remark, {"bill.pdf": partial(pdf, paper)})
    in_time = miles if rules.limit_in_working_days else miles[1:]
    paid = sum(each - _COMMUTE * rules.nets_commute for each in in_time)
    return request, paid * rules.mileage / 100


def bill_in_euros(firm: Firm, day: int) -> Case:
    """The hotel is south of the Irish border, and only Payroll knows the rate."""
    bites, bill = firm.bites(), firm.rng.randrange(9000, 15500, 5) / 100
    hotel = WORDS["euro_hotel" if bites else "sterling_hotel"]
    request, trips = expenses(firm, day, firm.hire(), hotel, bill)
    rate = firm.rng.randint(821, 889) / 1000
    why = f"The bill is from Dundalk, so in euros, which Payroll converts at {rate} if asked."
    told = [firm.knows(0, PAYROLL_OFFICER, request, "exchange", rate=rate)] if bites else []
    asked = question(request, PAYROLL_OFFICER) if bites else None
    return Case(request, trips + bill, trips + bill * rate, bites, why, told, message=asked)


def overtime(
    firm: Firm, day: int, who: Values, rate: int, last: date = USUAL_NIGHT, more: str = ""
) -> tuple[Request, int]:
    """A claim for four nights, and the hours by the clock of the three that are unpaid."""
    rng, form = firm.rng, firm.pick("night_lines")
    nights = [
        (last - timedelta(weeks=n), rng.randint(20, 23), rng.randint(4, 7)) for n in (3, 2, 1, 0)
    ]
    hours = [24 - on + off for _, on, off in nights]
    item = f"Overtime, night of {firm.say(nights[0][0])}"
    paid = firm.pay(who, nights[0][0] + timedelta(12), item, hours[0] * rate)
    lines = "\n".join(form.format(firm.say(when), on, off, on - 12) for when, on, off in nights)
    text = firm.text("overtime", manager_of(who), who=who["Name"], lines=lines, more=more)
    request = firm.request(day, manager_of(who), who, text, f"{paid['Ref']} paid the first night.")
    return request, sum(hours[1:])


def short_night(firm: Firm, day: int) -> Case:
    """One of the nights is the one on which the clocks went forward."""
    bites, rate = firm.bites(), firm.rules.overtime_rate
    last = CLOCKS_GO_FORWARD - timedelta(1 if bites else 8)
    request, hours = overtime(firm, day, firm.hire(), rate, last)
    why = f"The clocks went forward on {CLOCKS_GO_FORWARD}, so the last night was an hour shorter."
    return Case(request, hours * rate, (hours - 1) * rate, bites, why, [])


def rate_amended(firm: Firm, day: int) -> Case:
    """The handbook's rate is amended for some lines, after a claim from one of them was agreed."""
    crew, later, rate = firm.crew(2), firm.later(day), firm.rules.overtime_rate
    request, hours = overtime(firm, day, firm.hire(crew), rate)
    new, lines = rate + firm.rng.randint(2, 5), firm.around(crew.row["Line"])
    sent = firm.send(later, HEAD, firm.text("amendment", lines=lines, hourly=new))
    why = f"'{sent.label}' makes the rate £{new} for the crew, and by 12.3 reaches open claims."
    evidence, bites = [sent, *seen("Crews", crew.row)], firm.rules.reaches_open_claims
    return Case(request, hours * rate, hours * new, bites, why, evidence, later)
