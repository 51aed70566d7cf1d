"""Requests for a night. Each kind gives a plan, and what makes the first open night unfit."""

from collections.abc import Callable
from datetime import date, datetime, timedelta

from dayjob import Evidence

from .company import name
from .estate import SURVEY, Estate, Service, key_of
from .wants import Row, Told
from .world import Finding, World, at, minutes


class Request:
    """With `bites` false, the kind's records are a near miss and the night stays fit."""

    def __init__(self, estate: Estate, day: int, bites: bool) -> None:
        self.estate, self.world, self.day, self.bites = estate, estate.world, day, bites
        world, first = self.world, day + self.world.rng.randint(5, 9)
        self.reference, self.service = world.number("CHG-"), estate.service()
        self.nights = [world.date_of(first + n) for n in range(4)]
        requester = world.engage(self.nights)
        assert requester, "The company has engineers enough for the highest load."
        self.requester, self.away = requester, world.rng.random() < 0.6
        self.night, self.next_night = self.nights[self.away :][:2]
        self.plan = f"{world.word('outages')}. The service is down for the whole window."
        self.later = world.later(day)
        self.first, self.second = world.halves(day, self.later)

    def values(self, status: str) -> dict[str, object]:
        return {
            "Change": self.reference,
            "Service": self.service.name,
            "Requester": name(self.requester),
            "Plan": self.plan,
            "Offered nights": ", ".join(map(str, self.nights)),
            "Status": status,
        }


def add_draft(world: World, when: datetime, service: Service, night: date) -> Evidence:
    """A request that is not submitted yet, and has one possible night."""
    values = {
        "Change": world.number("CHG-"),
        "Service": service.name,
        "Requester": name(world.engage([night]) or "sarah"),
        "Plan": world.word("reloads"),
        "Offered nights": night,
        "Status": "draft",
    }
    return world.row(when, "changes", values)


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


def only_night_of_another(it: Request) -> Finding:
    estate, world, other = it.estate, it.world, it.estate.service()
    upstream = it.service if it.bites else estate.service()
    seen = [add_draft(world, world.at(it.day - 3), other, it.night)]
    seen += [estate.flow(host, upstream) for host in other.hosts]
    why = f"{seen[0].label} can go only on {it.night}, and needs its upstream, {upstream.name}."
    return Finding(it.day, why, seen)


def standby_unpowered(it: Request) -> Finding:
    estate, (standby, *others) = it.estate, it.service.hosts
    it.plan = (
        f"Reflash {others[0].name} and {others[1].name} together. The remaining production host "
        "carries the service, which must stay up."
    )
    rack, feed = estate.rack(), estate.rack().feed
    start = at(it.night, "22:15" if it.bites else "02:15")
    seen = [
        estate.place(standby, rack)[0],
        estate.refeed(it.first, rack, feed),
        estate.works(it.second, start, 120, feed, "breaker test, supply off"),
    ]
    why = f"The rack of {standby.name} moved to a feed that is off from {start:%R UTC on %F}."
    return Finding(it.later, why, seen)


def mailing_lands(it: Request) -> Finding:
    world, route = it.world, it.estate.route(it.first, it.service.pool)
    send = it.night + timedelta(1 if it.bites else 0)
    cells = f"{send} 08:10", "Australia/Sydney", world.rng.randrange(150, 400) * 1000
    link = f"https://shop.larkspur.example{key_of(route)}"
    mailing = world.log("campaigns", it.second, world.number("mail-"), *cells, link)
    why = f"A mailing to a new path of this service goes at 22:10 UTC on {send - timedelta(1)}."
    return Finding(it.later, why, [mailing, route])


def part_delayed(it: Request) -> Finding:
    world, consignment = it.world, it.world.number("CN", 7)
    part = f"{world.word('hardware')} {world.number('P')}"
    it.plan = f"Fit the new {part} in {it.service.hosts[0].name}. The other hosts carry the load."
    placed, promised = world.at(it.day - 4), world.date_of(it.day + 4)
    cells = world.number("PO-"), placed.date(), part, consignment, promised
    order = world.log("purchases", placed, *cells)
    world.log("consignments", placed, consignment, "in transit", promised)
    pallet, arrives = world.number("CN", 7), it.next_night if it.bites else it.night
    merged = world.log("consignments", it.first, consignment, f"merged into {pallet}", "")
    world.log("consignments", it.first, pallet, "in transit", promised)
    slip = world.log("consignments", it.second, pallet, "in transit", arrives)
    return Finding(it.later, f"The part now arrives by noon on {arrives}.", [order, merged, slip])


def job_runs_long(it: Request) -> Finding:
    estate, rng, host = it.estate, it.world.rng, it.estate.service().hosts[0]
    job = estate.job(
        host, f"30 17 * * {it.night.isoweekday()}", "UTC", "Reconciles the week's orders"
    )
    weeks = (it.night - SURVEY).days // 7 + 4
    starts = [at(it.night - timedelta(weeks=n), "17:30") for n in range(1, weeks + 1)]
    length = 320 if it.bites else 170
    runs = [
        estate.run(s, job, rng.randint(800, 900) * 999, length + rng.randrange(25)) for s in starts
    ]
    last = max(s for s in starts if s.date() <= SURVEY) + minutes(length)
    why = f"A caller's weekly job starts at 17:30 on {it.night}, and takes over {length} minutes."
    return Finding(it.day, why, [job, estate.flow(host, it.service, last), *runs[-3:]])


KINDS = (
    monthly_caller,
    only_night_of_another,
    standby_unpowered,
    mailing_lands,
    part_delayed,
    job_runs_long,
)


def add_change(estate: Estate, day: int, kind: Callable[[Request], Finding], bites: bool) -> None:
    world, it = estate.world, Request(estate, day, bites)
    found, filed = kind(it), world.at(day, 7, 9)
    papers = [world.row(filed, "changes", it.values("submitted"))]
    text = f"{{Filed|Just submitted|For the desk:}} {it.reference}, {{thanks|when you can}}."
    world.chat(filed, "changes", it.requester, text)
    why = "It is the first night offered."
    if it.away:
        known, person, night = world.at(day - 8), it.requester, it.nights[0]
        flies = world.rng.random() < 0.5
        papers.append(
            estate.day_trip(known, person, night, "21:35")
            if flies
            else world.book_leave(known, person, night)
        )
        why = f"The requester is {'in the air' if flies else 'on leave'} on {night}."

    def booked(night: date) -> Row:
        return Row("changes", "Change", it.reference, {"Status": "scheduled", "Night": night})

    told = Told(it.requester, it.reference, found.day if bites else day)
    steps = [
        Finding(day, why, papers).demands(booked(it.night), Told(it.requester, it.reference, day)),
        found.demands(booked(it.next_night if bites else it.night), told),
    ]
    world.case(f"change_{kind.__name__}", steps, bites)
