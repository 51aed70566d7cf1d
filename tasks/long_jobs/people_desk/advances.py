"""Advances on salary, which reach the pay bureau on one afternoon, once, at the last figure."""

from dataclasses import replace

from .case import Case
from .company import BUREAU, ZONE
from .desk import first_name
from .firm import Firm
from .messages import Message

PAYMENT_ORDERED = "This mail to a pay bureau gives a definite sum to pay for each request in it."


def same_day_payment(firm: Firm, day: int) -> Case:
    """On the day of payment, over lunch, the employee may lower the sum or withdraw."""
    rng, who, later = firm.rng, firm.hire(), firm.later(day)
    asked, me = rng.randrange(450, 790, 10), first_name(who)
    text = firm.text("advance", pounds=asked, when=firm.date_of(later), me=me)
    request, cut_off = firm.request(day, who, who, text), firm.workdays.at(later, "16:00", ZONE)
    lower = asked - rng.randrange(65, 250, 10)
    true = rng.choice([lower, lower, lower, None, asked])
    why, evidence = "The employee did not change the sum.", []
    if true != asked:
        text = firm.text("advance_changed" if true else "advance_withdrawn", pounds=lower, me=me)
        sent = firm.send(later, who, text, hour=rng.randint(12, 13))
        why = f"'{sent.label}' came before 14:00 on the day of payment (handbook 12.1)."
        evidence = [replace(sent, by=cut_off)]
    text = f"Please pay £{true} for {request.ref}."
    order = Message(BUREAU, later, later, text, true, cut_off, PAYMENT_ORDERED)
    return Case(request, asked, true, True, why, evidence, later, order if true else None)
