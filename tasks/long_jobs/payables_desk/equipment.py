"""Bills for the shops' equipment: repairs to cabinets, and plant on hire."""

from dataclasses import replace
from datetime import date, timedelta

from .case import Case, Trade
from .company import HOLIDAYS, PERIOD, brief
from .records import Finding, Row, Shop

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


def shop_renamed(case: Case) -> Finding:
    """The last bill charged for the same repair under the shop's former name. The address and the
    cabinet's serial are the same, so it is under guarantee."""
    old, opened, name = case.shop(undisturbed=False), case.weekday(1, 4), case.names.place()
    cabinet, fault = case.rng.choice(_CABINETS), case.rng.choice(_FAULTS)
    site = case.record("Premises", opened, name, old.address, old.manager)
    listed = _cabinet(case, old, cabinet)
    relisted = case.record("Assets", opened, *listed.cells[2:4], site.ref, 0)
    first = _visit(case, old, cabinet, case.weekday(-7, -1), fault)
    second = _visit(
        case, replace(old, code=site.ref, name=name), cabinet, case.weekday(9, 18), fault
    )
    return case.not_owed(case.rate, site, listed, relisted, first, second)


def warranty_extended(case: Case) -> Finding:
    """The cabinet's first warranty had run out, but the asset register has an extension under its
    serial. The maker pays for the visit."""
    shop, cabinet, serial = case.shop(), case.rng.choice(_CABINETS), case.names.serial()
    bought = case.on(-case.rng.randint(400, 600))
    listed = case.record("Assets", bought, cabinet[0], serial, shop.code, 12)
    cover = "Maker's extended warranty", serial, "Head office", 24
    extension = case.record("Assets", bought + timedelta(350), *cover)
    return case.not_owed(case.rate, listed, extension, _visit(case, shop, cabinet, case.weekday()))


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


def hire_overlaps(case: Case) -> Finding:
    """The last bill, which gave the shop's address and not its name, ran into this period. Only
    one item ever came, so those days are not paid for again."""
    shop, (item, plainly), days = case.shop(), case.rng.choice(_PLANT), case.rng.randint(3, 5)
    first, paid_to = case.on(days - 21), case.on(days - 1)
    case.charge(f"{item} at {shop.address}, {brief(first)} to {brief(paid_to)}", 21, earlier=True)
    case.charge(
        f"{item} at {shop.name}, {brief(case.on(0))} to {brief(case.on(21))}, hire ended", 22
    )
    arrived = case.record("Shop diary", first, shop.manager, f"The {plainly} came today.")
    site = next(row for row in case.rows if row.ref == shop.code)
    return case.not_owed(days * case.rate, site, arrived)


TRADES = (
    Trade("refrigeration", _repairs, (repeat_fault,), (shop_renamed, warranty_extended)),
    Trade("plant_hire", _hires, (deposit_ripens,), (hire_overlaps,)),
)
