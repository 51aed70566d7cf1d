"""One incident's raw edge logs and host metrics. Nothing in them names the cause or a quirk."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from random import Random

from .estate import Host, Service
from .world import minutes

FILE_LIMIT = 4096
_HEADER = "time,request,attempt,source,method,path,backend,status,bytes,ms"
_ERROR_PAGE = 1873
_MARGIN = 12
_PUBLIC = [f"{net}.{n}" for net in ("192.0.2", "198.51.100", "203.0.113") for n in range(1, 224)]
OWN_ADDRESSES = _PUBLIC[::7]
OWN_BLOCK = "203.0.113.224/28"
_CUSTOMERS = [address for address in _PUBLIC if address not in OWN_ADDRESSES]


@dataclass
class Edge:
    """What one load balancer logged. The counts are of requests during the fault."""

    name: str
    failed: int
    retried: int
    masked: int = 0
    own: int = 0
    accepted: int = 0
    sample: int = 1
    handed_on: int = 0
    taken_over: int = 0
    prefix: str = ""


@dataclass
class Telemetry:
    seed: float
    service: Service
    start: datetime
    length: int
    edges: Sequence[Edge]
    failing: Sequence[Host]
    own_addresses: list[str] = field(default_factory=list)
    leak_from: datetime | None = None

    @property
    def end(self) -> datetime:
        return self.start + minutes(self.length)

    def edge_log(self, edge: Edge) -> str:
        rng = Random(f"{self.seed} {edge.name}")
        span = self.length * 60
        counts = {
            "failed": edge.failed,
            "masked": edge.masked,
            "own": edge.own,
            "accepted": edge.accepted,
            "retried": edge.retried,
        }
        requests = [(rng.uniform(0, span), fate) for fate, n in counts.items() for _ in range(n)]
        margin = _MARGIN * 60
        requests += [(rng.uniform(-margin, span + margin), "served") for _ in range(420)]
        # A few of our own requests, and a few accepted ones, are there at all times.
        for fate in ("own served", "accepted"):
            requests += [(-rng.uniform(60, margin), fate) for _ in range(8)]
            requests += [(span + rng.uniform(60, margin), fate) for _ in range(8)]
        # Both edges draw the same moments for the requests that passed from one to the other.
        shared = Random(self.seed)
        for fate, count in (("handed on", edge.handed_on), ("taken over", edge.taken_over)):
            requests += [(shared.uniform(0, span), fate) for _ in range(count)]
        requests.sort()
        sources = Random(self.seed).sample(_CUSTOMERS, 150)
        number, lines = rng.randrange(10**5, 10**6), []
        for second, fate in requests:
            number += edge.sample
            own = fate.startswith("own") and self.own_addresses
            asker = Random(second) if fate in ("handed on", "taken over") else rng
            source = edge.prefix + asker.choice(self.own_addresses if own else sources)
            method = "POST" if fate == "accepted" else "GET"
            # Each asks for a thing of its own, so that no later request reads as a second try.
            path = f"{self.service.path}/{asker.getrandbits(28):07x}"
            for attempt, answer in enumerate(self._answers(rng, fate), 1 + (fate == "taken over")):
                when = self.start + timedelta(seconds=second + attempt - 1)
                lines.append(
                    f"{when:%Y-%m-%dT%H:%M:%S},{number},{attempt},{source},{method},"
                    f"{path},{answer},{rng.randint(20, 400)}"
                )
        return "\n".join([_HEADER, *sorted(lines, key=lambda line: line[:19])]) + "\n"

    def _answers(self, rng: Random, fate: str) -> list[str]:
        """Each attempt's backend, status and size."""
        anywhere, broken = (rng.choice(each).address for each in (self.service.hosts, self.failing))
        good, bad = f"{anywhere},200,{rng.randint(2400, 9800)}", f"{broken},503,{_ERROR_PAGE}"
        if fate in ("failed", "own"):
            return [bad] * rng.randint(1, 2)
        return {
            "masked": [f"{broken},200,{_ERROR_PAGE}"],
            "accepted": [f"{anywhere},202,64"],
            "retried": [bad, good],
            "handed on": [bad],
            "taken over": [bad],
        }.get(fate, [good])

    def metrics(self) -> str:
        """Each host's hourly gauges for the week up to the fault."""
        rng, lines = Random(self.seed), ["time,host,cpu_pct,memory_mb,open_files"]
        for hours in range(-168, 3):
            when = self.start + timedelta(hours=hours)
            share = 0.0
            if self.leak_from and self.leak_from < when <= self.start:
                share = (when - self.leak_from) / (self.start - self.leak_from)
            for host in self.service.hosts:
                usual = rng.randint(295, 305)
                files = round(usual + (FILE_LIMIT - usual) * share)
                cpu = rng.randint(10, 20) + 25 * (8 <= when.hour < 21)
                lines.append(
                    f"{when:%Y-%m-%dT%H:%M},{host.name},{cpu},{rng.randint(2100, 2400)},{files}"
                )
        return "\n".join(lines) + "\n"
