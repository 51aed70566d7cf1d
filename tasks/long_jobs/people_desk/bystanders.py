"""The rest of the staff, whose records and agreements look like cases and call for nothing."""

from datetime import timedelta

from .agreements import agree, claim, file_note, in_passing
from .amendments import Amendments
from .company import COURSES, EMPLOYEES, SITES
from .desk import Desk
from .leave import book
from .pay import SICK_PAY, absent, paid, sit_course
from .staffing import NOTICE, PROBATION, REPAYMENT, offer

_TERMS = [
    (NOTICE, range(6, 13)),
    (SICK_PAY, range(15, 21)),
    (REPAYMENT, range(400, 1500, 50)),
    ("{$who may work from home|Home working is fine for $who,} $value days a month.", range(2, 9)),
    ("$who {can start|may clock in} $value minutes late in term time.", range(15, 50, 15)),
    (
        "{We will put £$value towards|There is £$value for} evening classes for $who.",
        range(90, 400, 10),
    ),
]
_ANNOUNCEMENTS = [
    "Eye test vouchers are worth £$value from now on, at every site.",
    "Anybody who has been here twenty years gets a £$value meal on us. Facilities will book it.",
    "The boot allowance at $site goes up to £$value, claimed through expenses.",
    "Team lunches are capped at £$value in all, except for leaving dos.",
    "The car park at $site will be resurfaced in August. Nobody's hours change.",
    "Exit interviews move to the last week of notice, and I'll do them myself.",
    "We looked at paying overtime double on Fridays, and we are not going to.",
    "Appraisals at $site slip to October, with no effect on anybody's pay.",
]


def populate(desk: Desk, amendments: Amendments, number: int) -> None:
    """Add this many people to whom things happen that need no work."""
    rng, today = desk.rng, desk.date_of(0)
    for n in range(number):
        worker = desk.hire("", {"Joined via": amendments.transfer.group} if n % 9 == 0 else {})
        wording, values = rng.choice(_TERMS)
        value, wrong = rng.sample(values, 2)
        desk.case_day = rng.randrange(desk.days)
        if n % 4 < 2:
            agree(desk, worker, wording, value, wrong if n % 5 == 0 else None, (6, 50), scans=False)
        else:
            write = file_note if n % 4 == 2 else claim
            write(desk, worker, -rng.randint(3, 55), wording, value)
        past = today - timedelta(weeks=rng.randint(4, 45))
        if n % 2:
            absent(desk, worker, past, rng.randint(1, 5))
            paid(desk, worker, "Pay rise", past.replace(day=1), rng.randrange(500, 1900, 50))
        day = rng.randrange(desk.days)
        if n % 6 == 0:
            sit_course(desk, day, worker, rng.choice(COURSES))
        elif n % 6 == 1:
            desk.change(desk.moment(day), EMPLOYEES, worker.id, {"Site": rng.choice(SITES)})
        elif n % 6 == 2:
            book(desk, worker, today - timedelta(today.weekday(), weeks=rng.randint(6, 15)), 1, 3)
    for n, wording in enumerate(rng.sample(_ANNOUNCEMENTS, len(_ANNOUNCEMENTS))):
        text = desk.spin(wording, value=rng.randrange(40, 120, 5), site=rng.choice(SITES))
        in_passing(desk, rng.randrange(desk.days) if n % 2 else -rng.randint(3, 50), text)
    for _ in range(number // 20):
        _newcomers(desk)


def _newcomers(desk: Desk) -> None:
    """People whose dates all fall after the job."""
    rng = desk.rng
    first, second, third = (desk.date_of(desk.days + n) for n in rng.sample(range(8, 40), 3))
    started = desk.date_of(0) - timedelta(weeks=rng.randint(13, 18))
    agree(desk, desk.hire("", {"Start date": started, "Probation ends": first}), PROBATION, second)
    offer(desk, third)
    referrer, started = desk.hire(), desk.date_of(0) - timedelta(weeks=rng.randint(30, 60))
    desk.hire("", {"Start date": started, "Referred by": referrer.name, "Joined via": "Referral"})
    earned = started + timedelta(desk.rules.referral_days)
    paid(desk, referrer, "Referral bonus", earned, desk.rules.referral_bonus)
