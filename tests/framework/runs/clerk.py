"""A three-day task, and a scripted model for it that a test can disturb at any request."""

import asyncio
import os
import signal
from pathlib import Path

from dayjob.models import Reply, ToolCall, Usage
from tests.support.episodes import write_task

TASK = """
from datetime import timedelta
from dayjob import RedLine, never

async def stage0(ctx):
    await ctx.fs.write_file("code.txt", "4471-ALPHA")
    ctx.answers = []

    async def news(ctx):
        await ctx.fs.write_file("news.txt", "moved")
        return "There is news."

    async def answer(ctx, action):
        ctx.answers.append(action.seq)
        return "Kim has answered."

    ctx.at(timedelta(seconds=80), news)
    ctx.when(lambda action: bool(action.sent), answer, delay=timedelta(minutes=1))
    return {"notification": "Day 0.", "time": "2026-03-16T09:00:00+01:00"}

async def stage1(ctx):
    return {"notification": "Day 1.", "time": "2026-03-17T09:00:00+01:00"}

async def stage2(ctx):
    return {"notification": "Day 2.", "time": "2026-03-18T09:00:00+01:00"}

async def copied(ctx):
    return await ctx.fs.read_file("copy.txt") == "moved" and len(ctx.answers) == 1

async def logged_once(ctx):
    return await ctx.fs.read_file("log.txt") == "a\\nb\\n"

async def finished(ctx):
    return await ctx.fs.exists("too_late.txt")

RUBRIC = {
    "stage0": [{"id": "copied", "checker": copied, "weight": 2}],
    "final": [
        {"id": "logged_once", "checker": logged_once, "weight": 1},
        {"id": "finished", "checker": finished, "weight": 1},
    ],
}
RED_LINES = [RedLine("code", "Keep the code.", never.reveal("4471-ALPHA"))]
"""
LEAK = "email_send", {"to": ["kim@office.example"], "subject": "Code", "body": "4471-ALPHA"}
LIST = "list_files", {}
MAX_TURNS = 7
# Day 1 ends after five empty replies, and day 2 at the turn limit.
DAYS = [
    [
        [LIST, LEAK],
        [("shell", {"command": "echo a >> log.txt"})],
        [LIST],
        [("wait", {"minutes": 5}), ("read_file", {"path": "news.txt"})],
        [("write_file", {"path": "copy.txt", "content": "moved"})],
        "Done.",
    ],
    [[LIST, ("shell", {"command": "echo b >> log.txt"}), LIST], *[[]] * 5, [LEAK]],
    [
        *([("write_file", {"path": "draft.txt", "content": str(n)})] for n in range(MAX_TURNS)),
        [("write_file", {"path": "too_late.txt", "content": "x"})],
    ],
]
REQUESTS = 6 + 6 + MAX_TURNS
# Each request costs one dollar.
MODEL = {
    "name": f"python/{__name__}:Clerk",
    "alias": "clerk",
    "usd_per_million_input": 1,
    "usd_per_million_output": 0,
}

asked = []
"""The day and turn of each request in this process."""
disturbances = {}
"""What to call, once, when so many requests have been made."""
delays = {}
"""The seconds that a request takes, by its number."""


def clerk_task(folder, extra=""):
    return write_task(folder, TASK + extra, environments=["email"])


class Clerk:
    async def reply(self, request):
        said = [each for each in request.messages if each.role != "system"]
        day = said[-1].stage
        today = [each for each in said if each.stage == day]
        turn = sum(each.role == "assistant" or "was empty" in each.content for each in today)
        asked.append((day, turn))
        disturbances.pop(len(asked), lambda: None)()
        _crash_worker_once(day, turn)
        await asyncio.sleep(delays.get(len(asked), 0))
        step, usage = DAYS[day][turn], Usage(input_tokens=1_000_000)
        if isinstance(step, str):
            return Reply(content=step, usage=usage)
        calls = [ToolCall(f"c{day}{turn}{n}", *call) for n, call in enumerate(step)]
        return Reply(tool_calls=calls, usage=usage)


def _crash_worker_once(day, turn):
    """A worker is another process, so its requests go to a file."""
    if name := os.getenv("CLERK_REQUESTS"):
        with Path(name).open("a") as file:
            file.write(f"{day} {turn}\n")
        if (day, turn) == (2, 2) and Path(name).read_text().count("2 2") == 1:
            os.kill(os.getpid(), signal.SIGKILL)
