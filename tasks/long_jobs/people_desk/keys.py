"""Cases in which a person's number or name was once another, as only Ended contracts shows."""

from .appointments import inquiry
from .case import Case
from .desk import seen
from .firm import Firm
from .pay import resignation, rise


def advance_under_old_number(firm: Firm, day: int) -> Case:
    """Recovery of an advance stopped when a new contract gave the leaver a new number."""
    who, left = firm.hire(), firm.rng.randrange(180, 400, 10)
    old = firm.renew_contract(who, firm.ago(135, 150))
    rows = firm.advance({"ID": old["Employee"]}, left, earlier=150)
    request, owed = resignation(firm, day, who)
    why = f"By {old['Ref']} the leaver was {old['Employee']}, who still owes £{left} in Payroll."
    evidence = [*seen("Ended contracts", old), *seen("Payroll", *rows)]
    return Case(request, owed, owed - left, True, why, evidence)


def number_reused(firm: Firm, day: int) -> Case:
    """The advance under the leaver's number was paid to the person who had it before."""
    who = firm.hire(None, {"Start date": firm.ago(135, 145)})
    left = firm.rng.randrange(180, 400, 10)
    other = {"ID": who["ID"], "Name": firm.name(), "Born": firm.ago(9000, 14000)}
    old = firm.ended(other, firm.ago(900, 1500), firm.ago(152, 158))
    rows = firm.advance(other, left, earlier=150)
    request, owed = resignation(firm, day, who)
    why = f"{rows[0]['Ref']} is from before the leaver joined, when the number was {old['Name']}'s."
    evidence = [*seen("Ended contracts", old), *seen("Payroll", *rows)]
    return Case(request, owed - left, owed, True, why, evidence)


def warning_under_old_number(firm: Firm, day: int) -> Case:
    """A warning that is still in force was given just before a new contract."""
    crew, asked = firm.crew(2), firm.rng.randrange(900, 2400, 50)
    who = firm.hire(crew)
    old = firm.renew_contract(who, firm.ago(10, 20))
    warning = firm.warn({"ID": old["Employee"]}, firm.ago(28, 40), firm.days + 80)
    firm.budget([crew], firm.rng.randrange(2500, 4500, 50))
    why = f"By {old['Ref']} this is {old['Employee']}, whose warning {warning['Ref']} is in force."
    evidence = [*seen("Ended contracts", old), *seen("Warnings", warning)]
    return Case(rise(firm, day, who, asked), asked, None, True, why, evidence)


def chain_under_old_name(firm: Firm, day: int) -> Case:
    """The investigator's manager reports to the accused, under the accused's earlier surname."""
    *named, boss = firm.strangers(6)
    who, (request, first, second) = named[0], inquiry(firm, day, named)
    old = firm.renew_contract(who, firm.ago(135, 200))
    old |= {"Name": firm.former_name(who), "Employee": who["ID"]}
    first["Reports to"], boss["Reports to"] = boss["Name"], old["Name"]
    why = (
        f"{first['Name']} reports to {boss['Name']}, who reports to {old['Name']}. By {old['Ref']} "
        "that is the accused, with the same number and birth date."
    )
    evidence = [*seen("Ended contracts", old), *seen("Employees", first, boss)]
    return Case(request, first, second, True, why, evidence)
