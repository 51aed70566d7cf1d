"""Things that leave a row every night: scheduled jobs, and the calls that suppliers meter."""

from collections.abc import Mapping, Sequence
from datetime import date, timedelta

from dayjob import Evidence

from .estate import Estate, Host, Service
from .records import key_of
from .world import World, at

Amounts = Mapping[date, int]
_RISING_DAYS = 6
_DAYS_SHOWN = 21


def dates(world: World) -> list[date]:
    """Every calendar day of the history and the job."""
    first, last = world.date_of(0) - timedelta(_DAYS_SHOWN), world.date_of(world.days)
    return [first + timedelta(n) for n in range((last - first).days)]


def steady(world: World, stops: date = date.max) -> Amounts:
    usual = world.rng.randint(2, 60) * 1000
    return {d: round(usual * world.rng.uniform(0.93, 1.07)) for d in dates(world) if d < stops}


def rising(world: World, usual: int, peak: date, parts: int, spread: float) -> list[Amounts]:
    """Series that wander by `spread`, and whose sum gains 3% on each of the days up to `peak`."""
    sizes = [world.rng.uniform(1, 2) for _ in range(parts)]
    series: list[dict[date, int]] = [{} for _ in sizes]
    for day in dates(world):
        total = usual * (1 - 0.03 * min(max((peak - day).days, 0), _RISING_DAYS))
        shares = [size * world.rng.uniform(1 - spread, 1 + spread) for size in sizes]
        for each, share in zip(series, shares, strict=True):
            each[day] = round(total * share / sum(shares))
    return [*series]


def nightly(
    estate: Estate, host: Host, purpose: str, items: Amounts, clock: str = ""
) -> list[Evidence]:
    """A job that runs on just these dates. Returns its row, and then those of its runs."""
    rng = estate.world.rng
    clock = clock or f"0{rng.randrange(4)}:{rng.randrange(6)}5"
    job = estate.job(host, f"{int(clock[3:])} {int(clock[:2])} * * *", "UTC", purpose)
    return [job, *(estate.run(at(day, clock), job, count) for day, count in items.items())]


def dump(estate: Estate, service: Service, bucket: str, items: Amounts) -> list[Evidence]:
    place = f"{bucket}/dumps/nightly/"
    estate.world.log("backups", estate.world.beginning, service.name, place, 35)
    purpose = f"Dumps the tables of {service.name} to {bucket}"
    return nightly(estate, service.hosts[0], purpose, items)


def contract(
    world: World, users: Sequence[Service], day: int, crossed: bool
) -> tuple[str, list[Evidence]]:
    """Three accounts under one allowance, which is first exceeded in the export of `day`, or never.

    Returns the sum in words, and the rows that join the keys.
    """
    today, start, usual = world.date_of(day), world.beginning, world.rng.randint(15, 40) * 1000
    usage = rising(world, usual, today - timedelta(1), len(users), 0.25)

    def week_before(end: date) -> int:
        return sum(each[end - timedelta(n)] for each in usage for n in range(1, 8))

    used = week_before(today)
    between = (week_before(world.date_of(day - 1)) + used) // 2
    limit = round(between if crossed else usual * world.rng.uniform(7.1, 8), -2)
    main, *others = accounts = [world.number("acct-") for _ in range(3)]
    supplier = world.word("suppliers")
    rows = [world.log("supplier_accounts", start, main, supplier, "", int(limit))]
    rows += [world.log("supplier_accounts", start, each, supplier, main, "") for each in others]
    for index, (user, calls) in enumerate(zip(users, usage, strict=True)):
        key = world.log("api_keys", start, world.number("k", 6), user.name, accounts[-index % 3])
        rows.append(key)
        for when, count in calls.items():
            billed = at(when + timedelta(1), "06:00")
            world.log("api_usage", billed, world.number("u", 7), when, key_of(key), count)
    return f"The keys under {main} made {used} calls in seven days, of {limit:.0f} allowed.", rows
