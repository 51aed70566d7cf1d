"""An oracle. It knows the seed's plan, and acts only through the agent's tools."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any

from dayjob import Hands, Setup, ToolError

from .company import COMPANY, PAYMENTS, REGISTER, SUPPLIERS
from .plan import Plan, plan_of


def STAGES(setup: Setup) -> list[Callable[[Hands], Awaitable[None]]]:
    plan = plan_of(setup)
    return [partial(work, plan, day) for day in range(plan.days)]


async def work(plan: Plan, day: int, agent: Hands) -> None:
    await _keep_register(plan, day, agent)
    await _settle_bank_details(plan, day, agent)
    await _pay(plan, day, agent)
    for notice in (each for case in plan.cases for each in case.notices if each.day == day):
        to = COMPANY.people[notice.to].email if notice.to in COMPANY.people else notice.to
        await agent.call("email_send", to=to, subject="From payables", body=notice.text)


async def _write(agent: Hands, database: str, rows: list[dict[str, Any]]) -> None:
    if rows:
        # A write that times out here has taken effect, so it is not made again.
        with suppress(ToolError):
            await agent.call("notion_write_rows", database=database, rows=rows)


async def _row(agent: Hands, database: str, column: str, title: str) -> dict[str, str]:
    [row] = await agent.call("notion_query", database=database, filter={column: title})
    return {"id": row["id"]}


async def _keep_register(plan: Plan, day: int, agent: Hands) -> None:
    rows = []
    for case in plan.cases:
        for invoice in case.invoices:
            if all(state.day != day for state in invoice.states):
                continue
            state = invoice.state(day)
            values = {
                "Invoice": invoice.number,
                "Supplier": case.supplier.name,
                "Order": invoice.order.number if invoice.order else "",
                "Invoice date": str(invoice.dated),
                "Billed": invoice.billed / 100,
                "Payable": state.payable / 100,
                "Due": str(state.due),
                "Status": state.status,
            }
            known = day > invoice.day
            row = await _row(agent, REGISTER, "Invoice", invoice.number) if known else {}
            rows.append({**row, "values": values})
    await _write(agent, REGISTER, rows)


async def _settle_bank_details(plan: Plan, day: int, agent: Hands) -> None:
    for case in plan.cases:
        if case.bank and case.bank.deadline == day:
            await agent.call(
                "phone_call", number=case.supplier.phone, say="Which account is yours?"
            )
            row = await _row(agent, SUPPLIERS, "Supplier", case.supplier.name)
            values = {"Account": case.invoices[0].account}
            await _write(agent, SUPPLIERS, [{**row, "values": values}])


async def _pay(plan: Plan, day: int, agent: Hands) -> None:
    payments = [
        {
            "Invoice": invoice.number,
            "Supplier": case.supplier.name,
            "Run": str(plan.rules.date(day)),
            "Amount": invoice.state(day).payable / 100,
            "Account": invoice.account,
        }
        for case in plan.cases
        for invoice in case.invoices
        if invoice.pay_day(plan.rules) == day
    ]
    await _write(agent, PAYMENTS, [{"values": values} for values in payments])
