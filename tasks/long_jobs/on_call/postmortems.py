"""Postmortems of earlier incidents, which fall due and must be checked or chased."""

from collections.abc import Callable
from datetime import date, datetime

from dayjob import Evidence

from .cases import Step
from .company import name
from .estate import Estate
from .notices import Paged, Told
from .records import key_of
from .wants import Row
from .world import Finding, World, at

_CUT_OFF = "14:00"


def hand_in(world: World, when: datetime, writer: str, ticket: str, *events: str) -> Evidence:
    """A write-up that blames the first event, clears the second, and gives its action a date."""
    facts = {"ticket": ticket, "cause": events[0], "cleared": events[1]}
    return world.mail(when, writer, "write_up", **facts, date=_action_due(world, when))


def _action_due(world: World, handed_in: datetime) -> date:
    return world.workdays.add(handed_in.date(), 8 + handed_in.minute % 15)


class Postmortem:
    """With `bites` false, the write-up is sound and comes when it should."""

    def __init__(self, estate: Estate, day: int, bites: bool) -> None:
        world, service = estate.world, estate.service()
        self.world, self.day, self.bites = world, day, bites
        self.ticket, self.owner = world.number("INC-"), service.owner
        opened = min(day - 12, -1)
        self.cause, self.cleared = (
            key_of(estate.event(world.at(opened, 9, 11), service.name, what))
            for what in (world.word("settings"), f"turned on flag {world.word('flags')}")
        )
        values = {
            "Ticket": self.ticket,
            "Owner": name(self.owner),
            "Cause": self.cause,
            "Due": world.date_of(day),
            "Status": "open",
        }
        self.entry = world.row(world.at(opened, 12, 16), "postmortems", values)

    def row(self, **values: object) -> Row:
        return Row("postmortems", "Ticket", self.ticket, values)

    def accepted(self, when: datetime) -> Row:
        return self.row(Status="accepted", Action=_action_due(self.world, when))


def wrong_cause(it: Postmortem) -> list[Step]:
    blamed, cleared = (it.cleared, it.cause) if it.bites else (it.cause, it.cleared)
    paper_at = it.world.at(it.day, 12, 14)
    paper = hand_in(it.world, paper_at, it.owner, it.ticket, blamed, cleared)
    it.world.answer(it.world.beginning, it.owner, (it.ticket,), "in_time")
    it.world.answer(paper_at, it.owner, (it.ticket,), "sent")
    why = f"The write-up came before {_CUT_OFF} and blames {blamed}. The row has {it.cause}."
    found = Finding(it.day, why, [it.entry, paper])
    if not it.bites:
        return [found.demands(it.accepted(paper_at), afternoon=True)]
    told = Told(it.owner, it.ticket, paper_at, [it.cause])
    return [found.demands(it.row(Status="returned"), told, afternoon=True)]


def promise_broken(it: Postmortem) -> list[Step]:
    world, later, keys = it.world, it.world.later(it.day), (it.ticket,)
    promised, people, seen = world.date_of(later), [it.owner], [it.entry]
    if world.rng.random() < 0.5:
        people.append(world.engineer(it.owner))
        seen.append(
            world.answer(world.beginning, it.owner, keys, "ask_other", person=name(people[1]))
        )
    seen.append(world.answer(world.beginning, people[-1], keys, "promise", date=promised))
    late = Finding(it.day, f"No write-up came. If asked, {name(people[-1])} gives a date.", seen)
    # Whoever asked before the day has chased it too.
    asked = [Told(person, it.ticket, world.beginning) for person in people]
    first = late.demands(*asked, it.row(Status="open", Promised=promised), afternoon=True)
    if it.bites:
        broken = Finding(
            later, f"It was promised for {promised}, and had not come by {_CUT_OFF}.", []
        )
        page = Paged(it.ticket, at(promised, _CUT_OFF), promised)
        return [first, broken.demands(it.row(Status="escalated"), page, afternoon=True)]
    when = world.at(later, 12, 14)
    paper = hand_in(world, when, people[-1], it.ticket, it.cause, it.cleared)
    world.answer(when, people[-1], keys, "sent")
    kept = Finding(later, f"It came at {when:%R} on the promised day, and is sound.", [paper])
    return [first, kept.demands(it.accepted(when), afternoon=True)]


KINDS = (wrong_cause, promise_broken)


def add_postmortem(
    estate: Estate, day: int, kind: Callable[[Postmortem], list[Step]], bites: bool
) -> None:
    it = Postmortem(estate, day, bites)
    skill = "clock" if kind is wrong_cause else "conversation"
    estate.world.case(f"postmortem_{kind.__name__}", it.ticket, kind(it), skill, bites)
