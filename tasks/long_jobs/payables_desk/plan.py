"""The whole job for one seed: its rules, its cases, and the records among which they lie."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import count, cycle, islice
from random import Random

from dayjob import Context, Setup
from dayjob.worlds import Mail, planned_once

from . import bank, equipment, factory, ledger, letters, papers, premises, staff, transport
from .case import Case, Kind, Trade
from .company import COMPANY, CONTROLLER, RUN_DAY, WEEK, Rules, at, clock, pounds, written
from .names import Names
from .records import Notice, Row

TRADES = (*equipment.TRADES, *premises.TRADES, *transport.TRADES, *factory.TRADES, *staff.TRADES)
_OF_ANY_TRADE = (ledger.recoded, ledger.paid_on_account)
_ARRIVALS = (0, 0, 0, 0, 1, 1, 2)
_TERMS = (7, 10, 14, 14, 14, 14, 14, 30)
_LIVE = 0.85
_BILLS = 30
# A week's first bills have these matters besides, and so only one kind each.
_BANK = (bank.bank_forged, bank.bank_changed, bank.account_altered)
_SISTERS, _BROUGHT_FORWARD, _PRESSED, _PROMISED = range(3, 6), 6, 7, 8
# No other desk's log has a gap, which would teach the clerk to look for one.
_GAPS = (premises.shop_went_dark, premises.shop_changed_hands, transport.van_went_quiet)
# For each trade, how many of other desks' suppliers leave their stories in the records each week.
_ELSEWHERE = 4


@dataclass(frozen=True)
class Plan:
    days: int
    rules: Rules
    cases: list[Case]
    elsewhere: list[Case]
    amendments: list[Mail]
    rows: list[Row]

    @cached_property
    def rows_by_day(self) -> dict[date, list[Row]]:
        """The rows that are new or corrected on the morning of each working day."""
        mornings = [self.rules.date(day) for day in range(self.days)]
        rows = defaultdict(list)
        for row in self.rows:
            if row.entered <= mornings[-1]:
                rows[mornings[bisect_left(mornings, row.entered)]].append(row)
        return rows

    @cached_property
    def line_of(self) -> dict[str, int]:
        """Where each reference stands in its tab, whose first line is the header."""
        lines = defaultdict[str, Iterator[int]](lambda: count(2))
        return {row.ref: next(lines[row.tab]) for row in self.rows if not row.corrects}


def plan_of(setup: Setup | Context) -> Plan:
    return plan(setup.seed, int(setup.parameters["days"]), float(setup.parameters["load"]))


@planned_once
def plan(seed: int, days: int, load: float) -> Plan:
    """Each whole week brings thirty bills, times `load`. Later days see them out."""
    rng = Random(f"payables desk {seed}")
    rules, names = Rules.draw(rng), Names(rng)
    cases: list[Case] = []
    elsewhere: list[Case] = []
    starts = range(0, days - WEEK + 1, WEEK)
    limits = [rules.limit - step for step in islice(cycle((10_000, 15_000)), len(starts))]
    for start in starts:
        _add_week(cases, rng, rules, names, range(start, days), round(_BILLS * load))
        elsewhere += _other_desks(rng, rules, names, start, round(_ELSEWHERE * min(load, 1)))
    seen = Counter[str]()
    for case in cases:
        name = "__".join(kind.__name__ for kind in case.findings if kind is not ledger.overpriced)
        name += "__shared_credit" * bool(case.credit)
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
    """Rounds of one bill for each trade, with a quiet kind and then another."""
    while True:
        for trade in rng.sample(TRADES, len(TRADES)):
            others = trade.kinds if trade.kinds and rng.random() < 0.8 else _OF_ANY_TRADE
            yield trade, [rng.choice(trade.quiet), rng.choice(others)]


def _add_week(
    cases: list[Case], rng: Random, rules: Rules, names: Names, days: range, bills: int
) -> None:
    week: list[Case] = []
    # No two past bills are for the same sum, so that a journal fits only one.
    taken = {each.earlier.net for each in cases}
    for place, (trade, kinds) in enumerate(islice(_deals(rng), bills)):
        day = days[0] + (0 if place in _SISTERS else rng.choice(_ARRIVALS))
        terms = 30 if place in (_BROUGHT_FORWARD, _PRESSED) else rng.choice(_TERMS)
        while True:
            case = Case(trade, rng, rules, names, day, 7 if place < _SISTERS.stop else terms)
            if place == _BROUGHT_FORWARD:
                case.pay_day = case.run
            _schedule(case, min(case.pay_day, days[-1]))
            _write(case, kinds[:1] if place <= _PROMISED else kinds)
            if case.earlier.net not in taken:
                break
        taken.add(case.earlier.net)
        week.append(case)
    for case, matter in zip(week, _BANK, strict=False):
        matter(case)
    letters.share_a_credit([week[place] for place in _SISTERS])
    letters.ask_to_pay_early(week[_BROUGHT_FORWARD], week[_PRESSED])
    if bills > _PROMISED:
        letters.promise_a_figure(week[_PROMISED])
    cases += week


def _schedule(case: Case, last: int) -> None:
    case.last, case.late = last, case.rng.randint(case.day + 1, min(last, case.run + WEEK))


def _write(case: Case, kinds: list[Kind]) -> None:
    for _ in range(case.rng.randint(2, 3)):
        case.trade.honest(case)
    for kind in kinds:
        case.findings[kind] = kind(case, case.rng.random() < _LIVE)
    if len(kinds) > 1 and not any(each.less for each in case.findings.values()):
        case.findings[ledger.overpriced] = ledger.overpriced(case, True)
    _pay_last_bill(case)


def _pay_last_bill(case: Case) -> None:
    details = f"BACS {case.supplier.name.upper()[:18]} {case.earlier.number}"
    case.record("Bank statement", case.on(3), details, case.earlier.billed / 100, "")


def _other_desks(rng: Random, rules: Rules, names: Names, start: int, each: int) -> Iterator[Case]:
    """Stories whose bills go to other desks, so that a deciding row is one of many like it."""
    for trade in TRADES * each:
        case = Case(trade, rng, rules, names, start, 14)
        _schedule(case, case.run)
        trade.honest(case)
        for kind in (*trade.kinds, rng.choice(_OF_ANY_TRADE)):
            kind(case, rng.random() < 0.6)
        for kind in (kind for kind in trade.quiet if kind not in _GAPS):
            kind(case, False)
        _pay_last_bill(case)
        yield case


def _send_bills(case: Case) -> None:
    for invoice, on in ((case.earlier, case.earlier.dated), (case.bill, case.rules.date(case.day))):
        when = at(on, clock(case.rng.randint(6 * 60, 8 * 60)))
        case.messages.append(papers.invoice_mail(case, invoice, when))


def _report_shortfall(case: Case, limit: int) -> None:
    bill, day, case.reported_above = case.bill, case.pay_day, limit
    paid = case.payable(day)
    text = f"We have paid {pounds(paid)} on {bill.number}, which was for {pounds(bill.billed)}."
    readers = ((case.supplier.email, paid, 0), (case.rules.reviewer, None, limit + case.leeway))
    case.notices += [
        Notice(to, case.day, day, bill.names, text, amount, short_by=least)
        for to, amount, least in readers
        if bill.billed - paid > least
    ]


def _amendment(rules: Rules, start: int, limit: int) -> Mail:
    body = (
        f"Robin,\n\nFrom the run of {written(rules.date(start + RUN_DAY))}, "
        f"{COMPANY.people[rules.reviewer].first_name} needs to hear of a short payment whenever "
        f"the difference is more than {pounds(limit)}. The rest of section 5 stands.\n\nMaren"
    )
    return Mail(at(rules.date(start + 1), "15:20"), CONTROLLER, "Handbook, section 5", body)
