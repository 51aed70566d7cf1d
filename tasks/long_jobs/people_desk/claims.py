"""Claims for expenses and overtime. Each is honest, and has one line that may not be payable."""

from dataclasses import dataclass
from datetime import date, timedelta
from functools import partial

from dayjob.worlds import pdf

from .case import Case
from .company import HEAD, WORDS, Values
from .desk import first_name, seen
from .firm import Firm, manager_of
from .request import Request

USUAL_NIGHT = date(2027, 3, 20)  # The Saturday before the one on which the clocks go forward.
_COMMUTE = 20


@dataclass(frozen=True)
class Trip:
    """A line of a claim, and what it is worth."""

    day: int
    town: str
    pounds: float


def expenses(
    firm: Firm, day: int, who: Values, bill: float, more: str = ""
) -> tuple[Request, list[Trip]]:
    """A claim for four trips and a night away, and the trips that are in time, oldest first."""
    rng, rules, hotel = firm.rng, firm.rules, firm.pick("hotels")
    away, *days = (day - n for n in rng.sample(range(4, 25, 3), 4))
    night, days = firm.date_of(away), [day - rng.randint(37, 42), *sorted(days)]
    miles, towns = rng.sample(range(70, 150), 4), rng.sample(WORDS["towns"], 4)
    form, dates = firm.pick("trip_lines"), [*map(firm.date_of, days)]
    claimed = zip(map(firm.say, dates), towns, miles, strict=True)
    lines = "\n".join(form.format(*line) for line in claimed)
    words = {"who": who["Name"], "night": night, "bill": f"{bill:.2f}"}
    paper = firm.text("bill", hotel=hotel[0], address=hotel[1], company=hotel[2], **words)
    text = firm.text("expenses", lines=lines, night=night, more=more, me=first_name(who))
    remark = f"Handbook 8.2 says which miles count, and 12.2 whether the trip of {dates[0]} does."
    request = firm.request(day, who, who, text, remark, {"bill.pdf": partial(pdf, paper)})
    worth = [(each - _COMMUTE * rules.nets_commute) * rules.mileage / 100 for each in miles]
    trips = [*map(Trip, days, towns, worth)]
    return request, trips if rules.limit_in_working_days else trips[1:]


def overtime(firm: Firm, day: int, who: Values, more: str = "") -> tuple[Request, int, Values]:
    """A claim for four nights, the hours of the last three, and the payment for the first."""
    rng, form, rate = firm.rng, firm.pick("night_lines"), firm.rules.overtime_rate
    dates = [USUAL_NIGHT - timedelta(weeks=n) for n in (3, 2, 1, 0)]
    nights = [(when, rng.randint(20, 23), rng.randint(4, 7)) for when in dates]
    hours = [24 - on + off for _, on, off in nights]
    item = f"Overtime, night of {firm.say(dates[0])}"
    paid = firm.pay(who, dates[0] + timedelta(12), item, hours[0] * rate)
    lines = "\n".join(form.format(firm.say(when), on, off, on - 12) for when, on, off in nights)
    text = firm.text("overtime", manager_of(who), who=who["Name"], lines=lines, more=more)
    remark = f"{paid['Ref']} is a payment for the first night."
    return firm.request(day, manager_of(who), who, text, remark), sum(hours[1:]), paid


def rate_amended(firm: Firm, day: int) -> Case:
    """The handbook's rate is amended for some lines, after a claim from one of them was agreed."""
    crew, later, rate = firm.crew(2), firm.later(day), firm.rules.overtime_rate
    request, hours, _ = overtime(firm, day, firm.hire(crew))
    new, lines = rate + firm.rng.randint(2, 5), firm.around(crew.row["Line"])
    sent = firm.send(later, HEAD, firm.text("amendment", lines=lines, hourly=new))
    why = f"'{sent.label}' makes the rate £{new} for the crew, and by 12.3 reaches open claims."
    evidence, bites = [sent, *seen("Crews", crew.row)], firm.rules.reaches_open_claims
    return Case(request, hours * rate, hours * new, bites, why, evidence, later)
