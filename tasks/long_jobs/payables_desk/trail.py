"""An account's paper trail: months of haggling, which goes on during the job."""

from dataclasses import replace
from datetime import date, timedelta
from functools import partial
from typing import get_args

from dayjob.worlds import Chat, Mail, voice

from .agreements import Act, Mandate, Point, Scope, Writing, governing
from .case import Case
from .company import BUYER, CLERK, COMPANY, CONTROLLER, SITES, SUPPLIERS, WEEK, at, written
from .history import INTERNAL, called, on_record, scanned
from .papers import Attachments, template
from .records import Comment, Invoice
from .wording import lent, ruling, worded

POINTS: tuple[Point, ...] = get_args(Point)
_FIGURES = {
    "terms": (10, 14, 18, 21, 25, 28, 30, 35),
    "discount": (1, 2, 3, 4, 5, 6, 7),
    "carriage": (0, 2500, 3500, 4500, 6000, 7500, 9000),
    "surcharge": (0, 25, 50, 75, 100),
}
_OTHERS = ("callum", "sunil", "wen", "hattie")
_PAST_WRITINGS, _DAILY_WRITINGS = 14, 3
_THREADS = 4
_SUBJECTS = "{Following our call|Account review|Where we got to|Supply arrangements|Loose ends}"
_OPENERS = "{Where are we with|Any news on|What came of the call with|Latest on|Who saw} WHO?"
_Source = tuple[str, str | None, str | None, str | None]


