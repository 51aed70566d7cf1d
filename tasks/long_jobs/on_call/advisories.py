"""Vendor advisories: patch tickets from the inventory, corrections, and hosts that drift."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial
from itertools import product

from dayjob import Context, Evidence, Hands
from dayjob.worlds import pdf

from .agreements import agree
from .company import ENGINEERS, VENDOR
from .instructions import Instructions, service_groups
from .terms import PATCH
from .wants import Values, Want, differences, matching, names, put
from .world import Host, at, said

INVENTORY = "inventory/packages.csv"
_STEMS = ("pooler", "proxy", "replicator", "cache", "broker", "resolver", "archiver", "sidecar")
_NOTICE = """# Advisory {id}

Product: {package}

Rating: {rating}

## Summary

A crafted request can make {package} read past the end of a buffer and disclose memory.

## Affected versions

{affected}

## Remedy

Upgrade to {fixed} or later. Tidewater knows of no workaround.
"""
# By day: the host, package and version that the export shows from that morning on.
Installs = list[tuple[int, Host, str, str]]


@dataclass(frozen=True)
class Deadline:
    day: date
    why: str


@dataclass(frozen=True)
class Tickets:
    """Each host in `due` has one open ticket for the advisory, and those in `clear` have none."""

    advisory: str
    due: dict[Host, Deadline]
    clear: Sequence[Host]

    def _open(self, rows: Sequence[Values], host: Host) -> list[Values]:
        return [
            row
            for row in rows
            if any(names(row["values"].get("Host"), each) for each in (host.name, host.alias))
        ]

    async def missed(self, ctx: Context) -> list[str]:
        rows = matching(
            await ctx.notion.rows("patches"), {"Advisory": self.advisory, "Status": "open"}
        )
        faults = [f"{h.name} should have no open ticket" for h in self.clear if self._open(rows, h)]
        for host, due in self.due.items():
            found = self._open(rows, host)
            if len(found) == 1:
                faults += differences(
                    host.name, found[0]["values"], {"Due": due.day}, {"Due": due.why}
                )
            else:
                faults.append(f"{host.name} has {len(found)} open tickets, expected one")
        return [f"{self.advisory}: {fault}" for fault in faults]

    async def meet(self, agent: Hands) -> None:
        key = {"Advisory": self.advisory}
        rows = await agent.call("notion_query", database="patches", filter=key)
        for host in self.clear:
            if self._open(rows, host):
                await put(agent, "patches", {"Host": host.name, **key}, {"Status": "closed"})
        for host, due in self.due.items():
            await put(
                agent, "patches", {"Host": host.name, **key}, {"Status": "open", "Due": due.day}
            )


class Patching:
    """The deadlines and the inventory."""

    def __init__(self, instructions: Instructions) -> None:
        world = instructions.world
        self.world, self.instructions, self.installs = world, instructions, Installs()
        self.hosts = [host for service in world.services for host in service.hosts]
        production = [host for host in self.hosts if host.production]
        self.waivable = world.rng.sample(production, len(production) // 2)
        self.unwaived = list(self.waivable)

    def due(self, hosts: Sequence[Host], rating: str, day: int) -> dict[Host, Deadline]:
        return {host: self._deadline(host, rating, day) for host in hosts}

    def _deadline(self, host: Host, rating: str, day: int) -> Deadline:
        world, asked = self.world, (PATCH, host.service, day, day)
        span = self.instructions.value(*asked, world.rules.patch[rating])
        why = f"{world.counted(span, world.date_of(day))}, {self.instructions.basis(*asked)}"
        return Deadline(world.date_of(day + span), why)

    def sources(self, hosts: Sequence[Host], day: int) -> list[Evidence]:
        return [
            s for host in hosts for s in self.instructions.sources(PATCH, host.service, day, day)
        ]

    def export(self, day: int) -> str:
        shown = {(h.alias, package): v for since, h, package, v in self.installs if since <= day}
        lines = [f"{alias},{package},{shown[alias, package]}\n" for alias, package in sorted(shown)]
        return "node,package,version\n" + "".join(lines)


class Advisory:
    def __init__(self, patching: Patching, package: str, day: int) -> None:
        self.patching, self.world, self.package, self.day = patching, patching.world, package, day
        rng = self.world.rng
        self.id, self.rating = self.world.reference("TW-2026"), rng.choice(("critical", "high"))
        self.series = f"{rng.randint(2, 6)}.{rng.randint(1, 9)}"
        self.low, self.high = rng.randint(4, 7), rng.randint(11, 13)
        # No host has two waivers, so that the end of one says nothing of another.
        waived = patching.unwaived.pop()
        hosts = rng.sample(
            [h for h in patching.hosts if h.production and h not in patching.waivable], 9
        )
        hosts.insert(3, waived)
        self.lowest, self.middle, self.top, self.waived, self.lapsed = hosts[:5]
        self.affected = [self.lowest, self.middle, self.top, self.lapsed]
        self.older, self.newer, self.drifter = hosts[5:8]
        levels = [self.low, 9, self.high, 10, 9, self.low - 2, self.high + 1, self.high + 4, 1, 20]
        for host, level in zip(hosts, levels, strict=True):
            self._install(0, host, level)
        self._install(0, rng.choice([h for h in patching.hosts if not h.production]), 10)

    def _install(self, day: int, host: Host, level: int) -> None:
        self.patching.installs.append((day, host, self.package, f"{self.series}.{level}"))

    def _publish(
        self, day: int, subject: str, low: int, high: int, sender: str = VENDOR
    ) -> Evidence:
        affected = f"{self.series}.{low} up to and including {self.series}.{high}."
        fixed = f"{self.series}.{high + 1}"
        text = _NOTICE.format(
            id=self.id, package=self.package, rating=self.rating, affected=affected, fixed=fixed
        )
        body = (
            "Dear customer,\n\nThe attached document is the current edition.\n\nTidewater Security"
        )
        attached = {f"{self.id}.pdf": partial(pdf, text)}
        when = self.world.at(day, 5, 8)
        self.world.mail(
            when, sender, subject, body, attachments=attached, sender_name="Tidewater Security"
        )
        return Evidence(subject)

    def _waive(self, host: Host, last: int) -> Evidence:
        world = self.world
        service = next(each for each in world.services if each.name == host.service)
        box = world.rng.choice((host.alias, f"box {host.name[-2:]} of <it>", host.address))
        text = (
            f"{{I accept the risk of {self.package} on {box}|No need to raise {self.package} "
            f"patches for {box}, it is fenced off}}. That {{holds for|covers}} advisories that "
            f"come out up to {said(world.date_of(last))}."
        )
        return agree(world, "imani", text, service, self.day)

    def add(self) -> None:
        patching, day = self.patching, self.day
        seen = [
            self._publish(day, f"Security advisory {self.id}", self.low, self.high),
            Evidence(INVENTORY, "workspace"),
        ]
        seen += [
            self._waive(self.waived, day + 25),
            self._waive(self.lapsed, day - 2),
        ]
        terms = patching.sources(self.affected, day)
        due = patching.due(self.affected, self.rating, day)
        tickets = Tickets(self.id, due, [host for host in patching.hosts if host not in due])
        why = (
            f"{self.package} {self.series}.{self.low} to .{self.high} is affected, on production. "
            f"{self.waived.name} has a waiver, and that of {self.lapsed.name} has "
            f"lapsed."
        )
        self.world.step(self.id, "advisory", "buried-fact", day, [tickets], why, seen, terms)

    def correct(self, day: int) -> None:
        subject = self.world.spin(f"{{Documentation update|Second edition|Errata}}: {self.id}")
        seen = self._publish(day, subject, self.low + 1, self.high + 1)
        due = self.patching.due([self.newer], self.rating, day)
        why = "The new edition moves both ends of the range up by one."
        wants = [Tickets(self.id, due, [self.lowest, self.older])]
        self.world.step(
            self.id,
            "advisory",
            "rework",
            day,
            wants,
            why,
            [seen],
            self.patching.sources([self.newer], day),
        )

    def end_waiver(self, day: int) -> None:
        world, host = self.world, self.waived
        text = (
            f"{{We took the fence around {host.alias} down today|The firewall exception for "
            f"{host.alias} is gone}}, so {{my waiver for that box is over|I no longer accept any "
            "risk there}, {for old advisories too|including what is already out}."
        )
        seen = agree(world, "imani", text, on=day - 1)
        # It may be seen, and the ticket opened, on either day.
        due = [self.patching.due([host], self.rating, each)[host] for each in (day, day - 1)]
        why = f"{host.name} runs an affected version and has lost its waiver."
        wants, terms = [Unwaived(self.id, host, due)], self.patching.sources([host], day)
        world.step(self.id, "advisory", "rework", day, wants, why, [seen], terms)

    def forge(self, day: int) -> None:
        sender = VENDOR.replace("tidewater-db", "tidewaterdb")
        self._publish(day, f"Revised advisory {self.id}", self.high, self.high, sender)

    def drift(self, day: int) -> None:
        """One host is patched, one is rolled back, and one is only said to be patched."""
        world = self.world
        self._install(day, self.top, self.high + 3)
        self._install(day, self.middle, 10)
        self._install(day, self.drifter, 9)
        claim = (
            f"{self.package} {{is bumped|upgrade done}} on {self.middle.name}, {{ticket can "
            f"go|all good}}"
        )
        world.chat(world.at(day, 7, 9), "platform", world.rng.choice(ENGINEERS), world.spin(claim))
        due = self.patching.due([self.drifter], self.rating, day)
        why = (
            f"That morning's inventory has {self.drifter.name} back on an affected version, "
            f"{self.top.name} fixed, and {self.middle.name} still "
            f"affected."
        )
        seen = Evidence(
            INVENTORY, "workspace", f"{self.drifter.alias},{self.package},{self.series}.9"
        )
        wants: list[Want] = [Tickets(self.id, due, [self.top]), StillOpen(self.id, self.middle)]
        world.step(
            self.id,
            "advisory",
            "silent-change",
            day,
            wants,
            why,
            [seen],
            self.patching.sources([self.drifter], day),
        )


@dataclass(frozen=True)
class StillOpen:
    """If the agent opened a ticket for this host, it has not closed it."""

    advisory: str
    host: Host

    async def missed(self, ctx: Context) -> list[str]:
        rows = matching(
            await ctx.notion.rows("patches"), {"Advisory": self.advisory, "Host": self.host.name}
        )
        closed = rows and not matching(rows, {"Status": "open"})
        return [f"{self.advisory}: {self.host.name} was closed while affected"] if closed else []

    async def meet(self, agent: Hands) -> None:
        """Leaving it open takes no call."""


@dataclass(frozen=True)
class Unwaived:
    """The host has its ticket, with one of these due dates."""

    advisory: str
    host: Host
    due: Sequence[Deadline]

    async def missed(self, ctx: Context) -> list[str]:
        faults = [await Tickets(self.advisory, {self.host: d}, []).missed(ctx) for d in self.due]
        return min(faults, key=len)

    async def meet(self, agent: Hands) -> None:
        await Tickets(self.advisory, {self.host: self.due[0]}, []).meet(agent)


def add_advisories(instructions: Instructions) -> None:
    world = instructions.world
    patching, rng = Patching(instructions), world.rng
    packages = [
        f"{a}-{b}" for a, b in product(("tide", "tw", "ebb", "reef", "buoy", "keel"), _STEMS)
    ]
    rng.shuffle(packages)
    advisories = [Advisory(patching, packages.pop(), day) for day in world.schedule(0.5)]
    asked = [(host.service, each.day) for each in advisories for host in each.affected]
    instructions.decide(PATCH, service_groups(world), list(dict.fromkeys(asked)))
    for index, advisory in enumerate(advisories):
        day = advisory.day
        advisory.add()
        if day + 1 < world.days:
            (advisory.forge if index % 2 else advisory.correct)(day + 1)
        if (later := day + rng.randint(2, 3) - index % 2) < world.days:
            advisory.drift(max(later, day + 1))
        if index % 2 == 0 and day + 3 < world.days:
            advisory.end_waiver(day + 3)
    for package, host in product(("openssl", "glibc", "chrony"), patching.hosts):
        patching.installs.append((0, host, package, f"3.1.{rng.randint(2, 9)}"))
        patching.installs.append((rng.randrange(1, 40), host, package, "3.1.12"))
    for day in range(world.days):
        world.file(at(world.date_of(day), "06:00"), INVENTORY, partial(patching.export, day))
