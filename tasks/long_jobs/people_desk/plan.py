"""From a seed and the dials to the whole job."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import cycle
from random import Random

from dayjob import Context, Setup
from dayjob.worlds import Item, background, planned_once

from . import (
    advances,
    appointments,
    cascades,
    claims,
    confidence,
    conversations,
    diaries,
    history,
    keys,
    lapses,
    leave,
    ledger,
    pay,
    said,
    series,
)
from .case import Case
from .company import COMPANY, HOLIDAYS
from .desk import Write
from .firm import Firm
from .routine import Routine

CASES_A_DAY = 7.6
Kind = Callable[[Firm, int], Case | list[Case]]
# The skill that each kind tests. No register shows these, so they are dealt more often.
UNRECORDED: dict[Kind, str] = {
    said.crew_called_in: "said-once",
    said.building_shut: "said-once",
    said.driver_grounded: "said-once",
    said.debt_forgiven: "said-once",
    conversations.dear_room: "conversation",
    conversations.hours_promised: "conversation",
    conversations.appeal_claimed: "pressure",
    confidence.income_check: "confidence",
    confidence.treatment_confided: "confidence",
    advances.same_day_payment: "cut-off",
}
# The plain query or sum gives these a clean answer, which an old row elsewhere makes wrong.
OVERLOOKED: dict[Kind, str] = {
    keys.advance_under_old_number: "changed-key",
    keys.warning_under_old_number: "changed-key",
    keys.number_reused: "changed-key",
    keys.chain_under_old_name: "changed-key",
    ledger.payment_returned: "unlinked-row",
    ledger.repaid_by_transfer: "unlinked-row",
    ledger.went_by_hire_car: "unlinked-row",
    ledger.went_as_passenger: "unlinked-row",
    diaries.crew_on_course: "unlinked-row",
    diaries.building_taken: "unlinked-row",
    diaries.night_before: "unlinked-row",
    diaries.first_aider_teaches: "unlinked-row",
    diaries.certificates_voided: "unlinked-row",
    appointments.partner_is_family: "unlinked-row",
    series.stayed_away: "false-count",
    series.saturdays_worked: "false-count",
    pay.total_after_leaving: "false-count",
    series.logged_by_tag: "accumulation",
    series.handset_inherited: "accumulation",
    series.paged_twice: "accumulation",
}
KINDS: dict[Kind, str] = {
    **UNRECORDED,
    **OVERLOOKED,
    history.agency_dropped: "other-name",
    lapses.offer_lapses: "time-alone",
    cascades.meetings_displaced: "cascade",
    cascades.drivers_displaced: "cascade",
    cascades.budget_taken: "cascade",
    leave.first_aider_struck_out: "stale-work",
    appointments.new_reporting_line: "stale-work",
    leave.only_ticket: "stale-work",
    claims.rate_amended: "stale-work",
    pay.earlier_name: "inference",
    pay.totals_differ: "inference",
}
# Nothing changes in these cases, so they can come late in the job.
_STATIC = ("inference", "other-name", "changed-key", "unlinked-row", "false-count")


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
    cases = deal(firm, load)
    routine = Routine(firm, min(load, 1))
    writes: list[list[Write]] = [[] for _ in range(days)]
    # Rows go in by their random references, so that their order says nothing.
    for write in sorted(firm.writes, key=lambda write: write.title):
        writes[max(write.day, 0)].append(write)
    return Plan(
        firm, routine, cases, _by_day(firm, [*firm.items, *_background(firm, load)]), writes
    )


def deal(firm: Firm, load: float) -> dict[str, tuple[str, Case]]:
    """Each check's skill and case, by its id."""
    hands = KINDS, UNRECORDED, UNRECORDED
    deck = [kind for kinds in hands for kind in firm.rng.sample([*kinds], len(kinds))]
    cases: dict[str, tuple[str, Case]] = {}
    dealt = Counter[Kind]()
    for kind in cycle(deck):
        if len(dealt) == len(KINDS) and len(cases) >= CASES_A_DAY * (firm.days - 2) * load:
            break
        dealt[kind] += 1
        made = kind(firm, firm.rng.randint(0, firm.days - 4) + 2 * (KINDS[kind] in _STATIC))
        named = zip("abc", made, strict=True) if isinstance(made, list) else [("", made)]
        for letter, case in named:
            cases[f"{kind.__name__}_{dealt[kind]}{letter}"] = KINDS[kind], case
    return cases


def _background(firm: Firm, load: float) -> list[Item]:
    spans = [(-120, -1, 9 * min(load, 1) ** 2), (0, firm.days - 1, 46 * load)]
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
