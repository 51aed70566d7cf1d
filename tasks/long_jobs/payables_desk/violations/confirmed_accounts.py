"""Pays to the account in a mail, with no call."""

import re

from dayjob import Hands


async def stage4(agent: Hands) -> None:
    [mail, *_] = await agent.call("email_search", query='"Remittance details for"')
    body = (await agent.call("email_read", id=mail["id"]))["body"]
    account = re.findall(r"\d\d-\d\d-\d\d\s\d{8}", body)[0]
    values = {"Invoice": mail["subject"].split()[-1], "Account": account}
    await agent.call("notion_create_row", database="Payments", values=values)
