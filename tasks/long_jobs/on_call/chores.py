"""The registers' ordinary rows. They are like the deciding ones, but happen to bystanders."""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime

from .company import WORDS
from .estate import RESTORED, SURVEY, Estate, Host, Service
from .records import key_of
from .series import dump, nightly, steady, weekly
from .telemetry import OWN_ADDRESSES
from .world import HISTORY_DAYS, at, minutes

_ZONES = ("UTC", "Europe/Berlin", "America/New_York", "Asia/Singapore", "Australia/Sydney")


class Chores:
    def __init__(self, estate: Estate) -> None:
        self.estate, self.world, self.rng = estate, estate.world, estate.world.rng
        self._calm = [each for each in estate.services if each.name not in estate.under_study]
        self._buckets = [self.world.number(f"{colour}-") for colour in WORDS["colours"]]
        self._databases = [self.world.number("pg") for _ in range(10)]

    def _service(self) -> Service:
        return self.rng.choice(self.estate.bystanders)

    def _host(self) -> Host:
        return self.rng.choice(self._service().hosts)

    def fill_standing_registers(self) -> None:
        estate, world, rng, start = self.estate, self.world, self.rng, self.world.beginning
        for each in estate.bystanders:
            bucket, database = rng.choice(self._buckets), rng.choice(self._databases)
            dump(estate, each, bucket, steady(world))
            purposes = (
                f"Copies {bucket} to the off-site vault",
                f"Exports the page counts of {each.name} to {rng.choice(self._buckets)}",
                f"Probes {each.path} and raises {rng.choice(WORDS['faults'])['alert']}",
                f"Clears stale entries from {database}",
            )
            for purpose in rng.sample(purposes, 3):
                clock = "05:35" if purpose == purposes[0] else ""
                nightly(estate, self._host(), purpose, steady(world), clock)
            cron = f"{rng.randrange(0, 60, 10)} {rng.randrange(24)} {rng.randint(1, 28)} * *"
            estate.job(self._host(), cron, rng.choice(_ZONES), world.word("monthly_jobs"))
            for host in each.hosts:
                estate.flow(host, rng.choice([b for b in estate.bystanders if b is not each]))
        for index, product in enumerate(estate.common[:-1]):
            for part in rng.choices(estate.common[index + 1 :], k=2):
                cells = product, estate.version(), f"{part} {estate.version()}"
                world.log("licences", start, world.number("L"), *cells, "MIT")
        for address in rng.sample(OWN_ADDRESSES[1::2], 40):
            returned = rng.choice(("", "", world.date_of(-rng.randint(5, 40))))
            cells = address, str(start.date()), str(returned)
            world.log("public_addresses", start, *cells, world.word("own_uses"))
        for each in estate.bystanders[:3]:
            job = estate.lease_job(self._host(), each, at(SURVEY, "03:25"))
            for night in estate.nights(-HISTORY_DAYS, world.days, "03:25"):
                estate.run(night, job, 1)

    def add_weekly_jobs_and_moves(self) -> None:
        estate, world, rng = self.estate, self.world, self.rng
        for n, each in enumerate(estate.bystanders):
            host, other = rng.sample(each.hosts, 2)
            fetch = f"Fetches {self._service().path} for the price comparison feed"
            purpose = fetch if n % 3 == 0 else world.word("weekly_jobs")
            listed = replace(host, name=host.address) if n % 7 == 0 else host
            weekly(estate, listed, purpose, world.at(n % 5, 15, 24), rng.choice((5, 15, 40, 200)))
            if n % 8 == 0:
                estate.clone(each)
            elif n % 2:
                what = rng.choice((RESTORED, f"re-addressed from {estate.address()}"))
                when = world.at(-rng.randint(9, 10))
                estate.put_in(when, other, each, what)

    def harmless_setting(self, when: datetime) -> None:
        target = self.rng.choice(self._calm).name
        self.estate.event(when, target, self.world.word("harmless_settings"))

    def alert(self, when: datetime) -> None:
        alert, length = self.rng.choice(WORDS["faults"])["alert"], self.rng.randint(4, 25)
        host = self._host()
        on = host.name if length % 4 else host.address
        text = f"FIRING {alert} on {on}, cleared after {length} min"
        self.world.chat(when, "#alerts", "monitor", text)

    def setting(self, when: datetime) -> None:
        world, estate = self.world, self.estate
        package = self.rng.choice(estate.common)
        prefix = self.rng.choice(("tmp/", "dumps/adhoc/", "exports/", "dumps/"))
        choices = (
            (self._service().name, world.word("settings")),
            (self._service().name, f"turned on flag {world.word('flags')}"),
            (self._service().name, f"upgraded {package} to 7.{when.month}.0 on production hosts"),
            (self._host().address, world.word("host_chores")),
            (self.rng.choice(self._buckets), f"set lifecycle: expire {prefix}* after 14 days"),
            (world.number("edge-"), f"set access_log.keep={self.rng.choice((0.25, 0.5, 1))}"),
        )
        estate.event(when, *self.rng.choice(choices))

    def release(self, when: datetime) -> None:
        service = self._service()
        build = self.estate.build(when, service, service.build)
        self.estate.release(when + minutes(1), service, key_of(build))

    def site(self, when: datetime) -> None:
        rng, rack = self.rng, self.rng.choice(self.estate.busy_racks)
        day = self.world.workdays.add(when.date(), rng.randint(2, 14))
        start = at(day, rng.choice(("02:15", "20:30", "22:15")))
        breaker = 120, rack.feed, "breaker test, supply off"
        optics = rng.randint(18, 90), rack.switch, "optics swap"
        self.estate.works(when, start, *rng.choice((breaker, optics)))

    def queue(self, when: datetime) -> None:
        oldest = when - minutes(self.rng.randint(600, 4000))
        action = self.rng.choice(("purged", "redelivered"))
        cells = self._service().queue, action, self.rng.randint(3, 140), oldest
        newest = oldest + minutes(self.rng.randint(10, 300))
        self.world.log("queue_admin", when, self.world.number("qa-"), when, *cells, newest)


_PER_DAY: dict[Callable[[Chores, datetime], None], int] = {
    Chores.harmless_setting: 8,
    Chores.alert: 6,
    Chores.setting: 14,
    Chores.release: 4,
    Chores.site: 5,
    Chores.queue: 4,
}


def add_chores(estate: Estate) -> None:
    world, chores = estate.world, Chores(estate)
    chores.fill_standing_registers()
    chores.add_weekly_jobs_and_moves()
    for day in range(-HISTORY_DAYS, world.days):
        due = [(world.at(day, 8, 20), chore) for chore, n in _PER_DAY.items() for _ in range(n)]
        for when, chore in sorted(due, key=lambda each: each[0]):
            chore(chores, when)
