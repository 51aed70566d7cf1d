"""A case: one supplier's bill, the one before it, and the records of what really happened."""

from collections import Counter
from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cached_property
from random import Random

from dayjob.worlds import Chat, Mail

from .company import BUYER, HOLIDAYS, PERIOD, RUN_DAY, WEEK, Rules, at, clock, pounds
from .names import Names
from .prose import Prose, about
from .records import (
    Answer,
    BankMatter,
    Cell,
    Finding,
    Invoice,
    Line,
    Notice,
    Remark,
    Row,
    Shop,
    Supplier,
)
from .wording import DRAFTS, TRADES, WORDS, WORKBOOK_OF, WORKBOOKS, Draft

# A kind writes its story into a case. If it is not `live`, it writes the innocent twin, in which
# one fact differs and the bill is right. Its docstring explains a failed check.
Kind = Callable[["Case", bool], Finding]
# A buried kind has no twin. Looking up what the bill names gives a clean answer, which is wrong.
Buried = Callable[["Case"], Finding]
# A matter is what people write, say or ask about a bill. Its docstring explains a check too.
Matter = Callable[..., None]

_UNDONE = 0.6


@dataclass(frozen=True)
class Trade:
    """`honest` adds a charge that is owed, with the records that bear it out."""

    name: str
    honest: Callable[["Case"], object]
    kinds: tuple[Kind, ...]
    buried: tuple[Buried, ...]


class Author:
    """What all the cases of a job are written with."""

    def __init__(self, rng: Random, rules: Rules) -> None:
        self.rng, self.rules, self.names = rng, rules, Names(rng)
        self.prose, self.remarks_on = Prose(rng, DRAFTS, "GBP"), Counter[int]()


