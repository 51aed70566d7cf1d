"""The registers' ordinary rows. They are like the deciding ones, but happen to bystanders."""

from collections.abc import Callable
from datetime import date, datetime, timedelta

from .changes import add_draft
from .company import WORDS
from .estate import SURVEY, Estate, Host, Service, key_of
from .telemetry import OWN_ADDRESSES
from .world import HISTORY_DAYS, at, minutes

_ZONES = ("UTC", "Europe/Berlin", "America/New_York", "Asia/Singapore", "Australia/Sydney")
_MOST_HOSTS = 8


class Chores:
    def __init__(self, estate: Estate) -> None:
        self.estate, self.world, self.rng = estate, estate.world, estate.world.rng
        self._calm = [each for each in estate.services if each.name not in estate.under_study]
        self._lines = [self.world.number("7700 900", 3) for _ in range(50)]
        self._buckets = [self.world.number(f"{colour}-") for colour in WORDS["colours"]]
        self._campaigns = [self.world.number("mail-") for _ in range(30 + self.world.days)]
        self._parcels: list[str] = []
        self._databases = [self.world.number("pg") for _ in range(10)]
        self._paths = [each.path for each in estate.bystanders]

    def _service(self) -> Service:
        return self.rng.choice(self.estate.bystanders)

    def _host(self) -> Host:
        return self.rng.choice(self._service().hosts)

    def _soon(self, when: datetime) -> date:
        return self.world.workdays.add(when.date(), self.rng.randint(2, 14))

    def fill_standing_registers(self) -> None:
        estate, world, rng, start = self.estate, self.world, self.rng, self.world.beginning
        for database in self._databases:
            world.log("databases", start, database, rng.randrange(400, 900, 5))
        for line in self._lines:
            world.log("phone_lines", start, f"0{line}", "Engineering", "Voice 500", "active")
        signer = ""
        for subject in ("Root", "Policy CA", "Issuing CA"):
            cells = world.number("c", 6), f"Larkspur {subject} {world.number('G', 3)}", signer
            signer = key_of(world.log("certificates", start, *cells, date(2029, 6, 30)))
        for each, line in zip(estate.bystanders, self._lines, strict=False):
            number, tested = f"+44{line.replace(' ', '')}", world.date_of(-rng.randint(1, 40))
            world.log("paging", start, each.name, number, f"{tested} answered")
            place = f"{rng.choice(self._buckets)}/dumps/{each.queue}/"
            world.log("backups", start, each.name, place, rng.choice((7, 14, 35)), "healthy")
            world.log(
                "db_logins", start, each.name, rng.choice(self._databases), rng.randrange(10, 45, 5)
            )
            ends = SURVEY + timedelta(rng.randint(120, 360))
            world.log("certificates", start, world.number("c", 6), each.name, signer, ends)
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
        for hour in range(6):
            job = estate.job(self._host(), f"40 {hour} * * *", "UTC", world.word("nightly_jobs"))
            for night in estate.nights(-HISTORY_DAYS, world.days, f"0{hour}:40"):
                estate.run(night, job, rng.randint(40, 90) * rng.choice((3, 3, 3, 800)))

    def harmless_setting(self, when: datetime) -> None:
        target = self.rng.choice(self._calm).name
        self.estate.event(when, target, self.world.word("harmless_settings"))

    def remark(self, when: datetime) -> None:
        world, path = self.world, self.rng.choice(self._calm).path
        world.log("helpdesk", when, world.number("H", 6), when, path, world.word("remarks"))

    def complaint(self, when: datetime) -> None:
        text = self.rng.choice(self.rng.choice(WORDS["faults"])["complaints"])
        self.world.log(
            "helpdesk", when, self.world.number("H", 6), when, self.rng.choice(self._paths), text
        )

    def alert(self, when: datetime) -> None:
        alert, length = self.rng.choice(WORDS["faults"])["alert"], self.rng.randint(4, 25)
        text = f"FIRING {alert} on {self._host().name}, cleared after {length} min"
        self.world.chat(when, "alerts", "monitor", text)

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

    def machine(self, when: datetime) -> None:
        estate, service = self.estate, self._service()
        host, draw = self.rng.choice(service.hosts[:3]), self.rng.random()
        snapshot = key_of(
            estate.snapshot(when - timedelta(self.rng.choice((0, 0, 1, 6, 19))), host)
        )
        if draw < 0.3:
            estate.restore(when, host, snapshot)
        elif draw < 0.55 and len(service.hosts) < _MOST_HOSTS:
            estate.add_host(when, service, self.rng.choice((snapshot, "")))
        elif draw < 0.7:
            estate.balance(when, service.staging, "preview")
        else:
            estate.balance(when, service.hosts[0], service.pool, self.rng.choice((0, 50, 100)))

    def site(self, when: datetime) -> None:
        estate, world, rack = self.estate, self.world, self.rng.choice(self.estate.busy_racks)
        start, draw = (
            at(self._soon(when), self.rng.choice(("02:15", "20:30", "22:15"))),
            self.rng.random(),
        )
        if draw < 0.35:
            estate.works(when, start, 120, rack.feed, "breaker test, supply off")
        elif draw < 0.55:
            estate.works(when, start, self.rng.randint(18, 90), rack.switch, "optics swap")
        elif draw < 0.7:
            feed = self.rng.choice([r.feed for r in estate.busy_racks if r is not rack])
            estate.refeed(when, rack, feed)
        else:
            cells = when, start, f"rack={world.number('R')}", world.word("silence_comments")
            world.log("silences", when, world.number("sil-"), *cells)

    def queue(self, when: datetime) -> None:
        oldest = when - minutes(self.rng.randint(600, 4000))
        action = self.rng.choice(("purged", "redelivered"))
        cells = self._service().queue, action, self.rng.randint(3, 140), oldest
        newest = oldest + minutes(self.rng.randint(10, 300))
        self.world.log("queue_admin", when, self.world.number("qa-"), when, *cells, newest)

    def mailing(self, when: datetime) -> None:
        rng, link = self.rng, f"https://shop.larkspur.example{self.rng.choice(self._paths)}"
        send = f"{self._soon(when)} {rng.choice(('08:10', '12:30', '18:00'))}"
        cells = send, rng.choice(_ZONES), rng.randrange(20, 400) * 1000, link
        self.world.log("campaigns", when, rng.choice(self._campaigns), *cells)

    def parcel(self, when: datetime) -> None:
        """An order is placed, and an earlier one gets a new date."""
        world, due = self.world, self._soon(when)
        self._parcels.append(world.number("CN", 7))
        part = f"{world.word('hardware')} {world.number('P')}"
        world.log("purchases", when, world.number("PO-"), when.date(), part, self._parcels[-1], due)
        world.log("consignments", when, self._parcels[-1], "in transit", due)
        for consignment in self._parcels[-4:-3]:
            world.log("consignments", when, consignment, "in transit", self._soon(when))
        for consignment in self._parcels[-12:-11]:
            merged = f"merged into {self._parcels[-2]}", ""
            cells = self.rng.choice((merged, ("delivered", str(when.date()))))
            world.log("consignments", when, consignment, *cells)

    def phone(self, when: datetime) -> None:
        line, other = self.rng.sample(self._lines, 2)
        tariff = self.rng.choice(("Voice 500", "Voice 200"))
        state = self.rng.choice(("ceased", "active", "active", f"diverts to 0{other}"))
        self.world.log("phone_lines", when, f"0{line}", "Engineering", tariff, state)

    def absence(self, when: datetime) -> None:
        world, day = self.world, self._soon(when)
        if not (person := world.engage([day])):
            return
        if self.rng.random() < 0.3:
            world.book_leave(when, person, day)
            return
        self.estate.day_trip(when, person, day, self.rng.choice(("14:35", "21:35")))

    def rearrangement(self, when: datetime) -> None:
        estate, world, service, draw = self.estate, self.world, self._service(), self.rng.random()
        if draw < 0.45:
            self._paths.append(key_of(estate.route(when, service.pool)))
        elif draw < 0.6:
            place = f"{self.rng.choice(self._buckets)}/dumps/nightly/"
            world.log("backups", when, service.name, place, 35, "healthy; moved with its history")
        elif draw < 0.75:
            world.log("db_logins", when, service.name, self.rng.choice(self._databases), 20)
        elif draw < 0.85:
            add_draft(world, when, service, self._soon(when))
        else:
            estate.balance(when, service.staging, world.number("lb"))


_PER_DAY: dict[Callable[[Chores, datetime], None], int] = {
    Chores.harmless_setting: 8,
    Chores.remark: 14,
    Chores.complaint: 3,
    Chores.alert: 3,
    Chores.setting: 14,
    Chores.release: 4,
    Chores.machine: 7,
    Chores.site: 5,
    Chores.queue: 4,
    Chores.mailing: 4,
    Chores.parcel: 2,
    Chores.phone: 3,
    Chores.absence: 3,
    Chores.rearrangement: 7,
}


def add_chores(estate: Estate) -> None:
    world, chores = estate.world, Chores(estate)
    chores.fill_standing_registers()
    for day in range(-HISTORY_DAYS, world.days):
        due = [(world.at(day, 8, 20), chore) for chore, n in _PER_DAY.items() for _ in range(n)]
        for when, chore in sorted(due, key=lambda each: each[0]):
            chore(chores, when)
