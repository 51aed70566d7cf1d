"""Trade customers' pilots, which open and close by each customer's own working days."""

from datetime import date, datetime, timedelta

from dayjob import Evidence
from dayjob.worlds import workbook

from .world import World

CALENDARS = "records/customer_calendars.xlsx"
# Each customer's weekend, with Monday as 0.
CUSTOMERS = {
    "Najd Interiors": (4, 5),
    "Liffey Hotels": (5, 6),
    "Carmel Outfitters": (4, 5),
    "Wisla Offices": (5, 6),
}


def closures(world: World, customer: str) -> list[date]:
    """No two customers close on the same day."""
    first = 2 * list(CUSTOMERS).index(customer) - world.rules.major_days - 8
    return [world.date_of(day) for day in range(first, world.days + 30, 9)]


def works_on(world: World, customer: str, day: date) -> bool:
    return day.weekday() not in CUSTOMERS[customer] and day not in closures(world, customer)


def working_days(world: World, customer: str, after: date, until: date) -> int:
    span = range(1, (until - after).days + 1)
    return sum(works_on(world, customer, after + timedelta(n)) for n in span)


def calendars(world: World) -> bytes:
    weeks = [
        (c, "Sunday to Thursday" if 4 in off else "Monday to Friday")
        for c, off in CUSTOMERS.items()
    ]
    closed = [(c, str(day)) for c in CUSTOMERS for day in closures(world, c)]
    return workbook(
        {"Weeks": [("Customer", "Works"), *weeks], "Closed": [("Customer", "Date"), *closed]}
    )


def add_pilot(
    world: World, pool: str, customer: str, days: tuple[int, int], *versions: tuple[datetime, date]
) -> list[Evidence]:
    """A row for each version, which is when it was entered and the date of signing that it gave."""
    key = world.number("pilot-")
    return [world.log("pilots", at, key, customer, pool, signed, *days) for at, signed in versions]
