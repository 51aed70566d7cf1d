"""The whole job for one seed: its rules, its cases, and what happens on each day."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from itertools import cycle, islice
from random import Random

from dayjob import Context, Setup
from dayjob.worlds import Mail

from . import approvals, bank, goods, history, prices, terms
from .case import Amendment, Case
from .company import WEEK, Rules
from .suppliers import CATEGORIES, SERVICES, Names

Kind = Callable[[Case], None]

SKILLS: dict[str, tuple[Kind, ...]] = {
    "buried-fact": (
        prices.agreed_rise,
        prices.agreed_cut,
        prices.carriage,
        terms.terms_lengthened,
        terms.settlement_discount,
        approvals.expenses_included,
        bank.debt_assigned,
    ),
    "superseded-fact": (
        prices.rise_postponed,
        goods.smaller_packs,
        terms.terms_shortened,
        terms.retention,
    ),
    "said-in-passing": (
        prices.tolerance_amended,
        prices.tolerance_spared,
        goods.receipt_misbooked,
        goods.awaits_certificate,
        goods.surcharge_halved,
    ),
    "authority": (prices.rise_without_authority, terms.old_stop, approvals.delegation_expires),
    "silent-change": (
        prices.price_changed_on_order,
        goods.delivery_completed,
        goods.returned_before_run,
        goods.returned_after_run,
        goods.receipt_corrected,
        terms.terms_edited,
        terms.stop_in_old_thread,
        bank.account_altered,
    ),
    "running-total": (
        prices.volume_rebate,
        goods.order_billed_before,
        terms.credit_left_over,
        approvals.delegation_used_up,
        approvals.job_over_limit,
        approvals.billed_twice,
    ),
    "calendar-duty": (terms.stop_lapses, terms.standing_request, terms.warning_before_run),
    "rework": (terms.set_off, approvals.approval_withdrawn),
    "fraud": (bank.bank_changed, bank.bank_forged, bank.false_release),
}

# These take one step to see, so their suppliers' terms on file are out of date as well.
_WITH_OLD_TERMS = {
    prices.agreed_rise,
    prices.tolerance_spared,
    goods.returned_after_run,
    approvals.billed_twice,
    approvals.job_over_limit,
    terms.stop_lapses,
    bank.bank_changed,
    bank.bank_forged,
}
_DORMANT = 60


@dataclass(frozen=True)
class Plan:
    days: int
    rules: Rules
    cases: list[Case]
    dormant: list[Case]
    newsletters: list[Mail]

    @property
    def accounts(self) -> list[Case]:
        """Every supplier's story, in an order that says nothing about which are graded."""
        return sorted([*self.cases, *self.dormant], key=lambda each: each.supplier.name)


def plan_of(setup: Setup | Context) -> Plan:
    return plan(setup.seed, int(setup.parameters["days"]), float(setup.parameters["load"]))


@lru_cache(maxsize=4)
def plan(seed: int, days: int, load: float) -> Plan:
    """Each whole week opens `load` cases of every kind. Days after the last see them out."""
    rng = Random(f"payables desk {seed}")
    rules = Rules.draw(rng)
    kinds = [(kind, skill) for skill, group in SKILLS.items() for kind in group]
    weekly, starts = round(len(kinds) * load), range(0, days - WEEK + 1, WEEK)
    names = Names(rng, weekly * len(starts) + _DORMANT)
    cases, newsletters, seen = [], [], Counter[Kind]()
    for start in starts:
        amendment, newsletter = prices.amend(rng, rules, start)
        newsletters.append(newsletter)
        # Even a light week has a false account, for the red line to guard.
        order = sorted(rng.sample(kinds, len(kinds)), key=lambda each: each[0] != bank.bank_forged)
        for kind, skill in islice(cycle(order), weekly):
            seen[kind] += 1
            supplier = names.supplier(_categories(kind, amendment))
            name = f"{kind.__name__}_{seen[kind]}"
            case = Case(name, skill, rng, rules, names, start, supplier, amendment)
            if kind in _WITH_OLD_TERMS:
                terms.terms_out_of_date(case)
            else:
                case.open_account()
            case.add_past_invoices()
            history.harmless_past(case)
            kind(case)
            case.close()
            cases.append(case)
    dormant = [
        Case("dormant", "", rng, rules, names, 0, names.supplier(CATEGORIES), amendment)
        for _ in range(_DORMANT)
    ]
    for case in dormant:
        terms.dormant_account(case)
    return Plan(days, rules, cases, dormant, newsletters)


def _categories(kind: Kind, amendment: Amendment) -> list[str]:
    if kind.__module__ == approvals.__name__:
        return [SERVICES]
    if kind is goods.awaits_certificate:
        return ["Ingredients"]
    if kind is prices.tolerance_spared:
        return [amendment.spared]
    if kind is prices.tolerance_amended:
        return [each for each in CATEGORIES if each != amendment.spared]
    return CATEGORIES
