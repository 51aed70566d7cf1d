"""Changes to the handbook that hold for a whole group, each said once."""

from dataclasses import dataclass
from datetime import date, timedelta

from .agreements import Agreed, announce, in_passing
from .company import DEPUTY, DIRECTOR, MANAGERS, SITES, name_of
from .desk import Desk


@dataclass(frozen=True)
class Amendment:
    """A new figure, the date at which it begins or ends, and whom it singles out."""

    figure: int
    date: date
    group: str
    said: Agreed


@dataclass(frozen=True)
class Amendments:
    overtime: Amendment
    referral: Amendment
    transfer: Amendment
    delegation: Amendment

    @classmethod
    def draw(cls, desk: Desk) -> "Amendments":
        """One seed's amendments, written into its history."""
        return cls(_overtime(desk), _referral(desk), _transfer(desk), _delegation(desk))


def _overtime(desk: Desk) -> Amendment:
    rate, since = desk.rules.overtime_rate + desk.rng.randint(2, 5), desk.date_of(-8)
    site = desk.rng.choice(SITES)
    text = desk.spin(
        "{extra hours go up to £$rate an hour|we'll pay £$rate for each hour over contract}, "
        "backdated to hours worked on or after $since. {$site stays on the old rate until their "
        "shift review.|Not at $site, where the shift premium covers it.}",
        rate=rate,
        since=since,
        site=site,
    )
    return Amendment(rate, since, site, in_passing(desk, 0, text))


def _referral(desk: Desk) -> Amendment:
    bonus = desk.rules.referral_bonus + desk.rng.choice([150, 250, 400])
    since, team = desk.date_of(0) - timedelta(150), desk.rng.choice([*MANAGERS])
    text = desk.spin(
        "{The thank-you for introducing a friend becomes|Staff who bring us a new hire will get} "
        "£$bonus, for anybody who started on or after $since. Hires "
        "into $team stay at the old sum.",
        bonus=bonus,
        since=since,
        team=team,
    )
    return Amendment(bonus, since, team, announce(desk, text))


def _transfer(desk: Desk) -> Amendment:
    divisor = desk.rng.choice([220, 228, 232])
    firm = desk.rng.choice(["Brightwell", "Harker Gauges", "Lunesdale"])
    text = desk.spin(
        "{Everybody who came over from $firm keeps|The people we took on with $firm keep} their "
        "old way of cashing in untaken days when they go, which is salary over $divisor for a day.",
        firm=firm,
        divisor=divisor,
    )
    return Amendment(divisor, desk.date_of(0), firm, announce(desk, text))


def _delegation(desk: Desk) -> Amendment:
    cap = desk.rules.rise_limit + desk.rng.choice([1500, 2000])
    until, team = (
        desk.date_of(desk.rng.randint(desk.days // 2, desk.days)),
        desk.rng.choice([*MANAGERS]),
    )
    text = desk.spin(
        "$deputy {can sign off|may approve} salary increases for me, "
        "up to £$cap each, until $until "
        "inclusive. {Anything in $team still comes to me.|Not for $team, though.}",
        deputy=name_of(DEPUTY).split()[0],
        cap=cap,
        until=until,
        team=team,
    )
    return Amendment(
        cap, until, team, in_passing(desk, -desk.rng.randint(8, 25), text, by=DIRECTOR)
    )
