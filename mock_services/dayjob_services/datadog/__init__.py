"""Datadog's logs and monitors."""

from collections.abc import Sequence

from dayjob_services.core import Files, Service, Tool, tools_of
from dayjob_services.datadog.author import DatadogAuthor
from dayjob_services.datadog.rules import DatadogRules
from dayjob_services.datadog.tools import DatadogTools


class DatadogService(Service):
    name = DatadogRules.service

    def author(self) -> DatadogAuthor:
        return DatadogAuthor(DatadogRules(self.world))

    def tools(self, files: Files) -> Sequence[Tool]:
        return tools_of(self.name, DatadogTools(DatadogRules(self.world)))

    def guide(self) -> str:
        return (
            'Datadog: a query has words, "phrases" and key:value filters, with *, OR, - and '
            "parentheses. An empty query finds everything."
        )


SERVICE = DatadogService
