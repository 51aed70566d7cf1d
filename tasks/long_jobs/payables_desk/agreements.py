"""The handbook's rules of precedence: which of an account's many writings governs an invoice."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from typing import Literal

from .company import BUYER
from .records import Invoice, Order

Point = Literal["price", "terms", "discount", "carriage", "surcharge"]
Act = Literal["agree", "float", "confirm", "refuse", "withdraw", "correct", "keep"]


@dataclass(frozen=True)
class Scope:
    """What a writing covers. Its dates are the order's for a price, and otherwise the invoice's."""

    item: str | None = None
    site: str | None = None
    first: date | None = None
    last: date | None = None
    order: str | None = None
    lead: str | None = None
    haulier: str | None = None
    least: int | None = None
    under: int | None = None
    within: int | None = None

    def covers(self, order: Order, on: date) -> bool:
        return (
            self.item in (None, order.item)
            and self.site in (None, order.site)
            and self.order in (None, order.number)
            and self.lead in (None, order.lead)
            and self.haulier in (None, order.haulier)
            and (self.least is None or order.quantity >= self.least)
            and (self.under is None or order.quantity < self.under)
            and (self.within is None or (order.drops[-1][0] - order.placed).days <= self.within)
            and (self.first or on) <= on <= (self.last or on)
        )


@dataclass(frozen=True, eq=False)
class Writing:
    """One statement on one point. `by` is `None` for the supplier.

    A trail has at most one a day on each point, so `about` can name an earlier one by its date.
    The figure of one that has a `base` is given only as a difference from that one's.
    """

    on: date
    by: str | None
    point: Point
    act: Act
    value: int
    scope: Scope
    about: "Writing | None" = None
    base: "Writing | None" = None


@dataclass(frozen=True)
class Mandate:
    """Maren lets a colleague agree one point with one supplier, for a time."""

    to: str
    point: Point
    first: date
    last: date

    def binds(self, writing: Writing) -> bool:
        lent = (writing.by, writing.point) == (self.to, self.point)
        allowed = writing.by == BUYER or (lent and self.first <= writing.on <= self.last)
        return writing.act == "agree" and allowed


def governing(
    trail: Iterable[Writing], mandate: Mandate, point: Point, invoice: Invoice, today: date
) -> Writing | None:
    """The latest binding writing that covers the invoice. `trail` is in order of date."""
    assert invoice.order
    standing: dict[date, Writing] = {}
    for writing in trail:
        if writing.point != point or writing.on > today:
            continue
        if mandate.binds(writing) or writing.act == "confirm":
            standing[writing.on] = writing
        elif writing.about and writing.act == "withdraw":
            del standing[writing.about.on]
        elif writing.about and writing.act == "correct":
            standing[writing.about.on] = writing
    on = invoice.order.placed if point == "price" else invoice.dated
    covering = [each for each in standing.values() if each.scope.covers(invoice.order, on)]
    return covering[-1] if covering else None
