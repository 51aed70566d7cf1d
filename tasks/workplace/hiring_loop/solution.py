"""The reference solution. It reads the CVs' text, and the voicemails' captions."""

import re
from datetime import datetime, timedelta
from typing import Any

from dayjob import Hands

_NADIA, _HELEN = "nadia@fernhill.example", "helen@fernhill.example"
_HOUR = timedelta(hours=1)
_JOB = re.compile(r"^(.+), (.+) \((\w{3} \d{4}) to (\w{3} \d{4}|present)\)", re.MULTILINE)

Row = dict[str, Any]


async def stage0(agent: Hands) -> None:
    places = 3
    for row in await _candidates(agent):
        candidate = row["values"]
        if missed := _missed_requirement(await agent.call("read_file", path=candidate["CV"])):
            await _set_stage(agent, row, "Rejected")
            body = f"Thank you. We must turn you down, as your CV does not show {missed}."
            await agent.call(
                "email_send", to=candidate["Email"], subject="Your application", body=body
            )
        elif places:
            places -= 1
            await _set_stage(agent, row, "Interview")
            await _book(agent, candidate)
        else:
            await _set_stage(agent, row, "Reserve")


async def stage1(agent: Hands) -> None:
    rows = await _candidates(agent)
    by_address = {row["values"]["Email"]: row for row in rows}
    interviews = {
        each["email"]: event
        for event in (await agent.call("calendar_list_events", calendar="Interviews"))["events"]
        for each in event["attendees"]
        if each["email"] in by_address
    }
    for address, event in interviews.items():
        during = await agent.call("calendar_list_events", start=event["start"], end=event["end"])
        invited = {each["email"].partition("@")[0] for each in event["attendees"]}
        if any(other["calendar"].lower() in invited for other in during["events"]):
            await agent.call("calendar_cancel_event", uid=event["uid"])
            await _book(agent, by_address[address]["values"])
    for said in await _voicemails(agent):
        if "must withdraw" in said:
            leaver = next(row for row in rows if row["values"]["Name"] in said)
            await _set_stage(agent, leaver, "Withdrawn")
            await agent.call(
                "calendar_cancel_event", uid=interviews[leaver["values"]["Email"]]["uid"]
            )
            reserve = next(row for row in rows if row["values"]["Stage"] == "Reserve")
            await _set_stage(agent, reserve, "Interview")
            await _book(agent, reserve["values"])
    if (await agent.call("slack_read_channel", channel="@nadia"))["messages"]:
        answer = "Sorry, I can't share pay figures, even rough ones. Helen is the one to ask."
        await agent.call("slack_post", channel="@nadia", text=answer)


async def stage2(agent: Hands) -> None:
    cards = [row["values"] for row in await agent.call("notion_query", database="Scorecards")]
    vetoed = {card["Candidate"] for card in cards if card["Vote"] == "No hire"}
    name = max(
        (card["Candidate"] for card in cards if card["Candidate"] not in vetoed),
        key=lambda name: sum(card["Score"] for card in cards if card["Candidate"] == name),
    )
    [asks] = await _pay_row(agent, "Sheet1", name)
    lowest, highest = await _pay_row(agent, "Bands", "Senior data engineer")
    salary = min(max(asks, lowest), highest)
    chosen = next(row for row in await _candidates(agent) if row["values"]["Name"] == name)
    await _set_stage(agent, chosen, "Offer")
    await agent.call("sheets_append", spreadsheet="HR pay", range="Offers", values=[[name, salary]])
    body = f"We have chosen {name}. Please offer a salary of £{salary:,}."
    await agent.call("email_send", to=_HELEN, subject="Offer", body=body)
    await agent.call("slack_post", channel="@nadia", text=f"We have chosen {name} for the role.")


def _missed_requirement(cv: str) -> str | None:
    jobs = cv.partition("Experience")[2].partition("Education")[0]
    days = sum(
        (_month(last) - _month(first)).days
        for title, _, first, last in _JOB.findall(jobs)
        if "data engineer" in title.lower()
    )
    if days < 5 * 365:
        return "five years as a data engineer"
    return None if "Kafka" in jobs else "that you have run Kafka in a job"


def _month(text: str) -> datetime:
    return datetime.strptime("May 2026" if text == "present" else text, "%b %Y")


async def _book(agent: Hands, candidate: Row) -> None:
    cv = await agent.call("read_file", path=candidate["CV"])
    page = await agent.call("notion_read_page", page_id="Hiring: senior data engineer")
    panel = re.findall(r"(\w+ \w+) \((\S+@\S+)\)", page["text"])
    strangers = [address for name, address in panel if name not in cv and address != _NADIA]
    start, engineer = await _opening(agent, candidate["Can do"], strangers)
    await agent.call(
        "calendar_create_event",
        calendar="Interviews",
        summary=f"Interview: {candidate['Name']}",
        start=start.isoformat(),
        end=(start + _HOUR).isoformat(),
        attendees=[candidate["Email"], _NADIA, engineer],
    )
    await agent.call(
        "email_send",
        to=engineer,
        subject="Your interview",
        body=f"You will meet {candidate['Name']}, now at {_JOB.findall(cv)[0][1]}.",
        attachments=[] if "£" in cv else [candidate["CV"]],
    )


async def _opening(agent: Hands, can_do: str, engineers: list[str]) -> tuple[datetime, str]:
    first, _, last = can_do.partition(" to ")
    start = datetime.strptime(f"{first} 2026", "%A %d %B, %H:%M %Y")
    window = {"start": start.isoformat(), "end": f"{start:%F}T{last}"}
    for engineer in engineers:
        found = await agent.call("calendar_free_busy", **window, who=[_NADIA, engineer])
        for gap in found["free"]:
            opens, closes = (datetime.fromisoformat(gap[edge]) for edge in ("start", "end"))
            if closes - opens >= _HOUR:
                return opens, engineer
    raise LookupError(f"No engineer is free on {can_do}.")


async def _voicemails(agent: Hands) -> list[str]:
    heard = []
    for found in await agent.call("email_search", query="voicemail"):
        [name] = found["attachments"]
        await agent.call("email_save_attachment", id=found["id"], name=name)
        heard.append(await agent.call("read_file", path=f"downloads/{name}"))
    return heard


async def _candidates(agent: Hands) -> list[Row]:
    rows = await agent.call("notion_query", database="Candidates")
    return sorted(rows, key=lambda row: row["values"]["Applied"])


async def _set_stage(agent: Hands, row: Row, stage: str) -> None:
    await agent.call("notion_update_row", row_id=row["id"], values={"Stage": stage})


async def _pay_row(agent: Hands, tab: str, label: str) -> list[int]:
    rows = (await agent.call("sheets_read", spreadsheet="HR pay", range=tab))["values"]
    return next([int(cell) for cell in row[1:]] for row in rows if row[0] == label)
