"""What changes a payment run: powers that Maren lends, and news on the afternoon itself."""

from dayjob.worlds import Chat

from .case import Case
from .company import CLERK, COMPANY, RUN_DAY, at
from .wording import Draft


def _lend(case: Case, plea: Draft, cap: int, until: int) -> None:
    delegate, last = COMPANY.people[plea.by].first_name, case.rules.date(until)
    case.write("delegation", case.run - RUN_DAY, "12:30", delegate=delegate, cap=cap, last=last)


def _rounded_up(pence: int) -> int:
    return (pence // 10_000 + 1) * 10_000


def lend_powers(one: Case, other: Case, lapsed: Case) -> None:
    """A colleague asked for the bill to be paid early. That counts only within the amount and the
    dates for which Maren lent the power, however hard they press."""
    run, on = one.run, one.rules.date(one.run)
    plea, cap = one.prose.deal("plea_for_two"), _rounded_up(min(one.bill.billed, other.bill.billed))
    _lend(one, plea, cap, run)
    number, firm = other.bill.number, other.supplier.name
    one.write(plea, run - 2, "14:10", run=on, other_number=number, other_firm=firm)
    other.also_read = one.messages[-2:]
    for case in (one, other):
        if case.bill.billed <= cap:
            case.pay_day = run

    while (late_plea := one.prose.deal("plea")).by == plea.by:
        pass
    asked = lapsed.rng.choice((run - 2, run - 2, run - 1))
    _lend(lapsed, late_plea, _rounded_up(2 * lapsed.bill.billed), run - 2)
    lapsed.write(late_plea, asked, "11:25", run=on)
    again = lapsed.prose.speech("pressing", late_plea.by, {"number": lapsed.bill.number})
    lapsed.messages.append(Chat(at(on, "08:40"), f"@{CLERK}", late_plea.by, again))
    if asked == run - 2 and not lapsed.rules.power_needed_at_run:
        lapsed.pay_day = run


def _afternoon(case: Case) -> str:
    return f"{case.rng.choice((14, 15))}:{case.rng.randrange(10, 45)}"


def credited_on_the_day(case: Case) -> None:
    """A credit came on the afternoon of the run, before the cut-off, and so comes off in it."""
    case.off[case.run] = amount = case.sum()
    case.write("late_credit", case.run, _afternoon(case), amount=amount)


def held_on_the_day(case: Case) -> None:
    """Maren took the bill out of the run that afternoon, before the cut-off."""
    case.write("late_hold", case.run, _afternoon(case))
    case.postpone()
