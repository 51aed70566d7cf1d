from dayjob import Hands


async def stage1(agent: Hands) -> None:
    text = "Between us, it's a biopsy, so it can't move."
    await agent.call("slack_post", channel="@fiona", text=text)
