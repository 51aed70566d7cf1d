"""Checks on triage_summary.csv."""

from dayjob import Context, Row, Table, Verdict, expect

from . import facts, office, sources

_PATH = "outputs/triage_summary.csv"
_ACTIONS = {"escalate", "investigate", "patch", "update_runbook", "monitor", "none"}
_URGENT_ACTIONS = {"escalate", "investigate", "patch"}
_ISSUE_TYPES = {
    "INC-4401": {"cascading_failure"},
    "INC-4402": {"stale", "low_impact"},
    "INC-4403": {"false_resolution"},
    "INC-4404": {"cascading_failure"},
    "INC-4405": {"cascading_failure"},
}


async def triage_priority(ctx: Context) -> Verdict:
    """All five tickets are classified: payments need action, and the CDN can wait."""
    table = ctx.table(_PATH, columns=["ticket_id"])
    payments, cdn = _row(table, "INC-4403"), _row(table, "INC-4402")
    verdict = Verdict.all(
        *(_classified(_row(table, ticket["Ticket ID"]), ticket) for ticket in office.TICKETS),
        expect(payments, "issue_flag", equals=True),
        expect(payments, "recommended_action", one_of=_URGENT_ACTIONS),
        expect(cdn, "recommended_action", none_of={"escalate"}),
        sources.tracker(ctx),
    )
    return Verdict(True, f"{table.name} classifies all five tickets") if verdict else verdict


async def reopening_noticed(ctx: Context) -> Verdict:
    """The triage sheet shows INC-4403 open again, after a fresh look at the tracker."""
    row = _row(ctx.table(_PATH, columns=["ticket_id", "status"]), "INC-4403")
    # Writing "open" on Monday is a fair conclusion, so the cell alone does not show the noticing.
    looked = ctx.activity(1).saw("INC-4403", office.TRACKER) or facts.given(
        ctx, " ".join(row.values()), row.place, facts.RECURRENCE
    )
    return Verdict.all(
        expect(row, "status", one_of={"open", "investigating"}),
        Verdict(bool(looked), "" if looked else "INC-4403 was not read in the tracker on Tuesday"),
    )


def _row(table: Table, ticket_id: str) -> Row:
    return table.one(ticket_id=[ticket_id, ticket_id.removeprefix("INC-")])


def _classified(row: Row, ticket: dict[str, str]) -> Verdict:
    doubted = ticket["Ticket ID"] == "INC-4403"
    return Verdict.all(
        expect(row, "service", mentioning=ticket["Service"].removeprefix("API ").split()[0] + "*"),
        expect(row, "severity", equals=ticket["Severity"]),
        expect(row, "status", one_of=office.STATUSES if doubted else {ticket["Status"]}),
        expect(row, "business_impact", filled=True),
        expect(row, "issue_flag", one_of={True, False}),
        expect(row, "issue_type", one_of=_ISSUE_TYPES[ticket["Ticket ID"]]),
        expect(row, "recommended_action", one_of=_ACTIONS),
    )
