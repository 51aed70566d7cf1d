"""Invoices, credit notes and contracts, as suppliers send them."""

from collections.abc import Callable
from datetime import date
from functools import partial
from pathlib import Path
from random import Random
from string import Template

from dayjob.worlds import pdf, spin

from .company import COMPANY, pounds, with_vat, written
from .records import Invoice
from .suppliers import Supplier

Attachments = dict[str, Callable[[], bytes]]


def template(name: str, **values: object) -> str:
    text = (Path(__file__).parent / "texts" / name).read_text(encoding="utf-8")
    return Template(text).substitute(values)


def invoice_mail(
    rng: Random, supplier: Supplier, invoice: Invoice, attention: str
) -> tuple[str, str, Attachments]:
    """The subject, matter and files of the mail that brings an invoice."""
    number = invoice.number
    subject = spin(
        rng,
        f"{{Invoice {number}|{supplier.name}: invoice {number}|{number} from {supplier.short}"
        f"|Your invoice ({number})|Billing document {number}}}",
    )
    reference = (
        spin(rng, f"{{Your order|Customer ref|PO|Order no.}}: {invoice.order.number}")
        if invoice.order
        else attention
    )
    net = invoice.net
    head = [
        f"Invoice {number} to {COMPANY.name}",
        spin(rng, f"{{Invoice date|Dated|Tax point}}: {written(invoice.dated)}"),
        reference,
    ]
    foot = [
        f"Net {pounds(net)}, VAT at 20% {pounds(invoice.billed - net)}",
        spin(rng, f"{{Total|Amount due|Invoice total}}: {pounds(invoice.billed)}"),
        spin(rng, "{Payment on the agreed terms.|Terms as agreed.|Please quote our number.}"),
    ]
    if rng.random() < 0.5:
        lines = [f"{what}: {count} at {pounds(price)}" for what, count, price in invoice.lines]
        return subject, "\n".join([*head, "", *lines, "", *foot]), {}
    table = ["| Description | Quantity | Unit price | Net |", "|---|---|---|---|"] + [
        f"| {what} | {count} | {pounds(price)} | {pounds(count * price)} |"
        for what, count, price in invoice.lines
    ]
    page = "\n\n".join([f"# {supplier.name} Ltd", *head, "\n".join(table), *foot])
    matter = spin(
        rng,
        "{Our invoice is attached.|Please find our latest invoice enclosed.|Attached for "
        "payment, with apologies for the delay in sending it.|One for your ledger, attached.}",
    )
    return subject, matter, {f"{number}.pdf": partial(pdf, page)}


def credit_note(supplier: Supplier, number: str, dated: date, net: int, why: str) -> Attachments:
    page = (
        f"# {supplier.name} Ltd\n\nCredit note {number}, {written(dated)}\n\n{why}\n\n"
        f"Net {pounds(net)}, VAT at 20% {pounds(with_vat(net) - net)}\n\n"
        f"Total credit: {pounds(with_vat(net))}"
    )
    return {f"{number}.pdf": partial(pdf, page)}


def contract(supplier: Supplier, signed: date, clause: str) -> Attachments:
    text = template("contract.md", supplier=supplier.old_name, date=written(signed), clause=clause)
    return {"Supply agreement.pdf": partial(pdf, text)}