class Trail:
    """Draws the writings, files each where people would, and says which one governs."""

    def __init__(self, case: Case, leads: list[str], hauliers: list[str]) -> None:
        self._leads, self._hauliers = leads, hauliers
        self._threads: dict[int, str] = {}
        self._answered: set[Writing] = set()
        self.case, self.rng = case, case.rng
        self.writings: list[Writing] = []
        self._sources: dict[Writing, _Source] = {}
        self._cited: set[Writing] = set()
        self._scans = int(self.rng.random() < 0.3)
        self.mandate = Mandate(
            self.rng.choice(_OTHERS), self.rng.choice(POINTS), case.ago(40, 48), case.ago(8, 20)
        )
        on_record(case, lent(self.rng, self.mandate), CONTROLLER, where=INTERNAL)
        past = [
            (day, point)
            for point in POINTS
            for day in self.rng.sample(range(-80, 0), _PAST_WRITINGS)
        ]
        week = [
            (case.start + day, point)
            for day in range(WEEK)
            for point in self.rng.sample(POINTS, _DAILY_WRITINGS)
        ]
        for day, point in sorted(past + week):
            self.add(writing := self._draw(case.rules.date(day), point))
            plain = writing.by == BUYER and writing.act == "agree" and not writing.base
            if plain and -20 < day < 0 and not case.ruling and self.rng.random() < 0.25:
                self._contradict(writing)

    def value(self, point: Point, invoice: Invoice, today: date, default: int) -> int:
        """The figure that holds for the invoice today. Its source becomes evidence."""
        writing = governing(self.writings, self.mandate, point, invoice, today)
        if writing is None:
            return default
        if today >= self.case.rules.date(0):
            self._cite(writing)
        return writing.value

    def working(self, invoice: Invoice, today: date) -> str:
        """The figure on each point and the date of its writing, to explain a failed check."""
        found = (governing(self.writings, self.mandate, point, invoice, today) for point in POINTS)
        return ", ".join(f"{each.point} {each.value} of {each.on}" for each in found if each)

    def price(self, item: str) -> int:
        """One of the prices that get talked of. No two are within any tolerance of each other."""
        usual = dict(self.case.supplier.items)[item]
        return usual + usual // 20 * self.rng.randint(-3, 3)

    def add(self, writing: Writing) -> None:
        self.writings.append(writing)
        self._sources[writing] = self._file(writing, worded(self.rng, writing))

    def _contradict(self, writing: Writing) -> None:
        """Priya gives a second figure on the same day. Only she can say which is right."""
        self._answered.add(writing)
        slip = replace(writing, value=self._other_figure(writing))
        self._file(slip, worded(self.rng, slip))
        self.case.ruling = ruling(self.rng, writing)

    def _cite(self, writing: Writing) -> None:
        if writing not in self._cited:
            self._cited.add(writing)
            for earlier in filter(None, (writing.about, writing.base)):
                self._cite(earlier)
            place, *found = self._sources[writing]
            rules = self.case.rules
            day = max(0, rules.calendar.between(rules.date(0), writing.on))
            self.case.cite(day, f"{place} of {written(writing.on)} on {writing.point}", *found)

    def _draw(self, on: date, point: Point) -> Writing:
        rng = self.rng
        unanswered = [
            each
            for each in self.writings
            if each.point == point and not each.about and each not in self._answered
        ]
        if unanswered and rng.random() < 0.3:
            return self._answer(on, rng.choice(unanswered[-6:]))
        scope = self._scope(on, point)
        by = rng.choices((BUYER, None, self.mandate.to, rng.choice(_OTHERS)), (11, 3, 4, 2))[0]
        act: Act = "agree" if by and rng.random() < 0.78 else "float"
        value = self._figure(point, scope)
        bases = [
            each
            for each in unanswered
            if each.value not in (0, value) and (point != "price" or each.scope.item == scope.item)
        ]
        if not (by and value and bases and point != "surcharge" and rng.random() < 0.45):
            return Writing(on, by, point, act, value, scope)
        # A figure that another rests on is never corrected or withdrawn.
        self._answered.add(base := rng.choice(bases))
        return Writing(on, by, point, act, value, scope, base=base)

    def _answer(self, on: date, about: Writing) -> Writing:
        self._answered.add(about)
        acts: tuple[Act, ...] = ("confirm", "confirm", "refuse")
        if self.mandate.binds(about):
            acts = (
                ("withdraw", "correct", "correct", "keep") if about.by == BUYER else ("withdraw",)
            )
        answer = replace(about, on=on, by=BUYER, act=self.rng.choice(acts), about=about, base=None)
        if answer.act != "correct":
            return answer
        if about.scope.last:
            last = about.scope.last + timedelta(self.rng.choice((-6, 7, 12)))
            return replace(answer, scope=replace(about.scope, last=last))
        return replace(answer, value=self._other_figure(about))

    def _other_figure(self, writing: Writing) -> int:
        while (value := self._figure(writing.point, writing.scope)) == writing.value:
            pass
        return value

    def _figure(self, point: Point, scope: Scope) -> int:
        return self.price(str(scope.item)) if point == "price" else self.rng.choice(_FIGURES[point])

    def _scope(self, on: date, point: Point) -> Scope:
        rng, case = self.rng, self.case
        item = rng.choice(case.supplier.items)[0]
        scope = Scope(
            item if point == "price" or rng.random() < 0.3 else None,
            rng.choice(SITES) if rng.random() < 0.35 else None,
        )
        conditions = (
            scope,
            replace(scope, lead=rng.choice(self._leads)),
            replace(scope, haulier=rng.choice(self._hauliers)),
            replace(scope, least=rng.randint(3, 6) * 100),
            replace(scope, under=rng.randint(4, 7) * 100),
            replace(scope, within=rng.randint(6, 9)),
        )
        scope = rng.choice(conditions)
        # The edge falls among the week's own orders and invoices, so that it tells them apart.
        edge = case.rules.date(case.start - rng.randint(1, 14) - 6 * (point == "price"))
        bound = rng.choice(("first", "last", None, None))
        if bound == "first":
            return replace(scope, first=edge)
        return replace(scope, last=edge) if bound else scope

    def _file(self, writing: Writing, text: str) -> _Source:
        case, rng, by, on = self.case, self.rng, writing.by, writing.on
        past = on < case.rules.date(0)
        when = at(on, case.afternoon() if past else case.morning())
        place = rng.choice(("mail", "mail", "slack", "slack", "comment" if past else "slack"))
        if by and place == "comment":
            name = case.supplier.name
            case.comments.append(Comment(on, SUPPLIERS, name, by, f"({written(on)}) {text}"))
            return "a comment on the supplier's page", name, SUPPLIERS, text
        if by and place == "slack":
            number = rng.randrange(_THREADS)
            thread = f"{case.supplier.short} {number}"
            if number not in self._threads:
                self._threads[number] = case.spin(_OPENERS).replace("WHO", called(case))
                asker, opener = rng.choice(("tomasz", "imogen", "felix")), self._threads[number]
                case.messages.append(
                    Chat(at(on, "06:50"), "#purchasing", asker, opener, thread=thread)
                )
            case.messages.append(Chat(when, "#purchasing", by, text, thread=thread))
            return f"the reply to '{self._threads[number]}'", None, "#purchasing", text
        subject, files = case.spin(_SUBJECTS), Attachments()
        if by == BUYER and past and self._scans and on > case.rules.date(-25):
            self._scans -= 1
            name = case.supplier.name
            pages = template("review.md", supplier=name, date=written(on), note=text)
            files = {"scan0001.pdf": partial(scanned, pages, rng.random())}
            text = "My signed notes of today's review are attached."
        if by:
            # Colleagues write to the desk, and so must say whom they mean.
            matter = f"{case.spin('{About|On|A note on}')} {called(case)}. {text}"
            body = voice(rng, matter, sender=COMPANY.people[by], to=COMPANY.people[CLERK])
            case.messages.append(Mail(when, by, subject, body, attachments=files))
        else:
            supplier = case.supplier
            body = voice(rng, text, sender=supplier.contact, to=COMPANY.people[BUYER])
            name = f"{supplier.contact} ({supplier.name})"
            case.messages.append(
                Mail(when, supplier.email, subject, body, to=BUYER, cc=(CLERK,), sender_name=name)
            )
        return f"the mail '{subject}'", subject, None, None if files else text
