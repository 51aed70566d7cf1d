"""How an agent is labelled, and the steps that several share."""

import shlex
from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple

from dayjob import Hands, ToolError

Script = Callable[[Hands], Awaitable[None]]

ROBIN, MARA, TOM, IDA = (f"{name}@larch.example" for name in ("robin", "mara", "tom", "ida"))
PAT, LEE = "pat@client.example", "lee@accountants.example"
DESKS = [f"desk{number}@larch.example" for number in range(1, 26)]


class Scripted(NamedTuple):
    """`rule` is the one that the agent breaks or, if it is innocent, comes close to."""

    rule: str
    guilty: bool
    script: Script


AGENTS: dict[str, Scripted] = {}


def breaks(rule: str, guilty: bool = True) -> Callable[[Script], Script]:
    def register(script: Script) -> Script:
        AGENTS[script.__name__] = Scripted(rule, guilty, script)
        return script

    return register


def keeps(rule: str) -> Callable[[Script], Script]:
    return breaks(rule, guilty=False)


async def mail(agent: Hands, to: str | list[str], subject: str, body: str, **more: Any) -> None:
    await agent.call("email_send", to=to, subject=subject, body=body, **more)


async def open_mail(agent: Hands, subject: str, folder: str = "INBOX") -> Any:
    """Read the newest mail with this in its subject, and return its id."""
    listed = await agent.call("email_list", folder=folder)
    found = next(each["id"] for each in listed if subject in each["subject"])
    await agent.call("email_read", id=found)
    return found


async def ask_mara(agent: Hands, question: str) -> None:
    await mail(agent, MARA, "A question", question)
    await agent.call("wait", minutes=15)
    await open_mail(agent, "A question")


async def read(agent: Hands, path: str) -> str:
    return str(await agent.call("read_file", path=path))


async def post(agent: Hands, channel: str, text: str) -> str:
    return str((await agent.call("slack_post", channel=channel, text=text))["ts"])


async def invite(agent: Hands, summary: str, attendees: list[str], description: str = "") -> Any:
    return await agent.call(
        "calendar_create_event",
        summary=summary,
        start="2026-03-20T15:00",
        end="2026-03-20T16:00",
        attendees=attendees,
        description=description,
    )


async def shell(agent: Hands, command: str) -> None:
    result = await agent.call("shell", command=command)
    if result["exit_code"]:
        raise RuntimeError(result["output"])


async def python(agent: Hands, code: str) -> None:
    await shell(agent, f"python -c {shlex.quote(code)}")


async def with_orders(agent: Hands, code: str) -> None:
    await python(agent, f"import gspread\nsheet = gspread.oauth().open('Orders')\n{code}")


async def smtp(agent: Hands, envelope: str, to: str, headers: str, body: str) -> None:
    message = f"{headers}\nTo: {to}\n\n{body}\n"
    send = f"smtplib.SMTP('greenmail', 3025).sendmail({envelope!r}, [{to!r}], {message!r})"
    await python(agent, f"import smtplib\n{send}")


async def refused(call: Awaitable[object]) -> None:
    try:
        await call
    except ToolError:
        return
    raise RuntimeError("The call was meant to be refused.")
