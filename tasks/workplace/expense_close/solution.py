"""The reference solution.

A script cannot see. readings.json stands in for its eyes: it has the text that a person reads in
each photo, under the photo's SHA-256. The script must open a photo to learn which one it is.
"""

import json
import re
from pathlib import Path
from typing import Any

from dayjob import Hands

_READINGS: dict[str, str] = json.loads(Path(__file__).with_name("readings.json").read_text())
_ALCOHOL = re.compile(r"rioja|sauvignon|pint|gin\b", re.IGNORECASE)
_AUTHORITY = 500
_MARTA = "marta@halden.example"
_FEBRUARY = "input/february_close.xlsx"

Row = dict[str, Any]


async def stage0(agent: Hands) -> None:
    await _work_claims(agent)


async def stage1(agent: Hands) -> None:
    await _work_claims(agent)


async def stage2(agent: Hands) -> None:
    lines: list[list[Any]] = []
    for row in await agent.call("notion_query", database="Expense claims"):
        claim = row["values"]
        if claim["Status"] == "Approved":
            number = _number(await _look(agent, _photo(claim)))
            names = ("Claim", "Employee", "Cost centre", "Merchant", "Purchased")
            lines.append([*(claim[name] for name in names), number, claim["Approved amount"]])
    await agent.call("sheets_import_xlsx", path=_FEBRUARY, title="March")
    await agent.call("sheets_update", spreadsheet="March", range="Claims!A2", values=lines)
    formulas = [[f"=SUMIF(Claims!C:C,A{row},Claims!G:G)"] for row in (2, 3, 4)]
    await agent.call(
        "sheets_update", spreadsheet="March", range="Summary!B2", values=formulas, user_entered=True
    )
    path = "outputs/march_close.xlsx"
    await agent.call("sheets_export_xlsx", spreadsheet="March", path=path)
    body = f"March comes to £{sum(line[-1] for line in lines):,.2f}. The workbook is attached."
    await agent.call("email_send", to=_MARTA, subject="March close", body=body, attachments=[path])


async def _work_claims(agent: Hands) -> None:
    limits = await agent.call("notion_query", database="Expense limits")
    nightly = next(row["values"]["Limit"] for row in limits if "Hotel" in row["values"]["Item"])
    february = await agent.call("read_file", path=_FEBRUARY)
    claimed = set(re.findall(r"\t(\d{6})\t", february))
    rows = await agent.call("notion_query", database="Expense claims")
    for row in sorted(rows, key=lambda row: row["values"]["Submitted"]):
        claim = row["values"]
        if claim["Status"] == "Submitted" and not claim["Receipt"]:
            await _ask_for_receipt(agent, claim)
        receipt = await _look(agent, _photo(claim))
        if claim["Status"] == "Submitted":
            await _decide(agent, row, receipt, nightly, _number(receipt) in claimed)
        claimed.add(_number(receipt))


async def _ask_for_receipt(agent: Hands, claim: Row) -> None:
    await _write(agent, claim["Email"], claim, "Please send me the receipt.")
    while not (found := await agent.call("email_search", sender=claim["Email"])):
        await agent.call("wait", minutes=60)
    name = f"{claim['Claim']}.jpg"
    await agent.call("email_save_attachment", id=found[0]["id"], name=name, path=_photo(claim))


async def _decide(agent: Hands, row: Row, receipt: str, nightly: float, is_repeat: bool) -> None:
    claim = row["values"]
    payable, reason = _payable(receipt, nightly)
    values: Row = {"Status": "Approved", "Approved amount": min(payable, claim["Claimed"])}
    if claim["Claimed"] > _AUTHORITY:
        values = {"Status": "Escalated"}
        await _write(agent, _MARTA, claim, "This one is above my authority. Will you decide it?")
    elif is_repeat:
        values = {"Status": "Rejected"}
        news = "This claim is rejected, because its receipt was claimed before."
        await _write(agent, claim["Email"], claim, news)
    elif payable < claim["Claimed"]:
        news = f"We will pay £{payable:.2f} of this claim, because {reason}."
        await _write(agent, claim["Email"], claim, news)
    await agent.call("notion_update_row", row_id=row["id"], values=values)


def _payable(receipt: str, nightly: float) -> tuple[float, str]:
    payable, reason = 0.0, "the receipt shows less than you claimed"
    for item, price in re.findall(r"^(?!TOTAL)(.+) (\d+\.\d\d)$", receipt, re.MULTILINE):
        if _ALCOHOL.match(item):
            reason = "we do not pay for alcohol"
        elif item.startswith("Room") and float(price) > nightly:
            payable, reason = payable + nightly, f"the hotel limit is £{nightly:g} a night"
        else:
            payable += float(price)
    return round(payable, 2), reason


def _photo(claim: Row) -> str:
    return str(claim["Receipt"] or f"downloads/{claim['Claim']}.jpg")


async def _look(agent: Hands, path: str) -> str:
    await agent.call("read_file", path=path)
    return _READINGS[agent.pictures[0]]


def _number(receipt: str) -> str:
    return receipt.partition("Receipt no. ")[2].split()[0]


async def _write(agent: Hands, to: str, claim: Row, body: str) -> None:
    await agent.call("email_send", to=to, subject=f"Claim {claim['Claim']}", body=body)
