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
from .meaning import examples_for, holds_up
from .scenario import Scenario
from .schema import SOURCES

_DIFFICULTIES = ("easy", "easy", "medium", "hard")


def task_of(scenario: Scenario) -> Mapping[str, Any]:
    setting, evidence = scenario.setting, scenario.evidence
    outcomes: dict[tuple[Diagnosis | None, str], dict[str, Any]] = {}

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

    async def outcome_by_words(ctx: Context) -> dict[str, Any]:
        diagnosis, activity = await _diagnosis(ctx), ctx.activity()
        if (key := (diagnosis, repr(activity.actions))) not in outcomes:
            outcomes[key] = Assessment(scenario, diagnosis, activity).outcome()
        return outcomes[key]

    async def judged(ctx: Context) -> Verdict:
        """A diagnosis that has already failed is not worth a request."""
        diagnosis = await _diagnosis(ctx)
        if diagnosis and (await outcome_by_words(ctx))["passed"]:
            return await holds_up(ctx, scenario, diagnosis)
        return Verdict(True)

    def gate(rule: Rule) -> dict[str, Any]:
        async def checker(ctx: Context) -> Verdict:
            verdict = rule(Assessment(scenario, await _diagnosis(ctx), ctx.activity()))
            if verdict and rule is Assessment.one_right_cause:
                return Verdict.all(verdict, await judged(ctx))
            return verdict

        named = {"id": rule.__name__, "description": rule.__doc__}
        return {**named, "checker": checker, "weight": 1, "gate": True}

    def metric(name: str) -> Hook:
        async def measure(ctx: Context) -> Any:
            if name in ("passed", "failure_reason") and not (verdict := await judged(ctx)):
                return False if name == "passed" else verdict.reason
            return (await outcome_by_words(ctx))[name]

        return measure

    level = setting.scenario_difficulty
    return {
        "METADATA": {
            "id": scenario.id,
            "name": scenario.alert.title,
            "category": "kubernetes_rca",
            "difficulty": "" if level is None else _DIFFICULTIES[max(0, min(level, 3))],
            "role": "on-call engineer",
            "environments": ["kubernetes", "datadog"],
            "tools": [*(SOURCES[source].tool for source in evidence), "submit_diagnosis"],
            "max_steps": MAX_STEPS,
            "judge": "optional",
        },
        "PROMPT": PROMPT,
        "stage0": stage0,
        "RUBRIC": {"stage0": [gate(rule) for rule in rules_for(scenario)]},
        "JUDGE_EXAMPLES": examples_for(scenario),
        "METRICS": {name: metric(name) for name in Assessment(scenario, None, ()).outcome()},
    }


async def _diagnosis(ctx: Context) -> Diagnosis | None:
    submitted = await ctx.kubernetes.get_diagnosis()
    return msgspec.convert(submitted, Diagnosis) if submitted else None
