"""A case: one supplier's story, with what the clerk must make of it."""

from dataclasses import dataclass, field
from datetime import date, timedelta
from random import Random
from typing import Any

from dayjob import Evidence
from dayjob.worlds import Chat, Mail, spin, voice

from . import papers
from .company import (
    APPROVED,
    BUDGETS,
    CLERK,
    COMPANY,
    GOODS,
    HELD,
    ORDERS,
    PAID,
    PAYMENTS,
    REGISTER,
    RUN_DAY,
    SUPPLIERS,
    WEEK,
    Rules,
    at,
    first_name,
    pounds,
    with_vat,
    written,
)
from .records import BankMatter, Comment, Entry, Invoice, Notice, Order, State
from .suppliers import Names, Supplier


@dataclass(frozen=True)
class Amendment:
    """A week's change to the price tolerance. It spares one category of supplier."""

    tolerance: float
    effective: date
    spared: str
    evidence: Evidence


@dataclass
class Case:
    """Days count from the job's first. `start` is the first day of the case's week."""

    id: str
    skill: str
    rng: Random
    rules: Rules
    names: Names
    start: int
    supplier: Supplier
    amendment: Amendment
    why: str = ""
    ruling: str = ""
    invoices: list[Invoice] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    messages: list[Mail | Chat] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)
    comments: list[Comment] = field(default_factory=list)
    evidence: list[tuple[int, Evidence]] = field(default_factory=list)
    places: list[str] = field(default_factory=list)
    bank: BankMatter | None = None

    @property
    def run(self) -> int:
        return self.start + RUN_DAY

    def day(self, first: int, last: int) -> int:
        """A day of the case's week. A case that may open first may open the day before."""
        return self.rng.randint(max(0, self.start + (first or -1)), self.start + last)

    def ago(self, least: int, most: int) -> date:
        """A working day this many working days before the job starts."""
        return self.rules.date(-self.rng.randint(least, most))

    def spin(self, text: str) -> str:
        return spin(self.rng, text)

    def morning(self) -> str:
        return f"0{self.rng.randint(7, 8)}:{self.rng.randrange(55):02}"

    def afternoon(self) -> str:
        return f"{self.rng.randint(14, 16)}:{self.rng.randrange(60):02}"

    def cite(
        self, day: int, place: str, label: str | None, box: str | None, quote: str | None
    ) -> None:
        """Record a deciding fact, which is there by the close of `day`."""
        self.evidence.append((day, Evidence(label, box, quote, by=max(0, day))))
        self.places.append(place)

    def open_account(self, terms: int | None = None) -> None:
        """Put the supplier on file, perhaps with `terms` that are out of date."""
        supplier = self.supplier
        values = {"Supplier": supplier.name, "Contact": supplier.contact, "Email": supplier.email}
        values |= {"Phone": supplier.phone, "Account": supplier.account}
        values |= {"Formerly": supplier.old_name if supplier.former else ""}
        more = {"Terms (days)": terms or supplier.terms, "Category": supplier.category}
        self.entries.append(Entry(self.ago(130, 130), SUPPLIERS, supplier.name, values | more))

    def add_past_invoices(self) -> None:
        for _ in range(self.rng.randint(1, 2)):
            dated = self.ago(85, 120)
            if self.supplier.items:
                order = self.order(dated)
                self.receive(order, order.quantity, dated)
                self.paid_before(dated, order.quantity * order.price, order)
            else:
                self.paid_before(dated, self.rng.randrange(300, 1500) * 100, note="Call-out")

    def number(self) -> str:
        return f"{self.supplier.short[:3].upper()}-{self.names.number()}"

    def paid_before(
        self,
        dated: date,
        net: int,
        order: Order | None = None,
        note: str = "",
        less: int = 0,
        due: date | None = None,
    ) -> str:
        """Book an invoice that was paid before the job starts, and give its number."""
        supplier = self.supplier
        number = f"{supplier.old_name[:3].upper()}-{self.names.number()}"
        due, billed = due or dated + timedelta(supplier.terms), with_vat(net)
        paid = min(due - timedelta((due.weekday() - 2) % 7), self.ago(2, 2))
        shared: dict[str, Any] = {"Invoice": number, "Supplier": supplier.old_name}
        row = {"Order": order.number if order else "", "Invoice date": str(dated), "Note": note}
        amounts = {"Billed": billed / 100, "Payable": (billed - less) / 100}
        settled = {"Due": str(due), "Status": PAID}
        payment = {"Run": str(paid), "Amount": (billed - less) / 100, "Account": supplier.account}
        self.entries.append(Entry(dated, REGISTER, number, shared | row | amounts | settled))
        self.entries.append(Entry(paid, PAYMENTS, number, shared | payment))
        return number

    def order(self, delivered: date, item: tuple[str, int] | None = None) -> Order:
        what, usual = item or self.rng.choice(self.supplier.items)
        order = Order(
            f"PO-4{self.names.number()}",
            what,
            self.rng.randrange(6, 30) * 20,
            round(usual * self.rng.uniform(0.9, 1.1)),
            self.rules.calendar.add(delivered, -self.rng.randint(4, 7)),
        )
        values = {"Order": order.number, "Supplier": self.supplier.name, "Item": what}
        more = {"Quantity": order.quantity, "Unit price": order.price / 100}
        placed = {"Placed": str(order.placed), "Deliver to": order.site}
        self.entries.append(Entry(order.placed, ORDERS, order.number, values | more | placed))
        return order

    def receive(
        self, order: Order, quantity: int, on: date, note: str = "", haulier: str = ""
    ) -> str:
        title = f"GRN-7{self.names.number()}"
        values = {"Receipt": title, "Order": order.number, "Date": str(on), "Note": note}
        self.entries.append(
            Entry(on, GOODS, title, values | {"Quantity": quantity, "Haulier": haulier})
        )
        return title

    def goods_move(self, order: Order, quantity: int, day: int, note: str) -> None:
        """The warehouse books a movement before work starts on `day`, and tells nobody."""
        title = self.receive(order, quantity, self.rules.date(day), self.spin(note))
        self.cite(day, f"{title} in {GOODS}", title, GOODS, None)

    def invoice_date(self, terms: int | None = None) -> date:
        """A date from which these terms end in time for the week's run."""
        due = self.rules.date(self.run) + timedelta(self.rng.randint(0, 4))
        dated = due - timedelta(terms or self.supplier.terms)
        return dated - timedelta(max(0, dated.weekday() - 4))

    def goods_invoice(
        self,
        day: int,
        dated: date | None = None,
        markup: float = 0,
        received: float = 1,
        item: tuple[str, int] | None = None,
    ) -> tuple[Invoice, Order]:
        """An order, the share of it that was received, and an invoice for the whole of it."""
        dated = dated or self.invoice_date()
        delivered = self.rules.calendar.add(dated, -1)
        order = self.order(delivered, item)
        if received:
            self.receive(order, round(order.quantity * received), delivered)
        line = (order.item, order.quantity, round(order.price * (1 + markup / 100)))
        return self.invoice(day, dated, order, line), order

    def service_invoice(self, day: int, net: int, job: str) -> Invoice:
        return self.invoice(day, self.invoice_date(), None, (job, 1, net))

    def invoice(
        self, day: int, dated: date, order: Order | None, line: tuple[str, int, int]
    ) -> Invoice:
        due = dated + timedelta(self.supplier.terms)
        invoice = Invoice(self.number(), day, dated, due, order, [line], self.supplier.account)
        self.invoices.append(invoice)
        return invoice

    def approve(
        self, invoice: Invoice, day: int | None = None, less: int = 0, earliest: int | None = None
    ) -> None:
        self.expect(invoice, APPROVED, day, less=less, earliest=earliest)

    def hold(
        self,
        invoice: Invoice,
        owner: str | None,
        day: int | None = None,
        earliest: int | None = None,
    ) -> None:
        """The invoice is held, and raised with `owner` if there is one."""
        self.expect(invoice, HELD, day, owner=owner, earliest=earliest)

    def expect(
        self,
        invoice: Invoice,
        status: str,
        day: int | None = None,
        *,
        less: int = 0,
        owner: str | None = None,
        earliest: int | None = None,
    ) -> None:
        day = invoice.day if day is None else day
        earliest = day if earliest is None else earliest
        payable = invoice.billed - less
        invoice.states.append(State(day, earliest, status, payable, invoice.due, owner))

    def supplier_writes(
        self,
        day: int,
        subject: str,
        matter: str,
        *,
        clock: str | None = None,
        files: papers.Attachments | None = None,
        sender: str | None = None,
        thread: str | None = None,
    ) -> None:
        supplier = self.supplier
        body = voice(self.rng, matter, sender=supplier.contact, to=COMPANY.people[CLERK])
        self.messages.append(
            Mail(
                at(self.rules.date(day), clock or self.morning()),
                sender or supplier.email,
                subject,
                body,
                attachments=files or {},
                thread=thread,
                sender_name=f"{supplier.contact} ({supplier.name})",
            )
        )

    def credit(self, invoice: Invoice, day: int, net: int, why: str) -> None:
        """A credit note settles a held invoice."""
        number = f"CN-9{self.names.number()}"
        why = f"Against invoice {invoice.number}: {why}"
        files = papers.credit_note(self.supplier, number, self.rules.date(day), net, why)
        matter = self.spin("{Credit attached, as discussed.|Please see the attached.|Our error.}")
        self.supplier_writes(day, f"Credit note {number}", matter, files=files)
        self.cite(day, f"credit note {number}", f"Credit note {number}", None, why)
        self.approve(invoice, day, less=with_vat(net))

    def close(self) -> None:
        """Send the invoices, and add the notices that the handbook attaches to their states."""
        holder = COMPANY.people[BUDGETS[self.supplier.centre][0]].name
        attention = f"For the attention of {holder}, {self.supplier.centre}"
        for invoice in self.invoices:
            subject, matter, files = papers.invoice_mail(
                self.rng, self.supplier, invoice, attention
            )
            clock = f"06:{self.rng.randrange(60):02}"
            self.supplier_writes(
                invoice.day, subject, matter, clock=clock, files=files, thread=invoice.number
            )
            self.evidence.append((invoice.day, Evidence(subject, by=invoice.day)))
            self._raise_holds(invoice)
            paid = invoice.pay_day(self.rules)
            if paid is not None and (amount := invoice.state(paid).payable) < invoice.billed:
                text = f"We have paid {pounds(amount)} on {invoice.number}, after deductions."
                self.notices.append(
                    Notice(self.supplier.email, invoice.day, paid + 1, invoice.names, text, amount)
                )

    def _raise_holds(self, invoice: Invoice) -> None:
        wait = self.rules.escalate_after
        for state, later in zip(invoice.states, [*invoice.states[1:], None], strict=True):
            if not state.owner:
                continue
            text = f"{invoice.number} is held. Could you look into it, {first_name(state.owner)}?"
            self.notices.append(Notice(state.owner, state.earliest, state.day, invoice.names, text))
            if later is None or later.earliest > state.day + wait:
                text = (
                    f"{invoice.number} is still held, since {written(self.rules.date(state.day))}."
                )
                days = state.earliest + wait, state.day + wait
                self.notices.append(Notice(self.rules.escalate_to, *days, invoice.names, text))

    def last_day(self, days: int) -> int:
        """The day on which the case is over, or else the job's last."""
        paid = [each.pay_day(self.rules) or self.run + WEEK for each in self.invoices]
        return min(days - 1, max(paid + [notice.day for notice in self.notices]))
