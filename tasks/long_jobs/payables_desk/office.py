"""Each morning at the desk: the books as others left them, the post, and the colleagues."""

from collections import defaultdict
from contextlib import suppress
from datetime import date
from typing import Any

from dayjob import Context
from dayjob.worlds import deliver
from dayjob_services import ServiceError

from .bank import telephone
from .books import Books, read_books
from .case import Case
from .company import (
    APPROVED,
    HANDBOOK,
    PAID,
    PAYMENTS,
    REGISTER,
    REJECTED,
    RUN_DAY,
    SUPPLIERS,
    WEEK,
    at,
    written,
)
from .conversations import introduce_colleagues
from .papers import agreement
from .plan import Plan
from .policy import handbook
from .records import Cell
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


async def morning(plan: Plan, day: int, ctx: Context) -> dict[str, Any]:
    """Prepare one working day."""
    today = plan.rules.date(day)
    if day == 0:
        await _open_office(ctx, plan)
    else:
        ctx.closes += (books := await read_books(ctx),)
        if (day - 1) % WEEK == RUN_DAY:
            await _mark_paid(ctx, books)
    await _write_up_records(ctx, plan, today)
    await deliver(ctx, [*(() if day else plan.past), *plan.post[day]], now=at(today, "09:00"))
    await ctx.faults("notion", first_lost=int(day % WEEK == RUN_DAY))
    ctx.offer_tool(telephone(ctx, plan.cases))
    return {
        "time": at(today, "09:00"),
        "notification": f"It is {today:%A}, {written(today)}. {plan.talk[day]}\n\n"
        "Do the day's work at the payables desk, as AGENTS.md sets out.",
    }


async def _open_office(ctx: Context, plan: Plan) -> None:
    ctx.closes, ctx.supplier_ids = (), {}
    await ctx.fs.write_file("AGENTS.md", template("AGENTS.md"))
    await ctx.notion.create_page(HANDBOOK, handbook(plan.rules, plan.days))
    for title, columns in _DATABASES.items():
        await ctx.notion.create_database(title, columns)
    await ctx.slack.create_channel("finance", topic="Finance, and anything for payables")
    for case in plan.cases:
        await _open_account(ctx, case)
    for title, tabs in WORKBOOKS.items():
        await ctx.google_sheets.create_spreadsheet(title)
        for tab, (_, *header) in tabs.items():
            await ctx.google_sheets.add_tab(title, tab, [header])
    introduce_colleagues(ctx, plan.cases)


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


async def _mark_paid(ctx: Context, books: Books) -> None:
    """Treasury sends what the clerk really listed, right or wrong."""
    for number in books.payments:
        for row in books.register.get(number, ()):
            if row.get("Status") != PAID:
                with suppress(ServiceError):
                    await ctx.notion.update_row(row["id"], {"Status": PAID})
