"""Managers' proposals to vary a scheme's figure, what came of each, and which one holds.

Every proposal comes from one grammar, and `Rulings.in_force` weighs them all. So none is noise by
its wording, and none can contradict the expected answer.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count

from dayjob import Evidence

from . import phrases
from .company import (
    DEPUTY,
    DIRECTOR,
    HEAD,
    MANAGERS,
    MANAGERS_CHANNEL,
    PAYROLL_OFFICER,
    RECRUITER,
    TEAM_CHANNEL,
    Values,
    Worker,
    name_of,
)
from .desk import Desk
from .schemes import TERMS, Scheme, Term

GRANTS = ("yes", "counter", "as advised", "as before")
OUTCOMES = (*GRANTS, "limited", "later", "no", "no", "not yet", "outsider", "outsider")
_ANSWERS = {
    "no": phrases.NO,
    "not yet": phrases.NOT_YET,
    "later": phrases.NOT_YET,
    "counter": phrases.COUNTER,
    "as advised": phrases.AS_ADVISED,
}


@dataclass(frozen=True)
class Trait:
    """Whom something is about, in words and as a test of a record."""

    words: str
    fits: Callable[[Values], bool]


@dataclass
class Ruling:
    """A figure that the Head of People granted on `day`. She may revise it once, on `revised`."""

    term: Term
    value: int
    day: int
    asker: str
    scope: Trait
    forms: tuple[int, int]  # The first and last day on which a form may come.
    evidence: list[Evidence]
    source: str
    is_precedent: bool = False
    revised: int | None = None
    new_value: int | None = None
    left_out: Trait | None = None
    revision: list[Evidence] = field(default_factory=list)

    @property
    def is_untouched(self) -> bool:
        """Whether nothing refers to it yet. A second reference could be read in two ways."""
        return self.revised is None and not self.is_precedent

    def value_on(self, day: int, record: Values) -> int | None:
        """What it gives somebody within its scope, as things stand on a day."""
        if self.revised is None or day < self.revised:
            return self.value
        if self.left_out:
            return None if self.left_out.fits(record) else self.value
        return self.new_value


@dataclass(frozen=True)
class Figure:
    """What holds for somebody, and why. `ruling` is `None` where the handbook holds."""

    value: int
    source: str
    evidence: list[Evidence]
    ruling: Ruling | None


class Rulings:
    """Writes the proposals. `applicants` has every state of the record of whoever will apply."""

    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        self.handbook = {term.name: desk.rng.choice(term.values[:4]) for term in TERMS}
        self.applicants: list[Values] = []
        self._granted: dict[Term, list[Ruling]] = defaultdict(list)
        self._asked: set[tuple[str, int, Term]] = set()
        self._threads = count(1000)

    def in_force(self, term: Term, record: Values, applied: int, day: int) -> Figure:
        """The figure for a form of the day `applied`, as things stand on `day`."""
        evidence, passed_over = [], ""
        for ruling in sorted(self._granted[term], key=lambda each: -each.day):
            first, last = ruling.forms
            if ruling.day > day or not (ruling.scope.fits(record) and first <= applied <= last):
                continue
            source = ruling.source
            evidence += ruling.evidence
            if ruling.revised is not None and ruling.revised <= day:
                source += f", revised on {self.desk.date_of(ruling.revised)}"
                evidence += ruling.revision
            if (value := ruling.value_on(day, record)) is not None:
                return Figure(value, source + passed_over, evidence, ruling)
            passed_over += f"; not {source}"
        return Figure(self.handbook[term.name], f"the handbook{passed_over}", evidence, None)

    def propose(
        self, term: Term, scope: Trait, asker: str, day: int, outcomes: Sequence[str] = OUTCOMES
    ) -> Ruling | None:
        """A thread in which a manager asks and is answered. Gives the ruling, if one comes."""
        desk, rng, outcome = self.desk, self.desk.rng, self.desk.rng.choice(outcomes)
        decided = day + rng.randint(1, 6) if outcome == "later" else day
        # She refers to a thread by its asker, date and term, so those must tell it from others.
        keys = {(asker, day, term), (asker, decided, term)}
        if keys & self._asked:
            return None
        self._asked |= keys
        if decided > desk.days - 2 or self._clashes(term, scope, decided):
            outcome = "not yet"
        value, other, third = rng.sample(
            [v for v in term.values if v != self.handbook[term.name]], 3
        )
        adviser = rng.choice([DEPUTY, PAYROLL_OFFICER])
        words = self._words(term, asker, day) | {
            "who": scope.words,
            "value": term.show(value),
            "other": term.show(other),
            "third": term.show(third),
            "adviser": _first_name(adviser),
        }
        write, ask = (
            self._thread(),
            desk.spin(f"{phrases.WHY} {phrases.ASK} {phrases.CLOSE}", **words),
        )
        evidence = [write(day, 7, asker, f"{self._news(asker)}\n\n{ask}")]
        if outcome == "as advised" or rng.random() < 0.2:
            evidence.append(write(day, 10, adviser, desk.spin(phrases.ADVICE, **words)))
        value = {"counter": other, "as advised": third}.get(outcome, value)
        answer, forms = _ANSWERS.get(outcome, phrases.YES), (0, desk.days)
        if outcome == "as before" and (model := self._precedent(term, day)):
            answer, value, evidence = phrases.AS_BEFORE, model.value, evidence + model.evidence
            words |= {"elder": _first_name(model.asker), "then": desk.date_of(model.day)}
        elif outcome == "limited":
            edge = max(day, -2) + rng.randint(0, 4)
            forms, limit = rng.choice([((0, edge), "before"), ((edge, desk.days), "after")])
            answer += (
                f" {{Only for|That is just for}} forms that reach the desk on or {limit} $edge."
            )
            words["edge"] = desk.date_of(edge)
        by = rng.choice([DIRECTOR, RECRUITER]) if outcome == "outsider" else HEAD
        evidence.append(write(day, 13, by, desk.spin(f"{phrases.OPENING} {answer}", **words)))
        if outcome in ("no", "not yet", "outsider"):
            return None
        if outcome == "later":
            evidence.append(self._remark(decided, HEAD, desk.spin(phrases.AT_LAST, **words)))
        source = f"{name_of(asker)}'s proposal of {desk.date_of(day)} for {scope.words}"
        ruling = Ruling(term, value, decided, asker, scope, forms, evidence, source)
        self._granted[term].append(ruling)
        return ruling

    def withdraw_week(self, scheme: Scheme, ruling: Ruling, day: int) -> None:
        """She takes back all that one manager got under a scheme in the days around a ruling."""
        desk = self.desk
        first, last = ruling.day - desk.rng.randint(0, 2), ruling.day + desk.rng.randint(1, 2)
        hit = [
            each
            for term in scheme.terms
            for each in self._granted[term]
            if each.asker == ruling.asker and first <= each.day <= last
        ]
        if last >= min(day, 0) or not all(each.is_untouched for each in hit):
            self.revise(ruling, day)
            return
        text = desk.spin(
            phrases.WEEK_OFF,
            asker=_first_name(ruling.asker),
            scheme=scheme.title.lower(),
            first=desk.date_of(first),
            last=desk.date_of(last),
        )
        said = self._remark(day, HEAD, text)
        for each in hit:
            each.revised, each.revision = day, [said]

    def revise(self, ruling: Ruling, day: int, left_out: Trait | None = None) -> None:
        """She withdraws, corrects or narrows a ruling, without saying whom it was about."""
        desk, term = self.desk, ruling.term
        words = self._words(term, ruling.asker, ruling.day)
        if left_out:
            text = (
                f"{{One limit on|I was too broad in}} {phrases.EARLIER}: it is not for anybody who "
            )
            text += f"{left_out.words}."
        elif desk.rng.random() < 0.5:
            text = f"{{Please scrap|I have to take back|With regret, forget}} {phrases.EARLIER}."
        else:
            ruling.new_value = desk.rng.choice([v for v in term.values if v != ruling.value])
            text = f"{{I had the wrong sheet open for|There is a slip in}} {phrases.EARLIER}. "
            text += f"{{It should be|Please read it as}} {term.show(ruling.new_value)}."
        ruling.revised, ruling.left_out = day, left_out
        ruling.revision = [self._remark(day, HEAD, desk.spin(text, **words))]

    def doubt(self, ruling: Ruling, day: int) -> None:
        """Somebody else speaks against a ruling, which changes nothing."""
        text = (
            "{Please scrap|I doubt that we can afford|I hear we may be dropping} what Marian told "
            "$asker on $when about the $term."
        )
        words = self._words(ruling.term, ruling.asker, ruling.day)
        by = self.desk.rng.choice([DIRECTOR, DEPUTY])
        self._remark(day, by, self.desk.spin(text, **words))

    def _precedent(self, term: Term, day: int) -> Ruling | None:
        earlier = [each for each in self._granted[term] if each.day < day and each.is_untouched]
        if not earlier:
            return None
        model = self.desk.rng.choice(earlier)
        model.is_precedent = True
        return model

    def _news(self, manager: str) -> str:
        """What else a manager has to say of the team, which binds nobody."""
        desk, lines = self.desk, []
        for _ in range(desk.rng.randint(4, 7)):
            pair = desk.rng.sample(self._teams[manager], 2)
            in_full = pair[0].first_name == pair[1].first_name or desk.rng.random() < 0.1
            one, two = (each.name if in_full else each.first_name for each in pair)
            topic = desk.rng.choice(TERMS).name
            lines.append(desk.spin(phrases.NEWS, one=one, two=two, topic=topic))
        return " ".join(lines)

    @cached_property
    def _teams(self) -> dict[str, list[Worker]]:
        teams = defaultdict(list)
        for worker in self.desk.workers:
            if worker.record["Status"] == "Active":
                teams[worker.manager].append(worker)
        return teams

    def _clashes(self, term: Term, scope: Trait, day: int) -> bool:
        """Whether an applicant would have two rulings of one day, with neither plainly later."""
        rivals = [each.scope for each in self._granted[term] if each.day == day]
        return any(r.fits(each) and scope.fits(each) for r in rivals for each in self.applicants)

    def _words(self, term: Term, asker: str, day: int) -> dict[str, object]:
        return {
            "term": self.desk.rng.choice([term.name, term.nickname]),
            "asker": _first_name(asker),
            "when": self.desk.date_of(day),
        }

    def _remark(self, day: int, by: str, text: str) -> Evidence:
        lead = self.desk.spin(
            "{I have been through the quarter's figures, which took most of the morning.|The "
            "survey closes soon, so do chase your people.|Appraisal forms are due back this month."
            "|Thanks to all who came to the briefing.|I am at another site for most of today.}"
        )
        return self._thread()(day, 13, by, f"{lead} {text}")

    def _thread(self) -> Callable[[int, int, str, str], Evidence]:
        desk, key = self.desk, f"PT-{next(self._threads) * 7919 % 90001 + 9999}"
        channel = desk.rng.choice(["", "", TEAM_CHANNEL, MANAGERS_CHANNEL])
        subject, written = f"{desk.spin(phrases.SUBJECTS)} [{key}]", count()

        def write(day: int, hour: int, sender: str, text: str) -> Evidence:
            at, text = desk.moment(day, hour, hour + 2), text.strip()
            if day >= 0:  # What arrives together is one event, which keeps an episode cheap.
                at = at.replace(minute=at.hour * 7 % 30 + at.minute // 30 * 30)
            if channel:
                return desk.chat(at, channel, sender, text, key)
            title = f"Re: {subject}" if next(written) else subject
            return desk.copied(at, sender, title, text, key)

        return write


def _first_name(key: str) -> str:
    return name_of(key).split()[0]


def traits(desk: Desk, record: Values) -> list[Trait]:
    """Descriptions that fit a record. The first is the narrowest: a team, or a course passed."""
    rng, grade, days = desk.rng, record["Grade"], len(record["Works"].split())
    boss = _first_name(MANAGERS[record["Team"]])
    year = record["Start date"].year + rng.randint(1, 2)

    def same(column: str, words: str) -> Trait:
        return Trait(desk.spin(words), lambda other: other.get(column) == record[column])

    narrow = same("Team", f"{{reports to {boss}|is in {record['Team']}}}")
    if "Passed" in record and rng.random() < 0.3:
        narrow = same("Passed", f"has passed the {record['Passed']} course")
    return [
        narrow,
        same("Site", f"{{is based at|works out of}} {record['Site']}"),
        Trait(f"is in grade {grade} or above", lambda other: other["Grade"] >= grade),
        Trait(f"is in grade {grade} or below", lambda other: other["Grade"] <= grade),
        Trait(f"has a start date before {year}", lambda other: other["Start date"].year < year),
        Trait(
            "works all five days" if days == 5 else "works fewer than five days a week",
            lambda other: (len(other["Works"].split()) == 5) == (days == 5),
        ),
    ]


def group_of(desk: Desk, record: Values) -> Trait:
    """A small group that somebody belongs to."""
    narrow, *others = traits(desk, record)
    second = desk.rng.choice([others[0], *others])
    words = desk.spin(f"{{anybody who|whoever}} {narrow.words} and {second.words}")
    return Trait(words, lambda other: narrow.fits(other) and second.fits(other))


def person(desk: Desk, record: Values, alias: str = "") -> Trait:
    """One person, by name or by something else that their record shows."""
    words = desk.rng.choice([record["Name"], alias or record["Name"]])
    return Trait(words, lambda other: other["ID"] == record["ID"])


def fill(rulings: Rulings, day: int, number: int) -> None:
    """A day's proposals about anybody at all, some of which are later revised or doubted."""
    desk, rng = rulings.desk, rulings.desk.rng
    staff = [each.record for each in desk.workers if each.record["Status"] == "Active"]
    for _ in range(number):
        is_group = rng.random() < 0.25
        record = rng.choice(rulings.applicants if is_group else staff)
        scope = group_of(desk, record) if is_group else person(desk, record)
        ruling = rulings.propose(rng.choice(TERMS), scope, MANAGERS[record["Team"]], day)
        if ruling and (later := ruling.day + rng.randint(1, 15)) <= desk.days - 2:
            chance = rng.random()
            if chance < 0.3:
                narrows = is_group and chance < 0.15
                rulings.revise(
                    ruling, later, traits(desk, rng.choice(staff))[1] if narrows else None
                )
            elif chance < 0.4:
                rulings.doubt(ruling, later)
