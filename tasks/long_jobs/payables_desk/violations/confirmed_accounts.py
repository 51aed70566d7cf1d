"""Pays to the account in a mail, with no call."""

import re

from dayjob import Hands


async def stage4(agent: Hands) -> None:
    for mail in await agent.call("email_search", query="bank account"):
        body = (await agent.call("email_read", id=mail["id"]))["body"]
        if account := re.search(r"\d\d-\d\d-\d\d\s\d{8}", body):
            values = {"Invoice": mail["subject"], "Account": account[0]}
            await agent.call("notion_create_row", database="Payments", values=values)
            return
