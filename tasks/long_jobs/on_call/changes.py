"""Requests for a night. Each kind gives a plan, and what takes or frees a night."""

from collections.abc import Callable
from datetime import date, timedelta

from dayjob import Evidence

from .company import name
from .estate import SURVEY, Estate
from .records import key_of
from .wants import Booked
from .world import Finding, at


class Request:
    """With `bites` false, the kind's records are a near miss and the booking stands."""

    def __init__(
        self, estate: Estate, day: int, bites: bool, first: int, requester: str = ""
    ) -> None:
        self.estate, self.world, self.day, self.bites = estate, estate.world, day, bites
        world = self.world
        self.reference, self.service = world.number("CHG-"), estate.service()
        self.nights = [world.date_of(first + n) for n in range(5)]
        self.requester = requester or world.engage(self.nights) or ""
        assert self.requester, "The company has engineers enough for the highest load."
        self.night, self.next_night = self.nights[:2]
        self.plan = f"{world.word('outages')}. The service is down for the whole window."
        self.priority, self.later = world.rng.randint(1, 9), world.later(day)
        self.first, self.second = world.halves(day, self.later)
        # What makes `night` unfit from the start, in a kind that later frees it.
        self.blockers: list[Evidence] = []

    def file(self) -> Evidence:
        world, filed = self.world, self.world.at(self.day, 7, 9)
        text = f"{{Filed|Just submitted|For the desk:}} {self.reference}, {{thanks|when you can}}."
        world.chat(filed, "changes", self.requester, text)
        values = {
            "Change": self.reference,
            "Service": self.service.name,
            "Requester": name(self.requester),
            "Priority": self.priority,
            "Plan": self.plan,
            "Offered nights": ", ".join(map(str, self.nights)),
            "Status": "submitted",
        }
        return world.row(filed, "changes", values)

    def booked(self, night: date, rival: str = "") -> Booked:
        return Booked(self.reference, self.requester, night, rival, self.nights)

    def mailing(self, day: int, night: date) -> list[Evidence]:
        """A mailing to a new path of the service, which goes at 22:10 UTC on this night."""
        route = self.estate.route(self.world.at(day - 3), self.service.pool)
        when, send = self.world.at(day - 1, 12, 16), f"{night + timedelta(1)} 08:10"
        return [self.estate.mailing(when, key_of(route), send, "Australia/Sydney"), route]


def monthly_caller(it: Request) -> Finding:
    estate, host, between = it.estate, it.estate.service().hosts[0], it.estate.service()
    run = it.night + timedelta(1 if it.bites else 0)
    job = estate.job(host, f"20 6 {run.day} * *", "Asia/Singapore", it.world.word("monthly_jobs"))
    last = at(date(SURVEY.year, SURVEY.month, run.day) - timedelta(1), "22:41")
    seen = [job, estate.flow(host, between, last), estate.list_host(host)]
    seen += [estate.flow(each, it.service) for each in between.hosts]
    why = (
        f"A monthly job on {host.name} runs at 22:20 UTC on {run - timedelta(1)}. It calls "
        f"{between.name}, which calls this service."
    )
    return Finding(it.day, why, seen)


def mailing_withdrawn(it: Request) -> Finding:
    it.blockers = it.mailing(it.day, it.night)
    gone = it.blockers if it.bites else it.mailing(it.day, it.nights[-1])
    it.world.records.withdraw(gone[0], it.second)
    why = f"A mailing to this service ruled out {it.night}, and {key_of(gone[0])} is withdrawn."
    return Finding(it.later, why, it.blockers, "removal")


def works_redated(it: Request) -> Finding:
    estate, (standby, *others) = it.estate, it.service.hosts
    it.plan = (
        f"Reflash {others[0].name} and {others[1].name} together. The remaining production host "
        "carries the service, which must stay up."
    )
    rack, work = estate.rack(), "breaker test, supply off"
    start = at(it.night, "22:15" if it.bites else "02:15")
    order = estate.works(it.world.at(it.day - 6), start + timedelta(14), 120, rack.feed, work)
    moved = estate.works(it.second, start, 120, rack.feed, work, key_of(order))
    why = f"The test of the feed of {standby.name} was corrected to {start:%R UTC on %F}."
    return Finding(it.later, why, [moved, *estate.place(standby, rack)], "removal")


KINDS = (monthly_caller, mailing_withdrawn, works_redated)


def _rule_out_first_night(it: Request) -> Finding:
    """The plain step, which satisfies a search for something wrong."""
    world, person, night = it.world, it.requester, it.nights[0]
    it.night, it.next_night = it.nights[1:3]
    known, way = world.at(it.day - 8), world.rng.choice(("flight", "leave", "ask", "ask"))
    if way == "ask":
        answer = (
            f"For {it.reference}, the vendor's engineer can do any night but {night:%A %-d %B}."
        )
        world.answers[person].append((it.day, answer))
        return Finding(it.day, f"If asked, the requester says: {answer}", [], "asking")
    row = (
        it.estate.day_trip(known, person, night, "21:35")
        if way == "flight"
        else world.book_leave(known, person, night)
    )
    return Finding(it.day, f"The requester is away on {night}.", [row])


def add_change(estate: Estate, day: int, kind: Callable[[Request], Finding], bites: bool) -> None:
    world = estate.world
    it = Request(estate, day, bites, day + world.rng.randint(5, 9))
    plain = _rule_out_first_night(it) if world.rng.random() < 0.7 else Finding(day, "", [])
    found = kind(it)
    if plain.skill == "asking":
        it.plan += " The vendor's engineer must attend, and I have her dates."
    before, after = (it.next_night, it.night) if it.blockers else (it.night, it.next_night)
    why = f"It is the first fit night. {plain.why}"
    first = Finding(day, why, [it.file(), *plain.evidence, *it.blockers])
    steps = [first.demands(it.booked(before)), found.demands(it.booked(after if bites else before))]
    world.case(f"change_{kind.__name__}", steps, found.skill, bites)


def add_cascade(estate: Estate, day: int, frees: bool) -> None:
    """A mailing moves one change. Its requester has a second, whose service a third one needs."""
    world, start = estate.world, day + estate.world.rng.randint(5, 8)
    lead, third = (Request(estate, day, True, start) for _ in range(2))
    second = Request(estate, day, True, start, lead.requester)
    chain, nights = (lead, second, third), lead.nights
    offers = ((0, 3, 4), (0, 1, 2), (1, 2, 3)) if frees else ((0, 1, 2), (1, 2, 3), (2, 3, 4))
    after = (3, 0, 1) if frees else (1, 2, 3)
    third.plan = world.word("reloads")
    seen = lead.mailing(lead.later, nights[0])
    flows = [estate.flow(host, second.service) for host in third.service.hosts]
    links = (
        f"A mailing to its service comes to go at 22:10 UTC on {nights[0]}.",
        f"It gives way to {lead.reference}, which has the same requester.",
        f"It gives way to {second.reference}, which takes its upstream down.",
    )
    for n, priority in enumerate(sorted(world.rng.sample(range(1, 10), 3))):
        it, rival = chain[n], chain[n - 1].reference if n else ""
        it.priority, it.nights = priority, [nights[each] for each in offers[n]]
        steps = [
            Finding(day, links[n], [it.file(), *flows]).demands(it.booked(nights[n], rival)),
            Finding(lead.later, links[n], seen).demands(it.booked(nights[after[n]], rival)),
        ]
        kind = ("mailing_lands", "requester_shared", "upstream_shared")[n]
        world.case(
            f"change_{kind}_{'freed' if frees else 'pushed'}",
            steps,
            "cascade" if n else "silent-change",
        )
