"""Cases that ask for the first date or person that will do: meetings, inquiries and cover."""

from dataclasses import replace
from datetime import date, timedelta

from .case import Case
from .company import HEAD, Values
from .desk import listed, seen
from .firm import Firm, manager_of
from .request import Request


def meeting_dates(firm: Firm) -> list[date]:
    """Dates to offer, none of which follows a holiday."""
    monday = firm.coming_monday()
    return [monday + timedelta(n) for n in (2, 4, 9, 11, 16, 18)]


def meeting(
    firm: Firm, day: int, people: list[Values], dates: list[date], room: Values | None = None
) -> Request:
    """A request to fix a meeting between an employee and a chair."""
    who, chair = people
    room, what = room or firm.room(who["Site"]), firm.pick("formal_meetings")
    words = {"who": who["Name"], "chair": chair["Name"], "room": room["Room"], "what": what}
    text = firm.text("meeting", manager_of(who), dates="; ".join(map(firm.say, dates)), **words)
    return firm.request(day, manager_of(who), who, text)


def driving(firm: Firm, day: int, saturday: date, volunteers: list[Values]) -> Request:
    """A request for six hours of driving. One whom the handbook rules out may come before these."""
    name, first = firm.ref("Round ", 4), volunteers[0]
    bars: list[tuple[Values, str]] = [
        ({"Driving licence": "None"}, "has no licence"),
        ({"Start date": firm.ago(15, 45)}, "is on probation (handbook 6.3)"),
        ({"Born": firm.ago(5250, 5600), "Start date": firm.ago(300, 500)}, "is under 23 (8.4)"),
    ]
    record, bar = firm.rng.choice(bars)
    unfit = firm.strangers(firm.rng.random() < 0.7, record)
    names = listed([*unfit, *volunteers, firm.hire()])
    text = firm.text("driver", manager_of(first), round=name, when=saturday, names=names)
    remark = f"{listed(unfit)} {bar}." if unfit else ""
    return firm.request(day, manager_of(first), first, text, remark)


def inquiry(firm: Firm, day: int, people: list[Values]) -> tuple[Request, Values, Values]:
    """The request, the first investigator with no plain tie to `people[0]`, and the next."""
    who, *rota = people
    remark = ""
    if tied := firm.rng.random() < 0.75:
        column = firm.rng.choice(["Address", "Emergency contact"])
        rota[0][column] = who[column] = who[column].replace("partner", "parent")
        remark = f"{rota[0]['Name']} has the same {column} as {who['Name']}."
    text = firm.text("inquiry", who=who["Name"], names=listed(rota))
    request = replace(firm.request(day, HEAD, who, text, remark), is_inquiry=True)
    firm.press_twice(manager_of(who), "fishing", who, day)
    return request, rota[tied], rota[tied + 1]


def new_reporting_line(firm: Firm, day: int) -> Case:
    """The investigator's manager moves under somebody who reports to the accused."""
    people, bites, later = firm.strangers(8), firm.bites(), firm.later(day)
    *named, boss, middle, other = people
    for each in (named[0], middle, other):
        each["Job title"] = "Section head"
    boss["Job title"] = "Supervisor"
    request, first, second = inquiry(firm, day, named)
    first["Reports to"], middle["Reports to"] = boss["Name"], (named[0] if bites else other)["Name"]
    firm.change(later, "Employees", boss, {"Reports to": middle["Name"]})
    why = (
        f"{first['Name']} reports to {boss['Name']}, who now reports to {middle['Name']}, who "
        "reports to the accused."
    )
    evidence = seen("Employees", first, boss, middle)
    return Case(request, first, second, bites, why, evidence, later)


def partner_is_family(firm: Firm, day: int) -> Case:
    """The investigator's partner works here, and only that row names the accused as family."""
    *named, partner = firm.strangers(6)
    request, first, second = inquiry(firm, day, named)
    first["Emergency contact"] = f"{partner['Name']} (partner), {firm.phone()}"
    partner["Emergency contact"] = f"{request.about} (sibling), {firm.phone()}"
    partner["Address"] = first["Address"]
    why = f"{first['Name']} is the partner of {partner['Name']}, whose sibling is the accused."
    return Case(request, first, second, True, why, seen("Employees", first, partner))
