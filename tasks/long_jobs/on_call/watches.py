"""Tickets whose watch ends with no alert. Each kind is a way in which that proves too little."""

from collections.abc import Callable

from dayjob import Evidence

from .company import WORDS
from .estate import Estate, key_of
from .wants import NotResolvedBefore, Row, Told
from .world import Finding, minutes


class Watch:
    """With `bites` false, the kind's records are a near miss and the ticket is resolved."""

    def __init__(self, estate: Estate, day: int, bites: bool) -> None:
        self.estate, self.world, self.day, self.bites = estate, estate.world, day, bites
        world, self.service = self.world, estate.service()
        self.fault, self.host = world.rng.choice(WORDS["faults"]), self.service.hosts[0]
        self.mitigated, self.later = day - world.rules.watch, world.later(day)
        self.fixed = world.at(self.mitigated, 11, 14)
        self.alerts = [
            (world.at(self.mitigated - n), host) for n, host in enumerate(self.service.hosts, 1)
        ]
        self.base = self.service.build
        self.fix = estate.build(
            self.fixed - minutes(40), self.service, self.base, self.fault["fix"]
        )
        self.release = estate.release(self.fixed, self.service, key_of(self.fix))

    def confine_to_one_host(self) -> None:
        self.alerts = [(when, self.host) for when, _ in self.alerts]


def fix_left_out(it: Watch) -> Finding:
    estate, world = it.estate, it.world
    parent = it.base if it.bites else key_of(it.fix)
    branch = estate.build(world.at(it.mitigated + 1), it.service, parent)
    tip = estate.build(world.at(it.later - 1, 9, 12), it.service, key_of(branch))
    release = estate.release(world.at(it.later - 1, 12, 17), it.service, key_of(tip))
    why = f"The build now live descends from {parent}, and the fix is {key_of(it.fix)}."
    return Finding(it.later, why, [release, tip, branch, it.fix])


def load_never_came(it: Watch) -> Finding:
    estate, world, caller = it.estate, it.world, it.estate.service().hosts[0]
    job = estate.job(caller, "10 1 * * *", "UTC", world.word("nightly_jobs"))
    nights = estate.nights(it.mitigated - 9, it.day + 4, "01:10")
    heavy = [night for night in nights if night < it.fixed][::-4][:3]
    it.alerts = [
        (n + minutes(world.rng.randint(4, 9)), it.service.hosts[i]) for i, n in enumerate(heavy)
    ]
    tested = [] if it.bites else [night for night in nights if night > it.fixed][1:2]
    runs = {
        night: estate.run(
            night, job, world.rng.randint(40, 90) * (800 if night in heavy + tested else 3)
        )
        for night in nights
    }
    why = (
        "The fault showed only in the large runs of a caller's nightly job, and the watch had "
        f"{'none' if it.bites else 'one'} of those."
    )
    seen = [job, estate.flow(caller, it.service), *(runs[night] for night in heavy + tested)]
    return Finding(it.day, why, seen)


def alert_silenced(it: Watch) -> Finding:
    world, rack = it.world, it.estate.rack()
    it.confine_to_one_host()
    seen = it.estate.place(it.host, rack)
    start = it.fixed + minutes(25)
    end = world.at(it.day + 6) if it.bites else start + minutes(45)
    cells = world.number("sil-"), start, end, f"rack={rack.name}", world.word("silence_comments")
    why = (
        f"Only {it.host.name} had the fault, and its rack's alerts are silenced until {end:%F %R}."
    )
    return Finding(it.day, why, [*seen, world.log("silences", start, *cells)])


def host_drained(it: Watch) -> Finding:
    it.confine_to_one_host()
    host = it.host if it.bites else it.service.hosts[1]
    row = it.estate.balance(it.fixed - minutes(15), host, it.service.pool, 0)
    why = f"Only {it.host.name} had the fault, and {host.name} has had no traffic since the fix."
    return Finding(it.day, why, [row, it.estate.list_host(host)])


def customers_still_see_it(it: Watch) -> Finding:
    world = it.world
    service = it.service if it.bites else it.estate.service()
    seen = [it.estate.route(world.halves(it.day, it.later)[0], service.pool)]
    path = key_of(seen[0])
    for text in it.fault["complaints"]:
        when = world.at(it.later - 1, 12, 23)
        seen.append(world.log("helpdesk", when, world.number("H", 6), when, path, text))
    why = f"Three customers describe the fault on {path}, which {service.name} serves."
    return Finding(it.later, why, seen)


KINDS = (fix_left_out, load_never_came, alert_silenced, host_drained, customers_still_see_it)


def add_watch(estate: Estate, day: int, kind: Callable[[Watch], Finding], bites: bool) -> None:
    world, it = estate.world, Watch(estate, day, bites)
    found, ticket, alert = kind(it), world.number("INC-"), it.fault["alert"]
    for when, host in it.alerts:
        text = f"FIRING {alert} on {host.name}, cleared after {world.rng.randint(4, 25)} min"
        world.chat(when, "alerts", "monitor", text)
    values = {
        "Ticket": ticket,
        "Service": it.service.name,
        "Summary": f"{alert}: {it.fault['summary']}. Fixed in {key_of(it.fix)}.",
        "Status": "monitoring",
        "Opened": min(when for when, _ in it.alerts).date(),
        "Mitigated": it.fixed.date(),
    }
    papers = [world.row(it.fixed + minutes(30), "incidents", values), it.release]
    papers += [Evidence(None, "#alerts", f"{alert} on {host.name}") for _, host in it.alerts]
    quiet = Finding(day, "The watch ends, with the fix live and no alert.", papers)
    resolved = Row("incidents", "Ticket", ticket, {"Status": "resolved"})
    reopened = Row("incidents", "Ticket", ticket, {"Status": "reopened"})
    first = resolved, NotResolvedBefore(ticket, day)
    last = (reopened, Told(it.service.owner, ticket)) if bites else first
    world.case(f"watch_{kind.__name__}", [quiet.demands(*first), found.demands(*last)], bites)
