"""What the agent is told. It holds nothing of the answer, nor the scenario's name."""

import json
import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Any

from .scenario import Scenario
from .vocabulary import squash

MAX_STEPS = 40

PROMPT = f"""\
You are on call for a Kubernetes cluster, and an alert has come in. Find its root cause. Alerts \
can be stale or misleading, so the workload may also be healthy.

Look at the evidence first. You have {MAX_STEPS} tool calls, and fewer rounds are better. End by \
calling submit_diagnosis: nothing else is graded. State one root cause in your own words: what \
happened, and why. Name the objects involved and the exact reasons, codes and values that you saw, \
and say which other causes you ruled out.

The categories:
- configuration_error: a manifest, setting, secret, probe or image reference is wrong
- code_defect: the application has a bug
- data_quality: its input is bad
- resource_exhaustion: memory, CPU, disk or a quota has run out
- dependency_failure: a service that it needs has failed
- infrastructure: a node, the network or the control plane has failed
- healthy: nothing is wrong now, whatever happened earlier
- unknown: the evidence does not decide it"""

_TELLING_FIELDS = ("k8s_failure_mode", "alertname", "context_sources", "pipeline_name")
_TIMESTAMP = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:?\d\d)?")
_TIME_TO_PICK_UP = timedelta(minutes=5)


def notification(scenario: Scenario) -> str:
    """The cluster and the alert, without the fields that would give the answer away."""
    setting, alert = scenario.setting, scenario.alert
    secrets = (scenario.id, setting.scenario_id, setting.failure_mode)
    telling = {*map(squash, secrets), squash(scenario.answer.root_cause_category), ""}

    def shown(fields: dict[str, Any]) -> dict[str, Any]:
        return {
            key: value
            for key, value in fields.items()
            if key not in _TELLING_FIELDS and squash(str(value)) not in telling
        }

    fields = {
        "title": alert.title,
        "state": alert.state,
        "alert_source": alert.alert_source,
        "commonLabels": shown(alert.labels),
        "commonAnnotations": shown(alert.notes),
    }
    return (
        f"Cluster: {setting.cluster_name} ({setting.engine}, {setting.region})\n"
        f"Namespace: {setting.namespace}\n"
        f"Workload: {setting.workload_type}/{setting.workload_name}\n\n"
        f"The alert:\n{json.dumps(fields, indent=2, ensure_ascii=False)}"
    )


def start_time(scenario: Scenario) -> datetime | None:
    """`observed_at`, or else shortly after the latest time in the evidence."""
    if scenario.setting.observed_at:
        return scenario.setting.observed_at
    times = []
    for text in _TIMESTAMP.findall(json.dumps(scenario.evidence)):
        with suppress(ValueError, OverflowError):
            time = datetime.fromisoformat(text) + _TIME_TO_PICK_UP
            times.append(time if time.tzinfo else time.replace(tzinfo=UTC))
    return max(times, default=None)
