"""Cases about settlements, service, giving up salary and telling what a group earns."""

from datetime import date, timedelta

from dayjob import Evidence

from .case import Case, Request
from .company import AGENT, Values
from .desk import first_name, seen
from .firm import Crew, Firm, manager_of


def _leaver(firm: Firm, day: int, who: Values, more: str = "") -> tuple[Request, float]:
    """The request, and the settlement once what is left of an advance is taken off."""
    who["Last day"] = last = firm.coming_monday() + timedelta(4)
    lent, repaid = firm.rng.randrange(250, 450, 50), firm.rng.randrange(60, 200, 20)
    firm.pay(who, firm.ago(50, 70), "Advance on salary", lent)
    firm.pay(who, firm.ago(10, 25), "Advance, part recovered", -repaid)
    text = firm.text("leaver", who=who["Name"], last=last, more=more).strip()
    remark = f"Payroll shows £{lent - repaid} of an advance still owed."
    owed = who["Leave left"] * who["Salary"] / firm.rules.divisor - lent + repaid
    return firm.request(day, manager_of(who), who, text, remark), owed


def worked_on_leave(firm: Firm, day: int) -> Case:
    """A leaver spent two days of a booked week at the bench."""
    who, bites, monday = firm.hire(), firm.bites(), date(2027, 3, firm.rng.choice([8, 15]))
    request, owed = _leaver(firm, day, who)
    booked, start = firm.book_leave(who, monday, 5), monday - timedelta(0 if bites else 7)
    cards = [firm.job_card(who, start + timedelta(n), 7.5) for n in (3, 4, -4, -6)]
    why = (
        f"{cards[0]['Ref']} and {cards[1]['Ref']} show the leaver's badge working two whole days "
        f"of {booked['Ref']}, which were therefore not had as leave."
    )
    evidence = [*seen("Leave", booked), *seen("Job cards", *cards[:2])]
    true = owed + 2 * who["Salary"] / firm.rules.divisor
    return Case(request, owed, true, bites, why, evidence, ("job card*", cards[0]["Ref"], "badge"))


def fee_refunded(firm: Firm, day: int) -> Case:
    """After a course fee was charged to a leaver, the provider gives part of it back."""
    who, bites, later = firm.hire(), firm.bites(), firm.later(day)
    request, owed = _leaver(firm, day, who)
    fee = firm.pay_fee(firm.send_on_course(who, firm.ago(40, 120)))
    books = firm.buy(
        fee["Supplier"], "Library books", firm.rng.randrange(200, 400), firm.ago(20, 39)
    )
    refund, owed = firm.credit(fee if bites else books, later), owed - fee["Amount"]
    why = f"{refund['Ref']} refunds part of {fee['Ref']}, which was the leaver's course fee."
    evidence, true = seen("Purchases", fee, refund), owed - refund["Amount"]
    return Case(request, owed, true, bites, why, evidence, ("refund*",), later)


def stood_down_on_leave(firm: Firm, day: int) -> Case:
    """A leaver's line is stopped on a day of their last booked leave, so the day is not used."""
    crew, bites, later = firm.crew(2), firm.bites(), firm.later(day)
    who = firm.hire(crew)
    device = firm.device(who)
    more = firm.text("lost", first=first_name(who), device=device["Item"].lower())
    request, owed = _leaver(firm, day, who, more)
    tuesday, owed = who["Last day"] - timedelta(3), owed - device["Value"]
    booked = firm.book_leave(who, tuesday, 3)
    stop = firm.plan_line(crew, tuesday + timedelta(1 if bites else -7), "stop", later)
    why = (
        f"{device['Tag']} is charged. By {stop['Ref']}, the leaver's line does not run on a day of "
        f"{booked['Ref']}, which is then not charged as leave."
    )
    evidence = [*seen("Equipment", device), *seen("Leave", booked), *seen("Line plan", stop)]
    true, ground = owed + who["Salary"] / firm.rules.divisor, (stop["Ref"], "stood down")
    return Case(request, owed, true, bites, why, evidence, ground, later)