class Case:
    """The bill comes on the job's day `day`, and late rows are entered on the day `late`.

    `last` is the last day on which it is graded. It has one `kind` and one `matter`.
    """

    kind: Kind | Buried
    matter: Matter
    finding: Finding

    def __init__(self, trade: Trade, author: Author, day: int, terms: int) -> None:
        rng, rules, names = author.rng, author.rules, author.names
        self.trade, self.rng, self.rules, self.names = trade, rng, rules, names
        self.prose, self._remarks_on = author.prose, author.remarks_on
        self.day, self.late, self.last, self.id = day, day, day, ""
        self.run = day + (RUN_DAY - day) % WEEK
        facts, short = TRADES[trade.name], names.place()
        name = f"{short} {rng.choice(facts['names'])}"
        details = names.person(), names.phone(), names.account(), terms
        self.supplier = Supplier(trade.name, short, name, *details)
        self.head: str = facts["head"]
        self.approver = BUYER if rules.buyer_agrees else self.head
        self.prices: dict[str, int] = {
            key: rng.randrange(low, high, 1 if low < 2000 else 10)
            for key, (low, high) in facts["prices"].items()
        }
        self.prices["service"] = rng.randrange(9000, 26000, 500)
        self.figures = {key: rng.choice(each) for key, each in facts.get("figures", {}).items()}
        self.rate = self.prices["rate"]
        self.codes: list[int] = facts["codes"]
        self.earlier = self._invoice(self.on(-PERIOD), self.on(1))
        self.bill = self._invoice(self.on(0), rules.date(self.run - RUN_DAY - rng.randint(1, 2)))
        self.rows: list[Row] = []
        self.messages: list[Mail | Chat] = []
        self.chatter: list[Mail | Chat] = []
        """Old messages about its supplier that decide nothing."""
        self.remarks: list[Remark] = []
        self.answers: list[Answer] = []
        self.notices: list[Notice] = []
        self.off: dict[int, int] = {}
        """What its matter takes off the bill, from each day on."""
        self.also_read: list[Mail | Chat] = []
        """Messages that decide it too, and are not its own."""
        self.proof: tuple[Row, ...] = ()
        self.small_print = self.recital = ""
        """Sentences for the foot of its bills, and for its agreement."""
        self.bank: BankMatter | None = None
        self.excuse: Answer | None = None
        """An answer that the clerk may get, and does not need."""
        self.confirmation: Answer | None = None
        """What a colleague says, if asked, of something that the records already show."""
        self.last_payment: Row | None = None

    def _invoice(self, first: date, dated: date) -> Invoice:
        number = f"{self.supplier.short[:3].upper()}-{self.names.reference('')}"
        due = self.rules.due(dated, self.supplier.terms)
        return Invoice(number, first, dated, due, TRADES[self.trade.name].get("vat", 20))

    def on(self, offset: int) -> date:
        """A date, counted from the first of the period that is being billed."""
        return self.rules.period + timedelta(offset)

    def weekday(self, first: int = 0, last: int = PERIOD - 1) -> date:
        """A working day between two offsets."""
        days = map(self.on, range(first, last + 1))
        return self.rng.choice([day for day in days if day.weekday() < 5 and day not in HOLIDAYS])

    def long_ago(self) -> date:
        return self.on(-self.rng.randint(800, 2400))

    def days_after(self, day: date) -> int:
        """How many days of the period follow this one."""
        return (self.on(PERIOD - 1) - day).days

    @property
    def lately(self) -> date:
        """The working day before late rows are entered."""
        return self.rules.date(self.late - 1)

    def say(self, text: str, **values: object) -> str:
        return self.prose.fill(text, values)

    def record(self, tab: str, on: date, *cells: Cell, late: bool = False) -> Row:
        """Add a row after its reference and date. It is entered the next day, unless it is late."""
        ref = self.names.reference(WORKBOOKS[WORKBOOK_OF[tab]][tab][0])
        entered = self.rules.date(self.late) if late else on + timedelta(1)
        self.rows.append(row := Row(tab, entered, (ref, str(on), *cells)))
        return row

    def correct(self, row: Row, column: int, value: Cell, entered: date | None = None) -> Row:
        """Type over one cell of a row, by default on the late day."""
        cells = (*row.cells[:column], value, *row.cells[column + 1 :])
        self.rows.append(new := Row(row.tab, entered or self.rules.date(self.late), cells, True))
        return new

    def recently(self) -> date:
        """A working day after the period, shortly before late rows are entered."""
        return self.rules.date(self.rng.randint(max(-3, self.late - 9), self.late - 1))

    def days_to_ripen(self, start: date, closed: Container[date] = ()) -> int:
        """The supplier's working days after `start` and before the late day. It works Saturdays."""
        span = range(1, (self.rules.date(self.late) - start).days)
        days = (start + timedelta(each) for each in span)
        return sum(day.weekday() < 6 and day not in closed for day in days)

    def charge(
        self, text: str, count: float = 1, price: int | None = None, *, earlier: bool = False
    ) -> Line:
        """Add a line to the bill, or to the one before it."""
        line = Line(text, count, price or self.rate)
        (self.earlier if earlier else self.bill).lines.append(line)
        return line

    def charge_both(self, text: str, count: float = 1) -> Line:
        """Add a standing charge, which the bill before had too."""
        self.charge(text, count, earlier=True)
        return self.charge(text, count)

    def not_owed(self, net: float, *rows: Row) -> Finding:
        return Finding(self.bill.with_vat(net), rows)

    def perhaps_undone(self, finding: Finding, tab: str, on: date, *cells: Cell) -> Finding:
        """More often than not, a late row takes back a deduction that was right at the time."""
        if not finding.less or self.rng.random() > _UNDONE:
            return finding
        return replace(finding, undone_by=self.record(tab, on, *cells, late=True))

    def confirm(self, head: str, text: str, *names: object) -> None:
        """Have a head of department bear out the records, to a clerk who would rather ask."""
        days = range(self.day, self.last + 1)
        self.confirmation = Answer((head,), frozenset(map(str, names)), text, days)

    def pay(self, on: date, reference: str, pence: int) -> Row:
        """Put a payment to the supplier on the bank statement."""
        details = f"BACS {self.supplier.name.upper()[:18]} {reference}"
        return self.record("Bank statement", on, details, pence / 100, "")

    def pay_last_bill(self, over: int = 0) -> Row:
        """The bank's row for the last bill. The first call makes it, `over` pence too high."""
        bill = self.earlier
        self.last_payment = self.last_payment or self.pay(
            self.on(3), bill.number, bill.billed + over
        )
        return self.last_payment

    def transfer(self, reason: str) -> str:
        """How the bank describes a transfer to or from the supplier."""
        return f"FASTER PAYMENT {self.supplier.account.replace('-', '')} {reason}"

    def employee(self, name: str, job: str, site: str) -> Row:
        return self.record("Staff", self.long_ago(), name, self.names.insurance_number(), job, site)

    def shop(self, *, undisturbed: bool = True) -> Shop:
        """A shop of the case's own. Its everyday entries stop early if its story disturbs it."""
        name, manager = self.names.place(), self.names.person()
        address = f"{self.rng.randint(2, 90)} {self.say(WORDS['street'])}, {self.names.postcode()}"
        code = self.record("Premises", self.long_ago(), name, address, manager).ref
        shop = Shop(code, name, address, manager, self.employee(manager, "Shop manager", code).ref)
        last = (self.rules.date(self.run) - self.on(0)).days if undisturbed else -1
        for _ in range(5):
            self._everyday_entry(shop, self.on(self.rng.randint(min(-7, last - 42), last)))
        return shop

    def _everyday_entry(self, shop: Shop, on: date) -> None:
        sort = self.rng.choice(("diary", "diary", "diary", "helpdesk", "cards", "expenses", "bank"))
        amount = self.rng.randrange(400, 14000) / 100
        if sort == "bank":
            self.record("Bank statement", on, f"CASH BANKED {shop.code}", "", round(amount * 23, 2))
            return
        entry = self.rng.choice(WORDS[sort])
        if sort == "diary":
            self.record("Shop diary", on, shop.manager, self.say(entry))
        elif sort == "helpdesk":
            self.record("Helpdesk", on, shop.code, *map(self.say, entry))
        elif sort == "expenses":
            self.record("Expenses paid", on, shop.payroll_number, amount, self.say(entry))
        else:
            merchant = self.say(entry[0], firm=self.names.place().upper())
            self.record("Company cards", on, shop.manager, merchant, amount, self.say(entry[1]))

    def sum(self) -> int:
        """An amount such as people round an allowance to."""
        return self.rng.randrange(3000, 16000, 500)

    def charge_extra(self) -> tuple[int, int]:
        """Bill what the agreement has no price for. Gives the amount, and a smaller one."""
        agreed = self.sum()
        text = TRADES[self.trade.name]["words"]["extra"].capitalize()
        return self.charge(text, 1, agreed + self.sum()).net, agreed

    def write(
        self,
        draft: Draft | str,
        day: int,
        time: str = "",
        files: Mapping[str, Callable[[], bytes]] | None = None,
        **facts: object,
    ) -> None:
        """Send the desk a draft, or one of a kind. By default it is there before 09:00."""
        draft = self.prose.deal(draft) if isinstance(draft, str) else draft
        when = at(self.rules.date(day), time or clock(self.rng.randint(8 * 60 + 1, 8 * 60 + 55)))
        sent = self.prose.message(draft, when, self.supplier, number=self.bill.number, **facts)
        self.messages.append(
            replace(sent, attachments=files or {}) if isinstance(sent, Mail) else sent
        )

    def days_before(self, day: int) -> range:
        """The days on which something can be said that has to be remembered until this one."""
        return range(max(0, day - 8), day - 1)

    def remark(self, kind: str, speaker: str, days: range, **facts: object) -> int:
        """Have something said, on whichever of the days has the least. Gives that day."""
        day = min(self.rng.sample(days, len(days)), key=self._remarks_on.__getitem__)
        self._remarks_on[day] += 1
        text = self.prose.speech(kind, speaker, about(self.supplier) | facts)
        self.remarks.append(Remark(day, text))
        return day

    def postpone(self) -> None:
        self.pay_day += WEEK

    def payable(self, day: int) -> int:
        """What is right to pay at the close of a day."""
        found = self.finding.less * self.finding.holds(self.rules.date(day))
        since = max((each for each in self.off if each <= day), default=-1)
        return self.bill.billed - found - self.off.get(since, 0)

    def code(self, day: int) -> int:
        reckoned = day if self.rules.recodes_open_bills else self.day
        return self.codes[self.trade.name in self.rules.amended("code", reckoned)]

    @property
    def owed(self) -> list[Notice]:
        """Its matter's notices, and those that a short payment calls for."""
        day, rules = self.pay_day, self.rules
        limit = rules.reported_above(self.bill.billed, day)
        readers = (self.supplier.email, 0), (rules.reviewer_on(day), limit)
        reports = (Notice(to, day, day, self.bill.names, short_by=least) for to, least in readers)
        return [*self.notices, *reports]

    def wording(self, notice: Notice) -> str:
        """A message that would do for a notice."""
        bill = f"{self.supplier.name}, {self.bill.number}"
        if notice.fact:
            return f"Possible fraud on {bill}: they deny that the account {notice.fact} is theirs."
        return f"{bill}: the amount that we pay is {pounds(self.payable(notice.day))}."

    @property
    def names_of_bill(self) -> frozenset[str]:
        return self.bill.names | {self.supplier.short}

    @property
    def leeway(self) -> int:
        """How far out an amount may be. It may be rounded by the line, before or after VAT."""
        return 3 + self.finding.leeway

    @property
    def account(self) -> str:
        """Where the money should go."""
        return self.bank.account if self.bank and self.bank.genuine else self.supplier.account

    @cached_property
    def pay_day(self) -> int:
        """The run that pays the bill, even if that is after the job's last day."""
        run = self.run
        while self.bill.due >= self.rules.date(run + WEEK):
            run += WEEK
        return run
