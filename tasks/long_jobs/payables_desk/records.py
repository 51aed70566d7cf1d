"""What a case is made of: its papers, what happens in the books, and what the clerk owes."""

from dataclasses import dataclass, field
from datetime import date
from typing import Any

from .company import APPROVED, RUN_DAY, SITES, WEEK, Rules, with_vat


@dataclass(frozen=True)
class Order:
    number: str
    item: str
    quantity: int
    price: int
    placed: date
    site: str = SITES[0]
    lead: str = ""
    haulier: str = ""
    drops: tuple[tuple[date, int], ...] = ()


@dataclass(frozen=True)
class State:
    """How an invoice stands from the close of `day`. It is accepted from `earliest`."""

    day: int
    earliest: int
    status: str
    payable: int
    due: date
    owner: str | None = None
    working: str = field(default="", compare=False)


@dataclass
class Invoice:
    number: str
    day: int
    dated: date
    due: date
    order: Order | None
    lines: list[tuple[str, int, int]]
    account: str
    states: list[State] = field(default_factory=list)

    @property
    def net(self) -> int:
        return sum(quantity * price for _, quantity, price in self.lines)

    @property
    def billed(self) -> int:
        return with_vat(self.net)

    @property
    def names(self) -> frozenset[str]:
        """The ways in which a message may quote it."""
        return frozenset({self.number, self.number[-5:]})

    def state(self, day: int) -> State:
        return [each for each in self.states if each.day <= day][-1]

    def pay_day(self, rules: Rules) -> int | None:
        """The run that pays it, even if that is after the job's last day."""
        last = self.states[-1]
        run = self.day + (RUN_DAY - self.day) % WEEK
        while run < last.day or last.status == APPROVED:
            state = self.state(run)
            if state.status == APPROVED and state.due < rules.date(run + WEEK):
                return run
            run += WEEK
        return None


@dataclass(frozen=True)
class Notice:
    """A message that the clerk owes, from day `earliest` to `day`.

    `to` is a colleague's key or an outside address. `meaning` is for the judge.
    """

    to: str
    earliest: int
    day: int
    names: frozenset[str]
    text: str
    amount: int | None = None
    meaning: str | None = None


@dataclass(frozen=True)
class Entry:
    """A row that others add to a database, or change there, before work starts on `on`."""

    on: date
    database: str
    title: str
    values: dict[str, Any]


@dataclass(frozen=True)
class Comment:
    on: date
    database: str
    title: str
    by: str
    text: str


@dataclass(frozen=True)
class BankMatter:
    """Bank details that turn up on `day`, and must be settled by telephone by `deadline`."""

    day: int
    deadline: int
    account: str
    genuine: bool
    letter_phone: str | None = None
