"""Services, hosts and racks, and the rows that ordinary work on them leaves in the registers.

Each case has services of its own, so cases touch only by design. Chores happen to the bystanders.
"""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from itertools import product
from typing import NamedTuple

from dayjob import Evidence

from .company import WORDS, name
from .records import key_of, local
from .world import World, at, minutes

SURVEY = date(2026, 3, 31)
RESTORED = "restored the disk from its snapshot of 2026-03-28"
_SITE_OFFSET = 2


class Rack(NamedTuple):
    name: str
    feed: str
    switch: str


@dataclass
class Host:
    name: str
    address: str
    service: str
    rack: Rack
    environment: str = "production"


@dataclass
class Service:
    name: str
    owner: str
    sponsor: str
    nickname: str
    path: str
    pool: str
    queue: str
    hosts: list[Host]
    staging: Host
    build: str = ""
    predecessor: str = ""

    @property
    def page(self) -> Evidence:
        return Evidence(self.name, "services", self.predecessor or self.nickname)


class Estate:
    def __init__(self, world: World) -> None:
        self.world, rng = world, world.rng
        self.names = self._pairs("{}-{}", "areas", "parts")
        self._paths = self._pairs("/{}/{}", "sections", "pages")
        self.packages = self._pairs("{}{}", "package_heads", "package_tails")
        self.common = [self.packages.pop() for _ in range(24)]
        self._addresses = rng.sample(range(250, 9000), 8000)
        self.code_names = self._pairs("{} {}", "adjectives", "nouns")
        self.services: list[Service] = []
        self.under_study: set[str] = set()
        self.busy_racks = [self.rack() for _ in range(14)]
        self._racks = self.busy_racks
        self.bystanders = [self.service() for _ in range(24)]
        self._racks = [self.rack() for _ in range(14)]

    def _pairs(self, form: str, first: str, second: str) -> list[str]:
        names = [form.format(*pair) for pair in product(WORDS[first], WORDS[second])]
        return self.world.rng.sample(names, len(names))

    def publish(self) -> None:
        """Write the catalogue, once the cases have given their services a past."""
        world = self.world
        for each in self.services:
            if not each.predecessor and world.rng.random() < 0.15:
                each.predecessor = self.names.pop()
            values = {
                "Service": each.name,
                "Owner": name(each.owner),
                "Sponsor": name(each.sponsor),
                "Pool": each.pool,
                "Queue": each.queue,
            }
            kinds = ("page", "page_predecessor") if each.predecessor else ("page",)
            page = [world.prose.write(kind, "", SURVEY, **vars(each)) for kind in kinds]
            # Rows arrive in a random order, so that a service's place does not tell what it is for.
            when = world.beginning + minutes(world.rng.randrange(600))
            world.row(when, "services", values, " ".join(page))

    def rename(self, service: Service) -> tuple[str, Evidence]:
        """Give the service a former name, which it lost after anything of `long_ago`."""
        world, former = self.world, self.names.pop()
        when = world.at(-world.rng.randint(20, 30))
        self.event(when, service.name, f"renamed from {former}")
        facts = {"service": service.name, "former": former}
        return former, world.post(when, "#changes", service.owner, "renamed", **facts)

    def firm(self) -> str:
        return f"{self.code_names.pop()} {self.world.word('firms')}"

    def bucket(self) -> str:
        return self.world.number(f"{self.world.word('colours')}-")

    def address(self) -> str:
        return "10.40.{}.{}".format(*divmod(self._addresses.pop(), 250))

    def rack(self, switch: str = "", feed: str = "") -> Rack:
        world = self.world
        rack = Rack(world.number("R"), feed or world.number("PF"), switch or world.number("sw"))
        world.log("racks", world.beginning, *rack)
        return rack

    def service(self) -> Service:
        """A new service, with three production hosts and one for staging."""
        world, rng, title = self.world, self.world.rng, self.names.pop()
        racks = rng.sample(self._racks, 4)
        hosts = [Host(f"{title}-{n + 1}", self.address(), title, racks[n]) for n in range(4)]
        staging = hosts.pop(rng.randrange(4))
        staging.environment = "staging"
        owner, pool, queue = world.engineer(), world.number("lb"), world.number("q")
        about = owner, world.engineer(owner), self.code_names.pop()
        service = Service(title, *about, self._paths.pop(), pool, queue, hosts, staging)
        self.services.append(service)
        world.log("routes", world.beginning, service.path, pool)
        service.build = key_of(self.build(world.at(-45), service, ""))
        for host in (*hosts, staging):
            self.list_host(host)
            self.balance(world.beginning, host, "preview" if host is staging else pool)
            world.log("processes", world.beginning, host.name, world.at(-rng.randint(13, 30)))
            self.scan(host)
        return service

    def list_host(self, host: Host) -> Evidence:
        cells = host.name, host.address, host.service, host.environment, host.rack.name
        return self.world.log("hosts", self.world.beginning, *cells)

    def place(self, host: Host, rack: Rack) -> list[Evidence]:
        """Have the host stand in this rack from the beginning."""
        host.rack = rack
        return [self.list_host(host), self.world.log("racks", self.world.beginning, *rack)]

    def balance(self, when: datetime, host: Host, pool: str) -> Evidence:
        return self.world.log("balancer", when, host.address, pool, 100, when)

    def put_in(self, when: datetime, host: Host, service: Service, what: str) -> list[Evidence]:
        """Work on a machine, after which it starts again as a member of the service's pool."""
        self.world.log("processes", when, host.name, when)
        seen = self.list_host(host), self.balance(when, host, service.pool)
        return [self.event(when, host.address, what), *seen]

    def clone(self, service: Service) -> tuple[Host, list[Evidence]]:
        """Add a production host that is too new to have been scanned."""
        model, when = service.hosts[0], self.world.at(-2)
        host = Host(f"{service.name}-5", self.address(), service.name, model.rack)
        return host, self.put_in(when, host, service, f"built from a disk image of {model.address}")

    def version(self) -> str:
        rng = self.world.rng
        return f"{rng.randint(1, 6)}.{rng.randrange(12)}.{rng.randrange(9)}"

    def scan(self, host: Host, *packages: str) -> Evidence:
        world = self.world
        others = [f"{each}={self.version()}" for each in world.rng.sample(self.common, 3)]
        listed = " ".join(sorted([*packages, *others]))
        return world.log("scans", world.beginning, host.name, world.date_of(-3), listed)

    def event(self, when: datetime, target: str, what: str) -> Evidence:
        return self.world.log("events", when, self.world.number("evt-", 5), when, target, what)

    def build(self, when: datetime, service: Service, parent: str, subject: str = "") -> Evidence:
        world = self.world
        cells = world.number("b", 6), when, service.name, parent, subject or world.word("commits")
        return world.log("builds", when, *cells)

    def release(self, when: datetime, service: Service, build: str) -> Evidence:
        service.build = build
        self.restart(when, service)
        return self.event(when, service.name, f"released {build}")

    def restart(self, when: datetime, service: Service) -> None:
        for host in service.hosts:
            self.world.log("processes", when, host.name, when)

    def works(self, when: datetime, start: datetime, length: int, item: str, work: str) -> Evidence:
        span = local(start, _SITE_OFFSET), local(start + minutes(length), _SITE_OFFSET)
        return self.world.log("site_works", when, self.world.number("wrk-"), *span, item, work)

    def flow(self, source: Host, service: Service, seen: datetime | None = None) -> Evidence:
        world = self.world
        seen = seen or at(SURVEY, "23:59") - minutes(world.rng.randrange(30))
        ends = source.address, world.rng.choice(service.hosts).address
        return world.log("flows", world.beginning, world.number("f", 5), *ends, seen)

    def job(self, host: Host, cron: str, zone: str, purpose: str) -> Evidence:
        world = self.world
        return world.log(
            "jobs", world.beginning, world.number("job-"), host.name, cron, zone, purpose
        )

    def lease_job(self, host: Host, service: Service, when: datetime) -> Evidence:
        purpose = f"Renews the 72-hour login for the consumers of {service.queue}"
        return self.job(host, f"{when.minute} {when.hour} * * *", "UTC", purpose)

    def run(self, when: datetime, job: Evidence, items: int, length: int = 0) -> Evidence:
        world, end = self.world, when + minutes(length + 1 + items // 3000)
        return world.log("job_runs", end, world.number("r", 6), when, end, key_of(job), "ok", items)

    def nights(self, first: int, last: int, clock: str) -> list[datetime]:
        """This time on every calendar day from one working day to another."""
        start, end = self.world.date_of(first), self.world.date_of(last)
        return [at(start + timedelta(n), clock) for n in range((end - start).days + 1)]
