"""The raw logs of one incident. Nothing in them names the cause.

Three backends fail, one after another, and four events are close at hand. One of them also reached
a healthy backend, one missed a failing backend, and one came afterwards but looks earlier by the
hosts' clocks. The incident's shape decides how the cause shows, and the edge logs vary in format.
"""

import json
from collections import Counter
from collections.abc import Mapping
from datetime import datetime, timedelta, timezone
from random import Random
from typing import NamedTuple

from .world import Host, Service

MINUTES = 44
_EXPLANATIONS = {
    "single": "{cause} alone reached each failing backend before it failed, and none that served.",
    "pair": "Backends failed only with both {cause} and {wider}; one with either alone served.",
    "reverted": "{cause} and {later} reached the same backends, but the errors outlasted the "
    "revert of {later} and stopped with that of {cause}.",
    "upstream": "Backends failed only while on the one pooler that had {cause}.",
}
SHAPES = tuple(_EXPLANATIONS)
_HEADERS = {
    "counts": ["record,minute_utc,backend,client,requests,status_5xx,sample_trace"],
    "totals": [
        "# running_5xx is a running total for the backend and client, from 0 at the file's start",
        "record,minute_utc,backend,client,requests,running_5xx,sample_trace",
    ],
    "json": [],
}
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


class Events(NamedTuple):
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
        shape: str,
    ) -> None:
        self._shape = shape
        self.causes = [events.cause, events.wider] if shape == "pair" else [events.cause]
        self.explanation = _EXPLANATIONS[shape].format(**events._asdict())
        self._rng, self._service, self._start, self.events = rng, service, start, events
        *self.failing, self.healthy, self._spare = rng.sample(service.production, 5)
        first = rng.randint(12, 15)
        onsets = first, first + rng.randint(3, 5), first + rng.randint(7, 10)
        self._onset = dict(zip(self.failing, onsets, strict=True))
        self._end = {host: MINUTES - rng.randint(3, 9) for host in self.failing}
        self._poolers = [f"pooler{n}" for n in rng.sample(range(10, 99), 2)]
        self._pooler_event = f"pkg-{rng.randrange(100, 1000)}"
        self.began = start + timedelta(minutes=first)
        self.skew = {host: rng.choice((0, 0, 4, -3)) for host in service.hosts}
        self.skew |= {host: -rng.randint(6, 9) for host in self.failing}
        self._drained = shape in ("single", "reverted") and rng.random() < 0.6
        self._records = iter(range(rng.randrange(10**5, 8 * 10**5), 10**6))
        self._traces: dict[Host, list[tuple[int, str]]] = {host: [] for host in service.hosts}
        self.files = dict([self._edge_a(failed)])
        self.files |= {f"{host.alias}.log": self._journal(host) for host in service.hosts}
        self.files |= {f"{pooler}.log": self._pooler_journal(pooler) for pooler in self._poolers}

    def edge_b(self, failed: Mapping[str, int]) -> tuple[str, str]:
        """The name and text of the second load balancer's log, which was shipped late."""
        return self._edge("edge-b", self._spread(failed))

    def _spread(self, failed: Mapping[str, int]) -> dict[tuple[int, Host, str], int]:
        slots = [
            (m, host) for host in self.failing for m in range(self._onset[host], self._end[host])
        ]
        cells: dict[tuple[int, Host, str], int] = {}
        for client, count in failed.items():
            used = slots if client == "web" else self._rng.sample(slots, min(7, count))
            weights = [self._rng.uniform(1, 2) for _ in used]
            shares = [int(count * weight / sum(weights)) for weight in weights]
            shares[-1] += count - sum(shares)
            cells |= {(*slot, client): n for slot, n in zip(used, shares, strict=True)}
        return cells

    def _edge_a(self, failed: Mapping[str, int]) -> tuple[str, str]:
        rng, cells = self._rng, self._spread(failed)
        keys = [client for client in failed if client != "web"]
        for host in self._service.hosts:
            for minute in range(3 if self._drained and host == self._spare else MINUTES):
                # Staging is always a little broken, and copies of real traffic reach it.
                cells.setdefault((minute, host, "web"), 0 if host.production else rng.randrange(25))
                if minute % 4 == 0:
                    cells.setdefault((minute, host, rng.choice(keys)), 0)
        cells[rng.randint(4, 7), self.healthy, "probe"] = 1
        return self._edge("edge-a", cells)

    def _edge(self, name: str, cells: Mapping[tuple[int, Host, str], int]) -> tuple[str, str]:
        rng, running, lines = self._rng, Counter[tuple[Host, str]](), []
        form = rng.choice(list(_HEADERS))
        for minute, host, client in sorted(cells, key=_minute):
            errors, trace = cells[minute, host, client], ""
            if client == "web" and minute % 6 == 1:
                trace = f"t{rng.getrandbits(36):09x}"
                self._traces[host].append((minute, trace))
            running[host, client] += errors
            served = rng.randint(500, 900) if client == "web" else rng.randint(5, 60)
            record, when = next(self._records), self._start + timedelta(minutes=minute)
            if form == "json":
                gateway = rng.randint(0, errors)
                codes = {200: served, 429: rng.randrange(4), 502: gateway, 503: errors - gateway}
                entry = {
                    "record": record,
                    "minute": when.astimezone(timezone(timedelta(hours=2))).isoformat(),
                    "backend": host.address,
                    "client": client,
                    "answers": {code: n for code, n in codes.items() if n},
                    "sample_trace": trace,
                }
                lines.append(json.dumps(entry, separators=(",", ":")))
            else:
                shown = running[host, client] if form == "totals" else errors
                lines.append(
                    f"{record},{when:%Y-%m-%dT%H:%M},{host.address},{client},{served + errors},"
                    f"{shown},{trace}"
                )
        if rng.random() < 0.7:
            cut = len(lines) * 2 // 3
            lines[cut:cut] = lines[cut - rng.randint(15, 30) : cut]
        suffix = "jsonl" if form == "json" else "csv"
        return f"{name}.{suffix}", "\n".join([*_HEADERS[form], *lines]) + "\n"

    def _applied(self, host: Host) -> dict[str, int]:
        rng, events = self._rng, self.events
        if host in self._onset:
            onset = self._onset[host]
            applied = {
                events.cause: onset - rng.randint(2, 3),
                events.later: onset + rng.randint(3, 5),
                events.wider: onset - rng.randint(1, 4),
            }
            if self._shape == "reverted":
                applied[events.later] = onset - rng.randint(1, 4)
            if self._shape == "upstream":
                del applied[events.cause]
            return applied | ({} if host == self.failing[1] else {events.partial: onset - 1})
        if not host.production:
            return {}
        applied = {events.wider: rng.randint(9, 16)}
        if host == self._spare and self._shape == "pair":
            return {events.cause: rng.randint(9, 16)}
        if self._drained and host == self._spare:
            applied[events.cause] = rng.randint(10, 18)
        return applied

    def _journal(self, host: Host) -> str:
        rng = self._rng
        lines = [(minute, f"app: accepted trace={trace}") for minute, trace in self._traces[host]]
        lines += [(rng.randrange(MINUTES), rng.choice(_CHATTER)) for _ in range(9)]
        if self._drained and host == self._spare:
            lines.append((3, "lb-agent: weight set to 0"))
        if self._shape == "reverted" and host in self._end:
            end = self._end[host]
            lines.append((end - rng.randint(5, 8), f"operator: reverted {self.events.later}"))
            lines.append((end - 1, f"operator: reverted {self.events.cause}"))
        lines += [(minute, f"app: database via {p}") for minute, p in self._connections(host)]
        lines += [(minute, _logged(event)) for event, minute in self._applied(host).items()]
        return self._stamped(host.alias, self.skew[host], lines)

    def _connections(self, host: Host) -> list[tuple[int, str]]:
        """Unless a pooler is at fault, each serves a failing and a healthy backend."""
        bad, good = self._poolers
        if self._shape != "upstream":
            return [(0, bad if host in (self.failing[0], self.healthy) else good)]
        if host in self.failing[1:]:
            return [(0, good), (self._onset[host] - 1, bad)]
        return [(0, bad if host == self.failing[0] else good)]

    def _pooler_journal(self, pooler: str) -> str:
        rng, first = self._rng, self._onset[self.failing[0]]
        lines = [(rng.randrange(MINUTES), rng.choice(_CHATTER)) for _ in range(6)]
        lines.append((first - rng.randint(1, 4), _logged(self._pooler_event)))
        if self._shape == "upstream" and pooler == self._poolers[0]:
            lines.append((first - rng.randint(1, 2), _logged(self.events.cause)))
        return self._stamped(pooler, 0, lines)

    def _stamped(self, machine: str, skew: int, lines: list[tuple[int, str]]) -> str:
        stamped = sorted(
            (self._start + timedelta(minutes=minute + skew, seconds=self._rng.randrange(60)), text)
            for minute, text in lines
        )
        return "".join(f"{when:%b %d %H:%M:%S} {machine} {text}\n" for when, text in stamped)


def _logged(event: str) -> str:
    program, text = _EVENTS[event.partition("-")[0]]
    return f"{program}: {text.format(event)}"


def _minute(cell: tuple[int, Host, str]) -> tuple[int, str, str]:
    return cell[0], cell[1].address, cell[2]
