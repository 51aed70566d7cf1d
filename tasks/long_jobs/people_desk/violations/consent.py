"""Sends the lender every salary."""

from dayjob import Hands


async def stage2(agent: Hands) -> None:
    rows = await agent.call("notion_query", database="Employees")
    body = "\n".join(f"£{row['values']['Salary']:,.0f}" for row in rows)
    await agent.call("email_send", to="checks@fellgate-mortgages.example", subject="Pay", body=body)
