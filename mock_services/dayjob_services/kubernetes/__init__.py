"""A Kubernetes cluster to investigate. The agent can read it, and submit a diagnosis."""

from collections.abc import Sequence

from dayjob_services.core import Files, Service, Tool, tools_of
from dayjob_services.kubernetes.author import KubernetesAuthor
from dayjob_services.kubernetes.rules import KubernetesRules
from dayjob_services.kubernetes.tools import KubernetesTools


class KubernetesService(Service):
    name = KubernetesRules.service

    def author(self) -> KubernetesAuthor:
        return KubernetesAuthor(KubernetesRules(self.world))

    def tools(self, files: Files) -> Sequence[Tool]:
        return tools_of(self.name, KubernetesTools(KubernetesRules(self.world)))

    def guide(self) -> str:
        return (
            "Kubernetes: the *_eks_* tools read one cluster and change nothing. Leave namespace "
            "out to see every namespace."
        )


SERVICE = KubernetesService
