"""`ctx.kubernetes`."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from typing import Any

from dayjob_services.core import Record
from dayjob_services.kubernetes.rules import KubernetesRules

_Records = Sequence[Mapping[str, Any]]


class KubernetesAuthor:
    """A record replaces the one of the same name and namespace, so a later stage can change it."""

    def __init__(self, rules: KubernetesRules) -> None:
        self._rules = rules

    async def name_cluster(self, name: str) -> None:
        """Set the name that the tools show and accept."""
        self._rules.name_cluster(name)

    async def put_pods(self, pods: _Records) -> None:
        """Add or replace pods, in the shape of `records.Pod`."""
        self._rules.put("pods", pods)

    async def put_deployments(self, deployments: _Records) -> None:
        """Add or replace deployments, in the shape of `records.Deployment`."""
        self._rules.put("deployments", deployments)

    async def put_nodes(self, nodes: _Records) -> None:
        """Add or replace nodes, in the shape of `records.Node`."""
        self._rules.put("nodes", nodes)

    async def put_pod_logs(self, logs: _Records) -> None:
        """Add or replace pods' logs, in the shape of `records.PodLog`."""
        self._rules.put("logs", logs)

    async def add_events(self, events: _Records) -> None:
        """Add events, in the shape of `records.Event`. None replaces another."""
        self._rules.put("events", events)

    async def get_diagnosis(self) -> Record | None:
        """The agent's latest diagnosis."""
        return deepcopy(self._rules.get_diagnosis())
