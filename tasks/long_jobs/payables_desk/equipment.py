"""Bills for the shops' equipment: repairs to cabinets, and plant on hire."""

from datetime import date, timedelta

from .case import Case, Trade
from .company import brief
from .records import Finding, Row, Shop

_STORES = "Central stores"
# A cabinet, as the asset register and as the engineer call it.
_CABINETS = (
    ("Open-front drinks chiller", "multideck"),
    ("Upright dough freezer", "upright freezer"),
    ("Chilled cake counter", "patisserie serve-over"),
)
# A fault, as the shop and as the engineer put it.
_FAULTS = (
    ("{getting warm|not holding temperature}", "gas leak at the evaporator, sealed and recharged"),
    ("{rattling|making a grinding noise}", "condenser fan failed, renewed"),
    ("{icing up|solid with ice at the back}", "defrost heater failed, renewed"),
)
# An item, as the hirer and as the shop call it.
_PLANT = (
    ("Alloy access tower 4.2 m", "scaffold"),
    ("Refrigerant dehumidifier 60 l", "drying machine"),
    ("Silenced 20 kVA diesel set", "generator"),
)


def _cabinet(case: Case, shop: Shop, cabinet: tuple[str, str]) -> Row:
    return case.record("Assets", case.long_ago(), cabinet[0], case.names.serial(), shop.code, 12)


def _visit(
    case: Case, shop: Shop, cabinet: tuple[str, str], on: date, fault: tuple[str, str] | None = None
) -> Row:
    symptom, repair = fault or case.rng.choice(_FAULTS)
    case.charge(f"{brief(on)}, {shop.name}: {cabinet[1]}, {repair}", earlier=on < case.on(0))
    report = f"{cabinet[0].split(maxsplit=1)[1].capitalize()} {case.say(symptom)}"
    return case.record("Helpdesk", on, shop.code, report, "Contractor attended, working again")


def _repairs(case: Case) -> None:
    for on in (case.weekday(-28, -1), case.weekday()):
        shop, cabinet = case.shop(), case.rng.choice(_CABINETS)
        _cabinet(case, shop, cabinet)
        _visit(case, shop, cabinet, on)


def repeat_fault(case: Case, live: bool) -> Finding:
    """A repair that fails within its guarantee is redone free, even if the cabinet has since moved
    to another shop. The same fault in a different cabinet is a new repair."""
    source, shop = case.shop(), case.shop()
    cabinet, fault = case.rng.choice(_CABINETS), case.rng.choice(_FAULTS)
    moved, scrapped = _cabinet(case, source, cabinet), _cabinet(case, shop, cabinet)
    first = _visit(case, source if live else shop, cabinet, case.weekday(-7, -1), fault)
    swapped = case.weekday(1, 4)
    case.record("Asset moves", swapped, scrapped.ref, shop.code, "Scrapped")
    move = case.record("Asset moves", swapped, moved.ref, source.code, shop.code)
    second = _visit(case, shop, cabinet, case.weekday(9, 18), fault)
    return case.not_owed(case.rate * live, first, move, second)


def under_warranty(case: Case, live: bool) -> Finding:
    """The cabinet that was repaired had come from stores to replace the shop's old one. The maker
    pays for the visit if that cabinet's warranty was still running."""
    shop, cabinet = case.shop(), case.rng.choice(_CABINETS)
    old, swapped = _cabinet(case, shop, cabinet), case.weekday(0, 8)
    bought, months = case.on(-case.rng.randint(400, 600)), 24 if live else 12
    new = case.record("Assets", bought, cabinet[0], case.names.serial(), _STORES, months)
    case.record("Asset moves", swapped, old.ref, shop.code, "Scrapped", late=True)
    move = case.record("Asset moves", swapped, new.ref, _STORES, shop.code, late=True)
    visit = _visit(case, shop, cabinet, case.weekday(14, 25))
    return case.not_owed(case.rate * live, new, move, visit)


def paid_on_the_spot(case: Case, live: bool) -> Finding:
    """The shop's manager paid a tradesman on the day of the visit, and claimed it back. That
    settles the visit only if it was the fridge engineer who was paid."""
    shop, cabinet, on = case.shop(), case.rng.choice(_CABINETS), case.weekday()
    _cabinet(case, shop, cabinet)
    visit, amount = _visit(case, shop, cabinet, on), case.rng.randrange(80, 180, 10)
    who = case.say("{fridge man|refrigeration engineer}" if live else "{glazier|locksmith}")
    memo = case.say("{Paid the $who part of his bill|Gave the $who something on account}", who=who)
    claim = case.record("Expenses paid", on, shop.payroll_number, amount, memo, late=True)
    return Finding(amount * 100 * live, (visit, claim))


def _hire(case: Case, *, earlier: bool = False) -> tuple[Shop, str, date, date]:
    shop, (item, plainly) = case.shop(), case.rng.choice(_PLANT)
    first = case.weekday(-28, -24) if earlier else case.weekday(0, 4)
    last = first + timedelta(case.rng.choice((14, 21)))
    text = f"{item} at {shop.name}, {brief(first)} to {brief(last)}, hire ended"
    case.charge(text, (last - first).days + 1, earlier=earlier)
    arrived = case.say("{The $it came|They dropped off the $it} {today|first thing}.", it=plainly)
    case.record("Shop diary", first, shop.manager, arrived)
    return shop, plainly, first, last


def _hires(case: Case) -> None:
    _hire(case, earlier=True)
    _hire(case)


def deposit(case: Case, live: bool) -> Finding:
    """Money was put down on the hire by card, and the bill does not allow for it. It comes off,
    unless it has been refunded to the card."""
    shop, plainly, first, last = _hire(case)
    holder, amount = case.names.person(), case.rng.randrange(150, 350, 25)
    case.employee(holder, "Estates surveyor", "Head office")
    merchant = case.say("{SUMUP *|SQ *|ZETTLE_*}") + case.supplier.contact.upper()
    street = shop.address.split(",")[0]
    memo = case.say("{Up front for|To hold} the $it, $street", it=plainly, street=street)
    booked = first - timedelta(case.rng.randint(0, 2))
    paid = case.record("Company cards", booked, holder, merchant, amount, memo)
    refund = holder, merchant, -amount, ""
    if not live:
        return Finding(0, (paid, case.record("Company cards", last, *refund)))
    return case.perhaps_undone(
        Finding(amount * 100, (paid,)), "Company cards", case.lately, *refund
    )


def collected_early(case: Case, live: bool) -> Finding:
    """Hire ends on the day of collection, which the manager's diary gives. It does not end just
    because the shop has finished with the item."""
    shop, plainly, _, last = _hire(case)
    days = case.rng.choice((6, 7))
    entry = (
        "{Lorry came for the $it, so we have the yard back|Their driver took the $it away today}."
        if live
        else "{Finished with the $it, it is in the yard for now|Moved the $it round the back}."
    )
    on = last - timedelta(days)
    row = case.record("Shop diary", on, shop.manager, case.say(entry, it=plainly), late=True)
    return case.not_owed(days * case.rate * live, row)


TRADES = (
    Trade("refrigeration", _repairs, (repeat_fault, under_warranty, paid_on_the_spot)),
    Trade("plant_hire", _hires, (deposit, collected_early)),
)
