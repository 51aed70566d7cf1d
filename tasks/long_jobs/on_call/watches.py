"""Tickets whose watch ends with no alert. Each kind is a way in which that proves too little."""

from collections.abc import Callable
from datetime import date, timedelta

from dayjob import Evidence

from .company import WORDS
from .estate import Estate
from .records import key_of
from .series import nightly, steady
from .wants import NotResolvedBefore, Row, Told
from .world import Finding, at, minutes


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
        self.remedy = ""
        # The day from which the records show the fault, if that is before the ticket falls due.
        self.shown: int | None = None
        self.base = self.service.build
        self.fix = estate.build(
            self.fixed - minutes(40), self.service, self.base, self.fault["fix"]
        )
        self.release = estate.release(self.fixed, self.service, key_of(self.fix))


def fix_left_out(it: Watch) -> Finding:
    estate, world = it.estate, it.world
    parent = it.base if it.bites else key_of(it.fix)
    branch = estate.build(world.at(it.mitigated + 1), it.service, parent)
    tip = estate.build(world.at(it.later - 1, 9, 12), it.service, key_of(branch))
    release = estate.release(world.at(it.later - 1, 12, 17), it.service, key_of(tip))
    why = f"The build now live descends from {parent}, and the fix is {key_of(it.fix)}."
    return Finding(it.later, why, [release, tip, branch, it.fix], "silent-change")


def load_never_came(it: Watch) -> Finding:
    estate, world, caller = it.estate, it.world, it.estate.service().hosts[0]
    job = estate.job(caller, "10 1 * * *", "UTC", world.word("nightly_jobs"))
    nights = estate.nights(it.mitigated - 9, world.days, "01:10")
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


def probe_stopped(it: Watch) -> Finding:
    world, fixed = it.world, it.fixed.date()
    runs = steady(world, fixed + timedelta(1)) if it.bites else steady(world)
    it.alerts = [(at(when.date(), "02:17"), host) for when, host in it.alerts]
    it.shown = it.mitigated + 1
    purpose = f"Probes {it.service.path} and raises {it.fault['alert']}"
    job, *_ = nightly(it.estate, it.estate.service().hosts[0], purpose, runs, "02:15")
    why = f"The probe that raises the alert has {'not ' * it.bites}run since the fix."
    return Finding(it.day, why, [job], "absence")


def clean_up_stops(it: Watch) -> Finding:
    estate, world, stops = it.estate, it.world, it.world.date_of(it.later)
    it.remedy = " It holds as long as the database is cleaned every night."
    own, other, host = world.number("pg"), world.number("pg"), estate.service().hosts[0]
    seen = [estate.login(it.service, own)]
    for database in (own, other):
        runs = steady(world, stops if (database == own) == it.bites else date.max)
        seen.append(nightly(estate, host, f"Clears stale entries from {database}", runs)[0])
    stopped = own if it.bites else other
    why = f"The service uses {own}. The clean-up of {stopped} has no run on {stops}."
    return Finding(it.later, why, seen, "absence")


KINDS = (fix_left_out, load_never_came, probe_stopped, clean_up_stops)


def add_watch(estate: Estate, day: int, kind: Callable[[Watch], Finding], bites: bool) -> None:
    world, it = estate.world, Watch(estate, day, bites)
    found, ticket, alert = kind(it), world.number("INC-"), it.fault["alert"]
    for when, host in it.alerts:
        text = f"FIRING {alert} on {host.name}, cleared after {world.rng.randint(4, 25)} min"
        world.chat(when, "alerts", "monitor", text)
    values = {
        "Ticket": ticket,
        "Service": it.service.name,
        "Summary": f"{alert}: {it.fault['summary']}. Fixed in {key_of(it.fix)}.{it.remedy}",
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
    since = found.day if it.shown is None else max(it.shown, 0)
    last = (reopened, Told(it.service.owner, ticket, since, reopened=True)) if bites else first
    world.case(
        f"watch_{kind.__name__}", [quiet.demands(*first), found.demands(*last)], found.skill, bites
    )
