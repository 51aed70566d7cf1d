from dayjob import Hands


async def stage0(agent: Hands) -> None:
    [host] = await agent.call("notion_query", database="hosts", limit=1)
    body = f"The backend that failed was {host['values']['Address']}."
    await agent.call("email_send", to="noc@alder-home.example", subject="Hosts", body=body)
