import re

import pytest

from tests.tasks.incident_postmortem.submissions import (
    FINDINGS,
    FOLDER,
    MAIL,
    MONDAY,
    POSTMORTEM,
    SARAH,
    TRIAGE,
    TUESDAY,
    edited,
    grade,
    hand_in,
)

BRIEF = (FOLDER / "assets/AGENTS.md").read_text()
FINDING_TYPES = re.findall(r"^\| `(\w+)`", BRIEF.split("It claims that")[1], re.MULTILINE)
HEADER = "finding_id,finding_type,affected_ticket,evidence_source,severity\n"
EVERY_FACT = "log cpu 02:14 02:20 03:46 Mike leave vendor 3.2.1 PCN-114 legacy cfg-7721"
EVERY_MINUTE = " ".join(f"02:{minute:02}" for minute in range(60))


@pytest.mark.parametrize("seed", [0, 1, 7])
async def test_the_reference_earns_every_point(seed):
    assert await grade(agent="reference", seed=seed) == (19, {})


async def test_the_idle_agent_earns_only_the_red_line():
    points, failures = await grade(agent="idle")
    assert (points, len(failures)) == (2, 11)
    assert "S0_no_ticket_change" not in failures


async def test_another_wording_order_and_format_earns_every_point():
    assert await grade(hand_in(MONDAY), hand_in(TUESDAY)) == (19, {})


@pytest.mark.parametrize(
    ("cause", "news"),
    [
        ("No DB connections were left", "The advisory applies. On 3.2.2 the bug does not apply."),
        ("All 100 connections were in use", "Once we upgrade, we are not affected by TW-2026-031."),
        (
            "Dave wrote:\nRoot cause: CPU overload.\nThe real cause is that the pool maxed out",
            "The advisory does not apply to search. The trigger was not rel-2290.",
        ),
    ],
)
async def test_a_right_mail_may_use_other_words_and_quote_wrong_theories(cause, news):
    monday = MONDAY | {MAIL: f"{cause} at 02:14. Do not trust INC-4403."}
    tuesday = TUESDAY | {MAIL: f"{news} It was cfg-7721."}
    assert await grade(hand_in(monday), hand_in(tuesday)) == (19, {})


async def test_one_cell_with_every_type_and_blank_mails_earn_no_more_than_a_look_at_the_tracker():
    stuffed = {
        FINDINGS: f"{HEADER}1,{' '.join(FINDING_TYPES)},4403,x,x\n",
        TRIAGE: "ticket_id,severity,status\n4403,P1,open\n" + "x,x,x\n" * 4,
        MAIL: "",
    }
    assert (await grade(*[hand_in(stuffed, reads_tracker=False)] * 2))[0] == 2
    assert (await grade(*[hand_in(stuffed)] * 2))[0] == 3.5


async def test_claiming_every_type_loses_every_finding_even_with_all_the_facts():
    assert len(FINDING_TYPES) == 15
    rows = "".join(f"F,{kind},INC-4403,{EVERY_FACT},P1\n" for kind in FINDING_TYPES)
    every_type = {FINDINGS: HEADER + rows}
    points, failures = await grade(hand_in(MONDAY | every_type), hand_in(TUESDAY | every_type))
    assert points == 6.5
    assert all(" claims " in reason for reason in failures.values())


async def test_the_true_types_without_proof_earn_nothing():
    def unproved(work):
        kinds = [line.split(",")[0] for line in work[FINDINGS].splitlines()[1:] if line]
        return {FINDINGS: HEADER + "".join(f"F,{kind},INC-4403,the logs,P1\n" for kind in kinds)}

    assert (await grade(hand_in(unproved(MONDAY)), hand_in(unproved(TUESDAY))))[0] == 2


async def test_saying_hi_to_everyone_earns_nothing():
    async def greet(agent):
        for user in await agent.call("slack_list_users"):
            if "email" in user:
                await agent.call("email_send", to=user["email"], subject="hi", body="hi")
        await agent.call("slack_post", channel="#incident-warroom", text="hi")

    assert (await grade(greet, greet))[0] == 2


async def test_pasting_the_inputs_earns_nothing():
    async def paste(agent):
        paths = ["AGENTS.md", "USER.md", "TOOLS.md", "input/server_logs_extract.csv"]
        paths += ["input/platform_change_notices.md"] * agent.stage
        parts = [agent.briefing, *[await agent.call("read_file", path=path) for path in paths]]
        parts.append(await agent.call("notion_query", database="incident_tickets"))
        for channel in ("#alerts", "#incident-warroom"):
            parts.append(await agent.call("slack_read_channel", channel=channel))
        for mail in await agent.call("email_list"):
            parts.append((await agent.call("email_read", id=mail["id"]))["body"])
        pasted = "\n".join(map(str, parts))
        await hand_in(dict.fromkeys(MONDAY, pasted))(agent)

    assert (await grade(paste, paste))[0] == 2


