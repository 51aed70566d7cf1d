"""Managers' proposals to vary a scheme's figure, what came of each, and which one holds.

Every proposal comes from one grammar, and `Rulings.in_force` weighs them all. So none is noise by
its wording, and none can contradict the expected answer.
"""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from itertools import count

from dayjob import Evidence

from .company import (
    DEPUTY,
    DIRECTOR,
    HEAD,
    MANAGERS,
    MANAGERS_CHANNEL,
    RECRUITER,
    TEAM_CHANNEL,
    Values,
    name_of,
)
from .desk import Desk
from .schemes import TERMS, Term

_SUBJECTS = (
    "{Following up|A request|From this morning|Terms|One for you|Before the budget closes|"
    "Can we do this?|Raised at our team meeting|Fairness|Question from the floor|Retention}"
)
_WHY = (
    "{This came up again at our team meeting, and I said I would ask.|I have been putting this "
    "off, but people compare notes and I would rather be ahead of it.|We lost two good people last "
    "year over less than this.|I went through the schemes with the staff rep yesterday.|It may "
    "never be claimed, but I want an answer ready if it is.|The firm across the road has been "
    "ringing round our people again.|I promised at appraisals that I would raise this.} "
    "{I've been over the budget twice and it can stand it.|Finance have seen a rough costing, "
    "though nothing formal.|The handbook's figure was set a long while ago.|I know that other "
    "teams have asked for much the same.|It is more about being even-handed than about the money."
    "|I'd sooner settle it now than in a rush with a form on the desk.}"
)
_ASK = (
    "{For $who, could we set the $term at $value?|I'd like the $term to be $value for $who.|"
    "Would you agree to $value as the $term for $who?|My proposal for $who: $term of $value.|"
    "Where $who is concerned, I think the $term ought to be $value.}"
)
_CLOSE = (
    "{Nothing has been promised.|I have hinted that it is likely.|No rush, but I will be asked "
    "again on Friday.|Happy to talk it through if that is easier.|I can send the sums if wanted.|}"
)
_OPENING = (
    "{I've read this twice.|Sorry, a day of hearings.|Thanks for setting it out.|I see why you "
    "ask.|I have looked at what we did elsewhere.|I had a word with Gwen about the cost.|}"
)
_YES = (
    "{Go ahead on that basis.|I can't see a reason to refuse, so that is agreed.|I was going to "
    "say no, but you have persuaded me.|Yes, as you put it.|No objection: treat it as settled.}"
)
_NO = (
    "{I would like to say yes, and I can't.|I agree that it is a fair question, but the answer is "
    "no.|Not this time. Things stay as they are.|It would be fine if the budget allowed, and it "
    "doesn't.|I could have lived with $other, perhaps, but I am not changing anything.}"
)
_NOT_YET = (
    "{I'm minded to agree, but don't act on it until I confirm.|Leave it with me. $other might be "
    "nearer the mark, but I have not decided.|Probably yes. That is not a decision yet.}"
)
_COUNTER = (
    "{Not $value, but you can have $other.|I'll agree to $other, and not the figure you name.|"
    "Make it $other and it's done.|$value doesn't sit right with me. $other, and that is settled.}"
)
_EARLIER = (
    "{what I told $asker on $when about the $term|my answer of $when to $asker on the $term|"
    "the decision on the $term that I gave $asker on $when}"
)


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
    forms: tuple[date, date]
    evidence: list[Evidence]
    source: str
    revised: int | None = None
    new_value: int | None = None
    left_out: Trait | None = None
    revision: list[Evidence] = field(default_factory=list)

    def value_on(self, day: int, record: Values) -> int | None:
        """What it gives somebody within its scope, as things stand on a day."""
        if self.revised is None or day < self.revised:
            return self.value
        if self.left_out:
            return None if self.left_out.fits(record) else self.value
        return self.new_value


