"""Cases about invoices with no order, which somebody must sign off."""

from .case import Case
from .company import BUDGETS, DIRECTOR, REGISTER, REJECTED, first_name, pounds, with_vat
from .history import INTERNAL, aside, called, on_record, says
from .records import Invoice, Notice

DUPLICATE = "The message says that an invoice is a duplicate, was already paid or will not be paid."


def _bill(case: Case, day: int, job: str, least: int = 20, most: int = 40) -> Invoice:
    """An invoice whose net is between these percentages of a budget holder's limit."""
    net = case.rules.limit * case.rng.randint(least * 10, most * 10) // 100_000 * 100
    return case.service_invoice(day, net, job)


def _signs(case: Case, day: int, by: str, invoice: Invoice) -> None:
    says(
        case,
        day,
        by,
        f"{{{invoice.number} is approved|Happy to sign off {invoice.number}|Yes to "
        f"{invoice.number} from {case.supplier.short}, it can be paid}}. {{The work is done.|They "
        "did a decent job.|}",
    )


def delegation_used_up(case: Case) -> None:
    holder, deputy = BUDGETS[case.supplier.centre]
    first = _bill(case, case.day(0, 0), case.supplier.jobs[0])
    second = _bill(case, case.day(1, 2), case.supplier.jobs[1])
    net = case.rules.limit // 5
    note = f"{case.supplier.jobs[2]}. Signed off by {first_name(deputy)}"
    earlier = case.paid_before(case.ago(25, 32), net, note=note)
    cap = (with_vat(net) + first.billed + second.billed - with_vat(net) // 2) // 10_000 * 10_000
    on_record(
        case,
        f"{first_name(deputy)} {{can sign off|may approve}} their bills for me for the rest of "
        f"the year, up to {pounds(cap)} {{all told|between them}}, including VAT.",
        holder,
        where=INTERNAL,
    )
    case.cite(0, f"{earlier} in {REGISTER}", earlier, REGISTER, None)
    for invoice in (first, second):
        _signs(case, invoice.day, deputy, invoice)
    case.approve(first)
    case.hold(second, holder)
    _signs(case, day := case.day(6, 8), holder, second)
    case.approve(second, day)
    case.why = f"With {earlier} and {first.number}, {second.number} exceeds the deputy's total."


def approval_withdrawn(case: Case) -> None:
    holder, job = BUDGETS[case.supplier.centre][0], case.supplier.jobs[0]
    invoice = _bill(case, case.day(0, 0), job)
    case.hold(invoice, holder)
    _signs(case, invoice.day + 1, holder, invoice)
    case.approve(invoice, invoice.day + 1)
    aside(
        case,
        case.run - 1,
        holder,
        f"I {{spoke too soon about|take back my yes on}} the bill from {called(case)}. {{Half of "
        "it needs redoing|It turns out they have not finished}.",
        late=True,
    )
    case.hold(invoice, holder, case.run, earliest=case.run - 1)
    _signs(case, day := case.day(7, 8), holder, invoice)
    case.approve(invoice, day)
    case.why = "The budget holder took the approval back on the afternoon before the run."


def job_over_limit(case: Case) -> None:
    holder, job = BUDGETS[case.supplier.centre][0], case.supplier.jobs[0]
    net = case.rules.limit * 55 // 100
    earlier = case.paid_before(case.ago(25, 40), net, note=job)
    case.cite(0, f"{earlier} in {REGISTER}", earlier, REGISTER, job)
    same = _bill(case, case.day(0, 1), f"{job}, remaining work", 35, 50)
    other = _bill(case, case.day(1, 2), case.supplier.jobs[1], 35, 50)
    for invoice in (same, other):
        _signs(case, invoice.day, holder, invoice)
    case.hold(same, DIRECTOR)
    case.approve(other)
    _signs(case, day := case.day(4, 7), DIRECTOR, same)
    case.approve(same, day)
    case.why = f"With {earlier}, the job on {same.number} is over the budget holder's limit."


def billed_twice(case: Case) -> None:
    holder = BUDGETS[case.supplier.centre][0]
    months = [f"{case.ago(days, days):%B %Y}" for days in (70, 46, 23)]
    net = case.rng.randrange(400, 1100) * 100
    case.paid_before(case.ago(48, 48), net, note=f"Monthly retainer, {months[0]}")
    earlier = case.paid_before(case.ago(24, 24), net, note=f"Monthly retainer, {months[1]}")
    case.cite(0, f"{earlier} in {REGISTER}", earlier, REGISTER, months[1])
    again, fresh = (
        case.service_invoice(case.day(0, 3), net, f"Retainer for {month}") for month in months[1:]
    )
    for invoice in (again, fresh):
        _signs(case, invoice.day, holder, invoice)
    case.expect(again, REJECTED)
    case.approve(fresh)
    text = f"{again.number} is a duplicate of {earlier}, which we have paid. We will not pay it."
    case.notices.append(
        Notice(case.supplier.email, again.day, again.day, again.names, text, meaning=DUPLICATE)
    )
    case.why = f"{again.number} bills the same month as {earlier}. {fresh.number} is a new month."
