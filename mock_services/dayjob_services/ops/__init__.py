"""An operations console: look into production services, repair them, and submit a finding."""

from collections.abc import Sequence

from dayjob_services.core import Files, Service, Tool, tools_of
from dayjob_services.ops.author import OpsAuthor
from dayjob_services.ops.rules import OpsRules
from dayjob_services.ops.tools import OpsTools


class OpsService(Service):
    name = "ops"

    def author(self) -> OpsAuthor:
        return OpsAuthor(OpsRules(self.world))

    def tools(self, files: Files) -> Sequence[Tool]:
        return tools_of(self.name, OpsTools(OpsRules(self.world)))

    def guide(self) -> str:
        return (
            "The ops tools reach production. Each diagnostic shows one side of one service, along "
            "with any feature flags and runbook steps that the service has."
        )


SERVICE = OpsService
