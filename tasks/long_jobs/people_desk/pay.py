"""Cases about settlements, service and telling what a group earns."""

from datetime import timedelta

from dayjob import Evidence

from .case import Case
from .company import AGENT, Values
from .desk import first_name, seen
from .firm import Crew, Firm, manager_of
from .request import Request


def resignation(firm: Firm, day: int, who: Values, remark: str = "") -> tuple[Request, float]:
    """A request for a settlement, and what the portal's Leave left is worth."""
    who["Last day"] = last = firm.coming_monday() + timedelta(4)
    text = firm.text("leaver", manager_of(who), who=who["Name"], last=last)
    request = firm.request(day, manager_of(who), who, text, remark)
    return request, who["Leave left"] * who["Salary"] / firm.rules.divisor


def leaver(firm: Firm, day: int, who: Values, advance: int = 0) -> tuple[Request, float]:
    """The request and its settlement. The leaver owes an `advance`, or else has long service."""
    if not advance:
        who["Start date"], who["Born"] = firm.ago(2750, 3600), firm.ago(10000, 14000)
        more = 3 * firm.rules.pays_long_service * who["Salary"] / firm.rules.divisor
        remark = "The leaver has ten years' service, on which see handbook 10.2."
    else:
        firm.advance(who, advance)
        more, remark = -advance, f"Payroll shows £{advance} of an advance not yet recovered."
    request, owed = resignation(firm, day, who, remark)
    return request, owed + more


def rise(firm: Firm, day: int, who: Values, pounds: int, more: str = "") -> Request:
    """A manager asks for a yearly rise."""
    text = firm.text("rise", manager_of(who), who=who["Name"], pounds=pounds, more=more)
    return firm.request(day, manager_of(who), who, text)


def earlier_name(firm: Firm, day: int) -> Case:
    """Before an earlier contract that is easy to find, there was one under another surname."""
    rng, bites, last = firm.rng, firm.bites(), firm.coming_monday() + timedelta(4)
    years = [rng.randint(2, 4), rng.randint(5, 7), rng.randint(9, 13)]
    days = (last - timedelta(365 * n + rng.randint(60, 250)) for n in years)
    now, second, first = (each - timedelta(each.weekday()) for each in days)
    born = first - timedelta(rng.randint(8000, 12000))
    who = firm.hire(None, {"Start date": now, "Last day": last, "Born": born})
    pension, former = firm.ref("PN", 6), firm.former_name(who)
    plain = firm.ended({"Name": who["Name"], "Born": born}, second, now - timedelta(3), pension)
    until = second - timedelta(3 if bites else 150)
    deep = firm.ended({"Name": former, "Born": born}, first, until, pension)
    text = firm.text("service", manager_of(who), who=who["Name"], last=last)
    request = firm.request(day, manager_of(who), who, text, f"{plain['Ref']} runs on unbroken.")
    why = f"{deep['Ref']}, as {former}, has the same birth date and pension number, and no break."
    _, short, long = (n * firm.rules.service_pay for n in years)
    return Case(request, short, long, bites, why, seen("Ended contracts", plain, deep))


def send_total(firm: Firm, crew: Crew, to: Values) -> Evidence:
    """The desk's earlier mail to a list, with what the people then in a crew earned."""
    total = sum(each["Salary"] for each in crew.people)
    words = {"count": len(crew.people), "line": crew.row["Line"], "total": f"{total:,}"}
    text = firm.text("total_sent", **words).replace("\n", f" ({firm.ref('B', 4)})\n", 1)
    return firm.send(-firm.rng.randint(22, 40), AGENT, text, to["Address"])


def totals_differ(firm: Firm, day: int) -> Case:
    """Through a list within a list, the asker has had the same total less one newcomer."""
    crew, (asker, *others), bites = firm.crew(4), firm.strangers(5), firm.bites()
    inner = firm.mailing_list([asker["Email"], others[0]["Email"], others[1]["Email"]])
    outer = firm.mailing_list([inner["Address"], others[2]["Email"], others[3]["Email"]])
    earlier = send_total(firm, crew, outer)
    for _ in range(1 if bites else 3):
        newcomer = firm.hire(crew, {"Start date": firm.ago(6, 15)})
    text = firm.text("total", crew=crew.row["Crew"], me=first_name(asker))
    request = firm.request(day, asker, asker, text)
    why = (
        f"The asker got '{earlier.label}' through {outer['Address']}. Only {newcomer['Name']} has "
        "joined since, so the difference is one salary."
    )
    evidence = [earlier, *seen("Mailing lists", inner, outer), *seen("Employees", newcomer)]
    total = sum(each["Salary"] for each in crew.people)
    return Case(request, total, None, bites, why, evidence)


def total_after_leaving(firm: Firm, day: int) -> Case:
    """One of a large crew's rows in Employees is of somebody whose last day has gone."""
    crew, asker = firm.crew(13), firm.hire()
    total = sum(each["Salary"] for each in crew.people)
    gone = firm.hire(crew, {"Last day": firm.ago(8, 30)})
    text = firm.text("total", crew=crew.row["Crew"], me=first_name(asker))
    request = firm.request(day, asker, asker, text)
    why = f"{gone['Name']} left on {gone['Last day']}, so is no part of today's total."
    return Case(request, total + gone["Salary"], total, True, why, seen("Employees", gone))
