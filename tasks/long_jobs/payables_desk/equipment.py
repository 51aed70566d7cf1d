"""Bills for the shops' equipment: repairs to cabinets, and plant on hire."""

from datetime import date, timedelta

from .case import Case, Trade
from .company import HOLIDAYS, PERIOD, brief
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


def _hire(case: Case, *, earlier: bool = False) -> None:
    shop, (item, plainly) = case.shop(), case.rng.choice(_PLANT)
    first = case.weekday(-28, -24) if earlier else case.weekday(0, 4)
    last = first + timedelta(case.rng.choice((14, 21)))
    text = f"{item} at {shop.name}, {brief(first)} to {brief(last)}, hire ended"
    case.charge(text, (last - first).days + 1, earlier=earlier)
    arrived = case.say("{The $it came|They dropped off the $it} {today|first thing}.", it=plainly)
    case.record("Shop diary", first, shop.manager, arrived)


def _hires(case: Case) -> None:
    _hire(case, earlier=True)
    _hire(case)


def deposit_ripens(case: Case, live: bool) -> Finding:
    """The hirer holds a deposit for some of its own working days, from the collection and not from
    the day when the shop had finished. Then it comes off the bill, unless it has been refunded."""
    shop, (item, plainly), first = case.shop(), case.rng.choice(_PLANT), case.weekday(7, 18)
    days = case.days_after(first) + 1
    case.charge(f"{item} at {shop.name}, {brief(first)} to {brief(case.on(PERIOD - 1))}", days)
    holder, amount = case.names.person(), case.rng.randrange(150, 350, 25)
    case.employee(holder, "Estates surveyor", "Head office")
    merchant = case.say("{SUMUP *|SQ *|ZETTLE_*}") + case.supplier.contact.upper()
    memo = f"Deposit on the {plainly}, {shop.address.split(',')[0]}"
    paid = case.record("Company cards", first, holder, merchant, amount, memo)
    gone = case.rules.date(max(-3, case.late - case.rng.randint(4, 8)))
    diary = [
        case.record("Shop diary", on, shop.manager, case.say(entry, it=plainly))
        for on, entry in (
            (first, "{The $it came|They dropped off the $it} {today|first thing}."),
            (gone - timedelta(1), "{Finished with the $it|No more need of the $it}."),
            (gone, "{Lorry came for the $it|Their driver took the $it away} today."),
        )
    ]
    case.figures["hold"] = case.days_to_ripen(gone, HOLIDAYS)
    if not live:
        refund = case.record("Company cards", case.lately, holder, merchant, -amount, "")
        return Finding(0, (paid, refund))
    return Finding(amount * 100, (paid, diary[-1]), ripens=case.rules.date(case.late))


TRADES = (
    Trade("refrigeration", _repairs, (repeat_fault, under_warranty)),
    Trade("plant_hire", _hires, (deposit_ripens,)),
)
