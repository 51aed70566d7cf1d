"""The firm's ordinary life. It fills the office with rows and words like those that decide cases.

It has people and things of its own, so nothing that it does can bear on a request.
"""

from datetime import date, timedelta

from .company import COMPANY, MANAGERS, PAYROLL_OFFICER, WORDS, Values
from .confidence import ask_salary
from .firm import Firm, manager_of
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

    def _old_mail(self) -> None:
        """Other names and standing arrangements, for people and things that no request is about."""
        firm, rng = self.firm, self.firm.rng
        people = rng.sample(self.people, 2 * len(self._times(20)))
        names = [
            *(("carried", firm.former_name(each), each["Name"]) for each in people[::2]),
            *(("barred", firm.nickname(), each["Name"]) for each in people[1::2]),
            *(("own_rate", firm.numbered("Line"), each.row["Line"]) for each in self.crews[::2]),
            *(("dropped", each["Proprietor"], "") for each in self.firms[::5]),
        ]
        for key, old, new in names:
            words = {"days": rng.randint(2, 6), "hourly": rng.randint(30, 38)}
            file_away(firm, key, old, new, rng.random() < 0.6, **words)
        for _ in self._times(40):
            self._chatter(-rng.randint(1, 120))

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
        """Clockings and call-outs. History has no gap to learn from."""
        firm, rng = self.firm, self.firm.rng
        for person in rng.sample(self.people, len(self._times(70))):
            firm.clock(person, rng.randrange(firm.days * 10))
        handsets = [firm.handset(self._somebody()) for _ in self._times(40)]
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
