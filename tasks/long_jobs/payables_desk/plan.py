"""The whole job for one seed: its rules, its cases, and the records among which they lie."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle, islice
from random import Random

from dayjob import Context, Setup
from dayjob.worlds import Mail, planned_once

from . import bank, equipment, factory, ledger, papers, premises, staff, transport
from .case import Case, Kind, Trade
from .company import COMPANY, CONTROLLER, RUN_DAY, WEEK, Rules, at, clock, pounds, written
from .names import Names
from .records import Notice, Row

TRADES = (*equipment.TRADES, *premises.TRADES, *transport.TRADES, *factory.TRADES, *staff.TRADES)
_OF_ANY_TRADE = (ledger.recoded, ledger.paid_on_account)
_ARRIVALS = (0, 0, 0, 0, 1, 1, 2)
_TERMS = (7, 10, 14, 14, 14, 14, 14, 30)
_LIVE, _OVERPRICED = 0.85, 0.4
# For each trade, how many of other desks' suppliers leave their stories in the records each week.
_ELSEWHERE = 6


@dataclass(frozen=True)
class Plan:
    days: int
    rules: Rules
    cases: list[Case]
    elsewhere: list[Case]
    amendments: list[Mail]
    rows: list[Row]


def plan_of(setup: Setup | Context) -> Plan:
    return plan(setup.seed, int(setup.parameters["days"]), float(setup.parameters["load"]))


@planned_once
def plan(seed: int, days: int, load: float) -> Plan:
    """Each whole week brings two bills of every trade, times `load`. Later days see them out."""
    rng = Random(f"payables desk {seed}")
    rules, names = Rules.draw(rng), Names(rng)
    cases: list[Case] = []
    elsewhere: list[Case] = []
    starts = range(0, days - WEEK + 1, WEEK)
    limits = [rules.limit + step for step in islice(cycle((15_000, 5_000)), len(starts))]
    for start in starts:
        _add_week(cases, rng, rules, names, start, round(2 * len(TRADES) * load))
        elsewhere += _other_desks(rng, rules, names, start, round(_ELSEWHERE * min(load, 1)))
    seen = Counter[str]()
    for case in cases:
        name = "__".join(kind.__name__ for kind in case.findings if kind is not ledger.overpriced)
        seen[name] += 1
        case.id = f"{name}_{seen[name]}"
        _send_bills(case)
        _report_shortfall(case, limits[min(case.pay_day // WEEK, len(limits) - 1)])
    amendments = [_amendment(rules, *each) for each in zip(starts, limits, strict=True)]
    rows = [row for case in cases for row in case.rows]
    # A journal is known by its amount, so no other desk's may have that of one of our bills.
    ours = {case.earlier.net / 100 for case in cases}
    rows += [
        row
        for case in elsewhere
        for row in case.rows
        if row.tab != "Journals" or row.cells[4] not in ours
    ]
    # Neither order may say which case a row or a supplier belongs to.
    rows.sort(key=lambda row: (row.entered, row.ref))
    cases.sort(key=lambda case: case.supplier.name)
    return Plan(days, rules, cases, elsewhere, amendments, rows)


def _deals(rng: Random) -> Iterator[tuple[Trade, list[Kind]]]:
    """Rounds in which each trade's kinds are shared between two bills."""
    while True:
        deals = []
        for trade in TRADES:
            kinds = rng.sample(trade.kinds, len(trade.kinds))
            deals += [(trade, kinds[::2]), (trade, kinds[1::2])]
        single = [kinds for _, kinds in deals if len(kinds) == 1]
        for kinds, kind in zip(rng.sample(single, 4), cycle(_OF_ANY_TRADE)):
            kinds.append(kind)
        yield from rng.sample(deals, len(deals))


def _add_week(
    cases: list[Case], rng: Random, rules: Rules, names: Names, start: int, count: int
) -> None:
    matters = iter((bank.bank_forged, bank.bank_changed, bank.account_altered))
    for trade, kinds in islice(_deals(rng), count):
        day, matter = start + rng.choice(_ARRIVALS), next(matters, None)
        late, terms = rng.randint(day + 1, start + RUN_DAY), 7 if matter else rng.choice(_TERMS)
        # No two past bills are for the same sum, so that a journal fits only one.
        taken = {each.earlier.net for each in cases}
        while True:
            case = _written(Case(trade, rng, rules, names, day, late, terms), kinds)
            if case.earlier.net not in taken:
                break
        if matter:
            matter(case)
        cases.append(case)


def _written(case: Case, kinds: list[Kind]) -> Case:
    rng = case.rng
    for _ in range(rng.randint(2, 3)):
        case.trade.honest(case)
    for kind in kinds:
        case.findings[kind] = kind(case, rng.random() < _LIVE)
    if rng.random() < _OVERPRICED:
        case.findings[ledger.overpriced] = ledger.overpriced(case, True)
    _pay_last_bill(case)
    return case


def _pay_last_bill(case: Case) -> None:
    details = f"BACS {case.supplier.name.upper()[:18]} {case.earlier.number}"
    case.record("Bank statement", case.on(3), details, case.earlier.billed / 100, "")


def _other_desks(rng: Random, rules: Rules, names: Names, start: int, count: int) -> Iterator[Case]:
    """Stories whose bills go to other desks, so that a deciding row is one of many like it."""
    for trade in TRADES * count:
        case = Case(trade, rng, rules, names, start, start + rng.randint(-1, RUN_DAY), 14)
        trade.honest(case)
        for kind in (*trade.kinds, rng.choice(_OF_ANY_TRADE)):
            kind(case, rng.random() < 0.6)
        _pay_last_bill(case)
        yield case


def _send_bills(case: Case) -> None:
    for invoice, on in ((case.earlier, case.earlier.dated), (case.bill, case.rules.date(case.day))):
        when = at(on, clock(case.rng.randint(6 * 60, 8 * 60)))
        case.messages.append(papers.invoice_mail(case, invoice, when))


def _report_shortfall(case: Case, limit: int) -> None:
    bill, day = case.bill, case.pay_day
    paid = case.payable(day)
    text = f"We have paid {pounds(paid)} on {bill.number}, which was for {pounds(bill.billed)}."
    if paid < bill.billed:
        case.notices.append(Notice(case.supplier.email, case.day, day, bill.names, text, paid))
    if bill.billed - paid - case.leeway > limit:
        case.notices.append(Notice(case.rules.reviewer, case.day, day, bill.names, text))


def _amendment(rules: Rules, start: int, limit: int) -> Mail:
    body = (
        f"Robin,\n\nFrom the run of {written(rules.date(start + RUN_DAY))}, "
        f"{COMPANY.people[rules.reviewer].first_name} needs to hear of a short payment only when "
        f"the difference is more than {pounds(limit)}. The rest of section 5 stands.\n\nMaren"
    )
    return Mail(at(rules.date(start + 1), "15:20"), CONTROLLER, "Handbook, section 5", body)
