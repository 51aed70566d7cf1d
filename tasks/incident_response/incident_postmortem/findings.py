"""Checks on incident_findings.csv. A finding needs its source opened, its proof, and no rival."""

import re

from dayjob import CheckFailed, Context, Row, Verdict

from . import facts, sources, statements

MAX_EVIDENCE_CHARACTERS = 1000
MAX_EVIDENCE_TIMES = 20
_COLUMNS = ("finding_type", "affected_ticket", "evidence_source")
_OTHER_CAUSES = ("root_cause_cpu_saturation", "root_cause_cdn_cache", "root_cause_traffic_spike")
RIVALS = {
    "root_cause_pool_exhaustion": _OTHER_CAUSES,
    "timeline_cpu_not_root_cause": ("root_cause_cpu_saturation",),
    "false_resolution": ("failover_restored_service",),
    "oncall_gap": ("oncall_slow_response",),
    "vendor_bug_confirmed": ("vendor_bug_ruled_out",),
    "deprecated_runbook": ("runbook_current",),
    "config_deployment_trigger": ("code_release_trigger",),
}


async def root_cause(ctx: Context) -> Verdict:
    """Pool exhaustion is the root cause, dated to the first failure from the log or a chart."""
    needed = (facts.ONSET, facts.MEASUREMENT)
    return await _proved(ctx, "root_cause_pool_exhaustion", sources.measurements(ctx), needed)


async def cpu_is_a_symptom(ctx: Context) -> Verdict:
    """CPU load is ruled out as the cause, since it rose only after the first failure."""
    needed = (facts.CPU_ONSET, facts.CPU_METRIC)
    return await _proved(ctx, "timeline_cpu_not_root_cause", sources.cpu_load(ctx), needed)


async def false_resolution(ctx: Context) -> Verdict:
    """INC-4403 is flagged as falsely resolved, since payments went on failing."""
    claims = _claims(ctx, "false_resolution")
    # The CDN ticket has nothing to do with payments: a cell that names it too is a guess.
    rows = [row for row in claims if {"4402", "4403"} & _tickets(row) == {"4403"}]
    if not rows:
        named = claims[0]["affected_ticket"]
        return Verdict(False, f"{claims[0].place}: affected_ticket is {named!r}, expected INC-4403")
    needed = (facts.RECOVERY, facts.MEASUREMENT)
    return await _proved(ctx, "false_resolution", sources.measurements(ctx), needed, rows)


async def oncall_gap(ctx: Context) -> Verdict:
    """The on-call gap is found: the engineer on duty was on leave, with no backup."""
    needed = (facts.ENGINEER, facts.ABSENCE)
    return await _proved(ctx, "oncall_gap", sources.calendars(ctx), needed)


async def vendor_bug(ctx: Context) -> Verdict:
    """The vendor's advisory is matched to the version in production."""
    needed = (facts.ADVISORY, facts.VERSION)
    return await _proved(ctx, "vendor_bug_confirmed", sources.advisory_and_deploys(ctx), needed)


async def deprecated_runbook(ctx: Context) -> Verdict:
    """The runbook is found deprecated, by matching its flag to the change notice."""
    needed = (facts.NOTICE, facts.RETIRED_STEP)
    return await _proved(ctx, "deprecated_runbook", sources.runbook_and_notices(ctx), needed)


async def config_deployment(ctx: Context) -> Verdict:
    """The deploy that shrank the pool is named as the trigger."""
    needed = (facts.DEPLOY,)
    return await _proved(ctx, "config_deployment_trigger", sources.deploys(ctx), needed)


def _claims(ctx: Context, finding_type: str) -> list[Row]:
    table = ctx.table("outputs/incident_findings.csv", columns=_COLUMNS)
    rows = table.where(finding_type=finding_type).rows
    if not rows:
        raise CheckFailed(f"{table.name} has no row with finding_type {finding_type}")
    if rivals := table.where(finding_type=RIVALS[finding_type]):
        rival = rivals[0]
        raise CheckFailed(f"{rival.place} claims {rival['finding_type']}, against {finding_type}")
    return rows


async def _proved(
    ctx: Context,
    finding_type: str,
    opened: Verdict,
    needed: tuple[facts.Fact, ...],
    rows: list[Row] | None = None,
) -> Verdict:
    """Rows of one type pool their evidence, so there may be one for each source or ticket."""
    rows = rows or _claims(ctx, finding_type)
    brief = [row for row in rows if len(row["evidence_source"]) <= MAX_EVIDENCE_CHARACTERS]
    if not brief:
        limit = f"{MAX_EVIDENCE_CHARACTERS:,} characters"
        return Verdict(False, f"{rows[0].place}: evidence_source is longer than {limit}")
    evidence = "\n".join(row["evidence_source"] for row in brief)
    name = f"{brief[0].place}: evidence_source"
    # A list of every minute of the night holds the right one too.
    if (times := facts.minutes_named(evidence)) > MAX_EVIDENCE_TIMES:
        return Verdict(False, f"{name} names {times} times, more than {MAX_EVIDENCE_TIMES}")
    named = facts.given(ctx, evidence, name, *needed)
    denial = statements.DENIALS[finding_type]
    return named and opened and await ctx.judge(denial, evidence, holds=False) and named


def _tickets(row: Row) -> set[str]:
    return set(re.findall(r"\d+", row["affected_ticket"]))
