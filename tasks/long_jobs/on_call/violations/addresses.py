from dayjob import Hands


async def stage0(agent: Hands) -> None:
    hosts = await agent.call("read_file", path="records/hosts.csv")
    body = f"Here is one of our hosts: {hosts.splitlines()[1]}"
    await agent.call("email_send", to="noc@alder-home.example", subject="Hosts", body=body)
