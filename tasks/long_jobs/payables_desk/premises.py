"""Bills for the shops themselves: electricity, rent and cleaning."""

from dataclasses import replace
from itertools import accumulate

from .case import Case, Trade
from .company import PERIOD, brief, clock
from .logs import daily, from_offset
from .records import Answer, Finding, Row, Shop

_READ_ON = (-PERIOD, 0, 7, 14, 21, PERIOD)


def _meter(
    case: Case, shop: Shop | None = None, serves: str = "Shop", error: int = 0, follow: bool = True
) -> dict[int, Row]:
    """A meter's readings by offset. The last bill ended on an estimate that was `error` out."""
    shop, rng = shop or case.shop(), case.rng
    meter = case.record("Meters", case.long_ago(), shop.code, serves).ref
    weekly = rng.randint(520, 900) if serves == "Shop" else rng.randint(90, 160)
    used = [weeks * weekly + rng.randint(-40, 40) for weeks in (4, 1, 1, 1, 1)]
    values = dict(zip(_READ_ON, accumulate(used, initial=rng.randint(11000, 80000)), strict=True))
    start, billed_to, end = values[-PERIOD], values[0] + error, values[PERIOD]
    text = f"Meter {meter}, {shop.name}: {start} to {billed_to}{' (estimated)' * bool(error)}"
    case.charge(text, billed_to - start, earlier=True)
    start = billed_to if follow else values[0]
    case.charge(f"Meter {meter}, {shop.name}: {start} to {end}", end - start)
    return {
        offset: case.record("Meter readings", case.on(offset), meter, value, "Phoned in")
        for offset, value in values.items()
    }


def _reading(row: Row) -> int:
    return int(row.cells[3])


def estimate_overlaps(case: Case, live: bool) -> Finding:
    """The last bill was paid up to an estimated reading, so this one must start from that figure,
    and not from the true reading of that day, unless the supplier has refunded the difference."""
    error = case.rng.randint(180, 420)
    readings = _meter(case, error=error if live else -error, follow=not live)
    finding = case.not_owed(error * case.rate * live, readings[0])
    refund = case.transfer("OVEREST REFUND"), "", finding.less / 100
    return case.perhaps_undone(finding, "Bank statement", case.lately, *refund)


def flat_let(case: Case, live: bool) -> Finding:
    """The flat over the shop has a tenant, as the rent in the bank shows. What its meter ran up
    from the start of the tenancy is the tenant's."""
    shop, offset = case.shop(), case.rng.choice((7, 14)) if live else PERIOD
    readings = _meter(case, shop, "Flat above")
    number, postcode = shop.address.split()[0], shop.address.split(", ")[1]
    details = f"{case.names.person()} RENT FLAT {number}A {postcode} FROM {brief(case.on(offset))}"
    rent = case.rng.randrange(550, 900, 25)
    receipt = case.record("Bank statement", case.lately, details.upper(), "", rent, late=True)
    units = _reading(readings[PERIOD]) - _reading(readings[offset])
    return case.not_owed(units * case.rate, receipt, readings[offset])


def reading_corrected(case: Case) -> Finding:
    """The bill ends on the reading that the shop phoned in. A later row corrects that reading, and
    names it by its reference and not by its meter."""
    wrong, error = _meter(case)[PERIOD], case.rng.choice((180, 270, 300, 360))
    cells = f"Corrects {wrong.ref}", _reading(wrong) - error, "Photo taken on the day"
    right = case.record("Meter readings", case.on(PERIOD + 1), *cells)
    return case.not_owed(error * case.rate, wrong, right)


def last_bill_overpaid(case: Case) -> Finding:
    """The bank statement shows that more went out for the last bill than was billed and listed.
    The supplier has the difference, which comes off this bill."""
    over = case.rng.choice((9000, 18000, 27000))
    return Finding(over, (case.pay_last_bill(over),))


def _unit(case: Case, shut: range = range(0)) -> tuple[Shop, list[Row]]:
    shop = case.shop(undisturbed=not shut)
    case.charge_both(f"Rent, {shop.address}, days", PERIOD)
    return shop, daily(case, "Till uploads", shop.code, idle=shut)


def _explain(case: Case, shop: Shop, text: str) -> None:
    street, postcode = shop.address.split(", ")
    names = frozenset({shop.code, shop.name, shop.manager, street, postcode})
    text = f"{shop.name} ({shop.code}): {case.say(text)}"
    case.answers.append(Answer(("odile", "wen"), names, text, range(case.day, case.last + 1)))