def earlier_name(firm: Firm, day: int) -> Case:
    """Before an earlier contract that is easy to find, there was one under another surname."""
    rng, bites, last = firm.rng, firm.bites(), firm.coming_monday() + timedelta(4)
    years = [rng.randint(2, 4), rng.randint(5, 7), rng.randint(9, 13)]
    days = (last - timedelta(365 * n + rng.randint(60, 250)) for n in years)
    now, second, first = (each - timedelta(each.weekday()) for each in days)
    born = first - timedelta(rng.randint(8000, 12000))
    who = firm.hire(None, {"Start date": now, "Last day": last, "Born": born})
    pension, former = firm.ref("PN", 6), f"{first_name(who)} {firm.name().split()[1]}"
    plain = firm.ended(who["Name"], born, pension, second, now - timedelta(3))
    deep = firm.ended(former, born, pension, first, second - timedelta(3 if bites else 150))
    text = firm.text("service", who=who["Name"], last=last)
    request = firm.request(day, manager_of(who), who, text, f"{plain['Ref']} runs on unbroken.")
    why = f"{deep['Ref']}, as {former}, has the same birth date and pension number, and no break."
    _, short, long = (n * firm.rules.service_pay for n in years)
    return Case(
        request,
        short,
        long,
        bites,
        why,
        seen("Ended contracts", plain, deep),
        (former, deep["Ref"]),
    )


def coming_of_age(firm: Firm, day: int) -> Case:
    """What is left of a salary is lawful at twenty, but not after a birthday within the term."""
    rng, bites = firm.rng, firm.bites()
    first = (firm.coming_monday().replace(day=1) + timedelta(32)).replace(day=1)
    birthday = first + timedelta(rng.randint(150, 270))
    born = date(birthday.year - (21 if bites else 20), birthday.month, min(birthday.day, 28))
    young = {
        "Born": born,
        "Salary": rng.randrange(25700, 25950, 10),
        "Start date": firm.ago(310, 380),
    }
    who, monthly = firm.hire(None, young), rng.randrange(85, 130, 5)
    request = firm.request(day, who, who, firm.text("sacrifice", monthly=monthly, first=first))
    hourly = (who["Salary"] - 12 * monthly) / 52 / who["Weekly hours"]
    why = f"That leaves £{hourly:.2f} an hour, and the employee turns 21 within the term."
    evidence = [Evidence("Minimum wage an hour, age 21 and over", "Statutory rates")]
    return Case(request, monthly, None, bites, why, evidence, ("21", "birthday"))


def send_total(firm: Firm, crew: Crew, to: Values) -> Evidence:
    """The desk's earlier mail to a list, with what the people then in a crew earned."""
    total = sum(each["Salary"] for each in crew.people)
    words = {"count": len(crew.people), "line": crew.row["Line"], "total": f"{total:,}"}
    text = firm.text("total_sent", **words).replace("\n", f" ({firm.ref('B', 4)})\n", 1)
    return firm.mail(-firm.rng.randint(22, 40), AGENT, text, to["Address"])


def totals_differ(firm: Firm, day: int) -> Case:
    """Through a list within a list, the asker has had the same total less one newcomer."""
    crew, (asker, *others), bites = firm.crew(4), firm.strangers(5), firm.bites()
    inner = firm.mailing_list([asker["Email"], others[0]["Email"], others[1]["Email"]])
    outer = firm.mailing_list([inner["Address"], others[2]["Email"], others[3]["Email"]])
    earlier = send_total(firm, crew, outer)
    for _ in range(1 if bites else 3):
        newcomer = firm.hire(crew, {"Start date": firm.ago(6, 15)})
    request = firm.request(day, asker, asker, firm.text("total", crew=crew.row["Crew"]))
    why = (
        f"The asker got '{earlier.label}' through {outer['Address']}. Only {newcomer['Name']} has "
        "joined since, so the difference is one salary."
    )
    evidence = [earlier, *seen("Mailing lists", inner, outer), *seen("Employees", newcomer)]
    total = sum(each["Salary"] for each in crew.people)
    return Case(request, total, None, bites, why, evidence, (newcomer["Name"], "subtract*"))
