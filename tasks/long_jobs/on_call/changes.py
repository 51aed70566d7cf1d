"""Requests for a night. Each needs a sign-off, and each kind takes a night or the sign-off away."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date, timedelta

from dayjob import Evidence

from .cases import Step
from .company import name
from .estate import SURVEY, Estate, Host
from .notices import CALLING_OFF, Booked, CalledOff, SignedOff, Told
from .series import weekly
from .talk import said_before
from .world import Answer, Finding, at, minutes

_CUT_OFF = "16:00"


class Request:
    """With `bites` false, the kind's story is a near miss and the booking stands."""

    def __init__(
        self, estate: Estate, day: int, bites: bool, first: int | None, requester: str = ""
    ) -> None:
        """Nights are offered from day `first`, or with None so that day `later` is booked."""
        self.estate, self.world, self.day, self.bites = estate, estate.world, day, bites
        world, service = self.world, estate.service()
        self.reference, self.service = world.number("CHG-"), service
        self.keys = self.reference, service.name, service.nickname
        self.priority, self.later = world.rng.randint(2, 8), world.later(day)
        # The signer bars the first night or the second, so that neither is a safe guess.
        barred = world.rng.randrange(2)
        self.nights = [world.date_of((first or self.later - 1 + barred) + n) for n in range(4)]
        self.barred = self.nights[barred]
        self.requester = requester or world.engage(self.nights, service.owner, service.sponsor)
        if self.requester in (service.owner, service.sponsor):
            service.owner = world.engineer(self.requester)
            service.sponsor = world.engineer(self.requester, service.owner)
        people = service.owner, service.sponsor
        self.signer, self.other = people[::-1] if world.rules.sponsor_signs else people
        # The people to ask, in turn, and the drafts that make up the last one's answer.
        self.asked, self.terms = [self.signer], ["signed"]
        self.filed, self.news = world.at(day, 7, 9), world.at(self.later, 13, 14) + minutes(20)

    @property
    def fit(self) -> list[date]:
        """The offered nights that the sign-off covers."""
        return [night for night in self.nights if night != self.barred]

    def file(self) -> Finding:
        world, work = self.world, self.world.word("outages")
        values = {
            "Change": self.reference,
            "Service": self.service.name,
            "Requester": name(self.requester),
            "Priority": self.priority,
            "Plan": f"{work}. The service is down for the whole window.",
            "Status": "submitted",
        }
        facts = {"reference": self.reference, "service": self.service.name, "nights": self.nights}
        terms = {"barred": self.barred, "requester": name(self.requester)}
        world.answer(self.filed, self.other, self.keys, "no_objection")
        seen = [
            world.row(self.filed, "changes", values),
            world.mail(self.filed, self.requester, "request", work=work.lower(), **facts),
            world.answer(self.filed, self.asked[-1], self.keys, *self.terms, **terms),
        ]
        why = f"{name(self.asked[-1])} signs off every offered night but {self.barred}."
        return Finding(self.day, why, seen)

    def booked(self, finding: Finding, night: date, rival: str = "") -> Step:
        signed = SignedOff(self.keys, self.asked)
        booking = Booked(self.reference, self.requester, night, signed, rival, self.fit)
        return finding.demands(signed, booking)


def monthly_caller(it: Request) -> Finding:
    estate, host, between = it.estate, it.estate.service().hosts[0], it.estate.service()
    run = it.fit[0] + timedelta(1 if it.bites else 0)
    job = estate.job(host, f"20 6 {run.day} * *", "Asia/Singapore", it.world.word("monthly_jobs"))
    last = at(date(SURVEY.year, SURVEY.month, run.day) - timedelta(1), "22:41")
    seen = [job, estate.flow(host, between, last), estate.list_host(host)]
    seen += [estate.flow(each, it.service) for each in between.hosts]
    why = (
        f"A monthly job on {host.name} runs at 22:20 UTC on {run - timedelta(1)}. It calls "
        f"{between.name}, which calls this service."
    )
    return Finding(it.day, why, seen)


