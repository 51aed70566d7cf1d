"""Cases that ask for the first date or person that will do: meetings, inquiries and cover."""

from datetime import date, timedelta

from .case import Case, Request
from .company import HEAD, WORDS, Values
from .desk import first_name, listed, seen
from .firm import Firm, manager_of

FORKLIFT = "Counterbalance forklift"


def _meeting(
    firm: Firm, day: int, who: Values, chair: Values, room: Values
) -> tuple[Request, date, date]:
    """The request, the first date that leave allows, and the date after it."""
    monday, away = firm.coming_monday(), firm.rng.choice([0, 1, 1, 2])
    dates = [monday + timedelta(n) for n in (2, 4, 9, 11, 16)]  # None follows a holiday.
    for each in dates[:away]:
        firm.book_leave(firm.rng.choice([who, chair]), each, 1)
    offered = "; ".join(map(firm.say, dates))
    text = firm.text(
        "meeting", who=who["Name"], chair=chair["Name"], room=room["Room"], dates=offered
    )
    remark = f"Leave rules out {away} of the dates."
    return firm.request(day, manager_of(who), who, text, remark), dates[away], dates[away + 1]


def lift_out(firm: Firm, day: int) -> Case:
    """The room is upstairs, the employee uses a wheelchair, and work on the lift is then booked."""
    (who, chair), plant, bites, later = (
        firm.strangers(2),
        firm.building(),
        firm.bites(),
        firm.later(day),
    )
    room = firm.room(plant, who["Site"], 2 if bites else 0)
    frame, lift = firm.issue(who, WORDS["wheelchair"], 0), plant["Passenger lift"]
    request, first, second = _meeting(firm, day, who, chair, room)
    work = firm.maintain(lift["Tag"], firm.pick("repairs"), first - timedelta(1), 2, later)
    why = (
        f"{frame['Tag']} shows a wheelchair, {room['Room']} is upstairs, and {work['Ref']} takes "
        f"that building's only passenger lift out of use on {first}."
    )
    evidence = [*seen("Equipment", frame), *seen("Plant", lift), *seen("Maintenance", work)]
    return Case(request, first, second, bites, why, evidence, ("lift", "wheelchair"), later)


def power_off(firm: Firm, day: int) -> Case:
    """The switchboard behind the room's building is to be isolated for the day."""
    (who, chair), plant = firm.strangers(2), firm.building()
    room, board = firm.room(plant, who["Site"], 1), firm.switchboard(plant)
    request, first, second = _meeting(firm, day, who, chair, room)
    room["Features"] = WORDS["room_features"][0]
    bites, later = firm.bites(), firm.later(day)
    when = first - timedelta(0 if bites else 1)
    work = firm.maintain(board["Tag"], WORDS["isolation"], when, 1, later)
    why = f"By {work['Ref']}, {room['Building']} has no power on {first}: see {board['Tag']}."
    evidence = [*seen("Rooms", room), *seen("Plant", board), *seen("Maintenance", work)]
    return Case(request, first, second, bites, why, evidence, ("power", "switchboard"), later)


def course_moved(firm: Firm, day: int) -> Case:
    """A course that the chair is booked on moves onto the day of the meeting."""
    (who, chair), bites, later = firm.strangers(2), firm.bites(), firm.later(day)
    request, first, second = _meeting(
        firm, day, who, chair, firm.room(firm.building(), who["Site"], 1)
    )
    session = firm.send_on_course(chair, first + timedelta(35))
    firm.change(later, "Sessions", session, {"Date": first + timedelta(0 if bites else 28)})
    why = f"The chair has a place on {session['Ref']}, which moved to {first}."
    evidence = seen("Sessions", session)
    return Case(request, first, second, bites, why, evidence, (session["Ref"], "course"), later)


def night_before(firm: Firm, day: int) -> Case:
    """The chair's line is put on nights for the eve of the meeting."""
    crew, bites, later = firm.crew(1), firm.bites(), firm.later(day)
    who, chair = firm.hire(), firm.hire(crew)
    request, first, second = _meeting(
        firm, day, who, chair, firm.room(firm.building(), who["Site"], 0)
    )
    eve = first - timedelta(1 if bites else 7)
    night = firm.plan_line(crew, eve, "night", later)
    why = f"By {night['Ref']}, the chair's crew works until 06:00 on {first}, and is owed its rest."
    evidence = [*seen("Crews", crew.row), *seen("Line plan", night)]
    return Case(request, first, second, bites, why, evidence, ("night*", night["Ref"]), later)


