"""Bills for the shops themselves: electricity, rent and cleaning."""

from datetime import date, timedelta
from itertools import accumulate

from .case import Case, Trade
from .company import PERIOD, brief, clock
from .records import Finding, Row, Shop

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


def misread(case: Case, live: bool) -> Finding:
    """A reading was entered again from a photograph. That lowers the bill if it is the closing
    reading, and changes nothing if it is one in between."""
    wrong = _meter(case)[PERIOD if live else 14]
    units, on = case.rng.choice((90, 180, 270)), date.fromisoformat(str(wrong.cells[1]))
    row = case.record(
        "Meter readings", on, wrong.cells[2], _reading(wrong) - units, "Photo", late=True
    )
    return case.not_owed(units * case.rate * live, wrong, row)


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


def neighbours_meter(case: Case, live: bool) -> Finding:
    """An electrician has traced what a newly billed meter feeds. Its units are not ours if that is
    another occupier's premises."""
    shop, start, units = case.shop(), case.rng.randint(2000, 9000), case.rng.randint(300, 900)
    meter = case.record("Meters", case.long_ago(), shop.code, "Cellar, left-hand board").ref
    for offset, value in ((0, start), (PERIOD, start + units)):
        case.record("Meter readings", case.on(offset), meter, value, "Phoned in")
    line = case.charge(f"Meter {meter}, {shop.name}: {start} to {start + units}", units)
    feeds = "{the barber's|the nail bar|the bookmaker's} next door" if live else "our cold room"
    outcome = f"Our electrician reset it. Left one feeds {case.say(feeds)} and nothing else"
    report = case.say("{Breaker tripped|Buzzing from a board} downstairs")
    ticket = case.record("Helpdesk", case.lately, shop.code, report, outcome, late=True)
    return case.not_owed(line.net * live, ticket)


def _unit(case: Case, *, undisturbed: bool = True) -> Shop:
    shop = case.shop(undisturbed=undisturbed)
    case.charge_both(f"Rent, {shop.address}, days", PERIOD)
    return shop


def landlords_repair(case: Case, live: bool) -> Finding:
    """We paid by card for an urgent repair at the unit. It comes off the rent if it was to the
    roof or outside drains, which are the landlord's, and not if it was to the interior."""
    shop, on = _unit(case), case.weekday(7, 25)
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


def unfit_for_trade(case: Case, live: bool) -> Finding:
    """The manager's diary shows the shop shut for some whole days. No rent runs for them if flood
    or storm was the cause, and it does run if the cause was our own."""
    shop, shut, days = _unit(case, undisturbed=False), case.weekday(1, 16), case.rng.randint(3, 8)
    why = (
        "{The river came over in the night, a foot of it in the shop|Last night's gale brought "
        "the gable down into the shop}. {Could not open|Not safe to open}, sent everyone home."
        if live
        else "{Our shopfitters have the floor up|New counters going in}, so did not open today."
    )
    again = case.say("{First day back, doors open at seven|Trading again from this morning}.")
    closed = case.record("Shop diary", shut, shop.manager, case.say(why))
    opened = case.record("Shop diary", shut + timedelta(days), shop.manager, again)
    return case.not_owed(days * case.rate * live, closed, opened)


def keys_returned(case: Case, live: bool) -> Finding:
    """Rent ends on the day that the landlord has the unit's keys back. The loan of one spare key
    ends nothing."""
    shop, on = _unit(case, undisturbed=False), case.weekday(9, 21)
    what = "All door keys, full set" if live else "Spare key, side gate"
    keys = case.record("Keys and fobs", case.long_ago(), what, shop.code)
    case.record("Key book", case.on(-case.rng.randint(200, 700)), keys.ref, shop.manager)
    to = f"{case.supplier.contact} (landlord), {'for good' if live else 'to read a meter'}"
    handed = case.record("Key book", on, keys.ref, to, late=True)
    return case.not_owed(case.days_after(on) * case.rate * live, keys, handed)


def _cleans(
    case: Case, shop: Shop | None = None, last: tuple[int, int] | None = None
) -> tuple[Row, list[Row]]:
    """The cleaner's fob and four Wednesday visits. `last` is the last one's start and length."""
    shop, rng = shop or case.shop(), case.rng
    fob = case.record("Keys and fobs", case.long_ago(), "Alarm fob", shop.code)
    case.record("Key book", case.on(-rng.randint(100, 700)), fob.ref, "Contract cleaner")
    case.charge_both(f"Weekly deep clean, {shop.name}, Wednesdays", 4)
    times = [(rng.randint(19 * 60, 22 * 60), rng.randint(70, 115)) for _ in range(8)]
    times[-1] = last or times[-1]
    return fob, [
        case.record("Alarm log", case.on(day), shop.code, fob.ref, clock(came), clock(came + stay))
        for day, (came, stay) in zip(range(2 - PERIOD, PERIOD, 7), times, strict=True)
    ]


def short_visit(case: Case, live: bool) -> Finding:
    """A visit of under an hour is not a clean. One that runs past midnight is, and so is one
    that the cleaner came back to finish."""
    last = (20 * 60 + 52, case.rng.randint(12, 30)) if live else (23 * 60 + 20, 95)
    fob, visits = _cleans(case, last=last)
    finding = case.not_owed(case.rate * live, visits[-1])
    again = visits[-1].cells[2], fob.ref, "21:48", "23:11"
    return case.perhaps_undone(finding, "Alarm log", case.on(23), *again)


def fob_changed_hands(case: Case, live: bool) -> Finding:
    """The cleaner's fob was handed on. If it went to one of our own staff, the later entries in
    the alarm log are theirs, and the cleaner did not come."""
    shop, missed, person = case.shop(), case.rng.randint(1, 2), case.names.person()
    fob, visits = _cleans(case, shop)
    if live:
        case.employee(person, "Night baker", shop.code)
    to, on = person if live else f"{person} (new contract cleaner)", case.on(PERIOD - 7 * missed)
    handed = case.record("Key book", on, fob.ref, to, late=True)
    return case.not_owed(missed * case.rate * live, handed, *visits[-missed:])


def franchised(case: Case, live: bool) -> Finding:
    """The sales ledger shows from when a franchisee has run the shop. Cleans after that are for
    the franchisee to settle."""
    shop, weeks = case.shop(undisturbed=False), case.rng.randint(1, 3) * live
    _cleans(case, shop)
    since = brief(case.on(PERIOD - 7 * weeks))
    details = f"Franchise fee, first quarter, trading from {since} at {shop.address}"
    customer, fee = f"{case.names.place()} Bakers Ltd", case.rng.randrange(2400, 4200, 50)
    row = case.record("Sales ledger", case.lately, customer, fee, details, late=True)
    return case.not_owed(weeks * case.rate, row)


TRADES = (
    Trade("electricity", _meter, (estimate_overlaps, misread, flat_let, neighbours_meter)),
    Trade("rent", _unit, (landlords_repair, unfit_for_trade, keys_returned)),
    Trade("cleaning", _cleans, (short_visit, fob_changed_hands, franchised)),
)
