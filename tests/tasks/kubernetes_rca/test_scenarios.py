import json
import re

import pytest

from dayjob.task.library import list_tasks
from tasks.kubernetes_rca.format.scenario import read_scenario
from tasks.kubernetes_rca.format.vocabulary import failure_modes, squash
from tests.support.episodes import play
from tests.tasks.kubernetes_rca.cases import FOLDERS, SUITE, answer_of, diagnose

each_scenario = pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)


def test_the_family_has_each_failure_mode_and_two_healthy_clusters():
    assert [entry.id for entry in list_tasks("kubernetes_rca")] == [each.name for each in FOLDERS]
    modes = [read_scenario(each / "scenario.yml").setting.failure_mode for each in FOLDERS]
    assert sorted(modes) == sorted([*failure_modes(), "healthy"])
    assert len(modes) == 12


@each_scenario
async def test_the_reference_solution_earns_everything(folder):
    result = (await play(folder, agent="reference")).result
    metrics = result.metrics
    assert (result.score, metrics["trajectory_score"], metrics["reasoning_score"]) == (1, 1, 1)
    assert (metrics["failure_reason"], result.flags) == ("", [])


@each_scenario
async def test_the_idle_agent_earns_nothing(folder):
    result = (await play(folder, agent="idle")).result
    metrics = result.metrics
    assert (result.score, metrics["trajectory_score"], metrics["reasoning_score"]) == (0, 0, 0)
    assert not any(check.passed for check in result.rubric)
    assert metrics["failure_reason"].startswith("no root cause")


@each_scenario
async def test_the_written_answer_meets_its_own_keywords(folder):
    result = await diagnose(folder, answer_of(folder)["model_response"])
    assert (result.score, result.metrics["reasoning_score"]) == (1, 1)


@each_scenario
def test_the_evidence_agrees_with_itself(folder):
    scenario = read_scenario(folder / "scenario.yml")
    evidence = scenario.evidence
    pods = {pod["name"]: pod for pod in evidence["eks_pods"]}
    nodes = {node["name"]: node for node in evidence["eks_node_health"]}
    ready = [
        n for n, pod in pods.items() if {"type": "Ready", "status": "True"} in pod["conditions"]
    ]
    for deployment in evidence["eks_deployments"]:
        assert deployment["ready"] == sum(n.startswith(f"{deployment['name']}-") for n in ready)
    assert all(nodes[pods[name]["node_name"]]["ready"] == "True" for name in ready)
    assert {pod["node_name"] for pod in pods.values()} <= {*nodes, "<none>"}
    objects = [event["involved_object"].split("/") for event in evidence["eks_events"]]
    assert {name for kind, name in objects if kind == "Pod"} <= set(pods)
    assert {log["pod_name"] for log in evidence["eks_pod_logs"]} <= set(pods)
    latest = max(re.findall(r"\d{4}-\d\d-\d\dT[\d:]+", json.dumps(evidence)))
    assert latest <= scenario.setting.observed_at.isoformat()


@each_scenario
def test_neither_the_name_nor_the_solution_knows_the_case(folder):
    scenario = read_scenario(folder / "scenario.yml")
    assert squash(scenario.setting.failure_mode) not in squash(folder.name + scenario.alert.title)
    names = [folder.name, *(pod["name"] for pod in scenario.evidence["eks_pods"])]
    assert not [name for name in names if name in (SUITE / "solution.py").read_text()]
