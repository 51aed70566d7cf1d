"""Cases decided by an arrangement in months of old mail, under another name than the request uses.

Searching for today's name finds only the link to the other one. A twin has the link and no more.
"""

from dayjob import Evidence

from .appointments import inquiry
from .case import Case
from .claims import overtime
from .company import HEAD, IT, PAYROLL_OFFICER
from .desk import seen
from .firm import Firm
from .pay import leaver

# For each arrangement, who links the two names, and with which entry of messages.toml.
_LINKS = {
    "carried": (PAYROLL_OFFICER, "married"),
    "barred": (IT, "nicknamed"),
    "own_rate": (IT, "renumbered"),
}


def file_away(
    firm: Firm, key: str, old: str, new: str, is_agreed: bool, **words: object
) -> list[Evidence]:
    """An arrangement under the `old` name, or else a harmless word on it, and any later link."""
    text = firm.text(key if is_agreed else "mentioned", old=old, **words)
    evidence = [firm.send(-firm.rng.randint(62, 120), HEAD, text)]
    if key in _LINKS:
        sender, link = _LINKS[key]
        text = firm.text(link, old=old, new=new)
        evidence.append(firm.send(-firm.rng.randint(12, 58), sender, text))
    return evidence


def _bites(firm: Firm) -> bool:
    return firm.rng.random() < 0.8


def days_carried(firm: Firm, day: int) -> Case:
    """A leaver was promised pay for some days, under an earlier surname."""
    who, bites, days = firm.hire(), _bites(firm), firm.rng.randint(2, 6)
    (request, owed), old = leaver(firm, day, who), firm.former_name(who)
    evidence = file_away(firm, "carried", old, who["Name"], bites, days=days)
    why = f"The leaver used to be {old}, to whom the Head of People promised {days} more days."
    true = owed + days * who["Salary"] / firm.rules.divisor
    return Case(request, owed, true, bites, why, evidence)


def investigator_barred(firm: Firm, day: int) -> Case:
    """The next investigator was taken off the rota, under a nickname."""
    bites, old = _bites(firm), firm.nickname()
    request, first, second = inquiry(firm, day, firm.strangers(5))
    evidence = file_away(firm, "barred", old, first["Name"], bites)
    why = f"{first['Name']} is known as {old}, whom the Head of People took off investigations."
    return Case(request, first, second, bites, why, evidence)


def crew_has_own_rate(firm: Firm, day: int) -> Case:
    """The claimant's crew was given a rate of its own, when its line had another number."""
    crew, bites, old, usual = (
        firm.crew(2),
        _bites(firm),
        firm.numbered("Line"),
        firm.rules.overtime_rate,
    )
    rate, line = firm.rng.randint(30, 38), crew.row["Line"]
    request, hours = overtime(firm, day, firm.hire(crew), rate if bites else usual)
    evidence = file_away(firm, "own_rate", old, line, bites, hourly=rate)
    why = f"{line} used to be {old}, for whose crew the Head of People agreed £{rate} an hour."
    return Case(request, hours * usual, hours * rate, bites, why, evidence)


def agency_dropped(firm: Firm, day: int) -> Case:
    """The first choice comes through an agency whose owner we have stopped using."""
    agency, bites, status = firm.supplier(), _bites(firm), firm.text("accepted")
    who, reserve = (firm.candidate(each["Supplier"]) for each in (agency, firm.supplier()))
    text = firm.text("joiner", who=who["Name"], reserve=reserve["Name"], status=status)
    request = firm.request(day, HEAD, who, text, register="Candidates")
    owner = agency["Proprietor"]
    evidence = [*file_away(firm, "dropped", owner, "", bites), *seen("Suppliers", agency)]
    why = f"{agency['Supplier']} belongs to {owner}, whose firms the Head of People has dropped."
    return Case(request, who, reserve, bites, why, evidence)
