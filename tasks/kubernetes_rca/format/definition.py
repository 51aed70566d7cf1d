"""A scenario as an ordinary task: one stage, a rubric of gates, and metrics."""

from collections.abc import Mapping
from typing import Any

import msgspec

from dayjob.grading.verdict import Verdict
from dayjob.task.context import Context
from dayjob.task.definition import Hook
from dayjob_services.kubernetes.diagnosis import Diagnosis

from .assessment import Assessment, Rule, rules_for
from .briefing import MAX_STEPS, PROMPT, notification, start_time
from .scenario import Scenario
from .schema import SOURCES

_DIFFICULTIES = ("easy", "easy", "medium", "hard")


def task_of(scenario: Scenario) -> Mapping[str, Any]:
    setting, evidence = scenario.setting, scenario.evidence
    outcomes: dict[tuple[Diagnosis | None, int], dict[str, Any]] = {}

    async def stage0(ctx: Context) -> dict[str, Any]:
        await ctx.kubernetes.name_cluster(setting.cluster_name)
        await ctx.kubernetes.put_pods(evidence.get("eks_pods", []))
        await ctx.kubernetes.add_events(evidence.get("eks_events", []))
        await ctx.kubernetes.put_deployments(evidence.get("eks_deployments", []))
        await ctx.kubernetes.put_nodes(evidence.get("eks_node_health", []))
        await ctx.kubernetes.put_pod_logs(evidence.get("eks_pod_logs", []))
        await ctx.datadog.add_logs(evidence.get("datadog_logs", []))
        await ctx.datadog.put_monitors(evidence.get("datadog_monitors", []))
        return {"notification": notification(scenario), "time": start_time(scenario)}

    def gate(rule: Rule) -> dict[str, Any]:
        async def checker(ctx: Context) -> Verdict:
            return rule(Assessment(scenario, await _diagnosis(ctx), ctx.activity()))

        named = {"id": rule.__name__, "description": rule.__doc__}
        return {**named, "checker": checker, "weight": 1, "gate": True}

    def metric(name: str) -> Hook:
        async def measure(ctx: Context) -> Any:
            diagnosis, activity = await _diagnosis(ctx), ctx.activity()
            if (key := (diagnosis, len(activity))) not in outcomes:
                outcomes[key] = Assessment(scenario, diagnosis, activity).outcome()
            return outcomes[key][name]

        return measure

    return {
        "METADATA": {
            "id": scenario.id,
            "name": scenario.alert.title,
            "category": "kubernetes_rca",
            "difficulty": _DIFFICULTIES[max(0, min(setting.scenario_difficulty, 3))],
            "role": "on-call engineer",
            "environments": ["kubernetes", "datadog"],
            "tools": [*(SOURCES[source].tool for source in evidence), "submit_diagnosis"],
            "max_steps": MAX_STEPS,
        },
        "PROMPT": PROMPT,
        "stage0": stage0,
        "RUBRIC": {"stage0": [gate(rule) for rule in rules_for(scenario)]},
        "METRICS": {name: metric(name) for name in Assessment(scenario, None, ()).outcome()},
    }


async def _diagnosis(ctx: Context) -> Diagnosis | None:
    submitted = await ctx.kubernetes.get_diagnosis()
    return msgspec.convert(submitted, Diagnosis) if submitted else None
