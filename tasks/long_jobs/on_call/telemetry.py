"""The raw logs of one incident. Nothing in them names the cause.

Three backends fail, one after another. Four events are close at hand, and only one reached each
failing backend before it failed and no backend that went on serving. Of the others, one came
afterwards but looks earlier by the hosts' clocks, one also reached a healthy backend, and one
missed a failing backend.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from random import Random

from .world import Host, Service

MINUTES = 34
_HEADER = "record,minute_utc,backend,client,requests,status_5xx,sample_trace"
_EVENTS = {
    "rel": ("deployd", "activated release {}"),
    "cfg": ("confd", "applied {}, reloading workers"),
    "flag": ("flagd", "rule set {} now in effect"),
    "pkg": ("updater", "finished transaction {}"),
}
_CHATTER = (
    "logrotate: rotated access.log",
    "sshd: session closed for user backup",
    "kernel: TCP: request_sock_TCP: sending cookies",
    "app: gc pause 212ms",
    "app: WARN slow query 1840ms",
    "node-exporter: scrape took 2.1s",
)


def event_id(rng: Random) -> str:
    return f"{rng.choice(list(_EVENTS))}-{rng.randrange(1000, 10000)}"


@dataclass(frozen=True)
class Events:
    cause: str
    later: str
    wider: str
    partial: str


class Telemetry:
    """Minutes count from `start`. `failed` gives each client's failures on production backends."""

    def __init__(
        self,
        rng: Random,
        service: Service,
        start: datetime,
        events: Events,
        failed: Mapping[str, int],
    ) -> None:
        self._rng, self._service, self._start, self.events = rng, service, start, events
        *self.failing, self.healthy, self._spare = rng.sample(service.production, 5)
        first = rng.randint(12, 15)
        onsets = first, first + rng.randint(3, 5), first + rng.randint(7, 10)
        self._onset = dict(zip(self.failing, onsets, strict=True))
        self.began = start + timedelta(minutes=first)
        self.skew = {host: rng.choice((0, 0, 4, -3)) for host in service.hosts}
        self.skew |= {host: -rng.randint(6, 9) for host in self.failing}
        self._drained = rng.random() < 0.6
        self._records = iter(range(rng.randrange(10**5, 8 * 10**5), 10**6))
        self._traces: dict[Host, list[tuple[int, str]]] = {host: [] for host in service.hosts}
        self.files = {"edge-a.csv": self._edge(failed)}
        self.files |= {f"{host.alias}.log": self._journal(host) for host in service.hosts}

    def backfill(self, failed: Mapping[str, int]) -> str:
        """The second load balancer's share, which was shipped late."""
        cells = self._spread(failed)
        return "\n".join(
            [_HEADER, *(self._line(*cell, cells[cell]) for cell in sorted(cells, key=_minute))]
        )

    def _spread(self, failed: Mapping[str, int]) -> dict[tuple[int, Host, str], int]:
        slots = [(m, host) for host in self.failing for m in range(self._onset[host], MINUTES - 3)]
        cells: dict[tuple[int, Host, str], int] = {}
        for client, count in failed.items():
            used = slots if client == "web" else self._rng.sample(slots, min(7, count))
            weights = [self._rng.uniform(1, 2) for _ in used]
            shares = [int(count * weight / sum(weights)) for weight in weights]
            shares[-1] += count - sum(shares)
            cells |= {(*slot, client): n for slot, n in zip(used, shares, strict=True)}
        return cells

    def _edge(self, failed: Mapping[str, int]) -> str:
        rng, cells = self._rng, self._spread(failed)
        keys = [client for client in failed if client != "web"]
        for host in self._service.hosts:
            for minute in range(3 if self._drained and host == self._spare else MINUTES):
                # Staging is always a little broken, and copies of real traffic reach it.
                cells.setdefault((minute, host, "web"), 0 if host.production else rng.randrange(25))
                if minute % 4 == 0:
                    cells.setdefault((minute, host, rng.choice(keys)), 0)
        cells[rng.randint(4, 7), self.healthy, "probe"] = 1
        lines = [self._line(*cell, cells[cell]) for cell in sorted(cells, key=_minute)]
        if rng.random() < 0.7:
            cut = len(lines) * 2 // 3
            lines[cut:cut] = lines[cut - rng.randint(15, 30) : cut]
        return "\n".join([_HEADER, *lines]) + "\n"

    def _line(self, minute: int, host: Host, client: str, errors: int) -> str:
        rng, trace = self._rng, ""
        if client == "web" and minute % 6 == 1:
            trace = f"t{rng.getrandbits(36):09x}"
            self._traces[host].append((minute, trace))
        requests = errors + (rng.randint(500, 900) if client == "web" else rng.randint(5, 60))
        when = f"{self._start + timedelta(minutes=minute):%Y-%m-%dT%H:%M}"
        return f"{next(self._records)},{when},{host.address},{client},{requests},{errors},{trace}"

    def _applied(self, host: Host) -> dict[str, int]:
        rng, events = self._rng, self.events
        if host in self._onset:
            onset = self._onset[host]
            applied = {
                events.cause: onset - rng.randint(2, 3),
                events.later: onset + rng.randint(3, 5),
                events.wider: onset - rng.randint(1, 4),
            }
            return applied | ({} if host == self.failing[1] else {events.partial: onset - 1})
        if not host.production:
            return {}
        applied = {events.wider: rng.randint(9, 16)}
        if self._drained and host == self._spare:
            applied[events.cause] = rng.randint(10, 18)
        return applied

    def _journal(self, host: Host) -> str:
        rng = self._rng
        lines = [(minute, f"app: accepted trace={trace}") for minute, trace in self._traces[host]]
        lines += [(rng.randrange(MINUTES), rng.choice(_CHATTER)) for _ in range(9)]
        if self._drained and host == self._spare:
            lines.append((3, "lb-agent: weight set to 0"))
        for event, minute in self._applied(host).items():
            program, text = _EVENTS[event.partition("-")[0]]
            lines.append((minute, f"{program}: {text.format(event)}"))
        stamped = sorted(
            (
                self._start
                + timedelta(minutes=minute + self.skew[host], seconds=rng.randrange(60)),
                text,
            )
            for minute, text in lines
        )
        return "".join(f"{when:%b %d %H:%M:%S} {host.alias} {text}\n" for when, text in stamped)


def _minute(cell: tuple[int, Host, str]) -> tuple[int, str, str]:
    return cell[0], cell[1].address, cell[2]
