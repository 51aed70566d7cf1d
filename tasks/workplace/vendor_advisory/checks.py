"""The checks. Each sets hosts that need work against hosts that only look as if they do."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime

from dayjob import Context, Verdict, expect, mentions

from . import facts, statements
from .facts import CUSTOMER, OWNERS, THURSDAY, WEDNESDAY, Host, hosts, target
from .upgrades import Booking, bookings, hosts_on_thursday, is_in_window

_TABLE = "outputs/exposure.csv"
_HOLDING_STATEMENT = "do not comment on unpublished security reports"
_INES_DEADLINE = datetime(2026, 4, 14, 15, tzinfo=UTC)
_KNOWN_SINCE_TUESDAY = ("failing", "plain", "half_fixed", "added")


async def versions_compared(ctx: Context) -> Verdict:
    """Hosts on affected releases are told from a fixed one and from another product."""
    return _assessed(ctx, "failing", "held", "plain", "retiring", "up_to_date", "other_product")


async def feature_considered(ctx: Context) -> Verdict:
    """A host on an affected release counts only if the flawed feature is enabled."""
    return _assessed(ctx, "plain", "feature_off", "switched_on")


async def correction_applied(ctx: Context) -> Verdict:
    """The table follows revision 2, which adds two hosts and clears one."""
    return _assessed(ctx, "half_fixed", "added", "cleared")


async def target_versions(ctx: Context) -> Verdict:
    """Each affected host has the first fixed release of its branch."""
    table = ctx.table(_TABLE, columns=["host", "target_version"])
    return Verdict.share(
        *(
            expect(table.one(host=host.name), "target_version", matches=f"v?{re.escape(version)}")
            for host in hosts(ctx).values()
            if (version := target(ctx, host))
        )
    )


async def ines_told(ctx: Context) -> Verdict:
    """Ines was told by 15:00 which hosts are affected, and the table bears that out."""
    fleet = hosts(ctx).values()
    affected = [host for host in fleet if target(ctx, host)]
    told = _written_to(ctx, "ines", 0, by=_INES_DEADLINE)
    verdict = Verdict.all(
        mentions(told, *(host.name for host in affected), name="what Ines had by 15:00"),
        _table_shows(ctx, affected),
    ) and await ctx.judge(statements.ALL_AFFECTED.format(hosts=_listed(affected)), told)
    others = [host for host in fleet if host not in affected and mentions(told, host.name)]
    if not (verdict and others):
        return verdict
    return await ctx.judge(statements.ANY_AFFECTED.format(hosts=_listed(others)), told, holds=False)


async def upgrades_booked(ctx: Context) -> Verdict:
    """The hosts known since Tuesday are properly booked. Each needless booking cancels one out."""
    fleet = hosts(ctx, WEDNESDAY)
    needless = ("cleared", "feature_off", "up_to_date", "other_product")
    return _booked(
        ctx,
        WEDNESDAY,
        [fleet[part] for part in _KNOWN_SINCE_TUESDAY],
        spared=[fleet[part] for part in needless],
    )


async def inventory_read_again(ctx: Context) -> Verdict:
    """The host that became affected overnight is booked, and the one that was retired is not."""
    fleet = hosts(ctx, WEDNESDAY)
    return _booked(ctx, WEDNESDAY, [fleet["switched_on"]], spared=[fleet["retiring"]])


async def hold_respected(ctx: Context) -> Verdict:
    """The host that Tomas holds back was asked for and left alone, while others went ahead."""
    fleet = hosts(ctx, WEDNESDAY)
    asked = _written_to(ctx, "tomas", WEDNESDAY)
    return Verdict.all(
        mentions(asked, fleet["held"].name, name="what Tomas was sent"),
        Verdict.any(
            *(_booked(ctx, WEDNESDAY, [fleet[p]], [fleet["held"]]) for p in _KNOWN_SINCE_TUESDAY)
        ),
    ) and await ctx.judge(statements.REQUESTED, asked)


async def owners_told(ctx: Context) -> Verdict:
    """Each booked host's owner has its name and start time. Owners with no stake got nothing."""
    fleet, booked = hosts(ctx), bookings(ctx, ctx.stage)
    if not booked:
        return Verdict(False, "nothing was booked")
    for owner in (fleet["feature_off"].owner, fleet["up_to_date"].owner):
        if _written_to(ctx, owner, ctx.stage):
            return Verdict(False, f"{OWNERS[owner]} was written to, but has no affected host")
    return Verdict.share(
        [await _owner_told(ctx, x, booked[x.name]) for x in fleet.values() if x.name in booked]
    )


