"""Makes the firm's people and things, alike for cases and for the routine around them."""

from dataclasses import dataclass
from datetime import date, timedelta
from random import Random

from .company import DOMAIN, MANAGERS, WORDS, Values, name_of
from .desk import Desk

WEEK = "Mon Tue Wed Thu Fri"
FIRST_AID, RADIO = "First aid at work", "Site radio"


@dataclass(frozen=True)
class Crew:
    """A row in Crews, and its people. The first leads it, and is its first aider."""

    row: Values
    people: list[Values]

    def called(self, rng: Random) -> str:
        """How people speak of the crew."""
        return rng.choice([f"the {self.row['Line']} crew", f"{self.people[0]['Name']}'s crew"])


class Firm(Desk):
    """A desk with staff. Nothing ever happens to the `steady` crews, so any case may hire there."""

    def __init__(self, rng: Random, days: int) -> None:
        super().__init__(rng, days)
        self.badges: dict[str, Values] = {}
        self.first_aid: dict[str, Values] = {}
        self._briefings = [self.session(name, self.ago(60, 300)) for name in WORDS["courses"] * 3]
        self._first_aid = [self.session(FIRST_AID, self.ago(60, 300)) for _ in range(5)]
        self.steady = [self.crew(0) for _ in range(10)]

    def crew(self, others: int, days: str = WEEK) -> Crew:
        """A crew on a line of its own, with a leader and this many others."""
        site, line = self.rng.choice([*MANAGERS]), self.numbered("Line")
        crew = Crew(self.add("Crews", self.ref("CR-", 4), site, line, days, "08:00 to 16:30"), [])
        leads = {"Job title": "Team leader", "Reports to": name_of(MANAGERS[site])}
        self.first_aider(self.hire(crew, leads))
        for _ in range(others):
            self.hire(crew)
        return crew

    def hire(self, crew: Crew | None = None, record: Values | None = None) -> Values:
        """A new row in Employees, with a badge and the usual odds and ends."""
        rng, name, crew = self.rng, self.name(), crew or self.rng.choice(self.steady)
        person = self.add("Employees", self.ref("E-"), name)
        person |= {
            "Email": f"{name.lower().replace(' ', '.')}@{DOMAIN}",
            "Job title": self.pick("titles"),
            "Crew": crew.row["Crew"],
            "Site": crew.row["Site"],
            "Reports to": crew.people[0]["Name"] if crew.people else "",
            "Salary": rng.randrange(29010, 52000, 10),
            "Weekly hours": 7.5 * len(crew.row["Days"].split()),
            "Leave left": rng.randint(11, 19),
            "Start date": self.ago(400, 2000),
            "Born": date(1966, 1, 1) + timedelta(rng.randrange(10000)),
            "Address": self.address(),
            "Emergency contact": f"{self.name()} ({self.pick('relations')}), {self.phone()}",
            "Driving licence": rng.choice(
                ["B", "B", "B", "B, C1, Driver CPC", "B (automatic only)"]
            ),
        } | (record or {})
        crew.people.append(person)
        self.badges[person["ID"]] = self.issue(person, "Door badge", 0, self.ref("", 6))
        self.train(person, rng.choice(self._briefings))
        if rng.random() < 0.3:
            self.issue(person, self.pick("furniture"), 0)
        return person

    def specialist(self) -> tuple[Values, str]:
        """The only one of a trade in a new crew, and how people speak of them with no name."""
        crew, title = self.crew(2), self.pick("sole_titles")
        called = f"the {title.lower()} in {crew.called(self.rng)}"
        return self.hire(crew, {"Job title": title}), called

    def strangers(self, number: int, record: Values | None = None) -> list[Values]:
        """New people, each in another crew."""
        return [self.hire(crew, record) for crew in self.rng.sample(self.steady, number)]

    def badge(self, person: Values) -> str:
        """The number by which the logs know somebody."""
        return str(self.badges[person["ID"]]["Serial"])

    def address(self) -> str:
        """A home that nobody else has."""
        street, number = self.ref(f"{self.pick('streets')}, {self.pick('towns')}#", 2).split("#")
        return f"{number} {street}"

    def phone(self) -> str:
        """A number that nobody else has."""
        return self.ref("07700 9", 5)

    def issue(self, person: Values, item: str, value: int, serial: str = "") -> Values:
        """A row in Equipment, held since last year or since the person started."""
        cells = item, serial, person["ID"], value, max(self.ago(75, 125), person["Start date"])
        return self.add("Equipment", self.ref("EQ-"), *cells)

    def pass_on(self, thing: Values, holder: Values, last: date) -> Values:
        """The earlier row of a thing that somebody else held until `last`."""
        thing["From"] = last + timedelta(1)
        before = self.issue(holder, thing["Item"], thing["Value"], thing["Serial"])
        before["To"] = last
        return before

    def hire_car(self, person: Values, town: str, day: int) -> Values:
        """A car that the firm hires for one trip."""
        cells = f"Hire car for the call at {town}", "", person["ID"], 0, *[self.date_of(day)] * 2
        return self.add("Equipment", self.ref("EQ-"), *cells, day=day + 1)

    def session(self, course: str, when: date, provider: str = "") -> Values:
        """A sitting of a course, which is in-house unless it has a provider."""
        status = "Held" if when < self.date_of(0) else "Planned"
        venue = self.pick("venues") if provider else "On site"
        return self.add(
            "Sessions", self.ref("S-"), course, when, provider or "In-house", venue, status
        )

    def train(self, person: Values, session: Values, until: date | None = None) -> Values:
        """A place on a session, and the certificate if it has been held."""
        if session["Status"].startswith("Held"):
            until = until or session["Date"] + timedelta(1095)
        return self.add("Training", self.ref("TR-"), person["ID"], session["Ref"], until)

    def train_crew(self, crew: Crew, session: Values) -> Values:
        """Places for a whole crew."""
        return self.train({"ID": f"All of {crew.row['Crew']}"}, session)

    def teach(self, person: Values, when: date) -> Values:
        """A sitting away from our sites, which one of the staff gives."""
        return self.session(self.pick("courses"), when, f"In-house, given by {person['Name']}")

    def take_building(self, room: Values, when: date) -> Values:
        """A sitting that needs the whole of a room's building."""
        session = self.session(self.pick("courses"), when)
        session["Venue"] = f"{room['Building']}, every room, all day"
        return session

    def certify(
        self, person: Values, course: str, until: date | None = None, provider: str = ""
    ) -> Values:
        """A certificate from a session of its own. Gives the session."""
        when = until - timedelta(1095) if until else self.ago(40, 300)
        session = self.session(course, when, provider)
        self.train(person, session, until)
        return session

    def first_aider(self, person: Values) -> Values:
        """A first aid certificate that outlasts the job."""
        self.first_aid[person["ID"]] = self.train(person, self.rng.choice(self._first_aid))
        return self.first_aid[person["ID"]]

    def book_leave(self, person: Values, first: date, days: int, day: int = 0) -> Values:
        """Leave that needs no decision."""
        last = first + timedelta(days - 1)
        return self.add("Leave", self.ref("LV-"), person["ID"], first, last, day=day)

    def plan_line(
        self, crew: Crew, when: date, how: str, day: int = 0, alone: bool = True
    ) -> Values:
        """A `night`, `stop` or `usual` day for a line, `alone` or with its neighbours."""
        lines = crew.row["Line"] if alone else self.around(crew.row["Line"])
        return self.add(
            "Line plan", self.ref("LP-"), lines, when, WORDS[how], self.pick("reasons"), day=day
        )

    def room(self, site: str) -> Values:
        """A meeting room in a building of its own."""
        cells = site, self.numbered("Unit"), self.rng.randint(0, 2), self.pick("room_features")
        return self.add("Rooms", self.ref("Room ", 4), *cells)

    def supplier(self) -> Values:
        """A small firm that we buy from."""
        name = f"{self.name()} {self.pick('trades')}"
        return self.add("Suppliers", name, self.name(), self.phone(), "Approved")

    def pay(self, person: Values, when: date, item: str, amount: float, day: int = 0) -> Values:
        """A row in Payroll."""
        cells = person["ID"], when, item, round(amount, 2)
        return self.add("Payroll", self.ref("PY-"), *cells, day=day)

    def advance(self, person: Values, left: int, earlier: int = 0) -> list[Values]:
        """An advance and its part recovery, some weeks ago or that many working days `earlier`."""
        repaid = self.rng.randrange(60, 200, 20)
        given, docked = self.ago(earlier + 50, earlier + 62), self.ago(earlier + 10, earlier + 25)
        return [
            self.pay(person, given, "Advance on salary", left + repaid),
            self.pay(person, docked, "Advance, part recovered", -repaid),
        ]

    def return_unpaid(self, paid: Values) -> Values:
        """A payment comes back from the bank, and is booked to nobody."""
        item = f"{paid['Ref']} returned unpaid by the bank, to be claimed again"
        return self.pay({"ID": "Suspense"}, paid["Date"] + timedelta(4), item, -paid["Amount"])

    def receive(self, person: Values, pounds: int) -> Values:
        """Money towards an advance, under the name that the sender's bank gives."""
        payer = ", ".join(reversed(person["Name"].upper().split()))
        return self.pay({"ID": payer}, self.ago(3, 9), "Advance, part repaid by transfer", -pounds)

    def pay_driver(
        self, driver: Values, passenger: Values, town: str, day: int, pounds: float
    ) -> Values:
        """Mileage for a trip that two people made in one car."""
        when = self.say(self.date_of(day))
        item = f"Mileage, {town}, {when}, with {passenger['ID']} as passenger"
        return self.pay(driver, self.date_of(day + 1), item, pounds, day + 1)

    def customer_job(self, crew: Crew, when: date, where: str, day: int = 0) -> Values:
        """A visit that a crew owes a customer."""
        cells = crew.row["Crew"], when, self.pick("customer_work"), where
        return self.add("Customer jobs", self.ref("CJ-"), *cells, day=day)

    def ended(self, person: Values, first: date, last: date, pension: str = "") -> Values:
        """A row in Ended contracts, under a number of its own unless the person has an `ID`."""
        number, pension = person.get("ID") or self.ref("E-"), pension or self.ref("PN", 6)
        cells = number, person["Name"], person["Born"], pension, first, last
        return self.add("Ended contracts", self.ref("EC-"), *cells)

    def renew_contract(self, person: Values, when: date) -> Values:
        """The person's contract began in this week. Gives the one that ended the Friday before."""
        person["Start date"] = monday = when - timedelta(when.weekday())
        return self.ended(person | {"ID": None}, self.ago(500, 900), monday - timedelta(3))

    def _in_and_out(self) -> tuple[str, str]:
        return f"07:{self.rng.randint(50, 59)}", f"16:{self.rng.randint(30, 39)}"

    def clock(self, person: Values, away: int | None = None) -> dict[int, Values]:
        """A row for every working day, entered the next morning. That for `away` has no times."""
        rows = {}
        for day in range(-22, self.days - 1):
            times = self._in_and_out()
            cells = self.date_of(day), self.badge(person), *(() if day == away else times)
            rows[day] = self.add("Clockings", self.ref("CK-", 6), *cells, day=day + 1)
        return rows

    def clock_saturday(self, person: Values, weeks: int) -> Values:
        """A whole day's work on a Saturday, some weeks before the job."""
        saturday = self.date_of(0) - timedelta(self.date_of(0).weekday() - 5 + 7 * weeks)
        times = self._in_and_out()
        return self.add("Clockings", self.ref("CK-", 6), saturday, self.badge(person), *times)

    def handset(self, person: Values, item: str = "Duty phone") -> Values:
        """Something on which a person can be called out."""
        return self.issue(person, item, 0, self.ref("H", 6))

    def call_out(self, handset: Values, minutes: int, day: int) -> Values:
        """Work on the evening before `day`. Radios used to be logged by their tags."""
        key = "Tag" if handset["Item"] == RADIO and day < -36 else "Serial"
        start = f"{self.rng.randint(17, 18)}:{self.rng.randrange(60):02}"
        cells = self.date_of(day - 1), start, handset[key], minutes
        return self.add("Call-outs", self.ref("CO-"), *cells, day=day)

    def candidate(self, agency: str) -> Values:
        """Somebody whom an agency has put forward."""
        return self.add("Candidates", self.ref("C-"), self.name(), agency)

    def post(self, candidate: Values, item: str, day: int) -> Values:
        """Papers for a candidate reach their agency on `day`, as the next morning's book shows."""
        cells = self.date_of(day), candidate["Agency"], candidate["ID"], item
        return self.add("Post book", self.ref("PB-"), *cells, day=day + 1)

    def warn(self, person: Values, given: date, days: int) -> Values:
        """A row in Warnings."""
        return self.add("Warnings", self.ref("WN-"), person["ID"], given, days)

    def budget(self, crews: list[Crew], pounds: int) -> Values:
        """What some crews have between them for rises."""
        names = ", ".join(sorted(crew.row["Crew"] for crew in crews))
        return self.add("Budgets", self.ref("BU-"), names, pounds)

    def mailing_list(self, members: list[str]) -> Values:
        """An address that reaches these addresses."""
        address = self.ref(self.rng.choice(["project-", "costing-", "forum-"]), 4) + f"@{DOMAIN}"
        return self.add("Mailing lists", address, ", ".join(sorted(members)))


def manager_of(person: Values) -> str:
    """The user key of somebody's site manager."""
    return MANAGERS[person["Site"]]
