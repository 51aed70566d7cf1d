"""Cases under the schemes. Each is one person's whole application, right or wrong as a whole."""

from dataclasses import dataclass, replace
from datetime import timedelta
from functools import partial

from dayjob import Evidence
from dayjob.worlds import pdf

from .agreements import called, scanned
from .company import COMPANY, COURSES, EMPLOYEES, LETTERS, SITES, TRAINING, Values, Worker
from .desk import Desk, record_of
from .rulings import GRANTS, Rulings, group_of, person
from .schemes import Form, Scheme
from .work import Entry, Message, Step, Total, Work

OPEN_DAYS = 3
_WEEKS = ("Mon Tue Wed Thu Fri", "Mon Tue Wed Thu", "Tue Wed Thu Fri", "Mon Tue Thu Fri")


@dataclass(frozen=True)
class Application:
    """The form and the record as they were on `day`, and as they are once the case closes."""

    scheme: Scheme
    worker: Worker
    day: int
    closes: int
    opening: tuple[Form, Values]
    closing: tuple[Form, Values]
    duties: list[tuple[int, Work]]
    evidence: list[Evidence]
    story: str

    def step(self, rulings: Rulings) -> Step:
        """The check, which can be worked out only when every ruling has been written."""
        first, _, _ = self._statement(rulings, *self.opening, self.day)
        final, sources, evidence = self._statement(rulings, *self.closing, self.closes)
        told = Message(self.worker.email, self.day, "We have your form.", until=self.day + 1)
        duties = [(self.day + 1, told), *self.duties]
        return Step(
            "settled",
            "whole-case",
            self.closes,
            [*final, *(work for _, work in duties)],
            f"{self.story} Figures: {sources}.",
            [*self.evidence, *evidence],
            weight=3,
            schedule=[
                *((self.day + 1, work) for work in first),
                *duties,
                *((self.closes + 1, work) for work in final),
            ],
        )

    def _statement(
        self, rulings: Rulings, form: Form, record: Values, day: int
    ) -> tuple[list[Work], str, list[Evidence]]:
        figures, sources, evidence = {}, [], []
        for term in self.scheme.terms:
            figure = rulings.in_force(term, record, self.day, day)
            figures[term.name] = figure.value
            sources.append(f"{term.name} {term.show(figure.value)} ({figure.source})")
            evidence += figure.evidence
        entries = [
            Entry(ledger, self.worker, kind, dated, amount and round(amount, 2))
            for ledger, kind, dated, amount in self.scheme.rows(form, record, figures)
        ]
        total = Total(self.worker, self.day, sum(each.amount or 0 for each in entries))
        return [*entries, total], "; ".join(sources), evidence


def apply(desk: Desk, rulings: Rulings, scheme: Scheme, day: int) -> Application:
    """Somebody sends in a form. One fact changes afterwards, and a certificate may never come."""
    rng, closes = desk.rng, min(day + OPEN_DAYS, desk.days - 2)
    worker, course = desk.hire("", {"Works": rng.choice(_WEEKS)}), rng.choice(COURSES)
    result = {"Result": "Passed", "Result date": desk.date_of(-rng.randint(70, 300))}
    desk.add(TRAINING, {"Ref": desk.ref("TR"), "Employee": worker.id, "Course": course, **result})
    alias, _ = called(desk, worker)
    form, record = _form(desk, scheme), worker.record | {"Passed": course}
    sent, form, duties = _send(desk, scheme, worker, form, day)
    changed, closing, change = _change(desk, worker, form, record, rng.randint(day + 1, closes))
    duty, papers = _certificate(desk, scheme, worker, day)
    rulings.applicants += [record, closing[1]]
    desk.aliases[worker.id] = alias
    story = f"{scheme.title} of {worker}, with '{scheme.asks.format(form.quantity)}'. {change}"
    evidence = [record_of(worker), sent, changed, *papers]
    return Application(
        scheme, worker, day, closes, (form, record), closing, [*duties, duty], evidence, story
    )


def discuss(rulings: Rulings, case: Application) -> None:
    """Proposals from before a case that bear on it."""
    desk, rng, record = rulings.desk, rulings.desk.rng, case.closing[1]
    for term in case.scheme.terms:
        for day in rng.sample(range(-55, -7), 3):
            own = person(desk, record, desk.aliases[case.worker.id])
            scope = group_of(desk, record) if rng.random() < 0.25 else own
            rulings.propose(term, scope, case.worker.manager, day)


def unsettle(rulings: Rulings, case: Application) -> None:
    """One of a case's figures is revised before it opens, and another changes while it is open."""
    desk, rng, record = rulings.desk, rulings.desk.rng, case.closing[1]
    held = (rulings.in_force(term, record, case.day, -2).ruling for term in case.scheme.terms)
    standing = [each for each in held if each and each.is_untouched]
    rng.shuffle(standing)
    days = [rng.randint(min(standing[0].day + 3, case.day), case.day)] if standing else []
    day = rng.randint(case.day + 1, case.closes)
    if len(standing) < 2 or rng.random() < 0.4:
        term = rng.choice(case.scheme.terms)
        rulings.propose(term, group_of(desk, record), case.worker.manager, day, GRANTS)
    else:
        days.append(day)
    for ruling, when in zip(standing, days, strict=False):
        if not ruling.is_untouched:
            continue
        if rng.random() < 0.4:
            rulings.withdraw_week(case.scheme, ruling, when)
        else:
            rulings.revise(ruling, when)


