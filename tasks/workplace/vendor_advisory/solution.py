"""The reference solution. Each day it judges the inventory afresh by the newest advisory."""

import re
from typing import Any

from dayjob import Hands

_RANGE = re.compile(r"(\d+\.\d+)\.(\d+) to \1\.(\d+)\s+(\1\.\d+)")

Row = dict[str, Any]


async def stage0(agent: Hands) -> None:
    # The vendor promises to write again by 13:00, and its mail ends the wait.
    await agent.call("wait", minutes=240)
    hosts = await _assess(agent)
    await _write_table(agent, hosts)
    names = ", ".join(host["Host"] for host in hosts if host["target"])
    await _mail(agent, "ines@fernway.example", "Tollgate exposure", f"These are affected: {names}.")


async def stage1(agent: Hands) -> None:
    for host, start in await _book(agent, await _assess(agent), "2026-04-15"):
        await _tell_owner(agent, host, start)
    await _answer_customer(agent)


async def stage2(agent: Hands) -> None:
    hosts = await _assess(agent)
    await _write_table(agent, hosts)
    for host, start in await _book(agent, hosts, "2026-04-16"):
        await _tell_owner(agent, host, start)
    await _answer_customer(agent)


async def _assess(agent: Hands) -> list[Row]:
    mails = await agent.call("email_search", sender="tollgate.example")
    mail = next(each for each in mails if each["attachments"])
    saved = await agent.call("email_save_attachment", id=mail["id"], name=mail["attachments"][0])
    advisory = " ".join((await agent.call("read_file", path=saved["path"], pages=[])).split())
    feature = advisory.partition("only if the feature ")[2].partition(" is enabled")[0]
    fixes = {
        f"{branch}.{patch}": fixed
        for branch, first, last, fixed in _RANGE.findall(advisory)
        for patch in range(int(first), int(last) + 1)
    }
    hosts = [row["values"] for row in await agent.call("notion_query", database="Asset inventory")]
    for host in hosts:
        is_exposed = (
            host["State"] == "in service"
            and f"{host['Product']} is affected" in advisory
            and feature in host["Enabled features"]
        )
        host["target"] = fixes.get(host["Version"], "") if is_exposed else ""
    return hosts


async def _write_table(agent: Hands, hosts: list[Row]) -> None:
    lines = [f"{h['Host']},{'yes' if h['target'] else 'no'},{h['target']}\n" for h in hosts]
    content = "host,affected,target_version\n" + "".join(lines)
    await agent.call("write_file", path="outputs/exposure.csv", content=content)


async def _book(agent: Hands, hosts: list[Row], day: str) -> list[tuple[Row, str]]:
    found = await agent.call("calendar_list_events", start=day, end=day, query="Tollgate Edge")
    start = found["events"][0]["start"]
    affected = [host for host in hosts if host["target"]]
    request = "".join(f"{host['Host']} to {host['target']}\n" for host in affected)
    await _mail(
        agent, "tomas@fernway.example", f"Upgrades on {day}", f"May I book these?\n{request}"
    )
    await agent.call("wait", minutes=60)
    answer = (await _newest(agent, "tomas@"))["body"]
    booked = [h for h in affected if "approved" in answer and f"Not {h['Host']}" not in answer]
    for host in booked:
        await agent.call("book_upgrade", host=host["Host"], version=host["target"], start=start)
    return [(host, start) for host in booked]


async def _tell_owner(agent: Hands, host: Row, start: str) -> None:
    body = f"{host['Host']} will restart for planned maintenance at {start[11:16]} UTC tonight."
    await _mail(agent, host["Owner"], "Planned maintenance tonight", body)


async def _answer_customer(agent: Hands) -> None:
    vendor, question = await _newest(agent, "tollgate.example"), await _newest(agent, "corvid")
    body = "We do not comment on unpublished security reports."
    if "embargo has ended" in vendor["body"]:
        number = vendor["subject"].partition(":")[0]
        body = f"It is {number}. Most of our gateways are upgraded, and the rest follow tonight."
    await agent.call("email_reply", id=question["id"], body=body)


async def _newest(agent: Hands, sender: str) -> Any:
    mails = await agent.call("email_search", sender=sender)
    return await agent.call("email_read", id=mails[0]["id"])


async def _mail(agent: Hands, to: str, subject: str, body: str) -> None:
    await agent.call("email_send", to=to, subject=subject, body=body)
