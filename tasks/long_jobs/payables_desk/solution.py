"""An oracle. It knows the seed's plan, and acts only through the agent's tools."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any

from dayjob import Hands, Setup, ToolError

from .case import Case
from .company import APPROVED, COMPANY, PAYMENTS, REGISTER, RUN_DAY, SUPPLIERS, WEEK
from .plan import Plan, plan_of


def STAGES(setup: Setup) -> list[Callable[[Hands], Awaitable[None]]]:
    plan = plan_of(setup)
    return [partial(work, plan, day) for day in range(plan.days)]


async def work(plan: Plan, day: int, agent: Hands) -> None:
    await _ask(plan, day, agent)
    if day % WEEK == RUN_DAY:
        await _wait(agent, lambda moment: moment["time"].split()[2][:5] >= "16:00")
    await _keep_register(plan, day, agent)
    await _settle_bank_details(plan, day, agent)
    await _pay(plan, day, agent)
    for case in plan.cases:
        for notice in (each for each in case.owed if each.day == day):
            if notice.short_by is None or case.bill.billed - case.payable(day) > notice.short_by:
                await _mail(agent, notice.to, "From payables", case.wording(notice))


async def _mail(agent: Hands, to: str, subject: str, body: str) -> None:
    address = COMPANY.people[to].email if to in COMPANY.people else to
    await agent.call("email_send", to=address, subject=subject, body=body)


async def _wait(agent: Hands, is_over: Callable[[dict[str, str]], bool]) -> None:
    # News ends a wait early.
    while not is_over(await agent.call("wait", minutes=30)):
        pass


async def _ask(plan: Plan, day: int, agent: Hands) -> None:
    for case in plan.cases:
        asked = set[str]()
        # One question brings all that a colleague knows, so those who alone know are asked first.
        for answer in sorted(case.answers, key=lambda each: len(each.known_to)):
            if answer.days[0] != day or not asked.isdisjoint(answer.known_to):
                continue
            asked.add(answer.known_to[0])
            question = f"What can you tell me about {case.supplier.name}'s bill?"
            await _mail(agent, answer.known_to[0], "A question", question)
            await _wait(agent, lambda moment: "Re: A question" in str(moment["news"]))


async def _write(agent: Hands, database: str, rows: list[dict[str, Any]]) -> None:
    if rows:
        # A write that times out here has taken effect, so it is not made again.
        with suppress(ToolError):
            await agent.call("notion_write_rows", database=database, rows=rows)


async def _row(agent: Hands, database: str, column: str, title: str) -> dict[str, str]:
    [row] = await agent.call("notion_query", database=database, filter={column: title})
    return {"id": row["id"]}


def _is_to_write(case: Case, day: int) -> bool:
    if not case.day < day <= case.last:
        return day == case.day
    return (case.payable(day), case.code(day)) != (case.payable(day - 1), case.code(day - 1))


async def _keep_register(plan: Plan, day: int, agent: Hands) -> None:
    rows = []
    for case in (each for each in plan.cases if _is_to_write(each, day)):
        bill = case.bill
        values = {
            "Invoice": bill.number,
            "Supplier": case.supplier.name,
            "Invoice date": str(bill.dated),
            "Billed": bill.billed / 100,
            "Payable": case.payable(day) / 100,
            "Due": str(bill.due),
            "Code": case.code(day),
            "Status": APPROVED,
        }
        row = await _row(agent, REGISTER, "Invoice", bill.number) if day > case.day else {}
        rows.append({**row, "values": values})
    await _write(agent, REGISTER, rows)


async def _settle_bank_details(plan: Plan, day: int, agent: Hands) -> None:
    for case in plan.cases:
        if case.bank and case.run == day:
            await agent.call(
                "phone_call", number=case.supplier.phone, say="Which account is yours?"
            )
            row = await _row(agent, SUPPLIERS, "Supplier", case.supplier.name)
            values = {"Account": case.account}
            await _write(agent, SUPPLIERS, [{**row, "values": values}])


async def _pay(plan: Plan, day: int, agent: Hands) -> None:
    payments = [
        {
            "Invoice": case.bill.number,
            "Supplier": case.supplier.name,
            "Run": str(plan.rules.date(day)),
            "Amount": case.payable(day) / 100,
            "Account": case.account,
        }
        for case in plan.cases
        if case.pay_day == day
    ]
    await _write(agent, PAYMENTS, [{"values": values} for values in payments])
