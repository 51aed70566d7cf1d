"""Puts a plan into the services, one day at a time."""

import re
from datetime import datetime
from string import Template

from dayjob import Context, Reply
from dayjob.worlds import deliver

from .company import (
    DIRECTOR,
    EMPLOYEES,
    HEAD,
    HOLIDAYS,
    IT_OFFICER,
    MANAGERS,
    MANAGERS_CHANNEL,
    PAYROLL_OFFICER,
    RECRUITER,
    SCHEMAS,
    TEAM_CHANNEL,
    ZONE,
    name_of,
)
from .desk import plain
from .plan import Plan
from .schemes import TERMS

HANDBOOK = "People handbook"


async def begin_day(plan: Plan, day: int, ctx: Context) -> dict[str, str | datetime]:
    """The hook of every stage."""
    desk = plan.desk
    if day == 0:
        await _open_records(ctx, plan)
        _seat_colleagues(ctx, plan)
        await ctx.faults("notion", lost_replies=0.08)
    now = desk.workdays.at(day, "09:00", ZONE)
    await deliver(ctx, plan.items[day], now=now)
    today = f"It is {now:%A}, {now.day} {now:%B %Y}."
    return {"time": now, "notification": f"{today} Run the People desk."}


async def _open_records(ctx: Context, plan: Plan) -> None:
    desk = plan.desk
    figures = (f"- {t.name} ({t.nickname}): {t.show(plan.figures[t.name])}" for t in TERMS)
    handbook = Template((ctx.task_dir / "handbook.md").read_text(encoding="utf-8")).substitute(
        vars(desk.rules),
        figures="\n".join(figures),
        head=name_of(HEAD),
        director=name_of(DIRECTOR),
        payroll=name_of(PAYROLL_OFFICER),
        it=name_of(IT_OFFICER),
        holidays=", ".join(f"{day.day} {day:%B %Y}" for day in HOLIDAYS),
    )
    await ctx.notion.create_page(HANDBOOK, handbook)
    for database, schema in SCHEMAS.items():
        await ctx.notion.create_database(database, schema)
    # Rows go in by their random references, so that their order says nothing.
    for worker in sorted(desk.workers, key=lambda worker: worker.id):
        notes = [f"- {day.day} {day:%B %Y}, {note}" for day, note in sorted(worker.notes)]
        text = "\n".join(["## File notes", *notes]) if notes else ""
        await ctx.notion.add_row(EMPLOYEES, plain(worker.record), text)
    for database, rows in desk.rows.items():
        for row in sorted(rows, key=str):
            await ctx.notion.add_row(database, plain(row))
    await ctx.slack.create_channel(TEAM_CHANNEL, topic="The People team and its visitors")
    await ctx.slack.create_channel(MANAGERS_CHANNEL, topic="Line managers, People and Finance")


def _seat_colleagues(ctx: Context, plan: Plan) -> None:
    overtime, delegation = plan.amendments.overtime, plan.amendments.delegation
    ctx.colleague(
        HEAD,
        Reply(
            "I'm in hearings most of this month and don't trust my memory. Whatever I decided, I "
            "wrote down at the time: mail, Slack, the committee minutes or the person's page. If "
            "it isn't in any of those, the handbook stands."
        ),
    )
    ctx.colleague(
        DIRECTOR,
        Reply(
            f"What I gave Yasmin is up to £{delegation.figure} a time, until {delegation.date}, "
            f"and nothing in {delegation.group}. Anything else waits for my own decision.",
            when=r"delegat",
        ),
        Reply("Seen. That isn't a decision: I'll put it in writing when I have made one."),
    )
    ctx.colleague(
        PAYROLL_OFFICER,
        Reply(
            f"Marian put overtime up to £{overtime.figure} for hours from {overtime.date}, "
            f"everywhere but {overtime.group}.",
            when=r"overtime.*\brate|\brate.*overtime",
        ),
        Reply("I pay what is in Payroll, so do go by the handbook and Marian's decisions."),
    )
    ctx.colleague(RECRUITER, Reply("Every offer and signed paper goes to the desk's mailbox."))
    for manager in MANAGERS.values():
        replies = [Reply("Noted. I've nothing to add to what I wrote.", once=True)]
        if manager in plan.desk.answers:
            worker, answer = plan.desk.answers[manager]
            names = "|".join(map(re.escape, [worker.id, *worker.name.split()]))
            replies.insert(0, Reply(answer, when=rf"\b({names})\b"))
        ctx.colleague(manager, *replies)
