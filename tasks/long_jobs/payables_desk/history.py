"""Months of old mail and chat, in which an allowance lies under another name for its supplier."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime

from dayjob.worlds import Chat, Mail

from .case import Case
from .company import PERIOD, at, clock
from .records import Supplier
from .wording import TRADES

_LIVE = 0.8
_RENAMED = 0.4
_STRANGERS = 240


def _moment(case: Case, first: int, last: int) -> datetime:
    return at(case.weekday(first, last), clock(case.rng.randint(8 * 60, 17 * 60)))


def _old_message(case: Case, kind: str, firm: Supplier, amount: int, offset: int) -> Mail | Chat:
    facts = {"amount": amount, "wrong": amount + 2000, "period": case.on(offset)}
    return case.prose.message(case.prose.deal(kind), _moment(case, -110, -50), firm, **facts)


def _bury(case: Case, alias: str) -> str:
    """Leave an allowance under the alias. The twin's was refused, or is for a later bill."""
    firm, amount = replace(case.supplier, name=alias, contact=case.names.person()), case.sum()
    twin = case.rng.choice((("deal", PERIOD), ("no_deal", 0)))
    kind, offset = ("deal", 0) if case.rng.random() < _LIVE else twin
    case.messages.append(_old_message(case, kind, firm, amount, offset))
    case.chatter.append(_old_message(case, "news", firm, case.sum(), 0))
    case.off[case.day] = amount * ((kind, offset) == ("deal", 0))
    return alias


def _link(case: Case, kind: str, firm: Supplier, alias: str) -> Mail | Chat:
    return case.prose.message(case.prose.deal(kind), _moment(case, -45, -8), firm, alias=alias)


def _other_name(case: Case, trade: str) -> str:
    return f"{case.names.place()} {case.rng.choice(TRADES[trade]['names'])}"


def _group_name(case: Case) -> str:
    return case.names.place() + case.say(" {Holdings|Group|Industries}")


def former_name(case: Case) -> None:
    """The foot of the bill gives the supplier's former name. An allowance that it gave for this
    period under that name comes off."""
    alias = _bury(case, _other_name(case, case.trade.name))
    case.small_print = case.say(case.prose.deal("renamed").text, alias=alias)


def parent_company(case: Case) -> None:
    """The agreement names the supplier's parent. An allowance that the parent gave for this period
    comes off."""
    alias = _bury(case, _group_name(case))
    case.recital = case.say(case.prose.deal("owned").text, alias=alias)


def predecessor(case: Case) -> None:
    """The supplier wrote that it had taken over another firm, with its promises. An allowance that
    that firm gave for this period comes off."""
    alias = _bury(case, _other_name(case, case.trade.name))
    case.messages.append(_link(case, "taken_over", case.supplier, alias))


def nickname(case: Case) -> None:
    """A chat that names the supplier shows what colleagues call it. An allowance that is recorded
    for this period under that nickname comes off."""
    alias = _bury(case, case.names.nickname())
    case.messages.append(_link(case, "nicknamed", case.supplier, alias))


def harmless_names(case: Case) -> None:
    """Other suppliers have other names too, so that having one does not point to an allowance."""
    if case.matter.__module__ == __name__ or case.rng.random() > _RENAMED:
        return
    alias, sort = _other_name(case, case.trade.name), case.rng.randrange(3)
    if sort == 0:
        case.small_print = case.say(case.prose.deal("renamed").text, alias=alias)
    elif sort == 1:
        alias = _group_name(case)
        case.recital = case.say(case.prose.deal("owned").text, alias=alias)
    else:
        case.chatter.append(_link(case, "taken_over", case.supplier, alias))
    firm = replace(case.supplier, name=alias, contact=case.names.person())
    case.chatter.append(_old_message(case, "news", firm, case.sum(), 0))


def old_traffic(cases: list[Case]) -> Iterator[Mail | Chat]:
    """The like about other desks' suppliers, and harmless messages under our suppliers' names."""
    case, rng = cases[0], cases[0].rng
    for _ in range(_STRANGERS):
        trade = rng.choice(list(TRADES))
        name, contact = _other_name(case, trade), case.names.person()
        name = _group_name(case) if rng.random() < 0.15 else name
        firm = replace(
            case.supplier, trade=trade, short=name.split()[0], name=name, contact=contact
        )
        if link := rng.choice(("", "", "", "", "taken_over", "nicknamed")):
            alias = case.names.nickname() if link == "nicknamed" else _other_name(case, trade)
            yield _link(case, link, firm, alias)
            firm = replace(firm, name=alias)
        for kind in (rng.choice(("deal", "deal", "no_deal")), "news"):
            yield _old_message(case, kind, firm, case.sum(), rng.choice((-PERIOD, 0, 0, PERIOD)))
    for each in cases:
        yield from each.chatter
        yield _old_message(each, "news", each.supplier, each.sum(), 0)
