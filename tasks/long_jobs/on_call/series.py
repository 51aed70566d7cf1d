"""Scheduled jobs, which leave a row for every run."""

from collections.abc import Mapping
from datetime import date, datetime, timedelta

from dayjob import Evidence

from .estate import Estate, Host, Service
from .world import World, at

Amounts = Mapping[date, int]
_DAYS_SHOWN = 21


def dates(world: World) -> list[date]:
    """Every calendar day of the history and the job."""
    first, last = world.date_of(0) - timedelta(_DAYS_SHOWN), world.date_of(world.days)
    return [first + timedelta(n) for n in range((last - first).days)]


def steady(world: World, stops: date = date.max) -> Amounts:
    usual = world.rng.randint(2, 60) * 1000
    return {d: round(usual * world.rng.uniform(0.93, 1.07)) for d in dates(world) if d < stops}


def nightly(
    estate: Estate, host: Host, purpose: str, items: Amounts, clock: str = "", length: int = 0
) -> list[Evidence]:
    """A job that runs on just these dates. Returns its row, and then those of its runs."""
    rng = estate.world.rng
    clock = clock or f"0{rng.randrange(4)}:{rng.randrange(6)}5"
    job = estate.job(host, f"{int(clock[3:])} {int(clock[:2])} * * *", "UTC", purpose)
    return [job, *(estate.run(at(day, clock), job, n, length) for day, n in items.items())]


def weekly(
    estate: Estate, host: Host, purpose: str, start: datetime, length: int
) -> list[Evidence]:
    """A job at this time of every week. Returns its row, and then those of its runs."""
    job = estate.job(host, f"{start.minute} {start.hour} * * {start:%w}", "UTC", purpose)
    runs = {d: n for d, n in steady(estate.world).items() if d.weekday() == start.weekday()}
    return [job, *(estate.run(at(d, f"{start:%R}"), job, n, length) for d, n in runs.items())]


def dump(
    estate: Estate, service: Service, bucket: str, items: Amounts, length: int = 0
) -> list[Evidence]:
    place = f"{bucket}/dumps/nightly/"
    estate.world.log("backups", estate.world.beginning, service.name, place, 35)
    purpose = f"Dumps the tables of {service.name} to {bucket}"
    return nightly(estate, service.hosts[0], purpose, items, "03:15" if length else "", length)
