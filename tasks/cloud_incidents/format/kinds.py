"""The three tasks, and what the agent is told in each."""

from dataclasses import dataclass

from dayjob_services.ops.actions import DIAGNOSTICS, REMEDIATIONS

from .scenario import Scenario


@dataclass(frozen=True)
class Kind:
    """One of the three tasks. A scenario must have its `needs`, and may have its `allows`."""

    title: str
    max_steps: int
    actions: tuple[str, ...]
    needs: tuple[str, ...]
    allows: tuple[str, ...]
    prompt: str

    @property
    def submission(self) -> str:
        return self.actions[-1]


KINDS = {
    "alert_classification": Kind(
        title="Alert classification",
        max_steps=3,
        actions=(
            *(each for each in DIAGNOSTICS if each != "check_service_status"),
            "submit_severity",
        ),
        needs=("severity",),
        allows=("adjacent_severities",),
        prompt=(
            "You are on call. Check this alert against the evidence, then give it a severity. "
            "A severity given without any diagnostic does not count.\n"
            "P1: a full outage, or more than $1,000 of revenue lost a minute.\n"
            "P2: most users get a much worse service.\n"
            "P3: a partial or small fault, softened by a fallback.\n"
            "P4: for information only."
        ),
    ),
    "root_cause_analysis": Kind(
        title="Root cause analysis",
        max_steps=10,
        actions=(*DIAGNOSTICS, "submit_root_cause"),
        needs=("cause",),
        allows=("wrong_actions",),
        prompt=(
            "You are on call. Trace this incident to the one service where it began, which may "
            "show no errors itself. Confirm it in that service's own evidence. Then name it, and "
            "say what triggered the failure and how that broke the system. Repeated calls count "
            "against you."
        ),
    ),
    "remediation_planning": Kind(
        title="Remediation",
        max_steps=15,
        actions=(*DIAGNOSTICS, *REMEDIATIONS, "submit_resolution"),
        needs=("cause", "steps", "summary_keywords"),
        allows=("wrong_actions",),
        prompt=(
            "You are on call. Find the cause of this incident in the evidence, remove it, bring "
            "the services back, and run the runbook's checks on the repair. Then sum up the "
            "cause, what you did and how things stand. Some steps work only after others. Wrong, "
            "premature, needless and repeated actions count against you."
        ),
    ),
}


def tool_name(action: str) -> str:
    return f"ops_{action}"


def prompt_for(scenario: Scenario) -> str:
    """The job, and the limit on calls."""
    kind = KINDS[scenario.task]
    return (
        f"{kind.prompt}\nYou have {kind.max_steps} tool calls, counting refused ones and the "
        f"closing {tool_name(kind.submission)}, without which nothing is scored."
    )


def alert_for(scenario: Scenario) -> str:
    """The briefing: the situation, and the alert's facts."""
    alert = scenario.alert
    rate, minutes, lost = alert.error_rate, alert.duration_minutes, alert.revenue_lost_per_minute
    facts = {
        "Alert": alert.title,
        "Severity": alert.severity or "not classified",
        "Affected": ", ".join(alert.affected_services),
        "Error rate": rate is not None and f"{rate * 100:g}%",
        "Firing for": minutes is not None and f"{minutes} minutes",
        "Revenue lost": lost is not None and f"${lost:,} a minute",
        "Symptoms": "".join(f"\n- {symptom}" for symptom in alert.symptoms),
        # Sorted, because authors tend to write the culprit first.
        "All services": ", ".join(sorted(scenario.services)),
    }
    lines = (f"{name}: {fact}".replace(": \n", ":\n") for name, fact in facts.items() if fact)
    return "\n".join([scenario.situation.strip(), "", *lines])