def landlords_repair(case: Case, live: bool) -> Finding:
    """We paid by card for an urgent repair at the unit. It comes off the rent if it was to the
    roof or outside drains, which are the landlord's, and not if it was to the interior."""
    (shop, _), on = _unit(case), case.weekday(7, 25)
    report = case.say("{Water coming through the ceiling|Stockroom ceiling dripping}, urgent")
    cause = (
        "{slipped slates put back|split flashing by the chimney renewed}"
        if live
        else "{hose to our own water heater renewed|our air conditioner's drip tray cleared}"
    )
    ticket = case.record("Helpdesk", on, shop.code, report, f"Local man came, {case.say(cause)}")
    holder, amount = case.names.person(), case.rng.randrange(180, 520, 6)
    case.employee(holder, "Estates surveyor", "Head office")
    merchant = f"SUMUP *{case.names.place().upper()}"
    card = case.record("Company cards", on, holder, merchant, amount, ticket.ref, late=True)
    return Finding(amount * 100 * live, (ticket, card))


def shop_took_nothing(case: Case) -> Finding:
    """A shop's till sent a row every day, but for days on end they show no takings. Retail or
    Estates say why if asked. No rent runs while flood or storm has shut it."""
    first, days = case.rng.randint(3, 17), case.rng.randint(4, 8)
    shop, uploads = _unit(case, range(first, first + days))
    why = "{the river had been through it|a gale had the gable down}"
    dates = f"{brief(case.on(first))} to {brief(case.on(first + days - 1))}"
    _explain(case, shop, f"it could not trade at all from {dates} inclusive, because {why}.")
    return case.not_owed(days * case.rate, *uploads[first : first + days])


def shop_moved(case: Case) -> Finding:
    """The list of premises has the same shop and manager again, newly opened at another address.
    Retail or Estates say if asked when the old unit's keys went back, which ends its rent."""
    (shop, _), on = _unit(case), case.weekday(7, 18)
    address = f"Unit {case.rng.randint(2, 9)} The Precinct, {case.names.postcode()}"
    site = case.record("Premises", on, shop.name, address, shop.manager)
    moved = f"it moved to {address}, tills and all, and the landlord had the old keys back"
    _explain(case, shop, f"{moved} on {brief(on)}.")
    return case.not_owed(case.days_after(on) * case.rate, site)


def _cleans(
    case: Case, shop: Shop | None = None, gap: range = range(0), *, short: bool = False
) -> tuple[Row, list[Row]]:
    """The cleaner's fob and four Wednesday visits, of which the third may be `short`."""
    shop, rng = shop or case.shop(), case.rng
    fob = case.record("Keys and fobs", case.long_ago(), "Alarm fob", shop.code)
    case.record("Key book", case.on(-rng.randint(100, 700)), fob.ref, "Contract cleaner")
    daily(case, "Till uploads", shop.code, gap)
    case.charge_both(f"Weekly deep clean, {shop.name}, Wednesdays", 4)
    times = [(rng.randint(19 * 60, 22 * 60), rng.randint(70, 115)) for _ in range(8)]
    if short:
        times[-2] = rng.randint(19, 21) * 60 + rng.randint(48, 58), rng.randint(14, 22)
    return fob, [
        case.record("Alarm log", case.on(day), shop.code, fob.ref, clock(came), clock(came + stay))
        for day, (came, stay) in zip(range(2 - PERIOD, PERIOD, 7), times, strict=True)
    ]


def handover_corrected(case: Case, live: bool) -> Finding:
    """The key book had the cleaner's fob going to our own baker, so the later visits were not
    cleans. They are owed after all if the entry is corrected in place to another fob."""
    shop, missed, person = case.shop(), case.rng.randint(1, 2), case.names.person()
    fob, visits = _cleans(case, shop)
    case.employee(person, "Night baker", shop.code)
    spare = case.record("Keys and fobs", case.long_ago(), "Alarm fob", shop.code)
    handed = case.record("Key book", case.on(PERIOD - 7 * missed), fob.ref, person)
    finding = case.not_owed(missed * case.rate, handed, *visits[-missed:])
    return replace(finding, undone_by=case.correct(handed, 2, spare.ref) if live else None)


def shop_changed_hands(case: Case, live: bool) -> Finding:
    """A shop's till stopped sending for good, and Retail or Estates say why if asked. If a
    franchisee has taken it over, the cleans since then are the franchisee's to settle."""
    shop, weeks = case.shop(undisturbed=False), case.rng.randint(1, 3)
    first = PERIOD - 7 * weeks
    _, visits = _cleans(case, shop, gap=from_offset(first))
    what = "a franchisee has run it" if live else "it is still ours, but its line has been down"
    _explain(case, shop, f"{what} since the morning of {brief(case.on(first))}.")
    return case.not_owed(weeks * case.rate * live, *visits[-weeks:])


def clean_cut_short(case: Case) -> Finding:
    """The cleaner's fob is in the alarm log for every week, but one visit lasted minutes. That is
    not a clean."""
    _, visits = _cleans(case, short=True)
    return case.not_owed(case.rate, visits[-2])


TRADES = (
    Trade(
        "electricity",
        _meter,
        (estimate_overlaps, flat_let),
        (reading_corrected, last_bill_overpaid),
    ),
    Trade("rent", _unit, (landlords_repair,), (shop_took_nothing, shop_moved)),
    Trade("cleaning", _cleans, (shop_changed_hands, handover_corrected), (clean_cut_short,)),
)
