"""Bills and agreements, as suppliers write them."""

from collections.abc import Callable
from datetime import date, datetime, timedelta
from functools import partial
from string import Template

from dayjob.worlds import Mail, pdf, voice

from .case import Case
from .company import CLERK, COMPANY, PERIOD, at, clock, pounds, written
from .records import Invoice
from .wording import TRADES, template


def _letter(
    case: Case, when: datetime, subject: str, matter: str, files: dict[str, Callable[[], bytes]]
) -> Mail:
    supplier = case.supplier
    body = voice(case.rng, matter, sender=supplier.contact, to=COMPANY.people[CLERK])
    return Mail(
        when, supplier.email, subject, body, attachments=files, sender_name=supplier.signature
    )


def invoice_mails(case: Case) -> list[Mail]:
    """The mails that bring a case's last bill and its present one."""
    arrivals = (case.earlier, case.earlier.dated), (case.bill, case.rules.date(case.day))
    return [_invoice_mail(case, invoice, on) for invoice, on in arrivals]


def _invoice_mail(case: Case, invoice: Invoice, on: date) -> Mail:
    """It has the bill in its text or as a PDF."""
    when = at(on, clock(case.rng.randint(6 * 60, 8 * 60)))
    subject = case.say(
        "{Invoice $number|$name: invoice $number|$number from $name|Your invoice ($number)}",
        number=invoice.number,
        name=case.supplier.name,
    )
    head = [
        f"Invoice {invoice.number} to {COMPANY.name}",
        f"{case.say('{Invoice date|Dated|Tax point}')}: {written(invoice.dated)}",
        f"Period: {written(invoice.first)} to {written(invoice.first + timedelta(PERIOD - 1))}",
    ]
    foot = [
        f"Net {pounds(invoice.net)}, VAT at {invoice.vat}% {pounds(invoice.billed - invoice.net)}",
        f"{case.say('{Total|Amount due|Invoice total}')}: {pounds(invoice.billed)}",
        case.small_print,
    ]
    lines = [
        (line.text, f"{line.count:g}", pounds(line.price), pounds(line.net))
        for line in case.rng.sample(invoice.lines, len(invoice.lines))
    ]
    if case.rng.random() < 0.6:
        listed = ["{}: {} at {} = {}".format(*line) for line in lines]
        return _letter(case, when, subject, "\n".join([*head, "", *listed, "", *foot]).strip(), {})
    table = ["| Description | Quantity | Unit price | Net |", "|---|---|---|---|"]
    table += [f"| {' | '.join(line)} |" for line in lines]
    page = "\n\n".join([f"# {case.supplier.name} Ltd", *head, "\n".join(table), *foot])
    matter = case.say("{Our invoice is attached|Please find our account enclosed|One for you}.")
    return _letter(case, when, subject, matter, {f"{invoice.number}.pdf": partial(pdf, page)})


def agreement(case: Case) -> str:
    figures = {key: pounds(price) for key, price in case.prices.items()} | case.figures
    figures["period"] = written(case.on(0))
    clauses = Template(TRADES[case.trade.name]["clauses"]).substitute(figures).strip()
    supplier = case.supplier
    head, service = COMPANY.people[case.head].name, TRADES[case.trade.name]["words"]["service"]
    terms = {"days": supplier.terms, "service": service, "fee": figures["service"], "head": head}
    return template(
        "contract.md", supplier=supplier.name, clauses=clauses, recital=case.recital, **terms
    )
