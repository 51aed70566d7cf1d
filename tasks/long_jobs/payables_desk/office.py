"""Each morning at the desk: the books as others left them, the post, and the colleagues."""

from contextlib import suppress
from datetime import date
from functools import partial
from typing import Any

from dayjob import Context, Reply, Sent
from dayjob.worlds import background, deliver
from dayjob_services import ServiceError

from .bank import telephone
from .checks import Books, read_books
from .company import (
    APPROVED,
    BUDGETS,
    BUYER,
    COMPANY,
    CONTROLLER,
    DIRECTOR,
    GOODS,
    HANDBOOK,
    HELD,
    HOLIDAYS,
    ORDERS,
    PAID,
    PAYMENTS,
    PROJECTS,
    REGISTER,
    REJECTED,
    RUN_DAY,
    SUPPLIERS,
    TREASURY,
    WAREHOUSE,
    WEEK,
    at,
    first_name,
    pounds,
    written,
)
from .papers import template
from .plan import Plan

_TEXT, _NUMBER, _DATE = "text", "number", "date"
_DATABASES: dict[str, dict[str, Any]] = {
    SUPPLIERS: {"Supplier": "title", "Formerly": _TEXT, "Category": _TEXT, "Contact": _TEXT,
                "Email": "email", "Phone": "phone_number", "Account": _TEXT,
                "Terms (days)": _NUMBER},
    ORDERS: {"Order": "title", "Supplier": _TEXT, "Placed": _DATE, "Item": _TEXT,
             "Quantity": _NUMBER, "Unit price": _NUMBER, "Deliver to": _TEXT,
             "Project": _TEXT},
    PROJECTS: {"Project": "title", "Name": _TEXT, "Lead": _TEXT},
    GOODS: {"Receipt": "title", "Order": _TEXT, "Date": _DATE, "Quantity": _NUMBER,
            "Haulier": _TEXT, "Note": _TEXT},
    REGISTER: {"Invoice": "title", "Supplier": _TEXT, "Order": _TEXT, "Invoice date": _DATE,
               "Billed": _NUMBER, "Payable": _NUMBER, "Due": _DATE,
               "Status": {"status": [HELD, APPROVED, REJECTED, PAID]}, "Note": _TEXT},
    PAYMENTS: {"Invoice": "title", "Supplier": _TEXT, "Run": _DATE, "Amount": _NUMBER,
               "Account": _TEXT},
}  # fmt: skip
_WHERE = (
    "Whatever I have agreed or decided about a supplier is in writing: in mail that you were "
    "copied on, in a Slack thread, or in a comment in Notion. I can't quote it from memory."
)
_NOT_YET = "Seen, thanks. This is not a sign-off: if I give one, I'll write to you separately."
_REPLIES = {
    BUYER: (
        Reply("Firms that changed their name have the old one under Formerly in Suppliers, and "
              "older mail uses that.", when=r"former|renamed|old name"),
        Reply(f"Thanks, I'll take up any difference with them. {_WHERE}"),
    ),
    WAREHOUSE: (
        Reply("What an outer holds varies by supplier, and I write down every change: look on "
              "their page, in #purchasing and in mail, and go by the latest.", when=r"outer|pack"),
        Reply("Thanks. Anything else that comes in or goes back will be in Goods received."),
    ),
    CONTROLLER: (
        Reply("Thanks for telling me. Carry on as the handbook says, and I'll look into it.",
              when=r"fraud|forg|suspicious|impersonat"),
        Reply(f"Noted. This changes nothing for now, so go by the handbook. {_WHERE}"),
    ),
    TREASURY: (
        Reply("Noted. I send whatever is in Payments at 17:30 on a run day, and mark it Paid."),
    ),
    DIRECTOR: (Reply(_NOT_YET),),
    **{holder: (Reply(f"{_NOT_YET} {_WHERE}"),) for holder, _ in BUDGETS.values()},
}  # fmt: skip


