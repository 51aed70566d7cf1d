"""The keys of a scenario's files, and the seven sources of evidence."""

import re
from datetime import datetime
from typing import Annotated, Any, NamedTuple

from msgspec import Meta, Struct

from dayjob_services.datadog.rules import Log, Monitor
from dayjob_services.kubernetes.records import Deployment, Event, Name, Node, Pod, PodLog

HEALTHY = "healthy"
SETTING_NAME = re.compile(r"\b[A-Z][A-Z\d]*(?:_[A-Z\d]+)+\b")
NAME_KINDS = (SETTING_NAME, re.compile(r"\bip(?:-\d+){4}\b"))


class PodLogs(PodLog):
    other_pods: list[PodLog] = []  # noqa: RUF012


class EvidenceSource(NamedTuple):
    """`key` holds the records in the source's file. The pod log's file is itself a record."""

    tool: str
    key: str
    shape: Any


SOURCES = {
    "eks_pods": EvidenceSource("list_eks_pods", "pods", Pod),
    "eks_events": EvidenceSource("get_eks_events", "warning_events", Event),
    "eks_deployments": EvidenceSource("list_eks_deployments", "deployments", Deployment),
    "eks_node_health": EvidenceSource("get_eks_node_health", "nodes", Node),
    "eks_pod_logs": EvidenceSource("get_eks_pod_logs", "", PodLogs),
    "datadog_logs": EvidenceSource("query_datadog_logs", "logs", Log),
    "datadog_monitors": EvidenceSource("query_datadog_monitors", "monitors", Monitor),
}
ENGINES = ("eks", "gke", "aks", "kubernetes")
WORKLOAD_TYPES = ("deployment", "statefulset", "daemonset", "job", "cronjob", "replicaset")


class Setting(Struct, frozen=True, kw_only=True):
    """`scenario.yml`, with what it inherits."""

    schema_version: Annotated[float, Meta(ge=1, le=1)]
    scenario_id: Name
    engine: Name
    cluster_name: Name
    namespace: Name
    workload_type: Name
    workload_name: Name
    region: Name
    failure_mode: Name
    severity: Name
    available_evidence: Annotated[tuple[Name, ...], Meta(min_length=1)]
    scenario_difficulty: int | None = None
    adversarial_signals: tuple[str, ...] = ()
    depends_on: str = ""
    base: str = ""
    observed_at: datetime | None = None


class Alert(Struct, frozen=True, rename={"labels": "commonLabels", "notes": "commonAnnotations"}):
    """`alert.json`."""

    title: Name
    state: Name
    alert_source: Name
    labels: dict[str, Any]
    notes: dict[str, Any]


Keyword = Annotated[str, Meta(pattern=r"[^\W_]")]
ExactName = Annotated[str, Meta(pattern="|".join(f"^{kind.pattern}" for kind in NAME_KINDS))]


class Answer(Struct, frozen=True, kw_only=True):
    """`answer.yml`."""

    root_cause_category: Name
    required_keywords: Annotated[tuple[Keyword, ...], Meta(min_length=1)]
    model_response: Name
    accepted_categories: tuple[Name, ...] = ()
    forbidden_categories: tuple[Name, ...] = ()
    forbidden_keywords: tuple[Keyword, ...] = ()
    wrong_causes: tuple[Keyword, ...] = ()
    exact_names: tuple[ExactName, ...] = ()
    required_evidence_sources: tuple[Name, ...] = ()
    optimal_trajectory: tuple[Name, ...] = ()
    max_investigation_loops: Annotated[int, Meta(ge=1)] = 1
    ruling_out_keywords: tuple[Keyword, ...] = ()
    required_queries: tuple[Name, ...] = ()
    aliases: dict[Keyword, tuple[Keyword, ...]] = {}
