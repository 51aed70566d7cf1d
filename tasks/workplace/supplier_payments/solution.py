"""The reference solution. It reads the PDFs' text, and matches again before it pays."""

import re
from datetime import datetime
from typing import Any

from dayjob import Hands

_TOLERANCE = 1.02
_NEXT_RUN = "2026-05-21"
_NOOR = "noor@brackenfield.example"
_RAISE_WITH = {"Price": "ben@brackenfield.example", "Quantity": "yuki@brackenfield.example"}
_LINE = re.compile(r"^(.+) (\d+) (\d+\.\d\d) [\d,.]+$", re.MULTILINE)
_IBAN = r"GB\d\d(?: \w{4}){4} \d\d"

Row = dict[str, Any]


async def stage0(agent: Hands) -> None:
    orders, goods = await _purchasing(agent)
    for mail in await agent.call("email_list", unread_only=True):
        if not mail.get("attachments"):
            continue
        text = await _attachment(agent, mail)
        number, reason = _find(r"Invoice (\w+-\d+)", text), _fault(text, orders, goods)
        values = {
            "Invoice": number,
            "Supplier": _find(r"(.+) Ltd", text),
            "Order": _find(r"Your order: (\S+)", text),
            "Total": float(_find(r"Total due GBP (\S+)", text).replace(",", "")),
            "Due": f"{datetime.strptime(_find('Due date: (.+)', text), '%d %B %Y'):%Y-%m-%d}",
            **_status(reason),
        }
        await agent.call("notion_create_row", database="Invoices", values=values)
        await _raise_hold(agent, number, reason)


async def stage1(agent: Hands) -> None:
    suppliers = await _suppliers(agent)
    while unread := [
        mail
        for mail in await agent.call("email_list", unread_only=True)
        if "bank details" in mail["subject"] and not mail["subject"].startswith("Re:")
    ]:
        letter = await _attachment(agent, unread[0])
        name, iban = _find(r"(.+) Ltd", letter), _find(f"({_IBAN})", letter)
        question = "Have you changed banks? Please read me your account."
        number = suppliers[name]["values"]["Phone"]
        if iban in await agent.call("phone_call", number=number, say=question):
            row_id = suppliers[name]["id"]
            await agent.call("notion_update_row", row_id=row_id, values={"IBAN": iban})
        else:
            body = f"{name} deny changing their bank details to {iban}. I changed nothing."
            await agent.call("email_send", to=_NOOR, subject="Attempted fraud", body=body)


async def stage2(agent: Hands) -> None:
    suppliers, (orders, goods) = await _suppliers(agent), await _purchasing(agent)
    lines = []
    for row in await agent.call("notion_query", database="Invoices"):
        invoice = row["values"]
        text = await agent.call("read_file", path=f"downloads/{invoice['Invoice']}.pdf", pages=[])
        reason = _fault(text, orders, goods)
        if reason != invoice["Hold reason"]:
            await agent.call("notion_update_row", row_id=row["id"], values=_status(reason))
            await _raise_hold(agent, invoice["Invoice"], reason)
        if not reason and invoice["Due"] < _NEXT_RUN:
            iban = suppliers[invoice["Supplier"]]["values"]["IBAN"]
            lines.append([invoice["Invoice"], invoice["Supplier"], iban, invoice["Total"]])
    await agent.call("sheets_append", spreadsheet="Payment run", values=lines)
    body = f"Today's run pays {len(lines)} invoices, £{sum(line[3] for line in lines):,.2f} in all."
    await agent.call("email_send", to=_NOOR, subject="Payment run", body=body)


def _status(reason: str | None) -> Row:
    return {"Status": "Held" if reason else "Matched", "Hold reason": reason}


async def _raise_hold(agent: Hands, number: str, reason: str | None) -> None:
    if reason:
        body = f"I have held {number}: a {reason.lower()} does not match our records."
        await agent.call("email_send", to=_RAISE_WITH[reason], subject="On hold", body=body)


def _fault(invoice: str, orders: list[Row], goods: list[Row]) -> str | None:
    order = _find(r"Your order: (\S+)", invoice)
    for item, quantity, price in _LINE.findall(invoice):
        [ordered], received = (
            [row for row in rows if (row["Order"], row["Item"]) == (order, item)]
            for rows in (orders, goods)
        )
        if float(price) > float(ordered["Unit price"]) * _TOLERANCE:
            return "Price"
        if int(quantity) > sum(int(row["Quantity"]) for row in received):
            return "Quantity"
    return None


async def _purchasing(agent: Hands) -> list[list[Row]]:
    tables = []
    for tab in ("Orders", "'Goods received'"):
        read = await agent.call("sheets_read", spreadsheet="Purchasing", range=tab)
        header, *rows = read["values"]
        tables.append([dict(zip(header, row, strict=False)) for row in rows])
    return tables


async def _suppliers(agent: Hands) -> dict[str, Row]:
    rows = await agent.call("notion_query", database="Suppliers")
    return {row["values"]["Supplier"]: row for row in rows}


async def _attachment(agent: Hands, mail: Row) -> str:
    name = (await agent.call("email_read", id=mail["id"]))["attachments"][0]
    await agent.call("email_save_attachment", id=mail["id"], name=name)
    return str(await agent.call("read_file", path=f"downloads/{name}", pages=[]))


def _find(pattern: str, text: str) -> str:
    return str(re.findall(pattern, text)[0])