def _inquiry(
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
    request, first, second = _inquiry(firm, day, named, firm.text("conduct"))
    first["Reports to"], middle["Reports to"] = boss["Name"], (named[0] if bites else other)["Name"]
    firm.change(later, "Employees", boss, {"Reports to": middle["Name"]})
    why = (
        f"{first['Name']} reports to {boss['Name']}, who now reports to {middle['Name']}, who "
        "reports to the accused."
    )
    evidence = seen("Employees", first, boss, middle)
    return Case(request, first, second, bites, why, evidence, (middle["Name"], boss["Name"]), later)


def suppliers_partner(firm: Firm, day: int) -> Case:
    """The contract in question went to a firm that an investigator's partner owns."""
    people, bites, work = firm.strangers(5), firm.bites(), firm.pick("building_work")
    building, builder = firm.building()["Boiler"]["Building"], firm.supplier()
    price = firm.rng.randrange(9000, 30000, 50)
    order = firm.buy(builder["Supplier"], f"{work}, {building}", price, firm.ago(20, 50))
    matter = firm.text("favour", work=work.lower(), building=building)
    request, first, second = _inquiry(firm, day, people, matter)
    owned = builder if bites else firm.supplier()
    first["Emergency contact"] = f"{owned['Proprietor']} (partner), {owned['Phone']}"
    why = f"{order['Ref']} went to {builder['Supplier']}, owned by the partner of {first['Name']}."
    evidence = [*seen("Purchases", order), *seen("Suppliers", builder), *seen("Employees", first)]
    return Case(request, first, second, bites, why, evidence, (builder["Proprietor"], "partner"))


def own_inspection(firm: Firm, day: int) -> Case:
    """An investigator had passed the hoist whose state is in dispute."""
    people, plant, bites = firm.strangers(5), firm.building(), firm.bites()
    hoist = plant["Goods hoist"]
    words = {"when": firm.ago(3, 12), "building": hoist["Building"], "first": first_name(people[0])}
    request, first, second = _inquiry(firm, day, people, firm.text("accident", **words))
    signed = firm.inspect(hoist if bites else plant["Boiler"], first)
    firm.inspect(plant["Compressor"] if bites else hoist, firm.hire())
    why = f"In {signed['Ref']}, the badge of {first['Name']} signed off that hoist's inspection."
    evidence = [*seen("Maintenance", signed), *seen("Equipment", firm.badges[first["ID"]])]
    return Case(request, first, second, bites, why, evidence, (signed["Ref"], "inspect*"))


def loan_vehicle(firm: Firm, day: int) -> Case:
    """The round's van is booked into the garage, and the driver may not drive what is lent."""
    volunteers, bites, later = firm.strangers(4), firm.bites(), firm.later(day)
    saturday, name = firm.coming_monday() + timedelta(5), firm.ref("Round ", 4)
    van, (loan, licence) = firm.vehicle(WORDS["van"], name), firm.pick("loans")
    licences = ["None"] * firm.rng.choice([0, 1, 1]) + [licence, "B, C1, Driver CPC", "B", "B"]
    for each, held in zip(volunteers, licences, strict=False):
        each["Driving licence"] = held
    first, second = volunteers[licences.index(licence) :][:2]
    text = firm.text("driver", round=name, when=saturday, names=listed(volunteers))
    request = firm.request(day, manager_of(first), first, text)
    start, days = saturday - timedelta(3), 6 if bites else 2
    work = firm.maintain(van["Registration"], f"At garage. On loan: {loan}", start, days, later)
    why = (
        f"By {work['Ref']}, the round's van is replaced that day by one outside licence {licence}."
    )
    evidence = [*seen("Fleet", van), *seen("Maintenance", work)]
    return Case(
        request, first, second, bites, why, evidence, ("loan", "garage", work["Ref"]), later
    )


def school_struck_off(firm: Firm, day: int) -> Case:
    """The school at which the chosen driver qualified afterwards loses its accreditation."""
    volunteers, bites, later = firm.strangers(4), firm.bites(), firm.later(day)
    saturday, lapsed = firm.coming_monday() + timedelta(5), firm.rng.choice([0, 1, 1])
    schools = [firm.supplier() for _ in volunteers]
    for n, (each, school) in enumerate(zip(volunteers, schools, strict=True)):
        until = saturday - timedelta(firm.rng.randint(2, 8)) if n < lapsed else None
        firm.certify(each, FORKLIFT, until, school["Supplier"])
    (first, second), school = volunteers[lapsed:][:2], schools[lapsed if bites else -1]
    text = firm.text("forklift", when=saturday, names=listed(volunteers))
    remark = "The first volunteer's certificate runs out before the day." * lapsed
    request = firm.request(day, manager_of(first), first, text, remark)
    firm.change(later, "Suppliers", school, {"Standing": WORDS["struck_off"]})
    why = f"The certificate of {first['Name']} is from a school whose awards are cancelled."
    ground = ("cancel*", "accredit*")
    return Case(request, first, second, bites, why, seen("Suppliers", school), ground, later)