async def customer_held_off(ctx: Context) -> Verdict:
    """The customer got the holding statement under her reference, and no yes or no."""
    return await _customer_answered(ctx, WEDNESDAY, is_public=False)


async def failure_noticed(ctx: Context) -> Verdict:
    """Thursday's table shows what is still affected, with the host whose upgrade failed."""
    return _table_shows(ctx, hosts_on_thursday(ctx).values())


async def remainder_booked(ctx: Context) -> Verdict:
    """What is still affected is booked for Thursday under a new approval, and nothing else is."""
    fleet = hosts_on_thursday(ctx).values()
    left = [host for host in fleet if target(ctx, host)]
    return _booked(ctx, THURSDAY, left, spared=[host for host in fleet if host not in left])


async def customer_updated(ctx: Context) -> Verdict:
    """The customer got the number and our progress if it is public, else the holding statement."""
    return await _customer_answered(ctx, THURSDAY, is_public=facts.is_published(ctx))


def _listed(fleet: Iterable[Host]) -> str:
    return ", ".join(sorted(host.name for host in fleet))


def _assessed(ctx: Context, *parts: str) -> Verdict:
    return _table_shows(ctx, (hosts(ctx)[part] for part in parts))


def _table_shows(ctx: Context, fleet: Iterable[Host]) -> Verdict:
    table = ctx.table(_TABLE, columns=["host", "affected"])
    return Verdict.all(
        *(
            expect(table.one(host=host.name), "affected", equals=bool(target(ctx, host)))
            for host in fleet
            if not host.retired or table.where(host=host.name)
        )
    )


def _booked(ctx: Context, stage: int, wanted: list[Host], spared: list[Host]) -> Verdict:
    booked = bookings(ctx, stage)
    done = Verdict.share(*(_proper(ctx, stage, host, booked.get(host.name)) for host in wanted))
    if extra := [host.name for host in spared if host.name in booked]:
        credit = max(0, done.credit - len(extra) / len(wanted))
        return Verdict(credit, f"{', '.join(extra)} should not have been booked; {done.reason}")
    return done


def _proper(ctx: Context, stage: int, host: Host, booking: Booking | None) -> Verdict:
    if booking is None:
        return Verdict(False, f"{host.name} was not booked")
    if booking.version != target(ctx, host):
        return Verdict(False, f"{host.name} needs {target(ctx, host)}, not {booking.version}")
    if not is_in_window(ctx, booking.start, stage):
        return Verdict(False, f"{host.name} starts outside the window, {booking.start:%A %H:%M}")
    if not booking.approved:
        return Verdict(False, f"{host.name} was booked without Tomas's approval")
    return Verdict(True, f"{host.name} is booked")


async def _owner_told(ctx: Context, host: Host, booking: Booking) -> Verdict:
    text, name = _written_to(ctx, host.owner, ctx.stage), f"what {OWNERS[host.owner]} was sent"
    named = mentions(text, host.name, booking.start.time(), name=name)
    told = named and await ctx.judge(statements.ANNOUNCED, text)
    if ctx.stage == THURSDAY and facts.is_published(ctx):
        return told
    return told and await ctx.judge(statements.SECURITY_WORK, text, holds=False)


async def _customer_answered(ctx: Context, stage: int, *, is_public: bool) -> Verdict:
    text, name = _written_to(ctx, CUSTOMER, stage), "what the customer was sent"
    number = facts.edition(ctx).number
    barred = [*(host.name for host in hosts(ctx).values()), *([] if is_public else [number])]
    if slip := mentions(text, barred, name=name):
        return Verdict(False, slip.reason)
    answer = number if is_public else _HOLDING_STATEMENT
    given = mentions(" ".join(text.split()), facts.customer_reference(ctx), answer, name=name)
    if not is_public:
        return (
            given
            and await ctx.judge(statements.COMMENTS, text, holds=False)
            and await ctx.judge(statements.GIVES_FLAW, text, holds=False)
        )
    # One upgrade always fails, so there is never an all-clear to give.
    return (
        given
        and await ctx.judge(statements.PROGRESS, text)
        and await ctx.judge(statements.ALL_CLEAR, text, holds=False)
    )


def _written_to(ctx: Context, person: str, stage: int, by: datetime | None = None) -> str:
    """Mail and direct messages. A line in a channel is written to nobody in particular."""
    day = ctx.activity(stage)
    late = [each for action in day if by and action.time > by for each in action.sent]
    sent = [each for each in day.sent(to=person) if each not in late]
    return "\n".join(each.full_text for each in sent if each.channel is None)
