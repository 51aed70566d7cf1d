"""The whole job for one seed: its rules, its cases, and the records among which they lie."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property, partial
from itertools import chain, count, cycle, islice
from random import Random
from typing import NamedTuple

from dayjob import Context, Setup
from dayjob.worlds import Chat, Item, Mail, background, planned_once

from . import bank, conversations, disputes, history, papers, policy, runs, talk

from . import equipment, factory, premises, staff, transport  # isort: skip
from .case import Author, Buried, Case, Matter, Trade
from .company import COMPANY, HOLIDAYS, WEEK, Rules, at, clock
from .records import Row

TRADES = (*equipment.TRADES, *premises.TRADES, *transport.TRADES, *factory.TRADES, *staff.TRADES)
# Each comes once in two weeks, and never at another desk: a clerk who has met one looks for it.
_BURIED = [(trade, kind) for trade in TRADES for kind in trade.buried]
_LIVE = 0.85
# No other desk's log has a gap, which would teach the clerk to look for one.
_GAPS = (premises.shop_changed_hands,)
# For each trade, how many of other desks' suppliers leave stories in the first week's records.
_ELSEWHERE = 4
_ITEMS_A_DAY = 26


class Slot(NamedTuple):
    """A matter, the days of the week on which its bill may come, and the terms that suit it."""

    matter: Matter
    arrivals: tuple[int, ...] = (0, 0, 1, 2)
    terms: tuple[int, ...] = (7, 10, 14, 14, 14, 30)


_EARLY, _LATE, _THIS_RUN = (0, 1), (2, 3), (7,)
# These crowd a morning's talk or a run, so a heavier load brings no more of them.
_ONCE_A_WEEK = (
    *[Slot(runs.lend_powers, terms=(30,))] * 3,
    Slot(bank.bank_forged, terms=_THIS_RUN),
    Slot(talk.allowance_said, _LATE),
    Slot(disputes.contested_wrongly, _EARLY),
    Slot(history.former_name),
    Slot(conversations.extra_left_to_another),
    Slot(runs.credited_on_the_day, terms=_THIS_RUN),
    Slot(talk.held_in_passing, terms=_THIS_RUN),
    Slot(conversations.credit_note_promised, _EARLY),
    Slot(bank.bank_changed, terms=_THIS_RUN),
    Slot(talk.word_wanted, terms=_THIS_RUN),
    Slot(runs.held_on_the_day, terms=_THIS_RUN),
    Slot(talk.extra_from_buyer, _LATE),
    Slot(talk.extra_from_head, _LATE),
    *[Slot(talk.allowance_said, _LATE)] * 2,
    Slot(talk.held_in_passing, terms=_THIS_RUN),
    Slot(conversations.credit_note_promised, _EARLY),
    Slot(conversations.extra_left_to_another),
)
_REPEATED = (
    Slot(disputes.contested_with_proof, _EARLY),
    Slot(disputes.contested_with_juniors_signature, _EARLY),
    Slot(disputes.contested_wrongly, _EARLY),
    *[Slot(history.parent_company), Slot(history.predecessor), Slot(history.nickname)] * 2,
)


@dataclass(frozen=True)
class Plan:
    """`post` is each day's mail and chat, and `past` is all that came before the first."""

    days: int
    rules: Rules
    cases: list[Case]
    elsewhere: list[Case]
    rows: list[Row]
    past: list[Item]
    post: list[list[Item]]
    talk: list[str]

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
    rules = Rules.draw(rng := Random(f"payables desk {seed}"))
    author, bills = Author(rng, rules), round((len(_ONCE_A_WEEK) + len(_REPEATED)) * load)
    cases: list[Case] = []
    elsewhere: list[Case] = []
    for start in range(0, days - WEEK + 1, WEEK):
        if not (half := start // WEEK % 2):
            buried = rng.sample(_BURIED, round(len(_BURIED) * min(load, 1)))
        cases += _week(author, range(start, days), bills, buried[half::2])
        elsewhere += _other_desks(author, start, 1 if start else round(_ELSEWHERE * min(load, 1)))
    seen = Counter[str]()
    for case in cases:
        seen[name := f"{case.kind.__name__}__{case.matter.__name__}"] += 1
        case.id = f"{name}_{seen[name]}"
    # Neither order may say which case a row or a supplier belongs to.
    rows = [row for case in cases + elsewhere for row in case.rows]
    rows.sort(key=lambda row: (row.entered, row.ref))
    cases.sort(key=lambda case: case.supplier.name)
    briefings = [talk.briefing(day, cases) for day in range(days)]
    return Plan(days, rules, cases, elsewhere, rows, *_post(author, cases, days), briefings)


def _week(
    author: Author, days: range, bills: int, buried: Sequence[tuple[Trade, Buried]] = ()
) -> list[Case]:
    rng, week = author.rng, []
    trades = chain.from_iterable(rng.sample(TRADES, len(TRADES)) for _ in count())
    stories = [*buried, *((trade, None) for trade in islice(trades, bills - len(buried)))]
    slots = islice(chain(_ONCE_A_WEEK, cycle(_REPEATED)), bills)
    for slot, (trade, kind) in zip(slots, rng.sample(stories, bills), strict=True):
        case = Case(trade, author, days[0] + rng.choice(slot.arrivals), rng.choice(slot.terms))
        case.last, case.late = days[-1], rng.randint(case.day + 1, case.run)
        for _ in range(rng.randint(2, 3)):
            trade.honest(case)
        # The matter comes first, because it may add to the last bill, which some kinds pay.
        case.matter = slot.matter
        if slot.matter is not runs.lend_powers:
            slot.matter(case)
        if kind:
            case.kind, case.finding = kind, kind(case)
        else:
            case.kind = plain = rng.choice(trade.kinds)
            case.finding = plain(case, rng.random() < _LIVE)
        week.append(case)
    runs.lend_powers(*week[:3])
    for case in week:
        case.last = min(case.pay_day, case.last)
        case.pay_last_bill()
        history.harmless_names(case)
    return week


def _other_desks(author: Author, start: int, each: int) -> Iterator[Case]:
    """Stories whose bills go to other desks, so that a deciding row is one of many like it."""
    for trade in TRADES * each:
        case = Case(trade, author, start, 14)
        case.late = author.rng.randint(start + 1, case.run)
        trade.honest(case)
        for kind in (kind for kind in trade.kinds if kind not in _GAPS):
            kind(case, author.rng.random() < 0.5)
        case.pay_last_bill()
        yield case


def _post(author: Author, cases: list[Case], days: int) -> tuple[list[Item], list[list[Item]]]:
    rng, rules = author.rng, author.rules
    items: list[Mail | Chat] = [*history.old_traffic(cases)]
    for case in cases:
        items += [*case.messages, *papers.invoice_mails(case)]
    for amendment in rules.amendments:
        items.append(mail := policy.announcement(rules, amendment, author.prose))
        for case in (each for each in cases if amendment.start <= each.last):
            case.also_read += [mail] * (
                amendment.subject != "code" or amendment.value == case.trade.name
            )
    for day in range(days):
        for kind in ("news", "circular"):
            when, case = at(rules.date(day), clock(rng.randint(450, 1020))), rng.choice(cases)
            draft = author.prose.deal(kind)
            facts = {"amount": case.sum(), "period": rules.date(day + 2 * WEEK)}
            items.append(author.prose.message(draft, when, case.supplier, **facts))
    by_date = defaultdict[date, list[Item]](list)
    for item in items:
        by_date[max(item.at.date(), rules.date(-1))].append(item)
    noise = partial(background, COMPANY, rng, services=("email", "slack"), holidays=HOLIDAYS)
    post = [by_date[rules.date(day)] for day in range(days)]
    for day, todays in enumerate(post):
        while len(todays) < _ITEMS_A_DAY:
            todays += noise(rules.date(day), rules.date(day), max(8, _ITEMS_A_DAY - len(todays)))
    return [*by_date[rules.date(-1)], *noise(rules.date(-100), rules.date(-1), 3)], post
