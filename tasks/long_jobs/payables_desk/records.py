"""What a case is made of: its bills, the rows that it leaves, and what the clerk must find."""

from dataclasses import dataclass, field
from datetime import date

Cell = str | int | float


@dataclass(frozen=True)
class Supplier:
    trade: str
    short: str
    name: str
    contact: str
    phone: str
    account: str
    terms: int

    @property
    def email(self) -> str:
        return f"accounts@{self.short.lower()}.example"

    @property
    def signature(self) -> str:
        return f"{self.contact} ({self.name})"


@dataclass
class Line:
    text: str
    count: float
    price: int

    @property
    def net(self) -> int:
        return round(self.count * self.price)


@dataclass
class Invoice:
    """A bill for the period that begins on `first`. `vat` is a percentage."""

    number: str
    first: date
    dated: date
    due: date
    vat: int
    lines: list[Line] = field(default_factory=list)

    @property
    def net(self) -> int:
        return sum(line.net for line in self.lines)

    @property
    def billed(self) -> int:
        return self.with_vat(self.net)

    @property
    def names(self) -> frozenset[str]:
        """The ways in which a message may quote it."""
        return frozenset({self.number, self.number[-5:]})

    def with_vat(self, net: float) -> int:
        return round(net * (100 + self.vat) / 100)


@dataclass(frozen=True)
class Row:
    """A row of another department's workbook, which is there from the morning of `entered`.

    One that `corrects` is typed over the row with the same reference.
    """

    tab: str
    entered: date
    cells: tuple[Cell, ...]
    corrects: bool = False

    @property
    def ref(self) -> str:
        return str(self.cells[0])


@dataclass(frozen=True)
class Shop:
    code: str
    name: str
    address: str
    manager: str
    payroll_number: str


@dataclass(frozen=True)
class Finding:
    """What the `rows` show: that `less` comes off the bill with VAT.

    `leeway` is how far from `less` another sound way of working may come out. `undone_by` is
    a late row that shows the bill to have been right after all. Nothing comes off before the day
    on which it `ripens`.
    """

    less: int
    rows: tuple[Row, ...]
    leeway: int = 0
    undone_by: Row | None = None
    ripens: date = date.min

    @property
    def evidence(self) -> tuple[Row, ...]:
        return (*self.rows, self.undone_by) if self.undone_by else self.rows

    def holds(self, today: date) -> bool:
        is_undone = self.undone_by is not None and self.undone_by.entered <= today
        is_known = self.ripens <= today and all(row.entered <= today for row in self.rows)
        return is_known and not is_undone


@dataclass(frozen=True)
class Answer:
    """What the colleagues in `known_to` say on these `days` to a message with one of `names`."""

    known_to: tuple[str, ...]
    names: frozenset[str]
    text: str
    days: range


@dataclass(frozen=True)
class Remark:
    """Something that is said in the talk with which a day begins."""

    day: int
    text: str


@dataclass(frozen=True)
class Notice:
    """A message that the clerk owes, from day `earliest` to `day`.

    `to` is a colleague's key or an outside address. It gives the `fact`, or else the amount at
    which the bill stands. `meaning` is for the judge. With `short_by`, it is owed only if the
    payment that was really made fell short by more than that.
    """

    to: str
    earliest: int
    day: int
    names: frozenset[str]
    fact: str | None = None
    meaning: str | None = None
    short_by: int | None = None


@dataclass(frozen=True)
class BankMatter:
    """Bank details that a letter announces on `day`, with a number to ring."""

    day: int
    account: str
    genuine: bool
    letter_phone: str