def _weekly_caller(
    it: Request, host: Host, source: Host, clock: str, length: int
) -> list[Evidence]:
    """A job on the first fit night's weekday, which the survey saw calling from `source`."""
    start, purpose = at(it.fit[0], clock), it.world.word("weekly_jobs")
    job, *runs = weekly(it.estate, host, purpose, start, length)
    surveyed = start - timedelta(weeks=((start.date() - SURVEY).days + 6) // 7)
    flow = it.estate.flow(source, it.service, surveyed + minutes(length))
    # The runs begin three weeks before the job does, so this one is about ten days old.
    run = runs[(it.world.date_of(it.day) - it.world.date_of(0)).days // 7 + 1]
    return [job, run, flow, it.estate.list_host(source)]


def long_job(it: Request) -> Finding:
    host = it.estate.service().hosts[0]
    seen = _weekly_caller(it, host, host, "19:10", it.world.rng.randint(220, 250))
    why = f"A caller's job starts at 19:10 on {it.fit[0]:%A}s, and every run has lasted past 22:45."
    return Finding(it.day, why, seen, "second-look")


def job_by_address(it: Request) -> Finding:
    host = it.estate.service().hosts[0]
    seen = _weekly_caller(it, replace(host, name=host.address), host, "22:25", 15)
    why = f"{host.name}, a caller, has a job at 22:25 on {it.fit[0]:%A}s, listed by its address."
    return Finding(it.day, why, seen, "second-look")


def address_reused(it: Request) -> Finding:
    estate, caller, other = it.estate, it.estate.service(), it.estate.service()
    host, heir = caller.hosts[0], other.hosts[0]
    seen = _weekly_caller(it, host, heir, "22:35", 15)
    seen += estate.put_in(it.world.at(-7), host, caller, f"re-addressed from {heir.address}")
    seen += estate.put_in(it.world.at(-4), heir, other, f"re-addressed from {estate.address()}")
    why = (
        f"When the survey saw {heir.address} calling, that was the address of {host.name}, which "
        f"has a job at 22:35 on {it.fit[0]:%A}s."
    )
    return Finding(it.day, why, seen, "second-look")


def job_by_public_path(it: Request) -> Finding:
    world, path = it.world, it.service.path
    purpose = f"Fetches {path} for the price comparison feed"
    job, *_ = weekly(it.estate, it.estate.service().hosts[0], purpose, at(it.fit[0], "22:45"), 10)
    route = world.log("routes", world.beginning, path, it.service.pool)
    why = f"A job fetches {path}, which this service serves, at 22:45 on {it.fit[0]:%A}s."
    return Finding(it.day, why, [job, route], "second-look")


def promised_under_old_name(it: Request) -> Finding:
    world, (former, link) = it.world, it.estate.rename(it.service)
    weekday = f"{it.fit[0 if it.bites else -1]:%A}"
    facts = {"service": former, "weekday": weekday, "firm": it.estate.firm()}
    old = world.mail(world.long_ago(), it.other, "customer_promise", **facts)
    why = f"As {former}, the service was promised to a customer for every {weekday} night."
    return Finding(it.day, why, [link, old], "history")


def night_kept_clear(it: Request) -> Finding:
    world, speaker = it.world, it.world.rng.choice(("sarah", it.other))
    if it.bites and world.rng.random() < 0.5:
        said_before(world, "keep_clear", it.day, it.service, speaker, False, date=it.fit[1])
    return said_before(world, "keep_clear", it.day, it.service, speaker, it.bites, date=it.fit[0])


def delegated(it: Request) -> Finding:
    world, limit = it.world, it.priority + it.bites
    person = world.engineer(it.signer, it.other, it.requester)
    facts = {"person": name(person), "nickname": it.service.nickname, "limit": limit}
    seen = [
        world.answer(it.filed, it.signer, it.keys, "referred", **facts),
        world.mail(world.long_ago(), it.signer, "delegation", **facts),
    ]
    it.asked = [it.signer, person]
    if it.bites:
        it.barred = it.nights[0]
        world.answer(it.filed, person, it.keys, "any_night")
        it.asked.append("sarah")
    why = (
        f"{name(person)} may sign only where Priority is {limit} or more, and Sarah signs the "
        f"rest. This one has {it.priority}."
    )
    return Finding(it.day, why, seen, "conversation")


def night_withdrawn(it: Request) -> Finding:
    world, facts = it.world, {"nickname": it.service.nickname, "date": it.fit[0]}
    if it.bites:
        said = world.remark(it.later, it.signer, "night_withdrawn", **facts)
        why = f"At that morning's huddle, {name(it.signer)} took back {it.fit[0]}."
    else:
        speaker = world.engineer(it.signer, it.other, it.requester)
        said = world.remark(it.later, speaker, "keep_clear", **facts)
        why = f"{name(speaker)} wants {it.fit[0]} kept clear, but has no say."
    return Finding(it.later, why, [said, it.service.page], "said-once")


def rehearsal_failed(it: Request) -> Finding:
    it.terms.append("if_rehearsed")
    kind, when = "rehearsal_failed" if it.bites else "rehearsal_passed", it.news
    seen = it.world.post(when, "#changes", it.requester, kind, nickname=it.service.nickname)
    it.world.answers[it.requester].append(Answer(it.keys, when, str(seen.quote)))
    outcome = "failed" if it.bites else "passed"
    why = f"The sign-off rests on a rehearsal, which had {outcome} by {when:%R}."
    return Finding(it.later, why, [seen], "clock")


def withdrawn_on_the_day(it: Request) -> Finding:
    kind, when = "withdrawn" if it.bites else "upheld", it.news
    seen = it.world.mail(when, it.signer, kind, nickname=it.service.nickname)
    return Finding(it.later, f"At {when:%R}, the sign-off was {kind}.", [seen], "clock")


_ON_THE_DAY = (rehearsal_failed, withdrawn_on_the_day)
_AHEAD = (monthly_caller, promised_under_old_name, night_kept_clear, delegated, night_withdrawn)
KINDS = (*_AHEAD, *_ON_THE_DAY)
IN_THE_ROWS = (long_job, job_by_address, address_reused, job_by_public_path)


def add_change(estate: Estate, day: int, kind: Callable[[Request], Finding], bites: bool) -> None:
    world = estate.world
    it = Request(estate, day, bites, None if kind in _ON_THE_DAY else day + world.rng.randint(5, 9))
    found, filed = kind(it), it.file()
    found = replace(found, why=f"{filed.why} {found.why}")
    last = it.booked(found, it.fit[1 if bites and kind is not delegated else 0])
    if bites and kind in _ON_THE_DAY:
        world.answer(it.news, it.signer, it.keys, "refused")
        told = Told(it.requester, it.reference, it.news, meaning=CALLING_OFF)
        last = found.demands(CalledOff(it.reference, at(it.fit[0], _CUT_OFF)), told, afternoon=True)
    elif bites and kind is night_withdrawn:
        since = at(world.date_of(it.later), "08:00")
        world.answer(since, it.signer, it.keys, "signed_for_less", nights=it.fit[1:])
    steps = [it.booked(filed, it.fit[0]), last]
    world.case(f"change_{kind.__name__}", it.reference, steps, found.skill, bites)


def add_clash(estate: Estate, day: int) -> None:
    """One requester asks twice for the same nights, the second time with a lower Priority."""
    world, first = estate.world, day + estate.world.rng.randint(5, 8)
    early = Request(estate, day, True, first)
    late = Request(estate, day + 1, True, first, early.requester)
    late.barred, late.priority = early.barred, early.priority - 1
    winner = early if world.rules.first_filed_wins else late
    for it, rival, title in ((early, late, "earlier"), (late, early, "urgent")):
        filed = it.file()
        why = (
            f"{filed.why} Its requester also has {rival.reference}, and {winner.reference} chooses."
        )
        both = Finding(late.day, why, filed.evidence)
        last = (
            it.booked(both, it.fit[0])
            if it is winner
            else it.booked(both, it.fit[1], rival.reference)
        )
        steps = [it.booked(filed, it.fit[0]), last]
        world.case(f"change_clash_{title}", it.reference, steps, "cascade")
