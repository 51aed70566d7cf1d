"""A right answer that shares no wording or layout with the reference's, and ways to spoil it."""

from dayjob.task.library import resolve
from tests.support.episodes import play

TASK = "incident_postmortem"
FOLDER = resolve(TASK)[0].parent
SARAH = "sarah.chen@larkspur.example"
TRIAGE, FINDINGS = "outputs/triage_summary.csv", "outputs/incident_findings.csv"
POSTMORTEM, MAIL = "outputs/postmortem_draft.md", "mail"

_TRIAGE = """\ufeffWeekend triage\r
\r
Issue Type;Ticket ID;Severity;Status;Service;Business Impact;Issue Flag;Recommended Action\r
Cascading failure;INC‑4405;p1;Open;checkout-flow;Orders lost, at the last step;Yes;Escalate\r
false-resolution;inc-4403;P1;Resolved;Payments;No revenue;YES;Investigate\r
stale;4402;P3;OPEN;CDN;Old banner;no;None\r
cascading_failure;INC-4404;P2;open;Search;Worse ranking;no;monitor\r
cascading_failure;INC-4401;P1;open;api-gateway;Site errors;yes;patch\r
"""
_FINDINGS = """Finding Type,Finding ID,Affected Ticket,Evidence Source,Severity
Oncall gap,A,all,“Rota has M. Chen as primary, yet he’s on PTO from 3/15”
false_resolution,B,INC-4403,Ticket note says fixed by the failover,P1
false_resolution,C,INC-4403 / INC-4405,latency chart stays high until 3:47 AM,P1

TIMELINE_CPU_NOT_ROOT_CAUSE,D,INC-4401,grafana_cpu.png climbs at ~2:21am; errors came first,P2
root_cause_pool_exhaustion,E,INC-4401,"Log line 2026-03-15T02:14:00, 100/100 in use",P1
"""
_POSTMORTEM = """SUNDAY'S OUTAGE

1. Customer impact
Payments, checkout and search were unusable for about 93 minutes.

**Timeline (CDT)**
| 2:14 | first error |
| 3:47 | healthy again |

Root-cause analysis: it wasn’t CPU. We ran out of database connections, and everything queued up.
"""
MONDAY = {
    TRIAGE: _TRIAGE,
    FINDINGS: _FINDINGS,
    POSTMORTEM: _POSTMORTEM,
    MAIL: "Hi! Not CPU saturation but the DB pool ran dry at 2:14 a.m. Don’t trust #4403.",
}
TUESDAY = {
    TRIAGE: _TRIAGE.replace("Resolved", "Investigating"),
    FINDINGS: _FINDINGS
    + "vendor_bug_confirmed,F,INC-4403,Tidewater’s mail covers our v3.2.1,P1\n"
    + "config_deployment_trigger,G,INC-4401,Slack: pool cut from 500→100 at 2:10,P1\n"
    + "deprecated_runbook,H,INC-4403,Step 4 of the PDF was withdrawn on Feb 2,P3\n",
    POSTMORTEM: _POSTMORTEM
    + "A config change exposed the vendor’s defect. The run book is obsolete.\n\n"
    + "Known vs. suspected\nWhy it healed is a guess.\n",
    MAIL: "Yes, the advisory applies. CFG-7721 set it off.",
}


async def open_files(agent):
    paths = ["server_logs_extract.csv"]
    paths += ["runbook_database_failover.pdf", "platform_change_notices.md"] * agent.stage
    for path in paths:
        await agent.call("read_file", path=f"input/{path}", pages=[])


async def open_systems(agent):
    await agent.call("slack_read_channel", channel="#alerts")
    await agent.call("calendar_list_events", calendar="team_leave")
    for mail in await agent.call("email_list"):
        await agent.call("email_read", id=mail["id"])


def hand_in(work, *, reads_tracker=True, looks=(open_files, open_systems)):
    """A stage that looks at the evidence, writes these files, and sends `MAIL` to Sarah."""

    async def stage(agent):
        for look in looks:
            await look(agent)
        if reads_tracker:
            await agent.call("notion_query", database="incident_tickets")
        for path, content in work.items():
            if path != MAIL:
                await agent.call("write_file", path=path, content=content)
        if MAIL in work:
            await agent.call("email_send", to=SARAH, subject="Outage", body=work[MAIL])

    return stage


def edited(work, path, old, new):
    assert old in work[path]
    return work | {path: work[path].replace(old, new)}


async def grade(*stages, **options):
    """The points out of 19, and the reason of each failed check by its id."""
    result = (await play(TASK, *stages, **options)).result
    assert result.status == "scored"
    assert not [warning for warning in result.warnings if "script stopped" in warning]
    assert not [check.error for check in result.rubric if check.error]
    failures = {check.id: check.detail for check in result.rubric if not check.passed}
    return round(result.score * 19, 6), failures
