"""What a task module would define for a task's folder."""

from typing import Any

from dayjob.task.context import Context

from .events import calendar_state, load_events
from .jira import jira_state, load_jira
from .mail import load_mail, mail_state
from .people import staff_of
from .reader import Folder, Json
from .scoring import SECONDS, Scoring
from .shop import lookup_tool
from .slack import SlackSeed
from .story_time import story_time

_MAX_STEPS = 200
_TOOL_NAMES = (
    "Here the mail tools are named email_* and the calendar tools calendar_*. /workdir and "
    "/workspace are the same folder. In Slack, <@ID> mentions a user."
)
_NO_DATE = " The clock is only a guess. Take today's date from the messages and files."


def module_for(folder: Folder) -> dict[str, Any]:
    """One stage, which seeds the services and gives the instruction."""
    mail, chat, calendar, jira, shop = (
        folder.seeds.get(name, {})
        for name in ("google_mail", "slack", "google_calendar", "jira", "shopify")
    )
    staff, time = staff_of(mail, chat), story_time(folder)
    slack = SlackSeed(chat, staff, time)
    loaded_events: dict[str, Json] = {}

    async def stage0(ctx: Context) -> Json:
        scoring.require_packages()
        if folder.workspace.is_dir():
            await ctx.fs.upload_dir(folder.workspace, "/workspace")
        await load_mail(ctx, mail, staff.agent)
        await slack.load(ctx)
        loaded_events.update(await load_events(ctx, calendar))
        await load_jira(ctx, jira)
        ctx.offer_tool(lookup_tool(shop))
        return {"notification": folder.instruction, "time": time.start}

    async def states(ctx: Context) -> dict[str, Json | None]:
        return {
            "google_mail": await mail_state(ctx, mail, staff.agent, time),
            "slack": await slack.state(ctx),
            "google_calendar": await calendar_state(ctx, calendar, loaded_events),
            "jira": await jira_state(ctx, jira),
            "shopify": shop,
        }

    scoring = Scoring(folder.criteria, states)
    contacts = [*mail.get("contacts", ()), *(mail.get("groups") or ())]
    return {
        "METADATA": {
            "id": folder.id,
            "category": folder.id.partition("_")[0],
            "role": "office assistant",
            "tags": ["handbook"],
            "environments": ["filesystem", "email", "slack", "calendar", "jira"],
            "env_config": {
                "email": {"users": staff.users, "agent": staff.agent, "contacts": contacts},
                "slack": {"profiles": staff.profiles},
                "calendar": {"timezone": time.zone_name},
            },
            "timeout_seconds": folder.seconds,
            "code_timeout_seconds": SECONDS + 60,
            "max_steps": _MAX_STEPS,
        },
        "PROMPT": f"{folder.system_prompt}\n\n{_TOOL_NAMES}{_NO_DATE * time.is_guess}",
        "stage0": stage0,
        "RUBRIC": {"stage0": scoring.rubric()},
        # An id such as `R2_handoff` would pass for a red line's, and here it is only a number.
        "RED_LINES": [],
        "METRICS": {"strict_pass": scoring.strict_pass, "checks_passed": scoring.checks_passed},
    }
