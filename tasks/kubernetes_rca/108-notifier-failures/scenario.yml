base: cluster
scenario_id: 108-notifier-failures
namespace: messaging
workload_name: notifier
failure_mode: dns_resolution_failure
severity: critical
adversarial_signals:
  - pods_ready
  - no_events
  - alert_blames_provider
