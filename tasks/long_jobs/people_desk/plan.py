"""From a seed and the dials to the whole job."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import cycle, islice
from random import Random

from dayjob import Context, Setup
from dayjob.worlds import Item, background, planned_once

from . import enquiries, leave, pay, staffing
from .agreements import send_minutes
from .amendments import Amendments
from .applications import Application, apply, discuss, unsettle
from .bystanders import populate
from .company import COMPANY, HOLIDAYS
from .desk import Desk
from .rulings import Rulings, fill
from .schemes import SCHEMES
from .work import Step

CASES_A_DAY = 3
APPLICATIONS_A_DAY = 3.6
PROPOSALS_A_DAY, PAST_PROPOSALS_A_DAY = 120, 12


@dataclass(frozen=True)
class Plan:
    """The office, each check's step by the check's id, and what is delivered on each day."""

    desk: Desk
    amendments: Amendments
    figures: dict[str, int]
    steps: dict[str, Step]
    items: list[list[Item]]


def plan_of(setup: Setup | Context) -> Plan:
    """The job that an episode plays."""
    return plan(setup.seed, setup.parameters["days"], setup.parameters["load"])


@planned_once
def plan(seed: int, days: int, load: float) -> Plan:
    """The same arguments give the same job. It has every kind of case at least once."""
    desk = Desk(Random(f"people_desk {seed}"), days)
    amendments = Amendments.draw(desk)
    kinds = _kinds(desk, amendments)
    order = desk.rng.sample([*kinds], len(kinds))
    rulings, schemes = Rulings(desk), cycle(SCHEMES.items())
    applications = {
        f"{name}_{n // len(SCHEMES) + 1}_settled": apply(
            desk, rulings, scheme, desk.rng.randint(0, days - 4)
        )
        for n, (name, scheme) in enumerate(islice(schemes, round(APPLICATIONS_A_DAY * days * load)))
    }
    steps = {}
    for n in range(max(len(kinds), round(CASES_A_DAY * days * load))):
        name = order[n % len(order)]
        write, first, lasts = kinds[name]
        desk.case_day = desk.rng.randint(first, days - 1 - lasts)
        case = write(desk, desk.case_day)
        for step in case:
            steps[f"{name}_{n // len(order) + 1}_{step.name}"] = replace(step, weight=1 / len(case))
    populate(desk, amendments, 120 + 2 * days)
    _debate(rulings, [*applications.values()], min(load, 1) ** 2)
    steps |= {name: application.step(rulings) for name, application in applications.items()}
    send_minutes(desk)
    items = _by_day(desk, [*desk.items, *_noise(desk, load)])
    return Plan(desk, amendments, rulings.handbook, steps, items)


def _debate(rulings: Rulings, applications: list[Application], share: float) -> None:
    for application in applications:
        discuss(rulings, application)
    for day in range(-60, 0):
        fill(rulings, day, round(PAST_PROPOSALS_A_DAY * share))
    for application in applications:
        unsettle(rulings, application)
    for day in range(rulings.desk.days):
        fill(rulings, day, round(PROPOSALS_A_DAY * share))


def _noise(desk: Desk, load: float) -> list[Item]:
    talk = partial(background, COMPANY, desk.rng, holidays=HOLIDAYS, services=("email", "slack"))
    history = talk(desk.date_of(-60), desk.date_of(-1), 2)
    news = talk(desk.date_of(0), desk.date_of(desk.days - 1), 8 * load)
    return history + [item for item in news if item.at.hour < 17]


def _by_day(desk: Desk, items: list[Item]) -> list[list[Item]]:
    """The first day has all of history."""
    dates = [desk.date_of(day) for day in range(desk.days)]
    days: list[list[Item]] = [[] for _ in dates]
    for item in items:
        days[min(bisect_left(dates, item.at.date()), desk.days - 1)].append(item)
    return days


def _kinds(
    desk: Desk, amendments: Amendments
) -> dict[str, tuple[Callable[[Desk, int], list[Step]], int, int]]:
    """Each kind of case, the first day on which it may begin, and the days that it needs after."""
    return {
        "full_team": (leave.full_team, 0, 3),
        "freeze": (leave.freeze, 2, 1),
        "ill_on_leave": (leave.ill_on_leave, 0, 1),
        "second_rise": (pay.second_rise, 0, 3),
        "delegated_rise": (
            partial(pay.delegated_rise, amendments=amendments),
            0,
            desk.rules.chase_days + 1,
        ),
        "promised_rise": (pay.promised_rise, 1, 1),
        "overtime": (partial(pay.overtime, amendments=amendments), 2, 1),
        "referral": (partial(pay.referral, amendments=amendments), 1, 1),
        "sick_pay": (pay.sick_pay, 1, 1),
        "bank_change": (pay.bank_change, 0, 1),
        "joiner": (staffing.joiner, 0, 3),
        "probation": (staffing.probation, 1, 1),
        "resignation": (staffing.resignation, 0, 3),
        "final_pay": (partial(staffing.final_pay, amendments=amendments), 0, 1),
        "lenders": (enquiries.lenders, 0, 1),
        "promised_letter": (enquiries.promised_letter, 1, 1),
    }
