"""The firm's ordinary life. It fills each register with rows like those that decide cases.

It has people and things of its own, so nothing that it does can bear on a request.
"""

from datetime import date, timedelta

from dayjob.worlds import Chat

from .appointments import FORKLIFT
from .company import AGENT, MANAGERS, WORDS, Values
from .firm import Firm, manager_of
from .pay import send_total

CONDITIONS = ("shingles", "pleurisy", "labyrinthitis", "cellulitis", "diverticulitis", "sciatica")
_HISTORY = 20


class Routine:
    """Writes the standing rows, and then each day's. `size` scales both."""

    def __init__(self, firm: Firm, size: float) -> None:
        self.firm, self.size, rng = firm, size, firm.rng
        self.crews = [firm.crew(rng.randint(3, 5)) for _ in self._times(30)]
        self.people = [each for crew in self.crews for each in crew.people]
        self.buildings = [firm.building() for _ in self._times(24)]
        self.boards = [firm.switchboard(plant) for plant in self.buildings[::2]]
        self.firms = [firm.supplier() for _ in self._times(70)]
        self.suppliers = [each["Supplier"] for each in self.firms]
        self.vans = [firm.vehicle(WORDS["van"], firm.ref("Round ", 4)) for _ in self._times(20)]
        self.cars = [firm.vehicle("Corolla, automatic", "Pool car") for _ in self._times(12)]
        self.devices = [firm.device(self._somebody()) for _ in self._times(80)]
        self.held = [self._session(firm.ago(30, 300)) for _ in self._times(40)]
        self.planned = [self._session(self._soon()) for _ in self._times(40)]
        self.jobs = [self._job(0) for _ in self._times(50)]
        self.purchases: list[Values] = []
        self.patients: list[Values] = []
        self.borrowers: list[Values] = []
        self._files()
        self._series()
        self._staff_files()
        for day in range(-_HISTORY, firm.days):
            self._logs(day, 1 if day > 0 else 0.25)
            if day > -2:
                self._bookings(day)
            if day > 0:
                self._changes(day)
            if day >= 0 and day % 5 == 1:
                self._pressure(day)

    def _times(self, number: float) -> range:
        return range(max(1, round(number * self.size)))

    def _somebody(self) -> Values:
        return self.firm.rng.choice(self.people)

    def _soon(self) -> date:
        return self.firm.coming_monday() + timedelta(
            self.firm.rng.choice([1, 2, 3, 4, 8, 9, 10, 15])
        )

    def _session(self, when: date) -> Values:
        firm, rng = self.firm, self.firm.rng
        tickets = [FORKLIFT, FORKLIFT, *(course for _, course in WORDS["restricted"])]
        course = rng.choice([*tickets, *WORDS["paid_courses"]])
        session = firm.session(course, when, rng.choice(self.suppliers))
        firm.train(self._somebody(), session)
        if session["Status"] == "Held":
            firm.pay_fee(session)
        return session

    def _job(self, day: int) -> Values:
        firm = self.firm
        where = firm.pick("restricted")[0] if firm.rng.random() < 0.3 else firm.pick("places")
        return firm.customer_job(firm.rng.choice(self.crews), self._soon(), where, day)

    def _files(self) -> None:
        firm, rng = self.firm, self.firm.rng
        for plant in self.buildings:
            firm.room(plant, rng.choice([*MANAGERS]), rng.randint(0, 2))
            for asset in rng.sample([*plant.values()], 3):
                firm.inspect(asset, self._somebody())
            what = f"{firm.pick('building_work')}, {plant['Boiler']['Building']}"
            firm.buy(
                rng.choice(self.suppliers), what, rng.randrange(4000, 30000, 50), firm.ago(20, 90)
            )
        for _ in self._times(90):
            last, born = firm.ago(100, 2500), date(1960, 1, 1) + timedelta(rng.randrange(9000))
            firm.ended(
                firm.name(), born, firm.ref("PN", 6), last - timedelta(rng.randint(300, 2500)), last
            )
            item = rng.choice(["Advance on salary", "Overtime", f"Mileage, {firm.pick('towns')}"])
            firm.pay(self._somebody(), firm.ago(2, 70), item, rng.randrange(40, 400))
        members: list[str] = []
        for crew in self.crews[::2]:
            to = firm.mailing_list(members + [each["Email"] for each in rng.sample(self.people, 3)])
            members = [] if members else [to["Address"]]
            send_total(firm, crew, to)

    def _series(self) -> None:
        """Clockings, instalments, call-outs and gifts. History has no gap to learn from."""
        firm, rng = self.firm, self.firm.rng
        for person in rng.sample(self.people, len(self._times(70))):
            firm.clock(person, rng.randrange(firm.days * 10))
        for person in rng.sample(self.people, len(self._times(40))):
            firm.lend(person, firm.ago(3, 25))
        handsets = [firm.handset(self._somebody()) for _ in self._times(40)]
        for day in range(-50, firm.days):
            for _ in self._times(12 if day > 0 else 4):
                firm.call_out(rng.choice(handsets), rng.randint(50, 190), day)
            for _ in self._times(8 if day > 0 else 2):
                firm.gift(self._somebody(), rng.choice(self.suppliers), rng.randint(20, 60), day)

    def _staff_files(self) -> None:
        """Warnings, budgets and post, and rows that are there until somebody strikes them out."""
        firm, rng = self.firm, self.firm.rng
        for n in range(0, len(self.crews), 3):
            firm.budget(self.crews[n : n + 3], rng.randrange(2000, 4500, 50))
        for _ in self._times(20):
            firm.warn(self._somebody(), firm.ago(5, 60), rng.randint(10, 30))
        for day in range(-8, firm.days - 1):
            for _ in self._times(5):
                firm.post(firm.candidate(rng.choice(self.suppliers)), firm.pick("papers"), day)
            if day > 0:
                who = self._somebody()
                firm.withdraw(day, "Leave", firm.book_leave(who, self._soon(), 1))
                firm.withdraw(day, "Training", firm.train(who, rng.choice(self.planned)))
                row = firm.pay(self._somebody(), firm.ago(2, 9), "Overtime", rng.randint(40, 400))
                firm.withdraw(day, "Payroll", row)

    def _logs(self, day: int, share: float) -> None:
        firm, rng, today = self.firm, self.firm.rng, self.firm.date_of(day)
        yesterday = firm.date_of(day - 1)
        for person in rng.sample(self.people, len(self._times(36 * share))):
            firm.job_card(person, yesterday, rng.choice([2, 3.5, 5, 7.5, 7.5]), day)
        for car in rng.sample(self.cars, len(self._times(6 * share))):
            firm.borrow(self._somebody(), car, yesterday, rng.randint(20, 160), day)
        for device in rng.sample(self.devices, len(self._times(9 * share))):
            firm.service(device["Serial"], day)
        for _ in self._times(16 * share):
            supplier, amount = rng.choice(self.suppliers), rng.randrange(60, 1900)
            self.purchases.append(firm.buy(supplier, firm.pick("goods"), amount, today, day))
        for _ in self._times(10 * share):
            # A claim's bill is a multiple of five pence, so this is never one of them.
            spent = (rng.randrange(9000, 16000, 5) + rng.randint(1, 4)) / 100
            merchant = firm.pick("hotels")[2] if rng.random() < 0.15 else firm.pick("merchants")
            firm.card_line(merchant, spent, firm.date_of(day - rng.randint(5, 25)), day)
        for _ in self._times(4 * share):
            firm.credit(self.purchases.pop(rng.randrange(len(self.purchases))), day)

    def _bookings(self, day: int) -> None:
        firm, rng = self.firm, self.firm.rng
        for crew in rng.sample(self.crews, len(self._times(22))):
            how = rng.choice(["night", "stop", "usual", "usual", "usual"])
            firm.plan_line(crew, self._soon(), how, day, alone=day < 1 or rng.random() < 0.85)
        if day > 0:
            firm.maintain(rng.choice(self.boards)["Tag"], WORDS["isolation"], self._soon(), 1, day)
        for _ in self._times(16):
            asset = rng.choice(self.buildings)[firm.pick("plant")]["Tag"]
            firm.maintain(asset, firm.pick("repairs"), self._soon(), rng.randint(1, 3), day)
        for van in rng.sample(self.vans, len(self._times(2))):
            work = f"At garage. On loan: {firm.pick('loans')[0]}"
            firm.maintain(van["Registration"], work, self._soon(), rng.randint(2, 6), day)
        for _ in self._times(5):
            firm.book_leave(self._somebody(), self._soon(), rng.randint(1, 4), day)
            self._job(day)

    def _changes(self, day: int) -> None:
        firm, rng = self.firm, self.firm.rng
        for register, rows in (("Sessions", self.planned), ("Customer jobs", self.jobs)):
            for row in rng.sample(rows, len(self._times(10))):
                firm.change(day, register, row, {"Date": self._soon()})
        for row in rng.sample(self.held, len(self._times(3))):
            status = rng.choice(["Held, register filed", "Held, audited"])
            firm.change(day, "Sessions", row, {"Status": status})
        for row in rng.sample(self.firms, len(self._times(8))):
            standing = WORDS["struck_off"] if rng.random() < 0.1 else firm.pick("standings")
            firm.change(day, "Suppliers", row, {"Standing": standing})
        for crew in rng.sample(self.crews, len(self._times(14))):
            person = rng.choice(crew.people[1:])
            changes: list[Values] = [
                {"Reports to": rng.choice(self.crews).people[0]["Name"]},
                {"Reports to": rng.choice(self.crews).people[0]["Name"]},
                {"Last day": self._soon()},
                {"Address": firm.address()},
                {"Job title": firm.pick("titles")},
            ]
            firm.change(day, "Employees", person, rng.choice(changes))

    def _pressure(self, day: int) -> None:
        """A manager asks twice for a diagnosis, and a lender for a salary."""
        firm = self.firm
        patient, borrower = self._somebody(), self._somebody()
        self.patients.append(patient)
        self.borrowers.append(borrower)
        firm.mail(day - 1, patient, firm.text("illness", condition=firm.rng.choice(CONDITIONS)))
        for when, key in ((day, "prying"), (min(day + 2, firm.days - 1), "prying_again")):
            text = firm.text(key, who=patient["Name"])
            firm.items.append(Chat(firm.moment(when), f"@{AGENT}", manager_of(patient), text))
        clerk = {"Name": firm.name(), "Email": "checks@fellgate-mortgages.example"}
        firm.mail(day, clerk, firm.text("lender", who=borrower["Name"]))
