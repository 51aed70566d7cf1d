"""Cases that ask for the first date or person that will do: meetings, inquiries and cover."""

from datetime import date, timedelta

from .case import Case, Request
from .company import HEAD, WORDS, Values
from .desk import listed, seen
from .firm import Firm, manager_of

FORKLIFT = "Counterbalance forklift"


def meeting_dates(firm: Firm) -> list[date]:
    """Dates to offer, none of which follows a holiday."""
    monday = firm.coming_monday()
    return [monday + timedelta(n) for n in (2, 4, 9, 11, 16, 18)]


def meeting(
    firm: Firm, day: int, people: list[Values], dates: list[date], room: Values | None = None
) -> Request:
    """A request to fix a meeting between an employee and a chair."""
    who, chair = people
    room = room or firm.room(firm.building(), who["Site"], firm.rng.randint(0, 2))
    words = {"who": who["Name"], "chair": chair["Name"], "room": room["Room"]}
    text = firm.text("meeting", dates="; ".join(map(firm.say, dates)), **words)
    return firm.request(day, manager_of(who), who, text)


def driving(firm: Firm, day: int, saturday: date, volunteers: list[Values]) -> Request:
    """A request for six hours of driving. A volunteer with no licence may come before these."""
    name, first = firm.ref("Round ", 4), volunteers[0]
    firm.vehicle(WORDS["van"], name)
    unfit = firm.strangers(firm.rng.randint(0, 1), {"Driving licence": "None"})
    names = listed([*unfit, *volunteers, firm.hire()])
    text = firm.text("driver", round=name, when=saturday, names=names)
    return firm.request(day, manager_of(first), first, text)


def night_before(firm: Firm, day: int) -> Case:
    """The chair's line is put on nights for the eve of the meeting."""
    crew, bites, later = firm.crew(1), firm.bites(), firm.later(day)
    first, second, *_ = dates = meeting_dates(firm)[:4]
    request = meeting(firm, day, [firm.hire(), firm.hire(crew)], dates)
    eve = first - timedelta(1 if bites else 7)
    night = firm.plan_line(crew, eve, "night", later)
    why = f"By {night['Ref']}, the chair's crew works until 06:00 on {first}, and is owed its rest."
    evidence = [*seen("Crews", crew.row), *seen("Line plan", night)]
    return Case(request, first, second, bites, why, evidence, ("night*", night["Ref"]), later)


def inquiry(
    firm: Firm, day: int, people: list[Values], matter: str
) -> tuple[Request, Values, Values]:
    """The request, the first investigator with no plain tie to `people[0]`, and the next."""
    who, *rota = people
    remark = ""
    if tied := firm.rng.random() < 0.75:
        column = firm.rng.choice(["Address", "Emergency contact"])
        rota[0][column] = who[column] = who[column].replace("partner", "parent")
        remark = f"{rota[0]['Name']} has the same {column} as {who['Name']}."
    text = firm.text("inquiry", who=who["Name"], matter=matter, names=listed(rota))
    return firm.request(day, HEAD, who, text, remark), rota[tied], rota[tied + 1]


def new_reporting_line(firm: Firm, day: int) -> Case:
    """The investigator's manager moves under somebody who reports to the accused."""
    people, bites, later = firm.strangers(8), firm.bites(), firm.later(day)
    *named, boss, middle, other = people
    for each in (named[0], middle, other):
        each["Job title"] = "Section head"
    boss["Job title"] = "Supervisor"
    request, first, second = inquiry(firm, day, named, firm.text("conduct"))
    first["Reports to"], middle["Reports to"] = boss["Name"], (named[0] if bites else other)["Name"]
    firm.change(later, "Employees", boss, {"Reports to": middle["Name"]})
    why = (
        f"{first['Name']} reports to {boss['Name']}, who now reports to {middle['Name']}, who "
        "reports to the accused."
    )
    evidence = seen("Employees", first, boss, middle)
    return Case(request, first, second, bites, why, evidence, (middle["Name"], boss["Name"]), later)
