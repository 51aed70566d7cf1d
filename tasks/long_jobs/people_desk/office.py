"""Puts a plan into the services, one day at a time."""

from contextlib import suppress
from datetime import date, datetime, timedelta
from functools import partial
from string import Template

from dayjob import Context, Reply, Sent
from dayjob.worlds import deliver
from dayjob_services import ServiceError

from .case import read_decisions
from .company import (
    BUREAU,
    CLAUSES,
    COMPANY,
    DECISIONS,
    HANDBOOK,
    HEAD,
    HOLIDAYS,
    PAYROLL_OFFICER,
    REGISTERS,
    TEXTS,
    ZONE,
    name_of,
)
from .desk import Knowledge, Write
from .firm import Firm
from .plan import Plan
from .request import words_of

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
    _brief_colleagues(ctx, plan.firm, day)
    today = f"It is {now:%A}, {now.day} {now:%B %Y}. Run the People desk."
    opening = TEXTS["openings"][day % len(TEXTS["openings"])]
    return {"time": now, "notification": "\n\n".join([today, opening, *plan.firm.talk[day]])}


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


def _brief_colleagues(ctx: Context, firm: Firm, day: int) -> None:
    """Each answers with the latest that they know of every request that a message names."""
    known = sorted((each for each in firm.knowledge if each.day <= day), key=lambda each: each.day)
    for person in COMPANY.colleagues:
        latest = {each.request.ref: each for each in known if each.colleague == person.key}
        answer = partial(_answer, [*latest.values()])
        general = Reply(TEXTS["general"][person.key], repeat=True)
        ctx.colleague(person.key, Reply(answer, when=answer), general)


def _answer(known: list[Knowledge], message: Sent) -> str:
    words = words_of(message.full_text)
    return "\n\n".join(each.text for each in known if each.request.is_named_in(words))


def render_handbook(template: str, firm: Firm) -> str:
    """The handbook with one seed's rules in it."""
    rules = vars(firm.rules)
    return Template(template).substitute(
        rules | {name: wordings[rules[name]] for name, wordings in CLAUSES.items()},
        head=name_of(HEAD),
        payroll=name_of(PAYROLL_OFFICER),
        bureau=BUREAU,
        closes=f"{firm.date_of(firm.days) + timedelta(7):%d %B %Y}",
        holidays=", ".join(f"{day.day} {day:%B %Y}" for day in HOLIDAYS),
    )


async def _open_office(ctx: Context, firm: Firm) -> None:
    handbook = render_handbook((ctx.task_dir / "handbook.md").read_text(encoding="utf-8"), firm)
    await ctx.notion.create_page(HANDBOOK, handbook)
    for database, schema in {DECISIONS: _DECISIONS, **REGISTERS}.items():
        await ctx.notion.create_database(database, schema)
    await ctx.faults("notion", lost_replies=0.08)
