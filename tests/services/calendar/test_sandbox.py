from tests.support.episodes import play, write_task

TASK = """
PROMPT = "Keep the calendar."

async def stage0(ctx):
    await ctx.calendar.create_calendar("Team")
    await ctx.calendar.add_event("Team", "Review", "2026-03-03T09:00", "2026-03-03T10:00")
    return {"notification": "Replace the review.", "time": "2026-03-02T09:00:00+00:00"}

async def replaced(ctx):
    return [event["summary"] for event in await ctx.calendar.get_events("Team")] == ["Retro"]

RUBRIC = {"stage0": [{"id": "replaced", "checker": replaced, "weight": 1}]}
"""
SCRIPT = """python - <<'END'
from datetime import datetime
import caldav

client = caldav.DAVClient(url="http://radicale:5232", username="benchmark", password="")
[team] = client.principal().calendars()
[review] = team.search(event=True, start=datetime(2026, 3, 1), end=datetime(2026, 3, 8))
print(review.icalendar_component["summary"])
review.delete()
team.save_event(dtstart=datetime(2026, 3, 4, 9), dtend=datetime(2026, 3, 4, 10), summary="Retro")
END
"""


async def test_a_script_in_the_sandbox_finds_the_calendar_at_clawmarks_address(tmp_path):
    outcomes = []

    async def work(agent):
        outcomes.append(await agent.call("shell", command=SCRIPT))

    episode = await play(write_task(tmp_path / "diary", TASK, environments=["calendar"]), work)
    assert [(each["exit_code"], each["output"].strip()) for each in outcomes] == [(0, "Review")]
    assert episode.result.score == 1
    written = [a for a in episode.world.journal if a.writes and a.door == "caldav"]
    assert [(action.actor, action.operation) for action in written] == [
        ("agent", "cancel_event"),
        ("agent", "create_event"),
    ]