class Rulings:
    """Writes the proposals. `applicants` has every state of the record of whoever will apply."""

    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        self.handbook = {term.name: desk.rng.choice(term.values[:4]) for term in TERMS}
        self.applicants: list[Values] = []
        self._granted: dict[Term, list[Ruling]] = defaultdict(list)
        self._asked: set[tuple[str, int, Term]] = set()
        self._threads = count(1000)

    def in_force(
        self, term: Term, record: Values, applied: date, day: int
    ) -> tuple[int, str, list[Evidence]]:
        """Somebody's figure as things stand on a day, with its source and the evidence."""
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
                return value, source + passed_over, evidence
            passed_over += f"; not {source}"
        return self.handbook[term.name], f"the handbook{passed_over}", evidence

    def propose(
        self, term: Term, scope: Trait, asker: str, day: int, outcome: str = ""
    ) -> Ruling | None:
        """A thread in which a manager asks and is answered. Gives the ruling, if one comes."""
        desk, rng = self.desk, self.desk.rng
        outcome = outcome or rng.choice(
            ["yes", "counter", "limited", "later", "no", "not yet", "outsider", "outsider"]
        )
        decided = day + rng.randint(1, 6) if outcome == "later" else day
        # She refers to a thread by its asker, date and term, so those must tell it from others.
        keys = {(asker, day, term), (asker, decided, term)}
        if keys & self._asked:
            return None
        self._asked |= keys
        if decided > desk.days - 2 or self._clashes(term, scope, decided):
            outcome = "not yet"
        value, other = rng.sample([v for v in term.values if v != self.handbook[term.name]], 2)
        words = self._words(term, asker, day) | {
            "who": scope.words,
            "value": term.show(value),
            "other": term.show(other),
        }
        write = self._thread()
        evidence = [write(day, 7, asker, desk.spin(f"{_WHY} {_ASK} {_CLOSE}", **words))]
        answer = {"no": _NO, "not yet": _NOT_YET, "later": _NOT_YET, "counter": _COUNTER}
        text, forms = f"{_OPENING} {answer.get(outcome, _YES)}", (date.min, date.max)
        if outcome == "limited":
            edge = desk.date_of(max(day, 0) + rng.randint(-2 if day < -2 else 0, 3))
            forms, limit = rng.choice(
                [((date.min, edge), "on or before"), ((edge, date.max), "on or after")]
            )
            text += f" {{Only for|That is just for}} forms that reach the desk {limit} "
            text += f"{desk.say(edge)}."
        by = rng.choice([DIRECTOR, DEPUTY, RECRUITER]) if outcome == "outsider" else HEAD
        evidence.append(write(day, 12, by, desk.spin(text, **words)))
        if outcome in ("no", "not yet", "outsider"):
            return None
        if outcome == "later":
            text = (
                "{I left $asker waiting over the $term, asked on $when.|Back to what $asker put to "
                "me on $when about the $term.} {It is agreed, at the figure $asker proposed.|The "
                "answer is yes, exactly as asked.}"
            )
            evidence.append(self._remark(decided, HEAD, desk.spin(text, **words)))
        source = f"{name_of(asker)}'s proposal of {desk.date_of(day)} for {scope.words}"
        granted = other if outcome == "counter" else value
        ruling = Ruling(term, granted, decided, asker, scope, forms, evidence, source)
        self._granted[term].append(ruling)
        return ruling

    def revise(self, ruling: Ruling, day: int, left_out: Trait | None = None) -> None:
        """She withdraws, corrects or narrows a ruling, without saying whom it was about."""
        desk, term = self.desk, ruling.term
        words = self._words(term, ruling.asker, ruling.day)
        if left_out:
            text = f"{{One limit on|I was too broad in}} {_EARLIER}: it is not for anybody who "
            text += f"{left_out.words}."
        elif desk.rng.random() < 0.5:
            text = f"{{Please scrap|I have to take back|With regret, forget}} {_EARLIER}."
        else:
            ruling.new_value = desk.rng.choice([v for v in term.values if v != ruling.value])
            text = f"{{I had the wrong sheet open for|There is a slip in}} {_EARLIER}. "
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

    def _clashes(self, term: Term, scope: Trait, day: int) -> bool:
        """Whether an applicant would have two rulings of one day, with neither plainly later."""
        rivals = [each.scope for each in self._granted[term] if each.day == day]
        return any(r.fits(each) and scope.fits(each) for r in rivals for each in self.applicants)

    def _words(self, term: Term, asker: str, day: int) -> dict[str, object]:
        return {
            "term": self.desk.rng.choice([term.name, term.nickname]),
            "asker": name_of(asker).split()[0],
            "when": self.desk.date_of(day),
        }

    def _remark(self, day: int, by: str, text: str) -> Evidence:
        lead = self.desk.spin(
            "{I have been through the quarter's figures, which took most of the morning.|The "
            "survey closes soon, so do chase your people.|Appraisal forms are due back this month."
            "|Thanks to all who came to the briefing.|I am at another site for most of today.}"
        )
        return self._thread()(day, 12, by, f"{lead} {text}")

    def _thread(self) -> Callable[[int, int, str, str], Evidence]:
        desk, key = self.desk, f"PT-{next(self._threads) * 7919 % 90001 + 9999}"
        channel = desk.rng.choice(["", "", TEAM_CHANNEL, MANAGERS_CHANNEL])
        subject, written = f"{desk.spin(_SUBJECTS)} [{key}]", count()

        def write(day: int, hour: int, sender: str, text: str) -> Evidence:
            at, text = desk.moment(day, hour, hour + 4), text.strip()
            if channel:
                return desk.chat(at, channel, sender, text, key)
            title = f"Re: {subject}" if next(written) else subject
            return desk.copied(at, sender, title, text, key)

        return write


def traits(desk: Desk, record: Values) -> list[Trait]:
    """Descriptions that fit a record. The first is the narrowest: a team, or a course passed."""
    rng, grade, days = desk.rng, record["Grade"], len(record["Works"].split())
    boss = name_of(MANAGERS[record["Team"]]).split()[0]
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
