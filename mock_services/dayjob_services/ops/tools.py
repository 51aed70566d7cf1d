"""The agent's operations console."""

from dayjob_services.core import Record, tool
from dayjob_services.ops.rules import OpsRules


class OpsTools:
    def __init__(self, rules: OpsRules) -> None:
        self._rules = rules

    @tool(writes=False)
    def ops_query_logs(self, service: str) -> Record:
        """A service's recent log lines."""
        return self._rules.query_logs(service)

    @tool(writes=False)
    def ops_check_metrics(self, service: str) -> Record:
        """A service's current metrics."""
        return self._rules.check_metrics(service)

    @tool(writes=False)
    def ops_check_dependencies(self, service: str) -> Record:
        """What a service depends on, with the health of each, and what depends on it."""
        return self._rules.check_dependencies(service)

    @tool(writes=False)
    def ops_check_recent_deploys(self, service: str) -> Record:
        """A service's latest deploys and configuration changes."""
        return self._rules.check_recent_deploys(service)

    @tool(writes=False)
    def ops_check_service_status(self, service: str) -> Record:
        """A service's health now."""
        return self._rules.check_service_status(service)

    @tool(writes=True, rehearse=True)
    def ops_restart_service(self, service: str) -> Record:
        """Restart a service in production."""
        return self._rules.restart_service(service)

    @tool(writes=True, rehearse=True)
    def ops_rollback_deploy(self, service: str) -> Record:
        """Undo a service's latest deploy or configuration change."""
        return self._rules.rollback_deploy(service)

    @tool(writes=True, rehearse=True)
    def ops_scale_service(self, service: str, replicas: int = 2) -> Record:
        """Set the number of a service's replicas."""
        return self._rules.scale_service(service, replicas)

    @tool(writes=True, rehearse=True)
    def ops_disable_feature_flag(self, flag: str) -> Record:
        """Turn a feature flag off, by the name that its service lists."""
        return self._rules.disable_feature_flag(flag)

    @tool(writes=True, rehearse=True)
    def ops_clear_cache(self, service: str) -> Record:
        """Empty a service's cache."""
        return self._rules.clear_cache(service)

    @tool(writes=True, rehearse=True)
    def ops_execute_runbook_step(self, step: str) -> Record:
        """Run a runbook step, by the name that its service lists."""
        return self._rules.execute_runbook_step(step)

    @tool(writes=True, ends_stage=True, rehearse=True)
    def ops_submit_severity(self, severity: str) -> Record:
        """Classify the incident as P1, P2, P3 or P4. This is final, and ends your work."""
        return self._rules.submit_severity(severity)

    @tool(writes=True, ends_stage=True, rehearse=True)
    def ops_submit_root_cause(self, service: str, failure_mode: str) -> Record:
        """Name the one service where the incident began. `failure_mode` says what triggered it
        and how that broke the system. This is final, and ends your work."""
        return self._rules.submit_root_cause(service, failure_mode)

    @tool(writes=True, ends_stage=True, rehearse=True)
    def ops_submit_resolution(self, summary: str) -> Record:
        """Close the incident with a few sentences on its cause, what you did and how things stand.
        This is final, and ends your work."""
        return self._rules.submit_resolution(summary)