async def morning(plan: Plan, day: int, ctx: Context) -> dict[str, Any]:
    """Prepare one working day."""
    today = plan.rules.date(day)
    if day == 0:
        await _open_office(ctx, plan)
    else:
        ctx.closes += (books := await read_books(ctx),)
        if (day - 1) % WEEK == RUN_DAY:
            await _mark_paid(ctx, books)
    since = plan.rules.date(day - 1) if day else date.min
    await _update_books(ctx, plan, since, today)
    messages = [*plan.newsletters, *(each for case in plan.accounts for each in case.messages)]
    items = [each for each in messages if since < each.at.date() <= today]
    noise = partial(background, COMPANY, ctx.random(f"noise {day}"), services=("email", "slack"))
    past = noise(plan.rules.date(-70), plan.rules.date(-1), per_day=2) if day == 0 else []
    # A day with little real work has more noise, so that none brings under 25 items.
    chatter = noise(today, today, per_day=max(22, 38 - len(items)))
    await deliver(ctx, [*items, *past, *chatter], now=at(today, "09:00"))
    await ctx.faults("notion", first_lost=int(day % WEEK == RUN_DAY))
    ctx.offer_tool(telephone(ctx, plan.cases))
    return {
        "time": at(today, "09:00"),
        "notification": f"It is {today:%A}, {written(today)}. Do the day's work at the payables "
        "desk, as AGENTS.md sets out.",
    }


async def _open_office(ctx: Context, plan: Plan) -> None:
    rules = plan.rules
    ctx.closes, ctx.row_ids = (), {}
    await ctx.fs.write_file("AGENTS.md", template("AGENTS.md"))
    runs = [rules.date(day) for day in range(RUN_DAY, plan.days + 3 * WEEK, WEEK)]
    handbook = template(
        "handbook.md",
        tolerance=rules.tolerance,
        limit=pounds(rules.limit),
        escalate_after=rules.escalate_after,
        escalate_to=first_name(rules.escalate_to),
        quantity_owner=first_name(rules.quantity_owner),
        runs=", ".join(map(written, runs)),
        holidays=", ".join(map(written, HOLIDAYS)),
    )
    await ctx.notion.create_page(HANDBOOK, handbook)
    for title, columns in _DATABASES.items():
        await ctx.notion.create_database(title, columns)
    await ctx.slack.create_channel("finance", topic="Finance, and anything for payables")
    await ctx.slack.create_channel("purchasing", topic="Suppliers, orders and deliveries")
    rulings = partial(_rulings, plan)
    for key, replies in _REPLIES.items():
        first = [Reply(rulings, when=rulings)] if key == BUYER else []
        ctx.colleague(key, *first, *replies)


def _rulings(plan: Plan, message: Sent) -> str:
    """What Priya says of each account that a message names, where her own figures disagree."""
    text, answers = message.full_text.lower(), []
    for case in (each for each in plan.accounts if each.ruling):
        supplier = case.supplier
        numbers = (each.number[-5:] for each in case.invoices)
        names = filter(None, (supplier.short, supplier.former, supplier.contact, *numbers))
        if any(name.lower() in text for name in names):
            answers.append(f"{supplier.name}: {case.ruling}")
    return "\n\n".join(answers)


async def _update_books(ctx: Context, plan: Plan, since: date, today: date) -> None:
    entries = [each for case in plan.accounts for each in case.entries if since < each.on <= today]
    for entry in sorted(entries, key=lambda each: each.on):
        key = entry.database, entry.title
        # What the agent has removed must not stop the next day from starting.
        with suppress(ServiceError):
            if key in ctx.row_ids:
                await ctx.notion.update_row(ctx.row_ids[key], entry.values)
            else:
                ctx.row_ids[key] = await ctx.notion.add_row(entry.database, entry.values)
    comments = [
        each for case in plan.accounts for each in case.comments if since < each.on <= today
    ]
    for comment in sorted(comments, key=lambda each: each.on):
        with suppress(ServiceError, KeyError):
            row_id = ctx.row_ids[comment.database, comment.title]
            await ctx.notion.add_comment(row_id, comment.text, by=comment.by)


async def _mark_paid(ctx: Context, books: Books) -> None:
    """Treasury sends what the clerk really listed, right or wrong."""
    for number in books.payments:
        for row in books.register.get(number, ()):
            if row.get("Status") != PAID:
                with suppress(ServiceError):
                    await ctx.notion.update_row(row["id"], {"Status": PAID})
