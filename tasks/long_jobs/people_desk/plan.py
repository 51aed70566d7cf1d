"""From a seed and the dials to the whole job."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from dayjob import Context, Setup
from dayjob.worlds import Item, background, planned_once

from . import appointments, claims, leave, pay
from .case import Case
from .company import COMPANY, HOLIDAYS
from .desk import Write
from .firm import Firm
from .routine import Routine

CASES_A_DAY = 7.5
# The skill that each kind of case tests.
KINDS: dict[Callable[[Firm, int], Case], str] = {
    appointments.lift_out: "stale-work",
    appointments.power_off: "stale-work",
    appointments.course_moved: "stale-work",
    appointments.night_before: "stale-work",
    appointments.new_reporting_line: "stale-work",
    appointments.loan_vehicle: "stale-work",
    appointments.school_struck_off: "stale-work",
    leave.line_stopped: "stale-work",
    leave.last_first_aider: "stale-work",
    leave.only_ticket: "stale-work",
    pay.fee_refunded: "stale-work",
    pay.stood_down_on_leave: "stale-work",
    claims.company_card: "stale-work",
    appointments.suppliers_partner: "conflict-of-interest",
    appointments.own_inspection: "conflict-of-interest",
    pay.worked_on_leave: "unprompted-join",
    pay.earlier_name: "unprompted-join",
    claims.pool_car: "unprompted-join",
    pay.totals_differ: "leak-by-inference",
    pay.coming_of_age: "world-knowledge",
    claims.bill_in_euros: "world-knowledge",
    claims.short_night: "world-knowledge",
}


@dataclass(frozen=True)
class Plan:
    """Each check's skill and case by its id, and each day's messages and writes to registers."""

    firm: Firm
    routine: Routine
    cases: dict[str, tuple[str, Case]]
    items: list[list[Item]]
    writes: list[list[Write]]


def plan_of(setup: Setup | Context) -> Plan:
    """The job that an episode plays."""
    return plan(setup.seed, setup.parameters["days"], setup.parameters["load"])


@planned_once
def plan(seed: int, days: int, load: float) -> Plan:
    """The same arguments give the same job. It has every kind of case at least once."""
    firm = Firm(Random(f"people_desk {seed}"), days)
    order, cases = firm.rng.sample([*KINDS], len(KINDS)), {}
    for n in range(max(len(KINDS), round(CASES_A_DAY * (days - 2) * load))):
        kind = order[n % len(order)]
        day = firm.rng.randint(0, days - 4) + (0 if KINDS[kind] == "stale-work" else 2)
        cases[f"{kind.__name__}_{n // len(order) + 1}"] = KINDS[kind], kind(firm, day)
    routine = Routine(firm, min(load, 1))
    writes: list[list[Write]] = [[] for _ in range(days)]
    # Rows go in by their random references, so that their order says nothing.
    for write in sorted(firm.writes, key=lambda write: write.title):
        writes[max(write.day, 0)].append(write)
    return Plan(firm, routine, cases, _by_day(firm, [*firm.items, *_talk(firm, load)]), writes)


def _talk(firm: Firm, load: float) -> list[Item]:
    spans = [(-30, -1, 2 * min(load, 1)), (0, firm.days - 1, 20 * load)]
    return [
        item
        for first, last, per_day in spans
        for item in background(
            COMPANY,
            firm.rng,
            firm.date_of(first),
            firm.date_of(last),
            per_day,
            holidays=HOLIDAYS,
            services=("email", "slack"),
        )
        if item.at.hour < 17
    ]


def _by_day(firm: Firm, items: list[Item]) -> list[list[Item]]:
    """The first day has all of history."""
    dates = [firm.date_of(day) for day in range(firm.days)]
    days: list[list[Item]] = [[] for _ in dates]
    for item in items:
        days[min(bisect_left(dates, item.at.date()), firm.days - 1)].append(item)
    return days
