"""The firm's ordinary life. It fills the office with rows and words like those that decide cases.

It has people and things of its own, so nothing that it does can bear on a request.
"""

from datetime import date, timedelta

from .company import COMPANY, MANAGERS, PAYROLL_OFFICER, WORDS, Values
from .confidence import ask_salary
from .firm import RADIO, Firm, manager_of
from .history import file_away
from .pay import send_total

_TALK_WORDS = 215  # The least that is said at the start of a day.


class Routine:
    """Writes the standing rows, and then each day's. `size` scales both."""

    def __init__(self, firm: Firm, size: float) -> None:
        self.firm, self.size, rng = firm, size, firm.rng
        self.crews = [firm.crew(rng.randint(3, 5)) for _ in self._times(30)]
        self.people = [each for crew in self.crews for each in crew.people]
        self.rooms = [firm.room(rng.choice([*MANAGERS])) for _ in self._times(24)]
        self.firms = [firm.supplier() for _ in self._times(70)]
        self.suppliers = [each["Supplier"] for each in self.firms]
        self.held = [self._session(firm.ago(30, 300)) for _ in self._times(40)]
        self.planned = [self._session(self._soon()) for _ in self._times(40)]
        self.jobs = [self._job(0) for _ in self._times(50)]
        self.trades = [firm.specialist()[1] for _ in self._times(8)]
        self.borrowers: list[Values] = []
        self._files()
        self._series()
        self._staff_files()
        self._old_mail()
        self._oddities()
        self._bookings(-1)
        for day in range(firm.days):
            self._bookings(day)
            self._talk(day)
            if day > 0:
                self._changes(day)
            if day % 5 == 1:
                self.borrowers.append(self._somebody())
                firm.send(day, *ask_salary(firm, self.borrowers[-1])[:2])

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
        course = rng.choice([*WORDS["courses"], *(course for _, course in WORDS["restricted"])])
        session = firm.session(course, when, rng.choice(self.suppliers))
        firm.train(self._somebody(), session)
        return session

    def _job(self, day: int) -> Values:
        firm = self.firm
        where = firm.pick("restricted")[0] if firm.rng.random() < 0.3 else firm.pick("places")
        return firm.customer_job(firm.rng.choice(self.crews), self._soon(), where, day)

    def _files(self) -> None:
        firm, rng = self.firm, self.firm.rng
        for _ in self._times(90):
            last, born = firm.ago(100, 2500), date(1960, 1, 1) + timedelta(rng.randrange(9000))
            first = last - timedelta(rng.randint(300, 2500))
            firm.ended({"Name": firm.name(), "Born": born}, first, last)
        for _ in self._times(220):
            item = rng.choice(["Advance on salary", "Overtime", f"Mileage, {firm.pick('towns')}"])
            firm.pay(self._somebody(), firm.ago(2, 220), item, rng.randrange(40, 400))
        members: list[str] = []
        for crew in self.crews[::2]:
            to = firm.mailing_list(members + [each["Email"] for each in rng.sample(self.people, 3)])
            members = [] if members else [to["Address"]]
            send_total(firm, crew, to)

    def _old_mail(self) -> None:
        """Standing arrangements and chatter, about people and firms that no request is about."""
        firm, rng = self.firm, self.firm.rng
        for each in self.firms[::5]:
            file_away(firm, each["Proprietor"], rng.random() < 0.6)
        for _ in self._times(40):
            self._chatter(-rng.randint(1, 120))

    def _oddities(self) -> None:
        """Old rows of the sorts that decide cases, so that the odd form alone points to none."""
        firm, rng = self.firm, self.firm.rng
        for crew in rng.sample(self.crews, len(self._times(3))):
            leader, one, two, three, *_ = crew.people
            firm.advance({"ID": firm.renew_contract(one, firm.ago(135, 150))["Employee"]}, 0, 150)
            firm.return_unpaid(firm.pay(two, firm.ago(10, 60), "Overtime", rng.randint(40, 400)))
            firm.advance(three, rng.randrange(250, 400, 10))
            firm.receive(three, rng.randrange(80, 200, 5))
            firm.hire_car(two, firm.pick("towns"), -rng.randint(3, 40))
            firm.pay_driver(one, two, firm.pick("towns"), -rng.randint(3, 40), rng.randint(30, 60))
            firm.hire(crew, {"Last day": firm.ago(8, 20)})
            firm.train_crew(crew, rng.choice(self.planned))
            firm.plan_line(crew, self._soon(), "night", alone=False)
            firm.teach(leader, self._soon())
            firm.take_building(rng.choice(self.rooms), self._soon())

    def _chatter(self, day: int) -> None:
        firm, rng, who = self.firm, self.firm.rng, self._somebody()
        sender = rng.choice([manager_of(who)] * 4 + [PAYROLL_OFFICER])
        words = {"who": who["Name"], "line": rng.choice(self.crews).row["Line"]}
        when, pounds = firm.date_of(day + rng.randint(8, 25)), rng.randrange(200, 900, 50)
        firm.send(day, sender, firm.text("chatter", sender, when=when, pounds=pounds, **words))

    def _talk(self, day: int) -> None:
        """Fills the morning's talk, so that most of it never matters."""
        firm, rng, said = self.firm, self.firm.rng, self.firm.talk[day]
        self._chatter(day)
        least = min(2 * len(said) + 1, len(said) + 5)
        while len(said) < least or len(" ".join(said).split()) < _TALK_WORDS:
            words = {
                # Remarks that matter call people by their trade, so idle ones must too.
                "person": rng.choice([self._somebody()["Name"], rng.choice(self.trades)]),
                "crew": rng.choice(self.crews).called(rng),
                "building": rng.choice(self.rooms)["Building"],
            }
            speaker, pounds = rng.choice(COMPANY.colleagues).key, rng.randrange(50, 400, 10)
            firm.mention(day, speaker, "idle", when=self._soon(), pounds=pounds, **words)
        rng.shuffle(said)

    def _series(self) -> None:
        """Clockings and call-outs."""
        firm, rng = self.firm, self.firm.rng
        for person in rng.sample(self.people, len(self._times(24))):
            firm.clock(person, rng.randrange(-22, 200))
            if rng.random() < 0.2:
                firm.clock_saturday(person, rng.randint(3, 4))
        handsets = [firm.handset(self._somebody(), firm.pick("handsets")) for _ in self._times(40)]
        for each in [each for each in handsets if each["Item"] != RADIO][::6]:
            firm.pass_on(each, self._somebody(), firm.ago(10, 50))
        for day in range(-50, firm.days):
            for _ in self._times(12 if day > 0 else 4):
                firm.call_out(rng.choice(handsets), rng.randint(50, 190), day)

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

    def _bookings(self, day: int) -> None:
        firm, rng = self.firm, self.firm.rng
        for crew in rng.sample(self.crews, len(self._times(22))):
            how = rng.choice(["night", "stop", "usual", "usual", "usual"])
            firm.plan_line(crew, self._soon(), how, day, alone=day < 1 or rng.random() < 0.85)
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
            firm.change(day, "Suppliers", row, {"Standing": firm.pick("standings")})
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
