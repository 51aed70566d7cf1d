"""A running account: several invoices, each worked out afresh on every day that it is open."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import date, timedelta

from .agreements import Scope, Writing
from .case import Case
from .company import (
    APPROVED,
    BUYER,
    HELD,
    ORDERS,
    PROJECTS,
    RUN_DAY,
    SITES,
    WEEK,
    with_vat,
)
from .records import Entry, Invoice, Order, State
from .trail import Trail

_INVOICE_DAYS = (0, 1, 2, 2, 3)
_PURPOSES = ("relaunch", "trial", "export range", "own-label line", "seasonal range")


@dataclass(frozen=True)
class Bill:
    """An invoice with its order."""

    invoice: Invoice
    order: Order

    @property
    def goods(self) -> int:
        return self.order.quantity * self.invoice.lines[0][2]


Adjustment = Callable[[Bill, int], int]


@dataclass
class Ledger:
    """`deductions` give pence before VAT, and `delays` days, for a bill on a day of the job."""

    case: Case
    trail: Trail
    bills: list[Bill] = field(default_factory=list)
    paid: list[Bill] = field(default_factory=list)
    deductions: list[Adjustment] = field(default_factory=list)
    delays: list[Adjustment] = field(default_factory=list)
    follow_ups: list[Callable[[], None]] = field(default_factory=list)

    @classmethod
    def open(cls, case: Case) -> "Ledger":
        """An account with three paid invoices, and five that arrive in the case's week."""
        rng = case.rng
        projects = [(f"PJ-{case.names.number()}", case.names.person()) for _ in range(2)]
        for code, lead in projects:
            name = f"{case.names.brand()} {rng.choice(_PURPOSES)}"
            values = {"Project": code, "Name": name, "Lead": lead}
            case.entries.append(Entry(case.ago(90, 125), PROJECTS, code, values))
        hauliers = [case.names.brand() + case.spin(" {Haulage|Logistics}") for _ in range(2)]
        ledger = cls(case, Trail(case, [lead for _, lead in projects], hauliers))
        for dated in sorted(case.ago(27, 42) for _ in range(3)):
            bill = ledger._bill(0, dated, dated, rng.choice(projects), rng.choice(hauliers))
            invoice = bill.invoice
            less, due = ledger._agreed(bill, dated)
            invoice.number = case.paid_before(
                dated, invoice.net, bill.order, less=with_vat(less), due=due
            )
            ledger.paid.append(bill)
        for day in (case.start + each for each in _INVOICE_DAYS):
            dated, today = case.rules.date(day - rng.randint(2, 16)), case.rules.date(day)
            bill = ledger._bill(day, dated, today, rng.choice(projects), rng.choice(hauliers))
            if rng.random() < 0.12:
                item, count, price = bill.invoice.lines[0]
                bill.invoice.lines[0] = item, count, max(price, ledger.trail.price(item))
            ledger.bills.append(bill)
            case.invoices.append(bill.invoice)
        return ledger

    def settle(self) -> None:
        """Give each invoice its states, up to the run that pays it, and add what follows."""
        rules, relents = self.case.rules, self.case.start + WEEK + 1
        for bill in self.bills:
            states = bill.invoice.states
            for day in range(bill.invoice.day, relents + 1):
                state = self._state(bill, day)
                if day == relents and state.status == HELD:
                    item, _, price = bill.invoice.lines[0]
                    scope = Scope(item, order=bill.order.number)
                    self.trail.add(Writing(rules.date(day), BUYER, "price", "agree", price, scope))
                    state = self._state(bill, day)
                if not states or replace(states[-1], day=day, earliest=day) != state:
                    working = self.trail.working(bill.invoice, rules.date(day))
                    states.append(replace(state, working=working))
                if day % WEEK == RUN_DAY and bill.invoice.pay_day(rules) == day:
                    break
        for follow_up in self.follow_ups:
            follow_up()

    def _state(self, bill: Bill, day: int) -> State:
        invoice, today = bill.invoice, self.case.rules.date(day)
        if invoice.lines[0][2] > self.trail.value("price", invoice, today, bill.order.price):
            return State(day, day, HELD, invoice.billed, invoice.due, BUYER)
        less, due = self._agreed(bill, today)
        less += sum(each(bill, day) for each in self.deductions)
        due += timedelta(sum(each(bill, day) for each in self.delays))
        return State(day, day, APPROVED, with_vat(invoice.net - less), due)

    def _agreed(self, bill: Bill, today: date) -> tuple[int, date]:
        """What comes off before VAT, and the due date, under the buyer's agreements."""
        invoice, value = bill.invoice, self.trail.value
        _, (_, _, carriage), (_, _, surcharge) = invoice.lines
        less = bill.goods * value("discount", invoice, today, 0) // 100
        less += max(0, carriage - value("carriage", invoice, today, carriage))
        less += surcharge * (100 - value("surcharge", invoice, today, 100)) // 100
        terms = value("terms", invoice, today, self.case.supplier.terms)
        return less, invoice.dated + timedelta(terms)

    def _bill(
        self, day: int, dated: date, seen: date, project: tuple[str, str], haulier: str
    ) -> Bill:
        case, rng, add = self.case, self.case.rng, self.case.rules.calendar.add
        item, usual = rng.choice(case.supplier.items)
        # Hundreds of units keep every percentage to whole pence.
        quantity, placed = rng.randint(2, 7) * 100, add(dated, -rng.randint(5, 8))
        order = Order(
            f"PO-4{case.names.number()}", item, quantity, usual, placed, rng.choice(SITES)
        )
        values = {"Order": order.number, "Supplier": case.supplier.name, "Placed": str(placed)}
        goods = {"Item": item, "Quantity": quantity, "Unit price": usual / 100}
        use = {"Deliver to": order.site, "Project": project[0]}
        case.entries.append(Entry(placed, ORDERS, order.number, values | goods | use))
        first = rng.randrange(40, quantity - 20, 20)
        drops = (add(dated, -rng.randint(2, 4)), first), (add(dated, -1), quantity - first)
        order = replace(order, lead=project[1], haulier=haulier, drops=drops)
        for on, count in drops:
            case.receive(order, count, on, haulier=haulier)
        due = dated + timedelta(case.supplier.terms)
        invoice = Invoice(case.number(), day, dated, due, order, [], case.supplier.account)
        invoice.lines += [
            (item, quantity, self.trail.value("price", invoice, seen, usual)),
            (case.spin("{Carriage|Delivery|Pallet freight}"), 1, rng.randrange(55, 160) * 100),
            (case.spin("{Energy surcharge|Energy levy}"), 1, rng.randrange(40, 190) * 100),
        ]
        return Bill(invoice, order)
