"""Standing instructions: who set which term for whom and when, and what therefore holds.

They are drawn from one grammar, whether they decide a case or not. None bears on more than one of
the questions that it was drawn among, so that missing it costs once.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any, Literal

from dayjob import Evidence
from dayjob.worlds import say_date

from . import terms
from .agreements import REVIEWS, minute
from .company import ENGINEERS, first_name
from .terms import Term
from .world import HISTORY_DAYS, World, cite

# How many working days after an incident its terms may still change.
REACH = 4
_TRIES = 30
Origin = Literal["given", "approved", "refused", "unauthorised"]
Revision = Literal["none", "withdrawn", "new end", "exemption"]
_ORIGINS: dict[Origin, int] = {"given": 6, "approved": 2, "refused": 1, "unauthorised": 1}
_REVISIONS: list[Revision] = ["none", "none", "withdrawn", "new end", "new end", "exemption"]


@dataclass(frozen=True)
class Group:
    """Services or customers, by name, and a way to speak of them."""

    words: str
    members: frozenset[str]


@dataclass
class Instruction:
    term: Term
    group: Group
    value: int | str
    given: int
    first: int
    last: int
    origin: Origin
    revision: Revision = "none"
    revised: int = 0
    new_last: int = 0
    exempt: str = ""
    sources: list[tuple[int, Evidence]] = field(default_factory=list)

    @property
    def days(self) -> range:
        """Every day that it covers in any of its versions."""
        last = max(self.last, self.new_last) if self.revision == "new end" else self.last
        return range(self.first, last + 1)

    def holds(self, subject: str, day: int, known: int) -> bool:
        revision = self.revision if self.revised <= known else "none"
        return (
            self.origin in ("given", "approved")
            and self.given <= known
            and revision != "withdrawn"
            and not (revision == "exemption" and subject == self.exempt)
            and self.first <= day <= (self.new_last if revision == "new end" else self.last)
        )


class Instructions:
    def __init__(self, world: World) -> None:
        self.world = world
        self._groups: dict[Term, Sequence[Group]] = {}
        self._asked: dict[tuple[Term, int], set[str]] = defaultdict(set)
        self._about: dict[tuple[Term, str], list[Instruction]] = defaultdict(list)
        # A revision recalls an instruction by its day and value, so these must single it out.
        self._recalled: set[tuple[Term, int, int | str]] = set()

    def _bearing(self, term: Term, subject: str, day: int) -> list[Instruction]:
        return [each for each in self._about[term, subject] if day in each.days]

    def value(self, term: Term, subject: str, day: int, known: int, default: Any) -> Any:
        """The term for a matter of `day`, by what is written on the morning of day `known`."""
        self._asked[term, day].add(subject)
        prevailing = self._prevailing(term, subject, day, known)
        return prevailing.value if prevailing else default

    def _prevailing(self, term: Term, subject: str, day: int, known: int) -> Instruction | None:
        live = [e for e in self._bearing(term, subject, day) if e.holds(subject, day, known)]
        return max(live, key=lambda each: each.given, default=None)

    def basis(self, term: Term, subject: str, day: int, known: int) -> str:
        """Where `value` comes from, in words: only the instruction that prevails is quoted."""
        if (it := self._prevailing(term, subject, day, known)) is None:
            return "as no agreement holds"
        sources = [source for since, source in it.sources if since <= known]
        return f"as agreed on {self.world.date_of(it.given)}: {cite(sources)}"

    def sources(self, term: Term, subject: str, day: int, known: int) -> list[Evidence]:
        bearing = self._bearing(term, subject, day)
        return [source for each in bearing for since, source in each.sources if since <= known]

    def decide(self, term: Term, groups: Sequence[Group], asked: Sequence[tuple[str, int]]) -> None:
        """Give each question, a subject on a day, up to three instructions that bear on it."""
        rng, self._groups[term] = self.world.rng, groups
        for subject, day in asked:
            self._asked[term, day].add(subject)
        for subject, day in asked:
            fitting = [group for group in groups if subject in group.members]
            described = [group for group in fitting if len(group.members) > 1]
            latest = min(day + REACH, self.world.days - 1) if term.reaches_back else day
            for _ in range(rng.choice((1, 2, 2, 3))):
                for attempt in range(_TRIES):
                    group = rng.choice(described if attempt < _TRIES * 2 // 3 else fitting)
                    if self._keep(self._aimed(term, group, subject, day, latest), 1):
                        break

    def surround(self) -> None:
        """Add the instructions that bear on no case. Call it when all values are looked up."""
        world, rng = self.world, self.world.rng
        for given in range(-HISTORY_DAYS, world.days):
            for _ in range(round((10 if given < 0 else 40) * min(world.load, 1) ** 2)):
                term = rng.choice(list(self._groups))
                for _ in range(_TRIES):
                    group = rng.choice(self._groups[term])
                    first = rng.choice((given + rng.randint(0, 8), max(given, rng.randint(-9, 9))))
                    draft = self._draft(term, group, given, first, first + rng.randint(1, 15))
                    self._revise(draft, rng.choice(sorted(group.members)), draft.last, given + 12)
                    if self._keep(draft, 0):
                        break

    def _draft(self, term: Term, group: Group, given: int, first: int, last: int) -> Instruction:
        rng = self.world.rng
        value, origin = (
            rng.choice(term.values),
            rng.choices(list(_ORIGINS), list(_ORIGINS.values()))[0],
        )
        return Instruction(term, group, value, given, first, last, origin)

    def _aimed(self, term: Term, group: Group, subject: str, day: int, latest: int) -> Instruction:
        rng = self.world.rng
        old = rng.choice((rng.choice(REVIEWS), -rng.randint(1, 45), -rng.randint(1, 45)))
        given = rng.choice((old, old, old, rng.randint(day - 4, latest)))
        first = day - rng.randint(0, 12)
        first = first if given > day else max(first, given)
        draft = self._draft(term, group, given, first, day + rng.randint(0, 9))
        self._revise(draft, rng.choice((subject, *sorted(group.members)[:1])), day, latest)
        return draft

    def _revise(self, draft: Instruction, exempt: str, day: int, latest: int) -> None:
        """Perhaps revise it by day `latest`. A new end moves across `day`, one way or the other."""
        rng, latest = self.world.rng, min(latest, self.world.days - 1)
        revision = rng.choice(_REVISIONS)
        if (
            draft.origin != "given"
            or draft.given >= latest
            or (revision == "exemption" and len(draft.group.members) == 1)
            or (revision == "new end" and draft.first >= day)
        ):
            return
        draft.revision, draft.exempt = revision, exempt
        earliest = draft.given + 1
        draft.revised = rng.randint(rng.choice((earliest, max(earliest, latest - 6))), latest)
        if revision == "new end":
            draft.new_last = rng.randint(draft.first, day - 1)
            if rng.random() < 0.65:
                draft.last, draft.new_last = draft.new_last, draft.last

    def _keep(self, draft: Instruction, questions: int) -> bool:
        """Write it down if it bears on just so many questions, and ties with no other on them."""
        term, members = draft.term, draft.group.members
        touched = [(each, day) for day in draft.days for each in self._asked[term, day] & members]
        key = term, draft.given, draft.value
        if len(touched) != questions or key in self._recalled:
            return False
        # Two that were given on one day would leave it unclear which prevails.
        rivals = (each for member in members for each in self._about[term, member])
        if questions and any(each.given == draft.given for each in rivals):
            return False
        self._recalled.add(key)
        for member in members if questions else ():
            self._about[term, member].append(draft)
        self._write(draft)
        return True

    def _date(self, day: int, today: int) -> str:
        return say_date(self.world.rng, self.world.date_of(day), self.world.date_of(today))

    def _write(self, it: Instruction) -> None:
        world, rng, term = self.world, self.world.rng, it.term
        first, last = self._date(it.first, it.given), self._date(it.last, it.given)
        span = world.spin(f"{{from {first} through {last}|{first} to {last} inclusive}}")
        span = f"for {term.matters} {span if it.first < it.last else f'on {first} only'}"
        rule = world.spin(term.spell(term.wordings, it.value).replace("<who>", it.group.words))
        text = rng.choice((f"{span}, {rule}.", f"{rule}. That is {span}."))
        proposed = it.origin in ("approved", "refused")
        text = f"{world.spin(terms.SUGGESTIONS if proposed else terms.DECISIONS)} {text}"
        by = term.decider
        if it.origin != "given":
            by = rng.choice(world.at_work(ENGINEERS, world.date_of(it.given)))
        posts = [(by, text)]
        if proposed:
            answer = world.spin(terms.YES if it.origin == "approved" else terms.NO)
            posts.append((term.decider, answer.replace("<name>", first_name(by))))
        if it.given in REVIEWS and it.origin == "given" and rng.random() < 0.6:
            it.sources.append((it.given, minute(world, it.given, by, text)))
        else:
            it.sources.append((it.given, self.post(it.given, posts)))
        if it.revision != "none":
            revision = [(term.decider, self._revision(it))]
            it.sources.append((it.revised, self.post(it.revised, revision)))

    def _revision(self, it: Instruction) -> str:
        text = {"withdrawn": terms.WITHDRAWALS, "new end": terms.NEW_ENDS}.get(
            it.revision, terms.EXEMPTIONS
        )
        for blank, words in {
            "<it>": terms.RECALL,
            "<said>": self._date(it.given, it.revised),
            "<what>": it.term.spell(it.term.recalled, it.value),
            "<last>": self._date(it.new_last, it.revised),
            "<who>": it.exempt,
        }.items():
            text = text.replace(blank, words)
        return self.world.spin(text).strip()

    def post(self, day: int, posts: Sequence[tuple[str, str]]) -> Evidence:
        """Say this in a thread. During the job that is before nine, so it is due the same day."""
        world, rng = self.world, self.world.rng
        when = world.at(day, 7, 8) if day >= 0 else world.at(day, 8, 17)
        key, by_mail = f"terms {len(world.items)}", rng.random() < 0.15
        channel = rng.choice(("platform", "reliability", "support"))
        subject = world.spin("{Loose ends|For the desk|After the call|A few things|Catching up}")
        opener, why, aside = (
            world.spin(line) for line in (rng.choice(terms.OPENERS), *rng.sample(terms.REASONS, 2))
        )
        (by, text), *answers = posts
        thread = [(by, f"{why} {text} {aside}"), *answers]
        if rng.random() < 0.5:
            thread.insert(0, (rng.choice(world.at_work(ENGINEERS, when.date())), opener))
        for sender, line in thread:
            if by_mail:
                world.mail(when, sender, subject, line, thread=key)
            else:
                world.chat(when, channel, sender, line, key)
            when += timedelta(minutes=rng.randint(3, 19))
        return Evidence(quote=text)


def groups_of(described: dict[str, list[str]]) -> list[Group]:
    """Turn each subject's descriptions into the groups that they pick out."""
    members = defaultdict(set)
    for subject, descriptions in described.items():
        for words in descriptions:
            members[words].add(subject)
    return [Group(words, frozenset(names)) for words, names in members.items()]


def service_groups(world: World) -> list[Group]:
    return groups_of(
        {
            each.name: [
                each.name,
                each.formerly,
                f"the service that runs on {each.production[0].alias}",
                f"{{anything on|the services that sit on}} {each.cluster}",
                f"{{whatever has|the services with}} {first_name(each.deputy)} as deputy",
                f"anything that the catalogue lists as tier {each.tier}",
                f"the catalogue's tier {each.tier} services on {each.cluster}",
            ]
            for each in world.services
        }
    )
