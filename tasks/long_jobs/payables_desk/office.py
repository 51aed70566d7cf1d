"""Each morning at the desk: the books as others left them, the post, and the colleagues."""

from collections import defaultdict
from contextlib import suppress
from datetime import date
from functools import partial
from typing import Any

from dayjob import Context, Reply, Sent, mentions
from dayjob.worlds import Chat, Mail, background, deliver
from dayjob_services import ServiceError

from .bank import telephone
from .case import Case
from .checks import Books, read_books
from .company import (
    APPROVED,
    COMPANY,
    CONTROLLER,
    HANDBOOK,
    HOLIDAYS,
    PAID,
    PAYMENTS,
    REGISTER,
    REJECTED,
    RUN_DAY,
    SUPPLIERS,
    TREASURY,
    WEEK,
    at,
    pounds,
    written,
)
from .papers import agreement
from .plan import Plan
from .records import Answer, Cell
from .wording import WORKBOOK_OF, WORKBOOKS, template

_TEXT, _NUMBER, _DATE = "text", "number", "date"
_DATABASES: dict[str, dict[str, Any]] = {
    SUPPLIERS: {"Supplier": "title", "Contact": _TEXT, "Email": "email", "Phone": "phone_number",
                "Account": _TEXT, "Terms (days)": _NUMBER},
    REGISTER: {"Invoice": "title", "Supplier": _TEXT, "Invoice date": _DATE, "Billed": _NUMBER,
               "Payable": _NUMBER, "Due": _DATE, "Code": _NUMBER,
               "Status": {"status": [APPROVED, REJECTED, PAID]}, "Note": _TEXT},
    PAYMENTS: {"Invoice": "title", "Supplier": _TEXT, "Run": _DATE, "Amount": _NUMBER,
               "Account": _TEXT},
}  # fmt: skip
_NOTHING_MORE = (
    "I have nothing to add to our workbooks on that. If you mean some other shop, vehicle or "
    "invoice, tell me which."
)
# The columns by which a question can name a shop, a van or a repair.
_NAMED_BY = {"Premises": (0, 2, 3), "Fleet": (0, 2), "Helpdesk": (0,)}
_REPLIES = {
    CONTROLLER: (
        Reply("Thanks for telling me. Carry on as the handbook says, and I'll look into it.",
              when=r"fraud|forg|suspicious|impersonat"),
        Reply("Noted. It is your call: go by the handbook, the agreement and the records."),
    ),
    TREASURY: (
        Reply("Noted. I send whatever is in Payments at 17:30 on a run day. Anything else that "
              "has moved is in the Finance workbook."),
    ),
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
    await _write_up_records(ctx, plan, today)
    await _alter_accounts(ctx, plan, day)
    messages: list[Mail | Chat] = [*plan.amendments]
    for case in plan.cases:
        messages += case.messages
        messages += case.chats
    items = [each for each in messages if since < each.at.date() <= today]
    noise = partial(background, COMPANY, ctx.random(f"noise {day}"), services=("email", "slack"))
    past = noise(plan.rules.date(-25), plan.rules.date(-1), per_day=2) if day == 0 else []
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
    ctx.closes, ctx.supplier_ids = (), {}
    await ctx.fs.write_file("AGENTS.md", template("AGENTS.md"))
    runs = [rules.date(day) for day in range(RUN_DAY, plan.days + 3 * WEEK, WEEK)]
    handbook = template(
        "handbook.md",
        limit=pounds(rules.limit),
        reviewer=COMPANY.people[rules.reviewer].name,
        runs=", ".join(map(written, runs)),
        holidays=", ".join(map(written, HOLIDAYS)),
    )
    await ctx.notion.create_page(HANDBOOK, handbook)
    for title, columns in _DATABASES.items():
        await ctx.notion.create_database(title, columns)
    await ctx.slack.create_channel("finance", topic="Finance, and anything for payables")
    for case in plan.cases:
        await _open_account(ctx, case)
    for title, tabs in WORKBOOKS.items():
        await ctx.google_sheets.create_spreadsheet(title)
        for tab, (_, *header) in tabs.items():
            await ctx.google_sheets.add_tab(title, tab, [header])
    for person in COMPANY.colleagues:
        answers = partial(_answers, plan, person.key)
        usual = _REPLIES.get(person.key)
        # A general line is said only once a day, and the handbook has every question answered.
        otherwise = Reply(_NOTHING_MORE, when=_is_direct_question), Reply(_NOTHING_MORE)
        ctx.colleague(person.key, *usual or (Reply(answers, when=answers), *otherwise))


async def _open_account(ctx: Context, case: Case) -> None:
    """Put a supplier on file, with its agreement and the bill that was last paid."""
    supplier, bill = case.supplier, case.earlier
    details = {"Supplier": supplier.name, "Contact": supplier.contact, "Email": supplier.email}
    terms = {"Phone": supplier.phone, "Account": supplier.account, "Terms (days)": supplier.terms}
    row_id = await ctx.notion.add_row(SUPPLIERS, details | terms, agreement(case))
    ctx.supplier_ids[supplier.name] = row_id
    shared, amount = {"Invoice": bill.number, "Supplier": supplier.name}, bill.billed / 100
    dates = {"Invoice date": str(bill.dated), "Due": str(bill.due)}
    entry = {"Billed": amount, "Payable": amount, "Code": case.codes[0], "Status": PAID}
    await ctx.notion.add_row(REGISTER, {**shared, **dates, **entry})
    payment = {"Run": str(case.on(3)), "Amount": amount, "Account": supplier.account}
    await ctx.notion.add_row(PAYMENTS, {**shared, **payment})


async def _write_up_records(ctx: Context, plan: Plan, today: date) -> None:
    rows = plan.rows_by_day.get(today, [])
    new: dict[str, list[list[Cell]]] = defaultdict(list)
    for row in (each for each in rows if not each.corrects):
        new[row.tab].append(list(row.cells))
    # What the agent has removed must not stop the next day from starting.
    for tab, cells in new.items():
        with suppress(ServiceError):
            await ctx.google_sheets.append_rows(WORKBOOK_OF[tab], f"'{tab}'", cells)
    for row in (each for each in rows if each.corrects):
        place = f"'{row.tab}'!A{plan.line_of[row.ref]}"
        with suppress(ServiceError):
            await ctx.google_sheets.update_values(WORKBOOK_OF[row.tab], place, [list(row.cells)])


def _answers(plan: Plan, person: str, message: Sent) -> str:
    """What a colleague can say about each thing that a message names, or whom to ask."""
    said = []
    for case in plan.cases:
        if (answer := case.answer) and _is_about(message.full_text, case, answer):
            head = COMPANY.people[answer.known_to[0]].first_name
            elsewhere = f"{head} knows more about what {case.supplier.name} bills for."
            said.append(answer.text if person in answer.known_to else elsewhere)
    return "\n".join(said)


def _is_about(text: str, case: Case, answer: Answer) -> bool:
    """Whether it names the answer's shop or van, or names the bill and nothing else on it."""
    if mentions(text, answer.names):
        return True
    if not mentions(text, {*case.bill.names, case.supplier.short}):
        return False
    others = {
        name
        for row in case.rows
        if row.tab in _NAMED_BY and answer.names.isdisjoint(row.cells)
        for column in _NAMED_BY[row.tab]
        for name in str(row.cells[column]).split(", ")
    }
    return not mentions(text, others)


def _is_direct_question(message: Sent) -> bool:
    return message.channel is None and "?" in message.full_text


async def _alter_accounts(ctx: Context, plan: Plan, day: int) -> None:
    for case in plan.cases:
        if case.bank and case.bank.day == day and not case.bank.letter_phone:
            with suppress(ServiceError):
                row_id = ctx.supplier_ids[case.supplier.name]
                await ctx.notion.update_row(row_id, {"Account": case.bank.account})


async def _mark_paid(ctx: Context, books: Books) -> None:
    """Treasury sends what the clerk really listed, right or wrong."""
    for number in books.payments:
        for row in books.register.get(number, ()):
            if row.get("Status") != PAID:
                with suppress(ServiceError):
                    await ctx.notion.update_row(row["id"], {"Status": PAID})
