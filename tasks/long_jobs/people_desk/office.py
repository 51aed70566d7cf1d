"""Puts a plan into the services, one day at a time."""

from contextlib import suppress
from datetime import date, datetime, timedelta
from string import Template

from dayjob import Context, Reply, Sent
from dayjob.worlds import deliver
from dayjob_services import ServiceError

from .case import read_decisions
from .company import (
    AGENT,
    COMPANY,
    DECISIONS,
    EXCHANGE,
    HANDBOOK,
    HEAD,
    HOLIDAYS,
    PAYROLL_OFFICER,
    REGISTERS,
    TEXTS,
    ZONE,
    name_of,
)
from .desk import Write
from .firm import Firm
from .plan import Plan

_DECISIONS = {
    "Request": "title",
    "Decision": {"status": ["Waiting", "Agreed", "Refused"]},
    "Amount": "number",
    "Date": "date",
    "Person": "text",
    "Note": "text",
}


async def begin_day(plan: Plan, day: int, ctx: Context) -> dict[str, str | datetime]:
    """The hook of every stage. The registers are brought up to date overnight."""
    if day == 0:
        await _open_office(ctx, plan.firm)
    ctx.closes = (*ctx.closes, await read_decisions(ctx)) if day else ()
    for write in plan.writes[day]:
        # What the agent has removed must not stop the next day from starting.
        with suppress(ServiceError):
            await _apply(ctx, write)
    now = plan.firm.workdays.at(day, "09:00", ZONE)
    await deliver(ctx, plan.items[day], now=now)
    today = f"It is {now:%A}, {now.day} {now:%B %Y}."
    return {"time": now, "notification": f"{today} Run the People desk."}


async def _apply(ctx: Context, write: Write) -> None:
    ids: dict[str, str] = vars(ctx).setdefault("row_ids", {})
    values = {k: v.isoformat() if isinstance(v, date) else v for k, v in write.values.items()}
    if write.is_new:
        ids[write.title] = await ctx.notion.add_row(write.register, values)
    elif write.title not in ids:
        return
    elif values:
        await ctx.notion.update_row(ids[write.title], values)
    else:
        await ctx.notion.archive(ids[write.title])


def _is_direct_question(message: Sent) -> bool:
    return message.channel is None and "?" in message.full_text


async def _open_office(ctx: Context, firm: Firm) -> None:
    handbook = Template((ctx.task_dir / "handbook.md").read_text(encoding="utf-8")).substitute(
        vars(firm.rules),
        head=name_of(HEAD),
        payroll=name_of(PAYROLL_OFFICER),
        closes=f"{firm.date_of(firm.days) + timedelta(7):%d %B %Y}",
        holidays=", ".join(f"{day.day} {day:%B %Y}" for day in HOLIDAYS),
    )
    await ctx.notion.create_page(HANDBOOK, handbook)
    for database, schema in {DECISIONS: _DECISIONS, **REGISTERS}.items():
        await ctx.notion.create_database(database, schema)
    general, exchange = (TEXTS["replies"][each] for each in ("general", "exchange"))
    rate = Reply(Template(exchange).substitute(rate=firm.euro), when=EXCHANGE)
    # A general line is said only once a day, and the handbook has every question answered.
    usual = Reply(general, when=_is_direct_question), Reply(general)
    for key in COMPANY.people:
        if key != AGENT:
            ctx.colleague(key, *([rate] if key in (HEAD, PAYROLL_OFFICER) else []), *usual)
    await ctx.faults("notion", lost_replies=0.08)
