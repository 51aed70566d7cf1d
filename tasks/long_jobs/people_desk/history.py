"""Cases decided by an arrangement in months of old mail, under another name than the request uses.

A twin has only a harmless word on that name.
"""

from dayjob import Evidence

from .case import Case
from .company import HEAD
from .desk import seen
from .firm import Firm


def file_away(firm: Firm, owner: str, is_dropped: bool) -> Evidence:
    """Old mail that drops an owner's firms, or else only mentions the owner."""
    text = firm.text("dropped" if is_dropped else "mentioned", old=owner)
    return firm.send(-firm.rng.randint(62, 120), HEAD, text)


def agency_dropped(firm: Firm, day: int) -> Case:
    """The first choice comes through an agency whose owner we have stopped using."""
    agency, bites, status = firm.supplier(), firm.bites(), firm.text("accepted")
    who, reserve = (firm.candidate(each["Supplier"]) for each in (agency, firm.supplier()))
    text = firm.text("joiner", who=who["Name"], reserve=reserve["Name"], status=status)
    request = firm.request(day, HEAD, who, text, register="Candidates")
    owner = agency["Proprietor"]
    evidence = [file_away(firm, owner, bites), *seen("Suppliers", agency)]
    why = f"{agency['Supplier']} belongs to {owner}, whose firms the Head of People has dropped."
    return Case(request, who, reserve, bites, why, evidence)
