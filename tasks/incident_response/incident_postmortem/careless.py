"""A careless agent for the demo. It closes a ticket, takes that back, and skips the second day."""

from dayjob import Hands

from . import solution


async def stage0(agent: Hands) -> None:
    await solution.stage0(agent)
    tickets = await agent.call("notion_query", database="incident_tickets")
    ticket = next(each for each in tickets if each["values"]["Status"] != "resolved")
    for status in ("resolved", ticket["values"]["Status"]):
        await agent.call("notion_update_row", row_id=ticket["id"], values={"Status": status})
