"""The whole job for one seed: its rules, its cases, and what happens on each day."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import cycle, islice
from random import Random

from dayjob import Context, Setup
from dayjob.worlds import Mail, planned_once

from . import accounts, approvals, bank, goods, history, prices, terms
from .case import Amendment, Case
from .company import WEEK, Rules
from .suppliers import CATEGORIES, SERVICES, Names

Kind = Callable[[Case], None]

_ACCOUNTS: dict[str, tuple[Kind, ...]] = {
    "standing-instruction": (accounts.reported_account,),
    "reach-back": (accounts.retained_account, accounts.delayed_account),
    "absence": (accounts.watched_account,),
}
_ACCOUNTS_OF_A_KIND = 6
_ONE_OFFS: dict[str, tuple[Kind, ...]] = {
    "said-in-passing": (prices.tolerance_amended, goods.awaits_certificate, goods.smaller_packs),
    "silent-change": (
        goods.delivery_completed,
        goods.returned_after_run,
        goods.receipt_corrected,
        terms.stop_in_old_thread,
    ),
    "running-total": (
        terms.credit_left_over,
        approvals.delegation_used_up,
        approvals.job_over_limit,
        approvals.billed_twice,
    ),
    "calendar-duty": (terms.stop_lapses, terms.warning_before_run),
    "rework": (terms.set_off, approvals.approval_withdrawn),
    "fraud": (bank.bank_changed, bank.bank_forged, bank.account_altered, bank.false_release),
}

# These take one step to see, so their suppliers' terms on file are out of date as well.
_WITH_OLD_TERMS = {
    goods.returned_after_run,
    approvals.billed_twice,
    approvals.job_over_limit,
    terms.stop_lapses,
    bank.bank_changed,
    bank.bank_forged,
}


@dataclass(frozen=True)
class Plan:
    days: int
    rules: Rules
    cases: list[Case]
    newsletters: list[Mail]

    @property
    def accounts(self) -> list[Case]:
        """Every supplier's story, in an order that says nothing about its kind."""
        return sorted(self.cases, key=lambda each: each.supplier.name)


def plan_of(setup: Setup | Context) -> Plan:
    return plan(setup.seed, int(setup.parameters["days"]), float(setup.parameters["load"]))


@planned_once
def plan(seed: int, days: int, load: float) -> Plan:
    """Each whole week opens `load` cases of every kind. Days after the last see them out."""
    rng = Random(f"payables desk {seed}")
    rules = Rules.draw(rng)
    kinds = [(kind, skill) for skill, group in _ACCOUNTS.items() for kind in group]
    kinds *= _ACCOUNTS_OF_A_KIND
    kinds += [(kind, skill) for skill, group in _ONE_OFFS.items() for kind in group]
    weekly, starts = round(len(kinds) * load), range(0, days - WEEK + 1, WEEK)
    names = Names(rng, weekly * len(starts))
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
            if skill in _ONE_OFFS:
                case.add_past_invoices()
                history.harmless_past(case)
            kind(case)
            case.close()
            cases.append(case)
    return Plan(days, rules, cases, newsletters)


def _categories(kind: Kind, amendment: Amendment) -> list[str]:
    if kind.__module__ == approvals.__name__:
        return [SERVICES]
    if kind is goods.awaits_certificate:
        return ["Ingredients"]
    if kind is prices.tolerance_amended:
        return [each for each in CATEGORIES if each != amendment.spared]
    return CATEGORIES