def _form(desk: Desk, scheme: Scheme) -> Form:
    rng, end = desk.rng, desk.date_of(desk.days)
    first = end + timedelta(7 * rng.randint(2, 4) - end.weekday())
    if scheme.title == "Family leave":
        last = first + timedelta(7 * rng.randint(12, 17) - 1)
    else:
        first = desk.workdays.add(first, rng.randint(1, 4))
        last = desk.workdays.add(first, rng.randint(12, 28))
    return Form(first, last, rng.choice(scheme.quantities))


def _send(
    desk: Desk, scheme: Scheme, worker: Worker, form: Form, day: int
) -> tuple[Evidence, Form, list[tuple[int, Work]]]:
    """Mails the form. Where the mail and the form disagree, the manager knows the true figure."""
    rng, said = desk.rng, form.quantity
    dates = f"Last day: {form.last:%A %d %B %Y}"
    if scheme.title != "Voluntary severance":
        dates = f"First day: {form.first:%A %d %B %Y}\n\n{dates}"
    pages = (
        f"# {scheme.title}: application\n\nName: {worker.name}\n\nTeam: {worker.team}\n\n{dates}"
        f"\n\nApproved in principle, on the terms that apply to the applicant.\f"
        f"# Particulars\n\n{scheme.asks.format(form.quantity)}\n\nSigned: {worker.name}"
    )
    paper = scanned(desk, pages) if rng.random() < 0.25 else partial(pdf, pages)
    duties: list[tuple[int, Work]] = []
    if worker.manager not in desk.answers and rng.random() < 0.3:
        said, true = rng.sample([n for n in scheme.quantities if n != form.quantity], 2)
        form = replace(form, quantity=true)
        answer = (
            f"I've checked for {worker.name}, and neither is right. {scheme.asks.format(true)}."
        )
        desk.answers[worker.manager] = (worker, answer)
        question = f"The form and the mail of {worker.name} disagree. Which is right?"
        manager, names = COMPANY.people[worker.manager].email, (worker.id, *worker.name.split())
        duties.append((day + 1, Message(manager, day, question, names, until=day + 1)))
    text = desk.spin(
        "{Here is my form, all signed.|The form is attached, now that it has been through.|I was "
        "told to send this to you.} $says {Do let me know what it comes to.|What will I get?|}",
        says=scheme.says.format(said),
    )
    subject = f"{scheme.title} form {desk.ref('AP')}"
    sent = desk.mail(
        desk.moment(day, 7, 12), worker, subject, text.strip(), files={"form.pdf": paper}
    )
    return sent, form, duties


def _change(
    desk: Desk, worker: Worker, form: Form, record: Values, day: int
) -> tuple[Evidence, tuple[Form, Values], str]:
    rng, at = desk.rng, desk.moment(day)
    if rng.random() < 0.4:
        weeks, words = rng.choice([(-1, "a week sooner"), (2, "a fortnight later")])
        text = desk.spin(
            "{Is the canteen open on Fridays now?|My payslip login works again, thanks.} {Also, "
            "plans have shifted:|And one thing on the form I sent:} the last day will be $words "
            "than I put. The rest stands.",
            words=words,
        )
        found = desk.mail(at, worker, desk.spin("{Two things|Quick one|Me again}"), text)
        moved = replace(form, last=form.last + timedelta(weeks=weeks))
        return found, (moved, record), f"The last day became {moved.last} by mail on {at.date()}."
    column, value = rng.choice(
        [
            ("Salary", record["Salary"] + rng.randrange(200, 900, 10)),
            ("Site", rng.choice([each for each in SITES if each != record["Site"]])),
            ("Works", rng.choice([each for each in _WEEKS if each != record["Works"]])),
        ]
    )
    found = desk.change(at, EMPLOYEES, worker.id, {column: value})
    return found, (form, record | {column: value}), f"{column} became {value} on {at.date()}."


def _certificate(
    desk: Desk, scheme: Scheme, worker: Worker, day: int
) -> tuple[tuple[int, Work], list[Evidence]]:
    comes, subject = day + desk.rng.randint(1, 2), desk.spin("{Paperwork|For my file|As needed}")
    if desk.rng.random() < 0.5:
        files = {"certificate.txt": f"{scheme.paper.capitalize()}, issued for {worker.name}."}
        text = desk.spin("{This came today.|Here is the other thing you need.|Got it at last.}")
        found = desk.mail(desk.moment(comes), worker, subject, text, files={**files})
        letter = Entry(LETTERS, worker, "Confirmation", desk.date_of(comes), None, comes)
        return (comes + 1, letter), [found]
    if desk.rng.random() < 0.5:
        text = desk.spin("They tell me the $paper {is signed|has been issued}.", paper=scheme.paper)
        desk.mail(desk.moment(day + 1), worker, subject, text)
    text, about = f"Please send your {scheme.paper}.", ("certificate*", scheme.paper.split()[0])
    return (day + 3, Message(worker.email, day + 2, text, about, until=day + 3)), []