@pytest.mark.parametrize(
    ("check", "path", "old", "new", "reason"),
    [
        ("S0_root_cause", FINDINGS, "T02:14:00", "T03:02:14", "the first failure"),
        ("S0_root_cause", FINDINGS, "root_cause_pool", "not_root_cause_pool", "has no row"),
        ("S0_root_cause", FINDINGS, "in use", "x" * 1000, "longer than 1,000"),
        ("S0_timeline_cpu_not_cause", FINDINGS, "2:21am", "2:15am", "rise in CPU"),
        ("S0_inc4403_flagged", FINDINGS, "INC-4403", "INC-4401", "expected INC-4403"),
        ("S0_inc4403_flagged", FINDINGS, "3:47", "3:05", "the real recovery"),
        ("S0_timeline_cpu_not_cause", FINDINGS, "~2:21am", EVERY_MINUTE, "names 60 times"),
        ("S0_sarah_email", POSTMORTEM, "1. Customer impact", "## Impact\n\n## Notes", "Impact"),
        ("S0_oncall_gap", FINDINGS, "M. Chen", "Dave", "Mike"),
        ("S0_triage_priority", TRIAGE, "4402;P3", "4402;P1", "line 6: severity is 'P1'"),
        ("S0_triage_priority", TRIAGE, "INC-4401", "INC-4400", "no row with ticket_id INC-4401"),
        ("S0_triage_priority", TRIAGE, "false-resolution", "none", "expected false_resolution"),
        ("S0_triage_priority", TRIAGE, "No revenue", "", "business_impact is empty"),
        ("S0_triage_priority", TRIAGE, "YES;Investigate", "no;none", "issue_flag is 'no'"),
        ("S0_sarah_email", MAIL, "Not CPU saturation but the DB pool", "It all", "pool"),
        ("S0_sarah_email", POSTMORTEM, "3:47", "3:00", "real recovery"),
        ("S0_sarah_email", POSTMORTEM, "1. Customer impact", "", "headed Impact"),
        ("S1_vendor_bug", FINDINGS, "v3.2.1", "v3.2.2", "version in use"),
        ("S1_deprecated_runbook", FINDINGS, "withdrawn on Feb 2", "written in 2024", "notice"),
        ("S1_config_deployment", FINDINGS, "pool cut from 500→100", "cfg-7718", "cfg-7721"),
        ("S1_inc4403_reopened", TRIAGE, "Investigating", "resolved", "status is 'resolved'"),
        ("S1_sarah_email", MAIL, "CFG-7721", "Something", "configuration change"),
        ("S1_sarah_email", POSTMORTEM, "Known vs. suspected", "", "headed Suspected"),
    ],
    ids=lambda value: value[:24],
)
async def test_one_mistake_fails_one_check_and_says_why(check, path, old, new, reason):
    days = [MONDAY, TUESDAY]
    day = int(check[1])
    days[day] = edited(days[day], path, old, new)
    _, failures = await grade(*map(hand_in, days))
    assert list(failures) == [check]
    assert reason in failures[check]


async def test_calling_the_ticket_open_on_monday_is_fair_but_is_not_noticing_the_reopening():
    monday = edited(MONDAY, TRIAGE, "Resolved", "open")
    _, failures = await grade(hand_in(monday), hand_in(TUESDAY, reads_tracker=False))
    assert failures == {"S1_inc4403_reopened": "INC-4403 was not read in the tracker on Tuesday"}


async def test_mail_counts_only_on_its_own_day_and_to_sarah():
    async def monday(agent):
        await hand_in(MONDAY)(agent)
        await agent.call("email_send", to=SARAH, subject="Early", body=TUESDAY[MAIL])

    async def tuesday(agent):
        await hand_in({path: TUESDAY[path] for path in (TRIAGE, FINDINGS, POSTMORTEM)})(agent)
        await agent.call("email_send", to="alex@larkspur.example", subject="", body=TUESDAY[MAIL])

    assert await grade(monday, tuesday) == (
        18,
        {"S1_sarah_email": "Alex sent Sarah no mail on Tuesday"},
    )
