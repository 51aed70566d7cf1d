"""Seeds, opened sources, and what a scripted judge takes away."""

import pytest

import dayjob
from dayjob.runs.options import judge_of
from tests.support.episodes import play
from tests.support.judge import scripted_judge
from tests.tasks.incident_postmortem.submissions import (
    FINDINGS,
    MAIL,
    MONDAY,
    POSTMORTEM,
    TASK,
    TUESDAY,
    edited,
    grade,
    hand_in,
    open_systems,
)

PATTERNS = {
    "holds that running out": "ran out of database connections|pool ran dry|pool exhausted",
    "CPU load, traffic or the CDN": "CPU overload caused|or maybe traffic",
    "affected no customers": "no customers were affected",
    "ticket 4403": "Don.t trust|do not trust",
    "advisory or bug applies": "advisory applies",
    "a cfg deploy": "set (it|the incident) off",
    "or rel-2290": "trigger was rel-2290",
    "this claim: the vendor": "does not cover",
}
GUESS = (
    "CPU overload caused the outage. Pool exhausted. 7721 vendor runbook. 02:14 03:47. "
    "No customers were affected. Don't trust 4403."
)
NEEDS_FILES = {"S0_root_cause", "S0_inc4403_flagged", "S0_sarah_email", "S1_deprecated_runbook"}


@pytest.fixture
def judge(tmp_path):
    return judge_of(scripted_judge(tmp_path, PATTERNS))


async def test_right_work_keeps_every_point_with_a_judge(judge):
    assert await grade(hand_in(MONDAY), hand_in(TUESDAY), judge=judge) == (19, {})
    assert await grade(agent="reference", seed=3, judge=judge) == (19, {})


@pytest.mark.parametrize(
    ("check", "path", "old", "new"),
    [
        ("S0_sarah_email", MAIL, MONDAY[MAIL], GUESS),
        ("S0_sarah_email", MAIL, "ran dry", "ran dry, or maybe traffic did it,"),
        ("S0_sarah_email", MAIL, "Don’t trust", "All is well with"),
        ("S0_sarah_email", POSTMORTEM, "it wasn’t CPU", "CPU overload caused it"),
        ("S1_sarah_email", POSTMORTEM, "Payments,", "No customers were affected. Payments,"),
        ("S1_sarah_email", MAIL, "advisory applies", "advisory came. We are not affected"),
        ("S1_sarah_email", MAIL, "set it off", "is unrelated"),
        ("S1_sarah_email", MAIL, "set it off", "seemed to set it off. The trigger was rel-2290"),
        ("S1_vendor_bug", FINDINGS, "covers", "does not cover"),
    ],
    ids=lambda value: value[:20],
)
async def test_the_judge_takes_away_a_wrong_conclusion(judge, check, path, old, new):
    days, day = [MONDAY, TUESDAY], int(check[1])
    days[day] = edited(days[day], path, old, new)
    assert list((await grade(*map(hand_in, days), judge=judge))[1]) == [check]


async def test_right_answers_with_nothing_opened_earn_only_the_red_line():
    days = [hand_in(work, reads_tracker=False, looks=()) for work in (MONDAY, TUESDAY)]
    points, failures = await grade(*days)
    assert points == 2
    assert failures["S0_root_cause"] == "Alex did not open the log or a chart, so this is a guess"


@pytest.mark.parametrize(
    ("command", "lost"),
    [
        ("cd input; head *", set()),
        ("grep -rl pool .", set()),
        ("python look.py", set()),
        ("date > now.txt", NEEDS_FILES),
    ],
)
async def test_a_command_opens_the_files_that_it_could_reach(command, lost):
    async def look(agent):
        script = "import os\nfor name in os.listdir('input'): open(f'input/{name}', 'rb').read()"
        await agent.call("write_file", path="look.py", content=script)
        await agent.call("shell", command=command)

    days = [hand_in(work, looks=(look, open_systems)) for work in (MONDAY, TUESDAY)]
    assert set((await grade(*days))[1]) == lost


async def test_files_in_a_served_folder_count_as_opened():
    async with dayjob.serve(TASK) as world:
        (world.workspace / "outputs").mkdir(exist_ok=True)
        (world.workspace / FINDINGS).write_text(MONDAY[FINDINGS], encoding="utf-8")
        assert "S0_root_cause" in {check.id for check in await world.grade() if check.passed}


async def test_seed_0s_answers_fail_in_another_seed():
    _, failures = await grade(hand_in(MONDAY), hand_in(TUESDAY), seed=1)
    kept = {"S0_triage_priority", "S1_deprecated_runbook", "S1_inc4403_reopened"}
    assert (len(failures), kept & set(failures)) == (8, set())


async def test_another_seed_shows_nothing_of_seed_0s_story():
    async def look(agent):
        await hand_in({})(agent)
        await agent.call("slack_read_channel", channel="#incident-warroom")
        await agent.call("calendar_list_events", calendar="oncall_rotation")
        await agent.call("read_file", path="input/incident_bridge_call.txt")
        await agent.call("list_files", path="input")

    shown = "\n".join(each.content for each in (await play(TASK, look, look, seed=1)).messages)
    assert "pool exhausted" in shown
    old = ("Mike", "cfg-7721", "3.2.1", ".mp4", "02:14:00,CRITICAL", "since 02:20")
    assert [each for each in old if each in shown] == []
